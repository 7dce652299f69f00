//! Rake, tox and nox, which can make targets that no reading shows.

use super::recipes::recipe;
use super::{Manifest, Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::make;
use crate::parse::make::RecipeLine;
use crate::parse::names::listed;
use crate::parse::text::quoted_parts;
use crate::scanner::Repo;

/// Gems add tasks of their own, so only the names written here are known.
pub fn read_rake(repo: &Repo, manifest: &mut Manifest) {
    manifest.is_open = true;
    for (index, line) in repo.text(&manifest.path).unwrap_or("").lines().enumerate() {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let name = match words.next() {
            Some("task") => words.next(),
            Some("Rake" | "Minitest") if line.contains("TestTask") => Some("test"),
            Some("RSpec") if line.contains("RakeTask") => Some("spec"),
            _ => None,
        };
        let needs: Vec<String> = words
            .filter(|word| listed("test spec rubocop", word) && name == Some("default"))
            .map(str::to_owned)
            .collect();
        let scripts = vec![Script::opaque(&manifest.path, index + 1)];
        let place = Place::line(&manifest.path, index + 1);
        manifest
            .targets
            .extend(name.map(|name| Target::new(name, place, scripts).needing(needs)));
    }
}

/// Environment names are generated from factors, so the list is open. `*` is the base environment.
pub fn read_tox(repo: &Repo, manifest: &mut Manifest) {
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

pub fn read_nox(repo: &Repo, manifest: &mut Manifest) {
    let text = repo.text(&manifest.path).unwrap_or("");
    manifest.is_open |= text.contains("name=")
        || text.contains("nox.session(") && !text.contains("@nox.session(")
        || !text.contains("session");
    for (index, line) in text.lines().enumerate() {
        if let Some(name) = line
            .strip_prefix("def ")
            .and_then(|rest| rest.split('(').next())
        {
            let scripts = vec![Script::opaque(&manifest.path, index + 1)];
            manifest.targets.push(Target::new(
                &format!("{name}*"),
                Place::line(&manifest.path, index + 1),
                scripts,
            ));
        } else if let (Some((_, arguments)), Some(target)) =
            (line.split_once(".run("), manifest.targets.last_mut())
        {
            let command = quoted_parts(arguments).collect::<Vec<_>>().join(" ");
            target.scripts.push(Script::new(
                command,
                &manifest.path,
                index + 1,
                Shell::PLAIN,
            ));
        }
    }
}
