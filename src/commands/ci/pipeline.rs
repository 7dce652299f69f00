//! The steps of every pipeline and hook, in one shape.

use std::sync::OnceLock;

use crate::commands::status::Shell;
use crate::model::{Label, Place};
use crate::parse::data::Node;
use crate::scanner::{Limit, Repo};
use crate::sys::git::Branches;

const STEPS: Limit = (5_000, Label::new("CI steps", "个 CI 步骤"));

/// One script or action of a pipeline.
#[derive(Clone, Debug, Default)]
pub struct CiStep {
    pub place: Place,
    pub script: String,
    /// A third-party action, orb or task that it calls instead.
    pub uses: String,
    pub inputs: Node,
    /// Its own name and its job's.
    pub label: String,
    pub folder: String,
    pub shell: Shell,
    /// It runs on changes, and its failure fails the pipeline.
    pub gates: bool,
    /// Why it does not.
    pub idle: Option<Idle>,
    pub has_timeout: bool,
    /// Nothing in its job brings the repository's files.
    pub lacks_checkout: bool,
    /// It reads the pull request's description.
    pub reads_description: bool,
}

/// Why a step's failure stops no change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    /// Only tags, schedules or other events start it.
    NotOnChanges,
    GoneBranch,
    Manual,
    Off,
    MayFail,
    /// Its script does not hand the status on.
    StatusLost,
}

impl CiStep {
    pub(super) fn gating(shell: Shell) -> CiStep {
        CiStep {
            gates: true,
            shell,
            ..CiStep::default()
        }
    }

    pub(super) fn running(self, script: &str, place: Place) -> CiStep {
        CiStep {
            script: script.to_owned(),
            place,
            ..self
        }
    }

    /// Keeps the first reason for which it gates nothing.
    pub(super) fn unless(self, reason: Option<Idle>) -> CiStep {
        let idle = self.idle.or(reason);
        CiStep {
            gates: idle.is_none(),
            idle,
            ..self
        }
    }
}

#[derive(Default)]
pub struct Ci {
    pub steps: Vec<CiStep>,
    /// Pipelines, or parts of one, that could not be read.
    pub unread: Vec<Place>,
    visited: usize,
    branches: OnceLock<Option<Branches>>,
}

impl Ci {
    /// Asked of git once, and only when a filter needs it.
    pub(super) fn branches(&self, repo: &Repo) -> Option<&Branches> {
        self.branches
            .get_or_init(|| repo.git.as_ref()?.branches().ok())
            .as_ref()
    }

    /// Counts one more job or step of `file`, and says whether it may be read.
    pub(super) fn has_room(&mut self, repo: &Repo, file: &str) -> bool {
        let has_room = repo.is_within_limit(file, self.visited.max(self.steps.len()), STEPS);
        self.visited += 1;
        if !has_room && self.unread.is_empty() {
            self.unread.push(Place::file(file));
        }
        has_room
    }
}
