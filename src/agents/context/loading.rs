//! What each tool loads when it starts in the audited folder.

use std::collections::VecDeque;

use super::descriptor::Loader;
use super::file::{ContextFile, Purpose, file_at};
use crate::agents::tool::Tool;
use crate::agents::tools::TOOLS;
use crate::model::{ContextCost, Place};
use crate::parse::lines::line_at;
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::text::estimated_tokens;
use crate::scanner::Repo;

pub struct Startup {
    pub cost: ContextCost,
    pub largest_file: String,
    /// Where the tool stops reading, and its limit in bytes.
    pub cut: Option<(Place, usize)>,
    /// Imports past the depth that the tool follows.
    pub too_deep: Vec<Place>,
}

pub fn startups(repo: &Repo, files: &[ContextFile]) -> Vec<Startup> {
    let of_tool = |tool: &&Tool| {
        let loader = tool.instructions.loader.as_ref()?;
        let is_used =
            loader.used_if.is_empty() || loader.used_if.iter().any(|mark| repo.exists(mark));
        is_used.then(|| load(repo, files, tool, loader))
    };
    TOOLS
        .iter()
        .filter_map(of_tool)
        .filter(|startup| startup.cost.lines > 0)
        .collect()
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
    let mut found = if loader.names.is_empty() {
        let named = (tool.instructions.named_in_settings)(repo);
        present(&named.iter().map(String::as_str).collect::<Vec<_>>())
    } else {
        present(loader.names)
    };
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
    found
}

fn load(repo: &Repo, files: &[ContextFile], tool: &Tool, loader: &Loader) -> Startup {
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
    let (mut bytes, mut cut, mut too_deep) = (0, None, Vec::new());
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
        if let Some(file) = file_at(repo, files, &path).filter(|_| loader.import_hops > 0) {
            drop_comments(&mut cost, file);
            for import in &file.imports {
                let Some(target) = &import.target else {
                    continue;
                };
                if hops < loader.import_hops {
                    pending.push_back((target.clone(), hops + 1));
                } else if !cost.files.contains(target) {
                    too_deep.push(Place::line(&path, import.line));
                }
            }
        }
        cost.files.push(path);
    }
    let largest = cost
        .files
        .iter()
        .max_by_key(|file| repo.text(file).map(str::len));
    Startup {
        largest_file: largest.cloned().unwrap_or_default(),
        cost,
        cut,
        too_deep,
    }
}

/// The tools that follow imports also leave block comments out.
fn drop_comments(cost: &mut ContextCost, file: &ContextFile) {
    let blocks = file.doc.markdown.blocks.iter();
    for comment in blocks.filter(|block| block.kind == Kind::Comment) {
        cost.lines = cost.lines.saturating_sub(comment.text.lines().count());
        cost.tokens = cost.tokens.saturating_sub(estimated_tokens(&comment.text));
    }
}
