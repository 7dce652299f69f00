//! Whether the test runner, and not a linter beside it, notices one fault.

use std::time::Duration;

use super::sample::Candidate;
use crate::commands::Step;
use crate::model::{Job, Text};
use crate::parse::failures::tests_failed;
use crate::parse::shell;
use crate::scanner::Repo;
use crate::scanner::decode::decode_exactly;
use crate::sys::process::End;
use crate::verify::bench::{Bench, Ran};
use crate::verify::commands::Green;
use crate::verify::output::{failed_to_build, tests_run};
use crate::verify::planned::Planned;

/// A run with a fault has hung once it takes this many times as long as without, plus the margin.
const SLOWDOWN: u32 = 3;
const MARGIN: Duration = Duration::from_secs(10);
/// One failed test settles it, for the runners that can be told so from outside.
const FAIL_FAST: &str = r#"export PYTEST_ADDOPTS="-x $PYTEST_ADDOPTS""#;
/// What package scripts and `uv run` put on the PATH.
const LOCAL_TOOLS: &str = r#"PATH="$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH""#;

pub struct Trial<'a> {
    bench: &'a Bench<'a>,
    green: &'a Green<'a>,
    /// What runs for each fault.
    command: Planned,
    /// The test runner by itself, where `command` does more. It settles a failure that names no test.
    runner: Option<Planned>,
    /// Whether `runner` passes with no fault, once that has been tried.
    runner_works: Option<bool>,
}

impl<'a> Trial<'a> {
    pub fn new(bench: &'a Bench<'a>, green: &'a Green<'a>) -> anyhow::Result<Trial<'a>> {
        let mut trial = Trial {
            bench,
            green,
            command: green.test.clone(),
            runner: runner_alone(bench.repo, green.test),
            runner_works: None,
        };
        if only_lints_first(green.test) && trial.runner_works()? {
            trial.command = trial.runner.take().unwrap_or(trial.command);
        }
        Ok(trial)
    }

    pub fn command(&self) -> &Planned {
        &self.command
    }

    pub fn passes_without_fault(&self) -> anyhow::Result<bool> {
        Ok(self
            .bench
            .run(&self.command, self.bench.options.timeout())?
            .passed())
    }

    /// `None`, with a note, when the run says nothing about the tests.
    pub fn is_caught(&mut self, candidate: &Candidate) -> anyhow::Result<Option<bool>> {
        let Some(bytes) = self.with_fault(candidate) else {
            let reason = msg!(
                "it takes no fault: set-up rewrote it, or it cannot be saved in its own encoding",
                "无法植入故障：准备步骤改写了它，或无法按原编码保存"
            );
            self.bench.repo.skip(candidate.path, reason);
            return Ok(None);
        };
        let why = match self.judge(candidate.path, &bytes)? {
            Ok(caught) => return Ok(Some(caught)),
            Err(why) => why,
        };
        let line = candidate.edit.line;
        let reason = msg!(
            "a fault on line {line} was not counted: {why}",
            "第 {line} 行的故障未计入：{why}",
            why = why
        );
        self.bench.repo.skip(candidate.path, reason);
        Ok(None)
    }

    /// Whether the fault was caught, or why that is unknown.
    fn judge(&mut self, path: &str, bytes: &[u8]) -> anyhow::Result<Result<bool, Text>> {
        let ran = self.run_with(&self.command, path, bytes)?;
        match ran.end {
            End::Exited(0) => return Ok(Ok(false)),
            End::Exited(_) if failed_to_build(&ran.output, &self.green.output) => {
                return Ok(Err(msg!("it does not build", "它无法编译")));
            }
            End::TimedOut if self.timeout() < self.green.elapsed * SLOWDOWN => {
                return Ok(Err(msg!(
                    "time ran out; raise --timeout",
                    "超时，请调大 --timeout"
                )));
            }
            End::Exited(_) if !tests_failed(&ran.output) => {}
            _ => return Ok(Ok(true)),
        }
        if self.runner_works()?
            && let Some(runner) = &self.runner
        {
            return Ok(Ok(!self.run_with(runner, path, bytes)?.passed()));
        }
        let may_be_a_linter = self.command.resolution.steps.iter().any(is_linter);
        Ok(match may_be_a_linter {
            true => Err(msg!(
                "the command failed, but no test did",
                "命令失败了，但没有测试失败"
            )),
            false => Ok(true),
        })
    }

    fn runner_works(&mut self) -> anyhow::Result<bool> {
        if let (None, Some(runner)) = (self.runner_works, &self.runner) {
            let ran = self.bench.run(runner, self.timeout())?;
            self.bench.tidy(&self.green.kept)?;
            self.runner_works =
                Some(ran.passed() && tests_run(&ran.output) == tests_run(&self.green.output));
        }
        Ok(self.runner_works == Some(true))
    }

    fn timeout(&self) -> Duration {
        (self.green.elapsed * SLOWDOWN + MARGIN).min(self.bench.options.timeout())
    }

    fn run_with(&self, test: &Planned, path: &str, bytes: &[u8]) -> anyhow::Result<Ran> {
        let hurried = Planned {
            command: format!("{FAIL_FAST}\n{}", test.command),
            ..test.clone()
        };
        self.bench.workspace.write(path, bytes)?;
        let ran = self.bench.run(&hurried, self.timeout())?;
        self.bench.workspace.restore(path)?;
        self.bench.tidy(&self.green.kept)?;
        Ok(ran)
    }

    /// The file with the fault in it, in its own encoding and line ends.
    fn with_fault(&self, Candidate { path, source, edit }: &Candidate) -> Option<Vec<u8>> {
        if self.green.kept.iter().any(|kept| kept == path) {
            return None;
        }
        let bytes = self.bench.workspace.first_bytes(path)?;
        let (text, saved) = decode_exactly(&bytes)?;
        let is_as_read = text.replace("\r\n", "\n") == *source;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        saved
            .encode(&edit.apply(source).replace('\n', line_end))
            .filter(|_| is_as_read)
    }
}

fn is_linter(step: &Step) -> bool {
    let checks = step.jobs.has(Job::Lint) || step.jobs.has(Job::Format);
    // Unless told not to, tsc also writes the code that the tests load.
    let emits = step.program() == "tsc" && !step.argv.iter().any(|word| word == "--noEmit");
    checks && !emits && !step.jobs.has(Job::Test) && !step.jobs.has(Job::Build)
}

/// It lints, and nothing else comes before its tests, so leaving the rest out cannot leave a stale build.
fn only_lints_first(test: &Planned) -> bool {
    let steps = &test.resolution.steps;
    let last_test = steps.iter().rposition(|step| step.jobs.has(Job::Test));
    let before = &steps[..last_test.unwrap_or(0)];
    steps.iter().any(is_linter)
        && before
            .iter()
            .all(|step| is_linter(step) || step.jobs.has(Job::Test))
}

/// The test steps of a command that has other steps too.
fn runner_alone(repo: &Repo, test: &Planned) -> Option<Planned> {
    let steps: Vec<Step> = test.test_steps().cloned().collect();
    let folder = steps.first()?.folder.clone();
    if steps.len() == test.resolution.steps.len() || steps.iter().any(|step| step.folder != folder)
    {
        return None;
    }
    let calls: Option<Vec<String>> = steps.iter().map(|step| spelled(repo, step)).collect();
    let mut alone = test.clone();
    alone.command = format!("{LOCAL_TOOLS}\n{}", calls?.join(" && "));
    (alone.folder, alone.resolution.steps) = (folder, steps);
    Some(alone)
}

/// A step with the variables and the launcher that its line gives it.
fn spelled(repo: &Repo, step: &Step) -> Option<String> {
    let line = step.place.line.and_then(|line| {
        repo.text(&step.place.path)?
            .lines()
            .nth(line.checked_sub(1)?)
    });
    let list = shell::parse(line.unwrap_or("").trim_start().trim_start_matches('@'));
    let written = shell::simple_commands(&list)
        .into_iter()
        .find(|simple| simple.words.ends_with(&step.argv));
    let mut words = vec!["env".to_owned()];
    match written {
        Some(simple) => {
            words.extend(
                simple
                    .assignments
                    .iter()
                    .map(|(name, value)| format!("{name}={value}")),
            );
            words.extend(simple.words.iter().cloned());
        }
        None => words.extend(step.argv.iter().cloned()),
    }
    shlex::try_join(words.iter().map(String::as_str)).ok()
}
