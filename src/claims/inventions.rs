//! Finds the paths of a worked example, which all name one thing that the project does not have.

use std::collections::{BTreeMap, BTreeSet};

use super::claim::{Claim, Form, Named, Presence};
use super::lookup::parents;
use crate::parse::path;
use crate::parse::words::spaced;
use crate::scanner::Repo;

/// One wrong word may stand in two folders, such as those of a module and its test.
const MIN_FOLDERS: usize = 3;
const MIN_WORD_BYTES: usize = 4;

/// The indexes of the absent paths whose names share a word that no file has. `has_trace` says that one was here once, or is nearby.
pub fn of_an_invented_thing(
    repo: &Repo,
    claims: &[Claim],
    has_trace: impl Fn(usize) -> bool,
) -> BTreeSet<usize> {
    let mut by_word: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, claim) in claims.iter().enumerate() {
        let is_absent_path = (claim.named, claim.presence) == (Named::Path, Presence::Absent);
        if is_absent_path
            && claim.form != Form::Link
            && claim.name.contains('/')
            && !has_trace(index)
            && !is_a_near_miss(repo, claim)
        {
            for word in singular_words(path::stem(claim.trimmed())) {
                by_word.entry(word).or_default().push(index);
            }
        }
    }
    by_word.retain(|_, indexes| {
        let folders = indexes
            .iter()
            .map(|&index| path::parent(claims[index].trimmed()));
        folders.collect::<BTreeSet<_>>().len() >= MIN_FOLDERS
    });
    for file in repo.all_paths() {
        if by_word.is_empty() {
            break;
        }
        let file = file.to_lowercase();
        by_word.retain(|word, _| !file.contains(word.as_str()));
    }
    by_word.into_values().flatten().collect()
}

/// A name that only adds to that of a file beside it is a wrong name for that file.
fn is_a_near_miss(repo: &Repo, claim: &Claim) -> bool {
    let stem = path::stem(claim.trimmed());
    let mut beside = parents(repo, claim.trimmed()).flat_map(|folder| repo.children(folder));
    beside.any(|file| {
        let other = path::stem(&file.path);
        !other.is_empty() && stem.starts_with(other)
    })
}

fn singular_words(stem: &str) -> BTreeSet<String> {
    let words = spaced(stem);
    let singular = words.split(' ').map(|word| word.trim_end_matches('s'));
    singular
        .filter(|word| word.len() >= MIN_WORD_BYTES)
        .map(str::to_owned)
        .collect()
}
