//! The files that are read from git's store, and not from the disk.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use super::decode::decode;
use super::file::{Content, File, MAX_FILE_BYTES};
use super::repo::Repo;
use crate::sys::git::Unread;

impl Repo {
    pub(super) fn unpack(&self, file: &File, id: &str, buffer: &mut Vec<u8>) -> Result<(), Unread> {
        let objects = self
            .objects
            .as_ref()
            .and_then(|objects| objects.lock().ok());
        let result = objects
            .ok_or(Unread::Missing)?
            .read(id, MAX_FILE_BYTES, buffer);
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
            let git = self.git.as_ref()?;
            let filtered = git.filtered(paths).ok()?;
            let names: Vec<String> = filtered.iter().map(|path| format!(":0:{path}")).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let stored = filtered
                .into_iter()
                .zip(git.contents(&names, MAX_FILE_BYTES).ok()?);
            let texts = stored.filter_map(|(path, bytes)| {
                Some((path, decode(&bytes.ok()??).unwrap_or_default().into_owned()))
            });
            Some(texts.collect())
        };
        read().unwrap_or_default()
    }
}
