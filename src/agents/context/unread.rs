//! Instruction files that the tool they are meant for does not read.

use std::collections::HashSet;

use super::{Context, ContextFile, Purpose, is_relevant, split_at_hidden_folder};
use crate::model::Place;
use crate::parse::names::listed;
use crate::parse::{glob, path};
use crate::scanner::{File, Repo};
use crate::sys::git::Mode;

/// Near misses, as globs from the governed folder, with the name that the tool expects.
const MISPLACED: [(&str, &str); 5] = [
    (".cursor/rules/**/*.md", "{stem}.mdc"),
    (".claude/skills/*.md", "{stem}/SKILL.md"),
    (".{claude,agents}/skills/*/{skill,Skill}.md", "SKILL.md"),
    (
        ".github/{copilot_instructions,copilot-instruction,Copilot-Instructions}.md",
        "copilot-instructions.md",
    ),
    (".github/instructions/*.md", "{stem}.instructions.md"),
];
/// Header keys without which the tool skips the file.
const REQUIRED_KEYS: [(&str, &str); 4] = [
    (".claude/agents/", "name description"),
    (".gemini/agents/", "name description"),
    (".github/agents/", "description"),
    (".agents/skills/", "name description"),
];
/// Rules load by themselves only with one of these keys.
const TRIGGER_KEYS: [(&str, &str); 2] = [
    (".cursor/rules/", "alwaysApply globs description"),
    (".github/instructions/", "applyTo description"),
];

pub struct Unread {
    pub place: Place,
    pub why: WhyUnread,
}

pub enum WhyUnread {
    /// CLAUDE.md stands here and does not import the AGENTS.md beside it.
    NotImported,
    /// AGENTS.override.md stands beside it.
    Overridden,
    NotNamedForGemini,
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
    ImportTooDeep {
        tool: &'static str,
    },
}

pub fn find(repo: &Repo, context: &Context) -> Vec<Unread> {
    let by_name = repo.under("").filter_map(|file| {
        Some(Unread {
            place: Place::file(&file.path),
            why: by_name(repo, file)?,
        })
    });
    let by_content = context.files.iter().filter_map(|file| {
        Some(Unread {
            place: Place::file(&file.doc.path),
            why: by_content(repo, context, file)?,
        })
    });
    let too_deep = context.startups.iter().flat_map(|startup| {
        startup.too_deep.iter().map(|place| Unread {
            place: place.clone(),
            why: WhyUnread::ImportTooDeep {
                tool: startup.cost.tool,
            },
        })
    });
    by_name.chain(by_content).chain(too_deep).collect()
}

fn by_name(repo: &Repo, file: &File) -> Option<WhyUnread> {
    let name = file.name();
    if !path::extension(name).eq_ignore_ascii_case("md") {
        return None;
    } else if let Some(expected) = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
        .into_iter()
        .find(|expected| expected.eq_ignore_ascii_case(name))
    {
        if name == expected {
            let leads_inside = repo
                .link_target(file)
                .and_then(|target| path::join(file.folder(), &target))
                .is_some();
            return (file.mode == Mode::Symlink
                && leads_inside
                && !repo.is_file(&file.path)
                && is_relevant(repo, file.folder()))
            .then_some(WhyUnread::BrokenLink);
        }
        // Deeper down, `agents.md` is more likely a page about agents.
        let is_at_top = path::is_within(&repo.scope, file.folder())
            && !repo.exists(&path::child(file.folder(), expected));
        return is_at_top.then(|| WhyUnread::Misnamed {
            expected: expected.to_owned(),
        });
    }
    let (base, rest) = split_at_hidden_folder(&file.path)?;
    let (_, expected) = MISPLACED
        .iter()
        .find(|(pattern, _)| glob::path_glob(pattern, rest))?;
    let is_right = name.ends_with(".instructions.md")
        || listed("readme index rule", &path::stem(name).to_lowercase());
    (!is_right && is_relevant(repo, base)).then(|| WhyUnread::Misnamed {
        expected: expected.replace("{stem}", path::stem(name)),
    })
}

fn by_content(repo: &Repo, context: &Context, file: &ContextFile) -> Option<WhyUnread> {
    let doc = &file.doc;
    let text = repo.text(&doc.path)?;
    let beside = |name: &str| path::child(&doc.base, name);
    if file.purpose != Purpose::Main {
        return bad_header(file);
    } else if !text.trim().contains(char::is_whitespace)
        && path::join(path::parent(&doc.path), text.trim())
            .is_some_and(|target| repo.is_file(&target))
    {
        return Some(WhyUnread::LinkSavedAsText {
            target: text.trim().to_owned(),
        });
    }
    match path::name(&doc.path) {
        "CLAUDE.md" => {
            let agents = context
                .get(repo, &beside("AGENTS.md"))
                .filter(|agents| agents.has_content() && agents.doc.path != doc.path)?;
            let own_lines: HashSet<&str> = text.lines().collect();
            let theirs = repo.text(&agents.doc.path)?;
            let (shared, rest): (Vec<&str>, Vec<&str>) = theirs
                .lines()
                .filter(|line| line.len() > 20)
                .partition(|line| own_lines.contains(line));
            let is_pointer = theirs.contains("CLAUDE.md") && rest.len() < 6;
            let mut siblings = ["CLAUDE.md", ".claude/CLAUDE.md"]
                .into_iter()
                .filter_map(|name| context.get(repo, &beside(name)));
            let is_loaded = siblings.any(|sibling| {
                sibling.doc.path == agents.doc.path
                    || imports(context, sibling, &agents.doc.path, 4)
            });
            (!is_loaded && shared.len() <= rest.len() && !is_pointer)
                .then_some(WhyUnread::NotImported)
        }
        "AGENTS.md"
            if repo
                .text(&beside("AGENTS.override.md"))
                .is_some_and(|text| !text.trim().is_empty()) =>
        {
            Some(WhyUnread::Overridden)
        }
        "AGENTS.md"
            if doc.base.is_empty()
                && repo.is_file(".gemini/settings.json")
                && context
                    .startups
                    .iter()
                    .all(|startup| startup.cost.tool != "Gemini CLI") =>
        {
            Some(WhyUnread::NotNamedForGemini)
        }
        _ => None,
    }
}

fn imports(context: &Context, file: &ContextFile, wanted: &str, hops: usize) -> bool {
    let mut targets = file
        .imports
        .iter()
        .filter_map(|import| import.target.as_deref())
        .take(20);
    hops > 0
        && targets.any(|target| {
            target == wanted
                || context
                    .files
                    .iter()
                    .any(|next| next.doc.path == target && imports(context, next, wanted, hops - 1))
        })
}

fn bad_header(file: &ContextFile) -> Option<WhyUnread> {
    let doc = &file.doc;
    let keys_for = |table: &[(&str, &'static str)]| {
        table
            .iter()
            .find(|(folder, _)| doc.path.contains(folder))
            .map(|&(_, keys)| keys)
    };
    let lacks = |key: &&str| doc.header(key).is_none_or(|value| value.is_empty());
    // Notes are often kept beside subagents.
    if file.purpose == Purpose::Import
        || listed("readme index", &path::stem(&doc.path).to_lowercase())
    {
        return None;
    }
    let absent: Vec<&str> = match (keys_for(&REQUIRED_KEYS), keys_for(&TRIGGER_KEYS)) {
        (Some(keys), _) => keys.split(' ').filter(lacks).collect(),
        (_, Some(keys)) if keys.split(' ').all(|key| doc.header(key).is_none()) => {
            keys.split(' ').take(1).collect()
        }
        _ => Vec::new(),
    };
    (!absent.is_empty()).then(|| WhyUnread::HeaderLacks {
        keys: absent.join(", "),
    })
}
