//! What each tool loads when it starts in the audited folder.

use std::collections::{HashSet, VecDeque};

use super::descriptor::{Loader, WhyUnread};
use super::file::{ContextFile, Purpose, file_at};
use crate::agents::tool::Tool;
use crate::agents::tools::chosen;
use crate::model::{ContextCost, Place};
use crate::parse::lines::line_at;
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::text::estimated_tokens;
use crate::scanner::Repo;
use crate::scanner::role::is_prose;

pub struct Startup {
    pub tool: &'static Tool,
    pub cost: ContextCost,
    pub largest_file: String,
    /// Where the tool stops reading, and its limit in bytes.
    pub cut: Option<(Place, usize)>,
    /// Imports that the tool does not follow, of files that it gets in no other way.
    pub(super) unfollowed: Vec<(Place, WhyUnread)>,
    /// The files that it loads, or that a task can lead it to.
    pub within_reach: HashSet<String>,
    /// It must get each part of the context itself.
    pub(super) is_judged_alone: bool,
}

/// For the tools that `named` lists, or else those in use here. One may load nothing.
pub fn startups(repo: &Repo, files: &[ContextFile], named: &[String]) -> Vec<Startup> {
    let of_tool = |tool: &'static Tool| {
        let loader = tool.instructions.loader.as_ref()?;
        let is_used =
            loader.used_if.is_empty() || loader.used_if.iter().any(|mark| repo.exists(mark));
        (is_used || !named.is_empty()).then(|| load(repo, files, tool, loader))
    };
    chosen(named).into_iter().filter_map(of_tool).collect()
}

/// The files that it opens by itself, outermost first.
fn entry_points(repo: &Repo, files: &[ContextFile], tool: &Tool, loader: &Loader) -> Vec<String> {
    let mut folders: Vec<&str> = repo.scope_and_parents().collect();
    folders.reverse();
    let per_folder = if loader.first_only { 1 } else { usize::MAX };
    let present = |names: &[&str]| {
        let mut found = Vec::new();
        for folder in &folders {
            let paths = names.iter().map(|name| path::child(folder, name));
            let with_text =
                paths.filter(|path| repo.text(path).is_some_and(|text| !text.is_empty()));
            found.extend(with_text.take(per_folder));
        }
        found
    };
    let named = (tool.instructions.named_in_settings)(repo);
    let names = loader
        .names
        .iter()
        .copied()
        .chain(named.iter().map(String::as_str));
    let mut found = present(&names.collect::<Vec<_>>());
    if found.is_empty() {
        found = present(loader.fallback);
    }
    for (folder, loads_at_start) in loader.rules {
        let is_inside = |file: &str| {
            folders
                .iter()
                .any(|base| path::is_within(file, &path::child(base, folder)))
        };
        let rules = files.iter().filter(|file| file.purpose == Purpose::Rule);
        let loaded = rules.filter(|rule| is_inside(&rule.doc.path) && loads_at_start(&rule.doc));
        found.extend(loaded.map(|rule| rule.doc.path.clone()));
    }
    found.retain(|file| !(loader.excludes)(repo, file));
    if loader.drops_copies {
        let mut seen = HashSet::new();
        found.retain(|file| seen.insert(repo.text(file)));
    }
    found
}

fn load(repo: &Repo, files: &[ContextFile], tool: &'static Tool, loader: &Loader) -> Startup {
    let mut cost = ContextCost {
        tool: tool.name,
        files: Vec::new(),
        lines: 0,
        tokens: 0,
    };
    let mut pending: VecDeque<(String, usize)> = entry_points(repo, files, tool, loader)
        .iter()
        .filter_map(|path| Some((repo.real_path(path)?, 0)))
        .collect();
    let limit = (loader.max_bytes)(repo);
    let (mut bytes, mut cut, mut unfollowed) = (0, None, Vec::new());
    while let Some((path, hops)) = pending.pop_front() {
        let Some(text) = repo.text(&path).filter(|_| !cost.files.contains(&path)) else {
            continue;
        };
        if cut.is_none() && bytes + text.len() > limit {
            cut = Some((Place::line(&path, line_at(text, limit - bytes)), limit));
        }
        bytes += text.len();
        cost.lines += text.lines().count();
        cost.tokens += estimated_tokens(text);
        let follows_imports =
            loader.import_hops > 0 && !loader.ignores_imports_of.contains(&path::name(&path));
        let file = file_at(repo, files, &path).filter(|_| follows_imports);
        if let Some(file) = file.filter(|_| loader.drops_comments) {
            drop_comments(&mut cost, file);
        }
        for import in file.iter().flat_map(|file| &file.imports) {
            let Some(target) = &import.target else {
                continue;
            };
            let why = if !import.is_from_its_file || import.ending > loader.import_ending {
                WhyUnread::ImportNotFollowed {
                    line: format!("@{}", path::relative(target, path::parent(&path))),
                }
            } else if hops >= loader.import_hops {
                WhyUnread::ImportTooDeep
            } else {
                pending.push_back((target.clone(), hops + 1));
                continue;
            };
            unfollowed.push((target, Place::line(&path, import.line), why));
        }
        cost.files.push(path);
    }
    // Source files are often named with an `@` as mere pointers.
    unfollowed.retain(|(target, ..)| is_prose(target) && !cost.files.contains(target));
    let largest = cost
        .files
        .iter()
        .max_by_key(|file| repo.text(file).map(str::len));
    Startup {
        tool,
        is_judged_alone: false,
        largest_file: largest.cloned().unwrap_or_default(),
        within_reach: within_reach(repo, files, loader, &cost.files),
        unfollowed: unfollowed
            .into_iter()
            .map(|(_, place, why)| (place, why))
            .collect(),
        cost,
        cut,
    }
}

/// What is loaded, the tool's own conditional rules, the files that the loaded text points to, and what those import.
fn within_reach(
    repo: &Repo,
    files: &[ContextFile],
    loader: &Loader,
    loaded: &[String],
) -> HashSet<String> {
    let mut reached: HashSet<String> = loaded.iter().cloned().collect();
    let others: Vec<&ContextFile> = files
        .iter()
        .filter(|file| file.is_instruction() && !reached.contains(&file.doc.path))
        .collect();
    if others.is_empty() {
        return reached;
    }
    let is_in_a_path = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    let words = loaded
        .iter()
        .filter_map(|file| repo.text(file))
        .flat_map(|text| text.split(|c| !is_in_a_path(c)));
    let named: HashSet<&str> = words
        .filter(|word| word.contains('.'))
        .map(|word| {
            word.trim_start_matches("../")
                .trim_start_matches("./")
                .trim_matches('/')
                .trim_end_matches('.')
        })
        .collect();
    for file in others {
        let path = &file.doc.path;
        let is_its_rule = loader.rules.iter().any(|(folder, _)| path.contains(folder));
        let is_pointed_to = named.contains(path::name(path))
            || path::ancestors(path).any(|place| place.contains('/') && named.contains(place));
        // Files come in the order of their purposes, so an importer has been seen before what it imports.
        if is_its_rule || is_pointed_to || reached.contains(path) {
            reached.insert(path.clone());
            reached.extend(
                file.imports
                    .iter()
                    .filter_map(|import| import.target.clone()),
            );
        }
    }
    reached
}

fn drop_comments(cost: &mut ContextCost, file: &ContextFile) {
    let blocks = file.doc.markdown.blocks.iter();
    for comment in blocks.filter(|block| block.kind == Kind::Comment) {
        cost.lines = cost.lines.saturating_sub(comment.text.lines().count());
        cost.tokens = cost.tokens.saturating_sub(estimated_tokens(&comment.text));
    }
}
