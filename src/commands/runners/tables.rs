//! What runners share that keep their tasks in JSON, YAML or TOML.

use super::manifest::{Manifest, Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

/// Further aliases are known to exist, and are not followed.
const COPIES: usize = 16;

impl Manifest {
    /// The content of one of its files. If that does not parse, the list of targets is incomplete.
    pub fn data<'r>(&mut self, repo: &'r Repo, file: &str) -> &'r Node {
        let root = repo.data(file);
        if root.is_none() {
            self.open();
        }
        root.unwrap_or_default()
    }

    pub fn root<'r>(&mut self, repo: &'r Repo) -> &'r Node {
        self.data(repo, &self.path.clone())
    }

    /// `[tool.NAME]` of a pyproject.toml, or the whole of a file that is the tool's own.
    pub fn tool_section<'r>(&mut self, repo: &'r Repo, tool: &str) -> &'r Node {
        let root = self.root(repo);
        if root["tool"].has(tool) {
            return &root["tool"][tool];
        }
        if path::name(&self.path) != "pyproject.toml" {
            return root;
        }
        self.is_unrelated = self.unread.is_empty();
        Default::default()
    }

    /// Adds a target, and a copy of it for each alias.
    pub fn add<'a>(&mut self, target: Target, aliases: impl IntoIterator<Item = &'a str>) {
        let mut aliases = aliases.into_iter();
        let copied = aliases.by_ref().take(COPIES);
        let copies: Vec<Target> = copied.map(|alias| target.alias(alias)).collect();
        self.unread.extend(aliases.map(str::to_owned));
        self.targets.push(target);
        self.targets.extend(copies);
    }
}

impl Target {
    /// A target with nothing in it yet, defined by `node` of `file`.
    pub fn at(name: &str, file: &str, node: &Node) -> Target {
        Target::new(name, Place::line(file, node.line), Vec::new())
    }

    /// Adds a script for each text of `node`.
    pub fn add_scripts(&mut self, node: &Node, shell: Shell) {
        for command in node
            .items()
            .iter()
            .filter(|command| command.text().is_some())
        {
            self.scripts.push(Script::new(
                command.str(),
                &self.place.path,
                command.line,
                shell,
            ));
        }
    }

    /// Adds a command that is written as one string, or as a list of its words.
    pub fn add_command(&mut self, node: &Node, shell: Shell) {
        if node.exists() {
            let words: Vec<&str> = node.texts().collect();
            self.scripts.push(Script::new(
                words.join(" "),
                &self.place.path,
                node.line,
                shell,
            ));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.needs.is_empty() && self.then.is_empty()
    }
}

/// The name in a call of a task, which is written as `"name arguments"` or as `{task = "name"}`.
pub fn called(node: &Node) -> Option<String> {
    let call = node.text().or(node["task"].text())?;
    call.split_whitespace().next().map(str::to_owned)
}
