//! Programs that only run the rest of their line, such as `uv run` and `npx`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::jobs;
use super::runners::RUNNERS;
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
    (&["bundle", "exec"], &[]),
    (&["npx"], &["-p", "--package"]),
    (&["bunx"], &[]),
    (&["npm", "exec"], &[]),
    (&["pnpm", "exec"], &[]),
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
    runners
        .chain(wrappers)
        .filter(is_telling)
        .chain(jobs::known_programs())
        .collect()
});

pub fn is_known_program(name: &str) -> bool {
    PROGRAMS.contains(name) || is_python(name)
}

pub fn is_python(program: &str) -> bool {
    program == "py"
        || program
            .strip_prefix("python")
            .is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.'))
}

/// The command that finally runs, once every wrapper is taken off.
pub fn unwrapped(mut argv: &[String]) -> &[String] {
    loop {
        let program = argv.first().map_or("", |program| path::name(program));
        let starts = |words: &[&str]| {
            words.iter().enumerate().all(|(at, &word)| {
                if at == 0 {
                    word == program
                } else {
                    argv.get(at).is_some_and(|next| next == word)
                }
            })
        };
        let after = |marker: &str| {
            argv.iter()
                .position(|word| word == marker)
                .map(|at| &argv[at + 1..])
        };
        let rest = if let Some((words, valued)) = WRAPPERS.iter().find(|(words, _)| starts(words)) {
            let mut rest = &argv[words.len()..];
            while let Some(word) = rest.first().filter(|word| {
                word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                    || assignment(word).is_some()
            }) {
                rest = rest
                    .get(1 + usize::from(valued.contains(&word.as_str()))..)
                    .unwrap_or(&[]);
            }
            Some(rest)
        } else if is_python(program) && argv.iter().skip(1).take(3).any(|word| word == "-m") {
            after("-m").filter(|module| module.first().is_some_and(|name| is_known_program(name)))
        } else if starts(&["mise", "exec"]) || starts(&["mise", "x"]) {
            after("--")
        } else {
            let runs_known_script = (is_python(program) || program == "php")
                && argv.get(1).is_some_and(|script| {
                    matches!(
                        path::name(script),
                        "manage.py" | "setup.py" | "artisan" | "phpunit" | "pest"
                    )
                });
            (runs_known_script || starts(&["uv", "pip"])).then(|| &argv[1..])
        };
        match rest.filter(|rest| !rest.is_empty()) {
            Some(rest) => argv = rest,
            None => return argv,
        }
    }
}
