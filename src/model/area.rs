//! The six areas, and the steps and symptoms that they stand for.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text::Label;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    Task,
    Context,
    Entry,
    Feedback,
    Boundary,
    Delivery,
}

impl Area {
    pub const ALL: [Area; 6] = [
        Area::Task,
        Area::Context,
        Area::Entry,
        Area::Feedback,
        Area::Boundary,
        Area::Delivery,
    ];

    pub fn id(self) -> &'static str {
        [
            "task", "context", "entry", "feedback", "boundary", "delivery",
        ][self as usize]
    }

    pub fn name(self) -> Label {
        match self {
            Area::Task => Label::new("Task spec", "任务规格"),
            Area::Context => Label::new("Context file", "项目上下文"),
            Area::Entry => Label::new("Execution entry", "执行入口"),
            Area::Feedback => Label::new("Quality feedback", "质量反馈"),
            Area::Boundary => Label::new("Operation boundary", "操作边界"),
            Area::Delivery => Label::new("Delivery evidence", "交付证据"),
        }
    }

    pub fn symptom(self) -> Symptom {
        match self {
            Area::Task => Symptom::WrongResult,
            Area::Context => Symptom::ReExplaining,
            Area::Entry => Symptom::WrongCommands,
            Area::Feedback => Symptom::BugsSlipThrough,
            Area::Boundary => Symptom::OutOfBounds,
            Area::Delivery => Symptom::CannotReview,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    WrongResult,
    ReExplaining,
    WrongCommands,
    BugsSlipThrough,
    OutOfBounds,
    CannotReview,
}

impl Symptom {
    pub fn complaint(self) -> Label {
        match self {
            Symptom::WrongResult => Label::new("It built something else", "做出来的不是我要的"),
            Symptom::ReExplaining => {
                Label::new("I repeat folders and rules", "目录和规矩每次都要重讲")
            }
            Symptom::WrongCommands => Label::new("It guesses commands", "它总在猜命令"),
            Symptom::BugsSlipThrough => Label::new("Tests pass, bugs stay", "测试通过，缺陷还在"),
            Symptom::OutOfBounds => Label::new("It edits what it shouldn't", "它改了不该改的东西"),
            Symptom::CannotReview => Label::new("I don't dare merge", "我不敢合并"),
        }
    }
}

/// What an agent does with a task, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Understand,
    Modify,
    Verify,
    Correct,
    Deliver,
}

impl Step {
    pub const ALL: [Step; 5] = [
        Step::Understand,
        Step::Modify,
        Step::Verify,
        Step::Correct,
        Step::Deliver,
    ];

    pub fn name(self) -> Label {
        match self {
            Step::Understand => Label::new("understand", "理解"),
            Step::Modify => Label::new("modify", "修改"),
            Step::Verify => Label::new("verify", "验证"),
            Step::Correct => Label::new("correct", "纠错"),
            Step::Deliver => Label::new("deliver", "交付"),
        }
    }

    pub fn areas(self) -> &'static [Area] {
        match self {
            Step::Understand => &[Area::Task, Area::Context],
            Step::Modify => &[Area::Boundary],
            Step::Verify => &[Area::Entry, Area::Feedback],
            Step::Correct => &[Area::Feedback],
            Step::Deliver => &[Area::Delivery],
        }
    }
}

/// Ordered from most to least in need of a fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Missing,
    WordsOnly,
    InPlace,
    NotApplicable,
}

impl State {
    pub fn name(self) -> Label {
        match self {
            State::Missing => Label::new("missing", "缺失"),
            State::WordsOnly => Label::new("words only", "仅有文字"),
            State::InPlace => Label::new("in place", "已到位"),
            State::NotApplicable => Label::new("n/a", "不适用"),
        }
    }
}

/// How much of an area the audit could read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Judged {
    Fully,
    Partly,
    Not,
}
