//! The five parts of a context file, found by what the text says, with or without headings.

use std::collections::HashSet;

use crate::commands::Documented;
use crate::model::Place;
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::head;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::filler::is_filler;
use crate::scanner::{Repo, role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Overview,
    Structure,
    Commands,
    Conventions,
    OffLimits,
}

static OVERVIEW_HEADING: Words = Words::new(&[
    "overview",
    "about",
    "introduction",
    "intro",
    "what this is",
    "what is",
    "what it is",
    "what it does",
    "purpose",
    "summary",
    "description",
    "mission",
    "product",
    "概述",
    "概览",
    "简介",
    "介绍",
    "愿景",
    "背景",
    "是什么",
    "定位",
]);
static DESCRIBES: Words = Words::new(&[
    "is a",
    "is an",
    "is the",
    "provides",
    "implements",
    "contains",
    "hosts",
    "powers",
    "是一个",
    "是一款",
    "是一套",
    "是基于",
    "用于",
    "提供",
]);
static THE_PROJECT: Words = Words::new(&[
    "^this project",
    "^this repo*",
    "^this is",
    "^this package",
    "^this crate",
    "^this library",
    "^this app*",
    "^this service",
    "^this monorepo",
    "^this codebase",
    "^the project",
    "^本项目",
    "^本仓库",
    "^这是",
    "^该项目",
]);
static ABOUT_THE_FILE: Words = Words::new(&[
    "this file",
    "this document",
    "this guide",
    "these instructions",
    "these guidelines",
    "these rules",
    "guidance",
    "guidelines",
    "instructions for",
    "last updated",
    "you are",
    "you",
    "your",
    "below",
    "本文件",
    "本文档",
    "此文件",
    "该文件",
    "最后更新",
    "你是",
    "指导",
]);
static INSTRUCTS: Words = Words::new(&[
    "must",
    "should",
    "always",
    "never",
    "please",
    "do not",
    "don't",
    "^use",
    "^run",
    "^read",
    "^see",
    "^follow",
    "^keep",
    "^prefer",
    "^avoid",
    "^write",
    "^make sure",
    "^ensure",
    "^check",
    "^if",
    "^when",
    "^before",
    "^for more",
    "^refer",
    "^start",
    "必须",
    "应当",
    "应该",
    "务必",
    "请",
    "不要",
    "禁止",
    "一律",
    "统一",
    "优先",
    "避免",
    "始终",
    "要求",
    "需要",
]);
static CONVENTIONS_HEADING: Words = Words::new(&[
    "convention*",
    "style",
    "standard*",
    "guideline*",
    "guidance",
    "rules",
    "pattern*",
    "practices",
    "principle*",
    "naming",
    "code quality",
    "gotcha*",
    "pitfall*",
    "规范",
    "约定",
    "规矩",
    "风格",
    "规则",
    "原则",
    "准则",
]);
static NORMATIVE: Words = Words::new(&[
    "must",
    "should",
    "always",
    "never",
    "prefer*",
    "avoid",
    "instead of",
    "rather than",
    "^use",
    "^keep",
    "^name",
    "^don't",
    "^do not",
    "are named",
    "is named",
    "必须",
    "一律",
    "统一",
    "优先",
    "避免",
    "使用",
    "命名",
    "不要",
]);
static STRUCTURE_HEADING: Words = Words::new(&[
    "structure",
    "layout",
    "architecture",
    "map",
    "folders",
    "directories",
    "modules",
    "where",
    "结构",
    "目录",
    "架构",
    "模块",
    "在哪",
]);

fn says_something(sentence: &Sentence) -> bool {
    word_count(&sentence.text) >= 4 && !is_filler(sentence) && !sentence.text.starts_with('@')
}

pub fn has_overview(doc: &Document) -> bool {
    let blocks = &doc.markdown.blocks;
    let title = blocks
        .first()
        .filter(|block| block.is_heading())
        .map_or(String::new(), |block| block.text.to_lowercase());
    doc.prose()
        .filter(|sentence| says_something(sentence))
        .take(400)
        .any(|sentence| {
            let (block, prose) = (doc.block(sentence), &sentence.prose);
            let opens_section = block.kind == Kind::Paragraph
                && block.heading.map_or(0, |heading| heading + 1) + 2 >= sentence.block;
            let opens_file = opens_section
                && block
                    .heading
                    .is_none_or(|heading| heading == 0 && blocks[0].kind == Kind::Heading(1));
            let subject = DESCRIBES
                .find(prose)
                .map(|verb| sentence.text[..verb.start].trim().to_lowercase());
            let names_project = subject.is_some_and(|subject| {
                THE_PROJECT.is_in(prose)
                    || opens_section
                        && (title.contains(&subject)
                            || word_count(&subject) == 1 && !prose.contains('`'))
            });
            let is_placed = opens_file
                && (!sentence.text.contains('/') && !sentence.has_code() || DESCRIBES.is_in(prose))
                || OVERVIEW_HEADING.is_in(doc.heading(sentence.block))
                || names_project;
            is_placed
                && !ABOUT_THE_FILE.is_in(if names_project {
                    prose
                } else {
                    head(prose, 70)
                })
                && INSTRUCTS.find(prose).is_none_or(|found| found.start >= 24)
        })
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
            .any(|block| block.is_heading() && STRUCTURE_HEADING.is_in(&block.text))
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
    let mut stated = 0;
    doc.prose()
        .filter(|sentence| {
            word_count(&sentence.text) >= 2
                && doc.block(sentence).links.is_empty()
                && !is_filler(sentence)
        })
        .any(|sentence| {
            let is_under_heading = doc.markdown.headings(doc.block(sentence)).any(|heading| {
                heading.kind != Kind::Heading(1) && CONVENTIONS_HEADING.is_in(&heading.text)
            });
            let is_rule = NORMATIVE.is_in(&sentence.prose) && !taken.contains(&doc.place(sentence));
            stated += usize::from(is_rule)
                * if sentence.has_code() || sentence.prose.contains("because") {
                    2
                } else {
                    1
                };
            // A line of bold text often stands in for a heading.
            let is_under_label = || {
                doc.markdown
                    .introductions(sentence.block)
                    .iter()
                    .any(|lead| {
                        lead.kind == Kind::Paragraph
                            && word_count(&lead.text) <= 3
                            && CONVENTIONS_HEADING.is_in(&lead.text)
                    })
            };
            is_under_heading || stated >= 2 || is_under_label()
        })
}
