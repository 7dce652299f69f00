//! What a change does to everything but the tests.

use std::collections::HashSet;

use super::test::{Test, Word};

use crate::change::revisions::{Edited, Revisions};
use crate::claims::{is_compound, is_defined_at};
use crate::parse::path;
use crate::parse::text::offset_in;
use crate::parse::words::{is_word_byte, spaced};
use crate::scanner::role::{self, Role, subject_words};
use crate::suite::languages::inline_tests_start;

pub struct SourceChange<'a> {
    /// Anything that a result could depend on has changed: code, data, settings or a dependency.
    pub exists: bool,
    /// The names that the changed source has lost.
    gone: HashSet<&'a str>,
    /// The names of the source files that were deleted, in spaced words.
    deleted: Vec<String>,
}

impl<'a> SourceChange<'a> {
    /// `code` are the changed files of code, by the indexes that the tests give.
    pub fn read(
        revisions: &Revisions,
        code: &[Edited<'a>],
        old: &[Test],
        new: &[Test],
    ) -> SourceChange<'a> {
        let with_tests: HashSet<&str> = old
            .iter()
            .chain(new)
            .map(|test| code[test.file].path)
            .collect();
        let sources: Vec<(&str, &str)> = code
            .iter()
            .map(|file| {
                (
                    without_tests(file.old_path, file.old),
                    without_tests(file.path, file.new),
                )
            })
            .collect();
        let is_other_input = |file: &str| !with_tests.contains(file) && !role::is_prose(file);
        let kept: HashSet<&str> = sources.iter().flat_map(|(_, new)| names_in(new)).collect();
        let mut gone = HashSet::new();
        for (old, _) in &sources {
            gone.extend(
                names_in(old).filter(|name| !kept.contains(name) && was_its_own(old, name)),
            );
        }
        let deleted = revisions
            .files
            .iter()
            .filter(|change| change.status == 'D' && Role::of(&change.path) == Role::Own);
        SourceChange {
            exists: revisions
                .files
                .iter()
                .any(|change| is_other_input(&change.path))
                || sources.iter().any(|(old, new)| old != new),
            gone,
            deleted: deleted
                .filter(|change| {
                    !with_tests.contains(change.path.as_str()) || is_inline(&change.path)
                })
                .map(|change| spaced(path::stem(&change.path)))
                .collect(),
        }
    }

    pub fn is_missed_by(&self, words: &[Word]) -> bool {
        words
            .iter()
            .any(|word| word.is_name() && self.gone.contains(word.text))
    }

    /// The test used a name that is gone, or its file is named after a source file that is.
    pub fn took_the_subject_of(&self, test: &Test, file: &str) -> bool {
        let subject = subject_words(path::stem(file));
        self.is_missed_by(&test.words)
            || self.deleted.contains(&subject.join(" ")) && self.has_lost_code()
    }

    /// A deleted file that defined nothing that is gone was moved, or held only tests.
    fn has_lost_code(&self) -> bool {
        !self.gone.is_empty()
    }
}

fn is_inline(file: &str) -> bool {
    Role::of(file) == Role::Own
}

fn without_tests<'a>(file: &str, text: &'a str) -> &'a str {
    match Role::with_sample_tests(file) {
        Role::Test => "",
        _ => &text[..inline_tests_start(file, text).unwrap_or(text.len())],
    }
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii() || !is_word_byte(c as u8))
        .filter(|name| name.len() > 2)
}

/// It was defined there, or is a field or option of several words. An error's type is only what a guard raised.
fn was_its_own(text: &str, name: &str) -> bool {
    let start = offset_in(text, name);
    let is_an_error = name.ends_with("Error") || name.ends_with("Exception");
    !is_an_error && (is_compound(name) || is_declared(text, start, name))
}

/// A local variable is defined too, but indented, and says nothing about what a test calls.
fn is_declared(text: &str, start: usize, name: &str) -> bool {
    let is_assigned = text[start + name.len()..]
        .trim_start()
        .starts_with([':', '=']);
    let is_indented = crate::parse::lines::line_around(text, start).starts_with([' ', '\t']);
    is_defined_at(text, start, start + name.len()) && !(is_assigned && is_indented)
}
