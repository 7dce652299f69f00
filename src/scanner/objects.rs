//! The files that are read from git's store, and not from the disk.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use super::decode::decode;
use super::file::{Content, File, MAX_FILE_BYTES};
use super::repo::Repo;
use crate::sys::git::{Id, Unread};

impl Repo {
    pub(super) fn unpack(&self, file: &File, id: Id, buffer: &mut Vec<u8>) -> Result<(), Unread> {
        let stored = self.stored.as_ref().ok_or(Unread::Missing)?;
        let result = stored
            .store
            .read(id, MAX_FILE_BYTES)
            .map(|bytes| buffer.clone_from(&bytes));
        if result == Err(Unread::Missing) {
            file.is_missing.store(true, Ordering::Relaxed);
        }
        result
    }

    /// Whether this revision has the very bytes that another has in `file`.
    pub fn shares(&self, file: &File) -> bool {
        self.file(&file.path)
            .is_some_and(|own| match (&own.content, &file.content) {
                (Content::Disk, Content::Disk) => own.mode == file.mode,
                (Content::Stored(own), Content::Stored(other)) => own == other,
                _ => false,
            })
    }

    /// Whether a sparse checkout leaves this file off the disk.
    pub fn is_left_out(&self, path: &str) -> bool {
        self.file(path)
            .is_some_and(|file| matches!(file.content, Content::Stored(_)))
    }

    /// For those of `paths` that pass through a filter such as git-crypt's, the text that git stores.
    /// It is empty where that is binary.
    pub fn filtered_texts<'a>(&self, paths: &[&'a str]) -> HashMap<&'a str, String> {
        let read = || {
            let filtered = self.git.as_ref()?.filtered(paths).ok()?;
            let stored = self.stored.as_ref()?;
            let texts = filtered.into_iter().filter_map(|path| {
                let id = stored.staged(path)?.blob.id;
                let bytes = stored.store.content(id, MAX_FILE_BYTES).ok()??;
                Some((path, decode(&bytes).unwrap_or_default().into_owned()))
            });
            Some(texts.collect())
        };
        read().unwrap_or_default()
    }
}
