//! The state of the repository by area, so that a comparison can say what changed between two drills.

use std::path::Path;

use super::record::is_record;
use crate::agents::context::ContextFile;
use crate::engine;
use crate::facts::Facts;
use crate::model::Area;
use crate::model::drill::{AreaSnapshot, Snapshot};
use crate::parse::digest::digest;
use crate::parse::glob;
use crate::scanner::role::Role;

/// Files that belong to an area by their name alone, as globs on the lower-case path.
const BY_NAME: [(Area, &[&str]); 3] = [
    (
        Area::Delivery,
        &[
            "**/{codeowners,pull_request_template*}",
            "**/{pull_request_template,merge_request_templates}/**",
        ],
    ),
    (
        Area::Entry,
        &[
            "**/{makefile,gnumakefile,justfile,taskfile.*,mise.toml,package.json,deno.json*,composer.json,rakefile}",
            "**/{pyproject.toml,tox.ini,noxfile.py,pixi.toml,cargo.toml,pom.xml,build.gradle*,.env.example}",
            "{scripts,bin}/**",
        ],
    ),
    (
        Area::Feedback,
        &[
            ".github/workflows/**",
            ".gitlab-ci.yml",
            ".pre-commit-config.yaml",
            ".husky/**",
            "**/pytest.ini",
        ],
    ),
];

pub fn take(facts: &Facts, name: &str) -> anyhow::Result<Snapshot> {
    let repo = facts.repo;
    let mut snapshot = Snapshot {
        name: name.to_owned(),
        commit: repo.git.as_ref().and_then(|git| git.commit_id("HEAD").ok()),
        ..Snapshot::default()
    };
    for result in engine::judge(facts, &Area::ALL)?.areas {
        snapshot.areas.insert(
            result.area.id().to_owned(),
            AreaSnapshot {
                score: result.score,
                ..Default::default()
            },
        );
    }
    let mut others = String::new();
    for file in repo
        .all_paths()
        .filter(|file| !is_record(&repo.root.join(file)))
    {
        let Some(bytes) = content(&repo.root.join(file)) else {
            continue;
        };
        match area_of(facts, file).and_then(|area| snapshot.areas.get_mut(area.id())) {
            Some(area) => {
                area.files.insert(file.to_owned(), digest(&bytes));
            }
            None => others.extend([file, "\0", &digest(&bytes)]),
        }
    }
    Ok(Snapshot {
        other_files: digest(others.as_bytes()),
        ..snapshot
    })
}

/// A file's bytes, or where a link leads.
fn content(place: &Path) -> Option<Vec<u8>> {
    if place.symlink_metadata().ok()?.is_file() {
        return std::fs::read(place).ok();
    }
    Some(
        place
            .read_link()
            .ok()?
            .into_os_string()
            .into_encoded_bytes(),
    )
}

fn area_of(facts: &Facts, file: &str) -> Option<Area> {
    let role = Role::of(file);
    let lower = file.to_lowercase();
    let is_named = |globs: &[&str]| globs.iter().any(|pattern| glob::path_glob(pattern, &lower));
    if facts
        .context()
        .files
        .iter()
        .any(|ContextFile { doc, .. }| doc.path == file)
    {
        Some(Area::Context)
    } else if facts.sheets().iter().any(|source| source.path == file) {
        Some(Area::Task)
    } else if facts.guides().iter().any(|guide| guide.path == file) {
        Some(Area::Entry)
    } else if role == Role::Test {
        Some(Area::Feedback)
    } else if role == Role::Own && crate::agents::is_configuration(&lower) {
        Some(Area::Boundary)
    } else if role == Role::Own {
        BY_NAME
            .iter()
            .find(|(_, globs)| is_named(globs))
            .map(|&(area, _)| area)
    } else {
        None
    }
}
