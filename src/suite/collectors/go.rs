//! `go test`.

use super::collector::{Cause, Collector, Fate, Selection, is_open};
use crate::commands::Step;
use crate::parse::path;
use crate::scanner::Repo;
use crate::suite::languages::go;

pub static COLLECTOR: Collector = Collector {
    language: &go::LANGUAGE,
    command: &["go", "test"],
    is_set_up_in: |_, _| false,
    is_run_by: |step| step.program() == "go",
    select,
};

fn select<'a>(repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
    let module = repo.nearest(&step.folder, &["go.mod"])?;
    let arguments = || step.argv.iter().skip(2).map(String::as_str);
    let is_relative = |word: &&str| *word == "." || word.starts_with("./");
    // An import path, another folder or a variable could select any package.
    let could_be_any = |word: &str| match word {
        "-C" | "all" | "..." => true,
        _ if word.starts_with('-') || is_relative(&word) && !is_open(word) => false,
        _ => is_open(word) || word.contains('/'),
    };
    if arguments().any(could_be_any) || repo.nearest(&step.folder, &["go.work"]).is_some() {
        return None;
    }
    let mut patterns: Vec<&str> = arguments().filter(is_relative).collect();
    if patterns.is_empty() {
        patterns.push(".");
    }
    Some(Box::new(move |file| {
        let package = path::parent(file);
        let selects = |pattern: &&str| match pattern.strip_suffix("...") {
            Some(start) => path::join(&step.folder, start).is_some_and(|tree| {
                path::is_within(package, &tree)
                    || !start.ends_with('/') && package.starts_with(&tree)
            }),
            None => path::join(&step.folder, pattern)
                .is_some_and(|named| named == package || named == file),
        };
        if repo.nearest(package, &["go.mod"]).as_ref() != Some(&module) {
            Fate::Foreign
        } else if patterns.iter().any(selects) {
            Fate::Covered
        } else {
            Fate::Missed(Cause::Package {
                folder: package.to_owned(),
                option: "./...",
            })
        }
    }))
}
