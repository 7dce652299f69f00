//! The state of the repository by area, so that a comparison can say what changed between two drills.

use super::record::{AreaSnapshot, Snapshot, is_record};
use crate::agents::context::ContextFile;
use crate::engine;
use crate::facts::Facts;
use crate::model::Area;
use crate::parse::digest::digest;
use crate::parse::glob;
use crate::scanner::role::Role;

/// Files that belong to an area by their name alone, as globs on the lower-case path.
const BY_NAME: [(Area, &str); 4] = [
    (
        Area::Delivery,
        "**/{codeowners,pull_request_template*} **/{pull_request_template,merge_request_templates}/**",
    ),
    (
        Area::Boundary,
        "**/.{claude,codex,gemini,cursor,opencode}/** **/opencode.json* **/.{gemini,cursor}ignore .github/hooks/**",
    ),
    (
        Area::Entry,
        "**/{makefile,gnumakefile,justfile,taskfile.*,mise.toml,package.json,deno.json*,composer.json,rakefile} \
         **/{pyproject.toml,tox.ini,noxfile.py,pixi.toml,cargo.toml,pom.xml,build.gradle*,.env.example} {scripts,bin}/**",
    ),
    (
        Area::Feedback,
        ".github/workflows/** .gitlab-ci.yml .pre-commit-config.yaml .husky/** **/pytest.ini",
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
        let place = repo.root.join(file);
        let is_plain_file = place.symlink_metadata().is_ok_and(|found| found.is_file());
        let link = || {
            place
                .read_link()
                .ok()
                .map(|target| target.into_os_string().into_encoded_bytes())
        };
        let Some(bytes) = is_plain_file
            .then(|| std::fs::read(&place).ok())
            .flatten()
            .or_else(link)
        else {
            continue;
        };
        match area_of(facts, file).and_then(|area| snapshot.areas.get_mut(area.id())) {
            Some(area) => drop(area.files.insert(file.to_owned(), digest(&bytes))),
            None => others.extend([file, "\0", &digest(&bytes)]),
        }
    }
    Ok(Snapshot {
        other_files: digest(others.as_bytes()),
        ..snapshot
    })
}

fn area_of(facts: &Facts, file: &str) -> Option<Area> {
    let role = Role::of(file);
    let lower = file.to_lowercase();
    let is_named = |globs: &str| {
        globs
            .split(' ')
            .any(|pattern| glob::path_glob(pattern, &lower))
    };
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
    } else if role == Role::Own {
        BY_NAME
            .iter()
            .find(|(_, globs)| is_named(globs))
            .map(|&(area, _)| area)
    } else {
        None
    }
}
