//! Poe the Poet.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{INCLUDES, Manifest, Target, UNREAD};
use super::runner::Runner;
use super::tables::called;
use crate::commands::status::{Shell, Swallow};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("poe", &["poe"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &[
        "pyproject.toml",
        "poe_tasks.toml",
        "poe_tasks.yaml",
        "poe_tasks.json",
    ],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "-v",
        "--verbose",
        "-q",
        "--quiet",
        "-d",
        "--dry-run",
        "--ansi",
        "--no-ansi",
    ],
    valued: &[
        "-C",
        "--directory",
        "--root",
        "-e",
        "--executor",
        "-X",
        "--executor-opt",
    ],
    queries: &["-h"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let line = Line::up_to(1, call.arguments, &OPTIONS);
    if line.is_query() || line.words.is_empty() {
        return Request::Program;
    }
    let manifest = call.manifest(&line, &[], &["-C", "--directory", "--root"]);
    Invocation::new(
        &line,
        [call.want(manifest.as_ref(), line.word(0), line.rest)],
    )
    .altered_if(line.has(&["-d", "--dry-run"]))
    .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    // Its commands for shell completion.
    manifest.unread.push("_*".to_owned());
    let main = manifest.tool_section(repo, "poe");
    manifest.is_unrelated |= !main.exists() && repo.data(&manifest.path).is_some();
    let (mut pending, mut count) = (vec![(manifest.path.clone(), main)], 0);
    while let Some((file, poe)) = pending.pop() {
        count += 1;
        let is_past_limit = repo.is_past_limit(&manifest.path, count, INCLUDES);
        if poe.has("include_script") || is_past_limit {
            manifest.open();
        }
        let grouped = poe["groups"]
            .entries()
            .flat_map(|(_, group)| group["tasks"].entries());
        for (name, task) in poe["tasks"].entries().chain(grouped) {
            let mut target = Target::at(name, &file, task);
            if [
                "default_task_type",
                "default_array_task_type",
                "default_array_item_task_type",
            ]
            .iter()
            .any(|key| poe.has(key) || task.has("default_item_type"))
            {
                target.add_unread();
            }
            add(&mut target, task, poe);
            // An included file may be given a folder of its own, and its tasks give way to earlier ones.
            target.is_conditional |= file != manifest.path;
            manifest.targets.push(target);
        }
        for include in poe["include"].items().iter().filter(|_| !is_past_limit) {
            let file = path::join(
                path::parent(&file),
                include.text().unwrap_or(include["path"].str()),
            )
            .unwrap_or_default();
            let root = manifest.data(repo, &file);
            pending.push((
                file,
                if root.has("tool") {
                    &root["tool"]["poe"]
                } else {
                    root
                },
            ));
        }
    }
}

fn add(target: &mut Target, task: &Node, poe: &Node) {
    let has_other_shell = poe.has("shell_interpreter");
    let items_are_names =
        !task.has("default_item_type") && !poe.has("default_array_item_task_type");
    if task.text().is_some() {
        target.appends_arguments = true;
        return target.add_scripts(task, Shell::FOREIGN);
    }
    target
        .needs
        .extend(task["deps"].items().iter().filter_map(called));
    if task.has("cwd") {
        target.folder = if task.has("cmd") || task.has("shell") {
            task["cwd"].str()
        } else {
            UNREAD
        }
        .to_owned();
    }
    let ignores_all = task["ignore_fail"].is_true() || task["ignore_fail"].str() == "return_zero";
    if ignores_all && target.is_empty() {
        target.swallow = Some(Swallow::IgnorePrefix);
    }
    target.is_conditional |= task.has("ignore_fail");
    target.add_scripts(&task["cmd"], Shell::FOREIGN);
    let shell = match task["interpreter"].text() {
        Some("posix") => Shell::PLAIN,
        Some(interpreter) => Shell::started_by(interpreter),
        None if has_other_shell || task.has("interpreter") => Shell::FOREIGN,
        None => Shell::PLAIN,
    };
    target.add_scripts(&task["shell"], shell);
    let parts = if task.is_list() {
        [task.items(), &[], &[]]
    } else {
        [
            task["sequence"].items(),
            task["parallel"].items(),
            task["ref"].items(),
        ]
    };
    for part in parts.into_iter().flatten() {
        match called(if part.has("ref") { &part["ref"] } else { part }) {
            Some(name) if items_are_names => target.call(name),
            _ if part.entries().count() == 1 && part.has("cmd") => {
                target.add_scripts(&part["cmd"], Shell::FOREIGN)
            }
            _ => target.add_unread(),
        }
    }
    if target.is_empty()
        || ["script", "expr", "switch", "uses"]
            .iter()
            .any(|key| task.has(key))
    {
        target.add_unread();
    }
}
