//! What `verify` saw, as the outcome of a rule.

use super::rule::{Outcome, Problem};
use crate::facts::Facts;
use crate::model::Evidence::Measured;
use crate::model::Seen;

/// The measurement, if one was made; otherwise what `inferred` gives.
pub fn measured_or(facts: &Facts, seen: Seen, inferred: impl FnOnce() -> Outcome) -> Outcome {
    let observed = facts
        .measured
        .iter()
        .flat_map(|measured| &measured.observations)
        .filter(|observation| observation.seen == seen);
    let outcome = Outcome::of(observed.map(|observation| Problem {
        place: observation.place.clone(),
        evidence: Some(Measured),
        ..Problem::new(observation.message.clone(), observation.fix.clone()).key(&observation.key)
    }));
    let was_measured = !outcome.problems.is_empty()
        || facts
            .measured
            .is_some_and(|measured| measured.looked_for.contains(&seen));
    if was_measured { outcome } else { inferred() }
}

pub fn measured(facts: &Facts, seen: Seen) -> Outcome {
    measured_or(facts, seen, Outcome::default)
}
