//! A test as the words that a formatter leaves alone.

use std::collections::{HashMap, HashSet};

use crate::suite::{Strength, tests_in};

const QUOTES: [char; 3] = ['"', '\'', '`'];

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
