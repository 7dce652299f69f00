//! What a caller may ask of an audit.

use std::path::PathBuf;

use crate::model::{Area, Symptom};
use crate::scanner::Revision;

/// When the exit status is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Never,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    pub fail_on: FailOn,
    pub min_score: Option<u8>,
    pub symptom: Option<Symptom>,
    /// The share of planted faults, in percent, that the tests must catch.
    pub min_caught: Option<u8>,
}

/// Which findings count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Counted {
    #[default]
    All,
    /// Those that the index has and HEAD lacks.
    Staged,
    /// Those that came since the branch left this revision.
    Since(String),
}

impl Counted {
    /// The revision that is audited.
    pub(super) fn revision(&self) -> Revision<'static> {
        match self {
            Counted::Staged => Revision::Index,
            Counted::All | Counted::Since(_) => Revision::WorkingTree,
        }
    }
}

/// Whose settings, baseline, ignore comments and task sheet a change is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Policy {
    #[default]
    Change,
    Base,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Empty for all six.
    pub areas: Vec<Area>,
    pub counted: Counted,
    pub policy: Policy,
    /// The task sheet that a change must stay within.
    pub task: Option<PathBuf>,
    /// Files to use in place of the repository's own.
    pub config: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub gate: Gate,
    /// The process ends once it is reported.
    pub is_the_only_audit: bool,
}

impl Options {
    pub fn areas(&self) -> &[Area] {
        if self.areas.is_empty() {
            &Area::ALL
        } else {
            &self.areas
        }
    }
}
