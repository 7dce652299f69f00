//! Lefthook.

use super::hook::{Hook, Hooks, Manager, Selection};
use crate::commands::runners::{Line, Options};
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub const MANAGER: Manager = Manager {
    programs: &["lefthook"],
    file,
    read,
    selection,
};

const STEMS: &[&str] = &["lefthook", ".lefthook", ".config/lefthook"];
const EXTENSIONS: &[&str] = &["yml", "yaml", "toml", "json", "jsonc"];
const CHOOSING: &[&str] = &["--job", "--jobs", "--command", "--commands", "--tag"];
const OPTIONS: Options = Options {
    flags: &["-f", "-v"],
    valued: CHOOSING,
    queries: &["-h"],
    ..Options::NONE
};

/// It reads only the settings at the root.
fn file(repo: &Repo, folder: &str) -> Option<String> {
    if !folder.is_empty() {
        return None;
    }
    let with_extensions = |stem| EXTENSIONS.iter().map(move |end| format!("{stem}.{end}"));
    let mut names = STEMS.iter().flat_map(with_extensions);
    names.find(|name| repo.is_file(name))
}

fn selection(arguments: &[String]) -> Option<Selection<'_>> {
    let line = Line::whole(arguments, &OPTIONS);
    if line.word(0) != "run" || line.is_query() {
        return None;
    }
    let names = line.all(CHOOSING).into_iter();
    Some(Selection {
        stage: line.word(1),
        names: names.flat_map(|names| names.split(',')).collect(),
    })
}

fn read(repo: &Repo, file: &str) -> Hooks {
    let root = repo.data(file).unwrap_or_default();
    let script_folder = root["source_dir"].text().unwrap_or(".lefthook");
    let mut hooks = Vec::new();
    for (stage, node) in root.entries() {
        let outer = Hook {
            stages: vec![stage.to_owned()],
            is_off: node["skip"].is_true(),
            ..Hook::default()
        };
        add_jobs(file, node, &outer, &mut hooks);
        for (name, script) in node["scripts"].entries() {
            let runner = script["runner"].str();
            hooks.push(Hook {
                script: format!("{runner} ./{script_folder}/{stage}/{name}"),
                place: Place::line(file, script.line),
                is_off: outer.is_off || script["skip"].is_true(),
                ..named(name, &outer)
            });
        }
    }
    Hooks {
        hooks,
        is_partial: !root.exists() || root.has("extends") || root.has("remotes"),
    }
}

fn named(name: &str, outer: &Hook) -> Hook {
    let mut hook = outer.clone();
    hook.names.push(name.to_owned());
    hook
}

/// A stage, a group or a job, with all that is inside it.
fn add_jobs(file: &str, node: &Node, outer: &Hook, hooks: &mut Vec<Hook>) {
    let mut own = outer.clone();
    own.is_off |= node["skip"].is_true();
    let names = node["name"].texts().chain(node["tags"].texts());
    own.names.extend(names.map(str::to_owned));
    if let Some(folder) = node["root"].text().and_then(|root| path::join("", root)) {
        own.folder = folder;
    }
    if let Some(script) = node["run"].text() {
        hooks.push(Hook {
            script: script.to_owned(),
            place: Place::line(file, node["run"].line),
            ..own.clone()
        });
    }
    for (name, command) in node["commands"].entries() {
        add_jobs(file, command, &named(name, &own), hooks);
    }
    for inner in node["jobs"].items().iter().chain(node["group"].items()) {
        add_jobs(file, inner, &own, hooks);
    }
}
