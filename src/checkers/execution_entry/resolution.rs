//! Whether documented commands exist where the text says, and whether they can fail.

use super::unknown::unknown_commands;
use crate::checkers::prelude::*;
use crate::commands::{Resolution, Standing, Swallow};
use crate::parse::path;

use crate::parse::words::{Words, spaced};

/// Commands that are meant to go on past a failure.
static TOLERANT: Words = Words::new(&[
    "fix", "format", "fmt", "report*", "cov", "coverage", "watch", "optional", "soft", "warn*",
    "advisory", "baseline", "update", "bench*", "stats", "setup", "install", "clean", "dev",
    "debug",
]);

pub const RULES: &[Rule] = &[
    Rule {
        id: "entry/unknown-command",
        severity: Error,
        evidence: Read,
        weight: 40,
        title: Label::new("Documented commands exist", "文档里的命令真实存在"),
        why: Label::new(
            "When the documented command fails, an agent guesses another, or adds the missing target itself.",
            "照着文档执行失败，智能体就会另猜一条，或者自己补上缺的目标。",
        ),
        bad: &[
            ("AGENTS.md", "Check with `make verify`.\n"),
            ("Makefile", "test:\n\tpytest\n"),
        ],
        good: &[(
            "AGENTS.md",
            "Check with `make test`, and make sure it passes.\n",
        )],
        check: unknown_commands,
    },
    Rule {
        id: "entry/wrong-directory",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new(
            "The docs say where a command runs",
            "文档说明了命令在哪里执行",
        ),
        why: Label::new(
            "An agent runs commands from the folder that it started in.",
            "智能体会在启动时所在的目录执行命令。",
        ),
        bad: &[
            ("AGENTS.md", "Print them with `make invoices`.\n"),
            ("billing/Makefile", "invoices:\n\tpython3 print.py\n"),
        ],
        good: &[("AGENTS.md", "In `billing/`, run `make invoices`.\n")],
        check: |facts| {
            Outcome::of(facts.commands().iter().filter_map(|command| {
                let Standing::OnlyIn(folder) = &command.standing else {
                    return None;
                };
                let (text, place) = (&command.text, &command.place);
                let fix = msg!(
                    "At {place}, write:\ncd {folder} && {text}",
                    "把 {place} 改成：\ncd {folder} && {text}"
                );
                Some(
                    Problem::new(
                        msg!(
                            "`{text}` exists in `{folder}/`, which the text does not name",
                            "`{text}` 在 `{folder}/` 里才有，而文中没有提到这个目录"
                        ),
                        fix,
                    )
                    .at(place)
                    .key(text),
                )
            }))
        },
    },
    Rule {
        id: "entry/swallowed-failure",
        severity: Error,
        evidence: Read,
        weight: 60,
        title: Label::new("Test and lint commands can fail", "测试和检查命令能够失败"),
        why: Label::new(
            "An agent reads the exit status. If that is always 0, every change is a success.",
            "智能体看的是退出码。它永远是 0，每次改动就都算成功。",
        ),
        bad: &[("Makefile", "test:\n\tpytest | tee test.log\n")],
        good: &[("Makefile", "test:\n\t-rm -f test.log\n\tpytest\n")],
        check: swallowed,
    },
];

fn swallowed(facts: &Facts) -> Outcome {
    let mut problems: Vec<Problem> = Vec::new();
    for job in [Job::Test, Job::Lint] {
        let documented = facts
            .documented(job)
            .filter(|command| matches!(command.standing, Standing::Holds))
            .map(|command| (&command.text, &command.resolution));
        let defined = facts
            .suggestion(job)
            .filter(|found| path::is_within(facts.scope(), &found.folder))
            .map(|found| (&found.command, &found.resolution));
        let configured = facts
            .configured_commands()
            .iter()
            .filter(|configured| configured.job == job)
            .map(|configured| (&configured.found.command, &configured.found.resolution));
        for (text, resolution) in defined
            .into_iter()
            .chain(configured)
            .chain(documented)
            .filter(|(text, resolution)| is_meant_to_check(text, resolution, job))
        {
            let found = hidden_failure(text, resolution, job);
            problems
                .extend(found.filter(|new| problems.iter().all(|known| known.place != new.place)));
        }
    }
    Outcome::of(problems)
}

/// A set-up script that happens to try the tests is not the test command.
fn is_meant_to_check(text: &str, resolution: &Resolution, job: Job) -> bool {
    if resolution.targets.is_empty() {
        return !TOLERANT.is_in(&spaced(text));
    }
    // A runner's own options, such as `--loglevel warn`, say nothing about the target.
    let is_telling = |word: &&str| {
        matches!(*word, "--fix" | "--watch")
            || resolution.reached.iter().any(|name| word.ends_with(name))
    };
    resolution.promised.has(job)
        && !text
            .split(' ')
            .filter(is_telling)
            .any(|word| TOLERANT.is_in(&spaced(word)))
}

fn hidden_failure(text: &str, resolution: &Resolution, job: Job) -> Option<Problem> {
    if resolution.does_nothing() {
        let place = resolution
            .targets
            .first()
            .filter(|_| resolution.only_prints())?;
        let fix = msg!(
            "Make {place} run the real {job} tool.",
            "让 {place} 真正执行{job}工具。",
            job = job.name()
        );
        return Some(
            Problem::new(
                msg!(
                    "`{text}` runs nothing that can fail",
                    "`{text}` 没有执行任何会失败的东西"
                ),
                fix,
            )
            .at(place),
        );
    }
    let swallowed = resolution.swallowed(job)?;
    let place = &swallowed.place;
    let (how, fix) = match swallowed.how {
        Swallow::OrTrue => (
            Label::new("`||` turns a failure into success", "`||` 把失败变成了成功"),
            msg!("Remove the `|| …` at {place}.", "删掉 {place} 的 `|| …`。"),
        ),
        Swallow::Pipe => (
            Label::new(
                "a pipe keeps only its last command's status",
                "管道只保留最后一条命令的退出码",
            ),
            msg!(
                "At {place}, drop the pipe, or run it under bash with `set -o pipefail`.",
                "去掉 {place} 的管道，或改用 bash 并加上 `set -o pipefail`。"
            ),
        ),
        Swallow::LaterCommand => (
            Label::new(
                "a later command's status replaces it",
                "后面命令的退出码覆盖了它",
            ),
            msg!(
                "At {place}, join the commands with `&&`, or start with `set -e`.",
                "把 {place} 的命令用 `&&` 连接，或在开头加 `set -e`。"
            ),
        ),
        Swallow::Background => (
            Label::new(
                "it runs in the background, and nothing collects its status",
                "它在后台运行，没有人收取它的退出码",
            ),
            msg!(
                "At {place}, drop the `&`, or `wait` for the process by its id.",
                "去掉 {place} 的 `&`，或按进程号 `wait`。"
            ),
        ),
        Swallow::Condition => (
            Label::new(
                "an `if` takes its status, and no branch fails",
                "退出码被 `if` 用掉，而各分支都不会失败",
            ),
            msg!(
                "At {place}, end the failing branch with `exit 1`.",
                "在 {place} 的失败分支末尾加上 `exit 1`。"
            ),
        ),
        Swallow::UpToDate => (
            Label::new(
                "make takes a file or folder of that name for the finished target, and runs nothing",
                "make 把同名的文件或目录当成已完成的目标，什么都不执行",
            ),
            msg!(
                "Declare the target at {place} in `.PHONY`.",
                "把 {place} 的目标加入 `.PHONY`。"
            ),
        ),
        Swallow::NoFiles => (
            Label::new(
                "its tsconfig lists no files, and references are followed only with `--build`",
                "它的 tsconfig 不含任何文件，而不加 `--build` 就不会检查引用的项目",
            ),
            msg!("At {place}, use `--build`.", "在 {place} 改用 `--build`。"),
        ),
        Swallow::IgnorePrefix => (
            Label::new(
                "the runner is told to ignore errors",
                "运行器被要求忽略错误",
            ),
            msg!(
                "Remove the leading `-`, or the setting that ignores errors, for {place}.",
                "删掉 {place} 行首的 `-`，或让它忽略错误的设置。"
            ),
        ),
        Swallow::ExitZeroFlag => (
            Label::new("a flag forces exit status 0", "参数强制退出码为 0"),
            msg!("Remove that flag at {place}.", "删掉 {place} 的这个参数。"),
        ),
    };
    // Docs often pipe a run into `tail` for a person to read.
    let is_for_reading = resolution.targets.is_empty()
        && !matches!(swallowed.how, Swallow::OrTrue | Swallow::NoFiles);
    (!is_for_reading).then(|| {
        let problem = Problem::new(
            msg!(
                "`{text}` exits 0 whatever happens: {how}",
                "`{text}` 无论如何都返回 0：{how}",
                how = how
            ),
            fix,
        )
        .at(place);
        // A runner that ignores errors still fails on a target that it lacks.
        match resolution.unchecked {
            Some(_) => problem.severity(Warning),
            None => problem,
        }
    })
}
