//! Whether the test runner, and not a linter beside it, notices one fault.

use std::collections::HashMap;
use std::time::Duration;

use super::installed::Installed;
use super::nearest::{Savings, nearest_tests};
use super::runners::{failing_fast, selecting};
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
use crate::verify::launchers::reusing_environment;
use crate::verify::output::{failed_to_build, tests_run};
use crate::verify::planned::{Planned, line_at};

/// A run with a fault has hung once it takes this many times as long as without, plus the margin.
const SLOWDOWN: u32 = 3;
const MARGIN: Duration = Duration::from_secs(10);
/// What package scripts and `uv run` put on the PATH.
const LOCAL_TOOLS: &str = r#"PATH="$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH""#;

pub struct Trial<'a> {
    bench: &'a Bench<'a>,
    green: &'a Green<'a>,
    /// All the tests, without the linters before them where those can be left out.
    command: Planned,
    /// The test runner by itself, where `command` does more. It settles a failure that names no test.
    runner: Option<Planned>,
    /// Whether `runner` passes with no fault, once that has been tried.
    runner_works: Option<bool>,
    /// Runs take the shortcuts: options that stop them early, and the nearest tests first.
    is_hurried: bool,
    /// Whether each selection of tests that has been tried without a fault passed, by its command.
    selections: HashMap<String, bool>,
    savings: Savings,
    installed: Installed,
}

/// What one run with a fault shows.
#[derive(PartialEq)]
enum Sign {
    Passed,
    /// A test failed or hung.
    Noticed,
    DoesNotBuild,
    OutOfTime,
    /// The command failed after every test had passed, as under a coverage threshold.
    FailedAfterTests,
    Unclear,
}

impl<'a> Trial<'a> {
    pub fn new(
        bench: &'a Bench<'a>,
        green: &'a Green<'a>,
        installed: Installed,
    ) -> anyhow::Result<Trial<'a>> {
        let mut trial = Trial {
            bench,
            green,
            command: green.test.clone(),
            runner: runner_alone(bench.repo, green.test),
            runner_works: None,
            is_hurried: true,
            selections: HashMap::new(),
            savings: Savings::new(green),
            installed,
        };
        if only_lints_first(green.test) && trial.runner_works()? {
            trial.command = trial.runner.take().unwrap_or(trial.command);
        }
        Ok(trial)
    }

    /// All the tests, as they are run for a fault.
    pub fn command(&self) -> Planned {
        match self.is_hurried {
            true => self
                .installed
                .reused_by(failing_fast(&reusing_environment(&self.command))),
            false => self.command.clone(),
        }
    }

    /// What a survivor is known to pass.
    pub fn shown(&self) -> Text {
        if self.command.command == self.green.test.command {
            return self.command.shown();
        }
        let steps = self.command.test_steps();
        let calls: Vec<String> = steps.map(|step| step.argv.join(" ")).collect();
        Text::same(format!("`{}`", calls.join(" && ")))
    }

    pub fn passes_without_fault(&self) -> anyhow::Result<bool> {
        let timeout = self.bench.options.timeout();
        let ran = self.bench.run(&self.command(), timeout)?;
        self.bench.tidy(&self.green.kept)?;
        Ok(ran.passed())
    }

    /// Gives up the shortcuts. True if they are what made the tests fail without a fault.
    pub fn passes_unhurried(&mut self) -> anyhow::Result<bool> {
        let hurried = self.command().command;
        self.is_hurried = false;
        Ok(hurried != self.command.command && self.passes_without_fault()?)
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
        let why = match self.judge(candidate, &bytes)? {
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
    fn judge(&mut self, fault: &Candidate, bytes: &[u8]) -> anyhow::Result<Result<bool, Text>> {
        if self.nearest_tests_catch(fault, bytes)? {
            return Ok(Ok(true));
        }
        let ran = self.run_with(&self.command(), fault.path, bytes)?;
        let mut sign = self.sign(&ran);
        if sign == Sign::Passed {
            self.savings.note_whole_run(ran.elapsed);
        }
        let names_no_test = matches!(sign, Sign::Unclear | Sign::FailedAfterTests);
        let mut may_be_a_linter = self.command.resolution.steps.iter().any(is_linter);
        if names_no_test
            && self.runner_works()?
            && let Some(runner) = &self.runner
        {
            sign = self.sign(&self.run_with(runner, fault.path, bytes)?);
            may_be_a_linter = false;
        }
        Ok(match sign {
            Sign::Passed => Ok(false),
            Sign::Noticed => Ok(true),
            Sign::Unclear if !may_be_a_linter => Ok(true),
            Sign::DoesNotBuild => Err(msg!("it does not build", "它无法编译")),
            Sign::OutOfTime => Err(msg!(
                "time ran out; raise --timeout",
                "超时，请调大 --timeout"
            )),
            Sign::Unclear | Sign::FailedAfterTests => Err(msg!(
                "the command failed, but no test did",
                "命令失败了，但没有测试失败"
            )),
        })
    }

    fn sign(&self, ran: &Ran) -> Sign {
        let green = &self.green.output;
        let have_all_passed = || {
            let passed = tests_run(&ran.output);
            passed.is_some() && passed == tests_run(green)
        };
        match ran.end {
            End::Exited(0) => Sign::Passed,
            End::TimedOut if self.timeout() < self.green.elapsed * SLOWDOWN => Sign::OutOfTime,
            End::TimedOut => Sign::Noticed,
            _ if failed_to_build(&ran.output, green) => Sign::DoesNotBuild,
            _ if tests_failed(&ran.output) => Sign::Noticed,
            _ if have_all_passed() => Sign::FailedAfterTests,
            _ => Sign::Unclear,
        }
    }

    /// True only if one of them fails with the fault, and they all pass without it.
    fn nearest_tests_catch(&mut self, fault: &Candidate, bytes: &[u8]) -> anyhow::Result<bool> {
        let Some(selection) = self.selection_for(fault) else {
            return Ok(false);
        };
        let ran = self.run_with(&selection, fault.path, bytes)?;
        self.savings.note_selection(ran.elapsed);
        let is_caught = self.sign(&ran) == Sign::Noticed && self.is_green(&selection)?;
        if is_caught {
            self.savings.note_catch();
        }
        Ok(is_caught)
    }

    fn selection_for(&self, fault: &Candidate) -> Option<Planned> {
        if !self.is_hurried || !self.savings.is_worth_trying() {
            return None;
        }
        let repo = self.bench.repo;
        let files = Some(nearest_tests(repo, fault)).filter(|files| !files.is_empty())?;
        let test = reusing_environment(&self.command);
        selecting(repo, &test, &files, &self.green.output)
            .map(|selection| self.installed.reused_by(selection))
            .filter(|selection| self.selections.get(&selection.command) != Some(&false))
    }

    /// A test may pass only after another has run, so a green suite does not make its parts green.
    fn is_green(&mut self, selection: &Planned) -> anyhow::Result<bool> {
        if let Some(&passed) = self.selections.get(&selection.command) {
            return Ok(passed);
        }
        let ran = self.bench.run(selection, self.timeout())?;
        self.bench.tidy(&self.green.kept)?;
        self.savings.note_selection(ran.elapsed);
        self.selections
            .insert(selection.command.clone(), ran.passed());
        Ok(ran.passed())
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

    /// Replaces a source file, and its installed copies.
    pub fn write(&self, path: &str, bytes: &[u8]) -> std::io::Result<()> {
        self.write_copies(path, bytes)?;
        self.bench.workspace.write(path, bytes)
    }

    pub fn restore(&self, path: &str) -> std::io::Result<()> {
        let workspace = &self.bench.workspace;
        self.write_copies(path, &workspace.first_bytes(path).unwrap_or_default())?;
        workspace.restore(path)
    }

    fn write_copies(&self, path: &str, bytes: &[u8]) -> std::io::Result<()> {
        let mut copies = self.installed.copies_of(path).iter();
        copies.try_for_each(|copy| self.bench.workspace.write(copy, bytes))
    }

    fn run_with(&self, test: &Planned, path: &str, bytes: &[u8]) -> anyhow::Result<Ran> {
        self.write(path, bytes)?;
        let ran = self.bench.run(test, self.timeout())?;
        self.restore(path)?;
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
    let list = shell::parse(line_at(repo, &step.place).unwrap_or(""));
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
