//! Commits from the newest to the oldest, in the order that `git log` gives them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashMap;

use super::header::Header;
use super::packs::Id;
use super::process::Failure;
use super::store::Store;
use super::tree::Paths;

impl Store {
    /// From the commit's first parent.
    pub(super) fn step_to(&self, commit: Id) -> Result<Step, Failure> {
        self.step(self.header(commit)?.parents.first().copied(), commit)
    }

    pub(super) fn step(&self, parent: Option<Id>, commit: Id) -> Result<Step, Failure> {
        let tree = |commit: Option<Id>| {
            commit
                .map(|id| Ok::<_, Failure>(self.header(id)?.tree))
                .transpose()
        };
        let trees = [tree(parent)?, tree(Some(commit))?];
        Ok(Step {
            commit,
            parent,
            trees,
        })
    }
}

/// A commit that is no merge.
pub(super) struct Step {
    pub commit: Id,
    pub parent: Option<Id>,
    /// The parent's and its own.
    pub trees: [Option<Id>; 2],
}

pub(super) struct Walk {
    store: Store,
    /// If given, a merge that took these paths from one parent leads to that parent alone.
    paths: Option<Arc<Paths>>,
    /// The latest first, and of equal times the first that was met. One that waits alone needs no time.
    queue: BinaryHeap<(Option<i64>, Reverse<usize>, Id, Header)>,
    /// Of each commit that was ever in the queue.
    trees: HashMap<Id, Id>,
}

impl Walk {
    pub fn new(store: Store, from: Id, paths: Option<Arc<Paths>>) -> Result<Walk, Failure> {
        let mut walk = Walk {
            store,
            paths,
            queue: BinaryHeap::new(),
            trees: HashMap::default(),
        };
        walk.meet(from)?;
        Ok(walk)
    }

    /// Gives the commit's tree.
    fn meet(&mut self, commit: Id) -> Result<Id, Failure> {
        let (tree, unmet) = self.look_at(commit)?;
        self.enqueue(commit, unmet)?;
        Ok(tree)
    }

    /// The commit's tree, and its header if the walk has not met it.
    fn look_at(&self, commit: Id) -> Result<(Id, Option<Header>), Failure> {
        let header = match self.trees.get(&commit) {
            Some(&tree) => return Ok((tree, None)),
            None if self.queue.is_empty() => self.store.header(commit)?,
            None => self.store.dated_header(commit)?,
        };
        Ok((header.tree, Some(header)))
    }

    fn enqueue(&mut self, commit: Id, unmet: Option<Header>) -> Result<(), Failure> {
        let rank = Reverse(self.trees.len());
        let is_new = |header: &Header| self.trees.insert(commit, header.tree).is_none();
        let Some(header) = unmet.filter(is_new) else {
            return Ok(());
        };
        let may_lack_a_time = header.time.is_none() || self.queue.len() == 1;
        self.queue.push((header.time, rank, commit, header));
        if may_lack_a_time && self.queue.len() > 1 {
            self.date_the_queue()?;
        }
        Ok(())
    }

    fn date_the_queue(&mut self) -> Result<(), Failure> {
        let mut waiting = std::mem::take(&mut self.queue).into_vec();
        for (time, _, commit, _) in waiting.iter_mut().filter(|(time, ..)| time.is_none()) {
            *time = self.store.dated_header(*commit)?.time;
        }
        self.queue = waiting.into();
        Ok(())
    }

    fn pass_merge(&mut self, merge: &Header) -> Result<(), Failure> {
        let mut followed = Vec::new();
        for &parent in &merge.parents {
            let (tree, unmet) = self.look_at(parent)?;
            let trees = [Some(tree), Some(merge.tree)];
            if let Some(paths) = &self.paths
                && self.store.differences(trees, paths)?.is_empty()
            {
                followed = vec![(parent, unmet)];
                break;
            }
            followed.push((parent, unmet));
        }
        for (parent, unmet) in followed {
            self.enqueue(parent, unmet)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<Option<Step>, Failure> {
        while let Some((.., commit, header)) = self.queue.pop() {
            if header.parents.len() > 1 {
                self.pass_merge(&header)?;
                continue;
            }
            let parent = header.parents.first().copied();
            let before = parent.map(|parent| self.meet(parent)).transpose()?;
            return Ok(Some(Step {
                commit,
                parent,
                trees: [before, Some(header.tree)],
            }));
        }
        Ok(None)
    }
}

impl Iterator for Walk {
    type Item = Result<Step, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().inspect_err(|_| self.queue.clear()).transpose()
    }
}
