//! A task as its parts, and the file that it comes from.

use super::bounds::Bounds;
use crate::commands::Documented;
use crate::model::{Label, PartReading, Place, Statements};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Goal,
    Scope,
    NonGoals,
    Acceptance,
    EdgeCases,
}

impl Part {
    /// What a sheet needs before it goes to an agent.
    pub const REQUIRED: [Part; 4] = [Part::Goal, Part::Scope, Part::NonGoals, Part::Acceptance];

    pub fn id(self) -> &'static str {
        match self {
            Part::Goal => "goal",
            Part::Scope => "scope",
            Part::NonGoals => "non-goals",
            Part::Acceptance => "acceptance",
            Part::EdgeCases => "edge-cases",
        }
    }

    /// The label that settles it.
    pub fn label(self) -> Label {
        match self {
            Part::Goal => Label::new("Goal", "目标"),
            Part::Scope => Label::new("Scope", "范围"),
            Part::NonGoals => Label::new("Non-goals", "不做"),
            Part::Acceptance => Label::new("Acceptance", "验收"),
            Part::EdgeCases => Label::new("Edge cases", "边界"),
        }
    }
}

/// What stands under an acceptance label, as it is written.
#[derive(Clone, Debug)]
pub struct Criterion {
    /// Index of its block, as in `Documented`.
    pub block: usize,
    pub text: String,
    pub is_code: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Task {
    pub line: Option<usize>,
    /// Indexed by `Part`.
    pub(super) parts: [bool; 5],
    /// Indexed by `Part`. Only a sheet on trial is read on once every part is found.
    pub(super) taken: [Statements; 5],
    /// The commands that it offers as proof of being done.
    pub acceptance: Vec<Documented>,
    pub criteria: Vec<Criterion>,
    /// The scope and non-goals as paths. Only for a sheet on trial.
    pub bounds: Bounds,
    /// Files that its scope calls existing and that are not there, each with its line.
    pub absent_files: Vec<(String, usize)>,
}

impl Task {
    pub fn has(&self, part: Part) -> bool {
        self.parts[part as usize]
    }

    /// The statements that give the part, or might.
    pub fn taken(&self, part: Part) -> &Statements {
        &self.taken[part as usize]
    }

    pub fn readings(&self) -> [PartReading; 4] {
        Part::REQUIRED.map(|part| PartReading {
            id: part.id(),
            name: part.label(),
            task_line: self.line,
            statements: self.taken(part).clone(),
        })
    }

    /// Takes over the parts that `other` has, without its statements, whose lines may be another file's.
    pub(super) fn merge(&mut self, other: &Task) {
        for (own, theirs) in self.parts.iter_mut().zip(other.parts) {
            *own |= theirs;
        }
        self.acceptance.extend(other.acceptance.iter().cloned());
    }

    /// Acceptance counts double, since it alone decides the area's state.
    pub(super) fn merit(&self) -> usize {
        let given = Part::REQUIRED.iter().filter(|&&part| self.has(part));
        given.count() + usize::from(self.has(Part::Acceptance))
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
