//! Subagents that are described as read-only, and are not.

use crate::agents::WritingReviewer;
use crate::checkers::prelude::*;

const SUBAGENT: &str = ".claude/agents/reviewer.md";

pub const RULES: &[Rule] = &[Rule {
    id: "boundary/subagent-unrestricted",
    severity: Warning,
    evidence: Read,
    weight: 10,
    title: Label::new("A reviewer cannot write", "只读的子智能体不能写"),
    why: Label::new(
        "A subagent gets every tool unless its header lists them. Its description restricts nothing.",
        "文件头不列出工具，子智能体就拥有全部工具；描述起不到任何限制作用。",
    ),
    bad: &[(
        SUBAGENT,
        "---\nname: reviewer\ndescription: Read-only review of a diff.\n---\n",
    )],
    good: &[(
        SUBAGENT,
        "---\nname: reviewer\ndescription: Read-only review of a diff.\ntools: Read, Grep, Glob\n---\n",
    )],
    check: |facts| Outcome::of(facts.writing_reviewers().iter().map(problem)),
}];

fn problem(WritingReviewer { file, setting }: &WritingReviewer) -> Problem {
    let message = msg!(
        "it is described as a reviewer or as read-only, yet it can write",
        "它被描述为评审者或只读，却可以写文件"
    );
    let fix = msg!(
        "Restrict it in {file}:\n{setting}",
        "在 {file} 中加以限制：\n{setting}"
    );
    Problem::new(message, fix).at(&Place::file(file))
}
