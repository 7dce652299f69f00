//! A task as its parts, and the file that it comes from.

use crate::commands::Documented;
use crate::model::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Goal,
    Scope,
    NonGoals,
    Acceptance,
    EdgeCases,
}

#[derive(Clone, Debug, Default)]
pub struct Task {
    pub line: Option<usize>,
    /// Indexed by `Part`.
    pub(super) parts: [bool; 5],
    /// The commands that it offers as proof of being done.
    pub acceptance: Vec<Documented>,
}

impl Task {
    pub fn has(&self, part: Part) -> bool {
        self.parts[part as usize]
    }

    pub(super) fn merge(&mut self, other: &Task) {
        self.parts
            .iter_mut()
            .zip(other.parts)
            .for_each(|(own, theirs)| *own |= theirs);
        self.acceptance.extend(other.acceptance.iter().cloned());
    }

    /// Acceptance counts double, since it alone decides the area's state.
    pub(super) fn merit(&self) -> usize {
        self.parts[..4].iter().filter(|&&has| has).count() + usize::from(self.has(Part::Acceptance))
    }
}

/// A route or symbol that a finished requirement names.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: String,
    pub is_template: bool,
    /// All its tasks are done, so its commands may rightly be out of date.
    pub is_done: bool,
    pub readable: bool,
    pub tasks: Vec<Task>,
    pub finished: Vec<Requirement>,
    /// It asks for matching that ignores letter case.
    pub wants_any_case: bool,
}

/// The best template or the current sheets, whichever would serve an agent better.
pub fn judged(sources: &[Source]) -> Vec<&Source> {
    let (templates, sheets): (Vec<&Source>, Vec<&Source>) =
        sources.iter().partition(|source| source.is_template);
    let current: Vec<&Source> = sheets
        .iter()
        .copied()
        .filter(|sheet| !sheet.is_done)
        .collect();
    let sheets = if current.is_empty() { sheets } else { current };
    let merit = |sources: &[&Source]| {
        let tasks: Vec<&Task> = sources.iter().flat_map(|source| &source.tasks).collect();
        (!tasks.is_empty())
            .then(|| 100 * tasks.iter().map(|task| task.merit()).sum::<usize>() / tasks.len())
    };
    let best = Vec::from_iter(
        templates
            .into_iter()
            .rev()
            .max_by_key(|template| merit(&[template])),
    );
    if merit(&best) > merit(&sheets) {
        best
    } else {
        sheets
    }
}
