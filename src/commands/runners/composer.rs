//! The scripts of Composer.

use std::collections::{HashMap, HashSet};

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target};
use super::package_json::USUAL_SCRIPTS;
use super::runner::Runner;
use crate::commands::missing::Certainty;
use crate::commands::status::Shell;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("composer run", &["composer"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["composer.json"],
    search: Search::Here,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "-q",
        "--quiet",
        "-v",
        "-n",
        "--no-interaction",
        "--ansi",
        "--no-ansi",
        "--dev",
        "--no-dev",
    ],
    valued: &["-d", "--working-dir", "--timeout"],
    queries: &["-h", "-V", "-l", "--list"],
    ..Options::NONE
};
const COMMANDS: &[&str] = &[
    "install",
    "i",
    "update",
    "u",
    "require",
    "remove",
    "dump-autoload",
    "dumpautoload",
    "validate",
    "audit",
    "show",
    "outdated",
    "create-project",
    "global",
    "config",
    "init",
    "self-update",
    "diagnose",
    "exec",
    "why",
    "clear-cache",
    "check-platform-reqs",
];

fn request(call: &Call) -> Request {
    let mut line = Line::whole(call.arguments, &OPTIONS);
    let (name, says_run) = match line.words[..] {
        _ if line.is_query() => return Request::Program,
        ["run" | "run-script", name, ..] => (name, true),
        [name, ..] if !COMMANDS.contains(&name) && !name.starts_with("run") => (name, false),
        _ => return Request::Program,
    };
    line.allow_unknown_after(1 + usize::from(says_run));
    let manifest = call.manifest(&line, &["-d", "--working-dir"], &[]);
    // The start of a command's or a script's name stands for it, and plugins add commands.
    let mut names = manifest
        .iter()
        .flat_map(|manifest| manifest.names())
        .chain(COMMANDS.iter().copied());
    let want = match call.want(manifest.as_ref(), name, line.rest) {
        found if says_run || matches!(found, Want::Target { .. }) => found,
        want if names.any(|known| known.starts_with(name)) => want.doubted(),
        want if USUAL_SCRIPTS.contains(&name) => want,
        want if name.contains(':') => want.at_most(Certainty::Likely),
        want => want.at_most(Certainty::Possible),
    };
    Invocation::new(&line, [want]).into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    if root["extra"].has("merge-plugin") {
        manifest.open();
    }
    let names: HashSet<&str> = root["scripts"].entries().map(|(name, _)| name).collect();
    let aliases: HashMap<&str, _> = root["scripts-aliases"].entries().collect();
    for (name, script) in root["scripts"].entries() {
        let mut target = Target {
            appends_arguments: true,
            ..Target::at(name, &manifest.path, script)
        };
        for command in script.items() {
            let text = command.str();
            match text
                .strip_prefix('@')
                .and_then(|call| call.split(' ').next())
            {
                Some("putenv") => {}
                Some("php" | "composer") | None => target.scripts.push(Script::new(
                    text.trim_start_matches('@'),
                    &manifest.path,
                    command.line,
                    Shell::PLAIN,
                )),
                Some(other) if names.contains(other) => target.call(other.to_owned()),
                Some(_) => target.add_unread(),
            }
        }
        if script.entries().next().is_some() {
            target.add_unread();
        }
        manifest.add(
            target,
            aliases.get(name).into_iter().flat_map(|list| list.texts()),
        );
    }
}
