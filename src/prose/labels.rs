//! A document as statements, each with the labels that it stands under: "Goal: ...", a lead-in line, or headings.

use super::document::{Document, is_blank};
use crate::parse::markdown::Kind;
use crate::parse::prose::word_count;
use crate::parse::text::head;
use crate::parse::words::Words;

pub struct Statement<'a> {
    pub block: usize,
    pub line: usize,
    /// Nearest first.
    pub labels: Vec<&'a str>,
    pub text: &'a str,
    pub is_code: bool,
    pub is_checkbox: bool,
}

impl Statement<'_> {
    /// The indexes of the word lists that match its nearest telling label.
    pub fn topics(&self, lists: &[&Words]) -> Vec<usize> {
        let matching =
            |label: &&str| Some(topics_of(label, lists)).filter(|topics| !topics.is_empty());
        self.labels.iter().find_map(matching).unwrap_or_default()
    }
}

pub fn topics_of(label: &str, lists: &[&Words]) -> Vec<usize> {
    (0..lists.len())
        .filter(|&index| lists[index].is_in(label))
        .collect()
}

/// `Goal: text` as its label and its text.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let (at, mark) = head(text, 100)
        .match_indices([':', '：', '|', '】'])
        .next()?;
    let (label, rest) = (&text[..at], &text[at + mark.len()..]);
    (word_count(label) <= 6 && !label.contains('`') && !rest.starts_with('/'))
        .then_some((label, rest.trim()))
}

/// Everything that is really said: no comments, headings or unfilled blanks.
pub fn statements(doc: &Document) -> Vec<Statement<'_>> {
    let mut found = Vec::new();
    let mut lead: Option<&str> = None;
    for (index, block) in doc.markdown.blocks.iter().enumerate() {
        let parent = block
            .parent
            .and_then(|parent| split_label(&doc.markdown.blocks[parent].text))
            .map(|(label, _)| label);
        // A title names the work, not a part of it.
        let headings = doc
            .markdown
            .headings(block)
            .filter(|heading| heading.kind != Kind::Heading(1) || word_count(&heading.text) <= 2);
        let outer: Vec<&str> = headings.map(|heading| heading.text.as_str()).collect();
        let mut own = None;
        let pieces: Vec<(usize, &str)> = match block.kind {
            Kind::Heading(_) => {
                lead = None;
                Vec::from_iter(
                    split_label(&block.text).map(|_| (block.line(), block.text.as_str())),
                )
            }
            Kind::Comment => Vec::new(),
            Kind::Code(_) => vec![(block.line(), &block.text)],
            _ => doc
                .sentences_of(index)
                .iter()
                .map(|sentence| (sentence.line, sentence.text.as_str()))
                .collect(),
        };
        for (line, mut text) in pieces {
            let is_title_line = block.kind == Kind::Paragraph
                && block.text.len() == text.len()
                && word_count(text) <= 3
                && !text.contains(['`', '.', '。', ':', '：'])
                && !is_blank(text);
            match split_label(text).filter(|_| !block.is_code()) {
                Some((label, rest)) if rest.is_empty() && block.kind == Kind::Paragraph => {
                    (lead, text) = (Some(label), rest)
                }
                Some((label, rest)) => (own, text) = (Some(label), rest),
                None if is_title_line
                    && doc
                        .markdown
                        .blocks
                        .get(index + 1)
                        .is_some_and(|next| !next.is_heading()) =>
                {
                    (lead, text) = (Some(text), "")
                }
                None => {}
            }
            if !is_blank(text) {
                let labels = own
                    .into_iter()
                    .chain(parent)
                    .chain(lead)
                    .chain(outer.iter().copied())
                    .collect();
                found.push(Statement {
                    block: index,
                    line,
                    labels,
                    text,
                    is_code: block.is_code(),
                    is_checkbox: block.checkbox.is_some(),
                });
            }
        }
    }
    found
}
