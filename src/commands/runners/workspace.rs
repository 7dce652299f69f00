//! The packages of a JavaScript workspace.

use std::sync::Arc;

use super::manifest::Manifest;

pub struct Workspace {
    pub root: Option<Arc<Manifest>>,
    pub members: Vec<Arc<Manifest>>,
    /// The file that lists the members, if the list was understood and all of them are in sight.
    pub listed_in: Option<String>,
}
