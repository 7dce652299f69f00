//! Two revisions compared: which files a change may touch, and what it does to the tests and the gate.

mod gate;
mod limits;
mod revisions;
mod scope;
mod tests;

pub use self::limits::forbidding;
pub use self::revisions::Revisions;
pub use self::scope::Scope;

use crate::config::Settings;
use crate::model::change::Comparison;

/// `old_settings` are the base's own, whichever settings the facts were given.
pub fn compare(
    revisions: &Revisions,
    old_settings: &Settings,
    new_settings: &Settings,
    scope: Option<&Scope>,
) -> Comparison {
    Comparison {
        out_of_scope: scope
            .map(|scope| scope.overstepped_by(revisions.files))
            .unwrap_or_default(),
        off_limits: limits::edited(revisions),
        loosened: gate::loosened(revisions, old_settings, new_settings),
        tests: tests::compare(revisions),
    }
}
