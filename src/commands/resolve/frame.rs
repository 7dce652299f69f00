//! Where the walk stands.

use crate::commands::resolution::Swallowed;
use crate::commands::status::{Shell, Swallow};
use crate::model::Place;
use crate::parse::shell::Simple;

#[derive(Clone, Default)]
pub struct Frame {
    /// `None` after a `cd` that cannot be followed.
    pub folder: Option<String>,
    /// Where the current script starts.
    pub place: Place,
    pub shell: Shell,
    pub swallowed: Option<Swallowed>,
    pub masked: bool,
    pub guarded: bool,
    /// The script reads exit statuses itself, so nothing can be said about what it hides.
    pub handles_status: bool,
    /// What really runs may differ from what is read, as in a container, so nothing is claimed.
    pub is_altered: bool,
    pub depth: usize,
}

impl Frame {
    pub fn place_of(&self, simple: &Simple) -> Place {
        Place {
            path: self.place.path.clone(),
            line: self.place.line.map(|line| line + simple.line),
        }
    }

    pub fn enter(&self, folder: Option<String>, place: Place, shell: Shell) -> Frame {
        // Options that were not read may be exported.
        let shell = if self.shell == Shell::UNKNOWN {
            shell.unsure()
        } else {
            shell
        };
        Frame {
            folder,
            place,
            shell,
            handles_status: false,
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    pub fn swallow(&mut self, how: Swallow, place: &Place) {
        if self.swallowed.is_none() && !self.is_altered {
            self.swallowed = Some(Swallowed {
                place: place.clone(),
                how,
            });
        }
    }

    /// After a branch or a function, which may or may not have changed the folder and the options.
    pub fn merge(&mut self, inner: &Frame) {
        if inner.folder != self.folder {
            self.folder = None;
        }
        if inner.shell != self.shell {
            self.shell = self.shell.unsure();
        }
    }
}
