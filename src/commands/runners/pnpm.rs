//! pnpm.

use std::sync::Arc;

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::manifest::{Manifest, is_literal};
use super::package_json::{self, FORMAT};
use super::runner::Runner;
use super::workspace::Workspace;
use crate::commands::jobs::Jobs;
use crate::commands::missing::Certainty;
use crate::model::Job;
use crate::parse::{glob, path};

pub static RUNNER: Runner = Runner::new("pnpm run", &["pnpm"], &FORMAT, request)
    .suggested_if(|repo, folder| package_json::manager(repo, folder) == "pnpm");

const OPTIONS: Options = Options {
    flags: &[
        "--use-stderr",
        "--report-summary",
        "--reporter-hide-prefix",
        "-r",
        "--recursive",
        "--parallel",
        "-w",
        "--workspace-root",
        "--if-present",
        "-s",
        "--silent",
        "--stream",
        "--sequential",
        "--color",
        "--no-color",
        "--aggregate-output",
        "--no-bail",
        "--include-workspace-root",
        "-g",
        "--global",
        "--frozen-lockfile",
    ],
    valued: &[
        "-C",
        "--dir",
        "-F",
        "--filter",
        "--reporter",
        "--loglevel",
        "--workspace-concurrency",
    ],
    queries: &["-h", "-v"],
    ..Options::NONE
};
/// Its own commands, which are never scripts.
const COMMANDS: &[&str] = &[
    "add",
    "remove",
    "rm",
    "uninstall",
    "update",
    "up",
    "upgrade",
    "link",
    "unlink",
    "publish",
    "pack",
    "audit",
    "outdated",
    "list",
    "ls",
    "why",
    "init",
    "create",
    "config",
    "cache",
    "version",
    "view",
    "info",
    "login",
    "logout",
    "whoami",
    "dedupe",
    "prune",
    "rebuild",
    "store",
    "patch",
    "patch-commit",
    "import",
    "fetch",
    "env",
    "setup",
    "approve-builds",
    "deploy",
    "licenses",
    "dlx",
    "help",
    "bin",
    "root",
    "doctor",
    "dist-tag",
    "search",
    "self-update",
    "docs",
    "server",
    "recursive",
    "m",
    "multi",
    "ci",
    "restart",
];

fn request(call: &Call) -> Request {
    let mut line = Line::up_to(1, call.arguments, &OPTIONS);
    let verb = line.word(0);
    let says_run = matches!(verb, "run" | "run-script");
    if says_run || matches!(verb, "exec" | "install" | "i") {
        line.read_up_to(2);
    }
    let name = match line.words[..] {
        _ if line.is_query() || line.has(&["-g", "--global"]) => return Request::Program,
        ["install" | "i" | "ci"] => return Request::Does(Jobs::of(Job::Install)),
        ["run" | "run-script" | "exec", name] => name,
        ["t"] => "test",
        [name] if !says_run && !COMMANDS.contains(&name) => name,
        _ => return Request::Program,
    };
    let mut folder = call.folder_after(&line.all(&["-C", "--dir"]));
    let is_recursive = line.has(&["-r", "--recursive", "--parallel", "-F", "--filter"]);
    if line.has(&["-w", "--workspace-root"]) && !is_recursive {
        folder = folder.and_then(|folder| {
            Some(path::parent(&call.repo.nearest(&folder, &["pnpm-workspace.yaml"])?).to_owned())
        });
    }
    // A name between slashes is a regular expression.
    let pattern = name
        .strip_prefix('/')
        .and_then(|name| name.strip_suffix('/'))
        .map(as_wildcard);
    let name = pattern.as_deref().unwrap_or(name);
    let wants = match folder.as_deref() {
        Some(folder) if is_recursive => in_workspace(call, &line, folder, name),
        folder if verb == "exec" => vec![Want::program(name, line.rest, folder)],
        folder if says_run => vec![package_json::script(call, folder, name, line.rest)],
        folder => package_json::or_program(
            call,
            package_json::script(call, folder, name, line.rest),
            false,
            line.rest,
            folder,
        ),
    };
    let is_optional = line.has(&["--if-present"]);
    let wants = wants
        .into_iter()
        .filter(|want| !(is_optional && matches!(want, Want::Absent(_))));
    Invocation::new(&line, wants)
        .altered_if(line.has(&["--no-bail"]) || is_optional || pattern.is_some())
        .into()
}

/// Good enough to follow `^lint:` and `build:.*`. Nothing is claimed of a wildcard that matches no script.
fn as_wildcard(regex: &str) -> String {
    format!(
        "*{}*",
        regex
            .trim_matches(['^', '$'])
            .replace(".*", "*")
            .replace(".+", "*")
    )
}

fn in_workspace(call: &Call, line: &Line, folder: &str, name: &str) -> Vec<Want> {
    let workspace = match call.repo.nearest(folder, &["pnpm-workspace.yaml"]) {
        Some(file) => Workspace::new(
            call,
            &file,
            &call.repo.data(&file).unwrap_or_default()["packages"]
                .texts()
                .collect::<Vec<_>>(),
        ),
        None => Workspace::undeclared(call, folder),
    };
    let filters = line.all(&["-F", "--filter"]);
    let takes_root = line.has(&["-w", "--workspace-root", "--include-workspace-root"])
        || workspace.members.is_empty();
    let packages: Vec<_> = if filters.is_empty() {
        workspace
            .members
            .iter()
            .chain(workspace.root.iter().filter(|_| takes_root))
            .collect()
    } else {
        workspace
            .with_root()
            .filter(|package| {
                filters
                    .iter()
                    .any(|filter| selects(filter, folder, package))
            })
            .collect()
    };
    // Other filters select by dependencies or by what changed.
    let is_exact = filters
        .iter()
        .all(|filter| is_literal(filter) && !filter.contains(['!', '^']))
        && !takes_root;
    let home = packages
        .first()
        .filter(|_| packages.len() == 1)
        .map(|package| package.folder.as_str());
    let wants = match (filters.first(), line.word(0)) {
        (_, "exec") => vec![Want::program(name, line.rest, home)],
        // pnpm says that nothing matched, and succeeds.
        (Some(filter), _) if packages.is_empty() && is_exact => {
            vec![workspace.lacks(filter).at_most(Certainty::Likely)]
        }
        (_, "run" | "run-script") => package_json::in_any(call, &packages, name, line.rest),
        _ => package_json::in_any(call, &packages, name, line.rest)
            .into_iter()
            .flat_map(|want| package_json::or_program(call, want, false, line.rest, home))
            .collect(),
    };
    let settle = |want: Want| match want {
        _ if !is_exact || filters.is_empty() && workspace.listed_in.is_none() => want.doubted(),
        // A package with no tests passes.
        _ if name == "test" => want.at_most(Certainty::Likely),
        _ => want,
    };
    wants.into_iter().map(settle).collect()
}

fn selects(filter: &str, folder: &str, package: &Arc<Manifest>) -> bool {
    let filter = filter
        .trim_start_matches("...")
        .trim_end_matches("...")
        .trim_matches(['^', '{', '}']);
    let name = package.package_name.as_str();
    let by_place = || {
        path::join(folder, filter).is_some_and(|place| {
            glob::path_glob(&format!("{place}/**"), &package.folder) || place.is_empty()
        })
    };
    // The scope may be left out.
    filter.starts_with('!')
        || glob::wildcard(filter, name)
        || glob::wildcard(filter, path::name(name))
        || filter.contains(['.', '/']) && by_place()
}
