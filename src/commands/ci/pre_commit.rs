//! pre-commit, and prek, which reads the same settings.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::path;
use crate::scanner::Repo;

const FILES: &[&str] = &[
    "prek.toml",
    ".pre-commit-config.yaml",
    ".pre-commit-config.yml",
];
const GATING_STAGES: &[&str] = &[
    "commit",
    "pre-commit",
    "push",
    "pre-push",
    "merge-commit",
    "pre-merge-commit",
];
/// Sources whose hooks only look at files, whatever they are called.
const STOCK_SOURCES: &[&str] = &["/pre-commit-hooks", "/pygrep-hooks", "builtin", "meta"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    for file in repo
        .scope_and_parents()
        .filter_map(|folder| repo.first_of(folder, FILES))
    {
        let Some(root) = repo.data(&file) else {
            ci.unread.push(Place::file(&file));
            continue;
        };
        let sources = root["repos"].items().iter();
        let own = sources.filter(|source| {
            !STOCK_SOURCES.iter().any(|stock| {
                source["repo"]
                    .str()
                    .trim_end_matches(".git")
                    .ends_with(stock)
            })
        });
        for hook in own.flat_map(|source| source["hooks"].items()) {
            let stages = if hook.has("stages") {
                &hook["stages"]
            } else {
                &root["default_stages"]
            };
            let is_manual =
                stages.exists() && !stages.texts().any(|stage| GATING_STAGES.contains(&stage));
            let program = hook["entry"].text().unwrap_or(hook["id"].str());
            let command = std::iter::once(program)
                .chain(hook["args"].texts())
                .collect::<Vec<_>>()
                .join(" ");
            let step = CiStep {
                folder: path::parent(&file).to_owned(),
                ..CiStep::gating(Shell::FOREIGN)
            };
            ci.steps.push(
                step.running(&command, Place::line(&file, hook.line))
                    .unless(is_manual.then_some(Idle::Manual)),
            );
        }
    }
}
