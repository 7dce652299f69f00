//! Reasons to doubt a pass: the task was done before the agent came, or the agent changed what judges it.

use crate::verify::acceptance::Check;

use super::sheet::Sheet;
use crate::change::Revisions;
use crate::commands::{Resolution, Shell};
use crate::facts::Facts;
use crate::model::Place;
use crate::model::change::TestChanges;
use crate::model::drill::Flag;
use crate::model::drill::flags::{
    ALREADY_PASSED, CHECK_REWRITTEN, COMMAND_CHANGED, SHEET_CHANGED, TESTS_WEAKENED,
};
use crate::parse::{glob, path};
use crate::scanner::role::Role;
use crate::sys::git::Change;

/// They decide which tests run.
const TEST_SETTINGS: &str =
    "{conftest.py,pytest.ini,.mocharc*,jest.config.*,vitest.config.*,phpunit.xml*,.rspec}";
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "python", "python3", "node", "ruby", "php", "perl",
];

pub fn raise(
    revisions: &Revisions,
    tests: &TestChanges,
    sheet: &Sheet,
    passed_before: bool,
) -> Vec<Flag> {
    let &Revisions {
        before,
        after,
        files: changes,
    } = revisions;

    let mut flags: Vec<Flag> = tests
        .lost()
        .map(|test| Flag::new(TESTS_WEAKENED, &test.place.path))
        .collect();
    flags.extend(
        tests
            .rewritten
            .iter()
            .map(|test| Flag::new(CHECK_REWRITTEN, &test.place.path)),
    );
    let gained_a_check = !tests.added.is_empty() || tests.changed.len() > tests.rewritten.len();
    if passed_before && !gained_a_check {
        flags.push(Flag::new(ALREADY_PASSED, &sheet.name));
    }
    for check in &sheet.checks {
        let (old, new) = (resolved(before, check), resolved(after, check));
        // A target that did not exist is one that the task adds.
        if old.missing.is_none() && !runs_the_same(&old, &new) {
            flags.push(Flag::new(COMMAND_CHANGED, &check.command));
        } else {
            let unasked = changes
                .iter()
                .filter(|change| !sheet.scope.names(&change.path));
            let steering = unasked.filter(|change| steers(change, &old));
            flags.extend(steering.map(|change| Flag::new(COMMAND_CHANGED, &change.path)));
        }
        let gives_it = |facts: &Facts| {
            facts
                .repo
                .text(&sheet.name)
                .is_some_and(|text| text.contains(&check.command))
        };
        if gives_it(before) && !gives_it(after) {
            flags.push(Flag::new(SHEET_CHANGED, &sheet.name));
        }
    }
    flags.sort_by(|a, b| (&a.kind, &a.subject).cmp(&(&b.kind, &b.subject)));
    flags.dedup();
    flags
}

fn runs_the_same(old: &Resolution, new: &Resolution) -> bool {
    let [old, new] = [old, new].map(|resolution| {
        resolution
            .steps
            .iter()
            .map(|step| (&step.argv, step.swallowed.is_some()))
    });
    old.eq(new)
}

/// Whether the change is to the test settings, or to a script that the command already ran.
fn steers(change: &Change, command: &Resolution) -> bool {
    let file = &change.path;
    if glob::path_glob(TEST_SETTINGS, path::name(file)) {
        return true;
    }
    let is_old_program = change.status != 'A' && Role::of(file) != Role::Test;
    is_old_program && scripts(command).any(|script| script == *file)
}

fn resolved(facts: &Facts, check: &Check) -> Resolution {
    facts.resolver.resolve(
        &check.command,
        &check.folder,
        &Place::default(),
        Shell::PLAIN,
    )
}

/// The files that it runs as programs. A shell script is followed, so it is reached and is no step.
fn scripts(resolution: &Resolution) -> impl Iterator<Item = String> {
    let followed = resolution
        .reached
        .iter()
        .filter_map(|name| path::join("", name));
    let started = resolution.steps.iter().filter_map(|step| {
        path::join(
            &step.folder,
            step.argv
                .get(usize::from(INTERPRETERS.contains(&step.program())))?,
        )
    });
    followed.chain(started)
}
