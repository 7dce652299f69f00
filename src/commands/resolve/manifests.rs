//! Finds the runners' files, and reads each once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::commands::runners::{Manifest, Runner};
use crate::parse::path;
use crate::scanner::Repo;
use crate::scanner::role::Role;

pub struct Manifests<'r> {
    pub repo: &'r Repo,
    cache: Mutex<HashMap<(&'static str, String), Arc<Manifest>>>,
}

impl<'r> Manifests<'r> {
    pub fn new(repo: &'r Repo) -> Manifests<'r> {
        Manifests {
            repo,
            cache: Mutex::default(),
        }
    }

    /// The manifest that `runner` would use when started in `folder`.
    pub fn nearest(&self, runner: &'static Runner, folder: &str) -> Option<Arc<Manifest>> {
        let mut folders = path::ancestors(folder).take(if runner.searches_parents {
            usize::MAX
        } else {
            1
        });
        folders.find_map(|folder| {
            Some(self.read(runner, folder, self.repo.first_of(folder, runner.files)?))
        })
    }

    /// Every manifest of `runner` outside vendored code, shallowest first.
    pub fn all(&self, runner: &'static Runner) -> impl Iterator<Item = Arc<Manifest>> {
        let names = runner.files.iter().filter(|name| !name.contains('/'));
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
            .map(move |file| self.read(runner, file.folder(), file.path.clone()))
    }

    pub fn read(&self, runner: &'static Runner, folder: &str, file: String) -> Arc<Manifest> {
        let key = (runner.prefix, file);
        if let Some(known) = self
            .cache
            .lock()
            .ok()
            .and_then(|cache| cache.get(&key).cloned())
        {
            return known;
        }
        let mut manifest = Manifest {
            path: key.1.clone(),
            folder: folder.to_owned(),
            is_open: self.repo.text(&key.1).is_none(),
            ..Manifest::default()
        };
        (runner.read)(self.repo, &mut manifest);
        let manifest = Arc::new(manifest);
        if let Ok(mut cache) = self.cache.lock() {
            cache.insert(key, Arc::clone(&manifest));
        }
        manifest
    }
}
