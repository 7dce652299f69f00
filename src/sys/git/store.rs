//! Git's store, read in this process. An audit reads thousands of objects, and a pipe to git costs several times as much.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

use foldhash::HashMap;
use gix_zlib::Inflate;

use super::header::Header;
use super::layout::Layout;
use super::packs::{Bytes, Id, Objects, Unread};
use super::process::{Failure, Git};

const MAX_TREE_BYTES: usize = 128 << 20;
const HEADERS_KEPT: usize = 3_000;
/// Enough for the lines of nearly every commit that come before its signature and its message.
const DATED_HEADER_BYTES: usize = 320;

thread_local! {
    static INFLATE: RefCell<Inflate> = RefCell::default();
}

/// A repository's objects, with HEAD as it was when this was opened.
#[derive(Clone)]
pub struct Store {
    objects: Arc<LazyLock<Objects, Box<dyn FnOnce() -> Objects + Send>>>,
    pub(super) hash: gix_hash::Kind,
    pub(super) index_file: PathBuf,
    /// The commits whose parents a shallow clone has cut off.
    pub(super) edge: Arc<HashSet<Id>>,
    /// Of the first commits that were read, which every walk meets again.
    pub(super) headers: Arc<Mutex<HashMap<Id, Header>>>,
    /// `None` before the first commit.
    pub head: Option<Id>,
    /// That of `origin`, if the clone knows it.
    pub default_branch: Option<String>,
}

impl Git {
    pub fn store(&self) -> Result<Store, Failure> {
        let layout = Layout::of(self)?;
        let edge = std::fs::read_to_string(layout.shallow).unwrap_or_default();
        let open = move || Objects::open(&layout.objects, layout.hash);
        Ok(Store {
            objects: Arc::new(LazyLock::new(Box::new(open))),
            hash: layout.hash,
            index_file: layout.index,
            edge: Arc::new(edge.lines().flat_map(id).collect()),
            headers: Arc::default(),
            head: layout.head,
            default_branch: layout.default_branch,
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

    /// Perhaps without its time, which takes half as long again to unpack.
    pub(super) fn header(&self, commit: Id) -> Result<Header, Failure> {
        let tree_and_two_parents = 3 * (self.hash.len_in_hex() + "parent \n".len());
        self.header_from(commit, tree_and_two_parents, |_| true)
    }

    pub(super) fn dated_header(&self, commit: Id) -> Result<Header, Failure> {
        self.header_from(commit, DATED_HEADER_BYTES, |header| header.time.is_some())
    }

    /// The whole commit is read only if its first `bytes` do not give enough.
    fn header_from(
        &self,
        commit: Id,
        bytes: usize,
        is_enough: fn(&Header) -> bool,
    ) -> Result<Header, Failure> {
        let known = || self.headers.lock().ok();
        let recalled = known().and_then(|known| known.get(&commit).cloned());
        if let Some(header) = recalled.filter(is_enough) {
            return Ok(header);
        }
        let start = self.start_of(commit, bytes);
        let mut header = match start
            .and_then(|start| Header::parse(&start))
            .filter(is_enough)
        {
            Some(header) => header,
            None => Header::parse(&self.object(commit)?)
                .ok_or_else(|| format!("git: {commit} is not a commit"))?,
        };
        if self.edge.contains(&commit) {
            header.parents.clear();
        }
        if let Some(mut known) = known().filter(|known| known.len() < HEADERS_KEPT) {
            known.insert(commit, header.clone());
        }
        Ok(header)
    }

    /// `None` if it is no quicker than to read all.
    fn start_of(&self, id: Id, length: usize) -> Option<Vec<u8>> {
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
