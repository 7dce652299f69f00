//! The part of a tool's descriptor that says which instruction files it reads.

use super::file::{ContextFile, Ending, Purpose};
use crate::agents::answer::Defect;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::scanner::Repo;

/// How a skill or subagent is described as one that only reads.
pub static READ_ONLY: Words = Words::new(&[
    "read-only",
    "read only",
    "readonly",
    "never edit*",
    "never modif*",
    "never write*",
    "does not edit",
    "does not modify",
    "without modifying",
    "without editing",
    "只读",
    "不修改",
]);

/// Globs start at the folder that a file governs.
pub struct Instructions {
    /// Files that govern the folder they are in.
    pub main_names: &'static [&'static str],
    pub places: &'static [(&'static str, Purpose)],
    /// Paths or globs that its settings tell it to read.
    pub named_in_settings: fn(&Repo) -> Vec<String>,
    /// Near misses, each with the name that it expects.
    pub misplaced: &'static [(&'static str, &'static str)],
    /// What a file's header needs in each folder.
    pub headers: &'static [(&'static str, Needs)],
    pub header_defect: fn(&ContextFile) -> Option<Defect>,
    /// Why it passes over a main file, among all those found.
    pub passes_over: fn(&Repo, &[ContextFile], &ContextFile) -> Option<WhyUnread>,
    /// `None` where the order and limits of its loading are not known.
    pub loader: Option<Loader>,
    pub subagents: Option<Subagents>,
    pub skills: Option<Skills>,
}

impl Instructions {
    pub const NONE: Instructions = Instructions {
        main_names: &[],
        places: &[],
        named_in_settings: |_| Vec::new(),
        misplaced: &[],
        headers: &[],
        header_defect: |_| None,
        passes_over: |_, _, _| None,
        loader: None,
        subagents: None,
        skills: None,
    };
}

pub enum Needs {
    All(&'static [&'static str]),
    /// The first is the one to suggest.
    OneOf(&'static [&'static str]),
}

type LoadsAtStart = fn(&Document) -> bool;

/// What a tool loads when it starts.
pub struct Loader {
    /// One of these must exist for the tool to count as used here. Empty for a tool that most people have.
    pub used_if: &'static [&'static str],
    /// Looked for in the audited folder and each parent, followed by `named_in_settings`.
    pub names: &'static [&'static str],
    /// Only the first name found in a folder is read.
    pub first_only: bool,
    /// Read when no folder has any of `names`.
    pub fallback: &'static [&'static str],
    /// Its folders of rules, and whether a rule's header makes it load at start.
    pub rules: &'static [(&'static str, LoadsAtStart)],
    pub import_hops: usize,
    /// The most that may follow an import's path.
    pub import_ending: Ending,
    /// Names of files that it loads without their imports.
    pub ignores_imports_of: &'static [&'static str],
    pub drops_comments: bool,
    /// Of two files with the same text it loads one.
    pub drops_copies: bool,
    /// Whether its settings switch a file off.
    pub excludes: fn(&Repo, &str) -> bool,
    pub max_bytes: fn(&Repo) -> usize,
}

impl Loader {
    pub const PLAIN: Loader = Loader {
        used_if: &[],
        names: &[],
        first_only: false,
        fallback: &[],
        rules: &[],
        import_hops: 0,
        import_ending: Ending::AsciiPunctuation,
        ignores_imports_of: &[],
        drops_comments: false,
        drops_copies: false,
        excludes: |_, _| false,
        max_bytes: |_| usize::MAX,
    };
}

pub struct Subagents {
    pub folder: &'static str,
    /// The setting that keeps one from writing.
    pub read_only: &'static str,
    pub in_other_formats: fn(&Repo) -> Vec<Subagent>,
}

impl Subagents {
    pub const fn in_markdown(folder: &'static str, read_only: &'static str) -> Option<Subagents> {
        Some(Subagents {
            folder,
            read_only,
            in_other_formats: |_| Vec::new(),
        })
    }
}

pub struct Skills {
    /// Its own first.
    pub folders: &'static [&'static str],
    /// It also finds `GROUP/NAME/SKILL.md`.
    pub finds_nested: bool,
    /// Why it leaves a skill out of the list that it gives the model.
    pub drops: fn(&Document) -> Option<WhyUnread>,
}

pub struct Subagent {
    pub file: String,
    pub name: String,
    pub description: String,
    pub can_write: bool,
}

pub fn lacking_keys(doc: &Document, keys: &[&str]) -> Option<WhyUnread> {
    let is_unset = |key: &&str| doc.header(key).is_none_or(|value| value.is_empty());
    let keys = keys
        .iter()
        .copied()
        .filter(is_unset)
        .collect::<Vec<_>>()
        .join(", ");
    (!keys.is_empty()).then_some(WhyUnread::HeaderLacks { keys })
}

#[derive(Clone)]
pub enum WhyUnread {
    /// This file takes the place of the AGENTS.md beside it, and does not import it.
    NotImported {
        line: &'static str,
    },
    Overridden {
        by: &'static str,
    },
    /// The tool reads it only if its settings say so.
    NotNamed {
        settings: &'static str,
        snippet: &'static str,
    },
    Misnamed {
        expected: String,
    },
    LinkSavedAsText {
        target: String,
    },
    BrokenLink,
    HeaderLacks {
        keys: String,
    },
    ImportTooDeep,
    /// `line` is the import as the tool would follow it.
    ImportNotFollowed {
        line: String,
    },
    /// None of the files that the tool looks for is here. `name` is the usual one.
    NothingLoaded {
        name: &'static str,
    },
    UnquotedColon,
    DescriptionTooLong {
        most: usize,
    },
    SkillTooDeep,
    /// None of the tools that our settings name looks in its folder.
    SkillElsewhere {
        folder: &'static str,
    },
}
