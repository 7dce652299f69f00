//! Something that a command names and that is not there.

use super::runners::files::Format;
use crate::model::Place;

#[derive(Clone, Debug)]
pub struct Missing {
    pub name: String,
    pub kind: Absence,
    pub certainty: Certainty,
    /// The kind of file in which a target was looked for, when another folder's might have it.
    pub format: Option<&'static Format>,
    /// The file that should define it, if there is one.
    pub manifest: Option<String>,
    pub nearest: Option<String>,
    /// The recipe or script that names it, when the command itself does not.
    pub caller: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    Target,
    /// The target exists, and the runner refuses to start it from a command line.
    InternalTarget,
    /// The runner has no command of this name, and does not try its targets.
    Subcommand,
    Package,
    /// A program that a package builds.
    Binary,
    Script,
    /// A file that a program is told to read.
    Input,
    Folder,
    /// The runner stops at this line of its file, before it runs any target.
    Separator(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The name may well be something else, such as a dependency's program.
    Possible,
    Likely,
    /// Everything that could have put it there was read.
    Certain,
}

impl Missing {
    pub fn new(kind: Absence, name: &str) -> Missing {
        Missing {
            name: name.to_owned(),
            kind,
            certainty: Certainty::Certain,
            format: None,
            manifest: None,
            nearest: None,
            caller: None,
        }
    }

    pub fn at_most(self, certainty: Certainty) -> Missing {
        Missing {
            certainty: self.certainty.min(certainty),
            ..self
        }
    }

    pub fn is_a_path(&self) -> bool {
        matches!(
            self.kind,
            Absence::Script | Absence::Input | Absence::Folder
        )
    }
}
