//! One instruction file and its imports.

use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::prose::document::{Document, is_blank};
use crate::scanner::Repo;
use crate::scanner::role::is_prose;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Loaded whole, such as AGENTS.md.
    Main,
    /// One of a folder of rules.
    Rule,
    Import,
    /// Loaded only when it is called on.
    Skill,
    Subagent,
}

pub struct ContextFile {
    pub doc: Document,
    pub purpose: Purpose,
    pub imports: Vec<Import>,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub written: String,
    pub line: usize,
    pub target: Option<String>,
    /// The path leads there from the importing file, which is how tools read it, and not only from the project's folder.
    pub is_from_its_file: bool,
    pub ending: Ending,
}

/// What stands between an import's path and the next space. Ordered from what most tools accept to what none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Nothing,
    AsciiPunctuation,
    WidePunctuation,
}

impl ContextFile {
    pub(super) fn new(repo: &Repo, doc: Document, purpose: Purpose) -> ContextFile {
        let imports = if matches!(purpose, Purpose::Skill | Purpose::Subagent) {
            Vec::new()
        } else {
            imports(repo, &doc)
        };
        ContextFile {
            doc,
            purpose,
            imports,
        }
    }

    /// It instructs every task in its folder, unlike a skill or subagent.
    pub fn is_instruction(&self) -> bool {
        matches!(
            self.purpose,
            Purpose::Main | Purpose::Rule | Purpose::Import
        )
    }

    pub fn has_content(&self) -> bool {
        let said = self
            .doc
            .prose()
            .filter(|sentence| !is_blank(&sentence.text) && !sentence.text.starts_with('@'));
        let has_code = self
            .doc
            .markdown
            .blocks
            .iter()
            .any(|block| block.is_code() && !block.text.trim().is_empty());
        has_code
            || said
                .map(|sentence| word_count(&sentence.text))
                .sum::<usize>()
                >= 3
    }
}

/// The file that `path` leads to.
pub fn file_at<'a>(repo: &Repo, files: &'a [ContextFile], path: &str) -> Option<&'a ContextFile> {
    let real = repo.real_path(path)?;
    files.iter().find(|file| file.doc.path == real)
}

/// `@path` outside code.
fn imports(repo: &Repo, doc: &Document) -> Vec<Import> {
    let mut found = Vec::new();
    for sentence in &doc.sentences {
        let (block, prose) = (doc.block(sentence), &sentence.prose);
        let starts = prose
            .match_indices('@')
            .map(|(at, _)| at)
            .filter(|_| block.kind != Kind::Comment);
        for at in starts.filter(|&at| at == 0 || prose[..at].ends_with(char::is_whitespace)) {
            let word = prose[at + 1..]
                .split(char::is_whitespace)
                .next()
                .unwrap_or("");
            found.extend(import(
                repo,
                doc,
                word,
                block.line_at(sentence.range.start + at),
            ));
        }
    }
    found
}

/// A word that names no file counts only if it has an extension, since `@name` is also a person or package.
fn import(repo: &Repo, doc: &Document, word: &str, line: usize) -> Option<Import> {
    let narrow = word
        .split(['，', '。', '；', '：', '、', '（', '）'])
        .next()?;
    let written = narrow
        .trim_end_matches(['.', ',', ';', ':', ')', '!', '?'])
        .split('#')
        .next()?;
    let ending = match written.len() {
        _ if narrow != word => Ending::WidePunctuation,
        length if length < word.len() => Ending::AsciiPunctuation,
        _ => Ending::Nothing,
    };
    let from = |folder: &str| path::join(folder, written).filter(|target| repo.is_file(target));
    let beside = from(path::parent(&doc.path));
    let target = beside.clone().or_else(|| from(&doc.base));
    let is_a_local_page = is_prose(written) && !written.starts_with(['~', '/']);
    (target.is_some() || is_a_local_page).then(|| Import {
        written: written.to_owned(),
        line,
        target: target.and_then(|target| repo.real_path(&target)),
        is_from_its_file: beside.is_some(),
        ending,
    })
}
