//! Whether a branch's commits, or recent ones, each do one thing and say what.

use super::examples::{DESCRIPTION, ON_A_BRANCH};
use crate::checkers::prelude::*;
use crate::documents::delivery::{says_nothing, unrelated_kinds};
use crate::parse::text::clipped;

/// Fewer commits than this show no habit.
const MIN_HISTORY: usize = 8;

pub const RULES: &[Rule] = &[
    Rule {
        id: "delivery/mixed-changes",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("One change does one thing", "一次改动只做一件事"),
        why: Label::new(
            "Unrelated changes cannot be reviewed or reverted apart.",
            "混在一起的无关改动，既不能分开评审，也不能分开回滚。",
        ),
        bad: &[
            (DESCRIPTION, "Adds coupons.\n"),
            (
                "$",
                "git checkout -qb work; echo 1 > coupon.py; git add .; git commit -qm 'Add coupons'\necho 1 > login.py; git add .; git commit -qm 'Fix the login timeout'",
            ),
            ON_A_BRANCH,
        ],
        good: &[(
            "$",
            "git checkout -qb work; echo 1 > coupon.py; git add .; git commit -qm 'Add coupons'\necho 2 > coupon.py; git commit -qam 'Fix their rounding'",
        )],
        check: |facts| match facts.description() {
            Some((_, branch)) => Outcome::of(
                branch
                    .and_then(|branch| unrelated_kinds(&branch.commits))
                    .map(|subjects| {
                        let subjects =
                            Text::list(subjects.iter().map(|subject| {
                                Text::same(format!("\"{}\"", clipped(subject, 50)))
                            }));
                        Problem::new(
                            msg!(
                                "the branch mixes unrelated changes: {subjects}",
                                "这个分支混入了无关的改动：{subjects}",
                                subjects = subjects
                            ),
                            msg!(
                                "Move each to a branch of its own.",
                                "把它们拆到各自的分支。"
                            ),
                        )
                    }),
            ),
            None => habit(
                facts,
                facts.habits().mixed,
                Label::new("do several unrelated things", "做了好几件无关的事"),
                Label::new("One commit does one thing.", "一次提交只做一件事。"),
            ),
        },
    },
    Rule {
        id: "delivery/empty-messages",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("Commit messages say something", "提交信息言之有物"),
        why: Label::new(
            "History is the only memory that the next agent has, and it copies the style that it finds there.",
            "历史是下一个智能体仅有的记忆，它还会照着里面的风格写。",
        ),
        bad: &[(
            "$",
            "for n in 1 2 3 4 5 6 7 8; do echo $n > shop.py; git add .; git commit -qm update; done",
        )],
        good: &[(
            "$",
            "for n in 1 2 3 4 5 6 7 8; do echo $n > shop.py; git add .; git commit -qm \"Update the tax rate for zone $n\"; done",
        )],
        check: |facts| match facts.description() {
            Some((_, branch)) => {
                let commits = branch.map_or(&[][..], |branch| &branch.commits);
                let (empty, all) = (
                    commits.iter().filter(|commit| says_nothing(commit)).count(),
                    commits.len(),
                );
                let message = msg!(
                    "{empty} of the branch's {all} commits say only \"fix\", \"update\" or the like",
                    "分支的 {all} 次提交中，有 {empty} 次只写了“修复”“更新”之类"
                );
                Outcome::when(empty > 0 && empty * 2 >= all, || {
                    Problem::new(
                        message,
                        msg!("Reword or squash them.", "改写或合并这些提交。"),
                    )
                })
            }
            None => habit(
                facts,
                facts.habits().empty,
                Label::new(
                    "say only \"fix\", \"update\" or the like",
                    "只写了“修复”“更新”之类",
                ),
                Label::new(
                    "A commit's subject says what changed; its body says why.",
                    "提交标题写改了什么，正文写为什么。",
                ),
            ),
        },
    },
];

pub fn has_too_little_history(facts: &Facts) -> bool {
    facts.habits().is_cut_short && facts.habits().commits < MIN_HISTORY
}

/// Something that at least a third of recent commits do.
fn habit(facts: &Facts, count: usize, what: Label, rule: Label) -> Outcome {
    let all = facts.habits().commits;
    if has_too_little_history(facts) {
        facts.skip(
            ".git",
            msg!(
                "there is too little history here to judge commits",
                "可用的历史太少，无法判断提交记录"
            ),
        );
    }
    Outcome::when(all >= MIN_HISTORY && count * 3 >= all, || {
        let file = facts.context().main_path();
        Problem::new(
            msg!(
                "{count} of the last {all} commits {what}",
                "最近 {all} 次提交中，有 {count} 次{what}",
                what = what
            ),
            msg!(
                "Add to {file}:\n{rule}",
                "在 {file} 中加上：\n{rule}",
                rule = rule
            ),
        )
    })
}
