//! Nox.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::Manifest;
use super::python_tasks::{decorated_functions, imports_tasks};
use super::runner::Runner;
use crate::parse::text::contains_any;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("nox -s", &["nox"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["noxfile.py"],
    search: Search::Here,
    read,
};

const SESSION_OPTIONS: &[&str] = &["-s", "-e", "--session", "--sessions"];
const OPTIONS: Options = Options {
    flags: &[
        "--no-color",
        "--nocolor",
        "--force-color",
        "--forcecolor",
        "--stop-on-first-error",
        "-r",
        "-R",
        "-N",
        "-x",
        "-v",
        "--verbose",
        "--no-venv",
        "--no-install",
        "--non-interactive",
        "--reuse-existing-virtualenvs",
    ],
    valued: &["-f", "--noxfile", "-db", "-fb", "--envdir", "--reuse-venv"],
    lists: &["-s", "-e", "--session", "--sessions", "-p", "--python"],
    queries: &["-h", "-l", "--list", "--list-sessions"],
    ..Options::NONE
};
/// Packages that only wrap the decorator.
const DECORATORS: &[&str] = &["nox", "nox_poetry", "nox_uv"];

fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    if line.is_query() {
        return Request::Program;
    }
    let manifest = call.manifest(&line, &[], &["-f", "--noxfile"]);
    let names: Vec<&str> = line
        .all(SESSION_OPTIONS)
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(without_parameters)
        .collect();
    Invocation::new(&line, call.wants(manifest.as_ref(), &names)).into()
}

/// `tests-3.12(django='5')` is one run of `tests`.
fn without_parameters(name: &str) -> &str {
    let name = name.split('(').next().unwrap_or(name);
    let is_python = |version: &str| {
        version
            .trim_start_matches("pypy")
            .trim_start_matches("python")
            .starts_with(|c: char| c.is_ascii_digit())
            && version.contains('.')
    };
    name.rsplit_once('-')
        .filter(|(_, version)| is_python(version))
        .map_or(name, |(session, _)| session.trim_end_matches("-pypy"))
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let text = repo.text(&manifest.path).unwrap_or("");
    let calls_decorator = text.lines().any(|line| {
        line.contains("session(")
            && !line.trim_start().starts_with(['@', '#'])
            && !line.contains("def ")
    });
    if calls_decorator
        || imports_tasks(repo, text, |module| {
            module.contains("nox") && !DECORATORS.contains(&module)
        })
    {
        manifest.open();
    }
    for function in decorated_functions(text) {
        let is_session = contains_any(
            &function.decorators,
            &["@nox.session", "@session", ".session"],
        );
        match function.task_name() {
            Some(name) if is_session => {
                // A session runs once for each of its Pythons, under a longer name.
                if function.keyword("python").is_some() {
                    manifest.unread.push(format!("{name}-*"));
                }
                manifest.defaults.push(name.to_owned());
                manifest.targets.push(function.target(name, &manifest.path));
            }
            _ => manifest.open(),
        }
    }
    if manifest.targets.is_empty() {
        manifest.open();
    }
}
