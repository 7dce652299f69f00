//! Execution entry: can the commands be copied, do they exist, and can they fail?

mod documented;
mod prerequisites;
mod resolution;
mod runs;
mod set_up;
mod toolchains;
mod unknown;

pub(super) use self::unknown::why_unknown;

use super::prelude::*;

use crate::commands::Documented;
use crate::drafts;

pub const CHECKER: Checker = Checker {
    area: Area::Entry,
    topics: &[
        documented::RULES,
        resolution::RULES,
        prerequisites::RULES,
        set_up::RULES,
        toolchains::RULES,
        runs::RULES,
    ],
    state,
    extent,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    let documented: Vec<Label> = Job::DOCUMENTED
        .into_iter()
        .filter(|&job| documented::is_documented(facts, job))
        .map(Job::name)
        .collect();
    let is_defined = *facts.has_runner_file()
        || Job::DOCUMENTED
            .iter()
            .any(|&job| facts.suggestion(job).is_some());
    let test = facts.command_for(Job::Test);
    if !*facts.has_code()
        && documented.is_empty()
        && fired
            .0
            .iter()
            .all(|(_, outcome)| outcome.problems.is_empty())
    {
        return (
            State::NotApplicable,
            msg!("there is no code to run", "没有需要运行的代码"),
        );
    } else if documented.is_empty() && !is_defined {
        return (
            State::Missing,
            msg!(
                "no command is documented or defined",
                "没有写明或定义任何命令"
            ),
        );
    }
    let failed = facts
        .measured
        .iter()
        .flat_map(|measured| &measured.runs)
        .filter(|run| !run.passed && !run.excused)
        .find(|run| run.job == Job::Test.id() || run.job == Job::Install.id());
    if let Some(command) = failed
        .map(|run| &run.command)
        .filter(|_| fired.has("entry/command-fails"))
    {
        return (
            State::WordsOnly,
            msg!(
                "`{command}` fails in a clean copy",
                "`{command}` 在干净的副本里失败"
            ),
        );
    }
    match test {
        Some(test) if fired.has("entry/no-test") => (
            State::WordsOnly,
            msg!(
                "the docs omit {command}",
                "文档没有写 {command}",
                command = drafts::quoted(&test)
            ),
        ),
        None if fired.has("entry/no-test") => (
            State::WordsOnly,
            msg!(
                "there is no test command that resolves",
                "没有可用的测试命令"
            ),
        ),
        Some(test)
            if fired.has("entry/swallowed-failure")
                && (test.resolution.swallowed(Job::Test).is_some()
                    || test.resolution.does_nothing()) =>
        {
            let command = &test.command;
            (
                State::WordsOnly,
                msg!("`{command}` cannot fail", "`{command}` 永远不会失败"),
            )
        }
        _ => match fired.count("entry/unknown-command") {
            0 => (
                State::InPlace,
                msg!(
                    "docs give {jobs}",
                    "文档给出了{jobs}",
                    jobs = Text::list(documented)
                ),
            ),
            1 => (
                State::InPlace,
                msg!(
                    "1 documented command does not exist",
                    "文档里有 1 条命令不存在"
                ),
            ),
            count => (
                State::InPlace,
                msg!(
                    "{count} documented commands do not exist",
                    "文档里有 {count} 条命令不存在"
                ),
            ),
        },
    }
}

fn extent(facts: &Facts) -> Extent {
    let is_unchecked = |command: &Documented| command.resolution.unchecked.is_some();
    let mut tests = facts.documented(Job::Test).peekable();
    if tests.peek().is_some() && tests.all(is_unchecked) {
        return Extent::Little(Label::new(
            "the test command could not be followed",
            "无法跟踪测试命令",
        ));
    }
    Extent::whole_unless(facts.commands().iter().any(is_unchecked))
}
