//! Whether features and fixes come with tests.

use super::languages;
use crate::parse::words::Words;
use crate::scanner::role::{self, Role};
use crate::sys::git::Commit;

static FEATURE_OR_FIX: Words = Words::new(&[
    "^feat*",
    "^fix*",
    "^add*",
    "^implement*",
    "^support",
    "^新增",
    "^添加",
    "^实现",
    "^修复",
]);

pub struct Habit {
    /// Commits that add a feature or fix a fault in the code.
    pub changes: usize,
    /// Those of them that touch no test.
    pub untested: usize,
}

impl Habit {
    pub fn of(commits: &[Commit]) -> Habit {
        let is_code = |path: &str| Role::of(path) == Role::Own && role::is_program(path);
        // A list of names cannot show tests that stand inside a source file.
        let may_hold_tests = |path: &str| {
            languages::of(path)
                .is_some_and(|language| language.inline_tests.iter().any(|inline| inline.are_usual))
        };
        let changes: Vec<&Commit> = commits
            .iter()
            .filter(|commit| FEATURE_OR_FIX.is_in(&commit.subject))
            .filter(|commit| touches(commit, is_code) && !touches(commit, may_hold_tests))
            .collect();
        let untested = changes
            .iter()
            .filter(|commit| !touches(commit, |path| Role::of(path) == Role::Test));
        Habit {
            untested: untested.count(),
            changes: changes.len(),
        }
    }
}

fn touches(commit: &Commit, is_it: impl Fn(&str) -> bool) -> bool {
    commit.changes.iter().any(|change| is_it(&change.path))
}
