//! The tasks of mise.

use super::invocation::{CONFIG_OPTIONS, Line, Otherwise, Request};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::path;
use crate::parse::text::quoted_parts;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "mise run",
    programs: &["mise"],
    files: &[
        "mise.toml",
        ".mise.toml",
        ".mise/config.toml",
        ".config/mise.toml",
        "mise/config.toml",
        ".config/mise/config.toml",
    ],
    read,
    request,
    // Tasks are inherited from the folders above.
    has_fallback: |absent| absent.manifest.is_none() || !absent.folder.is_empty(),
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, CONFIG_OPTIONS);
    match line.word(0) {
        "run" | "r" => line.ask(&[line.word(1)], Otherwise::Fails),
        first => line.ask(&[first], Otherwise::OwnCommand),
    }
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let configs = RUNNER
        .files
        .iter()
        .filter(|name| repo.is_file(&path::child(&manifest.folder, name)));
    manifest.is_open |= root["task_config"].has("includes") || configs.count() > 1;
    manifest
        .open_prefixes
        .extend(["/".to_owned(), ":".to_owned()]);
    root["tasks"]
        .entries()
        .for_each(|(name, task)| manifest.add_task(name, task, Shell::ERREXIT));
    for folder in [
        "mise-tasks",
        ".mise-tasks",
        "mise/tasks",
        ".mise/tasks",
        ".config/mise/tasks",
    ] {
        let folder = path::child(&manifest.folder, folder);
        for file in repo.under(&folder) {
            let name = path::below(&file.path, &folder)
                .unwrap_or("")
                .trim_end_matches("/_default")
                .replace('/', ":");
            let command = format!("./{}", path::relative(&file.path, &manifest.folder));
            let header = |key: &'static str| {
                let lines = repo
                    .text(&file.path)
                    .unwrap_or("")
                    .lines()
                    .take(20)
                    .filter(move |line| line.to_uppercase().contains("MISE") && line.contains(key));
                lines.flat_map(quoted_parts)
            };
            let aliases = header("alias");
            for name in aliases
                .chain([
                    name.as_str(),
                    name.rsplit_once('.').map_or("", |(stem, _)| stem),
                ])
                .filter(|name| !name.is_empty())
            {
                let scripts = vec![Script::new(&command, &file.path, 1, Shell::PLAIN)];
                let needs = header("depends").map(str::to_owned).collect();
                manifest
                    .targets
                    .push(Target::new(name, Place::file(&file.path), scripts).needing(needs));
            }
        }
    }
}
