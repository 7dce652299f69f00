//! Git's store, read in this process. An audit reads thousands of objects, and a pipe to git costs several times as much.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use gix_zlib::Inflate;

use super::packs::{Bytes, Id, Objects, Unread};
use super::process::{Failure, Git};

const MAX_TREE_BYTES: usize = 128 << 20;

/// Git itself says where things are, so its settings, its ways of keeping refs and its check of the owner all hold.
/// It leaves out the last two answers if it has none.
const QUESTION: [&str; 12] = [
    "rev-parse",
    "--git-path",
    "objects",
    "--git-path",
    "index",
    "--git-path",
    "shallow",
    "--show-object-format",
    "--revs-only",
    "HEAD",
    "--symbolic-full-name",
    "refs/remotes/origin/HEAD",
];

thread_local! {
    static INFLATE: RefCell<Inflate> = RefCell::default();
}

/// A repository's objects, with HEAD as it was when this was opened.
#[derive(Clone)]
pub struct Store {
    objects: Arc<Objects>,
    pub(super) hash: gix_hash::Kind,
    pub(super) index_file: PathBuf,
    /// The commits whose parents a shallow clone has cut off.
    pub(super) edge: Arc<HashSet<Id>>,
    /// `None` before the first commit.
    pub head: Option<Id>,
    /// That of `origin`, if the clone knows it.
    pub default_branch: Option<String>,
}

impl Git {
    pub fn store(&self) -> Result<Store, Failure> {
        let answer = self.run(&QUESTION, "")?;
        let lines: Vec<&str> = answer.lines().collect();
        let [objects, index, shallow, hash, refs @ ..] = &lines[..] else {
            return Err(unread(&answer));
        };
        let hash = hash.parse().map_err(|_| unread(hash))?;
        let edge = std::fs::read_to_string(self.root.join(shallow)).unwrap_or_default();
        let default_branch = refs.last().and_then(|name| name.strip_prefix("refs/remotes/origin/"));
        Ok(Store {
            objects: Arc::new(Objects::open(&self.root.join(objects), hash)),
            hash,
            index_file: self.root.join(index),
            edge: Arc::new(edge.lines().flat_map(id).collect()),
            head: refs.first().and_then(|head| id(head).ok()),
            default_branch: default_branch.map(str::to_owned),
        })
    }
}

impl Store {
    pub fn is_shallow(&self) -> bool {
        !self.edge.is_empty()
    }

    /// A file's content, unless it is larger than `most` bytes.
    pub fn read(&self, id: Id, most: usize) -> Result<Bytes, Unread> {
        INFLATE.with_borrow_mut(|inflate| self.objects.read(id, most, inflate))
    }

    /// As `read`, where only a gap in a partial clone is a failure: nothing can be concluded without that content.
    pub fn content(&self, id: Id, most: usize) -> Result<Option<Bytes>, Failure> {
        match self.read(id, most) {
            Err(Unread::Missing) if self.objects.is_partial => Err(lacking(id)),
            result => Ok(result.ok()),
        }
    }

    /// A commit or a tree.
    pub(super) fn object(&self, id: Id) -> Result<Bytes, Failure> {
        self.read(id, MAX_TREE_BYTES).map_err(|_| lacking(id))
    }

    /// `None` if it is no quicker than to read all.
    pub(super) fn start_of(&self, id: Id, length: usize) -> Option<Vec<u8>> {
        INFLATE.with_borrow_mut(|inflate| self.objects.read_start(id, length, inflate))
    }
}

pub fn id(hex: &str) -> Result<Id, Failure> {
    Id::from_hex(hex.as_bytes()).map_err(unread)
}

fn lacking(id: Id) -> Failure {
    format!("git: this clone lacks the object {id}")
}

pub(super) fn unread(error: impl std::fmt::Display) -> Failure {
    format!("git: {error}")
}
