//! A path that a document names.

use crate::model::Place;

/// How a path is written, which decides how it resolves and how much its absence proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A link or import: it must resolve exactly.
    Link,
    Code,
    /// In running text.
    Bare,
    /// A node of a diagram, joined to its parents.
    Node,
    /// An argument of a command.
    Argument,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub written: String,
    /// With `/`, and without a line number or anchor.
    pub path: String,
    pub place: Place,
    pub form: Form,
    /// The folders that it may be relative to, likeliest first.
    pub bases: Vec<String>,
    pub stance: Stance,
}

/// What the words round a path claim about it, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// It is said to be gone, or to be avoided.
    Denied,
    /// An example, something to create, or something elsewhere.
    Doubtful,
    /// A word nearby, such as "each" or "your", sometimes marks a name as no real path.
    Hedged,
    Neutral,
    /// The text sends the reader there, or lists it among paths that exist.
    Pointed,
}
