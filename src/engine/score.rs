//! The formula, as docs/scoring.md gives it.

use crate::checkers::{Fired, Outcome, Rule};
use crate::model::{AreaResult, Severity, State};

pub fn of_area(state: State, fired: &Fired) -> u8 {
    let ceiling = match state {
        State::Missing | State::NotApplicable => 0,
        State::WordsOnly => 50,
        State::InPlace => 100,
    };
    let lost: usize = fired
        .0
        .iter()
        .map(|(rule, outcome)| penalty(rule, outcome))
        .sum();
    100usize.saturating_sub(lost).min(ceiling) as u8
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
