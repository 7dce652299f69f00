//! The latest commits, which are read while the files are listed.

use std::sync::{Arc, LazyLock};

use crate::sys::git::{Commit, Id, Store};

const RECENT_COMMITS: usize = 40;

type Log = Option<Vec<Commit>>;

pub struct Commits(Arc<LazyLock<Log, Box<dyn FnOnce() -> Log + Send>>>);

impl Commits {
    pub fn start(store: Store, from: Id) -> Commits {
        let commits = Commits(Arc::new(LazyLock::new(Box::new(move || {
            store.log(from, RECENT_COMMITS).ok()
        }))));
        let log = Arc::clone(&commits.0);
        // Should no thread start, the first to ask does the reading.
        let _ = std::thread::Builder::new().spawn(move || LazyLock::force(&log).is_some());
        commits
    }

    pub fn wait(&self) -> Option<&[Commit]> {
        self.0.as_deref()
    }
}
