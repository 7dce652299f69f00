//! The tasks of mise.

use std::collections::HashMap;

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target, UNREAD};
use super::runner::Runner;
use super::tables::called;
use crate::commands::missing::Certainty;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::text::{quoted_parts, starts_with_any};
use crate::parse::{just, path};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("mise run", &["mise"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &[
        "mise.toml",
        ".mise.toml",
        ".mise/config.toml",
        ".config/mise.toml",
        "mise/config.toml",
        ".config/mise/config.toml",
    ],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "--no-cache",
        "--no-prepare",
        "--skip-tools",
        "--fresh-env",
        "-c",
        "--continue-on-error",
        "-f",
        "--force",
        "-n",
        "--dry-run",
        "-q",
        "--quiet",
        "-r",
        "--raw",
        "-S",
        "--silent",
        "-v",
        "--verbose",
        "-y",
        "--yes",
        "--locked",
        "--no-timings",
        "--skip-deps",
    ],
    valued: &[
        "-C",
        "--cd",
        "-E",
        "--env",
        "-j",
        "--jobs",
        "-o",
        "--output",
        "-s",
        "--shell",
        "-t",
        "--tool",
        "--timeout",
    ],
    queries: &["-h"],
    ..Options::NONE
};
/// Its own commands that a task might be named like. They win over the task.
const OWN_COMMANDS: &[&str] = &[
    "install", "i", "fmt", "generate", "gen", "doctor", "sync", "lock", "watch", "up", "upgrade",
    "prepare", "version", "env", "cache", "config",
];
const TASK_FOLDERS: &[&str] = &[
    "mise-tasks",
    ".mise-tasks",
    "mise/tasks",
    ".mise/tasks",
    ".config/mise/tasks",
];
/// Folders, with what the names of further settings files in each start with.
const MORE_SETTINGS: &[(&str, &str)] = &[
    ("", "mise."),
    ("", ".mise."),
    (".config", "mise."),
    (".mise", ""),
    ("mise", ""),
    (".config/mise", ""),
    (".config/mise/conf.d", ""),
    (".mise/conf.d", ""),
    ("mise/conf.d", ""),
];

fn request(call: &Call) -> Request {
    let mut line = Line::up_to(1, call.arguments, &OPTIONS);
    let says_run = matches!(line.word(0), "run" | "r");
    if says_run {
        line.read_up_to(2);
    }
    let name = line.word(usize::from(says_run));
    if line.is_query() || !says_run && OWN_COMMANDS.contains(&name) {
        return Request::Program;
    }
    // Tasks are inherited from the folders above.
    let folder = call.folder_after(&line.all(&["-C", "--cd"]));
    let manifests: Vec<_> = folder
        .iter()
        .flat_map(|folder| call.files.upwards(&FORMAT, folder))
        .collect();
    let has_loose_tasks = folder
        .iter()
        .flat_map(|folder| path::ancestors(folder))
        .any(|folder| {
            manifests.iter().all(|manifest| manifest.folder != folder)
                && TASK_FOLDERS
                    .iter()
                    .any(|tasks| call.repo.is_folder(&path::child(folder, tasks)))
        });
    let want = |name: &str| {
        let defining = manifests.iter().find(|manifest| manifest.has(name));
        let unsure = || manifests.iter().find(|manifest| manifest.may_hide(name));
        let want = call.want(defining.or_else(unsure).or(manifests.first()), name, &[]);
        if has_loose_tasks {
            want.doubted()
        } else {
            want
        }
    };
    let further = line
        .rest
        .split(|word| word == ":::")
        .skip(1)
        .filter_map(|task| task.first());
    let wants = match want(name) {
        _ if name.is_empty() => Vec::new(),
        Want::Unknown(_) if !says_run => Vec::new(),
        absent @ Want::Absent(_) if !says_run => vec![absent.at_most(Certainty::Possible)],
        first => std::iter::once(first)
            .chain(further.map(|name| want(name)))
            .collect(),
    };
    let is_altered = line.has(&[
        "-n",
        "--dry-run",
        "-s",
        "--shell",
        "--skip-deps",
        "-E",
        "--env",
    ]);
    Invocation::new(&line, wants).altered_if(is_altered).into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    // Names in a monorepo, such as `//web:build`.
    manifest.unread.extend(["/*".to_owned(), ":*".to_owned()]);
    // A task may need one of a folder above.
    manifest.fallback = Some(|repo, manifest, name| {
        let mut above = path::ancestors(&manifest.folder).skip(1);
        above.any(|folder| {
            repo.first_of(folder, FORMAT.files)
                .is_some_and(|file| repo.text(&file).is_none_or(|text| text.contains(name)))
        })
    });
    let files = settings_files(repo, &manifest.folder);
    let roots: Vec<&Node> = files.iter().map(|file| manifest.data(repo, file)).collect();
    let sets_shell = roots.iter().any(|root| {
        root["settings"].has("unix_default_inline_shell_args") || root["task_config"].has("shell")
    });
    let shell = if sets_shell {
        Shell::UNKNOWN
    } else {
        Shell::ERREXIT
    };
    let moves = roots.iter().any(|root| root["task_config"].has("dir"));
    let mut definitions: HashMap<&str, usize> = HashMap::new();
    for (name, _) in roots.iter().flat_map(|root| root["tasks"].entries()) {
        *definitions.entry(name).or_default() += 1;
    }
    for (file, root) in files.iter().zip(roots) {
        if root["task_config"].has("includes") {
            manifest.open();
        }
        for (name, task) in root["tasks"].entries() {
            let mut target = target(name, file, task, shell);
            // Another file may replace it.
            target.is_conditional = definitions[name] > 1;
            if moves {
                target.folder = UNREAD.to_owned();
            }
            manifest.add(target, task["alias"].texts());
        }
    }
    for folder in TASK_FOLDERS {
        add_file_tasks(repo, manifest, &path::child(&manifest.folder, folder));
    }
}

/// Those of every environment.
fn settings_files(repo: &Repo, folder: &str) -> Vec<String> {
    let in_place = |&(inner, start): &(&str, &'static str)| {
        let children = repo.children(path::child(folder, inner).trim_end_matches('/'));
        children.filter(move |file| {
            file.name().starts_with(start) && path::extension(&file.path) == "toml"
        })
    };
    MORE_SETTINGS
        .iter()
        .flat_map(in_place)
        .map(|file| file.path.clone())
        .collect()
}

fn target(name: &str, file: &str, task: &Node, shell: Shell) -> Target {
    let mut target = Target::at(name, file, task);
    target.needs = task["depends"].items().iter().filter_map(called).collect();
    target.then = task["depends_post"]
        .items()
        .iter()
        .filter_map(called)
        .collect();
    target.folder = task["dir"]
        .str()
        .replace("{{config_root}}", ".")
        .replace("{{ config_root }}", ".");
    let shell = task["shell"].text().map_or(shell, Shell::started_by);
    let is_table = task.entries().next().is_some();
    for command in if is_table {
        task["run"].items()
    } else {
        task.items()
    } {
        let Some(text) = command.text() else {
            let names = command["tasks"]
                .items()
                .iter()
                .chain([command])
                .filter_map(called);
            names.for_each(|name| target.call(name));
            continue;
        };
        let has_branches = text.contains("{%");
        let shell = if text.trim_start().starts_with("#!") {
            Shell::of_script(text.trim_start())
        } else {
            shell
        };
        if shell == Shell::FOREIGN {
            target.add_unread();
        } else {
            let shell = if has_branches { Shell::FOREIGN } else { shell };
            target.scripts.push(Script {
                is_conditional: has_branches,
                ..Script::new(just::expand(text, |_| None), file, command.line, shell)
            });
        }
    }
    if let Some(script) = task["file"].text() {
        target.scripts.push(Script::new(
            format!("./{script}"),
            file,
            task.line,
            Shell::PLAIN,
        ));
    }
    if target.is_empty() || task.has("extends") {
        target.add_unread();
    }
    target
}

/// Each script below `folder` is a task, with its settings in `#MISE` comments.
fn add_file_tasks(repo: &Repo, manifest: &mut Manifest, folder: &str) {
    for file in repo.under(folder) {
        if path::extension(&file.path) == "toml" {
            manifest.open();
            continue;
        }
        let name = path::below(&file.path, folder)
            .unwrap_or("")
            .trim_end_matches("/_default")
            .replace('/', ":");
        let header = |key: &'static str| {
            let lines = repo.text(&file.path).unwrap_or("").lines();
            lines
                .filter(|line| starts_with_any(line, &["#", "//"]))
                .filter(move |line| line.contains(key) && line.to_uppercase().contains("MISE"))
                .flat_map(quoted_parts)
        };
        let command = format!("./{}", path::relative(&file.path, &manifest.folder));
        let mut target = Target::new(
            &name,
            Place::file(&file.path),
            vec![Script::new(command, &file.path, 1, Shell::PLAIN)],
        );
        target.needs = header("depends")
            .filter_map(|call| call.split(' ').next())
            .map(str::to_owned)
            .collect();
        target.is_conditional = header("dir").next().is_some();
        let stem = name.rsplit_once('.').map(|(stem, _)| stem);
        manifest.add(target, header("alias").chain(stem));
    }
}
