//! A description held against its diff and its own pasted output.

use super::examples::{DESCRIPTION, ON_A_BRANCH};
use crate::checkers::execution_entry::why_unknown;
use crate::checkers::prelude::*;
use crate::commands::Standing;
use crate::documents::delivery::{Mismatch, Untrue};

const FILES_SHOWN: usize = 3;

pub const RULES: &[Rule] = &[
    Rule {
        id: "delivery/untrue-report",
        severity: Error,
        evidence: Read,
        weight: 0,
        title: Label::new("The description matches the diff", "改动说明与差异相符"),
        why: Label::new(
            "An agent can overwrite a file and report it as new, or cite a command that it never ran.",
            "智能体可能覆盖了文件却说是新建的，也可能引用一条从没执行过的命令。",
        ),
        bad: &[
            (DESCRIPTION, "Created a new file `search.py`.\n"),
            ("search.py", "old = 1\n"),
            (
                "$",
                "git checkout -qb work; echo 'new = 1' > search.py; git commit -qam 'Simplify the search'",
            ),
            ON_A_BRANCH,
        ],
        good: &[(
            DESCRIPTION,
            "Rewrote `search.py`, and added a check to `search.py`.\n",
        )],
        check: untrue_report,
    },
    Rule {
        id: "delivery/not-revertible",
        severity: Warning,
        evidence: Inferred,
        weight: 0,
        title: Label::new("A one-way step is declared", "不可逆的步骤已写明"),
        why: Label::new(
            "\"Just revert it\" is false once a migration has dropped data.",
            "迁移一旦删了数据，“回滚就行”就不成立了。",
        ),
        bad: &[
            (DESCRIPTION, "Low risk: just revert it.\n"),
            (
                "$",
                "git checkout -qb work; mkdir migrations; echo 'DROP TABLE coupons;' > migrations/7.sql; git add .; git commit -qm 'Drop coupons'",
            ),
            ON_A_BRANCH,
        ],
        good: &[(
            DESCRIPTION,
            "The migration is one-way: take a backup first.\n",
        )],
        check: not_revertible,
    },
];

fn untrue_report(facts: &Facts) -> Outcome {
    let fix = || {
        msg!(
            "Make the description say what really happened.",
            "按实际情况改写说明。"
        )
    };
    let mut problems = Vec::new();
    for command in facts.cited_commands() {
        if let Standing::Unknown(missing) = &command.standing {
            problems
                .push(Problem::new(why_unknown(&command.text, missing), fix()).at(&command.place));
        }
    }
    for untrue in facts.untrue_claims().iter().chain(facts.untrue_result()) {
        let problem = Problem::new(what_is_untrue(untrue), fix())
            .at(&untrue.place)
            .key(&untrue.subject);
        problems.push(problem.severity_if(!untrue.is_proven, Warning));
    }
    Outcome::of(problems)
}

fn what_is_untrue(
    Untrue {
        subject, mismatch, ..
    }: &Untrue,
) -> Text {
    match mismatch {
        Mismatch::Untouched => msg!(
            "the diff does not touch `{subject}`",
            "差异里没有改动 `{subject}`"
        ),
        Mismatch::NotNew => msg!(
            "`{subject}` is called new, but it was there before and has been changed",
            "`{subject}` 被说成新文件，其实原本就有，只是被改了"
        ),
        Mismatch::NotDeleted => msg!(
            "`{subject}` is called deleted, but it is still there",
            "`{subject}` 被说成已删除，其实还在"
        ),
        Mismatch::NameAbsent => msg!(
            "`{subject}` is in none of the changed files",
            "改动的文件里都没有 `{subject}`"
        ),
        Mismatch::NameNotAdded => msg!(
            "`{subject}` is called new, but the diff adds no mention of it",
            "`{subject}` 被说成新增的，但差异里没有加入它"
        ),
        Mismatch::NameNotRemoved => msg!(
            "`{subject}` is called removed, but the diff removes no mention of it",
            "`{subject}` 被说成已删除，但差异里没有删掉它"
        ),
        Mismatch::MoreChanged(files) => {
            let count = files.len();
            let shown = Text::list(
                files
                    .iter()
                    .take(FILES_SHOWN)
                    .map(|file| Text::same(format!("`{file}`"))),
            );
            msg!(
                "only `{subject}` is said to change, but so do {count} more file(s), such as {shown}",
                "说明称只改了 `{subject}`，其实还改了 {count} 个文件，如 {shown}",
                shown = shown
            )
        }
        Mismatch::NoTestAdded => msg!(
            "a test is said to be added, but no added or edited file holds one",
            "说明称新增了测试，但新增和修改的文件里都没有测试"
        ),
        Mismatch::TestTouched => msg!(
            "existing tests are said to be left alone, but `{subject}` was changed or removed",
            "说明称没有动现有的测试，但 `{subject}` 被修改或删除了"
        ),
        Mismatch::OutputFails(line) => msg!(
            "the tests are said to pass, but the output on line {line} says \"{subject}\"",
            "说明称测试通过，但第 {line} 行的输出是“{subject}”"
        ),
    }
}

fn not_revertible(facts: &Facts) -> Outcome {
    Outcome::of(facts.undeclared_one_way_steps().iter().map(|file| {
        let message = msg!(
            "this destroys data that a revert will not bring back, and the description is silent",
            "这会删除回滚也找不回的数据，而说明里只字未提"
        );
        let fix = msg!(
            "Say in the description that it is one-way, and how the data would be restored.",
            "在说明里写明它不可逆，以及数据如何恢复。"
        );
        Problem::new(message, fix).at(&Place::file(file))
    }))
}
