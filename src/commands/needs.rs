//! What the commands need before they can run, and what the repository already says of it.

use super::resolution::Step;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::has_word;
use crate::scanner::Repo;

/// Parts of the names of files in which a reader would look for a variable.
const EXPLAINERS: &[&str] = &["env", "compose", "README", "Makefile", "mise", "conftest"];
const COMPOSE_FILES: &[&str] = &[
    "compose.yaml",
    "compose.yml",
    "docker-compose.yml",
    "docker-compose.yaml",
];

/// The files of build tools that fetch what they need.
const SELF_FETCHING: &[&str] = &[
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "build.sbt",
    "Package.swift",
    "build.zig",
    "MODULE.bazel",
];

/// The container image of a service.
pub struct Image {
    pub name: String,
    pub place: Place,
}

impl Image {
    fn new(file: &str, node: &Node) -> Image {
        Image {
            name: node.str().to_owned(),
            place: Place::line(file, node.line),
        }
    }
}

/// Whether a file beside or above `user`, which reads the variable, names it too.
pub fn is_explained_nearby(repo: &Repo, variable: &str, user: &str) -> bool {
    path::ancestors(path::parent(user))
        .flat_map(|folder| repo.children(folder))
        .filter(|file| contains_any(file.name(), EXPLAINERS) && file.path != user)
        .filter_map(|file| repo.text(&file.path))
        .any(|text| has_word(text, variable))
}

/// The services of the CI job that holds `step`.
pub fn services_in_ci(repo: &Repo, step: &Place) -> Vec<Image> {
    if !step.path.ends_with("ml") {
        return Vec::new();
    }
    let pipeline = repo.data(&step.path).unwrap_or_default();
    let holds_step = |job: &&Node| {
        job.descendants()
            .iter()
            .any(|node| Some(node.line) == step.line)
    };
    let jobs = pipeline["jobs"]
        .entries()
        .chain(pipeline.entries())
        .map(|(_, job)| job)
        .filter(holds_step);
    jobs.flat_map(|job| job["services"].descendants())
        .map(|node| Image::new(&step.path, node))
        .collect()
}

pub fn services_in_compose(repo: &Repo) -> Vec<Image> {
    let Some(file) = repo.first_of(&repo.scope, COMPOSE_FILES) else {
        return Vec::new();
    };
    let services = repo.data(&file).unwrap_or_default()["services"].entries();
    services
        .map(|(_, service)| Image::new(&file, &service["image"]))
        .collect()
}

/// Whether the file of `step` keeps it from making `made` twice: by a rule that make skips, a fresh folder or an early exit.
pub fn is_made_once(repo: &Repo, step: &Step, made: &str) -> bool {
    let marks = [&format!("\n{made}:"), "mktemp", "exit 0"];
    repo.text(&step.place.path)
        .is_some_and(|text| contains_any(text, &marks))
}

/// The build tool fetches dependencies on its way, or there are none, so no install command is needed.
pub fn fetches_by_itself(repo: &Repo) -> bool {
    let needs_no_packages = || {
        let Some(package) = repo
            .first_of(&repo.scope, &["package.json"])
            .and_then(|file| repo.data(&file))
        else {
            return false;
        };
        let has_other_manifest = repo
            .first_of(
                &repo.scope,
                &[
                    "pyproject.toml",
                    "requirements.txt",
                    "setup.py",
                    "Gemfile",
                    "composer.json",
                ],
            )
            .is_some();
        !has_other_manifest
            && !package.has("workspaces")
            && package
                .entries()
                .all(|(key, list)| !key.ends_with("ependencies") || list.entries().next().is_none())
            && repo.files_named("package.json").count() == 1
    };
    repo.nearest(&repo.scope, SELF_FETCHING).is_some() || needs_no_packages()
}
