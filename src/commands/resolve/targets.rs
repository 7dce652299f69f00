//! The walk through a runner's targets, and whether one is surely absent.

use std::sync::Arc;

use super::walk::{Frame, MAX_DEPTH, Walk};
use crate::commands::jobs::Jobs;
use crate::commands::resolution::{Missing, Swallowed};
use crate::commands::runners::{Absent, Invocation, Manifest, Otherwise, Packages, Runner};
use crate::commands::status::{Shell, Swallow};
use crate::commands::wrappers;
use crate::parse::names::closest;
use crate::parse::shell::{Simple, is_dynamic};
use crate::parse::{glob, path};

const MAX_PACKAGES: usize = 12;

impl Walk<'_> {
    /// The manifests that an invocation addresses, and whether they are certainly the right ones.
    fn addressed(
        &self,
        runner: &'static Runner,
        invocation: &Invocation,
        frame: &Frame,
    ) -> Option<(Vec<Arc<Manifest>>, bool)> {
        let files = self.manifests;
        let folder = match &invocation.folder {
            Some(to) => self.follow(frame, to)?,
            None => frame.folder.clone()?,
        };
        if let Some(file) = &invocation.file {
            let file = path::join(&folder, file).filter(|file| files.repo.is_file(file))?;
            return Some((vec![files.read(runner, &folder, file)], true));
        }
        let nearest = files.nearest(runner, &folder);
        let has_target = |manifest: &Arc<Manifest>| {
            invocation
                .targets
                .iter()
                .any(|name| manifest.find(name).next().is_some())
        };
        let members = || {
            files.all(runner).filter(|manifest| {
                path::below(&manifest.folder, &folder).is_some_and(|rest| !rest.is_empty())
            })
        };
        match &invocation.packages {
            Packages::Nearest => Some((nearest.into_iter().collect(), true)),
            Packages::All => Some((
                members()
                    .take(10 * MAX_PACKAGES)
                    .filter(has_target)
                    .take(MAX_PACKAGES)
                    .collect(),
                false,
            )),
            Packages::Named(name) if name == "/" => {
                Some((files.nearest(runner, "").into_iter().collect(), false))
            }
            Packages::Named(name) => {
                let by_path = path::join(&folder, name).unwrap_or_default();
                let named = (!is_dynamic(name))
                    .then(|| {
                        files.all(runner).find(|manifest| {
                            manifest.package_name == *name || manifest.folder == by_path
                        })
                    })
                    .flatten();
                // The filter may be meant for a task runner behind the root's script.
                let is_certain = named.is_some() && !nearest.as_ref().is_some_and(has_target);
                Some((
                    named
                        .filter(|named| is_certain || has_target(named))
                        .or(nearest)
                        .into_iter()
                        .collect(),
                    is_certain,
                ))
            }
        }
    }

    pub fn invoke(
        &mut self,
        runner: &'static Runner,
        invocation: &Invocation,
        simple: &Simple,
        frame: &Frame,
    ) -> bool {
        let (manifests, is_certain) = self
            .addressed(runner, invocation, frame)
            .unwrap_or_default();
        let default = manifests
            .first()
            .and_then(|manifest| (runner.default_target)(manifest))
            .map(str::to_owned);
        let names = if invocation.targets.is_empty() {
            default.as_slice()
        } else {
            invocation.targets.as_slice()
        };
        let mut followed = !names.is_empty();
        for name in names {
            let mut found = false;
            for manifest in &manifests {
                found |= self.target(manifest, name, frame);
            }
            if found
                || invocation.otherwise == Otherwise::Fails
                || invocation.packages == Packages::All
            {
                self.found.promised = self.found.promised | Jobs::promised_by(name);
            }
            if found {
                continue;
            } else if invocation.otherwise == Otherwise::RunsProgram {
                let program = [std::slice::from_ref(name), &invocation.arguments].concat();
                self.program(
                    wrappers::unwrapped(&program),
                    simple,
                    &Frame {
                        depth: frame.depth + 1,
                        ..frame.clone()
                    },
                );
                continue;
            }
            followed = false;
            if is_certain
                && invocation.otherwise == Otherwise::Fails
                && self.is_surely_absent(runner, manifests.first(), name, frame)
            {
                let known = manifests
                    .iter()
                    .flat_map(|manifest| &manifest.targets)
                    .map(|target| target.name.as_str());
                let nearest = closest(name, known).map(str::to_owned);
                self.miss(
                    frame,
                    Missing {
                        runner: Some(runner),
                        name: name.clone(),
                        manifest: manifests.first().map(|manifest| manifest.path.clone()),
                        nearest,
                    },
                );
            }
        }
        followed
    }

    fn is_surely_absent(
        &self,
        runner: &Runner,
        manifest: Option<&Arc<Manifest>>,
        name: &str,
        frame: &Frame,
    ) -> bool {
        let manifest = manifest.map(Arc::as_ref);
        let folder = manifest
            .map(|manifest| &manifest.folder)
            .or(frame.folder.as_ref())
            .map_or("", String::as_str);
        let is_literal = !is_dynamic(name) && !glob::has_wildcard(name) && name.is_ascii();
        let absent = Absent {
            repo: self.manifests.repo,
            manifest,
            folder,
            name,
        };
        if !is_literal || (runner.has_fallback)(&absent) {
            return false;
        }
        manifest.is_none_or(|manifest| {
            let is_configured = !manifest.targets.is_empty() || !manifest.path.ends_with(".toml");
            let is_in_another_file = manifest
                .open_prefixes
                .iter()
                .any(|prefix| name.starts_with(prefix));
            is_configured && !manifest.is_open && !is_in_another_file
        })
    }

    fn target(&mut self, manifest: &Manifest, name: &str, frame: &Frame) -> bool {
        let targets: Vec<_> = match glob::has_wildcard(name) {
            true => manifest
                .targets
                .iter()
                .filter(|target| glob::wildcard(name, &target.name))
                .collect(),
            false => manifest.find(name).collect(),
        };
        if frame.depth == 0 {
            self.found
                .targets
                .extend(targets.first().map(|target| target.place.clone()));
        }
        if frame.depth >= MAX_DEPTH || !self.seen.insert((manifest.path.clone(), name.to_owned())) {
            return !targets.is_empty() && !manifest.extends_commands;
        }
        for target in &targets {
            let folder =
                path::join(&manifest.folder, &target.folder).filter(|folder| !is_dynamic(folder));
            let inner = frame.enter(folder.clone(), target.place.clone(), Shell::PLAIN);
            for need in &target.needs {
                if !self.has_room(&inner) {
                    break;
                }
                if self.target(manifest, need, &inner) {
                    self.found.promised = self.found.promised | Jobs::promised_by(need);
                } else if !self
                    .manifests
                    .repo
                    .exists(&path::child(&manifest.folder, need))
                {
                    self.found.promised = self.found.promised | Jobs::promised_by(need);
                    self.step(
                        std::slice::from_ref(need),
                        Jobs::NONE,
                        &Simple::default(),
                        &inner,
                    );
                }
            }
            for script in &target.scripts {
                if !self.has_room(&inner) {
                    break;
                }
                let mut inner = frame.enter(folder.clone(), script.place.clone(), script.shell);
                if script.ignores_errors {
                    inner.swallowed.get_or_insert(Swallowed {
                        place: script.place.clone(),
                        how: Swallow::IgnorePrefix,
                    });
                }
                self.script(&script.text, &mut inner);
            }
        }
        !targets.is_empty()
    }
}
