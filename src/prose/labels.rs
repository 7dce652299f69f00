//! A document as statements, each with the label that it stands under: "Goal: ...", a lead-in line, a column or a heading.

use std::collections::HashMap;
use std::ops::Range;

use super::document::{Document, is_blank};
use super::intent::{Genre, Intent, Reading};
use super::paths::paths_in;
use crate::parse::markdown::{Block, Kind};
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::{head, offset_in};

const MAX_LABEL_WORDS: usize = 7;
/// With no colon to mark it, a label has at most this many words.
const MAX_BARE_LABEL_WORDS: usize = 4;
/// A paragraph that was wrapped to a width has no line shorter than this, but its last.
const WRAPPED_BYTES: usize = 60;

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub text: &'a str,
    pub reading: Reading,
}

pub struct Statement<'a> {
    pub block: usize,
    pub line: usize,
    /// The nearest that is sure to name a part, or else the nearest.
    pub label: Option<Label<'a>>,
    /// A slice of its block's text, without a label that names a part.
    pub text: &'a str,
    pub is_code: bool,
    pub is_checkbox: bool,
    /// A heading that names the work, not a part of it.
    pub is_title: bool,
}

impl<'a> Statement<'a> {
    /// Its label, if that is sure to name a part.
    pub fn telling_label(&self) -> Option<Label<'a>> {
        self.label.filter(|label| label.reading.is_telling())
    }

    pub fn is_under(&self, intent: Intent) -> bool {
        self.label.is_some_and(|label| label.reading.is(intent))
    }

    /// The paths that it names, each with where it stands in `text`.
    pub fn paths(&self, doc: &Document) -> Vec<(Range<usize>, String)> {
        if self.is_code {
            return Vec::new();
        }
        let block = &doc.markdown.blocks[self.block];
        let start = offset_in(&block.text, self.text);
        let own = Sentence::within(self.block, block, start..start + self.text.len());
        let named = paths_in(&own, block).into_iter();
        named.map(|(range, path, _)| (range, path)).collect()
    }
}

/// Everything that is really said: no comments, labels or unfilled blanks.
pub fn statements(doc: &Document, genre: Genre) -> Vec<Statement<'_>> {
    let headings = doc
        .markdown
        .blocks
        .iter()
        .filter(|block| block.is_heading());
    let mut reader = Reader {
        doc,
        genre,
        has_sections: headings.count() > 1,
        readings: HashMap::new(),
        lead: None,
        found: Vec::new(),
    };
    for (index, block) in doc.markdown.blocks.iter().enumerate() {
        match block.kind {
            Kind::Comment => {}
            Kind::Heading(_) => reader.heading(index, block),
            Kind::Code(_) => reader.add(index, &block.text, &[]),
            Kind::Row { .. } if cells(block).count() > 2 => reader.wide_row(index, block),
            Kind::Row { .. } => reader.narrow_row(index, block),
            Kind::Paragraph | Kind::Item => reader.running_text(index, block),
        }
    }
    reader.found
}

/// A line that labels what follows it.
struct Lead<'a> {
    text: &'a str,
    is_answered: bool,
}

struct Reader<'a> {
    doc: &'a Document,
    genre: Genre,
    has_sections: bool,
    readings: HashMap<&'a str, Reading>,
    lead: Option<Lead<'a>>,
    found: Vec<Statement<'a>>,
}

impl<'a> Reader<'a> {
    fn label(&mut self, text: &'a str) -> Label<'a> {
        let read = || Reading::of_label(self.genre, without_numbering(text));
        Label {
            text,
            reading: *self.readings.entry(text).or_insert_with(read),
        }
    }

    fn names_a_part(&mut self, text: &'a str) -> bool {
        self.label(text).reading.is_telling()
    }

    fn heading(&mut self, index: usize, block: &'a Block) {
        self.lead = None;
        match split_label(&block.text) {
            Some((label, rest)) if self.names_a_part(label) => self.add(index, rest, &[label]),
            _ if is_title(block) => self.add(index, &block.text, &[]),
            _ => {}
        }
    }

    /// `| Goal | text |`.
    fn narrow_row(&mut self, index: usize, block: &'a Block) {
        let header = block.parent.map(|header| &self.doc.markdown.blocks[header]);
        let is_in_columns =
            header.is_some_and(|header| cells(header).all(|cell| self.names_a_part(cell)));
        let own: Vec<&str> = cells(block).collect();
        match own[..] {
            [label, text] if !is_in_columns && is_label(label) && !self.names_a_part(text) => {
                self.add(index, text, &[label])
            }
            _ => self.wide_row(index, block),
        }
    }

    /// Each cell stands under its column's header and the first cell of its row.
    fn wide_row(&mut self, index: usize, block: &'a Block) {
        let Some(header) = block.parent else { return };
        let first = cells(block).next().filter(|&first| is_label(first));
        let columns = cells(block).zip(cells(&self.doc.markdown.blocks[header]));
        for (at, (cell, column)) in columns.enumerate() {
            match first {
                Some(_) if at == 0 && !self.names_a_part(column) => {}
                Some(first) if at > 0 => self.add(index, cell, &[column, first]),
                _ => self.add(index, cell, &[column]),
            }
        }
    }

    fn running_text(&mut self, index: usize, block: &'a Block) {
        let is_at_top = block.kind == Kind::Paragraph && block.parent.is_none();
        self.lead.take_if(|lead| is_at_top && lead.is_answered);
        let pieces = pieces(self.doc, index);
        // The label that opened the line.
        let mut own: Option<&str> = None;
        for (at, &piece) in pieces.iter().enumerate() {
            let opens_line = block.text[..offset_in(&block.text, piece)]
                .trim_end_matches(' ')
                .ends_with('\n');
            own.take_if(|_| opens_line);
            // An item's first line labels the items inside it, and no others.
            let may_lead = block.kind == Kind::Paragraph || opens_line;
            let is_followed = at + 1 < pieces.len() || self.goes_on_after(index);
            match split_label(piece) {
                Some((label, "")) if may_lead && is_followed => self.lead_with(label, index, piece),
                Some((label, rest)) if self.names_a_part(label) => {
                    if may_lead {
                        self.lead = None;
                    }
                    own = Some(label);
                    self.add(index, rest, &[label]);
                    if may_lead && is_open_ended(rest) {
                        self.lead = Some(Lead {
                            text: label,
                            is_answered: false,
                        });
                    }
                }
                Some((label, rest)) if !is_blank(rest) => {
                    own = Some(label);
                    self.add(index, piece, &[label]);
                }
                Some(_) => own = None,
                None if may_lead
                    && (at == 0 || opens_line)
                    && is_followed
                    && self.is_bare_label(piece) =>
                {
                    self.lead_with(piece, index, "")
                }
                None if pieces.len() == 1
                    && self.holds_items(index)
                    && self.is_bare_label(piece) => {}
                None => self.add(index, piece, own.as_slice()),
            }
        }
    }

    /// A lead-in that names no part may still say something: "Search misses these names:".
    fn lead_with(&mut self, label: &'a str, index: usize, line: &'a str) {
        self.lead = None;
        if word_count(line) > MAX_BARE_LABEL_WORDS && !self.names_a_part(label) {
            self.add(index, line, &[]);
        }
        self.lead = Some(Lead {
            text: label,
            is_answered: false,
        });
    }

    fn holds_items(&self, index: usize) -> bool {
        self.doc
            .markdown
            .blocks
            .get(index + 1)
            .is_some_and(|next| next.parent == Some(index))
    }

    fn goes_on_after(&self, index: usize) -> bool {
        self.doc
            .markdown
            .blocks
            .get(index + 1)
            .is_some_and(|next| !next.is_heading())
    }

    /// A line such as "Non-goals", which only its words show to be a label. Lists have short lines that are none.
    fn is_bare_label(&mut self, line: &'a str) -> bool {
        let is_marked_as_text =
            without_numbering(line).contains(['`', '/', ',', '，', '.', '。', '!', '！']);
        if is_marked_as_text || word_count(without_numbering(line)) > MAX_BARE_LABEL_WORDS {
            return false;
        }
        let is_clear = self.label(line).reading.is_clear();
        is_clear && self.lead.as_ref().is_none_or(|lead| lead.is_answered)
    }

    /// `own` are the labels on its own line, nearest first.
    fn add(&mut self, index: usize, text: &'a str, own: &[&'a str]) {
        let block = &self.doc.markdown.blocks[index];
        let lead = self.lead.as_mut().map(|lead| {
            lead.is_answered = true;
            lead.text
        });
        if is_blank(text) && !is_list_in_brackets(text) {
            return;
        }
        let mut names = own.to_vec();
        names.extend(self.holding_item(block));
        names.extend(lead);
        names.extend(self.headings_over(block));
        let labels: Vec<Label> = names.into_iter().map(|name| self.label(name)).collect();
        let telling = labels.iter().find(|label| label.reading.is_telling());
        self.found.push(Statement {
            block: index,
            line: block.line_at(offset_in(&block.text, text)),
            label: telling.or(labels.first()).copied(),
            text,
            is_code: block.is_code(),
            is_checkbox: block.checkbox.is_some(),
            is_title: block.is_heading() && own.is_empty(),
        });
    }

    fn holding_item(&self, block: &Block) -> Option<&'a str> {
        let item = &self.doc.markdown.blocks[block.parent?];
        let text = Some(item.text.as_str()).filter(|_| item.kind == Kind::Item)?;
        let bare =
            || Some(text).filter(|text| is_label(text) && word_count(text) <= MAX_BARE_LABEL_WORDS);
        split_label(text).map(|(label, _)| label).or_else(bare)
    }

    /// "# Task" over a whole document labels only what comes before its first section.
    fn headings_over(&self, block: &Block) -> impl Iterator<Item = &'a str> + use<'a> {
        let has_sections = self.has_sections;
        let headings = self.doc.markdown.headings(block).enumerate();
        let labels = headings.filter(move |(distance, heading)| match heading.kind {
            Kind::Heading(1) => has_sections && *distance == 0 && word_count(&heading.text) <= 3,
            _ => (1..=2 * MAX_LABEL_WORDS).contains(&word_count(&heading.text)),
        });
        labels.map(|(_, heading)| {
            split_label(&heading.text).map_or(heading.text.as_str(), |(label, _)| label)
        })
    }
}

fn is_title(heading: &Block) -> bool {
    let least = if heading.kind == Kind::Heading(1) {
        2
    } else {
        MAX_BARE_LABEL_WORDS + 1
    };
    word_count(&heading.text) >= least && !heading.text.ends_with(['?', '？'])
}

fn cells(row: &Block) -> impl Iterator<Item = &str> {
    row.text.split_terminator(" | ").map(str::trim)
}

/// A block's sentences, cut again where a line stands by itself: a key of a card, or a line of chat.
fn pieces(doc: &Document, index: usize) -> Vec<&str> {
    let block = &doc.markdown.blocks[index];
    let mut found = Vec::new();
    for sentence in doc.sentences_of(index) {
        let mut start = sentence.range.start;
        for (at, _) in sentence.text.match_indices('\n') {
            let end = sentence.range.start + at;
            let line = block.text[..end].rsplit('\n').next().unwrap_or("");
            let next = &block.text[end + 1..sentence.range.end];
            let has_no_full_stop = !sentence.text.ends_with(['.', '!', '?', ':']);
            if line.len() < WRAPPED_BYTES || has_no_full_stop || opens_with_key(next) {
                found.push(block.text[start..end].trim());
                start = end + 1;
            }
        }
        found.push(block.text[start..sentence.range.end].trim());
    }
    found
}

fn opens_with_key(text: &str) -> bool {
    split_label(text).is_some_and(|(label, _)| word_count(label) <= 3)
}

/// The answer is in the lines that follow.
fn is_open_ended(rest: &str) -> bool {
    rest.ends_with([':', '：', '[']) || matches!(rest, "|" | ">" | "|-" | ">-")
}

/// `[a.py, b.py]` is data, where `[say the goal]` is a placeholder.
fn is_list_in_brackets(text: &str) -> bool {
    text.starts_with('[') && text.contains(['"', '/', ',']) && !text.contains("e.g")
}

fn is_label(text: &str) -> bool {
    (1..=MAX_LABEL_WORDS).contains(&word_count(text)) && !text.contains(['`', '\n', '，', '。'])
}

/// `Goal: text` as its label and its text.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let start = head(text, 100);
    let colon = start.match_indices([':', '：', '】']).next();
    let dash = || {
        let found = [" - ", " — ", " – ", " → ", " -> ", " => ", " = ", "——"]
            .into_iter()
            .filter(|mark| start.contains(mark))
            .find_map(|mark| Some((start.find(mark)?, mark)));
        found.filter(|&(at, _)| word_count(&text[..at]) <= 3)
    };
    let (at, mark) = colon.or_else(dash)?;
    let (label, rest) = (&text[..at], &text[at + mark.len()..]);
    // An address, a time of day and `file.py:12` hold a colon too.
    let is_inside_a_word = mark == ":"
        && rest.starts_with(|c: char| matches!(c, '/' | ':' | '\\') || c.is_ascii_digit());
    let label = label.trim_matches(['【', '"', '{', ' ']);
    (is_label(label) && !is_inside_a_word)
        .then(|| (label, rest.trim_start_matches([':', '：']).trim()))
}

/// "2. Scope" and "二、范围" as "Scope" and "范围".
fn without_numbering(label: &str) -> &str {
    let rest = label
        .trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十(（".contains(c));
    let is_numbered = rest.len() < label.len() && rest.starts_with(['.', ')', '）', '、', ' ']);
    if is_numbered {
        rest.trim_start_matches(|c: char| !c.is_alphabetic())
    } else {
        label
    }
}
