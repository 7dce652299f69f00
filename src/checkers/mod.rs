//! The six areas' rules. They judge facts, and touch no file, process, clock or environment.

mod context_file;
mod delivery_evidence;
mod execution_entry;
mod measured;
mod operation_boundary;
mod prelude;
mod quality_feedback;
mod rule;
mod task_spec;

pub use self::context_file::describe_dead_name;
pub use self::operation_boundary::action_table;
pub use self::rule::{Checker, Extent, Fired, Outcome, Problem, Rule};
use crate::model::Severity;

/// In the order of `Area::ALL`.
pub static CHECKERS: [Checker; 6] = [
    task_spec::CHECKER,
    context_file::CHECKER,
    execution_entry::CHECKER,
    quality_feedback::CHECKER,
    operation_boundary::CHECKER,
    delivery_evidence::CHECKER,
];

/// The rules that judge a change rather than a repository.
pub const CHANGE_RULES: &[&str] = &[
    "task/out-of-scope",
    "feedback/test-removed",
    "feedback/test-weakened",
    "boundary/off-limits-edited",
    "boundary/gate-loosened",
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKERS.iter().flat_map(Checker::rules)
}

pub fn own_severity(id: &str) -> Option<Severity> {
    rules().find(|rule| rule.id == id).map(|rule| rule.severity)
}

pub fn rule_ids() -> Vec<&'static str> {
    rules().map(|rule| rule.id).collect()
}
