//! Opens one revision of a repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::bail;
use foldhash::HashMap;
use hashbrown::HashTable;
use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::commits::Commits;
use super::file::{Content, File};
use super::listing;
use super::role::Role;
use super::stored::Stored;
use super::vocabulary::Vocabulary;
use crate::model::failure::{Context, cannot_open};
use crate::model::{Skipped, Text};
use crate::parse::path;
use crate::sys::git::{self, Commit, Failure, Git, Id, Mode, Store};

/// Which state of the repository to read.
#[derive(Clone, Copy, Debug)]
pub enum Revision<'a> {
    WorkingTree,
    Index,
    Commit(&'a str),
}

impl<'a> Revision<'a> {
    fn commit(self) -> Option<&'a str> {
        match self {
            Revision::Commit(commit) => Some(commit),
            _ => None,
        }
    }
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
    pub(super) stored: Option<Arc<Stored>>,
    recent_commits: Option<Commits>,
    /// The index of each file.
    pub(super) by_path: OnceLock<HashTable<usize>>,
    /// By lower-case name.
    pub(super) by_name: OnceLock<HashMap<String, Namesakes>>,
    pub(super) vocabulary: OnceLock<Vocabulary>,
    /// The compiled `.gitignore` of each folder that was asked about.
    pub(super) ignores: Mutex<HashMap<String, Option<Arc<Gitignore>>>>,
    pub(super) skipped: Mutex<BTreeSet<Skipped>>,
}

/// Git's side of a location, opened by whichever revision asks first.
type Opened = OnceLock<Result<Arc<Stored>, Failure>>;

/// The files of a revision as git gives them.
struct Listed {
    files: Vec<File>,
    stored: Arc<Stored>,
    recent_commits: Option<Commits>,
}

impl Listed {
    fn of(git: &Git, opened: &Opened, revision: Revision) -> Result<Listed, Failure> {
        let stored = opened
            .get_or_init(|| Stored::open(git).map(Arc::new))
            .clone()?;
        let commit = revision.commit().map(git::id).transpose()?;
        let tip = commit.or(stored.store.head);
        let recent_commits = tip.map(|tip| Commits::start(stored.store.clone(), tip));
        let files = match (revision, commit) {
            (Revision::WorkingTree, _) => listing::working_tree(git, &stored)?,
            (_, Some(commit)) => listing::commit(&stored, commit)?,
            (_, None) => listing::index(&stored),
        };
        Ok(Listed {
            files,
            stored,
            recent_commits,
        })
    }
}

impl Repo {
    pub fn open(location: &Location, revision: Revision) -> anyhow::Result<Repo> {
        Repo::open_in(location, &Opened::new(), revision)
    }

    /// The two sides of a change. `None` stands for an internal error.
    pub fn open_with_base(
        location: &Location,
        revision: Revision,
        base: &str,
    ) -> (anyhow::Result<Repo>, Option<anyhow::Result<Repo>>) {
        let opened = Opened::new();
        std::thread::scope(|threads| {
            let base = threads.spawn(|| Repo::open_in(location, &opened, Revision::Commit(base)));
            (Repo::open_in(location, &opened, revision), base.join().ok())
        })
    }

    fn open_in(location: &Location, opened: &Opened, revision: Revision) -> anyhow::Result<Repo> {
        let Location {
            mut root,
            mut scope,
            git,
        } = location.clone();
        let mut skipped = BTreeSet::new();
        let is_working_tree = matches!(revision, Revision::WorkingTree);
        let is_ignored = |listed: &Listed| {
            let is_inside = |file: &File| path::below(&file.path, &scope).is_some();
            is_working_tree && !scope.is_empty() && !listed.files.iter().any(is_inside)
        };
        let listed = match git.as_ref().map(|git| Listed::of(git, opened, revision)) {
            // A folder that the repository around it ignores stands alone.
            Some(Ok(listed)) if is_ignored(&listed) => {
                root = root.join(std::mem::take(&mut scope));
                None
            }
            Some(Ok(listed)) => Some(listed),
            Some(Err(cause)) if is_working_tree => {
                skipped.insert(Skipped {
                    path: ".git".to_owned(),
                    reason: msg!(
                        "git could not list files, so history is unknown: {cause}",
                        "git 无法列出文件，历史未知：{cause}"
                    ),
                });
                None
            }
            Some(Err(cause)) => return Err(anyhow::Error::msg(cause)),
            None if is_working_tree => None,
            None => bail!(msg!(
                "{root} is not in a git repository",
                "{root} 不在 git 仓库中",
                root = Text::path(&root)
            )),
        };
        let (mut files, stored, recent_commits) = match listed {
            Some(listed) => (listed.files, Some(listed.stored), listed.recent_commits),
            None => (listing::walk(&root), None, None),
        };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        files.par_iter_mut().with_min_len(512).for_each(|file| {
            // Whoever audits `examples/shop` means that folder to count as their own.
            file.role = Role::of(path::below(&file.path, &scope).unwrap_or(&file.path));
        });
        let (links, by_path, by_name, vocabulary, ignores) = Default::default();
        Ok(Repo {
            root,
            scope,
            git: git.filter(|_| stored.is_some()),
            commit: revision.commit().map(str::to_owned),
            is_working_tree,
            files,
            links,
            stored,
            recent_commits,
            by_path,
            by_name,
            vocabulary,
            ignores,
            skipped: Mutex::new(skipped),
        })
    }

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
        self.recent_commits.as_ref()?.wait()
    }

    /// Whether it means something that history never shows a name.
    pub fn has_long_history(&self) -> bool {
        /// In fewer commits than this, a history may well be that of an import.
        const LONG: usize = 10;
        let is_long = |commits: &[Commit]| commits.len() >= LONG;
        self.recent_commits().is_some_and(is_long) && self.has_whole_history()
    }

    /// The path from the root of a file that the user named, if it lies in the repository.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let real = file.canonicalize().ok()?;
        let inside = real.strip_prefix(&self.root).ok()?.to_string_lossy();
        Some(inside.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The commit whose history leads to these files. `None` without git, and before the first commit.
    pub fn tip(&self) -> Option<Id> {
        match &self.commit {
            Some(commit) => git::id(commit).ok(),
            None => self.store()?.head,
        }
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
