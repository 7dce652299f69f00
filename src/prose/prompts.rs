//! The headings, questions and hints with which a template asks for something.

use super::document::Document;
use super::intent::{Genre, Intent, Reading};
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;

/// A line of this many words stands for a heading, as bold text does.
const MAX_LABEL_WORDS: usize = 5;
const MAX_LISTED: usize = 12;

/// A sentence with one of these asks the author to write something.
pub static ASKS_TO_WRITE: Words = Words::new(&[
    "describe",
    "describes",
    "description",
    "explain",
    "include",
    "provide",
    "state",
    "list",
    "answer",
    "paste",
    "say",
    "mention",
    "summari*",
    "report",
    "tell",
    "give",
    "note",
    "说明",
    "描述",
    "写明",
    "列出",
    "附上",
    "包含",
    "填写",
]);

pub struct Prompt<'a> {
    pub sentence: &'a Sentence,
    is_heading: bool,
    readings: Vec<Reading>,
}

impl Prompt<'_> {
    /// A hint may be about anything, so it must be clearer than a heading.
    pub fn asks_for(&self, intent: Intent) -> bool {
        let test = if self.is_heading {
            Reading::is
        } else {
            Reading::is_clearly
        };
        self.readings.iter().any(|reading| test(reading, intent))
    }
}

pub fn prompts(doc: &Document, genre: Genre) -> impl Iterator<Item = Prompt<'_>> {
    let asking = doc
        .sentences
        .iter()
        .filter(|sentence| leaves_room_to_answer(doc, sentence));
    asking.map(move |sentence| {
        let (text, block) = (sentence.text.as_str(), doc.block(sentence));
        let is_heading = block.is_heading();
        let label = text.split([':', '：']).next().unwrap_or(text);
        let stands_alone = label.len() < text.len()
            || text.len() == block.text.trim().len() && !text.ends_with(['.', '。']);
        let mut readings = Vec::new();
        if is_heading || ASKS_TO_WRITE.is_in(text) {
            readings = requests(genre, text);
        } else if text.ends_with(['?', '？']) {
            readings.push(Reading::of_label(genre, text));
        }
        if stands_alone && word_count(label) <= MAX_LABEL_WORDS {
            readings.push(Reading::of_label(genre, label));
        }
        Prompt {
            sentence,
            is_heading,
            readings,
        }
    })
}

/// A reading of the text, and of each thing that it lists: "Give the reason, the risks and how you tested it".
pub fn requests(genre: Genre, text: &str) -> Vec<Reading> {
    let pieces = text
        .split([',', ';', ':', '，', '；', '：', '、'])
        .flat_map(|piece| piece.split(" and "));
    let pieces = pieces.flat_map(|piece| piece.split(" / "));
    let listed = pieces
        .filter(|piece| piece.len() < text.len() && word_count(piece) > 0 && !piece.contains('`'));
    listed
        .take(MAX_LISTED)
        .chain([text])
        .map(|piece| Reading::of_label(genre, piece))
        .collect()
}

/// A box to tick asks for nothing, and nor does a one-word heading over such boxes.
fn leaves_room_to_answer(doc: &Document, sentence: &Sentence) -> bool {
    let block = doc.block(sentence);
    if block.checkbox.is_some() {
        return sentence.text.ends_with([':', '：']);
    }
    let next = doc.markdown.blocks.get(sentence.block + 1);
    let heads_boxes = block.is_heading() && next.is_some_and(|next| next.checkbox.is_some());
    !heads_boxes || word_count(&sentence.text) > 1
}
