//! Opens one revision of a repository.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::bail;
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::commits::Commits;
use super::file::{Content, File};
use super::listing;
use super::role::Role;
use super::vocabulary::Vocabulary;
use crate::model::failure::{Context, cannot_open};
use crate::model::{Skipped, Text};
use crate::parse::path;
use crate::sys::git::{Commit, Git, Mode, Objects};

/// Which state of the repository to read.
#[derive(Clone, Copy, Debug)]
pub enum Revision<'a> {
    WorkingTree,
    Index,
    Commit(&'a str),
}

/// Where an audit looks: the repository, and the folder within it that the user named.
#[derive(Clone, Debug)]
pub struct Location {
    pub root: PathBuf,
    /// Empty for the whole repository.
    pub scope: String,
    pub git: Option<Git>,
}

impl Location {
    pub fn find(given: &Path) -> anyhow::Result<Location> {
        let folder = given.canonicalize().with_context(|| cannot_open(given))?;
        if !folder.is_dir() {
            bail!(msg!(
                "{given} is not a folder",
                "{given} 不是目录",
                given = Text::path(given)
            ));
        }
        folder.read_dir().with_context(|| cannot_open(given))?;
        let git = Git::discover(&folder);
        let root = git.as_ref().map_or(folder.as_path(), Git::root).to_owned();
        let scope = folder
            .strip_prefix(&root)?
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Location { root, scope, git })
    }
}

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
    pub(super) objects: Option<Mutex<Objects>>,
    recent_commits: Commits,
    commit_id: OnceLock<Option<String>>,
    /// By lower-case name.
    pub(super) by_name: OnceLock<HashMap<String, Namesakes>>,
    pub(super) vocabulary: OnceLock<Vocabulary>,
    /// The compiled `.gitignore` of each folder that was asked about.
    pub(super) ignores: Mutex<HashMap<String, Option<Arc<Gitignore>>>>,
    pub(super) skipped: Mutex<BTreeSet<Skipped>>,
}

impl Repo {
    pub fn open(location: &Location, revision: Revision) -> anyhow::Result<Repo> {
        let Location {
            mut root,
            mut scope,
            mut git,
        } = location.clone();
        let mut skipped = BTreeSet::new();
        let commit = if let Revision::Commit(commit) = revision {
            Some(commit)
        } else {
            None
        };
        let recent_commits = Commits::start(git.clone(), commit.unwrap_or("HEAD"));
        let mut files = match (revision, &git) {
            (Revision::WorkingTree, None) => listing::walk(&root),
            (Revision::WorkingTree, Some(found)) => match listing::working_tree(found) {
                Ok(files)
                    if scope.is_empty()
                        || files
                            .iter()
                            .any(|file| path::below(&file.path, &scope).is_some()) =>
                {
                    files
                }
                // A folder that the repository around it ignores stands alone.
                Ok(_) => {
                    (root, git) = (root.join(std::mem::take(&mut scope)), None);
                    listing::walk(&root)
                }
                Err(cause) => {
                    let reason = msg!(
                        "git could not list files, so history is unknown: {cause}",
                        "git 无法列出文件，历史未知：{cause}"
                    );
                    skipped.insert(Skipped {
                        path: ".git".to_owned(),
                        reason,
                    });
                    git = None;
                    listing::walk(&root)
                }
            },
            (_, Some(git)) => listing::stored(git, commit).map_err(anyhow::Error::msg)?,
            (_, None) => bail!(msg!(
                "{root} is not in a git repository",
                "{root} 不在 git 仓库中",
                root = Text::path(&root)
            )),
        };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        files.par_iter_mut().with_min_len(512).for_each(|file| {
            // Whoever audits `examples/shop` means that folder to count as their own.
            file.role = Role::of(path::below(&file.path, &scope).unwrap_or(&file.path));
        });
        let (commit, skipped) = (commit.map(str::to_owned), Mutex::new(skipped));
        let (links, by_name, vocabulary, ignores) = Default::default();
        Ok(Repo {
            objects: git.clone().map(Objects::of).map(Mutex::new),
            root,
            scope,
            git,
            commit,
            is_working_tree: matches!(revision, Revision::WorkingTree),
            files,
            links,
            recent_commits,
            commit_id: OnceLock::new(),
            by_name,
            vocabulary,
            ignores,
            skipped,
        })
    }

    /// Newest first and without merges. `None` without git, and before the first commit.
    pub fn recent_commits(&self) -> Option<&[Commit]> {
        self.git.as_ref().and_then(|_| self.recent_commits.wait())
    }

    /// Whether it means something that history never shows a name.
    pub fn has_long_history(&self) -> bool {
        /// In fewer commits than this, a history may well be that of an import.
        const LONG: usize = 10;
        let is_long = |commits: &[Commit]| commits.len() >= LONG;
        self.recent_commits().is_some_and(is_long)
            && !self.git.as_ref().is_some_and(Git::is_shallow)
    }

    /// The path from the root of a file that the user named, if it lies in the repository.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let real = file.canonicalize().ok()?;
        let inside = real.strip_prefix(&self.root).ok()?.to_string_lossy();
        Some(inside.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The commit whose history leads to these files.
    pub fn revision(&self) -> &str {
        self.commit.as_deref().unwrap_or("HEAD")
    }

    /// The full id of that commit. `None` without git, and before the first commit.
    pub fn commit_id(&self) -> Option<&str> {
        let of_head = || self.git.as_ref()?.commit_id("HEAD").ok();
        let head = || self.commit_id.get_or_init(of_head).as_deref();
        self.commit.as_deref().or_else(head)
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
        (self.links, self.by_name, self.vocabulary, self.ignores) = Default::default();
    }
}
