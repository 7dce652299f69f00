//! `cargo test` and `cargo nextest`.

use super::collector::{Cause, Collector, Fate, Selection, has_option, is_open, values};
use crate::commands::Step;
use crate::parse::data::Node;
use crate::parse::glob::path_glob;
use crate::parse::path;
use crate::scanner::Repo;
use crate::suite::languages::rust;

pub static COLLECTOR: Collector = Collector {
    language: &rust::LANGUAGE,
    command: &["cargo", "test"],
    is_set_up_in: |_, _| false,
    is_run_by: |step| matches!(step.program(), "cargo" | "cargo-nextest" | "cross"),
    select,
};

const MANIFEST: &str = "Cargo.toml";

fn select<'a>(repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
    let mut words = step
        .argv
        .iter()
        .skip(1)
        .filter(|word| !word.starts_with(['+', '-']));
    let is_plain = matches!(words.next()?.as_str(), "test" | "t" | "nextest");
    let own_arguments = step.argv.iter().take_while(|word| *word != "--");
    if !is_plain || own_arguments.skip(2).any(|word| is_open(word)) {
        return None;
    }
    let manifest = match values(step, &["--manifest-path"]).pop() {
        Some(given) => path::join(&step.folder, given)?,
        None => repo.nearest(&step.folder, &[MANIFEST])?,
    };
    let current = path::parent(&manifest).to_owned();
    let workspace_at = |folder: &str| {
        let root = repo
            .data(&path::child(folder, MANIFEST))
            .filter(|root| root.has("workspace"))?;
        Some((folder.to_owned(), root))
    };
    let workspace = path::ancestors(&current).find_map(workspace_at);
    let takes_all = has_option(step, &["--workspace", "--all"]);
    let mut named = values(step, &["-p", "--package"]);
    named.extend(
        step.argv
            .iter()
            .filter_map(|word| word.strip_prefix("-p"))
            .filter(|name| !name.is_empty()),
    );
    Some(Box::new(move |file| {
        let Some(manifest) = repo.nearest(path::parent(file), &[MANIFEST]) else {
            return Fate::Foreign;
        };
        let package = path::parent(&manifest);
        let name = repo
            .data(&manifest)
            .map_or("", |root| root["package"]["name"].str());
        let Some((top, root)) = &workspace else {
            return if package == current {
                Fate::Covered
            } else {
                Fate::Foreign
            };
        };
        let is_in = |key: &str| is_listed(&root["workspace"][key], top, package);
        let is_selected = if !named.is_empty() {
            named
                .iter()
                .any(|given| given.split('@').next() == Some(name))
        } else if *top != current {
            package == current
        } else if root["workspace"].has("default-members") {
            is_in("default-members")
        } else {
            package == current || !root.has("package")
        };
        let is_member = is_in("members") && !is_in("exclude") || package == top;
        match (takes_all || is_selected, is_member) {
            (true, _) if path::is_within(package, top) => Fate::Covered,
            (false, true) => Fate::Missed(Cause::Package {
                folder: package.to_owned(),
                option: "--workspace",
            }),
            _ => Fate::Foreign,
        }
    }))
}

fn is_listed(patterns: &Node, top: &str, package: &str) -> bool {
    let mut patterns = patterns
        .texts()
        .filter_map(|pattern| path::join(top, pattern));
    patterns.any(|pattern| pattern == package || path_glob(&pattern, package))
}
