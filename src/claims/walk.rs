//! One walk back through the history of the pages and the paths that they name, no further than it must go.

use std::collections::{BTreeMap, BTreeSet};

use crate::parse::path;
use crate::parse::text::holds;
use crate::scanner::decode::decode;
use crate::scanner::{MAX_FILE_BYTES, Repo};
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
pub struct Route<'a> {
    /// Each with the words in it that are asked about. It is followed to the commit that brought the first of
    /// them, since nothing older can show that one of its lines was once true.
    pub pages: BTreeMap<String, BTreeSet<&'a str>>,
    pub places: BTreeSet<String>,
    /// For each name whose deletion matters however old it is, the places that it may mean.
    pub awaited: Vec<Vec<String>>,
}

impl Route<'_> {
    /// Newest first.
    pub fn walk(mut self, repo: &Repo, store: &Store, tip: Id) -> Result<Vec<Touch>, Failure> {
        let mut older: BTreeSet<String> = self.pages.keys().cloned().collect();
        let paths: Vec<String> = older.union(&self.places).cloned().collect();
        older.retain(|file| repo.exists(file));
        let mut trail = Vec::new();
        for touch in store.trail(tip, &paths)? {
            let touch = touch?;
            if let Some(words) = self.pages.get(&touch.path) {
                note_older_pages(store, &touch, &mut older);
                if brings_the_first_of(words, store, &touch) {
                    older.remove(&touch.path);
                    self.pages.remove(&touch.path);
                }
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

/// Where the text may have come from another file, one file's past does not tell.
fn brings_the_first_of(words: &BTreeSet<&str>, store: &Store, touch: &Touch) -> bool {
    let holds_any = |blob: Option<Id>| {
        let bytes = store.read(blob?, MAX_FILE_BYTES).ok()?;
        let text = decode(&bytes)?;
        Some(words.iter().any(|words| holds(&text, words)))
    };
    !USUAL_NAMES.contains(&path::name(&touch.path))
        && holds_any(touch.old) == Some(false)
        && holds_any(touch.new) == Some(true)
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
