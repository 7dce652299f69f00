//! What the clues about storage say when they are put together.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::clue::{Clue, ClueKind};
use crate::commands::ci::Ci;
use crate::model::Place;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::scanner::Repo;
use crate::scanner::role::Role;

/// Where a project names the database that it runs on.
const ENGINE_FILES: &[&str] = &[
    "compose.yaml",
    "compose.yml",
    "docker-compose.yml",
    "docker-compose.yaml",
    "requirements.txt",
    "pyproject.toml",
    "Gemfile",
    ".env.example",
];

static WRITES: Words = Words::new(&[
    "insert*",
    "update*",
    "delete*",
    "drop*",
    "truncate*",
    "create_all",
    "create table",
    "commit",
]);

/// Data that tests share with development.
pub enum Shared {
    /// `is_changed` if the file of tests also writes to a database.
    Database {
        name: String,
        source: Place,
        is_changed: bool,
    },
    File(String),
}

/// Why a search with `LIKE` may give other results than its tests show.
pub enum LikeRisk {
    OtherEngine,
    AnyCaseRequired,
    Wildcards,
}

pub fn shared(repo: &Repo, clues: &[Clue]) -> Vec<(Place, Shared)> {
    let shared = |clue: &Clue| match &clue.kind {
        ClueKind::Database(name) => {
            let source = clues
                .iter()
                .find(|other| !other.in_tests && other.kind == clue.kind)?;
            Some(Shared::Database {
                name: name.clone(),
                source: source.place.clone(),
                is_changed: repo
                    .text(&clue.place.path)
                    .is_some_and(|text| WRITES.is_in(text)),
            })
        }
        ClueKind::ChangesFile(name) if Role::of(name) == Role::Own => {
            let file = path::join(&repo.package_of(path::parent(&clue.place.path)), name)?;
            repo.exists(&file).then(|| Shared::File(name.clone()))
        }
        _ => None,
    };
    let in_tests = || clues.iter().filter(|clue| clue.in_tests);
    // A name that many test files repeat is one habit, and often just the program's default.
    let is_a_repeat = |clue: &Clue| {
        let mut alike = in_tests().filter(|other| other.kind == clue.kind);
        alike.next().is_some_and(|first| first.place != clue.place) && alike.nth(1).is_some()
    };
    in_tests()
        .filter_map(|clue| {
            let shared = shared(clue).filter(|_| !is_a_repeat(clue))?;
            Some((clue.place.clone(), shared))
        })
        .collect()
}

/// `any_case_sheets` are the open task sheets that ask for matching in any letter case.
pub fn risky_searches(
    repo: &Repo,
    clues: &[Clue],
    any_case_sheets: &[&str],
    ci: &Ci,
) -> Vec<(Place, LikeRisk)> {
    let in_tests = || {
        clues
            .iter()
            .filter(|clue| clue.in_tests)
            .map(|clue| &clue.kind)
    };
    let tests_use_sqlite = in_tests().any(|kind| match kind {
        ClueKind::Database(name) => !name.contains("://"),
        _ => *kind == ClueKind::UsesSqlite,
    });
    let tries_wildcards = in_tests().any(|kind| *kind == ClueKind::TriesWildcard);
    let has_postgres = LazyCell::new(|| runs_on_postgres(repo));
    let is_tested_on_postgres = LazyCell::new(|| {
        let pipelines: BTreeSet<&str> = ci
            .steps
            .iter()
            .map(|step| step.place.path.as_str())
            .collect();
        let mut texts = pipelines.into_iter().filter_map(|file| repo.text(file));
        texts.any(|text| text.contains("postgres"))
    });
    let risk = |clue: &Clue| {
        let (ClueKind::Like { escaped }, file) = (&clue.kind, &clue.place.path) else {
            return None;
        };
        let covers_file =
            |sheet: &&str| path::is_within(file, &repo.package_of(path::parent(sheet)));
        let is_for_one_engine = contains_any(file, &["sqlite", "mysql", "mariadb"]);
        if tests_use_sqlite && !is_for_one_engine && !*is_tested_on_postgres {
            if *has_postgres {
                return Some(LikeRisk::OtherEngine);
            } else if any_case_sheets.iter().any(covers_file) {
                return Some(LikeRisk::AnyCaseRequired);
            }
        }
        (!escaped && !tries_wildcards).then_some(LikeRisk::Wildcards)
    };
    clues
        .iter()
        .filter_map(|clue| Some((clue.place.clone(), risk(clue)?)))
        .collect()
}

fn runs_on_postgres(repo: &Repo) -> bool {
    repo.scope_and_parents()
        .flat_map(|folder| {
            ENGINE_FILES
                .iter()
                .map(move |name| path::child(folder, name))
        })
        .filter_map(|file| repo.text(&file))
        .any(|text| contains_any(text, &["postgres", "psycopg", "asyncpg"]))
}
