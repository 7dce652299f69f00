//! Finds the runners' files, and reads each once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::manifest::Manifest;
use super::workspace::Workspace;
use crate::parse::path;
use crate::scanner::Repo;
use crate::scanner::role::Role;

/// A kind of file that defines targets. Several runners may share one.
#[derive(Debug)]
pub struct Format {
    /// The names that it may have, in the order in which they are looked for.
    pub files: &'static [&'static str],
    pub search: Search,
    pub read: fn(&Repo, &mut Manifest),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Search {
    Here,
    Upwards,
    UpwardsInAnyCase,
}

/// The address of a format, which is a static, with a file's path and the folder that it is read from.
type Key = (usize, String, String);

pub struct Files<'r> {
    pub repo: &'r Repo,
    cache: Mutex<HashMap<Key, Arc<Manifest>>>,
    workspaces: Mutex<HashMap<String, Arc<Workspace>>>,
}

impl<'r> Files<'r> {
    pub fn new(repo: &'r Repo) -> Files<'r> {
        Files {
            repo,
            cache: Mutex::default(),
            workspaces: Mutex::default(),
        }
    }

    /// The manifest that a runner would use when started in `folder`.
    pub fn nearest(&self, format: &'static Format, folder: &str) -> Option<Arc<Manifest>> {
        self.upwards(format, folder).next()
    }

    /// The manifest of `folder`, then those of the folders above it.
    pub fn upwards(
        &self,
        format: &'static Format,
        folder: &str,
    ) -> impl Iterator<Item = Arc<Manifest>> {
        let levels = if format.search == Search::Here {
            1
        } else {
            usize::MAX
        };
        path::ancestors(folder)
            .take(levels)
            .filter_map(move |folder| self.in_folder(format, folder))
    }

    pub fn in_folder(&self, format: &'static Format, folder: &str) -> Option<Arc<Manifest>> {
        let file = |name: &&str| match format.search {
            Search::UpwardsInAnyCase => self
                .repo
                .named(name)
                .find(|file| path::parent(file) == folder)
                .map(str::to_owned),
            _ => Some(path::child(folder, name)),
        };
        let files = format
            .files
            .iter()
            .filter_map(file)
            .filter(|file| self.repo.is_file(file));
        files
            .map(|file| self.read(format, folder, &file))
            .find(|manifest| !manifest.is_unrelated)
    }

    /// Every manifest of the format outside vendored code, shallowest first.
    pub fn all(&self, format: &'static Format) -> impl Iterator<Item = Arc<Manifest>> {
        let names = format.files.iter().filter(|name| !name.contains('/'));
        let mut files: Vec<_> = names
            .flat_map(|name| self.repo.files_named(name))
            .filter(|file| file.role != Role::Vendored)
            .collect();
        files.sort_by_key(|file| {
            (
                !file.role.is_own(),
                file.path.matches('/').count(),
                &file.path,
            )
        });
        files
            .into_iter()
            .map(move |file| self.read(format, file.folder(), &file.path))
    }

    /// The workspace that the file or folder `origin` gives. Each is listed once.
    pub fn workspace(&self, origin: &str, list: impl FnOnce() -> Workspace) -> Arc<Workspace> {
        let mut known = self
            .workspaces
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            known
                .entry(origin.to_owned())
                .or_insert_with(|| Arc::new(list())),
        )
    }

    /// `file`, as a runner that works in `folder` reads it.
    pub fn read(&self, format: &'static Format, folder: &str, file: &str) -> Arc<Manifest> {
        let key = (
            std::ptr::from_ref(format).addr(),
            file.to_owned(),
            folder.to_owned(),
        );
        if let Some(known) = self
            .cache
            .lock()
            .ok()
            .and_then(|cache| cache.get(&key).cloned())
        {
            return known;
        }
        let mut manifest = Manifest {
            path: file.to_owned(),
            folder: folder.to_owned(),
            ..Manifest::default()
        };
        if self.repo.text(file).is_none() {
            manifest.open();
        }
        (format.read)(self.repo, &mut manifest);
        let manifest = Arc::new(manifest);
        if let Ok(mut cache) = self.cache.lock() {
            cache.insert(key, Arc::clone(&manifest));
        }
        manifest
    }
}
