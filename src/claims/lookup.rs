//! Whether a path that a page names exists.

use unicode_normalization::UnicodeNormalization;

use super::claim::{Claim, Form, Presence};
use crate::parse::names::Names;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::prose::paths::has_known_extension;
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
/// `.env` stands for the file that people make from `.env.example`.
const TEMPLATE_ENDINGS: &[&str] = &[".example", ".sample", ".template", ".dist", ".in"];
const MAX_NAMESAKES: usize = 20;
const MAX_WORDS_NAMING_FOLDERS: usize = 12;

pub fn locate(repo: &Repo, claim: &Claim) -> Presence {
    let spellings = glob::expand_braces(&claim.name);
    if spellings.len() > 1 {
        let each = spellings.into_iter().map(|name| {
            locate(
                repo,
                &Claim {
                    name,
                    ..claim.clone()
                },
            )
        });
        let best = each
            .min_by_key(|&presence| (presence != Presence::Found, presence == Presence::Absent));
        return best.unwrap_or(Presence::Absent);
    }
    if exists(repo, claim) {
        return Presence::Found;
    }
    let tail = claim.trimmed();
    let mut places: Vec<String> = claim.candidates().collect();
    if !claim.is_exact() {
        places.extend(parents(repo, tail).map(|parent| path::child(parent, path::name(tail))));
    }
    let leaves_repository = claim
        .bases
        .first()
        .is_some_and(|base| path::join(base, tail).is_none());
    if leaves_repository
        || runs_through_a_file(repo, claim)
        || places.iter().any(|place| repo.is_out_of_sight(place))
    {
        Presence::OutOfSight
    } else if places.iter().any(|place| is_ignored(repo, place)) {
        Presence::Ignored
    } else if is_made_by_tools(repo, tail) {
        Presence::MadeByTools
    } else {
        Presence::Absent
    }
}

fn exists(repo: &Repo, claim: &Claim) -> bool {
    if claim.is_glob() {
        return matches_glob(repo, claim);
    }
    let tail = claim.trimmed();
    let has_template = || {
        TEMPLATE_ENDINGS
            .iter()
            .any(|ending| has_tail(repo, &format!("{tail}{ending}")))
    };
    let mut spellings = unicode_forms(tail);
    // Chat tools mark a file with `@`, which people also put before its name alone.
    spellings.extend(tail.contains("/@").then(|| tail.replace("/@", "/")));
    claim
        .candidates()
        .flat_map(|place| unicode_forms(&place))
        .any(|place| repo.exists(&place))
        || !claim.is_exact() && spellings.iter().any(|tail| has_tail(repo, tail))
        || has_template()
        || is_module(repo, claim)
        || is_spelt_for_any_case(claim) && in_other_case(repo, claim).is_some()
}

/// Backslashes spell a Windows path or a PHP namespace, and neither minds the letter case of a folder.
fn is_spelt_for_any_case(claim: &Claim) -> bool {
    claim.form != Form::Link && claim.written.contains('\\')
}

/// Nothing lies below a file, so `*.c/*.h` is two names, and a tree drawn below a page is no layout.
fn runs_through_a_file(repo: &Repo, claim: &Claim) -> bool {
    let is_a_file = |folder: &str| {
        glob::has_wildcard(folder) || repo.ending_with(folder).any(|path| repo.is_file(path))
    };
    let mut folders = path::ancestors(path::parent(claim.trimmed()));
    claim.form != Form::Link
        && folders.any(|folder| has_known_extension(folder) && is_a_file(folder))
}

/// In running text, `views/models/` may be two folders that stand side by side.
pub fn joins_neighbours(repo: &Repo, claim: &Claim) -> bool {
    let Some((first, others)) = claim.trimmed().split_once('/') else {
        return false;
    };
    let has_the_others = |folder: &str| {
        let beside = |name| repo.is_folder(&path::child(path::parent(folder), name));
        repo.is_folder(folder) && others.split('/').all(beside)
    };
    claim.form == Form::Bare && repo.named(first).take(MAX_NAMESAKES).any(has_the_others)
}

/// A pattern for a folder that is kept empty says where such files will go.
pub fn is_for_an_empty_folder(repo: &Repo, claim: &Claim) -> bool {
    let is_kept_empty = |pattern: String| {
        let fixed = path::ancestors(&pattern).find(|folder| !glob::has_wildcard(folder));
        fixed.is_some_and(|folder| {
            repo.is_folder(folder) && repo.under(folder).all(|file| file.name().starts_with('.'))
        })
    };
    claim.is_glob() && claim.candidates().any(is_kept_empty)
}

/// An accent may be one character or two, and a keyboard and a file system often disagree.
fn unicode_forms(path: &str) -> Vec<String> {
    if path.is_ascii() {
        vec![path.to_owned()]
    } else {
        vec![path.to_owned(), path.nfc().collect(), path.nfd().collect()]
    }
}

fn is_ignored(repo: &Repo, place: &str) -> bool {
    repo.is_ignored(&place.replace('*', "x"))
        || place.ends_with('*') && repo.is_ignored(path::parent(place))
}

/// A folder of such a name that the repository does track is no tool's.
fn is_made_by_tools(repo: &Repo, tail: &str) -> bool {
    let mut made = tail
        .split('/')
        .enumerate()
        .filter(|(_, name)| MADE_BY_TOOLS.has(name));
    made.any(|(depth, name)| {
        if depth == 0 {
            !repo.is_folder(name)
        } else {
            !has_tail(repo, name)
        }
    })
}

pub fn has_tail(repo: &Repo, tail: &str) -> bool {
    repo.ending_with(tail)
        .any(|path| path::ends_with(path, tail) && repo.exists(path))
}

/// The folders, anywhere, that could be the parent of a partial path.
pub fn parents<'a>(repo: &'a Repo, tail: &'a str) -> impl Iterator<Item = &'a str> {
    let parent = path::parent(tail);
    repo.ending_with(parent)
        .filter(move |folder| path::ends_with(folder, parent))
        .take(MAX_NAMESAKES)
}

/// `src/util` for `src/util.ts`, `./util.js` as TypeScript imports spell it, `guide.html` as a site serves `guide.md`,
/// and `adr/0007` for `adr/0007-fees.md`.
fn is_module(repo: &Repo, claim: &Claim) -> bool {
    let tail = claim.trimmed();
    let built = match claim.form {
        Form::Link => tail.strip_suffix(".html"),
        _ => tail.strip_suffix(".js").filter(|_| claim.is_exact()),
    };
    let stem = built.unwrap_or(tail);
    if claim.is_folder() || built.is_none() && repo.has_extension(path::extension(tail)) {
        return false;
    }
    let is_a_number = path::name(stem).bytes().all(|byte| byte.is_ascii_digit());
    let is_its_file = |name: &str| {
        name.strip_prefix(path::name(stem)).is_some_and(|rest| {
            rest.starts_with('.') || is_a_number && rest.starts_with(['-', '_'])
        })
    };
    let holds_it = |folder: &str| repo.children(folder).any(|file| is_its_file(file.name()));
    let is_beside_the_page = || {
        claim.is_exact()
            && claim
                .candidates()
                .any(|place| holds_it(path::parent(&place)))
    };
    parents(repo, stem).any(holds_it) || is_beside_the_page()
}

fn matches_glob(repo: &Repo, claim: &Claim) -> bool {
    let from_base = claim
        .candidates()
        .next()
        .filter(|_| claim.name.starts_with("../"));
    let pattern = from_base.as_deref().unwrap_or(claim.trimmed());
    // Brackets may be a class of characters or part of a route's name.
    let matches = |pattern: &str| first_match(pattern, repo.all_paths()).is_some();
    // A module is named without its extension.
    let may_be_modules = !claim.is_folder() && !path::name(pattern).contains('.');
    pattern.contains('[') || matches(pattern) || may_be_modules && matches(&format!("{pattern}.*"))
}

/// The first of `paths` that ends with a match of `pattern`, or lies below one.
pub fn first_match<'a>(pattern: &str, mut paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let anywhere = format!("**/{pattern}/**");
    let literal = pattern
        .split(['*', '?', '/', '{', '}', ','])
        .max_by_key(|piece| piece.len());
    let finder =
        memchr::memmem::Finder::new(literal.filter(|_| !pattern.contains('{')).unwrap_or(""));
    paths.find(|path| finder.find(path.as_bytes()).is_some() && glob::path_glob(&anywhere, path))
}

/// The path that differs from the claim in letter case alone.
pub fn in_other_case<'a>(repo: &'a Repo, claim: &Claim) -> Option<&'a str> {
    let in_full = |place: String| {
        let mut found = repo.ending_with(&place);
        found.find(|path| path.len() == place.len() && repo.exists(path))
    };
    let by_its_end = || {
        repo.ending_with(claim.trimmed())
            .find(|path| repo.exists(path))
    };
    claim
        .candidates()
        .find_map(in_full)
        .or_else(|| by_its_end().filter(|_| !claim.is_exact()))
}

/// The document's own folders, then those that the block, its introductions and its headings name.
pub fn bases_for(repo: &Repo, doc: &Document, index: usize) -> Vec<String> {
    let block = &doc.markdown.blocks[index];
    let mut bases = vec![
        doc.base.clone(),
        path::parent(&doc.path).to_owned(),
        String::new(),
    ];
    let surroundings = std::iter::once(block)
        .chain(doc.markdown.introductions(index))
        .chain(doc.markdown.headings(block));
    for around in surroundings {
        let words = around
            .text
            .split(|c: char| c.is_whitespace() || "`()（）:：,".contains(c));
        let may_be_a_folder =
            |word: &&str| word.contains('/') || around.is_heading() && !word.is_empty();
        for word in words.filter(may_be_a_folder).take(MAX_WORDS_NAMING_FOLDERS) {
            for folder in [doc.base.as_str(), ""]
                .into_iter()
                .filter_map(|base| path::join(base, word.trim_start_matches('/')))
            {
                if !bases.contains(&folder) && repo.is_folder(&folder) {
                    bases.push(folder);
                }
            }
        }
    }
    bases.dedup();
    bases
}
