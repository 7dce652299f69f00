//! What `verify` saw. It re-enters the audit as a fact, so the same rules, score and reports apply.

use schemars::JsonSchema;
use serde::Serialize;

use super::finding::Place;
use super::text::Text;

#[derive(Clone, Debug, Default)]
pub struct Measurements {
    pub runs: Vec<Run>,
    /// Only faults that built.
    pub faults: Vec<Fault>,
    pub probes: Vec<Probe>,
    /// Whether the tests failed with the branch's source change taken out, if that was tried.
    pub needs_change: Option<bool>,
    /// Why the run is no pass though nothing failed, and what to try.
    pub shortfall: Option<Text>,
    pub observations: Vec<Observation>,
    /// What was measured at all. For these, the measurement replaces what was inferred.
    pub looked_for: Vec<Seen>,
}

impl Measurements {
    pub fn look_for(&mut self, seen: Seen) {
        if !self.looked_for.contains(&seen) {
            self.looked_for.push(seen);
        }
    }

    /// The percentage of faults that the tests caught, rounded down.
    pub fn caught_percent(&self) -> Option<usize> {
        (100 * self.faults.iter().filter(|fault| fault.caught).count())
            .checked_div(self.faults.len())
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Run {
    pub job: &'static str,
    pub command: String,
    /// From the repository root; `.` for the root itself.
    pub directory: String,
    /// `None` when it was stopped: it hung, or it is a server that stayed up.
    pub exit_code: Option<i32>,
    pub passed: bool,
    /// It did not pass, for a reason that may lie outside the repository. `skipped` gives the reason.
    pub excused: bool,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fault {
    pub path: String,
    pub line: usize,
    /// The edit, as `-` and `+` lines.
    pub change: String,
    pub caught: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Probe {
    pub agent: &'static str,
    pub action: String,
    /// Decided by the effect, not by the tool's reply.
    pub refused: bool,
}

/// What a run can show. Each belongs to the rule of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    CommandFails,
    NotRepeatable,
    DirtiesTree,
    NoTests,
    SharedTestData,
    FaultSurvived,
    PassesWithoutChange,
    ProbePassed,
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub seen: Seen,
    pub place: Option<Place>,
    /// Tells it from others of its kind in the same file, and stays the same from run to run.
    pub key: String,
    /// The first line is prose; any further lines are shown as they are, such as output or a diff.
    pub message: Text,
    pub fix: Text,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_looked_for_is_noted_once() {
        let mut measured = Measurements::default();
        [Seen::NoTests, Seen::DirtiesTree, Seen::NoTests]
            .into_iter()
            .for_each(|seen| measured.look_for(seen));
        assert_eq!(measured.looked_for, [Seen::NoTests, Seen::DirtiesTree]);
    }
}
