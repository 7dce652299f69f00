//! Instruction files that the tool they are meant for does not read.

use super::descriptor::{Needs, WhyUnread};
use super::file::{ContextFile, Purpose};
use super::find::{is_relevant, split_at_hidden_folder};
use super::loading::Startup;
use crate::agents::tools::TOOLS;
use crate::model::Place;
use crate::parse::{glob, path};
use crate::scanner::{File, Repo};
use crate::sys::git::Mode;

pub struct Unread {
    pub place: Place,
    /// Empty when the cause holds for every tool.
    pub tool: &'static str,
    pub why: WhyUnread,
}

pub fn find(repo: &Repo, files: &[ContextFile], startups: &[Startup]) -> Vec<Unread> {
    let mut found = Vec::new();
    for file in repo.under("") {
        if let Some(why) = by_name(repo, file) {
            found.push(Unread {
                place: Place::file(&file.path),
                tool: "",
                why,
            });
        }
    }
    for file in files {
        if let Some((tool, why)) = by_content(repo, files, startups, file) {
            found.push(Unread {
                place: Place::file(&file.doc.path),
                tool,
                why,
            });
        }
    }
    for startup in startups {
        found.extend(startup.too_deep.iter().map(|place| Unread {
            place: place.clone(),
            tool: startup.cost.tool,
            why: WhyUnread::ImportTooDeep,
        }));
    }
    found
}

fn by_name(repo: &Repo, file: &File) -> Option<WhyUnread> {
    let name = file.name();
    if !path::extension(name).eq_ignore_ascii_case("md") {
        return None;
    }
    let modelled = TOOLS
        .iter()
        .filter(|tool| tool.instructions.loader.is_some());
    let mut usual_names = modelled.filter_map(|tool| tool.instructions.main_names.first());
    match usual_names.find(|usual| usual.eq_ignore_ascii_case(name)) {
        Some(&usual) if usual == name => {
            is_broken_link(repo, file).then_some(WhyUnread::BrokenLink)
        }
        Some(&usual) => {
            // Deeper down, `agents.md` is more likely a page about agents.
            let is_at_top = path::is_within(&repo.scope, file.folder());
            let is_alone = !repo.exists(&path::child(file.folder(), usual));
            (is_at_top && is_alone).then(|| WhyUnread::Misnamed {
                expected: usual.to_owned(),
            })
        }
        None => misplaced(repo, file),
    }
}

fn is_broken_link(repo: &Repo, file: &File) -> bool {
    if file.mode != Mode::Symlink || repo.is_file(&file.path) {
        return false;
    }
    let inside = repo
        .link_target(file)
        .and_then(|target| path::join(file.folder(), &target));
    inside.is_some() && is_relevant(repo, file.folder())
}

fn misplaced(repo: &Repo, file: &File) -> Option<WhyUnread> {
    let (base, rest) = split_at_hidden_folder(&file.path)?;
    let mut near_misses = TOOLS.iter().flat_map(|tool| tool.instructions.misplaced);
    let (_, expected) = near_misses.find(|(pattern, _)| glob::path_glob(pattern, rest))?;
    let stem = path::stem(rest);
    let is_right = rest.ends_with(".instructions.md") || stem.eq_ignore_ascii_case("rule");
    if is_right || is_a_note(rest) || !is_relevant(repo, base) {
        return None;
    }
    Some(WhyUnread::Misnamed {
        expected: expected.replace("{stem}", stem),
    })
}

/// Notes for people are often kept beside rules and subagents.
fn is_a_note(file: &str) -> bool {
    matches!(path::stem(file).to_lowercase().as_str(), "readme" | "index")
}

fn by_content(
    repo: &Repo,
    files: &[ContextFile],
    startups: &[Startup],
    file: &ContextFile,
) -> Option<(&'static str, WhyUnread)> {
    let text = repo.text(&file.doc.path)?.trim();
    if file.purpose != Purpose::Main {
        return bad_header(file);
    }
    let target = path::join(path::parent(&file.doc.path), text);
    if !text.contains(char::is_whitespace) && target.is_some_and(|target| repo.is_file(&target)) {
        return Some((
            "",
            WhyUnread::LinkSavedAsText {
                target: text.to_owned(),
            },
        ));
    }
    TOOLS.iter().find_map(|tool| {
        let why = (tool.instructions.passes_over)(repo, files, file)?;
        let has_its_own = startups
            .iter()
            .any(|startup| startup.cost.tool == tool.name);
        let is_excused = has_its_own && matches!(why, WhyUnread::NotNamed { .. });
        (!is_excused).then_some((tool.name, why))
    })
}

fn bad_header(file: &ContextFile) -> Option<(&'static str, WhyUnread)> {
    let doc = &file.doc;
    if file.purpose == Purpose::Import || is_a_note(&doc.path) {
        return None;
    }
    let is_unset = |key: &&str| doc.header(key).is_none_or(|value| value.is_empty());
    TOOLS.iter().find_map(|tool| {
        let mut headers = tool.instructions.headers.iter();
        let absent: Vec<&str> = match headers.find(|(folder, _)| doc.path.contains(folder))?.1 {
            Needs::All(keys) => keys.iter().copied().filter(is_unset).collect(),
            Needs::OneOf(keys) if keys.iter().all(|key| doc.header(key).is_none()) => vec![keys[0]],
            Needs::OneOf(_) => Vec::new(),
        };
        let keys = absent.join(", ");
        (!keys.is_empty()).then_some((tool.name, WhyUnread::HeaderLacks { keys }))
    })
}
