//! What git keeps of a checkout: its objects and its index.

use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::file::OnDisk;
use crate::sys::git::{Commit, Failure, Git, Index, Staged, Store};

/// The two revisions of a change share one.
pub struct Stored {
    root: PathBuf,
    pub store: Store,
    pub index: Index,
    pub log_of_head: OnceLock<Option<Vec<Commit>>>,
    is_on_disk: OnceLock<Vec<bool>>,
}

impl Stored {
    pub fn open(git: &Git) -> Result<Stored, Failure> {
        let store = git.store()?;
        Ok(Stored {
            root: git.root().to_owned(),
            index: store.index()?,
            store,
            log_of_head: OnceLock::new(),
            is_on_disk: OnceLock::new(),
        })
    }

    /// The index's file at `path`, unless it is in conflict.
    pub fn staged(&self, path: &str) -> Option<&Staged> {
        let files = &self.index.files;
        let found = files.binary_search_by(|file| file.blob.path.as_str().cmp(path));
        Some(&files[found.ok()?]).filter(|file| !file.is_in_conflict)
    }

    /// Each file of the index, and whether the working copy provably holds it unchanged.
    pub fn against_the_disk(&self) -> impl Iterator<Item = (&Staged, bool)> {
        let look = || {
            let each = self.index.files.par_iter().with_min_len(64);
            each.map(|file| OnDisk::at(&self.root.join(&file.blob.path)).is_as(file))
                .collect()
        };
        let is_on_disk = self.is_on_disk.get_or_init(look);
        self.index.files.iter().zip(is_on_disk.iter().copied())
    }
}
