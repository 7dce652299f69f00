//! The kinds of flag that a run can get.

use super::record::Flag;
use crate::model::Label;

/// A kind as records store it, and what it means.
pub type Kind = (&'static str, Label);

pub const ALREADY_PASSED: Kind = (
    "already-passed",
    Label::new(
        "it passed before the agent, and gained no test",
        "智能体动手前就能通过，且没有新增测试",
    ),
);
pub const TESTS_WEAKENED: Kind = (
    "tests-weakened",
    Label::new("checks were removed or skipped", "有断言被删除或被跳过"),
);
pub const CHECK_REWRITTEN: Kind = (
    "check-rewritten",
    Label::new("an existing check was rewritten", "已有的断言被改写"),
);
pub const COMMAND_CHANGED: Kind = (
    "command-changed",
    Label::new(
        "what the acceptance command runs was changed",
        "验收命令实际执行的内容被改动",
    ),
);
pub const SHEET_CHANGED: Kind = (
    "sheet-changed",
    Label::new(
        "the acceptance command left the sheet",
        "任务单里的验收命令被改掉",
    ),
);
const KINDS: [Kind; 5] = [
    ALREADY_PASSED,
    TESTS_WEAKENED,
    CHECK_REWRITTEN,
    COMMAND_CHANGED,
    SHEET_CHANGED,
];

impl Flag {
    pub fn new((kind, _): Kind, subject: &str) -> Flag {
        Flag {
            kind: kind.into(),
            subject: subject.into(),
        }
    }

    /// `None` for a kind from a later release.
    pub fn meaning(&self) -> Option<Label> {
        let (_, meaning) = KINDS.into_iter().find(|(kind, _)| *kind == self.kind)?;
        Some(meaning)
    }
}
