//! The settings and the baseline that one revision of a repository holds.

use std::path::Path;

use super::baseline::Baseline;
use super::options::Options;
use crate::checkers::rule_ids;
use crate::config::{self, Settings};
use crate::parse::path;
use crate::scanner::{Repo, read_text};

struct Stored {
    text: String,
    /// As messages name it.
    name: String,
    /// The folder that it speaks for.
    folder: String,
}

pub fn settings(repo: &Repo, options: &Options) -> anyhow::Result<Settings> {
    match find(repo, options.config.as_deref(), config::FILE_NAME)? {
        Some(file) => Settings::parse(
            &file.text,
            &file.name,
            &file.folder,
            &rule_ids(),
            &crate::agents::tool_ids(),
        ),
        None => Ok(Settings::default()),
    }
}

pub fn baseline(repo: &Repo, options: &Options) -> anyhow::Result<Option<Baseline>> {
    let file = find(
        repo,
        options.baseline.as_deref(),
        config::BASELINE_FILE_NAME,
    )?;
    file.map(|file| Baseline::parse(&file.text, &file.name, file.folder))
        .transpose()
}

/// The file that a flag names, or else the nearest one called `name`.
fn find(repo: &Repo, given: Option<&Path>, name: &str) -> anyhow::Result<Option<Stored>> {
    if let Some(file) = given {
        // One that the repository holds has an earlier version too.
        let earlier = repo
            .path_of(file)
            .filter(|_| repo.commit.is_some())
            .and_then(|inside| repo.text_even_if_excluded(&inside));
        let text = earlier.map_or_else(|| read_text(file), |text| Ok(text.to_owned()))?;
        return Ok(Some(Stored {
            text,
            name: file.display().to_string(),
            folder: String::new(),
        }));
    }
    // On disk it counts even if git ignores it.
    let is_there = |file: &String| {
        if repo.is_working_tree {
            repo.root.join(file).is_file()
        } else {
            repo.is_file(file)
        }
    };
    let mut places = repo
        .scope_and_parents()
        .map(|folder| path::child(folder, name));
    let Some(name) = places.find(is_there) else {
        return Ok(None);
    };
    let text = match repo
        .text_even_if_excluded(&name)
        .filter(|_| !repo.is_working_tree)
    {
        Some(text) => text.to_owned(),
        None => read_text(&repo.root.join(&name))?,
    };
    Ok(Some(Stored {
        text,
        folder: path::parent(&name).to_owned(),
        name,
    }))
}
