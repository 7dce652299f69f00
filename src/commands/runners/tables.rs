//! Tasks as runners write them in JSON, YAML or TOML.

use super::manifest::{Manifest, Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::scanner::Repo;

impl Manifest {
    pub fn root<'r>(&mut self, repo: &'r Repo) -> &'r Node {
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
    pub fn add_task(&mut self, name: &str, task: &Node, shell: Shell) {
        let field = |keys: &'static [&'static str]| {
            task.entries()
                .filter(move |(key, _)| keys.contains(key))
                .map(|(_, node)| node)
        };
        let named = |node: &Node| {
            node.text()
                .or(node["task"].text())
                .or(node["ref"].text())
                .map(|name| name.split(' ').next().unwrap_or("").to_owned())
        };
        let mut target = Target::new(name, Place::line(&self.path, task.line), Vec::new());
        target.needs = field(&[
            "deps",
            "depends",
            "depends-on",
            "depends_on",
            "dependencies",
            "sequence",
            "ref",
        ])
        .flat_map(Node::items)
        .filter_map(named)
        .collect();
        target.folder = field(&["dir", "cwd"])
            .find_map(Node::text)
            .unwrap_or("")
            .to_owned();
        let is_table = task.entries().next().is_some();
        let commands: Vec<&Node> = if is_table {
            field(&["run", "cmd", "cmds", "shell", "command", "composite"])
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
        for alias in field(&["alias", "aliases"]).flat_map(Node::texts) {
            self.targets.push(
                Target::new(alias, target.place.clone(), Vec::new()).needing(vec![name.to_owned()]),
            );
        }
        self.targets.push(target);
    }
}
