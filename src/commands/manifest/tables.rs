//! Runners that keep their tasks in JSON, YAML or TOML.

use std::collections::HashSet;

use super::runners::Runner;
use super::{Manifest, Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::names::listed;
use crate::parse::text::quoted_parts;
use crate::parse::{data, path};
use crate::scanner::Repo;

pub fn read_task(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let shell = Shell {
        errexit: true,
        pipefail: root["set"].texts().any(|option| option == "pipefail"),
    };
    root["tasks"]
        .entries()
        .for_each(|(name, task)| manifest.add_task(name, task, shell));
    for (name, include) in root["includes"].entries() {
        manifest.is_open |= include["flatten"].is_true();
        manifest
            .open_prefixes
            .extend(include["aliases"].texts().chain([name]).map(str::to_owned));
    }
}

pub fn read_mise(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let configs = Runner::Mise
        .facts()
        .files
        .split(' ')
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

pub fn read_package(repo: &Repo, manifest: &mut Manifest) {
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

pub fn read_cargo(repo: &Repo, manifest: &mut Manifest) {
    let root = data::toml(repo.text(&manifest.path).unwrap_or("")).unwrap_or_default();
    for (name, alias) in root["alias"].entries() {
        let scripts = vec![Script::new(
            format!("cargo {}", alias.texts().collect::<Vec<_>>().join(" ")),
            &manifest.path,
            alias.line,
            Shell::PLAIN,
        )];
        manifest.targets.push(Target::new(
            name,
            Place::line(&manifest.path, alias.line),
            scripts,
        ));
    }
}

impl Manifest {
    fn root<'r>(&mut self, repo: &'r Repo) -> &'r Node {
        let root = repo.data(&self.path);
        self.is_open |= root.is_none();
        root.unwrap_or_default()
    }

    /// Adds the entries of the tables at these key paths, where `*` is any key.
    pub fn add_tables(&mut self, repo: &Repo, tables: &[&[&str]]) {
        let root = self.root(repo);
        self.is_open |= root["tool"]["poe"].has("include")
            || root.has("workspace") && self.path.contains("deno");
        for keys in tables {
            let found = keys.iter().fold(vec![root], |nodes, key| {
                nodes
                    .into_iter()
                    .flat_map(Node::entries)
                    .filter(|(name, _)| name == key || *key == "*")
                    .map(|(_, node)| node)
                    .collect()
            });
            found
                .into_iter()
                .flat_map(Node::entries)
                .for_each(|(name, task)| self.add_task(name, task, Shell::PLAIN));
        }
    }

    /// A task as TOML, JSON and YAML runners write it: a string, a list of them, or a table.
    fn add_task(&mut self, name: &str, task: &Node, shell: Shell) {
        let field = |keys: &'static str| {
            task.entries()
                .filter(move |(key, _)| listed(keys, key))
                .map(|(_, node)| node)
        };
        let named = |node: &Node| {
            node.text()
                .or(node["task"].text())
                .or(node["ref"].text())
                .map(|name| name.split(' ').next().unwrap_or("").to_owned())
        };
        let mut target = Target::new(name, Place::line(&self.path, task.line), Vec::new());
        target.needs = field("deps depends depends-on depends_on dependencies sequence ref")
            .flat_map(Node::items)
            .filter_map(named)
            .collect();
        target.folder = field("dir cwd")
            .find_map(Node::text)
            .unwrap_or("")
            .to_owned();
        let is_table = task.entries().next().is_some();
        let commands: Vec<&Node> = if is_table {
            field("run cmd cmds shell command composite")
                .flat_map(Node::items)
                .collect()
        } else {
            task.items().iter().collect()
        };
        for command in commands {
            match command.text().or(command["cmd"].text()) {
                Some(text)
                    if text.starts_with('@')
                        && !text.starts_with("@php")
                        && !text.starts_with("@composer") =>
                {
                    target.needs.push(text[1..].to_owned())
                }
                Some(text) => {
                    let ignores_errors =
                        command["ignore_error"].is_true() || task["ignore_error"].is_true();
                    target.scripts.push(Script {
                        ignores_errors,
                        ..Script::new(
                            text.trim_start_matches('@'),
                            &self.path,
                            command.line,
                            shell,
                        )
                    });
                }
                None => target.needs.extend(named(command)),
            }
        }
        if is_table
            && (target.scripts.is_empty() && target.needs.is_empty() || task.has("sequence"))
        {
            target.scripts.push(Script::opaque(&self.path, task.line));
        }
        for alias in field("alias aliases").flat_map(Node::texts) {
            self.targets.push(
                Target::new(alias, target.place.clone(), Vec::new()).needing(vec![name.to_owned()]),
            );
        }
        self.targets.push(target);
    }
}
