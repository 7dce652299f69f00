//! How each name on a page was judged, as `why` shows it.

use super::finding::{Confidence, Place, Severity};
use super::parts::PartReading;
use super::text::{Label, Text};

#[derive(Clone, Debug)]
pub struct Explained {
    pub place: Place,
    pub name: String,
    /// Where it was looked for.
    pub lookup: Text,
    pub resolves: bool,
    /// Each by its id, with what it means.
    pub signals: Vec<(&'static str, Label)>,
    /// `None` when nothing is said about it.
    pub verdict: Option<(Severity, Confidence)>,
    /// The finding's own words, if there is one.
    pub message: Option<Text>,
}

/// All that `why` has to say about a file.
#[derive(Default)]
pub struct Explanation {
    pub path: String,
    /// `None` for a file whose names are not checked.
    pub names: Option<Vec<Explained>>,
    /// Of a task sheet or a change description.
    pub parts: Vec<PartReading>,
}
