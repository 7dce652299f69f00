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

/// `@path` outside code. One that names no file counts only if it has an extension, since `@name` is also a person or package.
fn imports(repo: &Repo, doc: &Document) -> Vec<Import> {
    let mut found = Vec::new();
    for sentence in doc
        .sentences
        .iter()
        .filter(|sentence| doc.block(sentence).kind != Kind::Comment)
    {
        for (at, _) in sentence
            .prose
            .match_indices('@')
            .filter(|&(at, _)| at == 0 || sentence.prose[..at].ends_with(char::is_whitespace))
        {
            let word = sentence.prose[at + 1..]
                .split(|c: char| c.is_whitespace() || "，。；：、（）".contains(c))
                .next()
                .unwrap_or("");
            let written = word.trim_end_matches(['.', ',', ';', ':', ')', '!', '?']);
            let written = written.split('#').next().unwrap_or(written);
            let target = [path::parent(&doc.path), &doc.base]
                .into_iter()
                .filter_map(|from| path::join(from, written))
                .find(|target| repo.is_file(target));
            if target.is_some() || is_prose(written) && !written.starts_with(['~', '/']) {
                let line = doc.block(sentence).line_at(sentence.range.start + at);
                found.push(Import {
                    written: written.to_owned(),
                    line,
                    target: target.and_then(|target| repo.real_path(&target)),
                });
            }
        }
    }
    found
}
