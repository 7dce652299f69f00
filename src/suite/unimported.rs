//! Files of Zig tests that nothing leads to. The compiler sees only what a root file imports.

use std::collections::HashMap;

use super::test_file::TestFile;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::scanner::{File, Repo, role};

const BUILD_FILE: &str = "build.zig";
/// A build that reads a folder takes in files that it does not name.
const FINDS_FILES: &[&str] = &[".iterate", ".walk("];

/// Each such file, with its number of tests.
pub fn unimported<'a>(repo: &Repo, files: &'a [(String, TestFile)]) -> Vec<(&'a str, usize)> {
    let is_named_by_its_build = |file: &str| {
        let build = repo.nearest(path::parent(file), &[BUILD_FILE]);
        let text = build
            .filter(|build| build != file)
            .and_then(|build| repo.text(&build));
        text.is_some_and(|text| text.contains("addTest") && !contains_any(text, FINDS_FILES))
    };
    let mut candidates: Vec<_> = files
        .iter()
        .filter(|(path, file)| {
            path::extension(path) == "zig" && file.has_a_live_test() && is_named_by_its_build(path)
        })
        .collect();
    if !candidates.is_empty() {
        let named = files_that_name(repo);
        // An extension with no stem before it is joined to names that are made up.
        let mut with_no_stem = named.get("").into_iter().flatten();
        if with_no_stem.any(|file| path::extension(file) == "zig") {
            return Vec::new();
        }
        candidates.retain(|(path, _)| {
            let mut namers = named
                .get(path::name(path).trim_end_matches(".zig"))
                .into_iter()
                .flatten();
            !namers.any(|namer| namer != path)
        });
    }
    let counted = candidates.into_iter();
    counted
        .map(|(path, file)| (path.as_str(), file.tests))
        .collect()
}

/// For each stem, the files that hold it with `.zig` after it. A page or a script may run such a file by itself.
fn files_that_name(repo: &Repo) -> HashMap<&str, Vec<&str>> {
    let may_name = |file: &&File| {
        role::is_prose(&file.path)
            || matches!(
                path::extension(&file.path),
                "zig" | "zon" | "sh" | "yml" | "yaml" | ""
            )
    };
    let mut named: HashMap<&str, Vec<&str>> = HashMap::new();
    for file in repo.all_files().iter().filter(may_name) {
        let text = repo.text(&file.path).unwrap_or("");
        for (end, _) in text.match_indices(".zig") {
            let mut words =
                text[..end].rsplit(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
            named
                .entry(words.next().unwrap_or(""))
                .or_default()
                .push(&file.path);
        }
    }
    named
}
