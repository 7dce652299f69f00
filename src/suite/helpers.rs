//! Follows a test into the helpers that it calls, across files.

use std::collections::{HashMap, HashSet};

use super::calls::{Call, Receiver};
use super::check::Strength;
use super::language::Reach;
use super::test_file::{Body, TestFile};
use super::vocabulary::FRAMEWORK_BASES;
use crate::parse::path;
use crate::parse::words::{Words, has_word, spaced};

const MAX_HELPER_DEPTH: usize = 6;
/// Among this many helpers of one name in a file, any may be meant.
const MAX_NAMESAKES: usize = 100;
static TEST_MODULE: Words = Words::new(&[
    "test",
    "tests",
    "helper*",
    "testutil*",
    "testing",
    "conftest",
    "fixture*",
    "support",
    "harness",
    "testkit",
    "testlib",
    "spec",
]);
static FRAMEWORK_MODULE: Words = Words::new(&[
    "unittest",
    "pytest",
    "vitest",
    "jest",
    "junit",
    "mockito",
    "node test",
    "bun test",
    "testing library",
    "playwright",
    "testify",
    "test client",
    "testclient",
    "django",
    "kotlin test",
    "test helper",
    "cloudflare test",
]);

/// A call by such a name that is made for what it does, and not for its value, is there to fail.
static CHECKING_VERB: Words = Words::new(&[
    "assert*", "expect*", "verify", "verifies", "check", "checks", "test", "should", "must",
    "ensure", "require*", "compare", "validate", "confirm", "approve", "golden", "snapshot",
    "match", "matches", "equal", "equals", "same", "eq", "await", "wait", "until", "replay",
    "single", "^parse",
]);
/// How many of the helpers that a name may mean in other files are followed.
const MAX_FOLLOWED: usize = 12;

pub struct Helpers<'a> {
    files: &'a [(String, TestFile)],
    by_name: HashMap<&'a str, Vec<(usize, &'a Body)>>,
    /// The files' names without folder and extension.
    stems: HashSet<&'a str>,
}

impl<'a> Helpers<'a> {
    pub fn index(files: &'a [(String, TestFile)]) -> Helpers<'a> {
        let mut by_name: HashMap<&str, Vec<_>> = HashMap::new();
        for (index, (_, file)) in files.iter().enumerate() {
            for helper in &file.helpers {
                by_name
                    .entry(&helper.name)
                    .or_default()
                    .push((index, helper));
            }
        }
        let stems = files.iter().map(|(file, _)| path::stem(file)).collect();
        Helpers {
            files,
            by_name,
            stems,
        }
    }

    /// The strongest check of a test and of all that it calls. A helper that cannot be found might check anything.
    pub fn strength(&self, file: usize, test: &Body) -> Strength {
        self.follow(file, test, 0, &mut HashSet::new())
    }

    /// Whether a call leads to a function of the test code.
    pub fn can_follow(&self, file: usize, call: &Call) -> bool {
        !self.resolve(file, call).is_empty()
    }

    /// Whether a method that a test calls is named like a helper that checks, on an object of unknown type.
    pub fn may_call_a_check(&self, test: &Body) -> bool {
        let is_shared_check = |&(file, helper): &(usize, &Body)| {
            self.files[file].1.tests == 0 && helper.strength >= Strength::Truthy
        };
        let methods = test.calls.iter().filter(|call| !call.is_direct());
        methods
            .filter_map(|call| self.by_name.get(call.name.as_str()))
            .any(|namesakes| namesakes.iter().take(MAX_NAMESAKES).any(is_shared_check))
    }

    fn follow(
        &self,
        file: usize,
        body: &Body,
        depth: usize,
        seen: &mut HashSet<(usize, usize)>,
    ) -> Strength {
        let mut strongest = body.strength;
        for call in &body.calls {
            let found = self.resolve(file, call);
            let is_lost = match found.len() {
                0 => self.may_be_unseen_check(file, call),
                namesakes => depth >= MAX_HELPER_DEPTH || namesakes >= MAX_NAMESAKES,
            };
            if is_lost {
                return Strength::Real;
            }
            if self.is_meant_to_fail(file, call, &found) {
                strongest = strongest.max(Strength::NoError);
            }
            for (file, helper) in found {
                if strongest < Strength::Real && seen.insert((file, helper.line)) {
                    strongest = strongest.max(self.follow(file, helper, depth + 1, seen));
                }
            }
        }
        strongest
    }

    /// A helper that shows no check may still be there to fail: its name says so, or it is empty and
    /// so can only serve to make the compiler check its argument's type.
    fn is_meant_to_fail(&self, from: usize, call: &Call, found: &[(usize, &Body)]) -> bool {
        let is_empty = |(_, helper): &(usize, &Body)| {
            helper.strength == Strength::Nothing && helper.calls.is_empty()
        };
        let is_compiled = self.files[from].1.language.checks.is_statically_typed;
        let is_type_probe =
            is_compiled && call.is_statement && call.is_direct() && found.iter().any(is_empty);
        is_type_probe || is_checking_verb(call)
    }

    fn resolve(&self, from: usize, call: &Call) -> Vec<(usize, &'a Body)> {
        let all = self
            .by_name
            .get(call.name.as_str())
            .map_or(&[][..], Vec::as_slice);
        let (start, end) = (
            all.partition_point(|&(file, _)| file < from),
            all.partition_point(|&(file, _)| file <= from),
        );
        let own = &all[start..end.min(start + MAX_NAMESAKES)];
        if !own.is_empty() && !matches!(call.receiver, Receiver::Named(_)) {
            return own.to_vec();
        }
        // Files are in the order of their paths, so those on either side are the nearest.
        let around = &all[start.saturating_sub(MAX_NAMESAKES)..all.len().min(end + MAX_NAMESAKES)];
        let mut found: Vec<_> = around
            .iter()
            .copied()
            .filter(|&(other, _)| other != from && self.reaches(from, other, call))
            .collect();
        found.sort_by_key(|&(other, _)| other.abs_diff(from));
        found.truncate(MAX_FOLLOWED);
        found.extend(own);
        found
    }

    /// Whether a call in one file may mean a function of another.
    fn reaches(&self, from: usize, to: usize, call: &Call) -> bool {
        let ((path, file), (other_path, other)) = (&self.files[from], &self.files[to]);
        if other.language.family() != file.language.family() {
            return false;
        }
        let folder = path::parent(other_path);
        let module = match path::stem(other_path) {
            "index" | "mod" | "__init__" => path::name(folder),
            stem => stem,
        };
        let imports = |name: &str| file.imports.iter().any(|import| has_word(import, name));
        let is_named = || {
            call.root() == module
                || imports(module)
                || file.base_classes.iter().any(|base| base == module)
        };
        // A method of an object that some helper hands out, told apart from everyday names by its length.
        let is_distinctive = || spaced(&call.name).contains(' ');
        let is_neighbour = folder == path::parent(path) && (call.is_direct() || other.tests == 0);
        let sees_it = match file.language.reach {
            Reach::Imports => false,
            Reach::Folder => is_neighbour,
            Reach::Everywhere => {
                call.is_direct()
                    || is_neighbour
                    || imports(&call.name)
                    || other.tests == 0 && is_distinctive()
            }
        };
        if sees_it || call.receiver == Receiver::Own || is_named() {
            return true;
        }
        let is_its_package = || call.root() == path::name(folder) && imports(call.root());
        let is_handed_out = || is_distinctive() && path::is_within(path, path::parent(folder));
        other.tests == 0
            && (call.is_direct() || module == "conftest" || is_its_package() || is_handed_out())
    }

    /// Whether a call that leads to no known helper may check something all the same.
    fn may_be_unseen_check(&self, from: usize, call: &Call) -> bool {
        let (_, file) = &self.files[from];
        if call.receiver == Receiver::Passed {
            return call.may_fail_the_test;
        }
        if call.may_fail_the_test || is_checking_verb(call) {
            return true;
        }
        let is_constructor = call.name.starts_with(char::is_uppercase) && !call.is_statement;
        let may_be_inherited = match call.receiver {
            Receiver::Own => true,
            Receiver::None => file.language.reach == Reach::Everywhere && !is_constructor,
            _ => false,
        };
        let is_unseen = |base: &String| {
            !FRAMEWORK_BASES.contains(&base.as_str()) && !self.stems.contains(base.as_str())
        };
        if may_be_inherited && file.base_classes.iter().any(is_unseen) {
            return true;
        }
        let may_check = call.is_statement || call.receiver == Receiver::None && !is_constructor;
        let mut sources = file
            .imports
            .iter()
            .filter(|import| has_word(import, call.root()));
        may_check && sources.any(|import| is_test_module(import))
    }
}

fn is_checking_verb(call: &Call) -> bool {
    // A chain that a project's own `ruleAssertThat(code)` starts ends in its check, whatever that is called.
    let ends_an_assertion = || !call.is_direct() && call.root().ends_with("AssertThat");
    call.is_statement
        && !call.is_judged
        && (CHECKING_VERB.is_in(&spaced(&call.name)) || ends_an_assertion())
}

fn is_test_module(import: &str) -> bool {
    let module = spaced(module_of(import));
    TEST_MODULE.is_in(&module) && !FRAMEWORK_MODULE.is_in(&module)
}

/// The part of an import statement that names where it imports from.
fn module_of(import: &str) -> &str {
    match import.strip_prefix("from ") {
        Some(python) => python.split(' ').next().unwrap_or(""),
        None => import.split(['"', '\'']).nth(1).unwrap_or(import),
    }
}
