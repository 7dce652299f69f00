//! What following a command found.

use super::jobs::Jobs;
use super::missing::Missing;
use super::status::Swallow;
use crate::model::{Job, Place};
use crate::parse::path;

/// A program that finally runs.
#[derive(Clone, Debug)]
pub struct Step {
    /// Without wrappers such as `uv run`.
    pub argv: Vec<String>,
    pub redirects: Vec<(String, String)>,
    pub folder: String,
    pub place: Place,
    pub jobs: Jobs,
    pub swallowed: Option<Swallowed>,
    /// A later command's status takes the place of its own, though that one may fail too.
    pub masked: bool,
    /// It runs only on some condition, or its failure is handled.
    pub guarded: bool,
    /// It checks nothing, like `echo` or `mkdir`.
    pub inert: bool,
}

impl Step {
    pub fn program(&self) -> &str {
        let name = self.argv.first().map_or("", |program| path::name(program));
        name.trim_end_matches(".bat").trim_end_matches(".cmd")
    }

    /// It could be anything, a test run included.
    pub fn is_opaque(&self) -> bool {
        !self.inert && self.jobs.is_empty()
    }
}

/// Why a failure never reaches the caller.
#[derive(Clone, Debug)]
pub struct Swallowed {
    pub place: Place,
    pub how: Swallow,
}

#[derive(Clone, Debug, Default)]
pub struct Resolution {
    pub steps: Vec<Step>,
    /// What it certainly lacks.
    pub missing: Option<Missing>,
    /// What it may lack.
    pub suspect: Option<Missing>,
    /// A target that it names, of which it is unknown whether it exists.
    pub unchecked: Option<String>,
    /// Some of what runs was not read, or may differ from the steps.
    pub is_partial: bool,
    /// It takes the output of a command into a variable, and may fail with that command.
    pub has_substitution: bool,
    /// It runs in a folder that a build makes.
    pub needs_a_build: bool,
    /// The names of the targets, scripts and folders that it found.
    pub reached: Vec<String>,
    /// Where the targets that it names are defined.
    pub targets: Vec<Place>,
    /// What those targets' names promise.
    pub promised: Jobs,
    /// Variables that it sets on the way.
    pub sets: Vec<String>,
    /// Where the shell stands afterwards; `None` if that is unknown.
    pub folder: Option<String>,
}

impl Resolution {
    /// What it does: its known steps decide, and its name counts where they cannot be read.
    pub fn jobs(&self) -> Jobs {
        let done = self
            .steps
            .iter()
            .fold(Jobs::NONE, |all, step| all | step.jobs);
        let trusts_name = self.steps.iter().any(|step| !step.inert)
            && self.promised != Jobs::of(Job::Test)
            || self.steps.iter().any(Step::is_opaque);
        if trusts_name {
            done | self.promised
        } else {
            done
        }
    }

    /// The command line itself names something that is not there.
    pub fn is_unknown(&self) -> bool {
        self.missing
            .as_ref()
            .is_some_and(|missing| missing.caller.is_none())
    }

    /// What it lacks, or else may lack.
    pub fn lack(&self) -> Option<&Missing> {
        self.missing.as_ref().or(self.suspect.as_ref())
    }

    /// It resolves, and all it does is print or tidy up.
    pub fn does_nothing(&self) -> bool {
        self.missing.is_none() && !self.has_substitution && self.steps.iter().all(|step| step.inert)
    }

    /// It does nothing but print.
    pub fn only_prints(&self) -> bool {
        self.steps
            .iter()
            .all(|step| matches!(step.program(), "echo" | "printf" | "true" | ":" | "exit"))
    }

    /// What hides the failure of `job`, when nothing else in the command could fail either.
    pub fn swallowed(&self, job: Job) -> Option<&Swallowed> {
        let mut checks = self
            .steps
            .iter()
            .filter(|step| step.jobs.has(job) || step.is_opaque());
        let first = self
            .steps
            .iter()
            .find(|step| step.jobs.has(job))
            .or_else(|| checks.clone().next())?;
        first
            .swallowed
            .as_ref()
            .filter(|_| checks.all(|step| step.swallowed.is_some() || step.masked))
    }
}
