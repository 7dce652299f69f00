//! The four parts of a change description, and the words that name them.

use crate::parse::words::Words;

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

pub static WHY: Words = Words::new(&[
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
pub static WHAT: Words = Words::new(&[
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
pub static VERIFICATION: Words = Words::new(&[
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
pub static LIMITS: Words = Words::new(&[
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
pub static ROLLBACK: Words = Words::new(&[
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
pub static PARTS: [&Words; 4] = [&WHY, &VERIFICATION, &LIMITS, &ROLLBACK];
