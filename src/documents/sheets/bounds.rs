//! A sheet's scope and non-goals as paths.

use std::ops::Range;

use crate::parse::prose::word_count;
use crate::parse::text::offset_in;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::labels::Statement;
use crate::scanner::Repo;

/// Which way a clause goes, once its sentence is known to set bounds.
static NEGATION: Words = Words::new(&[
    "not",
    "no",
    "nothing",
    "don't",
    "dont",
    "never",
    "mustn't",
    "shouldn't",
    "leave",
    "without",
    "avoid",
    "out of",
    "off",
    "alone",
    "untouched",
    "unchanged",
    "read-only",
    "frozen",
    "不",
    "别",
    "勿",
    "禁止",
    "保持",
    "维持",
]);
static EXCEPTION: Words = Words::new(&[
    "except",
    "excluding",
    "other than",
    "apart from",
    "outside",
    "besides",
    "除了",
    "以外",
    "之外",
]);
static NEW_CLAUSE: Words = Words::new(&[
    "but",
    "without",
    "and do not",
    "and don't",
    "and leave",
    "and never",
]);
static TESTS: Words = Words::new(&["test", "tests", "测试", "单测", "用例"]);

#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// Paths and globs, as written.
    pub allowed: Vec<String>,
    pub ruled_out: Vec<String>,
    /// The scope takes in tests without naming their files.
    pub covers_tests: bool,
}

/// Which parts a statement is sure to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Scope,
    NonGoals,
    Both,
}

impl Bounds {
    pub(super) fn add(&mut self, repo: &Repo, doc: &Document, statement: &Statement, side: Side) {
        let text = statement.text;
        if statement.is_code {
            let first_words = text
                .lines()
                .filter_map(|line| line.split_whitespace().next());
            self.list(side != Side::NonGoals)
                .extend(first_words.map(str::to_owned));
            return;
        }
        let paths = places(repo, doc, statement);
        let mut allows = side != Side::NonGoals;
        for clause in clauses(text) {
            let inside = || {
                paths
                    .iter()
                    .filter(|(range, _)| clause.contains(&range.start))
            };
            let mut words = text[clause.clone()].to_owned();
            for (range, _) in inside() {
                let own = range.start - clause.start..range.end.min(clause.end) - clause.start;
                words.replace_range(own.clone(), &" ".repeat(own.len()));
            }
            let (negates, exception) = (NEGATION.is_in(&words), EXCEPTION.find(&words));
            let continues_a_list = word_count(&words) <= 1;
            if negates {
                allows = false;
            } else if !continues_a_list && exception.is_none() {
                allows = side != Side::NonGoals;
            }
            for (range, path) in inside() {
                let is_excepted = exception.as_ref().is_some_and(|word| {
                    let follows_its_object = words[word.clone()].ends_with('外');
                    follows_its_object || clause.start + word.start < range.start
                });
                // "除了 a.py，其他都不要动" has its negation in the next clause.
                let is_negated_later =
                    is_excepted && clause.start == 0 && NEGATION.is_in(&text[clause.end..]);
                self.list(is_negated_later || allows != is_excepted)
                    .push(path.clone());
            }
            self.covers_tests |= allows && TESTS.is_in(&words);
            allows ^= exception.is_some() && inside().next().is_some();
        }
    }

    fn list(&mut self, allows: bool) -> &mut Vec<String> {
        if allows {
            &mut self.allowed
        } else {
            &mut self.ruled_out
        }
    }

    pub fn extend(&mut self, other: &Bounds) {
        self.allowed.extend_from_slice(&other.allowed);
        self.ruled_out.extend_from_slice(&other.ruled_out);
        self.covers_tests |= other.covers_tests;
    }
}

/// A statement's paths, and the folders and patterns that it names between backticks.
fn places(repo: &Repo, doc: &Document, statement: &Statement) -> Vec<(Range<usize>, String)> {
    let mut found = statement.paths(doc);
    for span in statement.text.split('`').skip(1).step_by(2) {
        let start = offset_in(statement.text, span);
        let is_new = found.iter().all(|(range, _)| range.start != start);
        if is_new && !span.is_empty() && (repo.is_folder(span) || span.starts_with("*.")) {
            found.push((start..start + span.len(), span.to_owned()));
        }
    }
    found
}

fn clauses(text: &str) -> Vec<Range<usize>> {
    let marks = text
        .match_indices([',', ';', '(', '，', '；', '（', '—'])
        .map(|(at, _)| at);
    let mut starts: Vec<usize> = marks
        .chain(NEW_CLAUSE.find_all(text).map(|word| word.start))
        .collect();
    starts.extend([0, text.len()]);
    starts.sort_unstable();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
