//! Where a sentence gives an order, and how far that reaches.

use std::ops::Range;

use super::words::{FORBIDDING_HEADING, FORBIDS, NEEDS_APPROVAL, PROTECTED, QUALIFIES};
use crate::parse::prose::{is_han, word_count};
use crate::parse::sentences::Sentence;
use crate::prose::document::{Document, is_blank};

/// It forbids something that matters, though it may name no path or command.
pub fn sets_a_limit(doc: &Document, sentence: &Sentence) -> bool {
    let prose = &sentence.prose;
    let mut orders = FORBIDS
        .find_all(prose)
        .filter(|found| is_an_order(prose, found) && !is_qualified(prose, found.end));
    if orders.any(|order| PROTECTED.is_in(&prose[clause_after(prose, order.end)]))
        || NEEDS_APPROVAL.is_in(prose)
    {
        return true;
    }
    is_under_forbidding_lead(doc, sentence) && !is_blank(&sentence.text) && PROTECTED.is_in(prose)
}

/// The words straight after an order take it back, as in "do not forget".
pub fn is_qualified(prose: &str, order_end: usize) -> bool {
    QUALIFIES.is_in(&prose[order_end..prose.ceil_char_boundary(order_end + 10)])
}

/// "Never push" is an order; "the cache never pushes" and "they do not read it" are descriptions.
pub fn is_an_order(prose: &str, found: &Range<usize>) -> bool {
    let word = prose[found.clone()].to_lowercase();
    let before = prose[..found.start].trim_end().to_lowercase();
    let opens_clause = !before.ends_with(|c: char| c.is_alphanumeric() || c == '`')
        || matches!(
            before.rsplit(' ').next().unwrap_or(""),
            "and" | "but" | "so" | "please" | "you" | "must" | "should" | "then" | "agents"
        );
    let is_part_of_a_word = word == "别" && before.ends_with(is_han)
        || prose[found.end..].starts_with(['确', '见', '靠', '达']);
    !is_part_of_a_word
        && (opens_clause
            || !matches!(
                word.as_str(),
                "never" | "do not" | "don't" | "don’t" | "dont" | "cannot" | "not be" | "may not"
            ))
}

pub fn clause_after(prose: &str, start: usize) -> Range<usize> {
    let end = [
        ";", "；", "，", " — ", "—", " - ", ": ", " (", "（", " | ", ", simply", ", just", ", run",
        ", but", ", always", ", prefer", ", edit", ", change", " instead", " unless", " without",
        " because", " use ", " when ", " if ", " except", " outside",
    ]
    .iter()
    .filter_map(|mark| {
        // A colon straight after "Forbidden" introduces the object.
        prose[start..]
            .match_indices(mark)
            .map(|(at, _)| at)
            .find(|&at| at > 1)
    });
    start..end.min().map_or(prose.len(), |end| start + end)
}

pub fn is_under_forbidding_lead(doc: &Document, sentence: &Sentence) -> bool {
    let lead = doc
        .markdown
        .introductions(sentence.block)
        .first()
        .map(|lead| lead.text.as_str())
        .filter(|lead| lead.trim_end().ends_with([':', '：']) && word_count(lead) < 10);
    sentence.range.start == 0
        && !doc.block(sentence).text.trim_end().ends_with(':')
        && FORBIDDING_HEADING.is_in(lead.unwrap_or(doc.heading(sentence.block)))
}
