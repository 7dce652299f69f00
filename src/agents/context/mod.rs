//! The instruction files that agents read, and which tool loads which.

mod loading;
mod unread;

pub use self::loading::Startup;
pub use self::unread::{Unread, WhyUnread};

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::parse::markdown::Kind;
use crate::parse::names::listed;
use crate::parse::prose::word_count;
use crate::parse::{glob, path};
use crate::prose::document::{Document, is_blank};
use crate::scanner::role::{Role, is_prose};
use crate::scanner::{File, Repo};

const MAX_IMPORTS: usize = 100;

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

/// Where tools look, as globs from the folder that a file governs. Sources are in docs/agent-tools.md.
const PLACES: &[(&str, Purpose)] = &[
    (".claude/{CLAUDE,AGENTS}.md", Purpose::Main),
    (".github/copilot-instructions.md", Purpose::Main),
    (
        ".{claude,windsurf,devin,cline}/rules/**/*.md",
        Purpose::Rule,
    ),
    (".cursor/rules/**/*.mdc", Purpose::Rule),
    (".github/instructions/**/*.instructions.md", Purpose::Rule),
    (".clinerules/*.{md,txt}", Purpose::Rule),
    (".kiro/steering/*.md", Purpose::Rule),
    (
        ".{claude,agents,gemini,cursor,github,opencode}/skills/*/SKILL.md",
        Purpose::Skill,
    ),
    (".claude/commands/**/*.md", Purpose::Skill),
    (
        ".{claude,gemini,cursor,github,opencode}/agents/**/*.md",
        Purpose::Subagent,
    ),
];
const MAIN_NAMES: &str = "AGENTS.md CLAUDE.md GEMINI.md QWEN.md AGENT.md AGENTS.override.md CLAUDE.local.md .cursorrules .windsurfrules .clinerules";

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
    fn new(repo: &Repo, doc: Document, purpose: Purpose) -> ContextFile {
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

pub struct Context {
    /// Each real file once, however many links and imports lead to it.
    pub files: Vec<ContextFile>,
    pub startups: Vec<Startup>,
    pub unread: Vec<Unread>,
    /// A main file for the audited folder that exists, but whose text the audit could not get.
    pub skipped: Option<String>,
    scope: String,
}

impl Context {
    pub fn read(repo: &Repo) -> Context {
        let mut found: Vec<(String, String, Purpose)> = Vec::new();
        let listed_files = repo.under("").filter_map(|file| {
            classify(repo, file)
                .map(|(base, purpose)| (file.path.clone(), base.to_owned(), purpose))
        });
        for (path, base, purpose) in listed_files.chain(named_in_settings(repo)) {
            let real = repo
                .real_path(&path)
                .filter(|real| found.iter().all(|(known, ..)| known != real));
            found.extend(real.map(|real| (real, base, purpose)));
        }
        let read = |(path, base, purpose): &(String, String, Purpose)| {
            Some(ContextFile::new(
                repo,
                Document::read(repo, path, base)?,
                *purpose,
            ))
        };
        let mut files: Vec<ContextFile> = found.par_iter().filter_map(read).collect();
        let mut pending: VecDeque<usize> = (0..files.len()).collect();
        while let Some(index) = pending
            .pop_front()
            .filter(|_| files.len() < found.len() + MAX_IMPORTS)
        {
            let base = files[index].doc.base.clone();
            for target in files[index]
                .imports
                .clone()
                .into_iter()
                .filter_map(|import| import.target)
            {
                if is_prose(&target)
                    && files.iter().all(|file| file.doc.path != target)
                    && let Some(imported) = read(&(target, base.clone(), Purpose::Import))
                {
                    pending.push_back(files.len());
                    files.push(imported);
                }
            }
        }
        files.sort_by_key(|file| (file.doc.base.len(), file.purpose as u8));
        let skipped = found.into_iter().find_map(|(file, base, purpose)| {
            let governs = purpose == Purpose::Main && path::is_within(&repo.scope, &base);
            (governs
                && repo.file(&file).is_some_and(|file| file.is_regular())
                && repo.text(&file).is_none())
            .then_some(file)
        });
        let mut context = Context {
            files,
            startups: Vec::new(),
            unread: Vec::new(),
            skipped,
            scope: repo.scope.clone(),
        };
        context.startups = loading::startups(repo, &context);
        context.unread = unread::find(repo, &context);
        context
    }

    pub fn get(&self, repo: &Repo, path: &str) -> Option<&ContextFile> {
        let real = repo.real_path(path)?;
        self.files.iter().find(|file| file.doc.path == real)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &ContextFile> {
        self.files.iter().filter(|file| file.is_instruction())
    }

    /// The files with content that apply to the whole audited folder.
    pub fn governing(&self) -> Vec<&ContextFile> {
        self.instructions()
            .filter(|file| path::is_within(&self.scope, &file.doc.base) && file.has_content())
            .collect()
    }

    /// The file to add a missing part to.
    pub fn main_path(&self) -> String {
        let nearest = self
            .governing()
            .into_iter()
            .filter(|file| file.purpose == Purpose::Main)
            .min_by_key(|file| std::cmp::Reverse(file.doc.base.len()));
        nearest.map_or_else(
            || path::child(&self.scope, "AGENTS.md"),
            |file| file.doc.path.clone(),
        )
    }
}

/// Splits a path at its first hidden folder.
fn split_at_hidden_folder(path: &str) -> Option<(&str, &str)> {
    let at = if path.starts_with('.') {
        0
    } else {
        path.find("/.")? + 1
    };
    Some((path[..at].trim_end_matches('/'), &path[at..]))
}

/// Whether a file in `folder` bears on the audited folder.
fn is_relevant(repo: &Repo, folder: &str) -> bool {
    path::is_within(&repo.scope, folder)
        || path::below(folder, &repo.scope)
            .is_some_and(|inner| Role::of(&format!("{inner}/")).is_own())
}

/// The folder that a file governs, and its purpose, if a tool reads it.
fn classify<'a>(repo: &Repo, file: &'a File) -> Option<(&'a str, Purpose)> {
    if !file.path.ends_with(".md") && !file.path.contains("rules") {
        return None;
    }
    let hidden = split_at_hidden_folder(&file.path);
    let placed = hidden.and_then(|(base, rest)| {
        Some((
            base,
            PLACES
                .iter()
                .find(|(pattern, _)| glob::path_glob(pattern, rest))?
                .1,
        ))
    });
    let in_skill = hidden.is_some_and(|(_, rest)| rest.contains("/skills/"));
    let (base, purpose) = placed.or_else(|| {
        (listed(MAIN_NAMES, file.name()) && !in_skill).then_some((file.folder(), Purpose::Main))
    })?;
    is_relevant(repo, base).then_some((base, purpose))
}

/// Files that Aider, OpenCode, Gemini CLI and Codex are told to read.
fn named_in_settings(repo: &Repo) -> Vec<(String, String, Purpose)> {
    let lists = [
        (".aider.conf.yml", "read"),
        ("opencode.json", "instructions"),
        ("opencode.jsonc", "instructions"),
        (".codex/config.toml", "project_doc_fallback_filenames"),
    ];
    let names = lists.into_iter().flat_map(|(file, key)| {
        repo.data(file).unwrap_or_default()[key]
            .texts()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    });
    let paths = names
        .chain(loading::gemini_names(repo))
        .filter_map(|name| path::join("", &name))
        .flat_map(|pattern| {
            repo.matching(&pattern)
                .into_iter()
                .take(MAX_IMPORTS)
                .map(str::to_owned)
                .collect::<Vec<_>>()
        });
    paths
        .map(|path| (path, String::new(), Purpose::Main))
        .collect()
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
