//! The formula, as docs/scoring.md gives it.

use crate::checkers::{Extent, Fired, Outcome, Rule};
use crate::model::{Area, AreaResult, Judged, Severity, State, Text};

/// The most for an area whose main part was not shown to hold.
const UNPROVEN: u8 = 70;

pub fn of_area(
    area: Area,
    (state, reason): (State, Text),
    extent: Extent,
    fired: &Fired,
) -> AreaResult {
    let lost: usize = fired
        .0
        .iter()
        .map(|(rule, outcome)| penalty(rule, outcome))
        .sum();
    let left = 100usize.saturating_sub(lost) as u8;
    let score = match state {
        State::Missing | State::NotApplicable => 0,
        State::WordsOnly => left.min(50),
        State::InPlace => left.max(50),
    };
    let (judged, doubt) = match extent {
        Extent::Whole => (Judged::Fully, None),
        Extent::Most => (Judged::Partly, None),
        Extent::Little(doubt) => (Judged::Partly, Some(doubt)),
        Extent::Nothing(doubt) => (Judged::Not, Some(doubt)),
    };
    let (score, reason) = match doubt {
        Some(doubt) if score > UNPROVEN => (
            UNPROVEN,
            msg!(
                "{reason}; {doubt}",
                "{reason}；{doubt}",
                reason = reason,
                doubt = doubt
            ),
        ),
        _ => (score, reason),
    };
    AreaResult {
        area,
        state,
        score,
        judged,
        reason,
    }
}

pub fn penalty(rule: &Rule, outcome: &Outcome) -> usize {
    let weight = usize::from(rule.weight);
    let failed: usize = outcome.problems.iter().map(|problem| problem.count).sum();
    let judged = outcome.judged.max(failed);
    match (outcome.problems.len(), failed, rule.severity) {
        (0, ..) => 0,
        (_, 0, _) => weight.div_ceil(10),
        // One false line among a hundred true ones still misleads.
        (_, _, Severity::Error) => (weight * (judged + failed)).div_ceil(2 * judged),
        _ => (weight * failed).div_ceil(judged),
    }
}

pub fn total(areas: &[AreaResult]) -> Option<u8> {
    let scores: Vec<usize> = areas
        .iter()
        .filter(|area| area.state != State::NotApplicable)
        .map(|area| usize::from(area.score))
        .collect();
    (!scores.is_empty())
        .then(|| ((2 * scores.iter().sum::<usize>() + scores.len()) / (2 * scores.len())) as u8)
}
