//! The scripts of package.json, and the programs that run them.

use super::invocation::{
    Invocation, Line, Otherwise, Packages, Request, SESSION_OPTIONS, script_or_program,
};
use super::manifest::{Manifest, Script, Target};
use super::runner::{Absent, Runner};
use crate::commands::status::Shell;
use crate::commands::toolchains::package_manager;
use crate::model::Place;
use crate::parse::path;
use crate::scanner::Repo;
use std::collections::HashSet;

pub static RUNNER: Runner = Runner {
    prefix: "npm run",
    programs: &[
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "turbo",
        "nx",
        "lerna",
        "nr",
        "ni",
        "nci",
        "run-s",
        "run-p",
        "npm-run-all",
    ],
    files: &["package.json"],
    read,
    request,
    has_fallback,
    prefix_in: |repo, folder| Some(format!("{} run", package_manager(repo, folder)?.0)),
    ..Runner::USUAL
};

fn request(program: &str, arguments: &[String]) -> Request {
    let valued: &[&str] = match program {
        "npm" => &[
            "--prefix",
            "-C",
            "-w",
            "--workspace",
            "--registry",
            "--loglevel",
        ],
        "pnpm" | "yarn" | "bun" | "turbo" => &[
            "--filter",
            "-F",
            "-C",
            "--dir",
            "--cwd",
            "--concurrency",
            "--log-order",
        ],
        "nx" => SESSION_OPTIONS,
        _ => &[],
    };
    let line = Line::new(arguments, valued);
    match program {
        "ni" | "nci" if arguments.is_empty() => Request::Install,
        "ni" | "nci" => Request::Program,
        _ if line.only_asks() => Request::Program,
        "run-s" | "run-p" | "npm-run-all" => line.ask(&line.words, Otherwise::RunsProgram),
        "nr" => line.ask(&[line.word(0)], Otherwise::Fails),
        "turbo" | "lerna" | "nx" => in_every_package(&line),
        _ => package_request(program, &line),
    }
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    manifest.package_name = root["name"].str().to_owned();
    manifest.dependencies = root["dependencies"]
        .entries()
        .chain(root["devDependencies"].entries())
        .map(|(name, _)| name.to_owned())
        .collect();
    let names: HashSet<&str> = root["scripts"].entries().map(|(name, _)| name).collect();
    for (name, script) in root["scripts"].entries() {
        let needs = ["pre", "post"]
            .map(|when| format!("{when}{name}"))
            .into_iter()
            .filter(|hook| names.contains(&**hook))
            .collect();
        let scripts = vec![Script::new(
            script.str().replace('\n', ";"),
            &manifest.path,
            script.line,
            Shell::PLAIN,
        )];
        manifest.targets.push(
            Target::new(name, Place::line(&manifest.path, script.line), scripts).needing(needs),
        );
    }
}

/// Commands of npm, pnpm, yarn and bun themselves, which are never scripts.
const PACKAGE_COMMANDS: &[&str] = &[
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
    "global",
    "set",
    "plugin",
    "pm",
    "x",
    "dlx",
    "exec",
    "help",
    "bin",
    "root",
    "doctor",
    "dist-tag",
    "search",
    "self-update",
    "constraints",
    "npm",
    "node",
];

fn package_request(program: &str, line: &Line) -> Request {
    let mut words = line.words.as_slice();
    let mut packages = match line.option(if program == "npm" {
        &["-w", "--workspace"]
    } else {
        &["--filter", "-F"]
    }) {
        Some(name) => Packages::Named(name),
        None if line
            .option(&["-r", "--recursive", "--workspaces", "-ws", "--ws"])
            .is_some() =>
        {
            Packages::All
        }
        None => Packages::Nearest,
    };
    match words {
        ["workspace", name, rest @ ..] => {
            (packages, words) = (Packages::Named((*name).to_owned()), rest)
        }
        ["workspaces", "foreach", rest @ ..] | ["workspaces", rest @ ..] => {
            (packages, words) = (Packages::All, rest)
        }
        _ => {}
    }
    let (name, otherwise) = match (program, words) {
        ("yarn", []) | (_, ["install" | "i" | "ci"])
            if line.option(&["-g", "--global"]).is_none() =>
        {
            return Request::Install;
        }
        (_, [] | ["install" | "i" | "ci", ..] | ["run" | "run-script"])
        | ("bun", ["test" | "build", ..]) => {
            return Request::Program;
        }
        ("npm" | "pnpm", ["run" | "run-script", name, ..]) => (*name, Otherwise::Fails),
        (_, ["run", name, ..]) => (*name, script_or_program(name)),
        ("npm" | "pnpm", ["test" | "t", ..]) => ("test", Otherwise::Fails),
        ("npm", ["start", ..]) => ("start", Otherwise::Fails),
        (_, [name, ..]) if program != "npm" && !PACKAGE_COMMANDS.contains(&name) => {
            (*name, script_or_program(name))
        }
        _ => return Request::Program,
    };
    let otherwise = if line.option(&["--if-present"]).is_some() {
        Otherwise::RunsProgram
    } else {
        otherwise
    };
    let mut invocation = Invocation {
        packages,
        file: None,
        ..line.invocation(&[name], otherwise)
    };
    if program == "pnpm" && line.option(&["-w", "--workspace-root"]).is_some() {
        (invocation.packages, invocation.otherwise) =
            (Packages::Named("/".to_owned()), Otherwise::RunsProgram);
    }
    Request::Targets(invocation)
}

fn in_every_package(line: &Line) -> Request {
    let named = line
        .option(&["-t", "--target", "--targets"])
        .unwrap_or_default();
    let targets = if named.is_empty() {
        line.words
            .strip_prefix(&["run"])
            .unwrap_or(&line.words)
            .to_vec()
    } else {
        named.split(',').collect()
    };
    Request::Targets(Invocation {
        packages: Packages::All,
        ..line.invocation(&targets, Otherwise::RunsProgram)
    })
}

fn has_fallback(absent: &Absent) -> bool {
    let Some(manifest) = absent.manifest else {
        return false;
    };
    let starts_server = absent.name == "start"
        && absent
            .repo
            .is_file(&path::child(absent.folder, "server.js"));
    starts_server
        || manifest
            .dependencies
            .iter()
            .any(|dependency| dependency == absent.name)
}
