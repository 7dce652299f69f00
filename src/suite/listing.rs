//! Every test of one file with all its checks, for comparing two revisions of it.

use super::check::Strength;
use super::checks::{Pace, checks};
use super::language::{Code, Language};
use super::languages;
use crate::parse::lines::LineIndex;
use crate::parse::source::Span;
use crate::scanner::role::Role;

pub struct ListedTest<'a> {
    /// As written, with any quotes.
    pub name: &'a str,
    pub line: usize,
    /// The tokens of its head and body, which a change of layout or comments leaves alone.
    pub words: Vec<&'a str>,
    pub is_skipped: bool,
    pub checks: Vec<ListedCheck<'a>>,
}

pub struct ListedCheck<'a> {
    pub line: usize,
    pub strength: Strength,
    /// Its tokens, from its subject or its name to the end of the statement.
    pub words: Vec<&'a str>,
}

pub fn tests_in<'a>(path: &str, text: &'a str) -> Vec<ListedTest<'a>> {
    let has_inline_tests = |language: &Language| {
        language
            .inline_tests
            .iter()
            .any(|inline| (inline.start)(text).is_some())
    };
    let language = languages::of(path).filter(|language| {
        Role::with_sample_tests(path) == Role::Test || has_inline_tests(language)
    });
    let Some(language) = language else {
        return Vec::new();
    };
    let (code, lines) = (Code::new(text, language, 0), LineIndex::new(text));
    let words = |span: Span| span.map(|at| code.text(at));
    let tests = code
        .functions()
        .into_iter()
        .filter(|function| function.is_test);
    let listed = tests.map(|test| {
        let checks = checks(&code, test.body.clone(), Pace::Full)
            .into_iter()
            .map(|check| ListedCheck {
                line: lines.line(code.offset(check.at)),
                strength: check.strength,
                words: words(check.at.min(check.subject.start)..code.statement_end(check.at + 1))
                    .collect(),
            });
        ListedTest {
            name: code.text(test.name),
            line: lines.line(code.offset(test.name)),
            is_skipped: (language.skip)(&code, &test).is_some(),
            checks: checks.collect(),
            words: words(test.head).chain(words(test.body)).collect(),
        }
    });
    listed.collect()
}
