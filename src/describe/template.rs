//! A pull request template, and where in it each answer goes. Every line of the template stays.

use std::collections::BTreeMap;

use crate::documents::delivery::Part;
use crate::drafts::description_heading;
use crate::model::{Label, Lang};
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent};
use crate::prose::prompts::{Prompt, prompts};

const CHANGES_HEADING: Label = Label::new("## Changes", "## 改动内容");

pub struct Template {
    doc: Document,
    lang: Lang,
    /// Paragraphs by the number of the template's lines that come before them.
    answers: BTreeMap<usize, Vec<String>>,
}

impl Template {
    /// Gains a heading for each part that `own` does not ask for.
    pub fn new(own: Option<&Document>, lang: Lang) -> Template {
        let mut source = own.map_or("", |doc| &doc.source).to_owned();
        for part in Part::ALL {
            if own.and_then(|doc| room_for(doc, part.intent())).is_none() {
                source = format!(
                    "{}\n\n{}\n",
                    source.trim_end(),
                    description_heading(part).get(lang)
                );
            }
        }
        Template {
            doc: Document::new("", "", source.trim_start()),
            lang,
            answers: BTreeMap::new(),
        }
    }

    pub fn answer(&mut self, part: Part, text: &str) {
        self.put(room_for(&self.doc, part.intent()), text);
    }

    /// Under a heading that asks only why, a list of files would pass for the reason.
    pub fn list_changes(&mut self, text: &str) {
        match room_for(&self.doc, Intent::Change) {
            None => {
                let after_the_rest = self.answers.entry(usize::MAX).or_default();
                after_the_rest.extend([CHANGES_HEADING.get(self.lang), text].map(str::to_owned));
            }
            room => self.put(room, text),
        }
    }

    fn put(&mut self, room: Option<usize>, text: &str) {
        if !text.is_empty() {
            let at = room.unwrap_or_else(|| self.doc.source.lines().count());
            self.answers.entry(at).or_default().push(text.to_owned());
        }
    }

    pub fn filled(&self) -> String {
        let lines: Vec<&str> = self.doc.source.lines().collect();
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (&at, answers) in &self.answers {
            let at = at.min(lines.len());
            pieces.push(lines[copied..at].join("\n"));
            pieces.extend(answers.iter().cloned());
            copied = at;
        }
        pieces.push(lines[copied..].join("\n"));
        let pieces = pieces
            .iter()
            .map(|piece| piece.trim_end())
            .filter(|piece| !piece.is_empty());
        pieces.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

/// How many lines come before the end of the section that asks for `intent`. A heading goes before a hint.
fn room_for(doc: &Document, intent: Intent) -> Option<usize> {
    let all: Vec<Prompt> = prompts(doc, Genre::Description).collect();
    let is_heading = |prompt: &Prompt| doc.block(prompt.sentence).is_heading();
    let asking = all.iter().filter(|prompt| prompt.asks_for(intent));
    let chosen = asking.min_by_key(|prompt| !is_heading(prompt))?;
    let later = &doc.markdown.blocks[chosen.sentence.block + 1..];
    let next_heading = later.iter().find(|block| block.is_heading());
    // Without headings, the next question ends the room for an answer.
    let asks_something_else = |prompt: &&Prompt| {
        let mut others = Part::ALL.into_iter().filter(|part| part.intent() != intent);
        prompt.sentence.block > chosen.sentence.block
            && others.any(|part| prompt.asks_for(part.intent()))
    };
    let next_question = all
        .iter()
        .find(asks_something_else)
        .filter(|_| !is_heading(chosen));
    let ends = next_heading
        .into_iter()
        .chain(next_question.map(|prompt| doc.block(prompt.sentence)));
    let end = ends.map(|block| block.line().saturating_sub(1)).min();
    Some(end.unwrap_or_else(|| doc.source.lines().count()))
}
