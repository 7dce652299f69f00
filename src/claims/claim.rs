//! A name that a page gives as if it were here.

use super::pages::Rank;
use super::wording::{follows_a_name, precedes_a_name};
use crate::model::Place;
use crate::parse::{glob, path};

/// Names to which a tool or custom gives a meaning wherever they stand.
const CONVENTIONAL_STEMS: &[&str] = &[
    "AGENTS",
    "CLAUDE",
    "GEMINI",
    "SKILL",
    "README",
    "CHANGELOG",
    "MEMORY",
    "PLAN",
    "TODO",
    "index",
    "__init__",
    "conftest",
    "setup",
    "mod",
    "lib",
    "main",
    "build",
    "page",
    "layout",
    "route",
    "package",
    "Dockerfile",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Path,
    Symbol,
    /// The `#heading` of a link.
    Heading,
}

/// How a name is written, which decides how it resolves and how much its absence shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A link or an import.
    Link,
    /// Between backticks.
    Code,
    /// In running text.
    Bare,
    /// A node of a diagram, joined to its parents.
    Node,
    /// An argument of a command.
    Argument,
    /// A qualified name in a block of code.
    Snippet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Found,
    Absent,
    /// Git ignores it, so a clone cannot tell.
    Ignored,
    /// In a folder that tools make, such as `node_modules`.
    MadeByTools,
    /// In a submodule, outside the repository, or on a page whose headings are generated.
    OutOfSight,
}

/// One list, one column of a table, or the children of one node of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Series {
    pub first_block: usize,
    pub branch: usize,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub named: Named,
    pub form: Form,
    pub written: String,
    /// A path with `/` and no position, a symbol without its arguments, or `page#heading`.
    pub name: String,
    pub place: Place,
    /// Indexes of its page, and of its block there.
    pub page: usize,
    pub block: usize,
    pub rank: Rank,
    /// The folders that a path may be relative to, likeliest first.
    pub bases: Vec<String>,
    /// What it is an entry of.
    pub series: Option<Series>,
    /// The first line of the diagram that it is part of.
    pub diagram: Option<usize>,
    /// The words on either side, as far as they could govern it.
    pub before: String,
    pub after: String,
    /// In a diagram, the remark on its folder.
    pub folder_remark: String,
    /// What the file list says. A symbol stays absent until the source has been searched.
    pub presence: Presence,
}

impl Claim {
    /// A link, an import and a `./` path must resolve as written. Any other may be the end of a path.
    pub fn is_exact(&self) -> bool {
        self.form == Form::Link || self.name.starts_with("./") || self.name.starts_with("../")
    }

    /// It stands in a row of names, as in "`a`, `b` or `c`".
    pub fn is_enumerated(&self) -> bool {
        follows_a_name(&self.before) || precedes_a_name(&self.after)
    }

    pub fn is_glob(&self) -> bool {
        glob::has_wildcard(&self.name)
    }

    pub fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }

    pub fn trimmed(&self) -> &str {
        self.name.trim_start_matches("./").trim_matches('/')
    }

    /// The path from the root, for each folder that it may be relative to.
    pub fn candidates(&self) -> impl Iterator<Item = String> {
        let from_root = self.name.starts_with('/').then_some("");
        let bases = from_root
            .into_iter()
            .chain(self.bases.iter().map(String::as_str));
        bases.filter_map(|base| path::join(base, self.trimmed()))
    }

    /// How its page would have to write the path `new`, which is given from the root.
    pub fn respelt_as(&self, new: &str) -> String {
        let is_from_its_page = self.form == Form::Link && !self.written.starts_with("mdc:");
        let from = match self.bases.iter().find(|base| path::is_within(new, base)) {
            _ if self.name.starts_with('/') => "",
            _ if is_from_its_page => path::parent(&self.place.path),
            base => base.map_or("", String::as_str),
        };
        path::relative(new, from)
    }

    pub fn has_conventional_name(&self) -> bool {
        CONVENTIONAL_STEMS.contains(&path::stem(&self.name))
    }

    /// How code would spell the path: a file by its name, and with its parent if that name is a common one.
    pub fn as_code_spells_it(&self) -> &str {
        let trimmed = self.trimmed();
        let cut = trimmed.rmatch_indices('/').nth(usize::from(
            self.is_folder() || self.has_conventional_name(),
        ));
        cut.map_or(trimmed, |(at, _)| &trimmed[at + 1..])
    }
}
