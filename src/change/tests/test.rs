//! A test as the words that a formatter leaves alone.

use std::collections::{HashMap, HashSet};

use crate::suite::{Strength, tests_in};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Checks that take a message after so many arguments.
const ARITIES: [(&[&str], usize); 2] = [
    (&["assert", "assertTrue", "assertFalse"], 1),
    (
        &[
            "assert_eq",
            "assert_ne",
            "assert_equal",
            "assertEqual",
            "assertEquals",
        ],
        2,
    ),
];

/// A token, where a string is the same in any quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word<'a> {
    pub text: &'a str,
    pub is_literal: bool,
}

pub struct Test<'a> {
    /// Its index among the changed files.
    pub file: usize,
    pub name: &'a str,
    pub line: usize,
    pub is_skipped: bool,
    /// Without its own name.
    pub words: Vec<Word<'a>>,
    pub checks: Vec<Check<'a>>,
}

pub struct Check<'a> {
    pub line: usize,
    pub strength: Strength,
    pub words: Vec<Word<'a>>,
    /// How many of the last words only say what a failure prints.
    pub message_length: usize,
}

impl<'a> Test<'a> {
    pub fn all_in(file: usize, path: &str, text: &'a str) -> Vec<Test<'a>> {
        let tests = tests_in(path, text).into_iter().map(|test| Test {
            file,
            name: test.name.trim_matches(QUOTES),
            line: test.line,
            is_skipped: test.is_skipped,
            words: words(
                test.words
                    .iter()
                    .copied()
                    .filter(|word| !std::ptr::eq(*word, test.name)),
            ),
            checks: test
                .checks
                .iter()
                .map(|check| Check {
                    line: check.line,
                    strength: check.strength,
                    words: words(check.words.iter().copied()),
                    message_length: words(message_in(&check.words).iter().copied()).len(),
                })
                .collect(),
        });
        tests.collect()
    }

    pub fn keeps_the_checks_of(&self, earlier: &Test) -> bool {
        let kept: HashSet<&[Word]> = self.checks.iter().map(|check| &check.words[..]).collect();
        earlier
            .checks
            .iter()
            .all(|check| kept.contains(&check.words[..]))
    }
}

fn words<'a>(tokens: impl Iterator<Item = &'a str>) -> Vec<Word<'a>> {
    let word = |token: &'a str| {
        let is_constant = matches!(token, "true" | "false" | "True" | "False");
        let is_literal = is_constant
            || token.ends_with(QUOTES)
            || token.starts_with(|c: char| c.is_ascii_digit());
        Word {
            text: token.trim_matches(QUOTES),
            is_literal,
        }
    };
    tokens
        .filter(|token| !matches!(*token, "," | ";" | "(" | ")"))
        .map(word)
        .collect()
}

/// The arguments beyond those that a check compares, if they open with a text.
fn message_in<'t, 'a>(check: &'t [&'a str]) -> &'t [&'a str] {
    let arity = |name: &str| ARITIES.iter().find(|(names, _)| names.contains(&name));
    let mut head = check.iter().take_while(|token| **token != "(");
    let Some(&(_, arity)) = head.find_map(|token| arity(token)) else {
        return &[];
    };
    // In `assert.equal(a, b)` and `assert a == f(b, c)`, the brackets are another call's.
    let depth_of_arguments = usize::from(head.all(|token| *token == "!"));
    let mut depth = 0_usize;
    let mut commas = (0..check.len()).filter(|&at| {
        depth += usize::from(matches!(check[at], "(" | "[" | "{"));
        depth = depth.saturating_sub(usize::from(matches!(check[at], ")" | "]" | "}")));
        check[at] == "," && depth == depth_of_arguments
    });
    let rest = commas.nth(arity - 1).map_or(&[][..], |at| &check[at + 1..]);
    match rest.first().is_some_and(|token| token.ends_with(QUOTES)) {
        true => rest,
        false => &[],
    }
}

impl Word<'_> {
    pub fn is_name(&self) -> bool {
        !self.is_literal
            && self
                .text
                .starts_with(|c: char| c.is_alphabetic() || c == '_')
    }
}

/// The share of their names and literals that two pieces of code have in common, in percent.
pub fn likeness(one: &[Word], other: &[Word]) -> usize {
    let is_telling = |word: &&Word| word.is_literal || word.is_name();
    let mut unmatched: HashMap<Word, usize> = HashMap::new();
    for word in one.iter().filter(is_telling) {
        *unmatched.entry(*word).or_default() += 1;
    }
    let mut shared: usize = 0;
    for word in other.iter().filter(is_telling) {
        if let Some(count) = unmatched.get_mut(word).filter(|count| **count > 0) {
            *count -= 1;
            shared += 1;
        }
    }
    let all = one.iter().chain(other).filter(is_telling).count();
    (200 * shared).checked_div(all).unwrap_or(0)
}
