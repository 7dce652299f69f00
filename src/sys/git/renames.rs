//! What one commit moved, added and deleted.

use std::collections::HashMap;

use super::history::Change;
use super::packs::Id;
use super::process::{Failure, Git};
use super::store::Store;
use super::tree::{Difference, Paths};

impl Store {
    /// `git` is started only if some files have to be compared for their likeness.
    pub fn renames_in(&self, git: &Git, commit: Id) -> Result<Vec<Change>, Failure> {
        let differences = self.differences(self.step_to(commit)?.trees, &Paths::ALL)?;
        plain_renames(&differences).map_or_else(|| git.renames_in(commit), Ok)
    }
}

/// `None` if a content came or went twice, or if both a deleted file and an added one are left unpaired.
fn plain_renames(differences: &[Difference]) -> Option<Vec<Change>> {
    let mut by_content: HashMap<_, [Vec<&str>; 2]> = HashMap::new();
    for Difference { path, old, new } in differences {
        match (old, new) {
            (Some(old), None) => by_content.entry(old).or_default()[0].push(path),
            (None, Some(new)) => by_content.entry(new).or_default()[1].push(path),
            _ => {}
        }
    }
    let change = |status: char, path: &str, from: Option<&str>| Change {
        status,
        path: path.to_owned(),
        renamed_from: from.map(str::to_owned),
    };
    let mut changes = Vec::new();
    for [deleted, added] in by_content.values() {
        match (&deleted[..], &added[..]) {
            ([from], [to]) => changes.push(change('R', to, Some(from))),
            (_, []) => changes.extend(deleted.iter().map(|path| change('D', path, None))),
            ([], _) => changes.extend(added.iter().map(|path| change('A', path, None))),
            _ => return None,
        }
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    let has = |status: char| changes.iter().any(|change| change.status == status);
    (!has('D') || !has('A')).then_some(changes)
}
