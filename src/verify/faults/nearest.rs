//! The tests that are likeliest to notice a fault, and whether trying them first still saves time.

use std::time::Duration;

use super::sample::{Candidate, subject};
use crate::parse::path;
use crate::parse::words::has_word;
use crate::scanner::Repo;
use crate::scanner::role::Role;
use crate::suite::{languages, tests_in};
use crate::verify::commands::Green;
use crate::verify::output::time_in_tests;

const MAX_FILES: usize = 3;
/// A quicker run is mostly the runner starting, which a selection would only repeat.
const WORTH_CUTTING: Duration = Duration::from_secs(2);
/// Files that stand for their folder.
const FOLDER_FILES: &[&str] = &["__init__", "index", "mod"];

/// Test files named after the fault's file, or else those that name its function. Never all that there are.
pub fn nearest_tests<'a>(repo: &'a Repo, fault: &Candidate<'a>) -> Vec<&'a str> {
    let language = |file: &str| languages::of(file).map(|language| language.name);
    let text = |file: &str| repo.text(file).unwrap_or("");
    let has_tests = |file: &&str| !tests_in(file, text(file)).is_empty();
    let all: Vec<&str> = repo
        .in_scope()
        .filter(|file| file.role == Role::Test && language(&file.path) == language(fault.path))
        .map(|file| file.path.as_str())
        .collect();
    let wanted = match path::stem(fault.path) {
        stem if FOLDER_FILES.contains(&stem) => subject(path::parent(fault.path)),
        _ => subject(fault.path),
    };
    let those = |is_near: &dyn Fn(&str) -> bool| -> Vec<&'a str> {
        let near = all.iter().copied().filter(|file| is_near(file));
        near.filter(has_tests).take(MAX_FILES).collect()
    };
    if has_tests(&fault.path) {
        return vec![fault.path];
    }
    let mut nearest = those(&|file| subject(file) == wanted);
    if nearest.is_empty() {
        nearest = those(&|file| has_word(text(file), &fault.edit.function));
    }
    let has_others = all
        .iter()
        .filter(|file| !nearest.contains(file))
        .any(has_tests);
    if has_others { nearest } else { Vec::new() }
}

/// What trying the nearest tests first has cost and saved. It bears on time alone, never on a verdict.
pub struct Savings {
    whole_run: Duration,
    /// The part of it that a selection could avoid, if the runner says.
    in_tests: Option<Duration>,
    saved: Duration,
    spent: Duration,
}

impl Savings {
    pub fn new(green: &Green) -> Savings {
        Savings {
            whole_run: green.warm,
            in_tests: time_in_tests(&green.output),
            saved: Duration::ZERO,
            spent: Duration::ZERO,
        }
    }

    /// It may lose about one whole run before it is given up.
    pub fn is_worth_trying(&self) -> bool {
        let is_mostly_tests = self.in_tests.is_none_or(|time| time * 2 >= self.whole_run);
        let has_paid = self.spent < self.saved + self.whole_run;
        self.whole_run >= WORTH_CUTTING && is_mostly_tests && has_paid
    }

    /// A fault has the code compiled again, which a second run without one does not.
    pub fn note_whole_run(&mut self, took: Duration) {
        self.whole_run = self.whole_run.max(took);
    }

    pub fn note_selection(&mut self, took: Duration) {
        self.spent += took;
    }

    /// The whole run would have stopped at the same failure, about half way.
    pub fn note_catch(&mut self) {
        self.saved += self.whole_run / 2;
    }
}
