//! Follows a test into the helpers that it calls, across files.

use std::collections::{HashMap, HashSet};

use super::check::{Call, Strength};
use super::test_file::{Body, TestFile};
use crate::parse::path;
use crate::parse::text::starts_with_any;
use crate::parse::words::{Words, has_word, spaced};

const MAX_HELPER_DEPTH: usize = 6;
/// Among this many helpers of one name in a file, any may be meant.
const MAX_NAMESAKES: usize = 100;
/// Base classes that bring assertions by name only, so that an unknown method of theirs hides no check.
const FRAMEWORK_BASES: &[&str] = &[
    "TestCase",
    "IsolatedAsyncioTestCase",
    "SimpleTestCase",
    "TransactionTestCase",
    "APITestCase",
    "IntegrationTest",
    "Test",
    "object",
];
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

pub struct Helpers<'a> {
    files: &'a [(String, TestFile)],
    by_name: HashMap<&'a str, Vec<(usize, &'a Body)>>,
}

impl<'a> Helpers<'a> {
    pub fn index(files: &'a [(String, TestFile)]) -> Helpers<'a> {
        let mut by_name: HashMap<&str, Vec<_>> = HashMap::new();
        for (index, (_, file)) in files.iter().enumerate() {
            file.helpers.iter().for_each(|helper| {
                by_name
                    .entry(&helper.name)
                    .or_default()
                    .push((index, helper))
            });
        }
        Helpers { files, by_name }
    }

    /// The strongest check of a body and of all that it calls. A helper that cannot be found might check anything.
    pub fn strength(
        &self,
        file: usize,
        body: &Body,
        depth: usize,
        seen: &mut HashSet<(usize, usize)>,
    ) -> Strength {
        let mut strongest = body.strength;
        for call in &body.calls {
            let found = self.resolve(file, call);
            if found.is_empty() && self.is_unseen_helper(file, call)
                || !found.is_empty() && depth >= MAX_HELPER_DEPTH
                || found.len() >= MAX_NAMESAKES
            {
                return Strength::Real;
            }
            for (file, helper) in found {
                if strongest < Strength::Real && seen.insert((file, helper.line)) {
                    strongest = strongest.max(self.strength(file, helper, depth + 1, seen));
                }
            }
        }
        strongest
    }

    fn resolve(&self, from: usize, call: &Call) -> Vec<(usize, &'a Body)> {
        let all = self
            .by_name
            .get(call.name.as_str())
            .map_or(&[][..], Vec::as_slice);
        let own = &all[all.partition_point(|&(file, _)| file < from)
            ..all.partition_point(|&(file, _)| file <= from)];
        if !own.is_empty() {
            return own[..own.len().min(MAX_NAMESAKES)].to_vec();
        }
        let (path, file) = &self.files[from];
        let imports = |name: &str| file.imports.iter().any(|import| has_word(import, name));
        let is_reachable = |&(other, _): &(usize, &Body)| {
            let (other_path, other) = &self.files[other];
            let stem = Some(path::stem(other_path))
                .filter(|stem| !matches!(*stem, "index" | "mod" | "__init__"))
                .unwrap_or(path::name(path::parent(other_path)));
            let is_direct = matches!(call.receiver.as_str(), "" | "self");
            let is_neighbour = path::parent(other_path) == path::parent(path)
                && file.language.reach.sees_neighbours
                && (is_direct || other.tests == 0 || call.receiver == stem);
            let is_shared = other.tests == 0
                && (is_direct
                    || stem == "conftest"
                    || imports(&call.receiver)
                        && call.receiver == path::name(path::parent(other_path)));
            let is_named = imports(stem) || file.base_classes.iter().any(|base| base == stem);
            // A method of an object that some helper hands out, told apart from everyday names by its length.
            let is_support_method = other.tests == 0
                && spaced(&call.name).contains(' ')
                && path::is_within(path, path::parent(path::parent(other_path)));
            other.language.family() == file.language.family()
                && (is_support_method
                    || is_neighbour
                    || is_shared
                    || is_named
                    || call.receiver == "self")
        };
        all.iter().copied().filter(is_reachable).take(12).collect()
    }

    fn is_unseen_helper(&self, from: usize, call: &Call) -> bool {
        let (_, file) = &self.files[from];
        let imported = if matches!(call.receiver.as_str(), "" | "self") {
            &call.name
        } else {
            &call.receiver
        };
        let is_static = call.receiver.starts_with(char::is_uppercase)
            && starts_with_any(&call.name, &["replay", "run", "check", "compare", "test"]);
        let may_check =
            (call.receiver.is_empty() || is_static) && !call.name.starts_with(char::is_uppercase);
        let from_test_code = file
            .imports
            .iter()
            .filter(|import| has_word(import, imported) && call.receiver != "passed")
            .any(|import| {
                let module = spaced(module_of(import));
                TEST_MODULE.is_in(&module) && !FRAMEWORK_MODULE.is_in(&module) && may_check
            });
        let is_inherited = call.receiver == "self"
            || call.receiver.is_empty()
                && file.language.reach.has_implicit_self
                && !call.name.starts_with(char::is_uppercase);
        let has_unseen_base = || {
            file.base_classes.iter().any(|base| {
                !FRAMEWORK_BASES.contains(&base.as_str())
                    && self
                        .files
                        .iter()
                        .all(|(other, _)| path::stem(other) != base)
            })
        };
        call.gets_test_handle && call.receiver != "passed"
            || from_test_code
            || is_inherited && has_unseen_base()
    }
}

/// The part of an import statement that names where it imports from.
fn module_of(import: &str) -> &str {
    match import.strip_prefix("from ") {
        Some(python) => python.split(' ').next().unwrap_or(""),
        None => import.split(['"', '\'']).nth(1).unwrap_or(import),
    }
}
