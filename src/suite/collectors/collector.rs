//! What is known of a program that finds and runs tests.

use crate::commands::Step;
use crate::parse::glob::any_path_glob;
use crate::parse::text::contains_any;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::suite::language::Language;

pub struct Collector {
    pub language: &'static Language,
    /// Whether a step starts it.
    pub is_run_by: fn(&Step) -> bool,
    /// What that step does with each test file; `None` if its selection is not understood.
    pub select: for<'a> fn(&'a Repo, &'a Step) -> Option<Selection<'a>>,
}

pub type Selection<'a> = Box<dyn Fn(&str) -> Fate + 'a>;

/// What one run does with one file of tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It runs them, may run them, or leaves them out in so many words.
    Covered,
    /// They belong to another project than the one that it tests.
    Foreign,
    Missed(Cause),
}

/// The most telling first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// unittest finds no plain function.
    NotInTestCase,
    /// The file's name does not match this pattern.
    Name(String),
    /// This folder has no `__init__.py`, so discovery does not enter it.
    NoPackage(String),
    /// This package is not selected, and the option would take it in.
    Package {
        folder: String,
        option: &'static str,
    },
    /// It lies outside the paths that are searched.
    Path,
}

/// Whether a word stands for something that is only known when the command runs.
pub fn is_open(word: &str) -> bool {
    shell::is_dynamic(word) || word.contains(['*', '{', '<'])
}

/// The values of an option, given as `--name value` or `--name=value`.
pub fn values<'a>(step: &'a Step, names: &[&str]) -> Vec<&'a str> {
    let value = |(index, word): (usize, &'a String)| match word.split_once('=') {
        Some((name, value)) => names.contains(&name).then_some(value),
        None => step
            .argv
            .get(index + 1)
            .map(String::as_str)
            .filter(|_| names.contains(&word.as_str())),
    };
    step.argv.iter().enumerate().filter_map(value).collect()
}

pub fn has_option(step: &Step, names: &[&str]) -> bool {
    let name = |word: &'_ String| names.contains(&word.split('=').next().unwrap_or(""));
    step.argv.iter().any(name)
}

/// A runner that takes every file of a certain name, unless its settings say otherwise.
pub struct Naming {
    /// The folder of the package that it searches; empty for all of it.
    pub folder: &'static str,
    /// For the path from that folder.
    pub patterns: &'static [&'static str],
    /// The patterns as a message gives them.
    pub shown: &'static str,
    /// How the names of its settings files, in the package's folder, start.
    pub settings: &'static [&'static str],
    /// With one of these in its settings or arguments, other files may be taken.
    pub overrides: &'static [&'static str],
}

impl Naming {
    pub fn select<'a>(&'static self, repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
        let package = repo.package_of(&step.folder);
        let is_settings = |name: &str| self.settings.iter().any(|start| name.starts_with(start));
        let settings = repo
            .children(&package)
            .filter(|file| is_settings(file.name()));
        let mut texts = settings
            .filter_map(|file| repo.text(&file.path))
            .chain(step.argv.iter().map(String::as_str));
        if texts.any(|text| contains_any(text, self.overrides)) {
            return None;
        }
        let folder = path::join(&package, self.folder)?;
        let package = package.clone();
        Some(Box::new(move |file| match path::below(file, &folder) {
            Some(below) if any_path_glob(self.patterns, below) => Fate::Covered,
            Some(_) if repo.package_of(path::parent(file)) == package => {
                Fate::Missed(Cause::Name(self.shown.to_owned()))
            }
            _ => Fate::Foreign,
        }))
    }
}
