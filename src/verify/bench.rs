//! The copy, its sandbox and its environment: where every command runs.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::environment::{Environment, PYTHON_ENVIRONMENT, WHEELS};
use super::options::{Options, Progress};
use super::planned::Planned;
use super::python::{calls_pip, new_environment};
use super::workspace::Workspace;
use crate::facts::Facts;
use crate::model::failure::Context;
use crate::model::{Job, Text};
use crate::parse::text::contains_any;
use crate::scanner::Repo;
use crate::sys::process::{Command, End};
use crate::sys::sandbox::{Policy, Sandbox};

const MAX_OUTPUT_BYTES: usize = 8 << 20;
/// Tools that would otherwise keep retrying, when what they need is already here.
const OFFLINE: [(&str, &str); 6] = [
    ("CARGO_NET_OFFLINE", "true"),
    ("UV_OFFLINE", "1"),
    ("PIP_RETRIES", "0"),
    // PDM builds the project again on each install, and downloads the backend for that.
    ("PDM_NO_SELF", "1"),
    ("npm_config_fetch_retries", "0"),
    ("GOPROXY", "off"),
];

/// Puts the environment that uv, PDM or Poetry has made on the PATH.
const ACTIVATE: &str = r#"for bin in "$PWD/.venv/bin" ~/.cache/pypoetry/virtualenvs/*/bin; do PATH="$bin:$PATH"; done; "#;
const SAYS_TO_ACTIVATE: &[&str] = &["bin/activate", "poetry shell", "env activate"];

pub struct Bench<'a> {
    pub repo: &'a Repo,
    /// The text of each document that gives commands.
    pub docs: Vec<&'a str>,
    /// The docs have their reader activate the project's Python environment.
    activates: bool,
    pub options: &'a Options,
    pub progress: Progress<'a>,
    pub workspace: Workspace,
    pub sandbox: Sandbox,
    pub environment: Environment,
}

/// One run of a command.
pub struct Ran {
    pub end: End,
    /// Both streams in the order written, without colour, and with paths from the copy's root.
    pub output: String,
    pub elapsed: Duration,
    /// It printed during the last quarter of its time.
    pub was_active: bool,
}

impl Ran {
    pub fn passed(&self) -> bool {
        self.end == End::Exited(0)
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        // With installed packages in it, this takes a while.
        (self.progress)(&msg!("removing the copy", "正在删除副本"));
    }
}

impl<'a> Bench<'a> {
    pub fn open(
        facts: &'a Facts,
        options: &'a Options,
        progress: Progress<'a>,
        sandbox: Sandbox,
    ) -> anyhow::Result<Bench<'a>> {
        let repo = facts.repo;
        let workspace = Workspace::create(repo)?;
        let installs = options.jobs_to_run().contains(&Job::Install);
        let environment = Environment::prepare(&workspace, &repo.root, installs)?;
        let readmes = repo
            .scope_and_parents()
            .filter_map(|folder| repo.first_of(folder, &["README.rst", "README.txt", "README"]));
        let files = facts.docs().map(|doc| doc.path.clone()).chain(readmes);
        let docs: Vec<&str> = files.filter_map(|file| repo.text(&file)).collect();
        let activates = docs.iter().any(|text| contains_any(text, SAYS_TO_ACTIVATE));
        Ok(Bench {
            repo,
            docs,
            activates,
            options,
            progress,
            workspace,
            sandbox,
            environment,
        })
    }

    pub fn has_network(&self, job: Job) -> bool {
        job == Job::Install || self.options.allow_network || self.sandbox == Sandbox::None
    }

    pub fn run(&self, planned: &Planned, timeout: Duration) -> anyhow::Result<Ran> {
        let (root, network) = (self.workspace.root(), self.has_network(planned.job));
        let folder = shlex::try_quote(planned.directory())?;
        let activate = if self.activates { ACTIVATE } else { "" };
        let script = format!(
            "exec 2>&1\ncd ./{folder} || exit\n{activate}{}",
            planned.command
        );
        // Docs are written for bash: `source` is not in every sh.
        let shell = if std::path::Path::new("/bin/bash").exists() {
            "/bin/bash"
        } else {
            "/bin/sh"
        };
        let python = self.environment.home.join(PYTHON_ENVIRONMENT);
        let command = Command {
            max_output_bytes: MAX_OUTPUT_BYTES,
            ..Command::new([shell, "-c", &script], root, timeout)
        }
        .envs(self.environment.variables.iter().cloned())
        .envs(python.exists().then_some(("VIRTUAL_ENV", python)))
        .envs(OFFLINE.into_iter().filter(|_| !network))
        .envs(self.local_wheels().into_iter().filter(|_| !network))
        // Keeps test runners out of watch mode.
        .envs((planned.job == Job::Test).then_some(("CI", "true")));
        let policy = Policy {
            network,
            ..self.environment.policy.clone()
        };
        let mut last_line = None;
        let outcome = self
            .sandbox
            .run(&command, &policy, &mut |_| last_line = Some(Instant::now()))?;
        // The command's own errors go to the other stream.
        anyhow::ensure!(
            !outcome.stderr.starts_with("bwrap:"),
            msg!(
                "the sandbox did not start: {cause}",
                "沙箱未能启动：{cause}",
                cause = Text::same(outcome.stderr.trim())
            )
        );
        let output = anstream::adapter::strip_str(&(outcome.stdout + &outcome.stderr)).to_string();
        let output = output
            .replace(&format!("{}/", root.display()), "")
            .replace(&*root.to_string_lossy(), ".")
            .replace(&*self.environment.home.to_string_lossy(), "~");
        let was_active = last_line.is_some_and(|at| at.elapsed() < timeout / 4);
        Ok(Ran {
            end: outcome.end,
            output,
            elapsed: outcome.elapsed,
            was_active,
        })
    }

    fn local_wheels(&self) -> Vec<(&'static str, OsString)> {
        let wheels = self.environment.home.join(WHEELS);
        if !wheels.exists() {
            return Vec::new();
        }
        vec![
            ("PIP_NO_INDEX", "1".into()),
            ("PIP_FIND_LINKS", wheels.into()),
        ]
    }

    /// A bare `pip install` expects an environment that it may write to, and the user's is not.
    pub fn provide_python_for(&self, install: &Planned) -> anyhow::Result<()> {
        if calls_pip(install) && !self.environment.home.join(PYTHON_ENVIRONMENT).exists() {
            let command = new_environment(self.repo, install);
            self.run(
                &Planned {
                    command,
                    ..install.clone()
                },
                self.options.timeout().max(Duration::from_secs(60)),
            )?;
        }
        Ok(())
    }

    /// The paths that git would show as changed.
    pub fn changed_paths(&self) -> anyhow::Result<Vec<String>> {
        Ok(self
            .workspace
            .changes()?
            .into_iter()
            .map(|change| change.path)
            .collect())
    }

    /// Undoes every change that git would show, except to `kept`. Ignored files stay, so builds stay warm.
    pub fn tidy(&self, kept: &[String]) -> anyhow::Result<()> {
        let mut changed = self
            .changed_paths()?
            .into_iter()
            .filter(|path| kept.binary_search(path).is_err());
        changed.try_for_each(|path| {
            self.workspace
                .restore(&path)
                .with_context(|| msg!("cannot restore {path}", "无法还原 {path}"))
        })
    }
}
