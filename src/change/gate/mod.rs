//! The ways in which a change loosens what judges it.

mod checks;
mod guards;
mod policy;
mod thresholds;

pub use self::policy::Policies;
use super::revisions::Revisions;
use crate::model::change::Loosening;

pub fn loosened(revisions: &Revisions, policies: &Policies) -> Vec<Loosening> {
    let mut found = policy::loosened(revisions, policies);
    found.extend(guards::loosened(revisions));
    found.extend(checks::loosened(revisions));
    found.extend(thresholds::loosened(revisions));
    found
}
