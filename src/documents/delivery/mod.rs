//! What the repository asks of a change description, and who or what checks one.

mod description;
mod mixing;

pub use self::description::{claims, given};
pub use self::mixing::{is_mixed, says_nothing, unrelated_kinds};

use crate::agents::context::Context;
use crate::commands::ci::{Ci, CiStep};
use crate::model::Place;
use crate::parse::prose::word_count;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::Repo;

/// Globs on the lower-case path.
const TEMPLATES: [&str; 3] = [
    "{.github,.gitea,.gitee,.forgejo,docs,.}/pull_request_template{,.*}",
    "{.github,.gitea,.gitee,docs,.}/pull_request_template/*",
    ".gitlab/merge_request_templates/*.md",
];
const OWNER_FILES: &str =
    ".github/CODEOWNERS CODEOWNERS docs/CODEOWNERS .gitlab/CODEOWNERS .gitea/CODEOWNERS OWNERS";

static WHY: Words = Words::new(&[
    "why",
    "motivation",
    "reason*",
    "purpose",
    "problem*",
    "rationale",
    "context",
    "background",
    "addresses",
    "solves",
    "goal",
    "what and why",
    "为什么",
    "为何",
    "原因",
    "动机",
    "目的",
    "背景",
    "解决~问题",
]);
static WHAT: Words = Words::new(&[
    "what",
    "summary",
    "description",
    "describe",
    "change*",
    "overview",
    "改动",
    "变更",
    "修改",
    "描述",
    "概述",
    "说明",
    "内容",
]);
static VERIFICATION: Words = Words::new(&[
    "how~test*",
    "how~verif*",
    "how~validat*",
    "test plan",
    "testing",
    "tested",
    "verification",
    "validation",
    "verify",
    "commands~ran",
    "commands run",
    "command*~output",
    "evidence",
    "steps to test",
    "如何~测试",
    "如何~验证",
    "怎么~测",
    "验证",
    "测试方法",
    "测试计划",
    "测试结果",
    "测试情况",
    "自测",
    "命令~输出",
]);
static LIMITS: Words = Words::new(&[
    "trade-off*",
    "tradeoff*",
    "trade off*",
    "limitation*",
    "left undone",
    "what is left",
    "what's left",
    "not done",
    "not covered",
    "not included",
    "not addressed",
    "follow-up*",
    "follow up*",
    "followup*",
    "known issue*",
    "out of scope",
    "caveat*",
    "remaining",
    "future work",
    "alternatives",
    "unfinished",
    "drawback*",
    "取舍",
    "权衡",
    "局限",
    "限制",
    "遗留",
    "未完成",
    "未做",
    "没做",
    "后续",
    "已知问题",
    "未覆盖",
]);
static ROLLBACK: Words = Words::new(&[
    "risk*",
    "roll back",
    "rollback",
    "roll-back",
    "rolled back",
    "revert*",
    "undo*",
    "back out",
    "breaking change*",
    "backward* compat*",
    "blast radius",
    "风险",
    "回滚",
    "回退",
    "撤销",
    "破坏性",
    "兼容性",
]);
/// Indexed by `Part`.
static PARTS: [&Words; 4] = [&WHY, &VERIFICATION, &LIMITS, &ROLLBACK];

static ABOUT_DELIVERY: Words = Words::new(&[
    "pull request*",
    "merge request*",
    "pr",
    "prs",
    "mr",
    "deliver*",
    "hand off",
    "handoff",
    "final report",
    "final message",
    "合并请求",
    "交付",
    "提交说明",
    "汇报",
]);
static DEMANDS: Words = Words::new(&[
    "describe",
    "description",
    "explain",
    "include",
    "state",
    "list",
    "answer",
    "paste",
    "say",
    "mention",
    "summari*",
    "report",
    "说明",
    "描述",
    "写明",
    "列出",
    "附上",
    "包含",
]);
static REVIEW: Words = Words::new(&[
    "maintainer*~review*",
    "maintainer*~approv*",
    "maintainer*~read*",
    "review*~maintainer*",
    "approv*~maintainer*",
    "requires~review",
    "requires~approval",
    "require review",
    "must be reviewed",
    "will be reviewed",
    "will review",
    "human review*",
    "request~review",
    "at least one~review*",
    "at least one~approv*",
    "reviewer*~approv*",
    "code owner*",
    "人工~审",
    "维护者~审",
    "须经~审",
    "需要~审",
    "必须~审",
    "代码审查",
    "代码评审",
    "审核~合并",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Why,
    Verification,
    Limits,
    Rollback,
}

impl Part {
    pub const ALL: [Part; 4] = [Part::Why, Part::Verification, Part::Limits, Part::Rollback];
}

/// Indexed by `Part`.
pub type Parts = [bool; 4];

#[derive(Default)]
pub struct Delivery {
    /// The best template with content, and what it and the written rules ask for.
    pub template: Option<Document>,
    pub asked: Parts,
    pub written_rule: Option<Place>,
    pub reviewer: Option<Place>,
    /// The CI step that checks descriptions.
    pub enforcement: Option<Place>,
}

impl Delivery {
    pub fn read(repo: &Repo, docs: &[&Document], context: &Context, ci: &Ci) -> Delivery {
        let is_template = |file: &str| {
            let lower = file.to_lowercase();
            lower.contains("_request_template") && glob::any_path_glob(&TEMPLATES, &lower)
        };
        let files = repo.under("").filter(|file| {
            file.path.len() > 20
                && repo
                    .scope_and_parents()
                    .any(|folder| path::below(&file.path, folder).is_some_and(is_template))
        });
        let templates = files
            .filter_map(|file| Document::read(repo, &file.path, ""))
            .filter(has_content)
            .map(|doc| (asked_by(&doc), doc));
        let best = templates.max_by_key(|(asked, doc)| {
            (
                asked.iter().filter(|&&asks| asks).count(),
                std::cmp::Reverse(doc.path.len()),
            )
        });
        let mut delivery = best.map_or_else(Delivery::default, |(asked, doc)| Delivery {
            template: Some(doc),
            asked,
            ..Delivery::default()
        });
        for doc in docs {
            for sentence in doc.prose().filter(|sentence| {
                ABOUT_DELIVERY.is_in(&sentence.prose)
                    || ABOUT_DELIVERY.is_in(doc.heading(sentence.block))
            }) {
                let is_demand = DEMANDS.is_in(&sentence.prose)
                    || doc
                        .markdown
                        .introductions(sentence.block)
                        .iter()
                        .any(|lead| DEMANDS.is_in(&lead.text));
                let asked = PARTS.map(|words| is_demand && words.is_in(&sentence.prose));
                if asked.contains(&true) {
                    delivery
                        .written_rule
                        .get_or_insert_with(|| doc.place(sentence));
                    // What a template leaves out, people leave out; an agent also follows its context file.
                    let is_loaded = context.instructions().any(|file| file.doc.path == doc.path);
                    delivery
                        .asked
                        .iter_mut()
                        .zip(asked)
                        .for_each(|(all, one)| *all |= one && is_loaded);
                }
            }
        }
        let has_owner = |text: &str| {
            text.lines().any(|line| {
                !line.trim_start().starts_with('#')
                    && (line.contains('@') || line.contains("approvers"))
            })
        };
        let owners = OWNER_FILES
            .split(' ')
            .find(|file| repo.text(file).is_some_and(has_owner))
            .map(Place::file);
        let written = || {
            docs.iter()
                .copied()
                .chain(&delivery.template)
                .find_map(|doc| {
                    doc.sentences
                        .iter()
                        .find(|sentence| REVIEW.is_in(&sentence.prose))
                        .map(|sentence| doc.place(sentence))
                })
        };
        delivery.reviewer = owners.or_else(written);
        delivery.enforcement = ci
            .steps
            .iter()
            .find(|step| step.gates && checks_descriptions(step))
            .map(|step| step.place.clone());
        delivery
    }
}

fn checks_descriptions(step: &CiStep) -> bool {
    let uses = step.uses.to_lowercase();
    let is_checker = contains_any(
        &uses,
        &[
            "pr-description",
            "pr-body",
            "require-checklist",
            "pr-template",
            "task-completed",
        ],
    ) || uses.contains("repo-audit") && step.inputs["command"].str() == "pr";
    let can_fail = step.script.contains("repo-audit pr")
        || contains_any(
            &step.script,
            &["exit 1", "grep -q", "valid", "check", "lint"],
        )
        || step.inputs["script"].str().contains("setFailed");
    is_checker
        || (step.reads_description || step.script.contains("repo-audit pr"))
            && can_fail
            && !step.script.trim_end().ends_with("|| true")
}

fn has_content(doc: &Document) -> bool {
    let asks = |text: &str| WHAT.is_in(text) || PARTS.iter().any(|words| words.is_in(text));
    let said = doc
        .sentences
        .iter()
        .filter(|sentence| !crate::prose::document::is_blank(&sentence.text));
    said.clone().any(|sentence| asks(&sentence.text))
        || said
            .map(|sentence| word_count(&sentence.text))
            .sum::<usize>()
            >= 8
}

/// A box to tick asks for nothing, unless it leaves room for an answer.
fn asked_by(doc: &Document) -> Parts {
    let prompts = doc.sentences.iter().filter(|sentence| {
        doc.block(sentence).checkbox.is_none() || sentence.text.ends_with([':', '：'])
    });
    let mut asked = Parts::default();
    for sentence in prompts {
        let only_heads_boxes = doc.block(sentence).is_heading()
            && word_count(&sentence.text) == 1
            && doc
                .markdown
                .blocks
                .get(sentence.block + 1)
                .is_some_and(|next| next.checkbox.is_some());
        asked
            .iter_mut()
            .zip(PARTS)
            .for_each(|(asks, words)| *asks |= words.is_in(&sentence.text) && !only_heads_boxes);
        asked[Part::Verification as usize] |= doc.block(sentence).is_heading()
            && !only_heads_boxes
            && ["test", "tests", "测试"].contains(&sentence.text.to_lowercase().as_str());
    }
    asked
}
