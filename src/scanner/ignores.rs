//! What the repository's own `.gitignore` files cover. A person's global rules do not count.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Repo;
use crate::parse::path;

#[derive(Default)]
pub struct Ignores(Mutex<HashMap<String, Option<Arc<Gitignore>>>>);

impl Repo {
    /// Whether git would ignore this path, as a file or as a folder.
    pub fn is_ignored(&self, path: &str) -> bool {
        let verdict = |folder: &str| {
            let rules = self.ignore_rules(folder)?;
            let found = rules.matched_path_or_any_parents(path::below(path, folder)?, true);
            (!found.is_none()).then(|| found.is_ignore())
        };
        !path.starts_with('/') && path::ancestors(path::parent(path)).find_map(verdict).unwrap_or(false)
    }

    fn ignore_rules(&self, folder: &str) -> Option<Arc<Gitignore>> {
        let text = self.text(&path::child(folder, ".gitignore"))?;
        let mut cache = self.ignores.0.lock().ok()?;
        let compile = || {
            let mut builder = GitignoreBuilder::new("");
            // Git passes over a line that it cannot read, and so do we.
            text.lines().for_each(|line| drop(builder.add_line(None, line)));
            builder.build().ok().map(Arc::new)
        };
        cache.entry(folder.to_owned()).or_insert_with(compile).clone()
    }
}
