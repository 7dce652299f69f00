//! One use of a program, and the jobs that it does.

use crate::commands::jobs::Jobs;
use crate::model::Job;

pub const INSTALL: Jobs = Jobs::of(Job::Install);
pub const RUN: Jobs = Jobs::of(Job::Run);
pub const TEST: Jobs = Jobs::of(Job::Test);
pub const LINT: Jobs = Jobs::of(Job::Lint);
pub const FORMAT: Jobs = Jobs::of(Job::Format);
pub const BUILD: Jobs = Jobs::of(Job::Build);

pub struct Tool {
    pub programs: &'static [&'static str],
    /// The subcommands or options of which one must be given. Empty for any use.
    pub words: &'static [&'static str],
    pub jobs: Jobs,
}

impl Tool {
    pub const fn new(programs: &'static [&'static str], jobs: Jobs) -> Tool {
        Tool {
            programs,
            words: &[],
            jobs,
        }
    }

    pub const fn given(self, words: &'static [&'static str]) -> Tool {
        Tool { words, ..self }
    }
}
