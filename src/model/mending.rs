//! What `fix` did, or would do.

use super::area::Area;
use super::report::Fix;
use super::text::Text;

#[derive(Clone, Debug)]
pub enum Mending {
    NothingToFix,
    /// Nothing can be written for this fix, with any reason other than that it cannot be derived.
    NeedsAPerson(Fix, Vec<Text>),
    Edits {
        area: Area,
        /// A unified diff for each file.
        diffs: Vec<String>,
        /// The area's score without the edits, and with them.
        before: u8,
        after: u8,
        written: bool,
        /// What the user should know before relying on the edits.
        cautions: Vec<Text>,
    },
}
