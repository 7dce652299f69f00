//! Resolves a command line to its steps.

mod folders;
mod frame;
mod hooks;
mod scripts;
mod targets;
mod walk;

use std::collections::{HashMap, HashSet};

use self::frame::Frame;
use self::walk::Walk;
use super::resolution::Resolution;
use super::runners::Files;
use super::status::Shell;
use crate::model::Place;
use crate::scanner::Repo;

pub struct Resolver<'r> {
    pub repo: &'r Repo,
    pub(super) files: Files<'r>,
}

impl<'r> Resolver<'r> {
    pub fn new(repo: &'r Repo) -> Resolver<'r> {
        Resolver {
            repo,
            files: Files::new(repo),
        }
    }

    /// Follows `script`, which stands at `place` and starts in `folder`.
    pub fn resolve(&self, script: &str, folder: &str, place: &Place, shell: Shell) -> Resolution {
        let mut walk = Walk {
            files: &self.files,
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
}
