//! One revision of a repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use hashbrown::HashTable;

use super::file::{Content, File};
use super::stored::Stored;
use super::vocabulary::Vocabulary;
use crate::model::Skipped;
use crate::parse::ignore_file::Rules;
use crate::sys::git::{Commit, Git, Mode};

/// The files and folders of one name, each as the index of a file and a length of its path.
#[derive(Default)]
pub(super) struct Namesakes {
    pub in_order: Vec<(usize, usize)>,
    /// Sorted from the last letter to the first.
    pub by_ending: OnceLock<Vec<(usize, usize)>>,
}

pub struct Repo {
    pub root: PathBuf,
    pub scope: String,
    pub git: Option<Git>,
    /// The commit that the files come from, if they come from one.
    pub commit: Option<String>,
    pub is_working_tree: bool,
    pub(super) files: Vec<File>,
    /// The indexes of those that are symbolic links.
    pub(super) links: OnceLock<Vec<usize>>,
    pub(super) stored: Option<Arc<Stored>>,
    pub(super) log_of_commit: OnceLock<Option<Vec<Commit>>>,
    /// The index of each file.
    pub(super) by_path: OnceLock<HashTable<usize>>,
    /// By lower-case name.
    pub(super) by_name: OnceLock<HashMap<String, Namesakes>>,
    pub(super) vocabulary: OnceLock<Vocabulary>,
    /// The `.gitignore` of each folder that was asked about.
    pub(super) ignores: Mutex<HashMap<String, Option<Arc<Rules>>>>,
    pub(super) skipped: Mutex<BTreeSet<Skipped>>,
}

impl Repo {
    /// The path from the root of a file that the user named, if it lies in the repository.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let real = file.canonicalize().ok()?;
        let inside = real.strip_prefix(&self.root).ok()?.to_string_lossy();
        Some(inside.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Keeps the matching files from every rule. They still exist for whatever names them.
    pub fn exclude(&mut self, is_excluded: impl Fn(&str) -> bool) {
        self.files
            .iter_mut()
            .for_each(|file| file.excluded = is_excluded(&file.path));
    }

    /// Makes the repository read as if a file held `bytes`, without writing it.
    pub fn overlay(&mut self, path: &str, bytes: Vec<u8>) {
        let file = File::new(path.to_owned(), Mode::File, true, Content::Memory(bytes));
        match self
            .files
            .binary_search_by(|known| known.path.as_str().cmp(path))
        {
            Ok(index) => self.files[index] = file,
            Err(index) => self.files.insert(index, file),
        }
        (
            self.links,
            self.by_path,
            self.by_name,
            self.vocabulary,
            self.ignores,
        ) = Default::default();
    }
}
