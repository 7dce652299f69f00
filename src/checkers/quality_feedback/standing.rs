//! Whether a fault in one test is a warning or a note.

use std::collections::HashSet;

use crate::checkers::prelude::*;
use crate::commands::ci::CiStep;
use crate::parse::text::contains_any;
use crate::suite::{RemarkKind, Remarked, Standing, Verdict, languages};

pub struct Weigher<'a> {
    facts: &'a Facts<'a>,
    /// Where a change is judged: the files and names of the tests that it added or edited.
    touched: Option<HashSet<(&'a str, &'a str)>>,
    touched_files: HashSet<&'a str>,
}

impl<'a> Weigher<'a> {
    pub fn new(facts: &'a Facts) -> Weigher<'a> {
        let touched = facts.comparison().map(|change| {
            let tests = &change.tests;
            let weakened = tests.weakened.iter().map(|(test, _)| test);
            let all = tests.added.iter().chain(&tests.changed).chain(weakened);
            all.map(|test| (test.place.path.as_str(), test.name.as_str()))
                .collect::<HashSet<_>>()
        });
        let touched_files = touched.iter().flatten().map(|&(file, _)| file).collect();
        Weigher {
            facts,
            touched,
            touched_files,
        }
    }

    /// The author of a change can still say what a test is for, so its tests get no benefit of the doubt.
    /// Others stay notes, or mending the first test of a habit would make the next a new warning.
    pub fn test(&self, test: &Verdict) -> Standing {
        match &self.touched {
            Some(touched) => {
                Standing::mistake_if(touched.contains(&(&test.place.path, &test.name)))
            }
            None => test.standing,
        }
    }

    pub fn remark(&self, remark: &Remarked) -> Standing {
        if remark.kind != RemarkKind::SkippedWithoutReason {
            return remark.standing;
        }
        if self.is_run_though_skipped(remark) {
            return Standing::Doubtful;
        }
        let file = remark.place.path.as_str();
        match &self.touched {
            Some(touched) if touched.contains(&(file, &remark.name)) => Standing::mistake_if(true),
            Some(_) if !self.touched_files.contains(file) => Standing::Doubtful,
            _ => remark.standing,
        }
    }

    /// CI asks for the skipped tests too, so the mark only keeps them out of a quick run.
    fn is_run_though_skipped(&self, remark: &Remarked) -> bool {
        let options = languages::of(&remark.place.path)
            .map_or(&[][..], |language| language.runs_skipped_with);
        let asks_for_them = |step: &CiStep| contains_any(&step.script, options);
        !options.is_empty() && self.facts.ci().steps.iter().any(asks_for_them)
    }
}

/// Only a mistake is a warning, and a habit is one warning. The rest are notes.
pub fn weighed(message: Text, fix: Text, standing: Standing) -> Problem {
    match standing {
        Standing::Mistake { repeats: 0 } => Problem::new(message, fix),
        Standing::Mistake { repeats } => {
            let count = repeats + 1;
            let message = msg!(
                "{message} (the first of {count} such tests)",
                "{message}（同类测试共 {count} 个，这是第一个）",
                message = message
            );
            Problem::new(message, fix)
        }
        Standing::Repeat | Standing::Doubtful => Problem::new(message, fix).severity(Note),
    }
}
