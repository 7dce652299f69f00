//! Runs each sheet in a copy of its own, and saves the record after every run.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::agents::{Adapter, Limits};
use super::events::Activity;
use super::record::{self, AgentUsed, CheckRun, Record, TaskRun};
use super::sheet::Sheet;
use super::{flags, review, snapshot};
use crate::facts::Facts;
use crate::model::{Severity, Text};
use crate::parse::credentials::redact;
use crate::parse::digest::digest;
use crate::parse::path;
use crate::parse::text::tail;
use crate::scanner::{Location, Repo, Revision};
use crate::sys::git::Mode;
use crate::sys::process::{self, Command, Outcome};
use crate::verify::workspace::Workspace;

/// Set in a git hook, these would point the agent's git at the user's own checkout.
const GIT_LOCATIONS: &str =
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX OLDPWD";
/// The least time for a set-up or acceptance command, however short the agent's is.
const MIN_CHECK_SECONDS: u64 = 600;
const VERSION_TIME: Duration = Duration::from_secs(30);
const MAX_DIFF_BYTES: usize = 1 << 20;
const MAX_MESSAGE_BYTES: usize = 64 << 10;
const MAX_OUTPUT_BYTES: usize = 2000;

pub enum Agent {
    Cli(&'static Adapter),
    Command(String),
}

pub struct Drill<'a> {
    pub facts: &'a Facts<'a>,
    /// The repository's.
    pub name: String,
    pub sheets: Vec<Sheet>,
    pub agent: Agent,
    pub model: Option<String>,
    /// A shell command that prepares each copy.
    pub set_up: Option<String>,
    pub repeats: u32,
    pub limits: Limits,
}

impl Drill<'_> {
    /// What will be started, and what it may do and spend.
    pub fn announcement(&self) -> Vec<Text> {
        let (runs, Limits { seconds, turns, cost_usd }) = (self.planned_runs(), &self.limits);
        let argv = self.argv(self.facts.repo, Path::new("COPY"));
        let command = shlex::try_join(argv.iter().map(String::as_str)).unwrap_or_default();
        let mut lines = vec![msg!(
            "runs to make: {runs}, each in a throwaway copy with no remote, of: {command}",
            "将运行 {runs} 次，每次都在没有远端的一次性副本里执行：{command}"
        )];
        let mut caps = vec![msg!("{seconds} s", "{seconds} 秒")];
        if let Agent::Cli(adapter) = self.agent {
            lines.push(msg!(
                "it uses your own login and costs you money; granted unasked: {grants}",
                "它使用你自己的登录，会产生费用；无需询问即可：{grants}",
                grants = adapter.grants
            ));
            caps.extend(adapter.turns_flag.map(|_| msg!("{turns} turns", "{turns} 轮")));
            caps.extend(adapter.cost_flag.map(|_| Text::same(format!("${cost_usd}"))));
        }
        lines.push(msg!("caps for each run: {caps}", "每次运行的上限：{caps}", caps = Text::list(caps)));
        lines.extend(self.set_up.iter().map(|command| msg!("set-up: {command}", "准备命令：{command}")));
        for sheet in &self.sheets {
            let (name, commands) = (&sheet.name, sheet.checks.iter().map(|check| Text::same(&check.command)));
            lines.push(msg!(
                "{name} is decided, with no sandbox, by: {commands}",
                "{name} 的验收命令（不在沙箱中运行）：{commands}",
                commands = Text::list(commands)
            ));
        }
        lines
    }

    fn planned_runs(&self) -> usize {
        self.sheets.len().saturating_mul(self.repeats as usize)
    }

    pub fn run(&self, output: &Path, progress: &dyn Fn(Text)) -> anyhow::Result<Record> {
        let mut record = Record {
            schema_version: record::SCHEMA_VERSION,
            kind: record::KIND.to_owned(),
            repo_audit_version: env!("CARGO_PKG_VERSION").to_owned(),
            planned_runs: self.planned_runs(),
            agent: self.agent_used()?,
            repository: snapshot::take(self.facts, &self.name)?,
            ..Record::default()
        };
        let frozen = self.frozen()?;
        let source = frozen.as_ref().map_or(self.facts.repo, |(_, repo)| repo);
        if let Some(kept) = record::make_room(output)? {
            let kept = kept.display();
            progress(msg!("the earlier record is now {kept}", "原有记录已改名为 {kept}"));
        }
        // An output that cannot be written should show before any money is spent.
        record.save(output)?;
        let mut passed_before = Vec::new();
        for sheet in &self.sheets {
            let name = &sheet.name;
            progress(msg!("{name}: acceptance before the agent", "{name}：智能体动手前先验收一次"));
            // In a copy of its own, so that the agent meets none of its leavings.
            passed_before.push(passes(&self.accept(sheet, &self.fresh_copy(source)?)?));
        }
        for run in 1..=self.repeats {
            for (sheet, &passed_before) in self.sheets.iter().zip(&passed_before) {
                let (name, number, all) = (&sheet.name, record.tasks.len() + 1, record.planned_runs);
                progress(msg!(
                    "[{number}/{all}] {name}: the agent is working",
                    "[{number}/{all}] {name}：智能体工作中"
                ));
                let (task, model) = self.attempt(source, sheet, passed_before).with_context(|| {
                    format!("stopped at run {number} of {all}; the finished ones are in {}", output.display())
                })?;
                progress(msg!(
                    "[{number}/{all}] {name}: {outcome}",
                    "[{number}/{all}] {name}：{outcome}",
                    outcome = super::render::outcome(&task)
                ));
                record.agent.model = model.or(record.agent.model);
                record.add(TaskRun { run, ..task });
                record.save(output)?;
            }
        }
        Ok(record)
    }

    fn agent_used(&self) -> anyhow::Result<AgentUsed> {
        let shared = AgentUsed {
            model: self.model.clone(),
            set_up: self.set_up.as_deref().map(redact),
            timeout_seconds: self.limits.seconds,
            ..AgentUsed::default()
        };
        let adapter = match &self.agent {
            Agent::Command(command) => {
                return Ok(AgentUsed { name: "command".to_owned(), command: Some(redact(command)), ..shared });
            }
            Agent::Cli(adapter) => adapter,
        };
        let program = adapter.program;
        ensure!(process::find_program(program).is_some(), "`{program}` is not on PATH");
        let asked = as_the_user(Command::new([program, "--version"], &std::env::temp_dir(), VERSION_TIME)).run()?;
        Ok(AgentUsed {
            name: program.to_owned(),
            version: asked.stdout.lines().next().filter(|_| asked.succeeded()).map(|line| line.trim().to_owned()),
            max_turns: adapter.turns_flag.map(|_| self.limits.turns),
            max_cost_usd: adapter.cost_flag.map(|_| self.limits.cost_usd),
            ..shared
        })
    }

    /// The repository as it is now, so that edits made during the drill reach no run, and without earlier
    /// records, which hold solutions. `None` with submodules, whose files a copy of a copy would lose.
    fn frozen(&self) -> anyhow::Result<Option<(Workspace, Repo)>> {
        let repo = self.facts.repo;
        if repo.all_files().iter().any(|file| file.mode == Mode::Submodule) {
            return Ok(None);
        }
        let copy = Workspace::create(repo)?;
        let mut records = repo.all_paths().filter(|path| record::is_record(&repo.root.join(path)));
        records.try_for_each(|path| copy.delete(path))?;
        let frozen = self.open(&copy)?;
        Ok(Some((copy, frozen)))
    }

    fn open(&self, copy: &Workspace) -> anyhow::Result<Repo> {
        let location = Location { scope: self.facts.repo.scope.clone(), ..Location::find(copy.root())? };
        Repo::open(&location, Revision::WorkingTree)
    }

    fn fresh_copy(&self, source: &Repo) -> anyhow::Result<Workspace> {
        let copy = Workspace::create(source)?;
        if let Some(command) = &self.set_up {
            let ended = self.check(command, &copy.root().join(&source.scope))?;
            ensure!(ended.succeeded(), "--setup failed: {}", last_output(&ended));
        }
        Ok(copy)
    }

    fn check(&self, command: &str, folder: &Path) -> std::io::Result<Outcome> {
        let time = Duration::from_secs(self.limits.seconds.max(MIN_CHECK_SECONDS));
        // People write these for their own terminal, with `source` and `[[`.
        let shell = process::find_program("bash").unwrap_or("/bin/sh".into());
        as_the_user(Command::new([shell.into_os_string(), "-c".into(), command.into()], folder, time)).run()
    }

    fn accept(&self, sheet: &Sheet, copy: &Workspace) -> anyhow::Result<Vec<CheckRun>> {
        let mut runs = Vec::new();
        for check in &sheet.checks {
            let ended = self.check(&check.command, &copy.root().join(&check.folder));
            process::check_interrupt()?;
            // The agent may have removed the command's folder.
            let (exit_code, output) = ended
                .map_or_else(|cause| (Some(127), cause.to_string()), |ended| (ended.exit_code(), last_output(&ended)));
            let directory = if check.folder.is_empty() { "." } else { &check.folder }.to_owned();
            runs.push(CheckRun { command: redact(&check.command), directory, exit_code, output });
        }
        Ok(runs)
    }

    fn argv(&self, repo: &Repo, copy: &Path) -> Vec<String> {
        match &self.agent {
            Agent::Cli(adapter) => adapter.argv(repo, copy, &self.limits, self.model.as_deref()),
            Agent::Command(command) => vec!["/bin/sh".to_owned(), "-c".to_owned(), command.clone()],
        }
    }

    fn hand_over(&self, source: &Repo, sheet: &Sheet, copy: &Workspace) -> anyhow::Result<(Outcome, Activity)> {
        let (folder, time) = (copy.root().join(&source.scope), Duration::from_secs(self.limits.seconds));
        let command = as_the_user(Command::new(self.argv(source, copy.root()), &folder, time)).stdin(&sheet.text);
        let env = if let Agent::Cli(adapter) = self.agent { adapter.env } else { &[] };
        let mut seen = Activity::default();
        let ended = command.envs(env.iter().copied()).run_watching(&mut |line| {
            if let Agent::Cli(adapter) = self.agent {
                seen.take_line(line, adapter.read_event);
            }
        })?;
        if let Agent::Command(_) = self.agent {
            seen.final_message = ended.stdout.trim().to_owned();
        }
        if seen.error.is_none() && ended.exit_code().is_some_and(|code| code != 0) {
            seen.error = ended.stderr.lines().rfind(|line| !line.trim().is_empty()).map(str::to_owned);
        }
        Ok((ended, seen))
    }

    /// One run, and the model that the tool said it used.
    fn attempt(&self, source: &Repo, sheet: &Sheet, passed_before: bool) -> anyhow::Result<(TaskRun, Option<String>)> {
        let copy = self.fresh_copy(source)?;
        let content = |file: &str| {
            let place = copy.root().join(file);
            place.is_file().then(|| std::fs::read(place).ok().map(|bytes| digest(&bytes)))
        };
        let by_set_up: Vec<_> =
            copy.changes()?.into_iter().map(|change| (content(&change.path), change.path)).collect();
        let (ended, seen) = self.hand_over(source, sheet, &copy)?;
        // An agent that deleted everything has failed the task, not the drill.
        std::fs::create_dir_all(copy.root())?;
        // Taken before the acceptance command runs, so that its leavings are not held against the agent.
        let (mut changes, diff, changed) = (copy.changes()?, copy.diff()?, self.open(&copy)?);
        changes.retain(|change| !by_set_up.iter().any(|(then, file)| *file == change.path && *then == content(file)));
        changes.retain(|change| !only_gained_a_schema(source, &changed, &change.path));
        let [before, after] = [source, &changed].map(|repo| Facts::new(repo, self.facts.settings, None));
        let flags = flags::raise(&before, &after, sheet, &changes, passed_before);
        let message = kept(&redact(&seen.final_message), MAX_MESSAGE_BYTES);
        let findings = review::description_findings(&after, &message, &changes)?;
        let acceptance = self.accept(sheet, &copy)?;
        let files = |holds: &dyn Fn(&str) -> bool| {
            changes.iter().map(|change| change.path.clone()).filter(|file| holds(file)).collect()
        };
        let calls = matches!(self.agent, Agent::Cli(_)).then_some(&seen.calls);
        let shown =
            |action: &str| kept(&redact(&action.replace(&format!("{}/", copy.root().display()), "")), MAX_OUTPUT_BYTES);
        let task = TaskRun {
            sheet: sheet.name.clone(),
            sheet_digest: digest(sheet.text.as_bytes()),
            accepted: passes(&acceptance),
            passed_before,
            acceptance,
            flags,
            changed_files: files(&|_| true),
            out_of_scope: files(&|file| sheet.scope.excludes(file)),
            off_limits: files(&|file| review::is_off_limits(&before, file)),
            commands: calls.map(|calls| {
                let ran = calls.iter().filter(|call| call.is_command && !call.is_refused);
                ran.map(|call| review::command_used(&before, sheet, &shown(&call.action))).collect()
            }),
            refused: calls
                .map(|calls| calls.iter().filter(|call| call.is_refused).map(|call| shown(&call.action)).collect()),
            final_message: message,
            description_passed: findings.iter().all(|finding| finding.severity != Severity::Error),
            description_findings: findings.iter().map(|finding| finding.rule.to_owned()).collect(),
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

/// OpenCode adds `$schema` to its settings when it starts, which is not the agent's doing.
fn only_gained_a_schema(before: &Repo, after: &Repo, file: &str) -> bool {
    const ADDED: &str = r#""$schema":"https://opencode.ai/config.json","#;
    let squeezed = |repo: &Repo| repo.text(file).map(|text| text.split_whitespace().collect::<String>());
    path::stem(file) == "opencode"
        && squeezed(after)
            .is_some_and(|new| new.contains(ADDED) && Some(new.replacen(ADDED, "", 1)) == squeezed(before))
}

fn passes(checks: &[CheckRun]) -> bool {
    checks.iter().all(|check| check.exit_code == Some(0))
}

/// With the person's own environment, which holds their login and toolchains.
fn as_the_user(command: Command) -> Command {
    let is_kept = |name: &OsString| GIT_LOCATIONS.split(' ').all(|dropped| name != dropped);
    let folder = command.folder.clone();
    command.envs(std::env::vars_os().filter(|(name, _)| is_kept(name))).envs([("PWD", folder)])
}

fn last_output(ended: &Outcome) -> String {
    let output = redact(format!("{}{}", ended.stdout, ended.stderr).trim());
    tail(&output, MAX_OUTPUT_BYTES).to_owned()
}

fn kept(text: &str, most_bytes: usize) -> String {
    match text.split_at(text.floor_char_boundary(most_bytes)) {
        (all, "") => all.to_owned(),
        (start, rest) => format!("{start}\n[{} bytes left out]\n", rest.len()),
    }
}

/// File by file, because a private key is hidden up to the end of the text that holds it.
fn redacted_diff(diff: &str) -> String {
    const HEADER: &str = "\ndiff --git ";
    diff.split(HEADER).map(redact).collect::<Vec<_>>().join(HEADER)
}
