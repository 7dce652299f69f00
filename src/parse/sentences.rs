//! Splits a Markdown block into sentences, in English and Chinese.

use std::ops::Range;

use super::markdown::Block;
use super::prose::is_han;

/// Text with no full stop is cut here, so that work which looks at a whole sentence stays small.
const MAX_SENTENCE_BYTES: usize = 4000;
const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "etc", "vs", "cf", "eg"];

#[derive(Clone, Debug)]
pub struct Sentence {
    /// Index of the block in its document.
    pub block: usize,
    /// Range of the block's text.
    pub range: Range<usize>,
    pub line: usize,
    pub text: String,
    /// `text` with the insides of code spans blanked; offsets are the same.
    pub prose: String,
}

impl Sentence {
    /// Any stretch of a block as a sentence, such as one cell or one line.
    pub fn within(index: usize, block: &Block, range: Range<usize>) -> Sentence {
        let text = block.text[range.clone()].to_owned();
        let mut sentence = Sentence {
            block: index,
            line: block.line_at(range.start),
            range,
            prose: String::new(),
            text,
        };
        let mut prose = sentence.text.clone();
        for (offset, span) in sentence.code_spans(block) {
            prose.replace_range(offset..offset + span.len(), &" ".repeat(span.len()));
        }
        sentence.prose = prose;
        sentence
    }

    pub fn has_code(&self) -> bool {
        self.text.contains('`')
    }

    /// The insides of its code spans, each with its offset in `text`.
    pub fn code_spans<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = (usize, &'a str)> {
        let first = block
            .code
            .partition_point(|span| span.start < self.range.start);
        let inside = block.code[first..]
            .iter()
            .take_while(|span| span.end <= self.range.end);
        inside.map(|span| (span.start - self.range.start, &block.text[span.clone()]))
    }
}

pub fn split(index: usize, block: &Block) -> Vec<Sentence> {
    let mut prose = block.text.clone();
    for span in &block.code {
        prose.replace_range(span.clone(), &" ".repeat(span.len()));
    }
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut last_end = 0;
    let ends = prose.char_indices().filter_map(|(at, c)| {
        let is_overlong = at - last_end > MAX_SENTENCE_BYTES
            && (c.is_whitespace() || is_han(c))
            && !block.is_in_code(at);
        (is_overlong || ends_sentence(&prose, at, c))
            .then(|| at + c.len_utf8())
            .inspect(|&end| last_end = end)
    });
    for end in ends.chain([prose.len()]) {
        let piece = &block.text[start..end];
        let from = end - piece.trim_start().len();
        let range = from..from + piece.trim().len();
        if piece.chars().any(char::is_alphanumeric) {
            let (text, prose) = (
                block.text[range.clone()].to_owned(),
                prose[range.clone()].to_owned(),
            );
            sentences.push(Sentence {
                block: index,
                line: block.line_at(from),
                range,
                text,
                prose,
            });
        }
        start = end;
    }
    sentences
}

fn ends_sentence(prose: &str, at: usize, c: char) -> bool {
    let after = &prose[at + c.len_utf8()..];
    match c {
        '。' | '！' | '？' => true,
        '.' | '!' | '?' => {
            after.starts_with(char::is_whitespace)
                && !ABBREVIATIONS
                    .iter()
                    .any(|short| ends_with_word(&prose[..at], short))
                && !prose[..at].ends_with('.')
        }
        '\n' => starts_afresh(after),
        _ => false,
    }
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let Some(start) = text.len().checked_sub(word.len()) else {
        return false;
    };
    text.get(start..)
        .is_some_and(|tail| tail.eq_ignore_ascii_case(word))
        && !text[..start].ends_with(char::is_alphabetic)
}

/// A line that opens with a label, a bullet or Chinese text is no continuation of the line before.
fn starts_afresh(line: &str) -> bool {
    let head: String = line.chars().take_while(|&c| c != '\n').take(28).collect();
    let labelled = head.starts_with(char::is_uppercase)
        && head
            .split_once(':')
            .is_some_and(|(label, _)| label.split(' ').count() <= 4);
    labelled
        || head.is_empty()
        || head
            .trim_start()
            .starts_with(|c: char| !c.is_ascii() || matches!(c, '-' | '@'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::markdown::Markdown;

    fn texts(source: &str) -> Vec<String> {
        split(0, &Markdown::parse(source).blocks[0])
            .into_iter()
            .map(|sentence| sentence.text)
            .collect()
    }

    #[test]
    fn dots_in_code_and_abbreviations_end_nothing() {
        assert_eq!(
            texts("Run `a. b`, e.g. now. 然后。再来"),
            ["Run `a. b`, e.g. now.", "然后。", "再来"]
        );
    }

    #[test]
    fn a_labelled_line_starts_a_sentence_and_a_wrapped_one_does_not() {
        assert_eq!(
            texts("Goal: one\ntwo\nScope: three"),
            ["Goal: one\ntwo", "Scope: three"]
        );
    }
}
