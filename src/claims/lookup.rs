//! Whether a mentioned path exists.

use super::mention::{Form, Mention};
use crate::parse::names::Names;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::Repo;

/// Made by tools, whether or not an ignore file says so.
const MADE_BY_TOOLS: Names = Names::new(&[
    "node_modules",
    "dist",
    "build",
    "target",
    "out",
    ".git",
    ".venv",
    "venv",
    "__pycache__",
    "coverage",
    "htmlcov",
    "tmp",
    "temp",
    "logs",
    "log",
    ".cache",
    ".next",
    "vendor",
    "obj",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Found,
    Absent,
    /// Ignored, generated, in a submodule or outside the repository.
    Unknowable,
}

impl Mention {
    /// A link, an import and a `./` path must resolve as written.
    pub(super) fn is_exact(&self) -> bool {
        self.form == Form::Link || self.path.starts_with("./") || self.path.starts_with("../")
    }

    pub(super) fn trimmed(&self) -> &str {
        self.path.trim_start_matches("./").trim_matches('/')
    }

    /// The path from the root, for each folder that it may be relative to.
    pub(super) fn candidates(&self) -> impl Iterator<Item = String> {
        let from_root = self.path.starts_with('/').then_some("");
        from_root
            .into_iter()
            .chain(self.bases.iter().map(String::as_str))
            .filter_map(|base| path::join(base, self.trimmed()))
    }
}

pub fn locate(repo: &Repo, mention: &Mention) -> Presence {
    let spellings = glob::expand_braces(&mention.path);
    if spellings.len() > 1 {
        let each: Vec<Presence> = spellings
            .into_iter()
            .map(|path| {
                locate(
                    repo,
                    &Mention {
                        path,
                        ..mention.clone()
                    },
                )
            })
            .collect();
        return [Presence::Found, Presence::Unknowable]
            .into_iter()
            .find(|found| each.contains(found))
            .unwrap_or(Presence::Absent);
    }
    let tail = mention.trimmed();
    let is_found = if glob::has_wildcard(tail) {
        matches_glob(repo, mention)
    } else {
        mention.candidates().any(|path| repo.exists(&path))
            || !mention.is_exact() && has_tail(repo, tail)
            || is_module(repo, mention)
    };
    let is_hidden = |path: String| {
        repo.is_out_of_sight(&path)
            || repo.is_ignored(&path.replace('*', "x"))
            || path.ends_with('*') && repo.is_ignored(path::parent(&path))
    };
    let is_made = || {
        tail.split('/').enumerate().any(|(at, name)| {
            MADE_BY_TOOLS.has(name)
                && (at == 0 && !repo.is_folder(name) || at > 0 && !has_tail(repo, name))
        })
    };
    let leaves_repository = mention
        .bases
        .first()
        .is_some_and(|base| path::join(base, tail).is_none());
    if is_found {
        Presence::Found
    } else if leaves_repository
        || mention.candidates().any(is_hidden)
        || is_made()
        || !mention.is_exact()
            && parents(repo, tail).any(|parent| is_hidden(path::child(parent, path::name(tail))))
    {
        Presence::Unknowable
    } else {
        Presence::Absent
    }
}

pub fn has_tail(repo: &Repo, tail: &str) -> bool {
    repo.named(path::name(tail))
        .any(|path| path::ends_with(path, tail) && repo.exists(path))
}

/// The folders, anywhere, that could be the parent of a partial path.
pub fn parents<'a>(repo: &'a Repo, tail: &'a str) -> impl Iterator<Item = &'a str> {
    let parent = path::parent(tail);
    repo.named(path::name(parent))
        .filter(move |folder| path::ends_with(folder, parent))
        .take(20)
}

/// `src/util` for `src/util.ts`, or `./util.js` as TypeScript imports spell it.
fn is_module(repo: &Repo, mention: &Mention) -> bool {
    let tail = mention.trimmed();
    let stem = tail
        .strip_suffix(".js")
        .filter(|_| mention.is_exact() && mention.form != Form::Link)
        .unwrap_or(tail);
    let has_stem = |folder: &str| {
        repo.children(folder).any(|file| {
            file.name()
                .strip_prefix(path::name(stem))
                .is_some_and(|rest| rest.starts_with('.'))
        })
    };
    // `.env` stands for the file that people make from `.env.example`.
    let has_template = [".example", ".sample", ".template", ".dist", ".in"]
        .iter()
        .any(|suffix| has_tail(repo, &format!("{tail}{suffix}")));
    has_template
        || !crate::prose::paths::has_known_extension(stem)
            && !mention.path.ends_with('/')
            && parents(repo, stem).any(has_stem)
}

fn matches_glob(repo: &Repo, mention: &Mention) -> bool {
    let from_base = mention
        .candidates()
        .next()
        .filter(|_| mention.path.starts_with("../"));
    let pattern = from_base.as_deref().unwrap_or(mention.trimmed());
    let anywhere = format!("**/{pattern}/**");
    let literal = pattern
        .split(['*', '?', '/', '[', ']'])
        .max_by_key(|piece| piece.len())
        .unwrap_or("");
    let finder = memchr::memmem::Finder::new(literal);
    pattern.contains('[')
        || repo
            .all_paths()
            .any(|path| finder.find(path.as_bytes()).is_some() && glob::path_glob(&anywhere, path))
}

/// How code would spell the path: a file by its name, and a folder, whose name may be any common word, with its parent.
pub fn telling_part(path: &str) -> &str {
    let trimmed = path.trim_start_matches("./").trim_matches('/');
    let names = if path.ends_with('/') { 1 } else { 0 };
    trimmed
        .rmatch_indices('/')
        .nth(names)
        .map_or(trimmed, |(at, _)| &trimmed[at + 1..])
}

/// The document's own folders, then those that the block, its introductions and its headings name.
pub fn bases_for(repo: &Repo, doc: &Document, index: usize) -> Vec<String> {
    let block = &doc.markdown.blocks[index];
    let mut bases = vec![
        doc.base.clone(),
        path::parent(&doc.path).to_owned(),
        String::new(),
    ];
    for around in std::iter::once(block)
        .chain(doc.markdown.introductions(index))
        .chain(doc.markdown.headings(block))
    {
        let words = around
            .text
            .split(|c: char| c.is_whitespace() || "`()（）:：,".contains(c))
            .filter(|word| word.contains('/') || around.is_heading() && !word.is_empty());
        let folders = words
            .take(12)
            .flat_map(|word| {
                [doc.base.as_str(), ""].map(|base| path::join(base, word.trim_start_matches('/')))
            })
            .flatten();
        bases.extend(
            folders
                .filter(|folder| !bases.contains(folder) && repo.is_folder(folder))
                .collect::<Vec<_>>(),
        );
    }
    bases.dedup();
    bases
}
