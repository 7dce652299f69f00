//! Each runner's file, read into one shape: named targets that need others and run shell.

use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::glob;
use crate::parse::make::RecipeLine;

/// A command that could be anything.
pub const UNREAD: &str = "$unread";
pub const MAX_INCLUDES: usize = 64;

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub folder: String,
    pub targets: Vec<Target>,
    /// It may have targets that cannot be seen, so an absent name proves nothing.
    pub is_open: bool,
    /// Starts of names that belong to other files, such as `docs:`.
    pub open_prefixes: Vec<String>,
    /// A target may share its name with the command that it extends.
    pub extends_commands: bool,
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
    pub fn new(name: &str, place: Place, scripts: Vec<Script>) -> Target {
        Target {
            name: name.to_owned(),
            place,
            scripts,
            ..Target::default()
        }
    }

    pub fn needing(self, needs: Vec<String>) -> Target {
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
    pub fn new(text: impl Into<String>, path: &str, line: usize, shell: Shell) -> Script {
        Script {
            text: text.into(),
            place: Place::line(path, line),
            shell,
            ignores_errors: false,
        }
    }

    /// Stands for work that is not shell, so that the target does not pass for empty.
    pub fn opaque(path: &str, line: usize) -> Script {
        Script::new(UNREAD, path, line, Shell::PLAIN)
    }
}

impl Manifest {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.name.as_str())
    }

    /// The first target that is neither special nor a pattern.
    pub fn first_plain_target(&self) -> Option<&str> {
        self.names()
            .find(|name| !name.starts_with('.') && !name.contains('*'))
    }

    pub fn find<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Target> {
        let has_exact = self.targets.iter().any(|target| target.name == name);
        self.targets.iter().filter(move |target| {
            target.name == name
                || !has_exact && target.name.contains('*') && glob::wildcard(&target.name, name)
        })
    }
}

pub fn recipe(
    lines: &[RecipeLine],
    file: &str,
    shell: Shell,
    expand: impl Fn(&str) -> String,
) -> Vec<Script> {
    let script = |line: &RecipeLine| {
        // A variable may hold the prefix, as in `$(Q)pytest`.
        let expanded = RecipeLine::new(&expand(&line.text), line.line);
        Script {
            ignores_errors: line.ignores_errors || expanded.ignores_errors,
            ..Script::new(expanded.text, file, line.line, shell)
        }
    };
    lines.iter().map(script).collect()
}
