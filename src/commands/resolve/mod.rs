//! Resolves a command line to its steps, reading each runner's file once.

mod targets;
mod walk;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use self::walk::{Frame, Walk};
use super::Resolution;
use super::manifest::Manifest;
use super::manifest::Runner;
use super::status::Shell;
use crate::model::Place;
use crate::parse::path;
use crate::scanner::Repo;
use crate::scanner::role::Role;

pub struct Resolver<'r> {
    pub repo: &'r Repo,
    manifests: Mutex<HashMap<(Runner, String), Arc<Manifest>>>,
}

impl<'r> Resolver<'r> {
    pub fn new(repo: &'r Repo) -> Resolver<'r> {
        Resolver {
            repo,
            manifests: Mutex::default(),
        }
    }

    /// Follows `script`, which stands at `place` and starts in `folder`.
    pub fn resolve(&self, script: &str, folder: &str, place: &Place, shell: Shell) -> Resolution {
        let mut walk = Walk {
            resolver: self,
            found: Resolution::default(),
            seen: HashSet::new(),
            functions: HashMap::new(),
        };
        let mut frame = Frame {
            folder: Some(folder.to_owned()),
            place: place.clone(),
            shell,
            ..Frame::default()
        };
        walk.script(script, &mut frame);
        Resolution {
            folder: frame.folder,
            ..walk.found
        }
    }

    /// The manifest that `runner` would use when started in `folder`.
    pub(super) fn manifest(&self, runner: Runner, folder: &str) -> Option<Arc<Manifest>> {
        let mut folders = path::ancestors(folder).take(if runner.facts().searches_parents {
            usize::MAX
        } else {
            1
        });
        folders.find_map(|folder| {
            Some(
                self.read(
                    runner,
                    folder,
                    self.repo
                        .first_of(folder, &runner.facts().files.split(' ').collect::<Vec<_>>())?,
                ),
            )
        })
    }

    /// Every manifest of `runner` outside vendored code, shallowest first.
    pub(super) fn manifests(&self, runner: Runner) -> impl Iterator<Item = Arc<Manifest>> {
        let names = runner
            .facts()
            .files
            .split(' ')
            .filter(|name| !name.contains('/'));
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

    fn read(&self, runner: Runner, folder: &str, file: String) -> Arc<Manifest> {
        let key = (runner, file);
        if let Some(known) = self
            .manifests
            .lock()
            .ok()
            .and_then(|cache| cache.get(&key).cloned())
        {
            return known;
        }
        let manifest = Arc::new(Manifest::read(self.repo, runner, folder, key.1.clone()));
        self.manifests
            .lock()
            .iter_mut()
            .for_each(|cache| drop(cache.insert(key.clone(), Arc::clone(&manifest))));
        manifest
    }
}
