//! Each runner's file, read into one shape: named targets that need others and run shell.

use crate::commands::status::{Shell, Swallow};
use crate::model::{Label, Place};
use crate::parse::glob;
use crate::parse::make::RecipeLine;
use crate::parse::shell::is_dynamic;
use crate::parse::words::has_word;
use crate::scanner::{Limit, Repo};

/// A command, or a folder, that could be anything.
pub const UNREAD: &str = "$unread";
pub const INCLUDES: Limit = (
    64,
    Label::new("files that one runner includes", "个运行器引入的文件"),
);

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub folder: String,
    pub targets: Vec<Target>,
    /// What runs when no target is named.
    pub defaults: Vec<String>,
    /// Wildcards for the names of targets that may exist and were not read. Empty when the list is complete.
    pub unread: Vec<String>,
    /// Whether the runner finds something by a name that no target has.
    pub fallback: Option<fn(&Repo, &Manifest, &str) -> bool>,
    /// The file is shared with other tools, and has no section for this one.
    pub is_unrelated: bool,
    /// A line at which the runner refuses the file.
    pub broken_at: Option<Place>,
    /// Variables go into the names of its targets or includes, so a command line can change them.
    pub has_computed_names: bool,
    /// A `*` among the needs of its targets stands for names that were not worked out, and is no wildcard.
    pub needs_may_be_computed: bool,
    /// The files that it was read from, where a command line may set their variables.
    pub sources: Vec<String>,
    pub package_name: String,
    pub dependencies: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Target {
    /// May hold `*`, for a pattern rule.
    pub name: String,
    pub place: Place,
    /// The targets that run before its scripts, and those that run after.
    pub needs: Vec<String>,
    pub then: Vec<String>,
    pub scripts: Vec<Script>,
    /// Relative to the manifest's folder.
    pub folder: String,
    /// It runs only on some platforms, or on some condition.
    pub is_conditional: bool,
    /// Only other targets may call it.
    pub is_internal: bool,
    /// The command line's further words are appended to its last script.
    pub appends_arguments: bool,
    /// How many of the command line's further words are its parameters.
    pub parameters: usize,
    /// What hides the failure of all that it runs.
    pub swallow: Option<Swallow>,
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

    /// The same target by another name.
    pub fn alias(&self, name: &str) -> Target {
        Target {
            name: name.to_owned(),
            ..self.clone()
        }
    }

    /// Adds a call of another target, in the order in which things run.
    pub fn call(&mut self, name: String) {
        if self.scripts.is_empty() {
            self.needs.push(name)
        } else {
            self.then.push(name)
        }
    }

    /// Adds work that was not read, so that the target does not pass for empty.
    pub fn add_unread(&mut self) {
        self.scripts.push(Script::new(
            UNREAD,
            &self.place.path,
            self.place.line.unwrap_or(1),
            Shell::FOREIGN,
        ));
    }
}

#[derive(Clone, Debug)]
pub struct Script {
    pub text: String,
    pub place: Place,
    pub shell: Shell,
    pub ignores_errors: bool,
    pub is_conditional: bool,
}

impl Script {
    pub fn new(text: impl Into<String>, path: &str, line: usize, shell: Shell) -> Script {
        Script {
            text: text.into(),
            place: Place::line(path, line),
            shell,
            ignores_errors: false,
            is_conditional: false,
        }
    }

    pub fn of_line(line: &RecipeLine, path: &str, shell: Shell) -> Script {
        Script {
            ignores_errors: line.ignores_errors,
            is_conditional: line.is_conditional,
            ..Script::new(&line.text, path, line.line, shell)
        }
    }

    /// Lines that one shell runs together. Blank lines are put back, so that positions hold.
    pub fn of_lines(lines: &[RecipeLine], path: &str, shell: Shell) -> Option<Script> {
        let mut script = Script::of_line(lines.first()?, path, shell);
        for (before, line) in lines.iter().zip(&lines[1..]) {
            let gap = line
                .line
                .saturating_sub(before.line + before.text.matches('\n').count());
            script
                .text
                .extend(["\n".repeat(gap.max(1)).as_str(), &line.text]);
            script.is_conditional |= line.is_conditional;
        }
        Some(script)
    }
}

impl Manifest {
    /// Marks the list of targets as incomplete.
    pub fn open(&mut self) {
        self.unread.push("*".to_owned());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.name.as_str())
    }

    /// The targets that `name` starts. It may be a wildcard, and so may they.
    pub fn find<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Target> {
        let has_exact = self.names().any(|known| known == name);
        let is_wildcard = glob::has_wildcard(name);
        self.targets.iter().filter(move |target| {
            if has_exact {
                target.name == name
            } else if is_wildcard {
                glob::wildcard(name, &target.name)
            } else {
                target.name.contains('*') && glob::wildcard(&target.name, name)
            }
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).next().is_some()
    }

    /// Whether setting the variable in `NAME=value` could change what its targets do.
    pub fn heeds(&self, repo: &Repo, assignment: &str) -> bool {
        let name = assignment.split(['=', ':', '+', '?']).next().unwrap_or("");
        let is_named = |file: &String| repo.text(file).is_none_or(|text| has_word(text, name));
        !is_literal(name)
            || name.contains("SHELL")
            || name.contains("MAKE")
            || self.sources.iter().any(is_named)
    }

    pub fn may_hide(&self, name: &str) -> bool {
        self.unread.iter().any(|names| glob::wildcard(names, name))
    }

    /// Everything that could define `name` was read, and nothing does.
    pub fn surely_lacks(&self, repo: &Repo, name: &str) -> bool {
        let is_found_anyway = || self.fallback.is_some_and(|finds| finds(repo, self, name));
        is_literal(name) && !self.has(name) && !self.may_hide(name) && !is_found_anyway()
    }
}

/// Whether a word is a name as it stands, as opposed to a variable, a pattern or a stand-in in another script.
pub fn is_literal(name: &str) -> bool {
    let is_plain = name.is_ascii() && !name.is_empty() && !name.contains(['(', '|', ' ']);
    is_plain && !is_dynamic(name) && !glob::has_wildcard(name)
}
