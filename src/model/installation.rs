//! What `hook install` did, or would do.

use super::text::Text;

pub struct Installation {
    /// A unified diff for each file. Empty if all was in place.
    pub diffs: Vec<String>,
    /// Where each tool finds the hook, and what it still needs.
    pub notes: Vec<Text>,
    pub written: bool,
}
