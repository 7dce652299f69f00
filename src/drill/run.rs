//! Runs each sheet in a copy of its own, and saves the record after every run.

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;

use super::attempt::{as_the_user, passes};
use super::record;
use super::snapshot;
pub use super::spec::{Agent, Drill};
use crate::agents::Limits;
use crate::model::Text;
use crate::model::drill::{AgentUsed, KIND, Record, SCHEMA_VERSION, TaskRun};
use crate::model::failure::Context;
use crate::parse::credentials::redact;
use crate::scanner::Repo;
use crate::sys::git::Mode;
use crate::sys::process::{self, Command};
use crate::verify::workspace::Workspace;

const VERSION_TIME: Duration = Duration::from_secs(30);

impl Drill<'_> {
    /// What will be started, and what it may do and spend.
    pub fn announcement(&self) -> Vec<Text> {
        let runs = self.planned_runs();
        let Limits {
            seconds,
            turns,
            cost_usd,
        } = &self.limits;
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
            caps.extend(
                adapter
                    .turns_flag
                    .map(|_| msg!("{turns} turns", "{turns} 轮")),
            );
            caps.extend(
                adapter
                    .cost_flag
                    .map(|_| Text::same(format!("${cost_usd}"))),
            );
        }
        lines.push(msg!(
            "caps for each run: {caps}",
            "每次运行的上限：{caps}",
            caps = Text::list(caps)
        ));
        lines.extend(
            self.set_up
                .iter()
                .map(|command| msg!("set-up: {command}", "准备命令：{command}")),
        );
        for sheet in &self.sheets {
            let (name, commands) = (
                &sheet.name,
                sheet.checks.iter().map(|check| Text::same(&check.command)),
            );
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
            schema_version: SCHEMA_VERSION,
            kind: KIND.to_owned(),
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
            progress(msg!(
                "the earlier record is now {kept}",
                "原有记录已改名为 {kept}"
            ));
        }
        // An output that cannot be written should show before any money is spent.
        record::save(&mut record, output)?;
        let mut passed_before = Vec::new();
        for sheet in &self.sheets {
            let name = &sheet.name;
            progress(msg!(
                "{name}: acceptance before the agent",
                "{name}：智能体动手前先验收一次"
            ));
            // In a copy of its own, so that the agent meets none of its leavings.
            passed_before.push(passes(&self.accept(sheet, &self.fresh_copy(source)?)?));
        }
        for run in 1..=self.repeats {
            for (sheet, &passed_before) in self.sheets.iter().zip(&passed_before) {
                let (name, number, all) =
                    (&sheet.name, record.tasks.len() + 1, record.planned_runs);
                progress(msg!(
                    "[{number}/{all}] {name}: the agent is working",
                    "[{number}/{all}] {name}：智能体工作中"
                ));
                let (task, model) =
                    self.attempt(source, sheet, passed_before)
                        .with_context(|| {
                            msg!(
                                "stopped at run {number} of {all}; the finished ones are in {file}",
                                "在第 {number} 次运行（共 {all} 次）时停止；已完成的记录在 {file}",
                                file = Text::path(output)
                            )
                        })?;
                progress(msg!(
                    "[{number}/{all}] {name}: {outcome}",
                    "[{number}/{all}] {name}：{outcome}",
                    outcome = crate::reporter::drill::outcome(&task)
                ));
                record.agent.model = model.or(record.agent.model);
                record.add(TaskRun { run, ..task });
                record::save(&mut record, output)?;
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
                return Ok(AgentUsed {
                    name: "command".to_owned(),
                    command: Some(redact(command)),
                    ..shared
                });
            }
            Agent::Cli(adapter) => adapter,
        };
        let program = adapter.program;
        ensure!(
            process::find_program(program).is_some(),
            msg!("`{program}` is not on PATH", "PATH 中没有 `{program}`")
        );
        let asked = as_the_user(Command::new(
            [program, "--version"],
            &std::env::temp_dir(),
            VERSION_TIME,
        ))
        .run()?;
        Ok(AgentUsed {
            name: program.to_owned(),
            version: asked
                .stdout
                .lines()
                .next()
                .filter(|_| asked.succeeded())
                .map(|line| line.trim().to_owned()),
            max_turns: adapter.turns_flag.map(|_| self.limits.turns),
            max_cost_usd: adapter.cost_flag.map(|_| self.limits.cost_usd),
            ..shared
        })
    }

    /// The repository as it is now, so that edits made during the drill reach no run, and without earlier
    /// records, which hold solutions. `None` with submodules, whose files a copy of a copy would lose.
    fn frozen(&self) -> anyhow::Result<Option<(Workspace, Repo)>> {
        let repo = self.facts.repo;
        if repo
            .all_files()
            .iter()
            .any(|file| file.mode == Mode::Submodule)
        {
            return Ok(None);
        }
        let copy = Workspace::create(repo)?;
        let mut records = repo
            .all_paths()
            .filter(|path| record::is_record(&repo.root.join(path)));
        records.try_for_each(|path| copy.delete(path))?;
        let frozen = self.open(&copy)?;
        Ok(Some((copy, frozen)))
    }
}
