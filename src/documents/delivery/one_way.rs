//! Steps in a change that a revert will not undo.

use crate::parse::path;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::scanner::Repo;
use crate::scanner::role::Role;
use crate::sys::git::Change;

static DESTROYS: Words = Words::new(&[
    "drop table",
    "drop column",
    "drop_table",
    "drop_column",
    "dropcolumn",
    "droptable",
    "remove_column",
    "removefield",
    "deletemodel",
    "truncate",
    "delete from",
    "irreversiblemigration",
]);
static UNDOES: Words = Words::new(&[
    "def downgrade",
    "def down",
    "function down",
    "async down",
    "exports.down",
    "-- +goose down",
    "-- migrate:down",
    "-- down",
]);
static OWNS_UP: Words = Words::new(&[
    "irreversib*",
    "one-way",
    "one way",
    "cannot be undone",
    "can't be undone",
    "not~undo*",
    "not~revert*",
    "not~restore*",
    "backup*",
    "back up",
    "restore*",
    "data loss",
    "is lost",
    "are lost",
    "不可逆",
    "无法回滚",
    "无法恢复",
    "备份",
    "数据丢失",
]);

/// The files that destroy data, unless the description owns up to it or cannot be read.
pub fn undeclared_one_way_steps(
    repo: &Repo,
    description: &Document,
    changes: &[Change],
) -> Vec<String> {
    if !description.readable
        || description
            .prose()
            .any(|sentence| OWNS_UP.is_in(&sentence.prose))
    {
        return Vec::new();
    }
    one_way_steps(repo, changes)
}

pub fn one_way_steps(repo: &Repo, changes: &[Change]) -> Vec<String> {
    let steps = changes.iter().filter(|change| is_one_way(repo, change));
    steps.map(|change| change.path.clone()).collect()
}

fn is_one_way(repo: &Repo, change: &Change) -> bool {
    let file = &change.path;
    if Role::of(file) != Role::Own {
        return false;
    }
    if change.status == 'D' {
        return matches!(path::extension(file), "db" | "sqlite" | "sqlite3");
    }
    let is_migration = file.to_lowercase().contains("migrat") && !file.contains("down");
    is_migration && repo.text(file).is_some_and(drops_data)
}

fn drops_data(migration: &str) -> bool {
    // What the downgrade drops is what the upgrade made.
    let downgrade = UNDOES
        .find(migration)
        .map_or(migration.len(), |found| found.start);
    DESTROYS.is_in(&migration[..downgrade])
}
