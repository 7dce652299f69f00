//! tox.

use std::borrow::Cow;
use std::collections::HashSet;

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target, UNREAD, is_literal};
use super::runner::Runner;
use crate::commands::jobs::Jobs;
use crate::commands::status::{Shell, Swallow};
use crate::model::{Job, Label, Place};
use crate::parse::data::Node;
use crate::parse::make::{self, RecipeLine};
use crate::parse::{glob, path};
use crate::scanner::{Limit, Repo};

pub static RUNNER: Runner = Runner::new("tox -e", &["tox"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "-r",
        "--recreate",
        "-v",
        "-q",
        "--develop",
        "--skip-pkg-install",
        "--parallel-no-spinner",
    ],
    valued: &["-e", "-c", "--conf", "--workdir", "--colored"],
    queries: &[
        "-h",
        "-l",
        "-a",
        "--listenvs",
        "-n",
        "--notest",
        "--showconfig",
    ],
    ..Options::NONE
};
/// The name of the target that holds the commands of `[testenv]`.
const BASE: &str = "*";
const ENVIRONMENTS: Limit = (200, Label::new("tox environments", "个 tox 环境"));

fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    if line.is_query()
        || matches!(
            line.word(0),
            "list"
                | "l"
                | "config"
                | "c"
                | "devenv"
                | "d"
                | "exec"
                | "e"
                | "depends"
                | "quickstart"
        )
    {
        return Request::Program;
    }
    let manifest = call.manifest(&line, &[], &["-c", "--conf"]);
    let names: Vec<&str> = line
        .all(&["-e"])
        .into_iter()
        .flat_map(|names| names.split(','))
        .collect();
    let wants = match (
        &manifest,
        names.iter().find(|name| {
            manifest
                .as_ref()
                .is_some_and(|manifest| is_unknown(call.repo, manifest, name))
        }),
    ) {
        (Some(manifest), Some(name)) => vec![Want::Absent(call.absent(Some(manifest), name))],
        _ => call
            .wants(manifest.as_ref(), &names)
            .into_iter()
            .map(Want::doubted)
            .collect(),
    };
    let mut invocation = Invocation::new(&line, wants);
    // An environment that is named after a Python runs the tests on it.
    let is_a_python = |name: &str| {
        name.strip_prefix("py")
            .is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let runs_tests = |want: &Want| matches!(want, Want::Target { name, .. } if is_a_python(name));
    if invocation.wants.iter().any(runs_tests) {
        invocation.promised = Jobs::of(Job::Test);
    }
    invocation.into()
}

/// A name is made of factors, and tox refuses one that is neither a Python version nor in its file.
fn is_unknown(repo: &Repo, manifest: &Manifest, name: &str) -> bool {
    let text = repo.text(&manifest.path).unwrap_or("");
    let is_built_in = |factor: &str| {
        factor.starts_with("py")
            || factor.contains(|c: char| !c.is_ascii_lowercase())
            || matches!(
                factor,
                "cpython" | "jython" | "linux" | "darwin" | "graalpy"
            )
    };
    // Braces build names out of parts, as in `{type,style}check`.
    let joins_parts = text.lines().any(|line| {
        line.contains('}')
            && !line.contains("posargs")
            && line
                .split('}')
                .skip(1)
                .any(|after| after.starts_with(char::is_alphabetic))
    });
    let words = text.split(|c: char| !c.is_alphanumeric());
    let is_built_from = |factor: &str, word: &str| {
        word.len() > 1 && factor.starts_with(word) && text.contains(&format!("{word}{{"))
    };
    let is_absent = |factor: &str| {
        !is_built_in(factor)
            && !words
                .clone()
                .any(|word| word == factor || is_built_from(factor, word))
    };
    let is_absent = name.split('-').any(is_absent);
    is_absent && is_literal(name) && manifest.unread.is_empty() && !joins_parts
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let environments = if path::extension(&manifest.path) == "toml" {
        let tox = manifest.tool_section(repo, "tox");
        match tox["legacy_tox_ini"].text() {
            Some(text) => from_ini(text, tox["legacy_tox_ini"].line.saturating_sub(1), manifest),
            None => from_toml(tox, manifest),
        }
    } else {
        let text = repo.text(&manifest.path).unwrap_or("");
        manifest.is_unrelated =
            path::name(&manifest.path) == "setup.cfg" && !text.contains("[tox:tox]");
        from_ini(text, 0, manifest)
    };
    let base = environments
        .iter()
        .find(|environment| environment.name == BASE)
        .cloned()
        .unwrap_or_default();
    // A factor that only a condition names is an environment too.
    let factors = base
        .commands
        .iter()
        .filter_map(|command| condition(&command.text))
        .map(|(factor, _)| factor)
        .filter(|factor| factor.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let file = manifest.path.clone();
    let mut seen = HashSet::new();
    let factors = factors.filter(|factor| seen.insert(*factor));
    let implied: Vec<Environment> = repo
        .up_to(ENVIRONMENTS, &file, factors)
        .map(|name| Environment {
            name: name.to_owned(),
            line: base.line,
            ..Environment::default()
        })
        .collect();
    for environment in repo
        .up_to(ENVIRONMENTS, &file, &environments)
        .chain(&implied)
    {
        if manifest.names().all(|name| name != environment.name) {
            manifest
                .targets
                .push(environment.target(&base, &manifest.path));
        }
    }
    if manifest.defaults.is_empty() {
        manifest.defaults.push("py".to_owned());
    }
}

#[derive(Clone, Default)]
struct Environment {
    name: String,
    line: usize,
    commands: Vec<RecipeLine>,
    /// `commands_pre` and `commands_post`, or settings taken from another section.
    has_more: bool,
    ignores_outcome: Option<bool>,
    changes_folder: bool,
}

impl Environment {
    fn target(&self, base: &Environment, file: &str) -> Target {
        let commands = if self.commands.is_empty() {
            &base.commands
        } else {
            &self.commands
        };
        let script = |command: &RecipeLine| match condition(&command.text) {
            None => Some(Script::of_line(command, file, Shell::FOREIGN)),
            Some((factor, _)) if self.name != BASE && self.is_ruled_out_by(factor) => None,
            Some((_, rest)) => Some(Script {
                is_conditional: true,
                ..Script::of_line(&command.expanded_to(rest), file, Shell::FOREIGN)
            }),
        };
        let mut target = Target::new(
            &self.name,
            Place::line(file, self.line),
            commands
                .iter()
                .filter_map(script)
                .map(with_python)
                .collect(),
        );
        if self.changes_folder || base.changes_folder {
            target.folder = UNREAD.to_owned();
        }
        if target.scripts.is_empty() || self.has_more || base.has_more {
            target.add_unread();
        }
        if self.ignores_outcome.or(base.ignores_outcome) == Some(true) {
            target.swallow = Some(Swallow::IgnorePrefix);
        }
        target
    }

    /// Only one plain factor is judged, with or without `!`.
    fn is_ruled_out_by(&self, condition: &str) -> bool {
        match condition.strip_prefix('!') {
            Some(factor) => self.name.split('-').any(|own| own == factor),
            None => {
                condition.bytes().all(|byte| byte.is_ascii_alphabetic())
                    && !self.name.contains(condition)
            }
        }
    }

    fn set(&mut self, key: &str, value: &str) {
        match key {
            "ignore_outcome" => self.ignores_outcome = Some(value.eq_ignore_ascii_case("true")),
            "changedir" | "change_dir" => self.changes_folder = true,
            "commands_pre" | "commands_post" | "base" => self.has_more = true,
            _ => {}
        }
    }
}

/// tox puts the environment's own Python in place of these.
fn with_python(mut script: Script) -> Script {
    for name in ["{envpython}", "{env_python}"] {
        script.text = script.text.replace(name, "python");
    }
    script
}

/// `lint: ruff check` as its factors and its command.
fn condition(command: &str) -> Option<(&str, &str)> {
    command
        .split_once(": ")
        .filter(|(factors, _)| !factors.contains([' ', '"', '\'']))
}

/// A word with no space stays bare, so that a `{substitution}` is still seen as one.
fn as_one_word(argument: &str) -> Cow<'_, str> {
    match argument.contains(' ') {
        true => shlex::try_quote(argument).unwrap_or(argument.into()),
        false => argument.into(),
    }
}

fn from_toml(tox: &Node, manifest: &mut Manifest) -> Vec<Environment> {
    manifest.defaults = tox["env_list"].texts().map(str::to_owned).collect();
    let environment = |(name, table): (&str, &Node)| {
        let command = |argv: &Node| {
            RecipeLine::new(
                &Vec::from_iter(argv.texts().map(as_one_word)).join(" "),
                argv.line,
            )
        };
        let mut environment = Environment {
            name: name.to_owned(),
            line: table.line,
            commands: table["commands"].items().iter().map(command).collect(),
            ..Environment::default()
        };
        environment.has_more = environment
            .commands
            .iter()
            .any(|command| command.text.is_empty());
        table
            .entries()
            .for_each(|(key, value)| environment.set(key, value.str()));
        environment
    };
    tox["env"]
        .entries()
        .chain([(BASE, &tox["env_run_base"])])
        .map(environment)
        .collect()
}

fn from_ini(text: &str, lines_before: usize, manifest: &mut Manifest) -> Vec<Environment> {
    let mut environments: Vec<Environment> = Vec::new();
    // The environments of the current section start here.
    let (mut section, mut key) = (0, String::new());
    let indent = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .map_or(0, |line| line.len() - line.trim_start().len());
    for (number, whole) in make::logical_lines(text) {
        let (line, number) = (whole.get(indent..).unwrap_or(""), number + lines_before);
        let mut value = line.trim();
        if value.is_empty() || value.starts_with(['#', ';']) {
            continue;
        }
        if line.starts_with('[') {
            section = environments.len();
            let names = value
                .trim_matches(['[', ']'])
                .strip_prefix("testenv")
                .map(|name| name.strip_prefix(':').unwrap_or(BASE));
            let names = names.into_iter().flat_map(glob::expand_braces);
            environments.extend(names.map(|name| Environment {
                name,
                line: number,
                ..Environment::default()
            }));
            key.clear();
            continue;
        }
        if !line.starts_with([' ', '\t']) {
            let (name, rest) = value.split_once('=').unwrap_or_default();
            (key, value) = (name.trim().to_owned(), rest.trim());
        }
        if matches!(key.as_str(), "envlist" | "env_list") {
            let names = value.split([',', ' ']).filter(|name| !name.is_empty());
            manifest.defaults.extend(
                names
                    .map(|name| {
                        if name.contains(['{', '}']) {
                            "py"
                        } else {
                            name
                        }
                    })
                    .map(str::to_owned),
            );
            manifest.defaults.dedup();
        }
        for environment in &mut environments[section..] {
            environment.set(&key, value);
            if key == "commands" && !value.is_empty() {
                environment.commands.push(RecipeLine::new(value, number));
            }
        }
    }
    environments
}
