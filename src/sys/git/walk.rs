//! Commits from the newest to the oldest, in the order that `git log` gives them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use gix_object::CommitRefIter;
use gix_object::commit::ref_iter::Token;

use super::process::Failure;
use super::store::{Id, Reader};
use super::tree::Paths;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    time: i64,
    pub tree: Id,
    pub parents: Vec<Id>,
}

impl Reader {
    pub(super) fn header(&self, commit: Id) -> Result<Header, Failure> {
        let bytes = self.object(commit)?;
        let (mut tree, mut parents, mut time) = (None, Vec::new(), 0);
        // Like git, this takes a commit whose author cannot be read.
        for token in CommitRefIter::from_bytes(&bytes, commit.kind()).map_while(Result::ok) {
            match token {
                Token::Tree { id } => tree = Some(id),
                Token::Parent { id } => parents.push(id),
                Token::Committer { signature } => {
                    time = signature.seconds();
                    break;
                }
                _ => {}
            }
        }
        if self.store.edge.contains(&commit) {
            parents.clear();
        }
        let tree = tree.ok_or_else(|| format!("git: {commit} is not a commit"))?;
        Ok(Header {
            time,
            tree,
            parents,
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
    reader: Reader,
    /// If given, a merge that took these paths from one parent leads to that parent alone.
    paths: Option<Arc<Paths>>,
    /// The latest first, and of equal times the first that was met.
    queue: BinaryHeap<(i64, Reverse<usize>, Id, Header)>,
    /// Of each commit that was ever in the queue.
    trees: HashMap<Id, Id>,
}

impl Walk {
    pub fn new(reader: Reader, from: Id, paths: Option<Arc<Paths>>) -> Result<Walk, Failure> {
        let mut walk = Walk {
            reader,
            paths,
            queue: BinaryHeap::new(),
            trees: HashMap::new(),
        };
        walk.meet(from)?;
        Ok(walk)
    }

    /// Gives the commit's tree.
    fn meet(&mut self, commit: Id) -> Result<Id, Failure> {
        if let Some(&tree) = self.trees.get(&commit) {
            return Ok(tree);
        }
        let header = self.reader.header(commit)?;
        let (tree, rank) = (header.tree, Reverse(self.trees.len()));
        self.trees.insert(commit, tree);
        self.queue.push((header.time, rank, commit, header));
        Ok(tree)
    }

    fn parents_to_follow<'h>(&self, merge: &'h Header) -> Result<&'h [Id], Failure> {
        let Some(paths) = &self.paths else {
            return Ok(&merge.parents);
        };
        for parent in &merge.parents {
            let trees = [self.reader.header(*parent)?.tree, merge.tree].map(Some);
            if self.reader.differences(trees, paths)?.is_empty() {
                return Ok(std::slice::from_ref(parent));
            }
        }
        Ok(&merge.parents)
    }

    fn step(&mut self) -> Result<Option<Step>, Failure> {
        while let Some((.., commit, header)) = self.queue.pop() {
            if header.parents.len() > 1 {
                for &parent in self.parents_to_follow(&header)? {
                    self.meet(parent)?;
                }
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
