//! npm.

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::package_json::{self, FORMAT, USUAL_SCRIPTS};
use super::runner::Runner;
use super::workspace::{Selector, Workspace};
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Absence, Missing};
use crate::model::Job;
use crate::parse::path;

pub static RUNNER: Runner = Runner::new("npm run", &["npm"], &FORMAT, request)
    .suggested_if(|repo, folder| package_json::manager(repo, folder) == "npm");

const OPTIONS: Options = Options {
    flags: &[
        "-s",
        "--silent",
        "-q",
        "--quiet",
        "--verbose",
        "-g",
        "--global",
        "--if-present",
        "--workspaces",
        "-ws",
        "--ws",
        "--include-workspace-root",
        "--ignore-scripts",
    ],
    valued: &[
        "--prefix",
        "-C",
        "-w",
        "--workspace",
        "--registry",
        "--loglevel",
        "--script-shell",
    ],
    queries: &["-h", "-v"],
    ..Options::NONE
};
/// Its commands and their aliases. It also takes any unique start of one.
const COMMANDS: &[&str] = &[
    "access",
    "add",
    "adduser",
    "audit",
    "author",
    "bugs",
    "cache",
    "ci",
    "completion",
    "config",
    "create",
    "dedupe",
    "deprecate",
    "diff",
    "dist-tag",
    "docs",
    "doctor",
    "edit",
    "exec",
    "explain",
    "explore",
    "find",
    "fund",
    "get",
    "help",
    "home",
    "info",
    "init",
    "install",
    "issues",
    "link",
    "list",
    "login",
    "logout",
    "ls",
    "org",
    "outdated",
    "owner",
    "pack",
    "ping",
    "pkg",
    "prefix",
    "profile",
    "prune",
    "publish",
    "query",
    "rebuild",
    "remove",
    "repo",
    "restart",
    "rm",
    "root",
    "sbom",
    "search",
    "set",
    "show",
    "shrinkwrap",
    "stage",
    "stars",
    "team",
    "token",
    "trust",
    "uninstall",
    "unlink",
    "unpublish",
    "unstar",
    "update",
    "upgrade",
    "version",
    "view",
    "whoami",
    "why",
    "x",
];

fn request(call: &Call) -> Request {
    let mut line = Line::whole(call.arguments, &OPTIONS);
    let folder = call.folder_after(&line.all(&["--prefix", "-C"]));
    let (name, words) = match line.words[..] {
        _ if line.is_query() || line.has(&["-g", "--global"]) => return Request::Program,
        ["install" | "i" | "ci"] => return Request::Does(Jobs::of(Job::Install)),
        ["run" | "run-script", name, ..] => (name, 2),
        ["test" | "t" | "tst", ..] => ("test", 1),
        [name @ ("start" | "stop"), ..] => (name, 1),
        [word, ..] => {
            return Invocation::new(&line, without_run(call, folder.as_deref(), word)).into();
        }
        [] => return Request::Program,
    };
    // npm hands an unknown option to the script as a variable.
    line.allow_unknown_after(words);
    let mut wants = match &folder {
        Some(folder) if line.has(&["-w", "--workspace", "--workspaces", "-ws", "--ws"]) => {
            in_workspaces(call, &line, folder, name)
        }
        _ => vec![package_json::script(
            call,
            folder.as_deref(),
            name,
            line.rest,
        )],
    };
    let is_built_in = matches!(name, "env" | "restart");
    if is_built_in || line.has(&["--if-present"]) {
        wants.retain(
            |want| !matches!(want, Want::Absent(missing) if missing.kind == Absence::Target),
        );
    }
    // These hold for the scripts that it starts too.
    Invocation::new(&line, wants)
        .altered_if(line.has(&["--script-shell", "--ignore-scripts", "--if-present"]))
        .into()
}

/// `npm build`: unlike the other managers, npm does not look among the scripts.
fn without_run(call: &Call, folder: Option<&str>, word: &str) -> Option<Want> {
    let is_script = matches!(
        package_json::script(call, folder, word, &[]),
        Want::Target { .. }
    );
    let is_own = COMMANDS.iter().any(|command| command.starts_with(word))
        || word.starts_with("install")
        || word == "clean-install";
    let is_meant_as_script = is_script
        || word.contains(':')
        || word
            .split([':', '-'])
            .next()
            .is_some_and(|first| USUAL_SCRIPTS.contains(&first));
    (is_meant_as_script && !is_own).then(|| {
        Want::Absent(Missing {
            nearest: is_script.then(|| format!("npm run {word}")),
            ..Missing::new(Absence::Subcommand, word)
        })
    })
}

fn in_workspaces(call: &Call, line: &Line, folder: &str, name: &str) -> Vec<Want> {
    let workspace = Workspace::of_package(call, folder);
    let selectors = line.all(&["-w", "--workspace"]);
    let meanings = |selector: &&str| {
        let place = path::join(folder, selector).map(Selector::Place);
        place
            .into_iter()
            .chain([Selector::Name((*selector).to_owned())])
    };
    let mut packages = match selectors.is_empty() {
        true => workspace.members.iter().collect(),
        false => workspace.selected(selectors.iter().flat_map(meanings)),
    };
    if let Some(selector) = selectors.first().filter(|_| packages.is_empty()) {
        return vec![workspace.lacks(selector)];
    }
    if line.has(&["--include-workspace-root"]) {
        packages.extend(&workspace.root);
    }
    let wants = package_json::in_every(call, &packages, name, line.rest);
    // Within a member, `--workspaces` means that member alone.
    let is_at_the_root = workspace
        .listed_in
        .as_ref()
        .is_some_and(|file| path::parent(file) == folder);
    wants
        .into_iter()
        .map(|want| if is_at_the_root { want } else { want.doubted() })
        .collect()
}
