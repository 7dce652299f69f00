//! tox.

use super::invocation::{Line, Otherwise, Request, SESSION_OPTIONS};
use super::manifest::{Manifest, Target, recipe};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::make;
use crate::parse::make::RecipeLine;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "tox -e",
    programs: &["tox"],
    files: &["tox.ini", "tox.toml", "pyproject.toml"],
    read,
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, SESSION_OPTIONS);
    let names = line.option(&["-e"]).filter(|names| !names.is_empty());
    let names: Vec<&str> = names.as_deref().unwrap_or("py").split(',').collect();
    line.ask(&names, Otherwise::Fails)
}

/// Environment names are generated from factors, so the list is open. `*` is the base environment.
fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.is_open = true;
    let file = manifest.path.clone();
    let mut add = |name: &str, line: usize, command: &str| {
        let scripts = recipe(
            &[RecipeLine::new(command, line)],
            &file,
            Shell::PLAIN,
            str::to_owned,
        );
        manifest
            .targets
            .push(Target::new(name, Place::line(&file, line), scripts));
    };
    if file.ends_with(".toml") {
        let root = repo.data(&file).unwrap_or_default();
        let tox = if root.has("tool") {
            &root["tool"]["tox"]
        } else {
            root
        };
        for (name, environment) in tox["env"].entries().chain([("*", &tox["env_run_base"])]) {
            environment["commands"]
                .items()
                .iter()
                .for_each(|argv| add(name, argv.line, &argv.texts().collect::<Vec<_>>().join(" ")));
        }
        return;
    }
    let (mut environment, mut in_commands) = (None, false);
    for (line, text) in make::logical_lines(repo.text(&file).unwrap_or("")) {
        let mut command = text.trim();
        if let Some(section) = text.strip_prefix('[') {
            environment = section
                .trim_end()
                .strip_suffix(']')
                .and_then(|name| name.strip_prefix("testenv"))
                .map(|name| name.strip_prefix(':').unwrap_or("*").to_owned());
        }
        if !text.starts_with([' ', '\t']) && !command.is_empty() {
            let (key, value) = command.split_once('=').unwrap_or_default();
            (in_commands, command) = (key.trim() == "commands", value.trim());
        }
        if let Some(name) = environment
            .as_ref()
            .filter(|_| in_commands && !command.is_empty())
        {
            add(name, line, command);
        }
    }
}
