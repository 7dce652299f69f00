//! Git hooks that the repository commits.

use super::pipeline::{Ci, CiStep};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::path;
use crate::scanner::Repo;

const HOOK_FOLDERS: [&str; 6] = [
    ".husky",
    ".githooks",
    "githooks",
    ".hooks",
    "hooks",
    "scripts/hooks",
];
const GATING_HOOKS: &[&str] = &["pre-commit", "pre-push"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let mut add = |file: &str, line: usize, script: &str, folder: &str, shell: Shell| {
        ci.steps.push(CiStep {
            place: Place::line(file, line),
            script: script.to_owned(),
            folder: folder.to_owned(),
            shell,
            gates: true,
            ..CiStep::default()
        });
    };
    for file in HOOK_FOLDERS
        .iter()
        .flat_map(|folder| repo.children(folder))
        .filter(|file| GATING_HOOKS.contains(&file.name()))
    {
        let text = repo.text(&file.path).unwrap_or("");
        // Husky runs its hooks with `sh -e`.
        add(
            &file.path,
            1,
            text,
            "",
            if file.folder() == ".husky" {
                Shell::ERREXIT
            } else {
                Shell::of_script(text)
            },
        );
    }
    for file in repo
        .scope_and_parents()
        .filter_map(|folder| repo.first_of(folder, &[".pre-commit-config.yaml"]))
    {
        let root = repo.data(&file).unwrap_or_default();
        for hook in root["repos"]
            .items()
            .iter()
            .flat_map(|source| source["hooks"].items())
            .filter(|hook| !hook["stages"].texts().eq(["manual"]))
        {
            add(
                &file,
                hook.line,
                hook["entry"].text().unwrap_or(hook["id"].str()),
                path::parent(&file),
                Shell::PLAIN,
            );
        }
    }
    let in_package = repo
        .text("package.json")
        .is_some_and(|text| text.contains("\"pre-commit\"") || text.contains("\"pre-push\""));
    for file in repo
        .first_of("", &["lefthook.yml", ".lefthook.yml", "lefthook.yaml"])
        .into_iter()
        .chain(in_package.then(|| "package.json".to_owned()))
    {
        let root = repo.data(&file).unwrap_or_default();
        let tables = [root, &root["simple-git-hooks"], &root["husky"]["hooks"]];
        for (_, hook) in tables
            .into_iter()
            .flat_map(|table| table.entries())
            .filter(|(name, _)| GATING_HOOKS.contains(&name))
        {
            let scripts = hook
                .descendants()
                .into_iter()
                .map(|node| &node["run"])
                .chain([hook]);
            scripts
                .filter(|script| script.text().is_some())
                .for_each(|script| add(&file, script.line, script.str(), "", Shell::PLAIN));
        }
    }
}
