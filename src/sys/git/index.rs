//! The files that the next commit would hold.

use gix_index::entry::{Flags, Stage};
use gix_index::{Entry, decode};

use super::packs::Id;
use super::process::Failure;
use super::store::{Store, unread};
use super::tree::{Blob, Mode};

#[derive(Clone, Debug)]
pub struct Staged {
    pub blob: Blob,
    /// Modification time and size of the working file when it was staged.
    pub staged_as: (u64, u32, u64),
    /// Only announced, by `git add -N`: the next commit will not hold it.
    pub is_intended: bool,
    /// A sparse checkout may leave it off the disk.
    pub is_sparse: bool,
    /// One of the sides of a merge that is not resolved.
    pub is_in_conflict: bool,
}

pub struct Index {
    pub files: Vec<Staged>,
    /// The tree that they make, if git has noted it.
    tree: Option<Id>,
}

impl Store {
    pub fn index(&self) -> Result<Index, Failure> {
        let options = decode::Options {
            thread_limit: Some(1),
            ..decode::Options::default()
        };
        // Git does not check the sum either.
        let index = gix_index::File::at_or_default(&self.index_file, self.hash, true, options)
            .map_err(unread)?;
        let mut files = Vec::with_capacity(index.entries().len());
        for entry in index.entries() {
            let path = String::from_utf8_lossy(entry.path(&index)).into_owned();
            // A sparse index keeps a folder that is left out as one entry.
            if entry.mode.is_sparse() {
                let below = self.files_below(entry.id)?.into_iter();
                files.extend(below.map(|blob| {
                    let path = format!("{path}{}", blob.path);
                    staged(entry, Blob { path, ..blob })
                }));
                continue;
            }
            let mode = entry.mode.to_tree_entry_mode();
            let (mode, id) = (
                mode.map_or(Mode::File, |mode| Mode::of(mode.kind())),
                entry.id,
            );
            files.push(staged(entry, Blob { path, mode, id }));
        }
        let noted = index.tree().filter(|tree| tree.num_entries.is_some());
        let tree = noted.map(|tree| tree.id);
        Ok(Index { files, tree })
    }

    /// The files of `commit`, which are quicker to take from an index that holds just those.
    pub fn files_with(&self, commit: Id, index: &Index) -> Result<Vec<Blob>, Failure> {
        match self.is_all_committed(commit, index)? {
            true => Ok(index.files.iter().map(|file| file.blob.clone()).collect()),
            false => self.files(commit),
        }
    }

    /// A quick test, which may say no when the answer is yes.
    pub fn is_all_committed(&self, commit: Id, index: &Index) -> Result<bool, Failure> {
        Ok(index.tree == Some(self.header(commit)?.tree))
    }
}

fn staged(entry: &Entry, blob: Blob) -> Staged {
    let (time, size) = (entry.stat.mtime, entry.stat.size);
    Staged {
        blob,
        staged_as: (time.secs.into(), time.nsecs, size.into()),
        is_intended: entry.flags.contains(Flags::INTENT_TO_ADD),
        is_sparse: entry.flags.contains(Flags::SKIP_WORKTREE),
        is_in_conflict: entry.stage() != Stage::Unconflicted,
    }
}
