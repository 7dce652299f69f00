//! One walk back through the history of the pages and the paths that they name, no further than it must go.

use std::collections::BTreeSet;

use crate::parse::path;
use crate::scanner::Repo;
use crate::sys::git::{Failure, Id, Store, Touch};

/// Instructions are often moved from one of these to the other.
const USUAL_NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// The files in which the text of the page `file` may have stood.
pub fn files_of(file: &str) -> Vec<String> {
    match USUAL_NAMES.contains(&path::name(file)) {
        true => USUAL_NAMES
            .map(|name| path::child(path::parent(file), name))
            .into(),
        false => vec![file.to_owned()],
    }
}

/// What the walk follows.
pub struct Route {
    /// Each is followed to its first commit. Nothing older can show that one of its lines was once true.
    pub pages: BTreeSet<String>,
    pub places: BTreeSet<String>,
    /// For each name whose deletion matters however old it is, the places that it may mean.
    pub awaited: Vec<Vec<String>>,
}

impl Route {
    /// Newest first.
    pub fn walk(mut self, repo: &Repo, store: &Store, tip: Id) -> Result<Vec<Touch>, Failure> {
        let paths: Vec<String> = self.pages.union(&self.places).cloned().collect();
        let mut older: BTreeSet<String> = self.pages.clone();
        older.retain(|file| repo.exists(file));
        let mut trail = Vec::new();
        for touch in store.trail(tip, &paths)? {
            let touch = touch?;
            if self.pages.contains(&touch.path) {
                note_older_pages(store, &touch, &mut older);
            }
            if touch.new.is_none() {
                let is_deleted = |place: &String| path::is_within(&touch.path, place);
                self.awaited.retain(|places| !places.iter().any(is_deleted));
            }
            trail.push(touch);
            if older.is_empty() && self.awaited.is_empty() {
                break;
            }
        }
        Ok(trail)
    }
}

/// Keeps `older` as the pages that existed before `touch`.
fn note_older_pages(store: &Store, touch: &Touch, older: &mut BTreeSet<String>) {
    if touch.old.is_some() {
        older.insert(touch.path.clone());
        return;
    }
    older.remove(&touch.path);
    // The same commit may have deleted the file that it took the text from, which the walk has yet to meet.
    let later_in_the_commit = files_of(&touch.path)
        .into_iter()
        .filter(|file| *file > touch.path);
    for file in later_in_the_commit {
        let is_in = |parent: Id| matches!(store.id_at(parent, &file), Ok(Some(_)));
        if older.is_empty() && touch.parent.is_some_and(is_in) {
            older.insert(file);
        }
    }
}
