//! What a change does to the tests, found by comparing tests and their checks rather than lines.

mod pairing;
mod source;
mod test;
mod weakening;

use self::source::SourceChange;
use self::test::Test;
use self::weakening::Surroundings;
use super::revisions::{Edited, Revisions};
use crate::model::Place;
use crate::model::change::{TestAt, TestChanges, Weakening};
use crate::parse::text::starts_with_any;
use crate::parse::words::splits_word;
use crate::scanner::role::{self, Role};

/// At the start of a line, each of these skips a whole group of tests.
const GROUP_SKIPS: &[&str] = &[
    "describe.skip(",
    "xdescribe",
    "xcontext",
    "suite.skip(",
    "context.skip(",
    "test.describe.skip(",
    "pytestmark = pytest.mark.skip(",
    "pytestmark = pytest.mark.xfail",
    "__test__ = False",
    "//go:build ignore",
    "@moduletag :skip",
    "@Skip(",
];
/// These do when the next line opens a class.
const CLASS_SKIPS: &[&str] = &[
    "@unittest.skip",
    "@pytest.mark.skip",
    "@skip",
    "@Disabled",
    "@Ignore",
    "[Ignore",
];

/// A longer name, as in `skipif` and `DisabledOnOs`, gives a condition.
fn is_a_class_skip(line: &str) -> bool {
    let opens_it =
        |mark: &&str| line.starts_with(mark) && !splits_word(line.as_bytes(), mark.len());
    CLASS_SKIPS.iter().any(opens_it)
}

pub fn compare(revisions: &Revisions) -> TestChanges {
    let may_hold_tests = |file: &str| {
        role::is_code(file)
            && Role::with_sample_tests(file).is_own()
            && revisions.is_in_audited_folder(file)
    };
    let files = revisions.edited(may_hold_tests);
    let old: Vec<Test> = files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| Test::all_in(index, file.old_path, file.old))
        .collect();
    let new: Vec<Test> = files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| Test::all_in(index, file.path, file.new))
        .collect();
    let mut changes = TestChanges::default();
    if old.is_empty() && new.is_empty() {
        return changes;
    }
    let pairs = pairing::pair(revisions.after.repo, &old, &new);
    let source = SourceChange::read(revisions, &files, &old, &new);
    let surroundings = Surroundings::new(&files, &old, &new, &source);
    let at = |test: &Test, file: &str| TestAt {
        name: test.name.to_owned(),
        place: Place::line(file, test.line),
    };

    let mut is_new = vec![true; new.len()];
    for (then, now) in old.iter().zip(pairs) {
        let file = &files[then.file];
        let Some(index) = now else {
            if source.took_the_subject_of(then, file.old_path) {
                changes.retired.push(at(then, file.path));
            } else if !then.is_skipped && !surroundings.has_taken_over(then) {
                changes.removed.push(at(then, file.path));
            }
            continue;
        };
        is_new[index] = false;
        let (now, path) = (&new[index], files[new[index].file].path);
        match surroundings.weakening(then, now) {
            Some((line, how)) => changes.weakened.push((
                TestAt {
                    place: Place::line(path, line),
                    ..at(now, path)
                },
                how,
            )),
            None if then.words != now.words => {
                changes.changed.push(at(now, path));
                if !now.keeps_the_checks_of(then) {
                    changes.rewritten.push(at(now, path));
                }
            }
            None => {}
        }
    }
    changes.added = new
        .iter()
        .zip(is_new)
        .filter(|(_, is_new)| *is_new)
        .map(|(test, _)| at(test, files[test.file].path))
        .collect();
    for (index, file) in files
        .iter()
        .enumerate()
        .filter(|(index, _)| old.iter().any(|test| test.file == *index))
    {
        let is_reported = changes
            .weakened
            .iter()
            .any(|(test, how)| *how == Weakening::Skipped && test.place.path == files[index].path);
        changes
            .weakened
            .extend(skipped_group(file).filter(|_| !is_reported));
    }
    changes
}

fn skipped_group(file: &Edited) -> Option<(TestAt, Weakening)> {
    let skips = |text: &str| -> Vec<usize> {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let opens_class = |at: usize| {
            lines
                .get(at)
                .is_some_and(|line| line.split(' ').take(3).any(|word| word == "class"))
        };
        let is_skip = |&at: &usize| {
            starts_with_any(lines[at], GROUP_SKIPS)
                || is_a_class_skip(lines[at]) && opens_class(at + 1)
        };
        (0..lines.len()).filter(is_skip).map(|at| at + 1).collect()
    };
    let (then, now) = (skips(file.old), skips(file.new));
    let (line, text) = file
        .added_lines()
        .find(|(line, _)| now.contains(line))
        .filter(|_| now.len() > then.len())?;
    Some((
        TestAt {
            name: text.to_owned(),
            place: Place::line(file.path, line),
        },
        Weakening::GroupSkipped,
    ))
}
