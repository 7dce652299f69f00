//! Reads one command line: which runner is asked for which targets.

use crate::parse::shell::assignment;

const QUESTIONS: &[&str] = &[
    "--help",
    "--version",
    "--list",
    "--list-all",
    "--summary",
    "--show",
    "--init",
    "--choose",
];
const FOLDER_OPTIONS: &[&str] = &[
    "-C",
    "--directory",
    "--dir",
    "--prefix",
    "--cwd",
    "--cd",
    "--working-dir",
    "--working-directory",
    "-d",
];
const FILE_OPTIONS: &[&str] = &["-f", "--file", "--makefile", "--justfile", "--taskfile"];
pub const CONFIG_OPTIONS: &[&str] = &[
    "-C",
    "--cd",
    "-E",
    "--env",
    "-j",
    "-d",
    "--working-dir",
    "--cwd",
    "-c",
    "--config",
];
pub const SESSION_OPTIONS: &[&str] = &[
    "-e",
    "-s",
    "--session",
    "--environment",
    "-c",
    "-t",
    "--target",
    "-p",
    "--python",
];
const USUAL_SCRIPTS: &[&str] = &[
    "test",
    "lint",
    "build",
    "dev",
    "start",
    "format",
    "fmt",
    "typecheck",
    "type-check",
    "check",
    "clean",
    "preview",
    "coverage",
    "e2e",
    "watch",
];
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Packages {
    #[default]
    Nearest,
    Named(String),
    All,
}

/// What happens when no target has the name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Otherwise {
    #[default]
    Fails,
    /// The runner tries a program by that name.
    RunsProgram,
    /// The runner takes the name for a command of its own.
    OwnCommand,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    /// Empty for the runner's default.
    pub targets: Vec<String>,
    /// What follows the first target.
    pub arguments: Vec<String>,
    pub folder: Option<String>,
    pub file: Option<String>,
    pub packages: Packages,
    pub otherwise: Otherwise,
}

pub enum Request {
    Targets(Invocation),
    Install,
    /// Not a runner, or a runner's own command.
    Program,
}

pub struct Line<'a> {
    arguments: &'a [String],
    pub options: Vec<(&'a str, &'a str)>,
    pub words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub fn new(arguments: &'a [String], valued: &[&str]) -> Line<'a> {
        let mut line = Line {
            arguments,
            options: Vec::new(),
            words: Vec::new(),
        };
        let mut rest = arguments
            .iter()
            .map(String::as_str)
            .take_while(|&word| word != "--");
        while let Some(word) = rest.next() {
            match word.split_once('=') {
                Some(option) if word.starts_with('-') => line.options.push(option),
                _ if word.starts_with('-') => line.options.push((
                    word,
                    if valued.contains(&word) {
                        rest.next().unwrap_or("")
                    } else {
                        ""
                    },
                )),
                _ if assignment(word).is_some()
                    || word.bytes().all(|byte| byte.is_ascii_digit()) => {}
                _ => line.words.push(word),
            }
        }
        line
    }

    pub fn option(&self, names: &[&str]) -> Option<String> {
        self.options
            .iter()
            .find(|(name, _)| names.contains(name))
            .map(|&(_, value)| value.to_owned())
    }

    /// It asks about the runner or its targets, and runs none.
    pub fn only_asks(&self) -> bool {
        self.option(QUESTIONS).is_some()
    }

    pub fn invocation(&self, targets: &[&str], otherwise: Otherwise) -> Invocation {
        let is_first_target = |word: &String| Some(&word.as_str()) == targets.first();
        let after_target = self
            .arguments
            .iter()
            .position(is_first_target)
            .map_or(self.arguments.len(), |at| at + 1);
        Invocation {
            targets: targets
                .iter()
                .filter(|name| !name.is_empty())
                .map(|&name| name.to_owned())
                .collect(),
            arguments: self.arguments[after_target..].to_vec(),
            folder: self
                .option(FOLDER_OPTIONS)
                .filter(|folder| !folder.is_empty()),
            file: self.option(FILE_OPTIONS).filter(|file| !file.is_empty()),
            packages: Packages::Nearest,
            otherwise,
        }
    }

    pub fn ask(&self, targets: &[&str], otherwise: Otherwise) -> Request {
        if self.only_asks() {
            return Request::Program;
        }
        Request::Targets(self.invocation(targets, otherwise))
    }

    /// Options and no target, such as `just -l`.
    pub fn has_only_options(&self) -> bool {
        self.word(0).is_empty() && !self.options.is_empty()
    }

    pub fn word(&self, index: usize) -> &'a str {
        self.words.get(index).copied().unwrap_or("")
    }
}

/// `pnpm vitest` runs a dependency's program, but no program is called `test:unit` or `lint`.
pub fn script_or_program(name: &str) -> Otherwise {
    if name.contains(':') || USUAL_SCRIPTS.contains(&name) {
        Otherwise::Fails
    } else {
        Otherwise::RunsProgram
    }
}
