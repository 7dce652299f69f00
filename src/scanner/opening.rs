//! Finds a repository, and opens one revision of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::bail;
use rayon::prelude::*;

use super::file::File;
use super::listing;
use super::repo::Repo;
use super::role::Role;
use super::stored::Stored;
use crate::model::failure::{Context, cannot_open};
use crate::model::{Skipped, Text};
use crate::parse::path;
use crate::sys::git::{self, Failure, Git};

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

/// Git's side of a location, opened by whichever revision asks first.
type Opened = OnceLock<Result<Arc<Stored>, Failure>>;

/// The files of a revision as git gives them.
struct Listed {
    files: Vec<File>,
    stored: Arc<Stored>,
}

impl Listed {
    fn of(git: &Git, opened: &Opened, revision: Revision) -> Result<Listed, Failure> {
        let stored = opened
            .get_or_init(|| Stored::open(git).map(Arc::new))
            .clone()?;
        let commit = revision.commit().map(git::id).transpose()?;
        let files = match (revision, commit) {
            (Revision::WorkingTree, _) => listing::working_tree(git, &stored)?,
            (_, Some(commit)) => listing::commit(&stored, commit)?,
            (_, None) => listing::index(&stored),
        };
        Ok(Listed { files, stored })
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
        let (mut files, stored) = match listed {
            Some(listed) => (listed.files, Some(listed.stored)),
            None => (listing::walk(&root), None),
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
            log_of_commit: OnceLock::new(),
            by_path,
            by_name,
            vocabulary,
            ignores,
            skipped: Mutex::new(skipped),
        })
    }
}
