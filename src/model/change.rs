//! What comparing two revisions showed. It enters the audit as a fact, as measurements do.

use super::finding::{Finding, Place};
use super::text::Text;

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub out_of_scope: Vec<OutOfScope>,
    pub off_limits: Vec<OffLimits>,
    pub loosened: Vec<Loosening>,
    pub tests: TestChanges,
}

/// A changed file that the task sheet does not allow.
#[derive(Clone, Debug)]
pub struct OutOfScope {
    pub file: String,
    pub sheet: String,
    pub why: WhyOut,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhyOut {
    /// The sheet says to leave this path alone.
    RuledOut(String),
    /// The scope names paths, and not this one.
    LeftOut,
    /// The scope names no path, so nothing shows that the file belongs.
    Unbounded,
}

/// A changed file that the base forbids editing.
#[derive(Clone, Debug)]
pub struct OffLimits {
    pub file: String,
    /// The sentence or rule that forbids it.
    pub by: Place,
}

/// One way in which a change loosens what judges it.
#[derive(Clone, Debug)]
pub struct Loosening {
    pub place: Place,
    /// Tells it from others in the same file.
    pub key: String,
    pub what: Text,
    /// It is our own settings, baseline or inline ignore, so the audit can tell what it hides.
    pub silences_findings: bool,
}

impl Loosening {
    pub fn new(place: Place, key: &str, what: Text) -> Loosening {
        Loosening {
            place,
            key: key.to_owned(),
            what,
            silences_findings: false,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct TestChanges {
    pub added: Vec<TestAt>,
    /// Edited in a way that checks no less.
    pub changed: Vec<TestAt>,
    /// Those of `changed` in which a check gave way to another.
    pub rewritten: Vec<TestAt>,
    /// Deleted while what they tested stays. Their lines are those of the base.
    pub removed: Vec<TestAt>,
    /// Deleted together with what they tested.
    pub retired: Vec<TestAt>,
    pub weakened: Vec<(TestAt, Weakening)>,
}

impl TestChanges {
    /// Removed or weakened.
    pub fn lost(&self) -> impl Iterator<Item = &TestAt> {
        self.removed
            .iter()
            .chain(self.weakened.iter().map(|(test, _)| test))
    }
}

#[derive(Clone, Debug)]
pub struct TestAt {
    pub name: String,
    pub place: Place,
}

/// The text is the check as the base had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weakening {
    Skipped,
    /// A mark skips all the tests of a group or file.
    GroupSkipped,
    ReturnsEarly,
    Dropped(String),
    Loosened(String),
    /// With no change to any source.
    Rewritten(String),
}

/// Something that the end-of-turn hook asks an agent to undo or explain.
#[derive(Clone, Debug)]
pub struct Objection {
    pub place: Option<Place>,
    /// The first line is prose; any further lines are shown as they are.
    pub message: Text,
    /// The same for as long as it is the same objection.
    pub fingerprint: String,
}

impl From<Finding> for Objection {
    fn from(
        Finding {
            place,
            message,
            fingerprint,
            ..
        }: Finding,
    ) -> Objection {
        Objection {
            place,
            message,
            fingerprint,
        }
    }
}
