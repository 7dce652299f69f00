//! Tools that build an environment on first use, and how to have each do so while there is a network.

use super::planned::Planned;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::sys::process::find_program;

struct Launcher {
    /// The words that start it.
    words: &'static [&'static str],
    /// From those words and the rest of the call, a call that downloads and runs no test.
    prepare: fn(&[String], &[String]) -> Vec<String>,
}

const LAUNCHERS: &[Launcher] = &[
    Launcher {
        words: &["uv", "run"],
        prepare: uv_run,
    },
    Launcher {
        words: &["uvx"],
        prepare: uvx,
    },
    Launcher {
        words: &["tox"],
        prepare: |own, rest| with(&[own, before_dashes(rest)].concat(), &["--notest"]),
    },
    Launcher {
        words: &["hatch", "run"],
        prepare: hatch_run,
    },
    Launcher {
        words: &["hatch", "test"],
        prepare: |own, _| with(own, &["--collect-only"]),
    },
    Launcher {
        words: &["poetry", "run"],
        prepare: |own, _| with(&own[..1], &["install"]),
    },
    Launcher {
        words: &["pdm", "run"],
        prepare: |own, _| with(&own[..1], &["install"]),
    },
    Launcher {
        words: &["pipenv", "run"],
        prepare: |own, _| with(&own[..1], &["install", "--dev"]),
    },
    Launcher {
        words: &["mvn"],
        prepare: maven,
    },
    Launcher {
        words: &["mvnw"],
        prepare: maven,
    },
];
const UV_VALUED_OPTIONS: &[&str] = &[
    "--with",
    "--with-editable",
    "--with-requirements",
    "--from",
    "--python",
    "-p",
    "--extra",
    "--group",
    "--only-group",
    "--no-group",
    "--package",
    "--project",
    "--directory",
    "--env-file",
    "--resolution",
    "--index",
];
/// Each comes in the package of its own name on PyPI, and `uvx` in that of `uv`.
const FROM_PYPI: &[&str] = &[
    "uv", "uvx", "tox", "nox", "hatch", "poetry", "pdm", "pipenv",
];
const FROM_COREPACK: &[&str] = &["pnpm", "yarn"];

/// What must run, with the network, for `planned` to work without.
pub fn preparations(repo: &Repo, planned: &Planned) -> Vec<Planned> {
    let calls = planned.calls(repo);
    let is_literal = |call: &Vec<String>| !call.iter().any(|word| shell::is_dynamic(word));
    let folder = planned
        .resolution
        .folder
        .as_ref()
        .unwrap_or(&planned.folder);
    calls
        .iter()
        .filter_map(|call| preparation(call).filter(is_literal))
        .filter_map(|call| shlex::try_join(call.iter().map(String::as_str)).ok())
        .map(|command| Planned::set_up(&command, folder))
        .collect()
}

pub fn makes_environment(repo: &Repo, planned: &Planned) -> bool {
    !preparations(repo, planned).is_empty()
}

/// Installs, into the copy's home, of the package managers that `commands` call and this machine lacks.
pub fn missing_tools(repo: &Repo, commands: &[Planned]) -> Vec<Planned> {
    let calls: Vec<_> = commands
        .iter()
        .flat_map(|planned| planned.calls(repo))
        .collect();
    let is_lacking = |tool: &&&str| {
        let is_called = calls
            .iter()
            .any(|call| call.first().is_some_and(|first| first == **tool));
        is_called && find_program(tool).is_none()
    };
    let from_pypi = FROM_PYPI.iter().filter(is_lacking).map(|tool| {
        let package = if *tool == "uvx" { "uv" } else { tool };
format!("python3 -m venv ~/.{tool}-tool && ~/.{tool}-tool/bin/pip install {package} && ln -s ~/.{tool}-tool/bin/{tool} ~/.local/bin")
    });
    let from_corepack = FROM_COREPACK
        .iter()
        .filter(is_lacking)
        .map(|tool| format!("corepack enable --install-directory ~/.local/bin {tool}"));
    from_pypi
        .chain(from_corepack)
        .map(|command| Planned::set_up(&format!("mkdir -p ~/.local/bin && {command}"), ""))
        .collect()
}

fn preparation(call: &[String]) -> Option<Vec<String>> {
    LAUNCHERS.iter().find_map(|launcher| {
        let (own, rest) = call.split_at_checked(launcher.words.len())?;
        let is_called = own
            .iter()
            .map(|word| path::name(word))
            .eq(launcher.words.iter().copied());
        is_called.then(|| (launcher.prepare)(own, rest))
    })
}

fn with(start: &[String], more: &[&str]) -> Vec<String> {
    let more = more.iter().map(|&word| word.to_owned());
    start.iter().cloned().chain(more).collect()
}

/// What follows `--` is for the test runner.
fn before_dashes(words: &[String]) -> &[String] {
    words.split(|word| word == "--").next().unwrap_or(words)
}

/// uv's own options, and the call that it makes.
fn split_uv_options(words: &[String]) -> (&[String], &[String]) {
    let mut at = 0;
    while let Some(option) = words
        .get(at)
        .filter(|word| word.starts_with('-') && *word != "-m")
    {
        at += 1 + usize::from(UV_VALUED_OPTIONS.contains(&option.as_str()));
    }
    words.split_at(at.min(words.len()))
}

fn uv_run(own: &[String], rest: &[String]) -> Vec<String> {
    let (options, inner) = split_uv_options(rest);
    let inner = preparation(inner).unwrap_or_else(|| with(&[], &["true"]));
    [own, options, &inner].concat()
}

fn uvx(own: &[String], rest: &[String]) -> Vec<String> {
    let (options, inner) = split_uv_options(rest);
    let tool = inner.get(..1).unwrap_or_default();
    let inner = preparation(inner).unwrap_or_else(|| with(tool, &["--version"]));
    [own, options, &inner].concat()
}

fn hatch_run(own: &[String], rest: &[String]) -> Vec<String> {
    let named = rest.first().and_then(|script| script.split_once(':'));
    let environment = named.map_or("default", |(environment, _)| environment);
    with(own, &[&format!("{environment}:python"), "--version"])
}

/// Surefire downloads its provider only when it is about to run tests, so it is asked for a group that has none.
fn maven(own: &[String], rest: &[String]) -> Vec<String> {
    with(&[own, rest].concat(), &["-Dgroups=java.lang.Void"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_call_is_prepared_with_its_own_options() {
        let prepared = |call: &str| preparation(&shell::argvs(call)[0]).map(|call| call.join(" "));
        for (call, expected) in [
            (
                "uv run --extra test -m pytest -q",
                "uv run --extra test true",
            ),
            (
                "uvx --with tox-uv tox -e py -- -k a",
                "uvx --with tox-uv tox -e py --notest",
            ),
            ("hatch run unit:all", "hatch run unit:python --version"),
            ("poetry run pytest", "poetry install"),
        ] {
            assert_eq!(prepared(call).as_deref(), Some(expected));
        }
        assert_eq!(prepared("uv lock"), None);
    }
}
