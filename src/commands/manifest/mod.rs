//! Each runner's file, read into one shape: named targets that need others and run shell.

mod programs;
mod recipes;
mod runners;
mod tables;

pub use self::runners::{RUNNERS, Runner};

use super::status::Shell;
use crate::model::Place;
use crate::parse::glob;
use crate::scanner::Repo;

/// A command that could be anything.
pub const UNREAD: &str = "$unread";

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub folder: String,
    pub targets: Vec<Target>,
    /// It may have targets that cannot be seen, so an absent name proves nothing.
    pub is_open: bool,
    /// Starts of names that belong to other files, such as `docs:`.
    pub open_prefixes: Vec<String>,
    pub package_name: String,
    pub dependencies: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Target {
    /// May hold `*`, for a pattern rule.
    pub name: String,
    pub place: Place,
    pub needs: Vec<String>,
    pub scripts: Vec<Script>,
    /// Relative to the manifest's folder.
    pub folder: String,
}

impl Target {
    fn new(name: &str, place: Place, scripts: Vec<Script>) -> Target {
        Target {
            name: name.to_owned(),
            place,
            scripts,
            ..Target::default()
        }
    }

    fn needing(self, needs: Vec<String>) -> Target {
        Target { needs, ..self }
    }
}

#[derive(Debug)]
pub struct Script {
    pub text: String,
    pub place: Place,
    pub shell: Shell,
    pub ignores_errors: bool,
}

impl Script {
    fn new(text: impl Into<String>, path: &str, line: usize, shell: Shell) -> Script {
        Script {
            text: text.into(),
            place: Place::line(path, line),
            shell,
            ignores_errors: false,
        }
    }

    /// Stands for work that is not shell, so that the target does not pass for empty.
    fn opaque(path: &str, line: usize) -> Script {
        Script::new(UNREAD, path, line, Shell::PLAIN)
    }
}

impl Manifest {
    pub fn read(repo: &Repo, runner: Runner, folder: &str, file: String) -> Manifest {
        let is_open = repo.text(&file).is_none();
        let mut manifest = Manifest {
            path: file,
            folder: folder.to_owned(),
            is_open,
            ..Manifest::default()
        };
        (runner.facts().read)(repo, &mut manifest);
        manifest
    }

    pub fn find<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Target> {
        let has_exact = self.targets.iter().any(|target| target.name == name);
        self.targets.iter().filter(move |target| {
            target.name == name
                || !has_exact && target.name.contains('*') && glob::wildcard(&target.name, name)
        })
    }
}
