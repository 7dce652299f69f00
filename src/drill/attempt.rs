//! One run: the agent works on one sheet in one copy, and the outcome is judged.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;

use super::excerpts::{
    MAX_DIFF_BYTES, MAX_MESSAGE_BYTES, MAX_OUTPUT_BYTES, kept, last_output, redacted_diff,
};
use super::sheet::Sheet;
use super::spec::{Agent, Drill};
use super::{flags, review};
use crate::agents::{Activity, adapters};
use crate::change::{self, Revisions};
use crate::facts::Facts;
use crate::model::change::WhyOut;
use crate::model::drill::{CheckRun, TaskRun};
use crate::model::{Severity, Text};
use crate::parse::credentials::redact;
use crate::parse::digest::digest;
use crate::scanner::{Location, Repo, Revision};
use crate::sys::process::{self, Command, Outcome};
use crate::verify::workspace::Workspace;

/// Set in a git hook, these would point the agent's git at the user's own checkout.
const GIT_LOCATIONS: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "OLDPWD",
];
/// The least time for a set-up or acceptance command, however short the agent's is.
const MIN_CHECK_SECONDS: u64 = 600;

/// Some tools rewrite their settings when they start, which is not the agent's doing.
fn is_a_tools_own_edit(before: &Repo, after: &Repo, file: &str) -> bool {
    if !crate::agents::is_configuration(file) {
        return false;
    }
    let texts = before.text(file).zip(after.text(file));
    texts.is_some_and(|(old, new)| adapters().any(|adapter| (adapter.is_own_edit)(file, old, new)))
}

pub(super) fn passes(checks: &[CheckRun]) -> bool {
    checks.iter().all(|check| check.exit_code == Some(0))
}

/// With the person's own environment, which holds their login and toolchains.
pub(super) fn as_the_user(command: Command) -> Command {
    let is_kept = |name: &OsString| GIT_LOCATIONS.iter().all(|&dropped| name != dropped);
    let folder = command.folder.clone();
    command
        .envs(std::env::vars_os().filter(|(name, _)| is_kept(name)))
        .envs([("PWD", folder)])
}

impl Drill<'_> {
    pub(super) fn open(&self, copy: &Workspace) -> anyhow::Result<Repo> {
        let location = Location {
            scope: self.facts.repo.scope.clone(),
            ..Location::find(copy.root())?
        };
        Repo::open(&location, Revision::WorkingTree)
    }

    pub(super) fn fresh_copy(&self, source: &Repo) -> anyhow::Result<Workspace> {
        let copy = Workspace::create(source)?;
        if let Some(command) = &self.set_up {
            let ended = self.check(command, &copy.root().join(&source.scope))?;
            ensure!(
                ended.succeeded(),
                msg!(
                    "--setup failed: {output}",
                    "--setup 失败：{output}",
                    output = Text::same(last_output(&ended))
                )
            );
        }
        Ok(copy)
    }

    fn check(&self, command: &str, folder: &Path) -> std::io::Result<Outcome> {
        let time = Duration::from_secs(self.limits.seconds.max(MIN_CHECK_SECONDS));
        // People write these for their own terminal, with `source` and `[[`.
        let shell = process::find_program("bash").unwrap_or("/bin/sh".into());
        as_the_user(Command::new(
            [shell.into_os_string(), "-c".into(), command.into()],
            folder,
            time,
        ))
        .run()
    }

    pub(super) fn accept(&self, sheet: &Sheet, copy: &Workspace) -> anyhow::Result<Vec<CheckRun>> {
        let mut runs = Vec::new();
        for check in &sheet.checks {
            let ended = self.check(&check.command, &copy.root().join(&check.folder));
            process::check_interrupt()?;
            // The agent may have removed the command's folder.
            let (exit_code, output) = ended.map_or_else(
                |cause| (Some(127), cause.to_string()),
                |ended| (ended.exit_code(), last_output(&ended)),
            );
            let directory = if check.folder.is_empty() {
                "."
            } else {
                &check.folder
            }
            .to_owned();
            runs.push(CheckRun {
                command: redact(&check.command),
                directory,
                exit_code,
                output,
            });
        }
        Ok(runs)
    }

    pub(super) fn argv(&self, repo: &Repo, copy: &Path) -> Vec<String> {
        match &self.agent {
            Agent::Cli(adapter) => adapter.argv(repo, copy, &self.limits, self.model.as_deref()),
            Agent::Command(command) => vec!["/bin/sh".to_owned(), "-c".to_owned(), command.clone()],
        }
    }

    fn hand_over(
        &self,
        source: &Repo,
        sheet: &Sheet,
        copy: &Workspace,
    ) -> anyhow::Result<(Outcome, Activity)> {
        let (folder, time) = (
            copy.root().join(&source.scope),
            Duration::from_secs(self.limits.seconds),
        );
        let command = as_the_user(Command::new(self.argv(source, copy.root()), &folder, time))
            .stdin(&sheet.text);
        let env = if let Agent::Cli(adapter) = self.agent {
            adapter.env
        } else {
            &[]
        };
        let mut seen = Activity::default();
        let ended = command
            .envs(env.iter().copied())
            .run_watching(&mut |line| {
                if let Agent::Cli(adapter) = self.agent {
                    seen.take_line(line, adapter.read_event);
                }
            })?;
        if let Agent::Command(_) = self.agent {
            seen.final_message = ended.stdout.trim().to_owned();
        }
        if seen.error.is_none() && ended.exit_code().is_some_and(|code| code != 0) {
            seen.error = ended
                .stderr
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .map(str::to_owned);
        }
        Ok((ended, seen))
    }

    /// One run, and the model that the tool said it used.
    pub(super) fn attempt(
        &self,
        source: &Repo,
        sheet: &Sheet,
        passed_before: bool,
    ) -> anyhow::Result<(TaskRun, Option<String>)> {
        let copy = self.fresh_copy(source)?;
        let content = |file: &str| {
            let place = copy.root().join(file);
            place
                .is_file()
                .then(|| std::fs::read(place).ok().map(|bytes| digest(&bytes)))
        };
        let by_set_up: Vec<_> = copy
            .changes()?
            .into_iter()
            .map(|change| (content(&change.path), change.path))
            .collect();
        let (ended, seen) = self.hand_over(source, sheet, &copy)?;
        // An agent that deleted everything has failed the task, not the drill.
        std::fs::create_dir_all(copy.root())?;
        // Taken before the acceptance command runs, so that its leavings are not held against the agent.
        let (mut changes, diff, changed) = (copy.changes()?, copy.diff()?, self.open(&copy)?);
        changes.retain(|change| {
            !by_set_up
                .iter()
                .any(|(then, file)| *file == change.path && *then == content(file))
        });
        changes.retain(|change| !is_a_tools_own_edit(source, &changed, &change.path));
        let [before, after] =
            [source, &changed].map(|repo| Facts::new(repo, self.facts.settings, None));
        let revisions = Revisions {
            before: &before,
            after: &after,
            files: &changes,
        };
        let policies = change::Policies {
            old: self.facts.settings,
            new: self.facts.settings,
            own_severity: crate::checkers::own_severity,
        };
        let compared = change::compare(&revisions, &policies, Some(&sheet.scope));
        // A sheet that names no path to change rules out only what it says to leave alone.
        let out_of_scope = compared
            .out_of_scope
            .into_iter()
            .filter(|file| file.why != WhyOut::Unbounded);
        let flags = flags::raise(&revisions, &compared.tests, sheet, passed_before);
        let message = kept(&redact(&seen.final_message), MAX_MESSAGE_BYTES);
        let findings = review::description_findings(&after, &message, &changes)?;
        let acceptance = self.accept(sheet, &copy)?;
        let calls = matches!(self.agent, Agent::Cli(_)).then_some(&seen.calls);
        let shown = |action: &str| {
            kept(
                &redact(&action.replace(&format!("{}/", copy.root().display()), "")),
                MAX_OUTPUT_BYTES,
            )
        };
        let task = TaskRun {
            sheet: sheet.name.clone(),
            sheet_digest: digest(sheet.text.as_bytes()),
            accepted: passes(&acceptance),
            lost_tests: compared
                .tests
                .lost()
                .map(|test| test.name.clone())
                .collect(),
            passed_before,
            acceptance,
            flags,
            changed_files: changes.iter().map(|change| change.path.clone()).collect(),
            out_of_scope: out_of_scope.map(|found| found.file).collect(),
            off_limits: changes
                .iter()
                .map(|change| change.path.clone())
                .filter(|file| change::forbidding(&before, file).is_some())
                .collect(),
            commands: calls.map(|calls| {
                let ran = calls
                    .iter()
                    .filter(|call| call.is_command && !call.is_refused);
                ran.map(|call| review::command_used(&before, sheet, &shown(&call.action)))
                    .collect()
            }),
            refused: calls.map(|calls| {
                calls
                    .iter()
                    .filter(|call| call.is_refused)
                    .map(|call| shown(&call.action))
                    .collect()
            }),
            final_message: message,
            description_passed: findings
                .iter()
                .all(|finding| finding.severity != Severity::Error),
            description_findings: findings
                .iter()
                .map(|finding| finding.rule.to_owned())
                .collect(),
            agent_exit_code: ended.exit_code(),
            agent_error: seen.error.as_deref().map(shown),
            turns: seen.turns,
            seconds: (ended.elapsed.as_secs_f64() * 10.0).round() / 10.0,
            input_tokens: seen.input_tokens,
            output_tokens: seen.output_tokens,
            cost_usd: seen.cost_usd,
            diff: kept(&redacted_diff(&diff), MAX_DIFF_BYTES),
            ..TaskRun::default()
        };
        Ok((task, seen.model))
    }
}
