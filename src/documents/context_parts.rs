//! The five parts of a context file, found by what the text says, with or without headings.

use std::collections::HashSet;

use crate::commands::Documented;
use crate::model::{Certainty, Place};
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::filler::is_filler;
use crate::prose::intent::{Form, Genre, Intent, Reading};
use crate::scanner::{Repo, role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Overview,
    Structure,
    Commands,
    Conventions,
    OffLimits,
}

/// How far into a file its overview may stand, unless a heading announces it.
const OPENING_SENTENCES: usize = 12;

/// A long file gives many chances to be wrong, so one sentence must score a little more than "sure".
const FORBIDS: f32 = 0.1;

/// Only a sentence with one of these is put to the model as a prohibition, which passes over most of a file.
static NEGATES: Words = Words::new(&[
    "no",
    "not",
    "don't",
    "never",
    "avoid",
    "without",
    "only",
    "forbid*",
    "prohibit*",
    "off",
    "leave",
    "ask",
    "approv*",
    "不",
    "别",
    "禁",
    "勿",
    "只",
    "同意",
    "确认",
]);

fn is_named(label: &str, intent: Intent) -> bool {
    Reading::of_label(Genre::Context, label).is(intent)
}

/// The sentences under each heading that names `intent`. A line of bold text often stands in for a heading.
fn sentences_under(doc: &Document, intent: Intent) -> impl Iterator<Item = &Sentence> {
    let mut is_inside = Vec::with_capacity(doc.markdown.blocks.len());
    let mut is_after_label = false;
    for block in &doc.markdown.blocks {
        let is_under_heading = block.heading.is_some_and(|heading| is_inside[heading]);
        if block.is_heading() {
            is_after_label = false;
            let is_title = block.kind == Kind::Heading(1) && intent != Intent::Overview;
            // An overview ends at the next heading of any level.
            let inherits = is_under_heading && intent != Intent::Overview;
            is_inside.push(inherits || !is_title && is_named(&block.text, intent));
        } else if block.kind == Kind::Paragraph && word_count(&block.text) <= 3 {
            is_after_label = is_named(&block.text, intent);
            is_inside.push(false);
        } else {
            is_inside.push(is_under_heading || is_after_label);
            is_after_label &= block.kind != Kind::Paragraph;
        }
    }
    doc.prose()
        .filter(move |sentence| is_inside[sentence.block] && says_something(doc, sentence))
}

fn says_something(doc: &Document, sentence: &Sentence) -> bool {
    let linked: usize = doc
        .block(sentence)
        .links
        .iter()
        .map(|link| link.range.len())
        .sum();
    let is_a_pointer =
        sentence.text.starts_with('@') || 2 * linked > doc.block(sentence).text.len();
    word_count(&sentence.text) >= 2 && !is_a_pointer && !is_filler(sentence)
}

fn read(sentence: &Sentence) -> Reading {
    Reading::of_whole(Genre::Context, Form::Sentence, &sentence.text)
}

/// A line of a table, or of a list of files, describes one of them and not the project.
fn is_an_entry(doc: &Document, sentence: &Sentence) -> bool {
    let block = doc.block(sentence);
    block.kind != Kind::Paragraph && (block.kind != Kind::Item || !block.code.is_empty())
}

/// It stands before any section, where an overview is expected, so it gets the benefit of the doubt.
fn opens_the_file(doc: &Document, sentence: &Sentence) -> bool {
    doc.block(sentence)
        .heading
        .is_none_or(|heading| heading == 0 && doc.markdown.blocks[0].kind == Kind::Heading(1))
}

pub fn has_overview(doc: &Document) -> bool {
    let is_long_enough = |sentence: &&Sentence| word_count(&sentence.text) >= 4;
    let opening = doc
        .prose()
        .filter(|sentence| says_something(doc, sentence))
        .take(OPENING_SENTENCES)
        .filter(|sentence| !is_an_entry(doc, sentence));
    let describes = |(at, sentence): (usize, &Sentence)| match at {
        0 if opens_the_file(doc, sentence) => read(sentence).certainty(Intent::Overview).is_some(),
        0 => read(sentence).certainty(Intent::Overview) == Some(Certainty::Sure),
        _ => read(sentence).is(Intent::Overview),
    };
    let may_describe = |sentence| {
        let reading = read(sentence);
        reading.certainty(Intent::Overview).is_some() || !reading.is_clearly(Intent::Other)
    };
    opening.filter(is_long_enough).enumerate().any(describes)
        || sentences_under(doc, Intent::Overview)
            .filter(is_long_enough)
            .any(may_describe)
}

/// Whether naming this path tells a reader where some of the code is.
pub fn is_code_or_folder(path: &str) -> bool {
    let is_folder =
        path::extension(path).is_empty() && !path.starts_with('.') && path.contains('/');
    is_folder || role::is_code(path)
}

/// `places` are the folders and source files that the document names by their paths.
pub fn has_structure<'a>(repo: &Repo, doc: &'a Document, mut places: Vec<&'a str>) -> bool {
    let spans = doc
        .markdown
        .blocks
        .iter()
        .flat_map(|block| block.code.iter().map(|span| &block.text[span.clone()]));
    places.extend(spans.filter(|name| {
        !name.contains(['/', '.']) && repo.is_folder(&path::child(&doc.base, name))
    }));
    places.sort_unstable();
    places.dedup();
    let has_heading = || {
        doc.markdown
            .blocks
            .iter()
            .any(|block| block.is_heading() && is_named(&block.text, Intent::Structure))
    };
    places.len() >= 2 || places.len() == 1 && has_heading()
}

pub fn has_commands(doc: &Document, commands: &[Documented]) -> bool {
    let own = commands
        .iter()
        .filter(|command| command.place.path == doc.path);
    let mut resolved = own
        .filter(|command| command.is_usable())
        .map(|command| &command.resolution);
    resolved.any(|found| !found.jobs().is_empty() || !found.targets.is_empty())
}

/// The lines in `taken` give a command or a prohibition, which are parts of their own.
pub fn has_conventions(doc: &Document, taken: &HashSet<&Place>) -> bool {
    if sentences_under(doc, Intent::Convention).next().is_some() {
        return true;
    }
    let free = doc
        .prose()
        .filter(|sentence| says_something(doc, sentence) && !taken.contains(&doc.place(sentence)));
    // One clear rule is enough, and so are two likely ones.
    let mut likely = 0;
    free.map(read).any(|reading| {
        likely += usize::from(reading.is(Intent::Convention));
        likely >= 2 || reading.is_clearly(Intent::Convention)
    })
}

/// Whether it forbids something in words, whether or not a guard could match it.
pub fn has_limits(doc: &Document) -> bool {
    let is_no_style_rule = |sentence| !read(sentence).is(Intent::Convention);
    let forbids = |sentence: &Sentence| {
        NEGATES.is_in(&sentence.prose)
            && Reading::of_sentence(Genre::Context, &sentence.text).score(Intent::Prohibition)
                >= FORBIDS
    };
    sentences_under(doc, Intent::Prohibition).any(is_no_style_rule) || doc.prose().any(forbids)
}
