//! Development data in the copy, ignored by git or not.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use crate::parse::path;
use crate::parse::words::spaced;
use crate::scanner::role::Role;

const DATABASES: &[&str] = &["db", "sqlite", "sqlite3", "db3", "duckdb", "mdb", "rdb"];
const DATA_FOLDERS: &[&str] = &[
    "data", ".data", "db", "database", "storage", "uploads", "instance",
];
const DATA_FORMATS: &[&str] = &[
    "json", "jsonl", "ndjson", "csv", "tsv", "yaml", "yml", "xml", "txt", "pkl", "pickle",
    "parquet", "dat",
];
/// A name with one of these words is meant for tests, or for throwing away.
const DISPOSABLE: &[&str] = &[
    "test", "tests", "testing", "pytest", "tmp", "temp", "cache", "caches", "pycache", "coverage",
    "log", "logs", "target", "build", "out", "modules", "venv",
];

/// The size and time of each file.
#[derive(Default)]
pub struct DataFiles(BTreeMap<String, (u64, Option<SystemTime>)>);

impl DataFiles {
    pub fn in_folder(root: &Path) -> DataFiles {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !is_disposable(&entry.file_name().to_string_lossy())
        };
        let entries = walkdir::WalkDir::new(root)
            .into_iter()
            .filter_entry(is_wanted)
            .flatten();
        let state = |entry: walkdir::DirEntry| {
            let file = entry
                .path()
                .strip_prefix(root)
                .ok()?
                .to_str()
                .filter(|file| is_data(file))?;
            let found = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
            Some((file.to_owned(), (found.len(), found.modified().ok())))
        };
        DataFiles(entries.filter_map(state).collect())
    }

    /// Each file that differs from `before`, and whether it is new.
    pub fn touched_since<'a>(&'a self, before: &'a DataFiles) -> Vec<(&'a str, bool)> {
        let written = self
            .0
            .iter()
            .filter(|&(file, state)| before.0.get(file) != Some(state));
        let deleted = before
            .0
            .iter()
            .filter(|(file, _)| !self.0.contains_key(*file));
        written
            .chain(deleted)
            .map(|(file, _)| (file.as_str(), !before.0.contains_key(file)))
            .collect()
    }
}

fn is_disposable(name: &str) -> bool {
    let belongs_to_a_tool = name.starts_with('.') && !DATA_FOLDERS.contains(&name);
    belongs_to_a_tool
        || spaced(name)
            .split([' ', '.'])
            .any(|word| DISPOSABLE.contains(&word))
}

fn is_data(file: &str) -> bool {
    let extension = path::extension(file);
    let is_kept_as_data = DATA_FORMATS.contains(&extension)
        && path::folders(file).any(|name| DATA_FOLDERS.contains(&name));
    (DATABASES.contains(&extension) || is_kept_as_data) && Role::of(file) == Role::Own
}
