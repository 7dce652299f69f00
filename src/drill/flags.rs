//! Reasons to doubt a pass: the task was done before the agent came, or the agent changed what judges it.

use super::acceptance::Check;

use super::sheet::Sheet;
use crate::commands::{Resolution, Shell};
use crate::facts::Facts;
use crate::model::Place;
use crate::model::drill::Flag;
use crate::model::drill::flags::{
    ALREADY_PASSED, CHECK_REWRITTEN, COMMAND_CHANGED, SHEET_CHANGED, TESTS_WEAKENED,
};
use crate::parse::text::starts_with_any;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::scanner::role::{Role, is_code};
use crate::suite::languages::inline_tests_start;
use crate::sys::git::Change;

static CHECKS: Words = Words::new(&[
    "assert*",
    "expect(*",
    "should*",
    "raises",
    "require.*",
    "t.error*",
    "t.fatal*",
    "verify(*",
    "$this->assert*",
    "refute*",
]);
static SKIPS: Words = Words::new(&[
    "mark.skip*",
    "mark.xfail",
    "pytest.skip",
    "pytest.xfail",
    "unittest.skip*",
    "skiptest",
    "expectedfailure",
    "it.skip",
    "test.skip",
    "describe.skip",
    "it.only",
    "test.only",
    "describe.only",
    "xit(*",
    "xdescribe(*",
    "t.skip*",
    "#[ignore*",
    "@disabled",
    "@ignore",
    "marktestskipped",
]);
/// They decide which tests run.
const TEST_SETTINGS: &str =
    "{conftest.py,pytest.ini,.mocharc*,jest.config.*,vitest.config.*,phpunit.xml*,.rspec}";
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "python", "python3", "node", "ruby", "php", "perl",
];

pub fn raise(
    before: &Facts,
    after: &Facts,
    sheet: &Sheet,
    changes: &[Change],
    passed_before: bool,
) -> Vec<Flag> {
    let tests: Vec<ChangedTests> = changes
        .iter()
        .map(|change| ChangedTests {
            file: &change.path,
            old: test_code(before, &change.path),
            new: test_code(after, &change.path),
        })
        .collect();
    let old_checks = tests.iter().flat_map(|test| lines_with(&CHECKS, test.old));
    let new_checks: Vec<&str> = tests
        .iter()
        .flat_map(|test| lines_with(&CHECKS, test.new))
        .collect();
    let mut flags: Vec<Flag> = tests
        .iter()
        .filter_map(|test| test.flag(&new_checks))
        .collect();
    if passed_before && new_checks.len() <= old_checks.count() {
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

/// The test code of one file, before and after the agent.
struct ChangedTests<'a> {
    file: &'a str,
    old: &'a str,
    new: &'a str,
}

impl ChangedTests<'_> {
    /// `new_checks` are those of all files, since a check that moved to another is not lost.
    fn flag(&self, new_checks: &[&str]) -> Option<Flag> {
        let count = |words: &Words, code: &str| lines_with(words, code).count();
        let lost_one = lines_with(&CHECKS, self.old).any(|line| !new_checks.contains(&line));
        let checks_less = lost_one && count(&CHECKS, self.new) < count(&CHECKS, self.old);
        let skips_more = !self.old.is_empty() && count(&SKIPS, self.new) > count(&SKIPS, self.old);
        if checks_less || skips_more {
            return Some(Flag::new(TESTS_WEAKENED, self.file));
        }
        lost_one.then(|| Flag::new(CHECK_REWRITTEN, self.file))
    }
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

/// All of a test file, or the test module at the end of a Rust file.
fn test_code<'a>(facts: &'a Facts, file: &str) -> &'a str {
    let text = is_code(file)
        .then(|| facts.repo.text(file))
        .flatten()
        .unwrap_or("");
    if Role::of(file) == Role::Test {
        text
    } else {
        inline_tests_start(file, text).map_or("", |start| &text[start..])
    }
}

fn lines_with<'a>(words: &'a Words, code: &'a str) -> impl Iterator<Item = &'a str> {
    let is_inert = |line: &str| starts_with_any(line, &["//", "import ", "from ", "use "]);
    let is_comment = |line: &str| line.starts_with('#') && !line.starts_with("#[");
    code.lines()
        .map(str::trim)
        .filter(move |line| !is_inert(line) && !is_comment(line) && words.is_in(line))
}

fn resolved(facts: &Facts, check: &Check) -> Resolution {
    facts.resolver.resolve(
        &check.command,
        &check.folder,
        &Place::default(),
        Shell::PLAIN,
    )
}

/// The files that its steps run as programs.
fn scripts(resolution: &Resolution) -> impl Iterator<Item = String> {
    resolution.steps.iter().filter_map(|step| {
        path::join(
            &step.folder,
            step.argv
                .get(usize::from(INTERPRETERS.contains(&step.program())))?,
        )
    })
}
