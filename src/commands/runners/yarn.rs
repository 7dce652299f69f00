//! Yarn, both version 1 and the later ones.

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::package_json::{self, FORMAT};
use super::runner::Runner;
use super::workspace::Workspace;
use crate::commands::jobs::Jobs;
use crate::model::Job;
use crate::parse::text::head;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("yarn run", &["yarn"], &FORMAT, request)
    .suggested_if(|repo, folder| package_json::manager(repo, folder) == "yarn");

const OPTIONS: Options = Options {
    flags: &[
        "--no-progress",
        "--json",
        "--prefer-offline",
        "-s",
        "--silent",
        "--verbose",
        "-T",
        "--top-level",
        "--frozen-lockfile",
        "--immutable",
        "--offline",
        "--non-interactive",
        "--ignore-engines",
    ],
    valued: &["--cwd"],
    queries: &["-h", "-v"],
    ..Options::NONE
};
/// The commands that every version has.
const COMMANDS: &[&str] = &[
    "add", "bin", "cache", "config", "create", "help", "info", "init", "link", "node", "pack",
    "remove", "unlink", "unplug", "version", "why",
];
/// The commands of some versions. The others run a script of that name.
const VERSION_COMMANDS: &[&str] = &[
    "audit",
    "autoclean",
    "check",
    "global",
    "import",
    "licenses",
    "list",
    "login",
    "logout",
    "outdated",
    "owner",
    "policies",
    "publish",
    "tag",
    "upgrade",
    "upgrade-interactive",
    "versions",
    "env",
    "constraints",
    "dedupe",
    "dlx",
    "explain",
    "npm",
    "patch",
    "patch-commit",
    "plugin",
    "rebuild",
    "search",
    "set",
    "stage",
    "up",
];

fn request(call: &Call) -> Request {
    let mut line = Line::up_to(1, call.arguments, &OPTIONS);
    let folder = call.folder_after(&line.all(&["--cwd"]));
    let wants = match (line.word(0), folder.as_deref()) {
        _ if line.is_query() => return Request::Program,
        ("" | "install", _) => return Request::Does(Jobs::of(Job::Install)),
        ("workspace", Some(folder)) => {
            line.read_up_to(3);
            let (workspace, name) = (Workspace::of_package(call, folder), line.word(1));
            match workspace
                .with_root()
                .find(|package| package.package_name == name)
            {
                Some(package) => in_package(call, &mut line, 2, Some(&package.folder), true),
                // Version 1 lets a member declare workspaces of its own.
                None if call
                    .files
                    .all(&FORMAT)
                    .any(|package| package.package_name == name) =>
                {
                    vec![Want::Unknown(name.to_owned())]
                }
                None => vec![workspace.lacks(name)],
            }
        }
        ("workspaces", Some(folder)) => in_workspaces(call, &line, folder),
        ("workspace" | "workspaces", None) => return Request::Program,
        (_, folder) => in_package(call, &mut line, 0, folder, false),
    };
    Invocation::new(&line, wants).into()
}

/// The command that starts at word `at` of the line.
fn in_package(
    call: &Call,
    line: &mut Line,
    at: usize,
    folder: Option<&str>,
    is_picked: bool,
) -> Vec<Want> {
    let verb = line.word(at);
    let has_verb = matches!(verb, "run" | "exec");
    line.read_up_to(at + 1 + usize::from(has_verb));
    let (name, arguments) = (line.word(at + usize::from(has_verb)), line.rest);
    if name.is_empty() || !has_verb && COMMANDS.contains(&name) {
        return Vec::new();
    }
    if verb == "exec" {
        return vec![Want::program(name, arguments, folder)];
    }
    let workspace = || folder.map(|folder| Workspace::of_package(call, folder));
    let package = match folder {
        _ if line.has(&["-T", "--top-level"]) => {
            workspace().and_then(|workspace| workspace.root.clone())
        }
        Some(folder) => call.files.nearest(&FORMAT, folder),
        None => None,
    };
    let want = match &package {
        Some(package) if is_picked => package_json::script_of(call, package, name, arguments),
        Some(package) => call.want(Some(package), name, arguments),
        None => package_json::script(call, folder, name, arguments),
    };
    if matches!(want, Want::Target { .. }) {
        return vec![want];
    }
    if name == "env" || !has_verb && VERSION_COMMANDS.contains(&name) {
        return Vec::new();
    }
    // From version 2 on, a script with a colon is found in any workspace, if only one has it.
    let is_shared =
        name.contains(':') && folder.is_some_and(|folder| !is_version_1(call.repo, folder));
    if let Some(workspace) = is_shared
        .then(workspace)
        .flatten()
        .filter(|workspace| workspace.listed_in.is_some())
    {
        let found = package_json::where_present(
            call,
            &workspace.with_root().collect::<Vec<_>>(),
            name,
            arguments,
        );
        if found.len() == 1 {
            return found;
        }
    }
    package_json::or_program(call, want, has_verb, arguments, folder)
}

/// `yarn workspaces run x`, or `yarn workspaces foreach OPTIONS run x`, which passes over those that lack it.
fn in_workspaces(call: &Call, line: &Line, folder: &str) -> Vec<Want> {
    let workspace = Workspace::of_package(call, folder);
    match line.rest {
        [run, name, arguments @ ..] if run == "run" && workspace.listed_in.is_some() => {
            let wants = package_json::in_every(
                call,
                &workspace.members.iter().collect::<Vec<_>>(),
                name,
                arguments,
            );
            wants
                .into_iter()
                .flat_map(|want| package_json::or_program(call, want, true, arguments, None))
                .collect()
        }
        [each, rest @ ..] if each == "foreach" || each == "run" => {
            let name = rest
                .iter()
                .skip_while(|word| *word != "run")
                .nth(1)
                .or(rest.last());
            let wants = name.map(|name| {
                package_json::in_any(
                    call,
                    &workspace.members.iter().collect::<Vec<_>>(),
                    name,
                    &[],
                )
            });
            wants.into_iter().flatten().map(Want::doubted).collect()
        }
        _ => Vec::new(),
    }
}

fn is_version_1(repo: &Repo, folder: &str) -> bool {
    let lock = repo
        .nearest(folder, &["yarn.lock"])
        .and_then(|file| repo.text(&file));
    lock.is_some_and(|text| head(text, 200).contains("yarn lockfile v1"))
}
