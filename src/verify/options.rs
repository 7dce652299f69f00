//! What the user asked `verify` to do.

use std::time::Duration;

use crate::model::{Job, Label, Text};
use crate::sys::process;
use crate::sys::sandbox::Sandbox;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// Takes one line for the person who is waiting.
pub type Progress<'a> = &'a dyn Fn(&Text);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    Commands,
    Faults,
    Change,
    Guards,
}

/// All of it comes from the command line, so the audited repository can loosen nothing.
pub struct Options {
    pub stages: Vec<Stage>,
    pub jobs: Vec<Job>,
    pub faults: usize,
    pub fault_in: Vec<String>,
    pub shard: Shard,
    pub base: Option<String>,
    /// For each run; `None` unless the user chose it.
    pub timeout: Option<Duration>,
    pub allow_network: bool,
    pub no_sandbox: bool,
}

impl Options {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// `None` if none works here.
    pub(super) fn sandbox(&self) -> anyhow::Result<Option<Sandbox>> {
        let sandbox = if self.no_sandbox {
            Some(Sandbox::None)
        } else {
            Sandbox::detect()
        };
        process::check_interrupt()?;
        Ok(sandbox)
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.stages.contains(&stage)
    }

    pub(super) fn puts_tests_on_trial(&self) -> bool {
        self.has(Stage::Faults) || self.has(Stage::Change)
    }

    /// Faults and changes need only a test command that works.
    pub(super) fn jobs_to_run(&self) -> Vec<Job> {
        let is_needed = |job: &Job| match job {
            _ if self.has(Stage::Commands) => true,
            Job::Install | Job::Test => self.puts_tests_on_trial(),
            _ => false,
        };
        self.jobs.iter().copied().filter(is_needed).collect()
    }
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub(super) fn of<T>(self, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        all.into_iter().skip(self.index - 1).step_by(self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = Label;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Shard { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or(Label::new(
                "expected K/N with K from 1 to N, such as 2/4",
                "应写成 K/N，K 从 1 到 N，例如 2/4",
            ))
    }
}
