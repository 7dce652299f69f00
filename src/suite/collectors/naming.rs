//! Runners that take every file of a certain name, unless their settings say otherwise.

use super::collector::{Cause, Fate, Selection};
use crate::commands::Step;
use crate::parse::glob::{any_path_glob, path_glob};
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
use crate::scanner::Repo;

pub struct Naming {
    /// The folder of the package that it searches; empty for all of it.
    pub folder: &'static str,
    /// For the path from that folder.
    pub patterns: &'static [&'static str],
    /// The patterns as a message gives them.
    pub shown: &'static str,
    /// How the names of its settings files, in the package's folder, start.
    pub settings: &'static [&'static str],
    /// The file names, as globs, that a settings file asks for. `None` if it may ask for any.
    pub names_in: fn(&str) -> Option<Vec<String>>,
    /// With one of these in its arguments, any file may be taken.
    pub options: &'static [&'static str],
}

impl Naming {
    pub fn select<'a>(&'static self, repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
        if step
            .argv
            .iter()
            .any(|word| starts_with_any(word, self.options))
        {
            return None;
        }
        let package = repo.package_of(&step.folder);
        let mut names = Vec::new();
        for file in repo.children(&package) {
            if starts_with_any(file.name(), self.settings) {
                names.extend((self.names_in)(repo.text(&file.path)?)?);
            }
        }
        let folder = path::join(&package, self.folder)?;
        // The usual names pass even where the settings replace them, since some run may not use those.
        let is_taken = move |below: &str| {
            any_path_glob(self.patterns, below)
                || names.iter().any(|name| path_glob(name, path::name(below)))
        };
        Some(Box::new(move |file| match path::below(file, &folder) {
            Some(below) if is_taken(below) => Fate::Covered,
            Some(_) if repo.package_of(path::parent(file)) == package => {
                Fate::Missed(Cause::Name(self.shown.to_owned()))
            }
            _ => Fate::Foreign,
        }))
    }
}

/// For settings that are not read: they add no name, unless they hold one of `keys`.
pub fn none_without(text: &str, keys: &[&str]) -> Option<Vec<String>> {
    (!contains_any(text, keys)).then(Vec::new)
}

/// Whether the name of a file in `folder` starts with `start`.
pub fn has_file(repo: &Repo, folder: &str, start: &str) -> bool {
    repo.children(folder)
        .any(|file| file.name().starts_with(start))
}
