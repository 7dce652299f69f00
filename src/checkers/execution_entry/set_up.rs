//! Whether set-up can run a second time.

use crate::checkers::prelude::*;
use crate::commands::Step;
use crate::parse::shell;

pub const RULES: &[Rule] = &[Rule {
    id: "entry/not-idempotent",
    severity: Warning,
    evidence: Inferred,
    weight: 10,
    title: Label::new("Set-up can run twice", "安装命令可以重复执行"),
    why: Label::new(
        "An agent does not know what has been run already, so it runs set-up again.",
        "智能体不知道哪些已经执行过，所以会再装一遍。",
    ),
    bad: &[("Makefile", "install:\n\tmkdir logs\n\tpip install -e .\n")],
    good: &[(
        "Makefile",
        "install:\n\tmkdir -p logs\n\tpip install -e .\n",
    )],
    check: not_idempotent,
}];

fn not_idempotent(facts: &Facts) -> Outcome {
    // Once `verify` has installed twice, `entry/not-repeatable` says how that went.
    if facts.measured.is_some_and(|measured| {
        measured
            .runs
            .iter()
            .filter(|run| run.job == Job::Install.id() && !run.excused)
            .count()
            > 1
    }) {
        return Outcome::default();
    }
    let documented = facts
        .documented(Job::Install)
        .map(|command| &command.resolution);
    let mut problems: Vec<Problem> = Vec::new();
    for resolution in facts
        .suggestion(Job::Install)
        .map(|found| &found.resolution)
        .into_iter()
        .chain(documented)
        .filter(|resolution| !resolution.targets.is_empty())
    {
        for (index, step) in resolution
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| !step.guarded && step.swallowed.is_none())
        {
            let Some((made, fix)) = second_run_trouble(step) else {
                continue;
            };
            let is_cleared = resolution.steps[..index].iter().any(|earlier| {
                matches!(earlier.program(), "rm" | "dropdb" | "cd")
                    || earlier
                        .redirects
                        .iter()
                        .any(|(operator, to)| operator == ">" && to == made)
            });
            if !is_cleared
                && !facts.is_made_once(step, made)
                && !shell::is_dynamic(made)
                && problems
                    .iter()
                    .all(|known| known.place.as_ref() != Some(&step.place))
            {
                let (command, place) = (step.argv.join(" "), &step.place);
                let message = msg!(
                    "`{command}` fails or piles up when set-up runs again",
                    "再次执行安装时，`{command}` 会失败或不断累积"
                );
                problems.push(
                    Problem::new(
                        message,
                        msg!("At {place}, {fix}.", "在 {place}：{fix}。", fix = fix),
                    )
                    .at(place),
                );
            }
        }
    }
    Outcome::of(problems)
}

/// What the step makes, and how to make it safe to repeat.
fn second_run_trouble(step: &Step) -> Option<(&str, Label)> {
    let has_flag = |letter: char| {
        step.argv
            .iter()
            .any(|word| word.starts_with('-') && word.contains(letter))
    };
    let (last, check_first) = (
        step.argv.last()?,
        Label::new("check first whether it exists", "先检查它是否已存在"),
    );
    match step.argv.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mkdir", ..] if !has_flag('p') => {
            Some((last, Label::new("use `mkdir -p`", "改用 `mkdir -p`")))
        }
        ["ln", ..] if !has_flag('f') => Some((last, Label::new("use `ln -sfn`", "改用 `ln -sfn`"))),
        ["createdb", ..]
        | ["git", "clone", ..]
        | ["git", "remote", "add", ..]
        | ["docker", "network", "create", ..] => Some((last, check_first)),
        ["echo" | "printf" | "cat", ..] => step
            .redirects
            .iter()
            .find(|(operator, to)| operator == ">>" && !to.contains("log"))
            .map(|(_, to)| {
                (
                    to.as_str(),
                    Label::new(
                        "append only when the line is absent",
                        "只在缺少这一行时才追加",
                    ),
                )
            }),
        _ => None,
    }
}
