//! Bun, as a runner of scripts.

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::manifest::is_literal;
use super::package_json::{self, FORMAT};
use super::runner::Runner;
use super::workspace::Workspace;
use crate::commands::jobs::Jobs;
use crate::model::Job;
use crate::parse::{glob, path};

pub static RUNNER: Runner = Runner::new("bun run", &["bun"], &FORMAT, request)
    .suggested_if(|repo, folder| package_json::manager(repo, folder) == "bun");

const OPTIONS: Options = Options {
    flags: &[
        "--silent",
        "-b",
        "--bun",
        "--watch",
        "--hot",
        "--smol",
        "--if-present",
        "--workspaces",
        "-g",
        "--global",
        "--frozen-lockfile",
    ],
    valued: &["-F", "--filter", "--cwd", "--env-file", "--elide-lines"],
    queries: &["-h", "-v", "-e", "--eval", "-p", "--print"],
    ..Options::NONE
};
/// Its own commands, which are never scripts.
const COMMANDS: &[&str] = &[
    "test", "build", "x", "repl", "exec", "add", "a", "remove", "rm", "update", "audit", "dedupe",
    "prune", "outdated", "link", "unlink", "publish", "patch", "pm", "info", "why", "init",
    "create", "c", "upgrade", "help", "install", "i", "ci",
];
const EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts"];

fn request(call: &Call) -> Request {
    let mut line = Line::up_to(1, call.arguments, &OPTIONS);
    let says_run = line.word(0) == "run";
    if says_run || matches!(line.word(0), "install" | "i") {
        line.read_up_to(2);
    }
    let is_filtered = line.has(&["-F", "--filter", "--workspaces"]);
    let name = match line.words[..] {
        _ if line.is_query() || line.has(&["-g", "--global"]) => return Request::Program,
        ["install" | "i" | "ci"] => return Request::Does(Jobs::of(Job::Install)),
        ["run", name] => name,
        [name] if !says_run && (is_filtered || !COMMANDS.contains(&name)) => name,
        _ => return Request::Program,
    };
    let folder = call.folder_after(&line.all(&["--cwd"]));
    let is_a_module = |folder: &str| {
        let file = path::child(folder, name);
        EXTENSIONS
            .iter()
            .any(|extension| call.repo.is_file(&format!("{file}.{extension}")))
            || call.repo.exists(&file)
    };
    let wants = match (
        package_json::script(call, folder.as_deref(), name, line.rest),
        folder.as_deref(),
    ) {
        (_, Some(folder)) if is_filtered => in_workspace(call, &line, folder, name),
        (found @ Want::Target { .. }, _) => vec![found],
        // Later versions have a `check` of their own.
        _ if name == "check" && !says_run => return Request::Program,
        (_, folder) if name.contains(['.', '/']) && folder == call.folder => {
            return Request::Program;
        }
        (_, Some(folder)) if name.contains(['.', '/']) || is_a_module(folder) => {
            vec![Want::program(name, line.rest, None)]
        }
        (want, folder) => package_json::or_program(call, want, says_run, line.rest, folder),
    };
    let is_optional = line.has(&["--if-present"]);
    Invocation::new(
        &line,
        wants
            .into_iter()
            .filter(|want| !(is_optional && matches!(want, Want::Absent(_)))),
    )
    .into()
}

fn in_workspace(call: &Call, line: &Line, folder: &str, name: &str) -> Vec<Want> {
    let workspace = Workspace::of_package(call, folder);
    let filters = line.all(&["-F", "--filter"]);
    let selects = |filter: &str, package_name: &str, place: &str| {
        let by_place =
            || path::join(folder, filter).is_some_and(|pattern| glob::path_glob(&pattern, place));
        filter.starts_with('!') || glob::wildcard(filter, package_name) || by_place()
    };
    let is_selected = |package_name: &str, place: &str| {
        filters.is_empty()
            || filters
                .iter()
                .any(|filter| selects(filter, package_name, place))
    };
    let packages: Vec<_> = workspace
        .with_root()
        .filter(|package| is_selected(&package.package_name, &package.folder))
        .collect();
    let wants = match filters.first() {
        Some(filter) if packages.is_empty() => vec![workspace.lacks(filter)],
        _ => package_json::in_any(call, &packages, name, line.rest),
    };
    let is_exact = workspace.listed_in.is_some()
        && filters
            .iter()
            .all(|filter| is_literal(&filter.replace('*', "a")));
    wants
        .into_iter()
        .map(|want| if is_exact { want } else { want.doubted() })
        .collect()
}
