//! Learns from a suite itself that it checks by a call which is not known here.

use std::collections::{BTreeMap, BTreeSet};

use super::helpers::Helpers;
use super::test_file::{Body, TestFile};

/// Fewer tests than this show no idiom.
const MIN_TESTS: usize = 10;
/// Tests that share these really do check nothing.
const PRINTING: &[&str] = &[
    "print",
    "println",
    "printf",
    "puts",
    "p",
    "pp",
    "dump",
    "log",
    "Log",
    "Logf",
    "Println",
    "Printf",
    "WriteLine",
    "info",
    "debug",
    "pass",
    "sleep",
];

/// A test in which no check was found, with the index of its file.
pub type Empty<'a> = (usize, &'a Body);

pub struct Idiom<'a> {
    pub call: &'a str,
    /// The tests that make the call, in the order of their files.
    pub tests: Vec<Empty<'a>>,
}

/// Takes out of `empty` the tests that an idiom explains, in a whole language or in one file.
pub fn learn<'a>(
    files: &[(String, TestFile)],
    helpers: &Helpers,
    empty: &mut Vec<Empty<'a>>,
) -> Vec<Idiom<'a>> {
    let mut idioms: BTreeMap<&str, Vec<Empty>> = BTreeMap::new();
    let by_language = |file: usize| files[file].1.language.name;
    let by_file = |file: usize| files[file].0.as_str();
    for group_of in [&by_language as &dyn Fn(usize) -> _, &by_file] {
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for (index, (_, file)) in files.iter().enumerate() {
            *sizes.entry(group_of(index)).or_default() += file.tests;
        }
        let mut groups: BTreeMap<&str, Vec<Empty>> = BTreeMap::new();
        for test in empty.drain(..) {
            groups.entry(group_of(test.0)).or_default().push(test);
        }
        for (group, mut tests) in groups {
            let is_mostly_empty = sizes[group] >= MIN_TESTS && tests.len() * 2 > sizes[group];
            if let Some(call) = is_mostly_empty
                .then(|| shared_call(helpers, &tests))
                .flatten()
            {
                idioms
                    .entry(call)
                    .or_default()
                    .extend(tests.extract_if(.., |test| makes(test, call)));
            }
            empty.append(&mut tests);
        }
    }
    // What is a check in one file is one in the others too.
    for (&call, tests) in &mut idioms {
        tests.extend(empty.extract_if(.., |test| makes(test, call)));
        tests.sort_by_key(|&(file, _)| file);
    }
    idioms
        .into_iter()
        .map(|(call, tests)| Idiom { call, tests })
        .collect()
}

fn makes((_, test): &Empty, call: &str) -> bool {
    test.calls.iter().any(|made| made.name == call)
}

/// A call that most of `tests` make for what it does, and that leads to no helper.
fn shared_call<'a>(helpers: &Helpers, tests: &[Empty<'a>]) -> Option<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for &(file, test) in tests {
        let names: BTreeSet<&str> = test
            .calls
            .iter()
            .filter(|call| call.is_statement && !helpers.can_follow(file, call))
            .map(|call| call.name.as_str())
            .filter(|name| !PRINTING.contains(name))
            .collect();
        for name in names {
            *counts.entry(name).or_default() += 1;
        }
    }
    let (call, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    (count * 2 > tests.len()).then_some(call)
}
