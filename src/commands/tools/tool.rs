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
    /// The options of which such a word must be the value. Empty if it stands by itself.
    pub after: &'static [&'static str],
    pub jobs: Jobs,
}

impl Tool {
    pub const fn new(programs: &'static [&'static str], jobs: Jobs) -> Tool {
        Tool {
            programs,
            words: &[],
            after: &[],
            jobs,
        }
    }

    pub const fn given(self, words: &'static [&'static str]) -> Tool {
        Tool { words, ..self }
    }

    pub const fn after(self, after: &'static [&'static str]) -> Tool {
        Tool { after, ..self }
    }

    /// `telling` are those of the `arguments` that may be a subcommand, a task or an option.
    pub fn fits(&self, telling: &[&str], arguments: &[String]) -> bool {
        if !self.after.is_empty() {
            let is_given = |pair: &[String]| {
                self.after.contains(&pair[0].as_str()) && self.words.contains(&pair[1].as_str())
            };
            return arguments.windows(2).any(is_given);
        }
        self.words.is_empty() || telling.iter().any(|word| self.words.contains(word))
    }
}
