//! Finds the files that some tool reads.

use std::collections::HashSet;

use rayon::prelude::*;

use super::file::{ContextFile, Purpose};
use crate::agents::tools::TOOLS;
use crate::model::Label;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::Limit;
use crate::scanner::role::{Role, is_prose};
use crate::scanner::{File, Repo};

const IMPORTS: Limit = (100, Label::new("imported files", "个导入文件"));

pub struct Candidate {
    path: String,
    /// The folder that it governs.
    base: String,
    purpose: Purpose,
}

impl Candidate {
    fn read(&self, repo: &Repo) -> Option<ContextFile> {
        let doc = Document::read(repo, &self.path, &self.base)?;
        Some(ContextFile::new(repo, doc, self.purpose))
    }
}

/// Each real file once, however many links lead to it.
pub fn candidates(repo: &Repo) -> Vec<Candidate> {
    let in_place = repo.under("").filter_map(|file| classify(repo, file));
    let mut seen = HashSet::new();
    let real = |candidate: Candidate| {
        let path = repo.real_path(&candidate.path)?;
        seen.insert(path.clone())
            .then_some(Candidate { path, ..candidate })
    };
    in_place
        .chain(named_in_settings(repo))
        .filter_map(real)
        .collect()
}

pub fn with_imports(repo: &Repo, found: &[Candidate]) -> Vec<ContextFile> {
    let mut files: Vec<ContextFile> = found
        .par_iter()
        .filter_map(|candidate| candidate.read(repo))
        .collect();
    let mut next = 0;
    while next < files.len() {
        let (base, imports) = (files[next].doc.base.clone(), files[next].imports.clone());
        for path in imports.into_iter().filter_map(|import| import.target) {
            let is_new = is_prose(&path) && files.iter().all(|file| file.doc.path != path);
            let imported = files.len().saturating_sub(found.len());
            if is_new && repo.is_within_limit(&files[next].doc.path, imported, IMPORTS) {
                let imported = Candidate {
                    path,
                    base: base.clone(),
                    purpose: Purpose::Import,
                };
                files.extend(imported.read(repo));
            }
        }
        next += 1;
    }
    files.sort_by_key(|file| (file.doc.base.len(), file.purpose as u8));
    files
}

pub fn unreadable_main_file(repo: &Repo, found: Vec<Candidate>) -> Option<String> {
    found
        .into_iter()
        .filter(|file| file.purpose == Purpose::Main && path::is_within(&repo.scope, &file.base))
        .map(|file| file.path)
        .find(|file| repo.file(file).is_some_and(File::is_regular) && repo.text(file).is_none())
}

/// Splits a path at its first hidden folder.
pub fn split_at_hidden_folder(path: &str) -> Option<(&str, &str)> {
    let at = if path.starts_with('.') {
        0
    } else {
        path.find("/.")? + 1
    };
    Some((path[..at].trim_end_matches('/'), &path[at..]))
}

/// Whether a file in `folder` bears on the audited folder.
pub fn is_relevant(repo: &Repo, folder: &str) -> bool {
    path::is_within(&repo.scope, folder)
        || path::below(folder, &repo.scope)
            .is_some_and(|inner| Role::of(&format!("{inner}/")).is_own())
}

fn classify(repo: &Repo, file: &File) -> Option<Candidate> {
    if !file.path.ends_with(".md") && !file.path.contains("rules") {
        return None;
    }
    let hidden = split_at_hidden_folder(&file.path);
    let placed = hidden.and_then(|(base, rest)| {
        let mut places = TOOLS.iter().flat_map(|tool| tool.instructions.places);
        let (_, purpose) = places.find(|(pattern, _)| glob::path_glob(pattern, rest))?;
        Some((base, *purpose))
    });
    let is_in_a_skill = hidden.is_some_and(|(_, rest)| rest.contains("/skills/"));
    let has_a_main_name = || {
        TOOLS
            .iter()
            .any(|tool| tool.instructions.main_names.contains(&file.name()))
    };
    let (base, purpose) = match placed {
        Some(placed) => placed,
        None if !is_in_a_skill && has_a_main_name() => (file.folder(), Purpose::Main),
        None => return None,
    };
    is_relevant(repo, base).then(|| Candidate {
        path: file.path.clone(),
        base: base.to_owned(),
        purpose,
    })
}

fn named_in_settings(repo: &Repo) -> impl Iterator<Item = Candidate> {
    TOOLS
        .iter()
        .flat_map(|tool| (tool.instructions.named_in_settings)(repo))
        .filter_map(|name| path::join("", &name))
        .flat_map(|pattern| {
            repo.matching(&pattern)
                .into_iter()
                .enumerate()
                .take_while(|&(count, path)| repo.is_within_limit(path, count, IMPORTS))
                .map(|(_, path)| path)
        })
        .map(|path| Candidate {
            path: path.to_owned(),
            base: String::new(),
            purpose: Purpose::Main,
        })
}
