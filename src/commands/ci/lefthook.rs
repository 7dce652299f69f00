//! Lefthook.

use super::git_hooks::GATING_HOOKS;
use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

const STEMS: &[&str] = &["lefthook", ".lefthook", ".config/lefthook"];
const EXTENSIONS: &[&str] = &["yml", "yaml", "toml", "json", "jsonc"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let mut names = STEMS.iter().flat_map(|stem| {
        EXTENSIONS
            .iter()
            .map(move |extension| format!("{stem}.{extension}"))
    });
    let Some(file) = names.find(|name| repo.is_file(name)) else {
        return;
    };
    let root = repo.data(&file).unwrap_or_default();
    if !root.exists() || root.has("extends") || root.has("remotes") {
        ci.unread.push(Place::file(&file));
    }
    for name in GATING_HOOKS {
        let hook = &root[name];
        jobs(&file, hook, &CiStep::gating(Shell::PLAIN), ci);
        for (script, settings) in hook["scripts"].entries() {
            let command = format!(
                "{} ./{}/{name}/{script}",
                settings["runner"].str(),
                root["source_dir"].text().unwrap_or(".lefthook")
            );
            let is_skipped = hook["skip"].is_true() || settings["skip"].is_true();
            ci.steps.push(
                CiStep::gating(Shell::PLAIN)
                    .running(&command, Place::line(&file, settings.line))
                    .unless(is_skipped.then_some(Idle::Off)),
            );
        }
    }
}

/// A hook, a group or a job, with all that is inside it.
fn jobs(file: &str, node: &Node, outer: &CiStep, ci: &mut Ci) {
    let mut own = outer
        .clone()
        .unless(node["skip"].is_true().then_some(Idle::Off));
    if let Some(folder) = node["root"].text().and_then(|root| path::join("", root)) {
        own.folder = folder;
    }
    if let Some(script) = node["run"].text() {
        ci.steps.push(
            own.clone()
                .running(script, Place::line(file, node["run"].line)),
        );
    }
    let commands = node["commands"].entries().map(|(_, command)| command);
    for inner in commands
        .chain(node["jobs"].items())
        .chain(node["group"].items())
    {
        jobs(file, inner, &own, ci);
    }
}
