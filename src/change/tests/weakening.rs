//! Whether an edited test checks less than it did.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::source::SourceChange;
use super::test::{Check, Test, Word, likeness};
use crate::change::revisions::Edited;
use crate::claims::is_defined_at;
use crate::model::change::Weakening;
use crate::parse::words::has_word;
use crate::suite::Strength;

/// A statement of these alone leaves the test whatever the code does.
const LEAVES: &[&str] = &["return", "next"];
const ALWAYS: &[&str] = &["if", "true", "True", ":", "{", "}", "Ok"];
/// A diff of longer tests could take long.
const MAX_WORDS_DIFFED: usize = 4_000;
/// Two checks with this share of their words, in percent, are about the same thing.
const MIN_LIKENESS: usize = 25;

/// The rest of the change, in which a check that left one test may have arrived.
pub struct Surroundings<'s, 'a> {
    files: &'s [Edited<'a>],
    source: &'s SourceChange<'a>,
    /// The checks of which the changed files have no fewer than before.
    kept_checks: HashSet<&'s [Word<'a>]>,
    /// For each changed file, the lines that it gained, with their numbers.
    added_lines: Vec<Vec<(usize, &'a str)>>,
}

impl<'s, 'a> Surroundings<'s, 'a> {
    pub fn new(
        files: &'s [Edited<'a>],
        old: &'s [Test<'a>],
        new: &'s [Test<'a>],
        source: &'s SourceChange<'a>,
    ) -> Self {
        let mut balance: HashMap<&[Word], isize> = HashMap::new();
        for (tests, step) in [(old, -1), (new, 1)] {
            for check in tests.iter().flat_map(|test| &test.checks) {
                *balance.entry(&check.words).or_default() += step;
            }
        }
        Surroundings {
            files,
            source,
            kept_checks: balance
                .into_iter()
                .filter(|&(_, count)| count >= 0)
                .map(|(words, _)| words)
                .collect(),
            added_lines: files
                .iter()
                .map(|file| file.added_lines().collect())
                .collect(),
        }
    }

    /// Every check of a test that is gone lives on in others, as after a split or a merge.
    pub fn has_taken_over(&self, test: &Test) -> bool {
        let is_kept = |check: &Check| self.kept_checks.contains(&check.words[..]);
        !test.checks.is_empty() && test.checks.iter().all(is_kept) || self.has_become_a_row(test)
    }

    /// All its inputs and expected values stand on new lines of its file, as in a table of cases.
    fn has_become_a_row(&self, test: &Test) -> bool {
        let added = &self.added_lines[test.file];
        let mut literals = test.words.iter().filter(|word| word.is_literal).peekable();
        literals.peek().is_some()
            && literals.all(|word| added.iter().any(|(_, line)| has_word(line, word.text)))
    }

    /// How `now` is weaker than `then`, and the line to look at.
    pub fn weakening(&self, then: &Test, now: &Test) -> Option<(usize, Weakening)> {
        if then.is_skipped || then.words == now.words && !now.is_skipped {
            return None;
        }
        if now.is_skipped {
            return Some((now.line, Weakening::Skipped));
        }
        if returns_early(then, now) {
            return Some((now.line, Weakening::ReturnsEarly));
        }
        let mut gained = not_in(now, then);
        let lost = not_in(then, now)
            .into_iter()
            .filter(|check| !self.is_excused(check));
        let mut unanswered = Vec::new();
        for check in lost {
            let alike = gained
                .iter()
                .enumerate()
                .map(|(index, other)| (likeness(&check.words, &other.words), index));
            let Some((_, index)) = alike
                .filter(|&(likeness, _)| likeness >= MIN_LIKENESS)
                .max()
            else {
                unanswered.push(check);
                continue;
            };
            let successor = gained.swap_remove(index);
            if let Some(how) = self.worse(then, check, now, successor) {
                return Some((successor.line, how));
            }
        }
        // A check of another kind may have taken its place, but only one that proves as much.
        let replacements = gained
            .iter()
            .filter(|check| check.strength >= Strength::Truthy)
            .count();
        let dropped = unanswered
            .get(replacements)
            .filter(|_| !self.hands_over_to_a_helper(then, now))?;
        Some((now.line, Weakening::Dropped(self.text_of(then, dropped))))
    }

    fn is_excused(&self, check: &Check) -> bool {
        let has_moved = self.kept_checks.contains(&check.words[..]);
        has_moved || check.strength <= Strength::Constant || self.source.is_missed_by(&check.words)
    }

    fn worse(&self, then: &Test, old: &Check, now: &Test, new: &Check) -> Option<Weakening> {
        let mut lost = old.words[..old.words.len() - old.message_length]
            .iter()
            .filter(|word| word.is_literal && count(&new.words, word) < count(&old.words, word));
        let other_lines = || {
            self.added_lines[now.file]
                .iter()
                .filter(|(line, _)| *line != new.line)
        };
        // A value that was given a name is still expected.
        let is_named = |word: &Word| {
            new.words.iter().any(|name| {
                name.is_name()
                    && !old.words.contains(name)
                    && other_lines()
                        .any(|(_, line)| has_word(line, name.text) && line.contains(word.text))
            })
        };
        let loses_a_value = lost.any(|word| !is_named(word) && !is_only_a_message(old, word));
        if new.strength < old.strength && (loses_a_value || new.strength.is_hollow()) {
            return Some(Weakening::Loosened(self.text_of(then, old)));
        }
        let is_reshaped = self.hands_over_to_a_helper(then, now) || inputs_differ(then, now);
        (loses_a_value && !self.source.exists && !is_reshaped)
            .then(|| Weakening::Rewritten(self.text_of(then, old)))
    }

    /// The test now calls a function that test code defines.
    fn hands_over_to_a_helper(&self, then: &Test, now: &Test) -> bool {
        let known: HashSet<&Word> = then.words.iter().collect();
        let text = self.files[now.file].new;
        let is_a_function = |name: &str| {
            let mut places = memchr::memmem::find_iter(text.as_bytes(), name).take(50);
            places.any(|at| {
                text[at + name.len()..].starts_with(['(', '<', '\n', ' '])
                    && is_defined_at(text, at, at + name.len())
                    && !is_in(now, text, at)
            })
        };
        now.words
            .iter()
            .filter(|word| word.is_name() && !known.contains(word))
            .take(50)
            .any(|word| is_a_function(word.text))
    }

    fn text_of(&self, test: &Test, check: &Check) -> String {
        let line = self.files[test.file].old.lines().nth(check.line - 1);
        line.unwrap_or("").trim().to_owned()
    }
}

/// Whether `offset` of its file's text lies within the test.
fn is_in(test: &Test, text: &str, offset: usize) -> bool {
    let place = |word: &Word| crate::parse::text::offset_in(text, word.text);
    test.words
        .first()
        .zip(test.words.last())
        .is_some_and(|(first, last)| (place(first)..=place(last)).contains(&offset))
}

fn count(words: &[Word], word: &Word) -> usize {
    words.iter().filter(|other| *other == word).count()
}

/// A last argument of several words, after other literals, is what a failure prints.
fn is_only_a_message(check: &Check, word: &Word) -> bool {
    let literals = check.words.iter().filter(|word| word.is_literal).count();
    word.text.contains('%') && word.text.contains(' ')
        || literals > 1
            && check.words.last() == Some(word)
            && word.text.split(' ').count() > 3
            && !check.strength.is_enough()
}

/// A test whose set-up lost a value too was given other input, and rightly expects another result.
fn inputs_differ(then: &Test, now: &Test) -> bool {
    let in_set_up = |test: &Test, word: &Word| {
        let in_checks: usize = test
            .checks
            .iter()
            .map(|check| count(&check.words, word))
            .sum();
        count(&test.words, word).saturating_sub(in_checks)
    };
    let mut literals = then.words.iter().filter(|word| word.is_literal).take(200);
    literals.any(|word| in_set_up(now, word) < in_set_up(then, word))
}

/// The checks of `test` that `other` does not make as often.
fn not_in<'t, 'a>(test: &'t Test<'a>, other: &Test<'a>) -> Vec<&'t Check<'a>> {
    let mut unmatched: HashMap<&[Word], usize> = HashMap::new();
    for check in &other.checks {
        *unmatched.entry(&check.words).or_default() += 1;
    }
    let is_alone = |check: &&Check<'a>| match unmatched
        .get_mut(&check.words[..])
        .filter(|count| **count > 0)
    {
        Some(count) => {
            *count -= 1;
            false
        }
        None => true,
    };
    test.checks.iter().filter(is_alone).collect()
}

/// A bare `return` was put in, with more of the test after it.
fn returns_early(then: &Test, now: &Test) -> bool {
    let leaves = |words: &[Word]| {
        words
            .iter()
            .filter(|word| !word.is_literal && LEAVES.contains(&word.text))
            .count()
    };
    if leaves(&now.words) <= leaves(&then.words) || now.words.len() > MAX_WORDS_DIFFED {
        return false;
    }
    capture_diff_slices(Algorithm::Myers, &then.words, &now.words)
        .iter()
        .any(|edit| {
            let (DiffOp::Insert {
                new_index, new_len, ..
            }
            | DiffOp::Replace {
                new_index, new_len, ..
            }) = *edit
            else {
                return false;
            };
            let (inserted, rest) = now.words[new_index..].split_at(new_len);
            let is_bare = inserted
                .iter()
                .all(|word| LEAVES.contains(&word.text) || ALWAYS.contains(&word.text));
            // `return expect(...)` hands a promise to the runner, and still checks.
            let is_last_statement = now.checks.is_empty() || rest.len() < 2;
            leaves(inserted) > 0
                && is_bare
                && !is_last_statement
                && !returns_what_follows(inserted, rest)
        })
}

/// The next word stands on the same line as the `return`.
fn returns_what_follows(inserted: &[Word], rest: &[Word]) -> bool {
    let end = |word: &Word| word.text.as_ptr().addr() + word.text.len();
    inserted
        .last()
        .zip(rest.first())
        .is_some_and(|(last, next)| {
            LEAVES.contains(&last.text) && next.text.as_ptr().addr() == end(last) + 1
        })
}
