//! Programs that only run the rest of their line, such as `uv run` and `npx`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::hook_managers::MANAGERS;
use super::interpreters::{self, is_python};
use super::runners::{self, Line, Options, RUNNERS};
use super::{status, tools};
use crate::parse::path;
use crate::parse::shell::assignment;

/// Words that run the rest of the line, each with its options that take a value.
const WRAPPERS: &[(&[&str], &[&str])] = &[
    (
        &["uv", "run"],
        &[
            "--with",
            "--python",
            "-p",
            "--extra",
            "--group",
            "--only-group",
            "--package",
            "--env-file",
            "--project",
            "--directory",
            "--resolution",
            "--with-requirements",
            "--index",
        ],
    ),
    (&["uv", "tool", "run"], &["--from", "--with", "--python"]),
    (&["uvx"], &["--from", "--with", "--python", "-p"]),
    (&["pipx", "run"], &["--spec"]),
    (&["poetry", "run"], &[]),
    (&["pipenv", "run"], &[]),
    (&["rye", "run"], &[]),
    (&["conda", "run"], &["-n", "-p"]),
    (&["mamba", "run"], &["-n", "-p"]),
    (&["micromamba", "run"], &["-n", "-p"]),
    (&["xcrun"], &["--sdk"]),
    (&["devenv", "shell"], &[]),
    (&["lando"], &[]),
    (&["bundle", "exec"], &[]),
    (&["npx"], &["-p", "--package"]),
    (&["bunx"], &[]),
    (&["npm", "exec"], &[]),
    (&["devbox", "run"], &[]),
    (&["fvm"], &[]),
    (&["bun", "x"], &[]),
    (&["pnpm", "dlx"], &[]),
    (&["yarn", "dlx"], &[]),
    (&["corepack"], &[]),
    (&["go", "tool"], &[]),
    (
        &["coverage", "run"],
        &["--source", "--rcfile", "--include", "--omit"],
    ),
    (&["cross-env"], &[]),
    (&["dotenv"], &["-e", "-v", "-f"]),
    (&["c8"], &["--reporter", "-r"]),
    (&["nyc"], &["--reporter", "-r"]),
    (&["xvfb-run"], &["-s"]),
    (&["env"], &["-u"]),
    (&["time"], &[]),
    (&["exec"], &[]),
    (&["nice"], &["-n"]),
    (&["nohup"], &[]),
    (&["timeout"], &["-s", "-k"]),
];

/// Wrappers whose own words end at a marker.
const MARKED: &[(&[&str], &[&str])] = &[
    (&["mise", "exec"], &["--"]),
    (&["mise", "x"], &["--"]),
    (&["nix", "develop"], &["-c", "--command"]),
    (&["nix", "shell"], &["-c", "--command"]),
    (&["direnv", "exec"], &["."]),
    (&["melos", "exec"], &["--"]),
];
/// With one of these, a wrapper runs its command in another folder.
const FOLDER_OPTIONS: &[&str] = &["--directory", "-C", "--chdir", "--workspace", "-w"];
const CONTAINER_PROGRAMS: &[&str] = &[
    "docker",
    "podman",
    "docker-compose",
    "podman-compose",
    "devcontainer",
];
const CONTAINER_OPTIONS: Options = Options {
    flags: &["-i", "-t", "-d", "-T"],
    valued: &[
        "-f",
        "--file",
        "-p",
        "--project-name",
        "--publish",
        "--profile",
        "--env-file",
        "-e",
        "--env",
        "-v",
        "--volume",
        "--mount",
        "-w",
        "--workdir",
        "-u",
        "--user",
        "--name",
        "--network",
        "--platform",
        "--entrypoint",
        "--workspace-folder",
        "--config",
        "--exit-code-from",
    ],
    ..Options::NONE
};
/// Scripts that a framework puts in a project, and that act as its command line.
pub const PROJECT_SCRIPTS: &[&str] = &["manage.py", "setup.py", "artisan"];

/// The tools, runners and wrappers, less everyday words and helpers that docs do not name.
static PROGRAMS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let runners = RUNNERS.iter().flat_map(|runner| runner.programs).copied();
    let wrappers = WRAPPERS.iter().map(|(words, _)| words[0]);
    let is_telling = |program: &&str| {
        !matches!(
            *program,
            "env"
                | "time"
                | "exec"
                | "nice"
                | "gmake"
                | "ni"
                | "nci"
                | "run-s"
                | "run-p"
                | "npm-run-all"
        )
    };
    let managers = MANAGERS.iter().flat_map(|manager| manager.programs);
    runners
        .chain(managers.copied())
        .chain(wrappers)
        .filter(is_telling)
        .chain(tools::known_programs())
        .chain([
            "nix-shell",
            "devcontainer",
            "direnv",
            "pwsh",
            "powershell",
            "perl",
        ])
        .collect()
});

pub fn is_known_program(name: &str) -> bool {
    PROGRAMS.contains(name) || is_python(name)
}

/// A command with its wrappers taken off.
pub struct Unwrapped<'a> {
    pub argv: &'a [String],
    /// Where a wrapper's option has it run.
    pub folder: Option<&'a str>,
    /// The words that start it in a container or the like, whose files may not be the repository's.
    pub containers: Vec<&'a [String]>,
}

pub fn unwrapped(argv: &[String]) -> Unwrapped<'_> {
    let mut found = Unwrapped {
        argv,
        folder: None,
        containers: Vec::new(),
    };
    loop {
        let outer = found.argv;
        let here = after_wrapper(outer)
            .or_else(|| after_marker(outer))
            .or_else(|| after_interpreter(outer));
        let inner = here
            .or_else(|| in_container(outer))
            .or_else(|| after_unknown_wrapper(outer));
        let Some(inner) = inner.filter(|inner| !inner.is_empty()) else {
            return found;
        };
        let wrapper = &outer[..outer.len() - inner.len()];
        if here.is_none() {
            found.containers.push(wrapper);
        } else {
            found.folder = folder_option(wrapper).or(found.folder);
        }
        found.argv = inner;
    }
}

fn starts_with(argv: &[String], words: &[&str]) -> bool {
    let given = argv
        .iter()
        .enumerate()
        .map(|(at, word)| if at == 0 { path::name(word) } else { word });
    given.take(words.len()).eq(words.iter().copied())
}

fn after_wrapper(argv: &[String]) -> Option<&[String]> {
    let (words, valued) = WRAPPERS
        .iter()
        .find(|(words, _)| starts_with(argv, words))?;
    let is_its_own = |word: &&String| {
        word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || assignment(word).is_some()
    };
    let mut rest = &argv[words.len()..];
    while let Some(word) = rest.first().filter(is_its_own) {
        let takes_a_value =
            valued.contains(&word.as_str()) || FOLDER_OPTIONS.contains(&word.as_str());
        rest = rest.get(1 + usize::from(takes_a_value)..)?;
    }
    Some(rest)
}

fn after_marker(argv: &[String]) -> Option<&[String]> {
    let (_, markers) = MARKED.iter().find(|(words, _)| starts_with(argv, words))?;
    let at = argv
        .iter()
        .position(|word| markers.contains(&word.as_str()))?;
    Some(&argv[at + 1..])
}

/// `python -m pytest`, `python manage.py` and `uv pip`.
fn after_interpreter(argv: &[String]) -> Option<&[String]> {
    let program = path::name(argv.first()?);
    if let Some(at) = argv
        .iter()
        .take(4)
        .position(|word| word == "-m")
        .filter(|_| is_python(program))
    {
        return Some(&argv[at + 1..])
            .filter(|module| module.first().is_some_and(|name| is_known_program(name)));
    }
    let at = interpreters::script_position(argv).max(1);
    let next = path::name(argv.get(at)?);
    let is_known_script = PROJECT_SCRIPTS.contains(&next) || matches!(next, "phpunit" | "pest");
    let hands_over = (is_python(program) || program == "php") && is_known_script
        || (program, next) == ("uv", "pip");
    hands_over.then(|| &argv[at..])
}

/// A program that we do not know wraps a command that we do, if it ends its own words as wrappers do: `op run -- pytest`.
pub fn after_unknown_wrapper(argv: &[String]) -> Option<&[String]> {
    let program = argv.first()?;
    let is_a_name = program.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    if !is_a_name || is_known_program(program) || status::is_inert(argv) {
        return None;
    }
    let is_marker = |word: &String| matches!(word.as_str(), "--" | "exec" | "run" | "shell");
    let does_a_job = |inner: &&[String]| {
        let is_a_runner = inner
            .first()
            .and_then(|name| runners::started_by(name))
            .is_some();
        is_a_runner || !tools::jobs_of(inner).is_empty()
    };
    let markers =
        (1..argv.len()).filter(|&at| is_marker(&argv[at]) && (at == 1 || argv[at] == "--"));
    markers.map(|at| &argv[at + 1..]).find(does_a_job)
}

/// The name that says what a container is started for, when no command follows: `docker compose run test`.
pub fn service_run_by(argv: &[String]) -> Option<&str> {
    let (program, arguments) = argv.split_first()?;
    if !CONTAINER_PROGRAMS.contains(&path::name(program)) {
        return None;
    }
    let line = Line::whole(arguments, &CONTAINER_OPTIONS);
    let service = match line.words[..] {
        ["compose", "run", service] | ["run", service] => Some(service),
        _ => None,
    };
    line.value(&["--entrypoint", "--exit-code-from"])
        .or(service)
}

/// The command after a container's service or image, if it is one that we can follow.
fn in_container(argv: &[String]) -> Option<&[String]> {
    let program = path::name(argv.first()?);
    if !CONTAINER_PROGRAMS.contains(&program) {
        return None;
    }
    let mut line = Line::up_to(1, &argv[1..], &CONTAINER_OPTIONS);
    let verb_at = usize::from(line.word(0) == "compose");
    line.read_up_to(verb_at + 1);
    if !matches!(line.word(verb_at), "run" | "exec") {
        return None;
    }
    // A dev container is named by an option, so the next word is already the command.
    line.read_up_to(verb_at + 2);
    let inner = &argv[argv.len() - line.rest.len() - usize::from(program == "devcontainer")..];
    inner
        .first()
        .filter(|first| is_known_program(path::name(first)) || first.starts_with("./"))?;
    Some(inner)
}

fn folder_option(wrapper: &[String]) -> Option<&str> {
    wrapper.iter().enumerate().find_map(|(at, word)| {
        let (name, attached) = word
            .split_once('=')
            .map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
        FOLDER_OPTIONS
            .contains(&name)
            .then(|| attached.or(wrapper.get(at + 1).map(String::as_str)))?
    })
}
