//! The repository before and after a change, and the files that differ.

use std::collections::HashSet;

use crate::facts::Facts;
use crate::parse::path;
use crate::sys::git::Change;

pub struct Revisions<'a> {
    pub before: &'a Facts<'a>,
    pub after: &'a Facts<'a>,
    pub files: &'a [Change],
}

/// One changed file. A side that lacks it, or that is not text, is empty.
#[derive(Clone, Copy)]
pub struct Edited<'a> {
    pub old_path: &'a str,
    pub path: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

impl<'a> Revisions<'a> {
    /// The changed files that `is_wanted` under either of their names. Only those are read.
    pub fn edited(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Edited<'a>> {
        let named = self.files.iter().map(|change| {
            (
                change.renamed_from.as_deref().unwrap_or(&change.path),
                change.path.as_str(),
            )
        });
        let wanted = named.filter(|(old_path, path)| is_wanted(old_path) || is_wanted(path));
        let read = |(old_path, path): (&'a str, &'a str)| Edited {
            old_path,
            path,
            old: self.before.repo.text(old_path).unwrap_or(""),
            new: self.after.repo.text(path).unwrap_or(""),
        };
        wanted.map(read).collect()
    }

    pub fn is_in_audited_folder(&self, file: &str) -> bool {
        path::is_within(file, self.after.scope())
    }
}

impl<'a> Edited<'a> {
    /// The new text's lines that the old one lacks, trimmed, each with its number.
    pub fn added_lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        lines_only_in(self.new, self.old)
    }

    pub fn removed_lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        lines_only_in(self.old, self.new)
    }
}

fn lines_only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let known: HashSet<&str> = other.lines().map(str::trim).collect();
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(move |(_, line)| !known.contains(line))
}
