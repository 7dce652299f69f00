//! A claim that does not hold, and the diff that claims are held against.

use crate::model::Place;
use crate::model::change::TestChanges;
use crate::scanner::Repo;
use crate::sys::git::Change;

pub struct Diff<'a> {
    pub before: &'a Repo,
    pub after: &'a Repo,
    pub changes: &'a [Change],
    pub tests: &'a TestChanges,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Untouched,
    NotNew,
    NotDeleted,
    /// No changed file has the symbol, route or test.
    NameAbsent,
    NameNotAdded,
    NameNotRemoved,
    /// These files changed besides the "only" one.
    MoreChanged(Vec<String>),
    NoTestAdded,
    /// Tests are said to be left alone, and the subject is one that was not.
    TestTouched,
    /// Tests are said to pass, and the subject is pasted output, from this line, that says otherwise.
    OutputFails(usize),
}

pub struct Untrue {
    /// The file, name or line of output that it is about.
    pub subject: String,
    pub place: Place,
    pub mismatch: Mismatch,
    /// False when the sentence has an honest reading that we cannot rule out.
    pub is_proven: bool,
}
