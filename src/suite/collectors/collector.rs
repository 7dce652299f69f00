//! What is known of a program that finds and runs tests.

use crate::commands::{Jobs, Step};
use crate::model::{Job, Place};
use crate::parse::shell;
use crate::scanner::Repo;
use crate::suite::language::Language;

pub struct Collector {
    pub language: &'static Language,
    /// The plain command that starts it.
    pub command: &'static [&'static str],
    /// Whether the package in this folder has settings for it.
    pub is_set_up_in: fn(&Repo, &str) -> bool,
    /// Whether a step starts it.
    pub is_run_by: fn(&Step) -> bool,
    /// What that step does with each test file; `None` if its selection is not understood.
    pub select: for<'a> fn(&'a Repo, &'a Step) -> Option<Selection<'a>>,
}

impl Collector {
    pub fn plain_run(&self, folder: &str) -> Step {
        Step {
            argv: self.command.iter().map(|&word| word.to_owned()).collect(),
            redirects: Vec::new(),
            folder: folder.to_owned(),
            place: Place::file(folder),
            jobs: Jobs::of(Job::Test),
            swallowed: None,
            masked: false,
            guarded: false,
            inert: false,
        }
    }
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
    /// The build files list its neighbours, and not it.
    NotBuilt,
    /// The compiler reaches files by their imports, and none leads to it.
    NotImported,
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
