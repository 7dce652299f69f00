//! The history that leads to a revision.

use super::repo::Repo;
use crate::sys::git::{self, Commit, Id, Store};

const RECENT_COMMITS: usize = 40;

impl Repo {
    /// `None` without git.
    pub fn store(&self) -> Option<&Store> {
        self.stored.as_ref().map(|stored| &stored.store)
    }

    /// The store, and the commit from which to go back. `None` without git, and before the first commit.
    pub fn history(&self) -> Option<(&Store, Id)> {
        self.store().zip(self.tip())
    }

    /// False without git, and in a shallow clone.
    pub fn has_whole_history(&self) -> bool {
        self.store().is_some_and(|store| !store.is_shallow())
    }

    /// Newest first and without merges. `None` without git, and before the first commit.
    pub fn recent_commits(&self) -> Option<&[Commit]> {
        let (stored, tip) = self.stored.as_ref().zip(self.tip())?;
        let log = match stored.store.head == Some(tip) {
            true => &stored.log_of_head,
            false => &self.log_of_commit,
        };
        log.get_or_init(|| stored.store.log(tip, RECENT_COMMITS).ok())
            .as_deref()
    }

    /// Whether it means something that history never shows a name.
    pub fn has_long_history(&self) -> bool {
        /// In fewer commits than this, a history may well be that of an import.
        const LONG: usize = 10;
        let is_long = |commits: &[Commit]| commits.len() >= LONG;
        self.recent_commits().is_some_and(is_long) && self.has_whole_history()
    }

    /// The commit whose history leads to these files. `None` without git, and before the first commit.
    pub fn tip(&self) -> Option<Id> {
        match &self.commit {
            Some(commit) => git::id(commit).ok(),
            None => self.store()?.head,
        }
    }
}
