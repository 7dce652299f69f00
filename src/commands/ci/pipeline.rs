//! The steps of every pipeline and hook, in one shape.

use crate::commands::status::Shell;
use crate::model::{Label, Place};
use crate::parse::data::Node;
use crate::scanner::{Limit, Repo};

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
    pub has_timeout: bool,
    /// It reads the pull request's description.
    pub reads_description: bool,
}

#[derive(Default)]
pub struct Ci {
    pub steps: Vec<CiStep>,
    /// Pipelines, or parts of one, that could not be read.
    pub unread: Vec<Place>,
    visited: usize,
}

impl Ci {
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
