//! What git keeps of a checkout: its objects and its index.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use crate::sys::git::{Failure, Git, Index, Staged, Store};

/// The two revisions of a change share one.
pub struct Stored {
    root: PathBuf,
    pub store: Store,
    pub index: Index,
    is_on_disk: OnceLock<Vec<bool>>,
}

impl Stored {
    pub fn open(git: &Git) -> Result<Stored, Failure> {
        let store = git.store()?;
        Ok(Stored {
            root: git.root().to_owned(),
            index: store.index()?,
            store,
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
            each.map(|file| is_as_staged(&self.root, file)).collect()
        };
        let is_on_disk = self.is_on_disk.get_or_init(look);
        self.index.files.iter().zip(is_on_disk.iter().copied())
    }
}

/// Git's own quick test. A clock with whole seconds only cannot tell two quick edits apart, so it proves nothing.
fn is_as_staged(root: &Path, file: &Staged) -> bool {
    let now = || {
        let found = root
            .join(&file.blob.path)
            .symlink_metadata()
            .ok()
            .filter(std::fs::Metadata::is_file)?;
        let time = found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((time.as_secs(), time.subsec_nanos(), found.len()))
    };
    file.staged_as.1 != 0 && now() == Some(file.staged_as)
}
