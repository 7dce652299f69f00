//! The words that govern a name: those straight before or after it, and no others.

use super::signal::{Signal, TO_BE_MADE, UNWANTED};
use super::vocabulary::{
    AFTER, AN_EXAMPLE, BEFORE, COMING, FILLERS_AFTER, FILLERS_BEFORE, IN_A_LABEL, JOINS_NAMES,
    MAKES, NEGATES, OPENS_A_CLAUSE, POINTS, SPELLINGS, TOWARDS,
};
use crate::parse::prose::word_count;
use crate::parse::text::tail;
use crate::parse::words::Words;

/// How many fillers may stand between a name and the word that governs it.
const MAX_FILLERS: usize = 4;
/// How far before its preposition a verb may stand.
const VERB_REACH_BYTES: usize = 48;
const MAX_LABEL_WORDS: usize = 6;

/// Whether the words before a name send the reader to it.
pub fn points_at(before: &str) -> bool {
    has_pointer(before) && !is_denied_pointer(before)
}

fn has_pointer(before: &str) -> bool {
    endings(before).any(|text| ending(&POINTS, text).is_some())
}

/// "No rules were found in" sends nobody anywhere.
fn is_denied_pointer(before: &str) -> bool {
    let clause = before_earlier_names(before)
        .rsplit([',', ':', '(', '，', '：', '（', '|'])
        .next()
        .unwrap_or("");
    has_pointer(before) && is_in_a_negated_clause(last_clause(clause))
}

fn last_clause(text: &str) -> &str {
    let opener = OPENS_A_CLAUSE.find_all(text).last();
    &text[opener.map_or(0, |word| word.end)..]
}

/// What is said of a folder in a diagram, as in "notes (optional)", is said of its files.
pub fn doubt_of_remark(remark: &str) -> Option<Signal> {
    let aside = remark.rsplit_once(['(', '（']).map(|(_, aside)| aside);
    doubt_after(remark).or_else(|| doubt_after(aside?))
}

/// The doubt that the words before a name cast on it.
pub fn doubt_before(before: &str) -> Option<Signal> {
    if is_denied_pointer(before) {
        return Some(UNWANTED);
    }
    endings(before).find_map(|text| {
        let direct = BEFORE
            .iter()
            .find(|(_, words)| ending(words, text).is_some());
        direct
            .map(|(signal, _)| *signal)
            .or_else(|| is_destination(text).then_some(TO_BE_MADE))
    })
}

/// The proper name in "Playwright's `Page`". A word that opens its sentence may be any noun.
pub fn named_owner(before: &str) -> Option<&str> {
    let words = trim_end(before_earlier_names(before));
    let owner = ["'s", "’s"]
        .iter()
        .find_map(|mark| words.strip_suffix(mark))?;
    let (earlier, owner) = owner.rsplit_once(' ')?;
    let is_proper = owner.starts_with(char::is_uppercase) && earlier.contains(char::is_alphabetic);
    is_proper.then_some(owner)
}

/// The doubt of the label that a name follows, as in "Old entry points: `a`, `b`".
pub fn doubt_of_label(before: &str) -> Option<Signal> {
    let label = before_earlier_names(before)
        .trim_end()
        .strip_suffix([':', '：'])?;
    let label = label.rsplit(['|', ',', ';', '，', '；', '。']).next()?;
    doubt_of_header(label).or_else(|| doubt_of_header(last_clause(label)))
}

pub fn doubt_of_header(label: &str) -> Option<Signal> {
    let is_short = word_count(label) <= MAX_LABEL_WORDS && !label.contains('`');
    let found = IN_A_LABEL
        .iter()
        .find(|(_, words)| is_short && words.is_in(label));
    found.map(|(signal, _)| *signal)
}

/// A rule of spelling is followed by names that show it, and that need not exist.
pub fn shows_a_spelling(before: &str) -> bool {
    before
        .split('`')
        .step_by(2)
        .any(|words| SPELLINGS.is_in(words))
}

/// Docs name a library's symbols mostly to rule them out, and often far from the "not".
pub fn is_in_a_negated_clause(before: &str) -> bool {
    let clause = before.rsplit([';', '；', '—']).next().unwrap_or("");
    clause
        .split('`')
        .step_by(2)
        .any(|words| NEGATES.is_in(words))
}

pub fn doubt_after(after: &str) -> Option<Signal> {
    let first = trim_start(past_later_names(after));
    let without_filler = |&text: &&str| -> Option<usize> { opening(&FILLERS_AFTER, text) };
    let mut starts = std::iter::successors(Some(first), |text| {
        Some(trim_start(&text[without_filler(text)?..]))
    })
    .take(MAX_FILLERS + 1);
    let direct = starts.find_map(|text| {
        let found = AFTER
            .iter()
            .find(|(_, words)| opening(words, text).is_some());
        found.map(|(signal, _)| *signal)
    });
    direct.or_else(|| is_said_to_be_coming(after).then_some(TO_BE_MADE))
}

/// A short aside straight after a name is about that name, as in "(kept for a future backend)".
fn is_said_to_be_coming(after: &str) -> bool {
    let aside = past_later_names(after)
        .trim_start_matches([' ', '#'])
        .strip_prefix(['(', '（'])
        .and_then(|rest| rest.split([')', '）']).next());
    aside.is_some_and(|aside| word_count(aside) <= MAX_LABEL_WORDS && COMING.is_in(aside))
}

fn is_destination(text: &str) -> bool {
    let Some(preposition) = ending(&TOWARDS, text) else {
        return false;
    };
    let clause = tail(&text[..preposition], VERB_REACH_BYTES)
        .rsplit([',', ';', '，', '；'])
        .next();
    let words = clause.unwrap_or("").split('`').step_by(2);
    words
        .into_iter()
        .any(|words| MAKES.is_in(words) || ending(&AN_EXAMPLE, trim_end(words)).is_some())
}

/// `before` as it ends at the name, and then without each filler in turn.
fn endings(before: &str) -> impl Iterator<Item = &str> {
    let first = trim_end(before_earlier_names(before));
    std::iter::successors(Some(first), |text| {
        Some(trim_end(&text[..ending(&FILLERS_BEFORE, text)?]))
    })
    .take(MAX_FILLERS + 1)
}

pub fn follows_a_name(before: &str) -> bool {
    before_earlier_names(before).len() + 1 < before.len()
}

pub fn precedes_a_name(after: &str) -> bool {
    past_later_names(after).len() + 1 < after.len()
}

/// What governs the first name of "`a`, `b` or `c`" governs them all.
fn before_earlier_names(before: &str) -> &str {
    let mut rest = before.strip_suffix('`').unwrap_or(before);
    loop {
        let joined = rest.trim_end();
        let joined = &joined[..ending(&JOINS_NAMES, joined).unwrap_or(joined.len())];
        let earlier = joined
            .trim_end_matches([' ', '\n', ',', '/', '+', '，', '、'])
            .strip_suffix('`');
        match earlier.and_then(|text| text.rsplit_once('`')) {
            Some((text, _)) => rest = text,
            None => return rest,
        }
    }
}

/// And what is said of the last is said of them all.
fn past_later_names(after: &str) -> &str {
    let mut rest = after.strip_prefix('`').unwrap_or(after);
    loop {
        let joined = rest.trim_start_matches([' ', '\n', ',', '/', '+', '，', '、']);
        let joined = &joined[opening(&JOINS_NAMES, joined).unwrap_or(0)..];
        match joined
            .trim_start()
            .strip_prefix('`')
            .and_then(|text| text.split_once('`'))
        {
            Some((_, text)) => rest = text,
            None => return rest,
        }
    }
}

fn trim_end(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_whitespace() || "([\"“*:,.-（：，".contains(c))
}

fn trim_start(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || "(]\"”*:,#-—–←（：，".contains(c))
}

/// Where the phrase with which `text` ends starts.
fn ending(words: &Words, text: &str) -> Option<usize> {
    words
        .find_all(text)
        .find(|found| found.end == text.len())
        .map(|found| found.start)
}

/// Where the phrase with which `text` opens ends.
fn opening(words: &Words, text: &str) -> Option<usize> {
    words
        .find(text)
        .filter(|found| found.start == 0)
        .map(|found| found.end)
}
