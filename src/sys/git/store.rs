//! Git's objects, read in this process. An audit reads thousands, and a pipe to git costs several times as much.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix_object::{Find, FindHeader};
use gix_odb::store::init::Options;
use gix_pack::cache::{lru, object};

use super::process::{Failure, Git};

pub type Id = gix_hash::ObjectId;

/// A walk needs only the trees of the last few commits.
const CACHE_BYTES: usize = 4 << 20;

/// Git itself says where things are, so its settings, its ways of keeping refs and its check of the owner all hold.
const QUESTION: [&str; 13] = [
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
    "--glob=refs/replace",
    "--symbolic",
    "--glob=refs/replace",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A partial clone never fetched it.
    Missing,
    TooLarge,
}

/// A repository's objects, with HEAD as it was when this was opened.
#[derive(Clone)]
pub struct Store {
    objects: Arc<gix_odb::Store>,
    pub(super) index_file: PathBuf,
    /// The commits whose parents a shallow clone has cut off.
    pub(super) edge: Arc<HashSet<Id>>,
    /// `None` before the first commit.
    pub head: Option<Id>,
}

impl Git {
    pub fn store(&self) -> Result<Store, Failure> {
        let answer = self.run(&QUESTION, "")?;
        let lines: Vec<&str> = answer.lines().collect();
        let [objects, index, shallow, format, refs @ ..] = &lines[..] else {
            return Err(format!("git rev-parse: {answer}"));
        };
        let (head, replaced) = match refs.len() % 2 {
            1 => (Some(id(refs[0])?), &refs[1..]),
            _ => (None, refs),
        };
        let objects = gix_odb::Store::at_opts(
            self.root.join(objects),
            format.parse().map_err(|_| format!("git: {format}?"))?,
            &mut replacements(replaced),
            Options {
                current_dir: Some(self.root.clone()),
                ..Options::default()
            },
        );
        let edge = std::fs::read_to_string(self.root.join(shallow)).unwrap_or_default();
        Ok(Store {
            objects: Arc::new(objects.map_err(unread)?),
            index_file: self.root.join(index),
            edge: Arc::new(edge.lines().flat_map(id).collect()),
            head,
        })
    }
}

/// `listed` holds what each ref of `git replace` points to, and then their names, which end in what they replace.
fn replacements(listed: &[&str]) -> impl Iterator<Item = (Id, Id)> {
    let (new, names) = listed.split_at(listed.len() / 2);
    let pair = |(name, new): (&&str, &&str)| Some((id(name.rsplit('/').next()?).ok()?, id(new).ok()?));
    names.iter().zip(new).filter_map(pair)
}

impl Store {
    pub fn is_shallow(&self) -> bool {
        !self.edge.is_empty()
    }

    /// Whether it was cloned with a filter, so that an object which is not here may be elsewhere.
    pub fn is_partial(&self) -> bool {
        let is_promise = |file: &Path| file.extension().is_some_and(|end| end == "promisor");
        let packs = self.objects.path().join("pack").read_dir();
        packs.is_ok_and(|packs| packs.flatten().any(|pack| is_promise(&pack.path())))
    }

    pub(super) fn hash(&self) -> gix_hash::Kind {
        self.objects.object_hash()
    }

    /// One for each thread. It keeps what it last unpacked, on which the next object is likely built.
    pub fn reader(&self) -> Reader {
        let objects = gix_odb::Cache::from(self.objects.to_handle_arc())
            .with_pack_cache(|| Box::new(lru::MemoryCappedHashmap::new(CACHE_BYTES)))
            .with_object_cache(|| Box::new(object::MemoryCappedHashmap::new(CACHE_BYTES)));
        Reader {
            store: self.clone(),
            objects,
        }
    }
}

pub struct Reader {
    pub(super) store: Store,
    objects: gix_odb::HandleArc,
}

impl Reader {
    /// A commit or a tree.
    pub(super) fn object(&self, id: Id) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let found = self.objects.try_find(&id, &mut bytes).map_err(unread)?;
        found.ok_or_else(|| lacking(id))?;
        Ok(bytes)
    }

    /// Fills `buffer` with a file's content, unless it is larger than `most` bytes.
    pub fn read(&self, id: Id, most: usize, buffer: &mut Vec<u8>) -> Result<(), Unread> {
        let header = self.objects.try_header(&id).ok().flatten();
        if header.ok_or(Unread::Missing)?.size > most as u64 {
            return Err(Unread::TooLarge);
        }
        let found = self.objects.try_find(&id, buffer).ok().flatten();
        found.map(drop).ok_or(Unread::Missing)
    }

    /// As `read`, where only a gap in a partial clone is a failure: nothing can be concluded without that content.
    pub fn content(&self, id: Id, most: usize) -> Result<Option<Vec<u8>>, Failure> {
        let mut bytes = Vec::new();
        match self.read(id, most, &mut bytes) {
            Err(Unread::Missing) if self.store.is_partial() => Err(lacking(id)),
            result => Ok(result.ok().map(|()| bytes)),
        }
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
