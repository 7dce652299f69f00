//! The versions that files had: along the history of a few paths, or at one commit.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use super::packs::Id;
use super::process::Failure;
use super::store::{Store, unread};
use super::tree::{Difference, Paths};
use super::walk::{Step, Walk};

/// Commits are handed from one thread to the other in batches, since each hand-over may cost a system call.
const BATCH: usize = 64;
/// So far may the walk get ahead of a reader who is about to stop.
const BATCHES_AHEAD: usize = 16;

/// What one commit did to one file.
#[derive(Clone, Debug)]
pub struct Touch {
    pub commit: Id,
    pub parent: Option<Id>,
    pub path: String,
    /// The file's content before; `None` if it is new.
    pub old: Option<Id>,
    /// Its content afterwards; `None` if it was deleted.
    pub new: Option<Id>,
}

impl Store {
    /// All that happened to `paths` and the files below them, up to `from`, newest first. Dropping it ends the search.
    pub fn trail(
        &self,
        from: Id,
        paths: &[String],
    ) -> Result<impl Iterator<Item = Result<Touch, Failure>> + use<>, Failure> {
        let paths = Arc::new(Paths::of(paths));
        self.touches(
            Walk::new(self.clone(), from, Some(Arc::clone(&paths)))?,
            paths,
        )
    }

    /// Every deletion up to `from`, newest first. It takes a few times as long as a `trail`.
    pub fn deletions(&self, from: Id) -> Result<Vec<Touch>, Failure> {
        let all = self.touches(Walk::new(self.clone(), from, None)?, Arc::new(Paths::ALL))?;
        all.filter(|touch| !touch.as_ref().is_ok_and(|touch| touch.new.is_some()))
            .collect()
    }

    /// One thread reads the commits while the caller's compares their trees.
    fn touches(
        &self,
        mut walk: Walk,
        paths: Arc<Paths>,
    ) -> Result<impl Iterator<Item = Result<Touch, Failure>> + use<>, Failure> {
        let (sender, batches) = sync_channel(BATCHES_AHEAD);
        let send = move || {
            let batches = std::iter::repeat_with(|| Vec::from_iter(walk.by_ref().take(BATCH)));
            let mut batches = batches.take_while(|batch| !batch.is_empty());
            batches.try_for_each(|batch| sender.send(batch))
        };
        let walker = std::thread::Builder::new().spawn(send).map_err(unread)?;
        // A walk that broke off on a damaged pack must not pass for the whole history.
        let broken_off = std::iter::once_with(move || walker.join().err())
            .flatten()
            .map(|_| Err(unread("the history cannot be read")));
        let store = self.clone();
        let each = move |step: Result<Step, Failure>| {
            let found = step.and_then(|step| store.touches_of(&step, &paths));
            found.map_or_else(
                |failure| vec![Err(failure)],
                |touches| touches.into_iter().map(Ok).collect(),
            )
        };
        Ok(batches
            .into_iter()
            .flatten()
            .chain(broken_off)
            .flat_map(each))
    }

    fn touches_of(&self, step: &Step, paths: &Paths) -> Result<Vec<Touch>, Failure> {
        let touch = |Difference { path, old, new }| Touch {
            commit: step.commit,
            parent: step.parent,
            path,
            old: old.map(|(_, id)| id),
            new: new.map(|(_, id)| id),
        };
        let differences = self.differences(step.trees, paths)?;
        Ok(differences.into_iter().map(touch).collect())
    }

    /// All that differs between two commits, as if one commit had done it.
    pub fn touches_between(&self, earlier: Id, commit: Id) -> Result<Vec<Touch>, Failure> {
        self.touches_of(&self.step(Some(earlier), commit)?, &Paths::ALL)
    }
}
