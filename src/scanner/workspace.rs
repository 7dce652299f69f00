//! The packages that a workspace declares.

use std::collections::BTreeSet;

use super::repo::Repo;
use crate::parse::text::quoted_parts;
use crate::parse::{glob, path};

/// A file, and the keys that lead to its list of members.
const MEMBER_LISTS: &[(&str, &[&str])] = &[
    ("package.json", &["workspaces"]),
    ("package.json", &["workspaces", "packages"]),
    ("pnpm-workspace.yaml", &["packages"]),
    ("lerna.json", &["packages"]),
    ("deno.json", &["workspace"]),
    ("Cargo.toml", &["workspace", "members"]),
    ("pyproject.toml", &["tool", "uv", "workspace", "members"]),
    ("pubspec.yaml", &["workspace"]),
];
const EXCLUSION_LISTS: &[(&str, &[&str])] = &[
    ("Cargo.toml", &["workspace", "exclude"]),
    ("pyproject.toml", &["tool", "uv", "workspace", "exclude"]),
];

const OTHER_MANIFESTS: &[&str] = &[
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "deno.json",
    "pubspec.yaml",
];

/// Finds a member on one line of a file that is no data.
type LineReader = fn(&str) -> Vec<String>;

const MEMBER_LINES: &[(&str, LineReader)] = &[
    ("go.work", go_use),
    ("pom.xml", maven_module),
    ("settings.gradle", gradle_include),
    ("settings.gradle.kts", gradle_include),
];

fn go_use(line: &str) -> Vec<String> {
    let first = line.trim_start_matches("use ").split_whitespace().next();
    Vec::from_iter(first.map(str::to_owned))
}

fn maven_module(line: &str) -> Vec<String> {
    let name = line
        .strip_prefix("<module>")
        .and_then(|rest| rest.split('<').next());
    Vec::from_iter(name.map(str::to_owned))
}

/// A long `include` goes on over lines that start with a quote.
fn gradle_include(line: &str) -> Vec<String> {
    if !line.starts_with("include") && !line.starts_with(['"', '\'']) {
        return Vec::new();
    }
    quoted_parts(line)
        .map(|name| name.trim_start_matches(':').replace(':', "/"))
        .collect()
}

impl Repo {
    /// The folders of the packages that the audited folder lists as its members, sorted.
    pub fn workspace_members(&self) -> Vec<String> {
        let mut wanted = self.listed_in(MEMBER_LISTS);
        for (name, read) in MEMBER_LINES {
            let text = self.text(&path::child(&self.scope, name)).unwrap_or("");
            wanted.extend(text.lines().flat_map(|line| read(line.trim())));
        }
        let mut unwanted = self.listed_in(EXCLUSION_LISTS);
        unwanted.extend(
            wanted
                .iter()
                .filter_map(|pattern| pattern.strip_prefix('!'))
                .map(str::to_owned),
        );
        let matches = |patterns: &[String], member: &str| {
            patterns.iter().any(|pattern| {
                glob::path_glob(
                    pattern.trim_start_matches("./").trim_end_matches('/'),
                    member,
                )
            })
        };
        let is_member = |folder: &&str| {
            let member = path::below(folder, &self.scope).filter(|member| !member.is_empty());
            member.is_some_and(|member| matches(&wanted, member) && !matches(&unwanted, member))
        };
        let folders: BTreeSet<&str> = self.in_scope().map(|file| file.folder()).collect();
        folders
            .into_iter()
            .filter(is_member)
            .filter(|folder| {
                self.is_package(folder) || self.first_of(folder, OTHER_MANIFESTS).is_some()
            })
            .map(str::to_owned)
            .collect()
    }

    fn listed_in(&self, lists: &[(&str, &[&str])]) -> Vec<String> {
        let mut patterns = Vec::new();
        for (name, keys) in lists {
            if let Some(root) = self.data(&path::child(&self.scope, name)) {
                let list = keys.iter().fold(root, |node, &key| &node[key]);
                patterns.extend(list.items().iter().map(|item| item.str().to_owned()));
            }
        }
        patterns
    }
}
