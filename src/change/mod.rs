//! Two revisions compared: which files a change may touch, and what it does to the tests and the gate.

mod gate;
mod limits;
mod revisions;
mod scope;
mod tests;

pub use self::gate::Policies;
pub use self::limits::forbidding;
pub use self::revisions::Revisions;
pub use self::scope::Scope;

use crate::model::change::Comparison;

pub fn compare(revisions: &Revisions, policies: &Policies, scope: Option<&Scope>) -> Comparison {
    Comparison {
        out_of_scope: scope
            .map(|scope| scope.overstepped_by(revisions.files))
            .unwrap_or_default(),
        off_limits: limits::edited(revisions),
        loosened: gate::loosened(revisions, policies),
        tests: tests::compare(revisions),
    }
}
