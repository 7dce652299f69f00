//! Git hooks that are committed as scripts, or written in package.json.

use super::pipeline::{Ci, CiStep};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::scanner::Repo;

const GATING_HOOKS: &[&str] = &["pre-commit", "pre-push"];
const HOOK_FOLDERS: &[&str] = &[
    ".husky",
    ".githooks",
    "githooks",
    ".git-hooks",
    "git-hooks",
    ".hooks",
    "hooks",
    "scripts/hooks",
    "scripts/git-hooks",
    ".cargo-husky/hooks",
];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let files = HOOK_FOLDERS.iter().flat_map(|folder| repo.children(folder));
    for file in files.filter(|file| GATING_HOOKS.contains(&file.name())) {
        let text = repo.text(&file.path).unwrap_or("");
        // Husky runs its hooks with `sh -e`.
        let shell = if file.folder() == ".husky" {
            Shell::ERREXIT
        } else {
            Shell::of_script(text)
        };
        ci.steps
            .push(CiStep::gating(shell).running(text, Place::line(&file.path, 1)));
    }
    let names_a_hook = |text: &str| {
        GATING_HOOKS
            .iter()
            .any(|hook| text.contains(&format!("\"{hook}\"")))
    };
    if !repo.text("package.json").is_some_and(names_a_hook) {
        return;
    }
    let package = repo.data("package.json").unwrap_or_default();
    let tables = [
        package,
        &package["simple-git-hooks"],
        &package["husky"]["hooks"],
        &package["gitHooks"],
    ];
    let hooks = tables
        .into_iter()
        .flat_map(|table| GATING_HOOKS.iter().map(move |name| &table[name]));
    for hook in hooks {
        // The `pre-commit` package takes the names of scripts.
        let script = match hook.text() {
            Some(script) => script.to_owned(),
            None => Vec::from_iter(hook.texts().map(|name| format!("npm run {name}"))).join(" && "),
        };
        if !script.is_empty() {
            let place = Place::line("package.json", hook.line);
            ci.steps
                .push(CiStep::gating(Shell::PLAIN).running(&script, place));
        }
    }
}
