//! The four parts of a change description.

use crate::model::Label;
use crate::prose::intent::Intent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Why,
    Verification,
    Limits,
    Rollback,
}

impl Part {
    pub const ALL: [Part; 4] = [Part::Why, Part::Verification, Part::Limits, Part::Rollback];

    pub fn id(self) -> &'static str {
        match self {
            Part::Why => "why",
            Part::Verification => "verification",
            Part::Limits => "limits",
            Part::Rollback => "rollback",
        }
    }

    /// The label that settles it.
    pub fn label(self) -> Label {
        match self {
            Part::Why => Label::new("Why", "原因"),
            Part::Verification => Label::new("Verification", "验证"),
            Part::Limits => Label::new("Not done", "遗留"),
            Part::Rollback => Label::new("Rollback", "回滚"),
        }
    }

    pub fn intent(self) -> Intent {
        match self {
            Part::Why => Intent::Reason,
            Part::Verification => Intent::Result,
            Part::Limits => Intent::Limit,
            Part::Rollback => Intent::Rollback,
        }
    }
}

/// Indexed by `Part`.
pub type Parts = [bool; 4];
