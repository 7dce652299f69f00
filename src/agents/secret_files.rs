//! The files that hold this project's secrets on each person's machine.

use super::actions::Action;
use super::prohibitions::Prohibition;
use crate::model::Label;
use crate::parse::path;
use crate::scanner::Limit;
use crate::scanner::Repo;
use crate::scanner::role::Role;

const SECRET_FILES: Limit = (8, Label::new("secret files", "个密钥文件"));
const ENV_TEMPLATES: &[&str] = &[
    ".env.example",
    ".env.sample",
    ".env.template",
    ".env.dist",
    "env.example",
    "example.env",
    ".env.local.example",
];

/// The secret files that the project uses: it ships a template for them, loads them, or forbids reading them.
pub fn secret_files(
    repo: &Repo,
    prohibitions: &[Prohibition],
    loads_dotenv: impl FnOnce() -> bool,
) -> Vec<String> {
    let templates = ENV_TEMPLATES
        .iter()
        .copied()
        .flat_map(|name| repo.files_named(name))
        .filter(|file| file.role == Role::Own && path::is_within(&file.path, &repo.scope));
    let mut files: Vec<String> = templates
        .map(|file| {
            path::child(
                file.folder(),
                if file.name().contains(".local") {
                    ".env.local"
                } else {
                    ".env"
                },
            )
        })
        .collect();
    if files.is_empty() && loads_dotenv() {
        files.push(path::child(&repo.scope, ".env"));
    }
    for prohibition in prohibitions {
        if let Some(Action::Read(file)) = &prohibition.action
            && is_named_as_a_secret(file)
        {
            files.push(file.clone());
        }
    }
    files.sort_by_key(|file| (file.len(), file.clone()));
    files.dedup();
    for (count, file) in files.iter().enumerate() {
        if !repo.is_within_limit(file, count, SECRET_FILES) {
            break;
        }
    }
    files.truncate(SECRET_FILES.0);
    files
}

fn is_named_as_a_secret(file: &str) -> bool {
    path::name(file).starts_with(".env") || matches!(path::extension(file), "pem" | "key")
}

/// Those that `git add -A` would commit. A project that tracks its `.env` keeps defaults there, so that one is left out.
pub fn unignored_secret_files(repo: &Repo, secret_files: &[String]) -> Vec<String> {
    let is_exposed =
        |file: &String| !repo.is_ignored(file) && repo.file(file).is_none_or(|file| !file.tracked);
    secret_files
        .iter()
        .filter(|file| is_exposed(file))
        .cloned()
        .collect()
}
