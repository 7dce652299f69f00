//! The ways in which a change loosens what judges it.

mod checks;
mod guards;
mod policy;
mod thresholds;

use super::revisions::Revisions;
use crate::config::Settings;
use crate::model::change::Loosening;

pub fn loosened(
    revisions: &Revisions,
    old_settings: &Settings,
    new_settings: &Settings,
) -> Vec<Loosening> {
    let mut found = policy::loosened(revisions, old_settings, new_settings);
    found.extend(guards::loosened(revisions));
    found.extend(checks::loosened(revisions));
    found.extend(thresholds::loosened(revisions));
    found
}
