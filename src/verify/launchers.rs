//! Tools that build an environment on first use, and how to have each do so while there is a network.

use super::planned::Planned;
use super::python::{self, Declaration};
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::sys::process::find_program;

struct Launcher {
    /// The words that start it.
    words: &'static [&'static str],
    /// From those words and the rest of the call, a call that downloads and runs no test.
    prepare: fn(&[String], &[String]) -> Vec<String>,
    /// For one that installs again on every run: its environments, whose packages pip must find offline.
    reinstalls_in: Option<&'static str>,
    /// The option with which it keeps an environment, and installs the project into it anew.
    reuse: Option<&'static str>,
    /// The calls that add an extra and a dependency group, less the name.
    add: Option<[&'static str; 2]>,
}

impl Launcher {
    const fn new(
        words: &'static [&'static str],
        prepare: fn(&[String], &[String]) -> Vec<String>,
    ) -> Launcher {
        Launcher {
            words,
            prepare,
            reinstalls_in: None,
            reuse: None,
            add: None,
        }
    }

    /// Its own words in `call`, with a `python -m` or `pipx run` before them, and the rest.
    fn split<'a>(&self, call: &'a [String]) -> Option<(&'a [String], &'a [String])> {
        let start = match call {
            [_, option, ..] if option == "-m" => 2,
            [first, second, ..] if first == "pipx" && second == "run" => 2,
            _ => 0,
        };
        let (own, rest) = call.split_at_checked(start + self.words.len())?;
        let names = own[start..].iter().map(|word| path::name(word));
        names.eq(self.words.iter().copied()).then_some((own, rest))
    }
}

const LAUNCHERS: &[Launcher] = &[
    Launcher {
        add: Some(["uv sync --inexact --extra", "uv sync --inexact --group"]),
        ..Launcher::new(&["uv", "run"], uv_run)
    },
    Launcher::new(&["uvx"], uvx),
    Launcher::new(&["tox"], |own, rest| {
        with(&[own, before_dashes(rest)].concat(), &["--notest"])
    }),
    Launcher {
        reinstalls_in: Some(".nox/*"),
        reuse: Some("--reuse-existing-virtualenvs"),
        ..Launcher::new(&["nox"], |own, rest| {
            with(&[own, before_dashes(rest)].concat(), &["--install-only"])
        })
    },
    Launcher::new(&["hatch", "run"], hatch_run),
    Launcher::new(&["hatch", "test"], |own, _| with(own, &["--collect-only"])),
    Launcher {
        add: Some(["poetry install --extras", "poetry install --with"]),
        ..Launcher::new(&["poetry", "run"], |own, _| {
            instead_of_run(own, &["install"])
        })
    },
    Launcher {
        add: Some(["pdm install --group", "pdm install --group"]),
        ..Launcher::new(&["pdm", "run"], |own, _| instead_of_run(own, &["install"]))
    },
    Launcher::new(&["pipenv", "run"], |own, _| {
        instead_of_run(own, &["install", "--dev"])
    }),
    Launcher::new(&["mvn"], maven),
    Launcher::new(&["mvnw"], maven),
    Launcher::new(&["gradle"], gradle),
    Launcher::new(&["gradlew"], gradle),
];
/// Gradle resolves a task's inputs before its first action, which here ends the task.
const GRADLE_WITHOUT_TESTS: &str =
    "allprojects { tasks.withType(Test) { doFirst { throw new StopExecutionException() } } }";
/// Below the new home.
const GRADLE_SCRIPT: &str = "no-tests.gradle";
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
    "uv", "uvx", "tox", "nox", "hatch", "poetry", "pdm", "pipenv", "pipx",
];
const FROM_COREPACK: &[&str] = &["pnpm", "yarn"];

/// What must run, with the network, for `planned` to work without.
pub fn preparations(repo: &Repo, planned: &Planned) -> Vec<Planned> {
    let resolution = &planned.resolution;
    let folder = resolution.folder.as_ref().unwrap_or(&planned.folder);
    let is_literal = |call: &Vec<String>| !call.iter().any(|word| shell::is_dynamic(word));
    let mut commands = Vec::new();
    for call in planned.calls(repo) {
        let Some(prepared) = preparation(&call).filter(is_literal) else {
            continue;
        };
        commands.extend(script_of(&prepared));
        // It may stand behind `uv run` or `uvx`.
        let launchers = (0..call.len()).filter_map(|at| launcher_of(&call[at..]));
        if let Some(environments) = launchers.filter_map(|it| it.reinstalls_in).next() {
            commands.push(python::keep_wheels(repo, folder, environments));
        }
    }
    let set_up = |command: &String| Planned::set_up(command, folder);
    commands.iter().map(set_up).collect()
}

/// The launcher's own way to bring the tool that `planned` calls, where the project declares it apart.
pub fn install_for(repo: &Repo, planned: &Planned) -> Option<Planned> {
    let calls = planned.calls(repo);
    let [extra, group] = calls.iter().find_map(|call| launcher_of(call)?.add)?;
    let (add, name) = match python::declaration_for(repo, planned)? {
        Declaration::Extra(name) => (extra, name),
        // Every launcher installs `dev` unasked.
        Declaration::Group { name, .. } if name != "dev" => (group, name),
        _ => return None,
    };
    let command = format!("{add} {}", shlex::try_quote(&name).ok()?);
    Some(Planned::set_up(&command, &planned.folder))
}

/// `planned`, without making its environment anew.
pub fn reusing_environment(planned: &Planned) -> Planned {
    let mut reusing = planned.clone();
    if let [call] = shell::argvs(&planned.command).as_slice()
        && let Some(option) = launcher_of(call).and_then(|launcher| launcher.reuse)
        && !call.iter().any(|word| word == "--")
    {
        reusing.command = format!("{} {option}", planned.command);
    }
    reusing
}

/// Whether `install` fills a manager's own environment, whose tools are on the PATH only once it is activated.
pub fn installs_apart(repo: &Repo, install: &Planned) -> bool {
    let is_manager = |call: &Vec<String>| {
        let mut managers = LAUNCHERS.iter().filter(|it| it.words.ends_with(&["run"]));
        managers.any(|it| call.first().is_some_and(|first| first == it.words[0]))
    };
    install.calls(repo).iter().any(is_manager)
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
        let package = match *tool {
            "uvx" => "uv",
            // PDM has been broken by new releases of its own dependencies, which this extra pins.
            "pdm" => "'pdm[locked]'",
            tool => tool,
        };
        let home = format!("~/.{tool}-tool");
        // Compiling every module takes longer than the download, and few are ever loaded.
        let install =
            format!("python3 -m venv {home} && {home}/bin/pip install --no-compile {package}");
        format!("{install} && ln -s {home}/bin/{tool} ~/.local/bin")
    });
    let from_corepack = FROM_COREPACK
        .iter()
        .filter(is_lacking)
        .map(|tool| format!("corepack enable --install-directory ~/.local/bin {tool}"));
    let programs = from_pypi.chain(from_corepack);
    let programs = programs.map(|command| format!("mkdir -p ~/.local/bin && {command}"));
    let is_run_as_module = |tool: &&&str| {
        let mut calls = calls.iter();
        calls.any(
            |call| matches!(&call[..], [_, option, name, ..] if option == "-m" && name == **tool),
        )
    };
    let modules = FROM_PYPI.iter().filter(is_run_as_module);
    programs
        .chain(modules.map(|tool| format!("pip install {tool}")))
        .map(|command| Planned::set_up(&command, ""))
        .collect()
}

/// Whether this machine has `program`, or `missing_tools` would bring it.
pub fn is_at_hand(program: &str) -> bool {
    let mut brought = FROM_PYPI.iter().chain(FROM_COREPACK);
    brought.any(|&tool| tool == program) || find_program(program).is_some()
}

fn launcher_of(call: &[String]) -> Option<&'static Launcher> {
    LAUNCHERS.iter().find(|it| it.split(call).is_some())
}

fn preparation(call: &[String]) -> Option<Vec<String>> {
    let launcher = launcher_of(call)?;
    let (own, rest) = launcher.split(call)?;
    Some((launcher.prepare)(own, rest))
}

/// A prepared call as shell text, after the file that it reads.
fn script_of(call: &[String]) -> Option<String> {
    let Some((_, start)) = call.split_last().filter(|(last, _)| *last == GRADLE_SCRIPT) else {
        return shlex::try_join(call.iter().map(String::as_str)).ok();
    };
    let start = script_of(start)?;
    Some(format!(
        "echo '{GRADLE_WITHOUT_TESTS}' > ~/{GRADLE_SCRIPT} && {start} ~/{GRADLE_SCRIPT}"
    ))
}

fn instead_of_run(own: &[String], more: &[&str]) -> Vec<String> {
    with(&own[..own.len() - 1], more)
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

/// Surefire downloads its provider only when it is about to run tests, so it is asked for a method that no class has.
fn maven(own: &[String], rest: &[String]) -> Vec<String> {
    let no_test = [
        "-Dtest=*#noSuchTest",
        "-DfailIfNoTests=false",
        "-Dsurefire.failIfNoSpecifiedTests=false",
    ];
    with(&[own, rest].concat(), &no_test)
}

fn gradle(own: &[String], rest: &[String]) -> Vec<String> {
    with(&[own, rest].concat(), &["--init-script", GRADLE_SCRIPT])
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
            ("python -m pdm run test", "python -m pdm install"),
            (
                "pipx run nox -s unit -- -q",
                "pipx run nox -s unit --install-only",
            ),
            (
                "./gradlew check",
                "./gradlew check --init-script no-tests.gradle",
            ),
        ] {
            assert_eq!(prepared(call).as_deref(), Some(expected));
        }
        assert_eq!(prepared("uv lock"), None);
    }
}
