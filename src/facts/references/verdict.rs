//! Which absent paths are dead. History is the best evidence, then the tree, then the wording.

use super::extract::has_known_extension;
use super::lookup::{has_tail, parents};
use super::{Form, Mention, Stance, cues};
use crate::facts::Facts;
use crate::facts::history::{self, Removal};
use crate::parse::words::listed;
use crate::parse::{glob, path};
use crate::scanner::{Repo, role};

/// Names that stand for a kind of file as often as for one file.
const GENERIC_NAMES: &str = "AGENTS.md CLAUDE.md GEMINI.md CLAUDE.local.md SKILL.md README.md CHANGELOG.md MEMORY.md PLAN.md TODO.md index.ts index.js \
    index.tsx index.html index.md __init__.py conftest.py setup.py mod.rs lib.rs main.rs build.rs main.go page.tsx layout.tsx route.ts";

#[derive(Clone, Debug)]
pub enum Cause {
    /// Git shows where it went.
    Moved(String),
    Deleted,
    WrongCase(String),
    /// The tree has one path of that name, somewhere else.
    Elsewhere(String),
    Absent,
}

#[derive(Clone, Debug)]
pub struct Dead {
    pub mention: Mention,
    pub cause: Cause,
}

pub fn last_name(path: &str) -> &str {
    path::name(path.trim_end_matches('/'))
}

pub fn dead(facts: &Facts) -> Vec<Dead> {
    let repo = facts.repo;
    let absent: Vec<&Mention> =
        facts.mentions().absent.iter().filter(|mention| mention.stance > Stance::Denied).collect();
    let worth_asking = absent.iter().filter(|mention| {
        mention.stance >= Stance::Neutral && is_file_or_folder(mention) && !glob::has_wildcard(&mention.path)
    });
    let mut asked: Vec<String> =
        worth_asking.flat_map(|mention| mention.candidates()).filter(|path| !path.is_empty()).take(300).collect();
    asked.sort();
    asked.dedup();
    let removals = if absent.is_empty() { Vec::new() } else { history::removals(repo, &asked) };
    let judge = |mention: &&Mention| {
        let cause = from_history(repo, mention, &removals).or_else(|| from_the_tree(facts, mention))?;
        Some(Dead { mention: (*mention).clone(), cause })
    };
    absent.iter().filter_map(judge).collect()
}

fn is_file_or_folder(mention: &Mention) -> bool {
    mention.path.ends_with('/') || has_known_extension(&mention.path) || mention.form != Form::Bare
}

fn from_history(repo: &Repo, mention: &Mention, removals: &[Removal]) -> Option<Cause> {
    let tail = mention.trimmed();
    let candidates: Vec<String> = mention.candidates().collect();
    if candidates.iter().any(|path| repo.file(path).is_some()) {
        return Some(Cause::Deleted);
    } else if !tail.contains('/')
        && (mention.stance < Stance::Neutral || listed(GENERIC_NAMES, tail) && mention.form != Form::Link)
        || !is_file_or_folder(mention)
    {
        return None;
    }
    // For an example, only a removal that this very change makes is worth a word.
    let trusted = removals.iter().filter(|removal| removal.is_staged || mention.stance >= Stance::Neutral);
    let (removal, old) = trusted.into_iter().find_map(|removal| {
        let old = path::ancestors(&removal.path).find(|old| {
            !old.is_empty()
                && (candidates.iter().any(|path| path == old) || !mention.is_exact() && path::ends_with(old, tail))
        })?;
        Some((removal, old))
    })?;
    let moved = removal
        .moved_to
        .as_ref()
        .and_then(|new| new.strip_suffix(&removal.path[old.len()..]))
        .filter(|new| !new.is_empty() && repo.exists(new));
    Some(
        moved
            .map(|new| Cause::Moved(new.to_owned()))
            .or_else(|| namesake(repo, tail).map(Cause::Elsewhere))
            .unwrap_or(Cause::Deleted),
    )
}

fn namesake(repo: &Repo, tail: &str) -> Option<String> {
    let mut same = repo
        .named(path::name(tail))
        .filter(|path| role::Role::of(path).is_own() && repo.exists(path) && !listed(GENERIC_NAMES, path::name(path)));
    same.next().filter(|_| same.next().is_none()).map(str::to_owned)
}

fn from_the_tree(facts: &Facts, mention: &Mention) -> Option<Cause> {
    let (repo, tail) = (facts.repo, mention.trimmed());
    if mention.stance < Stance::Neutral || mention.form != Form::Link && cues::is_placeholder(&unknown_part(repo, tail))
    {
        return None;
    }
    let lower = tail.to_lowercase();
    let other_case = repo
        .named(path::name(tail))
        .find(|path| path::ends_with(&path.to_lowercase(), &lower) && !path::ends_with(path, tail));
    if let Some(real) = other_case.filter(|_| {
        has_known_extension(tail)
            && (tail.contains('/') || mention.form == Form::Link || mention.stance == Stance::Pointed)
            || mention.form != Form::Bare && tail.contains('/')
    }) {
        return Some(Cause::WrongCase(real.to_owned()));
    }
    is_surely_meant(facts, mention).then(|| namesake(repo, tail).map_or(Cause::Absent, Cause::Elsewhere))
}

/// What follows the deepest folder that exists.
fn unknown_part(repo: &Repo, tail: &str) -> String {
    let known =
        path::ancestors(path::parent(tail)).find(|folder| folder.is_empty() || has_tail(repo, folder)).unwrap_or("");
    tail[known.len()..].to_owned()
}

fn is_surely_meant(facts: &Facts, mention: &Mention) -> bool {
    let (repo, tail) = (facts.repo, mention.trimmed());
    let (first, name) = (tail.split('/').next().unwrap_or(""), path::name(tail));
    let is_pointed = mention.stance == Stance::Pointed;
    let is_folder = mention.path.ends_with('/');
    let is_written_by_hand = role::is_code(tail) || listed("md mdx rst", path::extension(tail));
    let starts_in_a_folder = tail.contains('/')
        && mention.bases.iter().any(|base| path::join(base, first).is_some_and(|folder| repo.is_folder(&folder)));
    let has_parent = tail.contains('/') && parents(repo, tail).next().is_some();
    // Code that names a file is likely to make it, or to read it from somewhere else.
    let is_unknown_to_code = || !facts.sweep().mentions(name);
    let has_this_kind = || is_folder || repo.all_paths().any(|path| path::extension(path) == path::extension(tail));
    match mention.form {
        Form::Link => true,
        _ if mention.path.starts_with('/') => starts_in_a_folder && is_written_by_hand,
        _ if glob::has_wildcard(tail) => {
            starts_in_a_folder && is_written_by_hand && !name.starts_with("*.")
                || starts_in_a_folder && is_pointed && is_written_by_hand
        }
        Form::Argument => has_parent,
        Form::Node => {
            is_written_by_hand || is_unknown_to_code() || is_folder && tail.contains('/') && !name.starts_with('.')
        }
        _ if starts_in_a_folder && role::is_code(tail) => true,
        _ if starts_in_a_folder && first.starts_with('.') && !listed(".github .gitlab", first) => {
            is_pointed && is_written_by_hand && is_unknown_to_code()
        }
        _ if starts_in_a_folder && (is_folder || has_known_extension(tail)) => {
            is_written_by_hand && is_pointed || is_unknown_to_code() || is_folder && is_pointed && has_parent
        }
        _ if starts_in_a_folder => {
            mention.form == Form::Code && is_pointed && has_parent && !name.contains('.') && is_unknown_to_code()
                || mention.form == Form::Code
                    && is_pointed
                    && listed("src lib app internal pkg packages crates", first)
                    && !name.contains('.')
        }
        _ if tail.starts_with('.') || listed(GENERIC_NAMES, tail) || !is_pointed => {
            has_parent && role::is_code(tail) && is_unknown_to_code()
        }
        _ if is_folder => {
            mention.form == Form::Code && (is_unknown_to_code() || listed("docs src tests", tail) || name.contains('-'))
        }
        // `Node.js` is a product.
        _ => {
            is_written_by_hand
                && (tail.contains('/')
                    || mention.form == Form::Code && !name.starts_with(char::is_uppercase) | !name.ends_with(".js"))
                && has_this_kind()
                && is_unknown_to_code()
        }
    }
}
