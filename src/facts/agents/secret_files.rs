//! The files that hold this project's secrets on each person's machine.

use super::Action;
use crate::facts::Facts;
use crate::facts::sweep::SignalKind;
use crate::parse::names::listed;
use crate::parse::path;
use crate::scanner::role::Role;

const ENV_TEMPLATES: &str =
    ".env.example .env.sample .env.template .env.dist env.example example.env .env.local.example";

/// The secret files that the project uses: it ships a template for them, loads them, or forbids reading them.
pub fn secret_files(facts: &Facts) -> Vec<String> {
    let repo = facts.repo;
    let templates = ENV_TEMPLATES
        .split(' ')
        .flat_map(|name| repo.files_named(name))
        .filter(|file| file.role == Role::Own && path::is_within(&file.path, &repo.scope));
    let mut files: Vec<String> = templates
        .map(|file| path::child(file.folder(), if file.name().contains(".local") { ".env.local" } else { ".env" }))
        .collect();
    if files.is_empty() && facts.sweep().signals.iter().any(|signal| signal.kind == SignalKind::LoadsDotenv) {
        files.push(path::child(&repo.scope, ".env"));
    }
    for prohibition in facts.prohibitions() {
        if let Some(Action::Read(file)) = &prohibition.action {
            files.extend(
                (path::name(file).starts_with(".env") || listed("pem key", path::extension(file)))
                    .then(|| file.clone()),
            );
        }
    }
    files.sort_by_key(|file| (file.len(), file.clone()));
    files.dedup();
    files.truncate(8);
    files
}

/// Those that `git add -A` would commit. A project that tracks its `.env` keeps defaults there, so that one is left out.
pub fn unignored_secret_files(facts: &Facts) -> Vec<String> {
    let is_exposed =
        |file: &String| !facts.repo.is_ignored(file) && facts.repo.file(file).is_none_or(|file| !file.tracked);
    secret_files(facts).into_iter().filter(is_exposed).collect()
}
