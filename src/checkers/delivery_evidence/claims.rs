//! A description held against its diff.

use super::{DESCRIPTION, ON_A_BRANCH, trial};
use crate::checkers::execution_entry::why_unknown;
use crate::checkers::prelude::*;
use crate::commands::{Standing, documented};
use crate::documents::delivery::claims;
use crate::parse::names::listed;
use crate::parse::path;
use crate::parse::words::Words;
use crate::scanner::role::Role;
use crate::sys::git::Change;

static DESTROYS: Words = Words::new(&[
    "drop table",
    "drop column",
    "drop_table",
    "drop_column",
    "dropcolumn",
    "droptable",
    "remove_column",
    "removefield",
    "deletemodel",
    "truncate",
    "delete from",
    "irreversiblemigration",
]);
static UNDOES: Words = Words::new(&[
    "def downgrade",
    "def down",
    "function down",
    "async down",
    "exports.down",
    "-- +goose down",
    "-- migrate:down",
    "-- down",
]);
static OWNS_UP: Words = Words::new(&[
    "irreversib*",
    "one-way",
    "one way",
    "cannot be undone",
    "can't be undone",
    "not~undo*",
    "not~revert*",
    "not~restore*",
    "backup*",
    "back up",
    "restore*",
    "data loss",
    "is lost",
    "are lost",
    "不可逆",
    "无法回滚",
    "无法恢复",
    "备份",
    "数据丢失",
]);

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
    let Some((doc, branch)) = trial(facts) else {
        return Outcome::default();
    };
    let fix = || {
        msg!(
            "Make the description say what really happened.",
            "按实际情况改写说明。"
        )
    };
    let commands =
        documented(&facts.resolver, doc)
            .into_iter()
            .filter_map(|command| match &command.standing {
                Standing::Unknown(missing) => Some(
                    Problem::new(why_unknown(&command.text, missing), fix()).at(&command.place),
                ),
                _ => None,
            });
    let files = branch
        .into_iter()
        .flat_map(|branch| claims(doc).into_iter().map(move |claim| (branch, claim)))
        .filter_map(|(branch, claim)| {
            let name = claim.path.trim_start_matches("./");
            let is_it = |change: &&Change| {
                path::ends_with(&change.path, name)
                    || change
                        .renamed_from
                        .as_ref()
                        .is_some_and(|old| path::ends_with(old, name))
            };
            let statuses: Vec<char> = branch
                .changes
                .iter()
                .filter(is_it)
                .map(|change| change.status)
                .collect();
            let is_a_file_here = name.contains('/') || facts.repo.named(name).next().is_some();
            let message = match (claim.status, statuses.as_slice()) {
                (_, []) if is_a_file_here && !facts.repo.is_ignored(name) => {
                    msg!(
                        "the diff does not touch `{name}`",
                        "差异里没有改动 `{name}`"
                    )
                }
                ('A', ['M']) => msg!(
                    "`{name}` is called new, but it was there before and has been changed",
                    "`{name}` 被说成新文件，其实原本就有，只是被改了"
                ),
                ('D', ['M' | 'A']) => {
                    msg!(
                        "`{name}` is called deleted, but it is still there",
                        "`{name}` 被说成已删除，其实还在"
                    )
                }
                _ => return None,
            };
            Some(
                Problem::new(message, fix())
                    .at(&Place::line(&doc.path, claim.line))
                    .key(name),
            )
        });
    Outcome::of(commands.chain(files))
}

fn not_revertible(facts: &Facts) -> Outcome {
    let Some((doc, Some(branch))) = trial(facts) else {
        return Outcome::default();
    };
    let is_one_way = |change: &&Change| {
        let text = facts.repo.text(&change.path).unwrap_or("");
        // What the downgrade drops is what the upgrade made.
        let upgrade = &text[..UNDOES.find(text).map_or(text.len(), |found| found.start)];
        let drops_data = change.path.to_lowercase().contains("migrat")
            && !change.path.contains("down")
            && DESTROYS.is_in(upgrade);
        Role::of(&change.path) == Role::Own
            && (drops_data && change.status != 'D'
                || change.status == 'D'
                    && listed("db sqlite sqlite3", path::extension(&change.path)))
    };
    let silent =
        branch.changes.iter().filter(is_one_way).filter(|_| {
            doc.readable && !doc.prose().any(|sentence| OWNS_UP.is_in(&sentence.prose))
        });
    Outcome::of(silent.map(|change| {
        let fix = msg!(
            "Say in the description that it is one-way, and how the data would be restored.",
            "在说明里写明它不可逆，以及数据如何恢复。"
        );
        Problem::new(
            msg!(
                "this destroys data that a revert will not bring back, and the description is silent",
                "这会删除回滚也找不回的数据，而说明里只字未提"
            ),
            fix,
        )
        .at(&Place::file(&change.path))
    }))
}
