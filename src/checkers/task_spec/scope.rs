//! Whether a change stays within its task sheet.

use crate::checkers::prelude::*;
use crate::model::change::{OutOfScope, WhyOut};

pub const RULES: &[Rule] = &[Rule {
    id: "task/out-of-scope",
    severity: Error,
    evidence: Read,
    weight: 0,
    title: Label::new("A change stays within its task", "改动不超出任务范围"),
    why: Label::new(
        "An agent tidies whatever it passes, and a reviewer who trusts the sheet does not look there.",
        "智能体会顺手改动路过的文件，而相信任务单的评审者不会去看那里。",
    ),
    bad: &[
        (
            "task.md",
            "Goal: spaces round a query are ignored.\nScope: `search.py`.\n",
        ),
        ("search.py", "LIMIT = 1\n"),
        ("price.py", "TAX = 1\n"),
        ("$", "echo 'TAX = 2' > price.py; git add ."),
        ("$ repo-audit", "--staged --task task.md"),
    ],
    good: &[(
        "$",
        "echo 'LIMIT = 2' | tee search.py > test_search.py; git add .",
    )],
    check: |facts| {
        let files = facts
            .comparison()
            .into_iter()
            .flat_map(|change| &change.out_of_scope);
        let (unbounded, outside): (Vec<_>, Vec<_>) =
            files.partition(|file| file.why == WhyOut::Unbounded);
        let unknown = unbounded
            .first()
            .map(|first| cannot_tell(&first.sheet, unbounded.len()));
        Outcome::of(outside.into_iter().map(out_of_scope).chain(unknown))
    },
}];

fn out_of_scope(OutOfScope { file, sheet, why }: &OutOfScope) -> Problem {
    let message = match why {
        WhyOut::RuledOut(entry) => msg!(
            "this file changed, and {sheet} says to leave `{entry}` alone",
            "这个文件被改动了，而 {sheet} 写明不要动 `{entry}`"
        ),
        _ => msg!(
            "this file changed, and the scope of {sheet} leaves it out",
            "这个文件被改动了，而它不在 {sheet} 的范围内"
        ),
    };
    let fix = msg!(
        "Undo the change to {file}, or ask the sheet's author to widen the scope.",
        "撤销对 {file} 的改动，或请任务单的作者扩大范围。"
    );
    Problem::new(message, fix).at(&Place::file(file))
}

fn cannot_tell(sheet: &str, count: usize) -> Problem {
    let message = msg!(
        "its scope names no path, so {count} changed file(s) could not be held against it",
        "范围里没有写任何路径，无法判断 {count} 个改动的文件是否越界"
    );
    let fix = msg!(
        "Name in {sheet} the files or folders that may change.",
        "在 {sheet} 中写明可以改的文件或目录。"
    );
    Problem::new(message, fix)
        .at(&Place::file(sheet))
        .severity(Warning)
}
