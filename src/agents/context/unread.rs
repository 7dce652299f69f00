//! Instruction files that the tool they are meant for does not read.

use std::collections::HashSet;

use super::descriptor::{Needs, WhyUnread, lacking_keys};
use super::file::{ContextFile, Purpose};
use super::find::{is_relevant, split_at_hidden_folder};
use super::loading::Startup;
use super::skills;
use crate::agents::tool::Tool;
use crate::agents::tools::{TOOLS, chosen};
use crate::model::Place;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::{File, Repo};
use crate::sys::git::Mode;

pub struct Unread {
    pub place: Place,
    /// Empty when the cause holds for every tool.
    pub tool: &'static str,
    pub why: WhyUnread,
}

impl Unread {
    pub(super) fn hides_instructions_from(&self, tool: &Tool) -> bool {
        match self.why {
            WhyUnread::LinkSavedAsText { .. } => true,
            WhyUnread::NotImported { .. }
            | WhyUnread::Overridden { .. }
            | WhyUnread::ImportNotFollowed { .. } => self.tool == tool.name,
            _ => false,
        }
    }
}

pub fn find(
    repo: &Repo,
    files: &[ContextFile],
    startups: &[Startup],
    named: &[String],
) -> Vec<Unread> {
    let tools = chosen(named);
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
        let cause = match file.purpose {
            Purpose::Main => passed_over(repo, files, &tools, startups, file),
            Purpose::Skill => skills::dropped(repo, startups, named, &file.doc),
            Purpose::Rule | Purpose::Subagent => bad_header(&tools, &file.doc),
            Purpose::Import => None,
        };
        if let Some((tool, why)) = cause {
            found.push(Unread {
                place: Place::file(&file.doc.path),
                tool,
                why,
            });
        }
    }
    let mut places = HashSet::new();
    for startup in startups {
        let tool = startup.tool.name;
        let imports = startup
            .unfollowed
            .iter()
            .filter(|(place, _)| places.insert(place));
        found.extend(imports.map(|(place, why)| Unread {
            place: place.clone(),
            tool,
            why: why.clone(),
        }));
        let is_wanted = !named.is_empty() || repo.is_file(startup.tool.settings);
        if is_wanted && found.iter().all(|unread| unread.tool != tool) {
            found.extend(nothing_loaded(repo, files, startup));
        }
    }
    found
}

/// The repository has instructions, and this tool gets none of them.
fn nothing_loaded(repo: &Repo, files: &[ContextFile], startup: &Startup) -> Option<Unread> {
    let mut governing = files
        .iter()
        .filter(|file| file.is_instruction() && path::is_within(&repo.scope, &file.doc.base));
    let first = governing.find(|file| startup.cost.lines == 0 && file.has_content())?;
    let instructions = &startup.tool.instructions;
    let has_conditional_rules = !startup.within_reach.is_empty();
    let name = instructions.main_names.first().unwrap_or(&"AGENTS.md");
    (!has_conditional_rules).then(|| Unread {
        place: Place::file(&first.doc.path),
        tool: startup.tool.name,
        why: WhyUnread::NothingLoaded { name },
    })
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

fn passed_over(
    repo: &Repo,
    files: &[ContextFile],
    tools: &[&Tool],
    startups: &[Startup],
    file: &ContextFile,
) -> Option<(&'static str, WhyUnread)> {
    let text = repo.text(&file.doc.path)?.trim();
    let target = path::join(path::parent(&file.doc.path), text);
    if !text.contains(char::is_whitespace) && target.is_some_and(|target| repo.is_file(&target)) {
        return Some((
            "",
            WhyUnread::LinkSavedAsText {
                target: text.to_owned(),
            },
        ));
    }
    tools.iter().find_map(|&tool| {
        let why = (tool.instructions.passes_over)(repo, files, file)?;
        let has_its_own = startups
            .iter()
            .any(|startup| startup.tool == tool && startup.cost.lines > 0);
        let is_excused = has_its_own && matches!(why, WhyUnread::NotNamed { .. });
        (!is_excused).then_some((tool.name, why))
    })
}

fn bad_header(tools: &[&Tool], doc: &Document) -> Option<(&'static str, WhyUnread)> {
    if is_a_note(&doc.path) {
        return None;
    }
    tools.iter().find_map(|tool| {
        let mut headers = tool.instructions.headers.iter();
        let why = match headers.find(|(folder, _)| doc.path.contains(folder))?.1 {
            Needs::All(keys) => lacking_keys(doc, keys),
            Needs::OneOf(keys) if keys.iter().any(|key| doc.header(key).is_some()) => None,
            Needs::OneOf(keys) => lacking_keys(doc, &keys[..1]),
        };
        Some((tool.name, why?))
    })
}
