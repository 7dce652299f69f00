//! The functions, types and constants that context files name as this repository's.

use std::collections::{HashMap, HashSet};

use super::cues::is_about_something_else;
use crate::agents::context::Context;
use crate::model::Place;
use crate::parse::markdown::Kind;
use crate::parse::names::listed;
use crate::parse::path;
use crate::parse::sentences::Sentence;
use crate::parse::source::{self, Tokens};
use crate::parse::words::{Words, is_word_byte, spaced};
use crate::prose::document::Document;
use crate::prose::paths::is_placeholder;
use crate::scanner::{Repo, role};
use crate::suite::languages::go;

const MAX_SNIPPET_BYTES: usize = 16 << 10;
/// The sentence tells the reader that the code has this name, not that a library offers it.
static CLAIMS: Words = Words::new(&[
    "call*",
    "entry",
    "defin*",
    "implement*",
    "handled",
    "lives",
    "exported",
    "exports",
    "via",
    "through",
    "function",
    "helper",
    "constant",
    "class",
    "调用",
    "入口",
    "定义",
    "实现",
    "函数",
    "常量",
    "通过",
    "由",
    "负责",
]);
static OF_A_LIBRARY: Words = Words::new(&[
    "library",
    "stdlib",
    "standard",
    "built-in",
    "builtin",
    "framework",
    "api",
    "sdk",
    "prefer",
    "style",
    "naming",
    "case",
    "tool",
    "tools",
    "mcp",
    "env*",
    "variable*",
    "secret*",
    "标准库",
    "框架",
    "命名",
    "环境变量",
]);
/// Packages of Go's standard library that repositories like to reuse as folder names.
const GO_STANDARD: &str = "context errors fmt http io json log os path strings sync testing time url slices maps sql template filepath exec net hash";

#[derive(Clone, Debug)]
pub struct Symbol {
    pub written: String,
    /// The identifier to look for.
    pub name: String,
    /// The Go package that must declare it; otherwise any mention in code will do.
    pub package: Option<String>,
    pub place: Place,
}

/// What the repository's file names reveal about its vocabulary.
#[derive(Default)]
struct Layout {
    go_packages: HashSet<String>,
    modules: HashSet<String>,
    /// How many source files end in each word, as in `sync_job.rb`.
    last_words: HashMap<String, usize>,
}

impl Layout {
    fn read(repo: &Repo) -> Layout {
        let mut layout = Layout::default();
        for file in repo
            .under("")
            .filter(|file| file.role == role::Role::Own && role::is_code(&file.path))
            .take(20_000)
        {
            let stem = spaced(path::stem(&file.path));
            if let Some((_, last)) = stem.rsplit_once(' ') {
                *layout.last_words.entry(last.to_owned()).or_default() += 1;
            }
            if file.path.ends_with(".go") && !listed(GO_STANDARD, path::name(file.folder())) {
                layout
                    .go_packages
                    .insert(path::name(file.folder()).to_owned());
            }
            layout.modules.insert(stem);
        }
        layout
    }
}

pub fn named(repo: &Repo, context: &Context) -> Vec<Symbol> {
    let docs: Vec<&Document> = context
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| doc.readable)
        .collect();
    if docs.is_empty() {
        return Vec::new();
    }
    let layout = Layout::read(repo);
    let mut found = Vec::new();
    for doc in docs {
        for sentence in doc.prose() {
            let block = doc.block(sentence);
            for (offset, written) in sentence.code_spans(block).take(40) {
                let Some((name, package)) = claimed(&layout, sentence, offset, written)
                    .filter(|_| !is_about_something_else(doc, sentence, offset))
                else {
                    continue;
                };
                found.push(Symbol {
                    written: written.to_owned(),
                    name,
                    package,
                    place: Place::line(&doc.path, block.line_at(sentence.range.start + offset)),
                });
            }
        }
        found.extend(in_go_snippets(&layout, doc));
    }
    found
}

fn claimed(
    layout: &Layout,
    sentence: &Sentence,
    offset: usize,
    written: &str,
) -> Option<(String, Option<String>)> {
    let (qualified, is_call) = written
        .split_once('(')
        .map_or((written, false), |(name, _)| (name, written.ends_with(')')));
    let parts: Vec<&str> = qualified
        .split(['.', ':', '#'])
        .filter(|part| !part.is_empty())
        .collect();
    let (&name, qualifiers) = parts.split_last()?;
    if !parts.iter().all(|part| part.bytes().all(is_word_byte))
        || name.len() < 4
        || name.starts_with('_')
        || is_placeholder(name)
        || written.starts_with(['.', ':'])
    {
        return None;
    }
    let words = spaced(name);
    let last_word = words.rsplit_once(' ').map(|(_, last)| last);
    let is_type = name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
        && !name.contains('_');
    let is_claimed = || {
        (CLAIMS.is_in(&sentence.prose) || offset == 1 || sentence.text.contains('/'))
            && !OF_A_LIBRARY.is_in(&sentence.prose)
    };
    let is_ours = match qualifiers {
        [package] if layout.go_packages.contains(*package) && is_type => {
            return Some((name.to_owned(), Some((*package).to_owned())));
        }
        [owner] => {
            layout.modules.contains(&spaced(owner))
                && owner.starts_with(char::is_uppercase)
                && is_call
                && last_word.is_some()
        }
        [] if is_type && !is_call => last_word.is_some_and(|last| {
            layout.last_words.get(last).is_some_and(|&files| files >= 3)
                && !listed("error exception", last)
                || is_claimed() && CLAIMS.is_in(&sentence.prose)
        }),
        [] if is_call => last_word.is_some() && is_claimed(),
        [] => {
            name.contains('_')
                && !name.contains(char::is_lowercase)
                && is_claimed()
                && sentence.text.contains('/')
        }
        _ => false,
    };
    is_ours.then(|| (name.to_owned(), None))
}

/// In Go, `pkg.Name` in a snippet can only mean the repository's own package, or a variable named after it.
fn in_go_snippets(layout: &Layout, doc: &Document) -> Vec<Symbol> {
    let mut found = Vec::new();
    for block in doc.markdown.blocks.iter().filter(|block| {
        matches!(&block.kind, Kind::Code(language) if language == "go")
            && block.text.len() <= MAX_SNIPPET_BYTES
    }) {
        let tokens = Tokens::new(&block.text, &go::SYNTAX, 0);
        for at in (2..tokens.len()).filter(|&at| {
            tokens.kind(at) == source::Kind::Word
                && tokens.is_member(at)
                && !tokens.is_member(at - 2)
        }) {
            let (package, name) = (tokens.before(at, 2), tokens.text(at));
            let is_variable = || {
                block.text.contains(&format!("{package} :="))
                    || block.text.contains(&format!("{package}, "))
            };
            if layout.go_packages.contains(package)
                && name.starts_with(char::is_uppercase)
                && !is_placeholder(name)
                && !is_variable()
            {
                let place = Place::line(&doc.path, block.line_at(tokens.offset(at)));
                found.push(Symbol {
                    written: format!("{package}.{name}"),
                    name: name.to_owned(),
                    package: None,
                    place,
                });
            }
        }
    }
    found
}
