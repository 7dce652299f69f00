//! What was taken for each part of a task sheet or a change description.

use schemars::JsonSchema;
use serde::Serialize;

use super::text::{Label, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    Maybe,
    Sure,
}

/// Why a statement was taken for a part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Basis {
    Label(String),
    Wording,
    Paths,
    Command,
    /// It stands where an acceptance command should, and is not known to run here.
    UnknownCommand,
    Output,
    /// It says how a run went, and has no output or figure to show for it.
    BareClaim,
    /// It stands under the part's label and settles nothing.
    Vague,
}

impl Basis {
    pub fn explained(&self) -> Text {
        match self {
            Basis::Label(label) => msg!("under the label \"{label}\"", "位于标签“{label}”之下"),
            Basis::Wording => msg!("by its wording", "根据措辞判断"),
            Basis::Paths => msg!("it names paths of this repository", "它列出了本仓库的路径"),
            Basis::Command => msg!(
                "a command that resolves and can fail",
                "命令真实存在且能失败"
            ),
            Basis::UnknownCommand => msg!("not known to run here", "无法确认它能在这里执行"),
            Basis::Output => msg!("a command with its result", "命令及其结果"),
            Basis::BareClaim => msg!(
                "it does not show both a command and its output",
                "没有同时给出命令和输出"
            ),
            Basis::Vague => msg!("it settles nothing", "等于没说"),
        }
    }
}

/// A statement that gives a part, or might.
#[derive(Clone, Debug)]
pub struct Taken {
    pub line: usize,
    /// With any credential redacted.
    pub text: String,
    pub certainty: Certainty,
    pub basis: Basis,
    /// Orders statements of the same certainty.
    pub strength: f32,
}

/// All that was taken for one part, in the document's order.
#[derive(Clone, Debug, Default)]
pub struct Statements(pub Vec<Taken>);

impl Statements {
    pub fn is_given(&self) -> bool {
        self.0
            .iter()
            .any(|taken| taken.certainty == Certainty::Sure)
    }

    /// The one to show. Of equals, the first.
    pub fn best(&self) -> Option<&Taken> {
        self.0.iter().rev().max_by(|a, b| {
            let by_strength = a.strength.total_cmp(&b.strength);
            a.certainty.cmp(&b.certainty).then(by_strength)
        })
    }
}

#[derive(Clone, Debug)]
pub struct PartReading {
    pub id: &'static str,
    pub name: Label,
    /// Where its task starts, in a file of several.
    pub task_line: Option<usize>,
    pub statements: Statements,
}
