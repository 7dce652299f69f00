//! Which absent paths are dead. History is the best evidence, then the tree, then the wording.

use super::lookup::{has_tail, parents, telling_part};
use super::mention::{Form, Mention, Stance};
use super::mentions::Mentions;
use crate::parse::names::listed;
use crate::parse::{glob, path};
use crate::prose::paths::{has_known_extension, is_placeholder};
use crate::scanner::history::{self, Removal};
use crate::scanner::{Repo, role};

/// Names that stand for a kind of file as often as for one file.
const GENERIC_NAMES: &str = "AGENTS.md CLAUDE.md GEMINI.md CLAUDE.local.md SKILL.md README.md CHANGELOG.md MEMORY.md PLAN.md TODO.md index.ts index.js \
    index.tsx index.html index.md __init__.py conftest.py setup.py mod.rs lib.rs main.rs build.rs main.go page.tsx layout.tsx route.ts";

const SOURCE_FOLDERS: &str = "src lib app internal pkg packages crates";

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

pub fn dead(repo: &Repo, mentions: &Mentions, in_code: &dyn Fn(&str) -> bool) -> Vec<Dead> {
    let absent: Vec<&Mention> = mentions
        .absent
        .iter()
        .filter(|mention| mention.stance > Stance::Denied)
        .collect();
    let worth_asking = absent.iter().filter(|mention| {
        (mention.stance >= Stance::Neutral
            || mention.path.contains('/') && has_known_extension(&mention.path))
            && is_file_or_folder(mention)
            && !glob::has_wildcard(&mention.path)
    });
    let mut asked: Vec<String> = worth_asking
        .flat_map(|mention| mention.candidates())
        .filter(|path| !path.is_empty())
        .take(300)
        .collect();
    asked.sort();
    asked.dedup();
    let removals = if absent.is_empty() {
        Vec::new()
    } else {
        history::removals(repo, &asked)
    };
    let judge = |mention: &&Mention| {
        let cause = from_history(repo, mention, &removals)
            .or_else(|| from_the_tree(repo, in_code, mention))?;
        Some(Dead {
            mention: (*mention).clone(),
            cause,
        })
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
        && (mention.stance < Stance::Neutral
            || listed(GENERIC_NAMES, tail) && mention.form != Form::Link)
        || !is_file_or_folder(mention)
    {
        return None;
    }
    // An example counts only if it was this very file, or if this very change removes it.
    let trusted = removals.iter().filter(|removal| {
        removal.is_staged || mention.stance >= Stance::Neutral || candidates.contains(&removal.path)
    });
    let (removal, old) = trusted.into_iter().find_map(|removal| {
        let old = path::ancestors(&removal.path).find(|old| {
            !old.is_empty()
                && (candidates.iter().any(|path| path == old)
                    || !mention.is_exact() && path::ends_with(old, tail))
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

/// The one path of the same name, if it looks like the same thing moved up, down or across.
fn namesake(repo: &Repo, tail: &str) -> Option<String> {
    let is_within = |short: &str, long: &str| {
        short
            .split('/')
            .all(|name| long.split('/').any(|other| other == name))
    };
    let is_alike = |other: &str| {
        is_within(tail, other)
            || path::name(path::parent(tail)) == path::name(path::parent(other))
            || other.matches('/').count() > 1 && is_within(other, tail)
    };
    let mut same = repo.named(path::name(tail)).filter(|other| {
        role::Role::of(other).is_own()
            && is_alike(other)
            && repo.exists(other)
            && !listed(GENERIC_NAMES, path::name(other))
    });
    same.next()
        .filter(|_| same.next().is_none())
        .map(str::to_owned)
}

/// Such as `Node.js`.
fn is_product_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.ends_with(".js")
        || listed("coverage.py web.py discord.py sql.js video.js", name)
}

fn from_the_tree(repo: &Repo, in_code: &dyn Fn(&str) -> bool, mention: &Mention) -> Option<Cause> {
    let tail = mention.trimmed();
    if mention.stance < Stance::Hedged
        || mention.form != Form::Link && is_placeholder(&unknown_part(repo, tail))
    {
        return None;
    }
    let lower = tail.to_lowercase();
    let other_case = repo
        .named(path::name(tail))
        .find(|path| path::ends_with(&path.to_lowercase(), &lower) && !path::ends_with(path, tail));
    let is_clearly_a_path = match mention.form {
        Form::Link => true,
        Form::Bare => tail.contains('/') && has_known_extension(tail),
        _ => tail.contains('/') || mention.stance == Stance::Pointed && !is_product_name(tail),
    };
    if let Some(real) = other_case.filter(|real| is_clearly_a_path && role::Role::of(real).is_own())
    {
        return Some(Cause::WrongCase(real.to_owned()));
    }
    is_surely_meant(repo, in_code, mention)
        .then(|| namesake(repo, tail).map_or(Cause::Absent, Cause::Elsewhere))
}

/// What follows the deepest folder that exists.
fn unknown_part(repo: &Repo, tail: &str) -> String {
    let known = path::ancestors(path::parent(tail))
        .find(|folder| folder.is_empty() || has_tail(repo, folder))
        .unwrap_or("");
    tail[known.len()..].to_owned()
}

fn is_surely_meant(repo: &Repo, in_code: &dyn Fn(&str) -> bool, mention: &Mention) -> bool {
    let tail = mention.trimmed();
    let (first, name) = (tail.split('/').next().unwrap_or(""), path::name(tail));
    let is_pointed = mention.stance == Stance::Pointed;
    let is_folder = mention.path.ends_with('/');
    let is_written_by_hand = role::is_code(tail) || listed("md mdx rst", path::extension(tail));
    let starts_in_a_folder = tail.contains('/')
        && mention
            .bases
            .iter()
            .any(|base| path::join(base, first).is_some_and(|folder| repo.is_folder(&folder)));
    let has_parent = tail.contains('/') && parents(repo, tail).next().is_some();
    // Code that names a file is likely to make it, or to read it from somewhere else.
    let is_unknown_to_code = || !in_code(telling_part(&mention.path));
    let has_this_kind = || {
        is_folder
            || repo
                .all_paths()
                .any(|path| path::extension(path) == path::extension(tail))
    };
    let is_among_source = || {
        tail.split('/').any(|folder| listed(SOURCE_FOLDERS, folder))
            && has_parent
            && !name.starts_with('.')
    };
    let is_code_span = mention.form == Form::Code;
    let is_in_tool_folder = first.starts_with('.') && !listed(".github .gitlab", first);
    match mention.form {
        Form::Link => true,
        _ if mention.stance == Stance::Hedged => {
            starts_in_a_folder
                && has_parent
                && !is_in_tool_folder
                && !mention.path.starts_with('/')
                && (is_written_by_hand && !glob::has_wildcard(tail)
                    || is_folder && is_among_source())
        }
        _ if mention.path.starts_with('/') => starts_in_a_folder && is_written_by_hand,
        _ if glob::has_wildcard(tail) => {
            starts_in_a_folder && is_written_by_hand && (is_pointed || !name.starts_with("*."))
        }
        Form::Argument => has_parent,
        Form::Node => {
            is_written_by_hand && !is_in_tool_folder
                || is_unknown_to_code()
                || is_folder && is_among_source()
        }
        _ if starts_in_a_folder && role::is_code(tail) => true,
        _ if starts_in_a_folder && is_in_tool_folder => {
            is_pointed && is_written_by_hand && is_unknown_to_code()
        }
        _ if starts_in_a_folder && (is_folder || has_known_extension(tail)) => {
            is_pointed && is_written_by_hand
                || is_folder && is_among_source()
                || is_unknown_to_code()
        }
        // With neither an extension nor a final slash, it may be a branch, a package or a route.
        _ if starts_in_a_folder => {
            is_code_span
                && is_pointed
                && !name.contains('.')
                && (listed(SOURCE_FOLDERS, first) || has_parent && is_unknown_to_code())
        }
        _ if tail.starts_with('.') || listed(GENERIC_NAMES, tail) || !is_pointed => {
            has_parent && role::is_code(tail) && is_unknown_to_code()
        }
        _ if is_folder => {
            is_code_span
                && (is_unknown_to_code() || listed("docs src tests", tail) || name.contains('-'))
        }
        _ => {
            is_written_by_hand
                && (tail.contains('/') || is_code_span && !is_product_name(name))
                && has_this_kind()
                && is_unknown_to_code()
        }
    }
}
