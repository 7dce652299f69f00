//! The options and the exit statuses that every command shares.

use std::path::PathBuf;

use clap::Args;

use crate::engine::{FailOn, Gate, Options};
use crate::model::Lang;
use crate::reporter::Format;

#[derive(Args)]
pub struct Common {
    /// How to write the report
    #[arg(long, global = true, default_value = "text")]
    pub format: Format,
    /// Write to FILE instead of standard output
    #[arg(long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Language of the report [default: from the locale]
    #[arg(long, global = true)]
    pub lang: Option<Lang>,
    /// Show every finding and fix
    #[arg(long, global = true)]
    pub all: bool,
    /// The mildest severity that fails the gate
    #[arg(long, global = true, value_name = "LEVEL", default_value = "error")]
    pub fail_on: FailOn,
    /// Accepted findings [default: .repo-audit-baseline.json]
    #[arg(long, global = true, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Settings [default: repo-audit.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Common {
    pub fn options(&self) -> Options {
        Options {
            config: self.config.clone(),
            baseline: self.baseline.clone(),
            gate: Gate {
                fail_on: self.fail_on,
                ..Gate::default()
            },
            ..Options::default()
        }
    }
}

/// What a command that did its job found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Holds = 0,
    Fails = 1,
    CouldNotRun = 2,
}

impl Status {
    pub fn of(passed: bool) -> Status {
        if passed { Status::Holds } else { Status::Fails }
    }
}
