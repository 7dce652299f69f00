//! What a clue is.

use crate::model::Place;
use crate::scanner::File;

#[derive(Clone, Debug)]
pub struct Clue {
    pub place: Place,
    pub in_tests: bool,
    pub kind: ClueKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClueKind {
    Credential(&'static str),
    /// An environment variable that is read with no default as the program loads.
    RequiredVariable(String),
    /// It loads a `.env` file.
    LoadsDotenv,
    /// A database that is opened: a file's path, or a server's URL without its login.
    Database(String),
    UsesSqlite,
    /// A test writes or deletes a file by a fixed path.
    ChangesFile(String),
    /// A `LIKE` on a variable, and whether its wildcards are escaped.
    Like {
        escaped: bool,
    },
    /// A test passes `%` as data.
    TriesWildcard,
    Oversized {
        tokens: usize,
    },
    /// A script that may start an agent's command line.
    MayStartAgent,
    AgentLoop(Vec<LoopGap>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopGap {
    NoTurnCap,
    ToolErrorsCrash,
    UncheckedWrites,
}

/// A marker's place in a file.
pub struct Hit<'a> {
    pub file: &'a File,
    pub text: &'a str,
    pub line: &'a str,
    /// What follows the marker on its line.
    pub after: &'a str,
    pub in_tests: bool,
}
