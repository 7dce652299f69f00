//! The sentences in which a description's author asserts something about this change.

use crate::model::Place;
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent, Reading};
use crate::prose::paths::paths_in;

/// Stands for a name in `Assertion::shape`.
const NAME: char = '§';

/// A section with such a heading quotes another project or another time.
static RETELLS: Words = Words::new(&["release notes", "background", "upstream", "背景", "上游"]);

pub struct Assertion {
    pub place: Place,
    pub block: usize,
    /// In lower case and on one line, with `§` for each code span and path, so that a pattern can read it.
    pub shape: String,
    /// What each `§` stands for, with its offset in `shape`.
    pub names: Vec<(usize, String)>,
}

impl Assertion {
    fn read(doc: &Document, sentence: &Sentence) -> Assertion {
        let block = doc.block(sentence);
        let spans = sentence
            .code_spans(block)
            .map(|(at, span)| at..at + span.len());
        let paths = paths_in(sentence, block)
            .into_iter()
            .map(|(range, ..)| range);
        let mut ranges: Vec<_> = spans.chain(paths).collect();
        ranges.sort_by_key(|range| range.start);
        let plain = |text: &str| {
            text.to_lowercase()
                .replace(['`', NAME], "")
                .replace('\n', " ")
                .replace('’', "'")
        };
        let (mut shape, mut names, mut copied) = (String::new(), Vec::new(), 0);
        for range in ranges {
            if range.start < copied {
                continue;
            }
            shape += &plain(&sentence.text[copied..range.start]);
            copied = range.end;
            names.push((shape.len(), sentence.text[range].to_owned()));
            shape.push(NAME);
        }
        shape += &plain(&sentence.text[copied..]);
        Assertion {
            place: doc.place(sentence),
            block: sentence.block,
            shape,
            names,
        }
    }

    /// What stands before and after the name at `offset`.
    pub fn around(&self, offset: usize) -> (&str, &str) {
        (
            &self.shape[..offset],
            &self.shape[offset + NAME.len_utf8()..],
        )
    }
}

/// Leaves out questions, boxes to tick, quotations, folded text and what stands under "Not done".
pub fn assertions(doc: &Document) -> Vec<Assertion> {
    let borrowed = borrowed_lines(doc);
    let is_own = |sentence: &&Sentence| {
        let is_borrowed = borrowed.get(sentence.line.saturating_sub(1)) == Some(&true);
        let asks = sentence.text.ends_with(['?', '？']) || doc.block(sentence).checkbox.is_some();
        !is_borrowed && !asks && !is_about_other_work(doc, sentence.block)
    };
    doc.prose()
        .filter(is_own)
        .map(|sentence| Assertion::read(doc, sentence))
        .collect()
}

fn is_about_other_work(doc: &Document, block: usize) -> bool {
    let leads = doc.markdown.introductions(block);
    let leads = leads
        .iter()
        .map(|lead| lead.text.as_str())
        .filter(|lead| lead.ends_with([':', '：']));
    let mut labels = leads
        .chain([doc.heading(block)])
        .filter(|label| !label.is_empty());
    labels.any(|label| {
        let reading = Reading::of_label(Genre::Description, label);
        RETELLS.is_in(label)
            || reading.is_clearly(Intent::Limit)
            || reading.is_clearly(Intent::Rollback)
    })
}

/// For each line, whether it is quoted or inside `<details>`, where bots paste other projects' release notes.
fn borrowed_lines(doc: &Document) -> Vec<bool> {
    let mut depth = 0_usize;
    let read = |line: &str| {
        depth = (depth + line.matches("<details").count())
            .saturating_sub(line.matches("</details").count());
        depth > 0 || line.trim_start().starts_with('>')
    };
    doc.source.lines().map(read).collect()
}
