//! The files of a commit, and how those of two commits differ.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use gix_object::TreeRefIter;
use gix_object::tree::{EntryKind, EntryRef};

use super::process::Failure;
use super::store::{Id, Reader, unread};

/// No system opens a longer path, and a damaged tree may hold itself.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
}

impl Mode {
    pub(super) fn of(kind: EntryKind) -> Mode {
        match kind {
            EntryKind::BlobExecutable => Mode::Executable,
            EntryKind::Link => Mode::Symlink,
            EntryKind::Commit => Mode::Submodule,
            EntryKind::Blob | EntryKind::Tree => Mode::File,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Blob {
    pub path: String,
    pub mode: Mode,
    pub id: Id,
}

/// A file that two trees do not share, as each has it.
pub(super) struct Difference {
    pub path: String,
    pub old: Option<(Mode, Id)>,
    pub new: Option<(Mode, Id)>,
}

/// Some paths, with all that lies below them.
#[derive(Default)]
pub(super) struct Paths {
    is_whole: bool,
    below: BTreeMap<Vec<u8>, Paths>,
}

impl Paths {
    pub const ALL: Paths = Paths {
        is_whole: true,
        below: BTreeMap::new(),
    };

    pub fn of(paths: &[String]) -> Paths {
        let mut all = Paths::default();
        for path in paths.iter().filter(|path| path.len() <= MAX_PATH_BYTES) {
            let names = path.split('/').filter(|name| !name.is_empty());
            let last = names.fold(&mut all, |paths, name| {
                paths.below.entry(name.into()).or_default()
            });
            last.is_whole = true;
        }
        all
    }

    fn within(&self, name: &[u8]) -> Option<&Paths> {
        match self.is_whole {
            true => Some(self),
            false => self.below.get(name),
        }
    }
}

impl Reader {
    /// In the order of their paths. A tree that is `None` is empty.
    pub(super) fn differences(
        &self,
        trees: [Option<Id>; 2],
        paths: &Paths,
    ) -> Result<Vec<Difference>, Failure> {
        let mut found = Vec::new();
        self.compare(trees, paths, &mut Vec::new(), &mut found)?;
        Ok(found)
    }

    fn compare(
        &self,
        [old, new]: [Option<Id>; 2],
        paths: &Paths,
        folder: &mut Vec<u8>,
        found: &mut Vec<Difference>,
    ) -> Result<(), Failure> {
        if old == new || folder.len() > MAX_PATH_BYTES {
            return Ok(());
        }
        let (old, new) = (self.tree(old)?, self.tree(new)?);
        for sides in unequal(self.entries(&old)?, self.entries(&new)?) {
            let Some(entry) = sides[0].or(sides[1]) else {
                continue;
            };
            let Some(paths) = paths.within(entry.filename) else {
                continue;
            };
            let start = folder.len();
            folder.extend_from_slice(entry.filename);
            if entry.mode.is_tree() {
                folder.push(b'/');
                let trees = sides.map(|side| Some(side?.oid.to_owned()));
                self.compare(trees, paths, folder, found)?;
            } else if paths.is_whole {
                let [old, new] = sides.map(|side| side.map(version));
                let path = String::from_utf8_lossy(folder).into_owned();
                found.push(Difference { path, old, new });
            }
            folder.truncate(start);
        }
        Ok(())
    }

    fn tree(&self, id: Option<Id>) -> Result<Vec<u8>, Failure> {
        // Git knows the empty tree without storing it.
        let stored = id.filter(|id| !id.is_empty_tree());
        stored.map_or(Ok(Vec::new()), |id| self.object(id))
    }

    fn entries<'t>(&self, tree: &'t [u8]) -> Result<Vec<EntryRef<'t>>, Failure> {
        let entries = gix_object::TreeRef::from_bytes(tree, self.store.hash());
        Ok(entries.map_err(unread)?.entries)
    }

    /// Every file below a tree.
    pub(super) fn files_below(&self, tree: Id) -> Result<Vec<Blob>, Failure> {
        let blob = |Difference { path, new, .. }| new.map(|(mode, id)| Blob { path, mode, id });
        let all = self.differences([None, Some(tree)], &Paths::ALL)?;
        Ok(all.into_iter().filter_map(blob).collect())
    }

    pub fn files(&self, commit: Id) -> Result<Vec<Blob>, Failure> {
        self.files_below(self.header(commit)?.tree)
    }

    /// What `commit` holds at `path`.
    pub fn id_at(&self, commit: Id, path: &str) -> Result<Option<Id>, Failure> {
        let (mut id, mut is_tree) = (self.header(commit)?.tree, true);
        for name in path.split('/') {
            let tree = self.tree(is_tree.then_some(id))?;
            let mut entries = TreeRefIter::from_bytes(&tree, self.store.hash()).flatten();
            let Some(entry) = entries.find(|entry| entry.filename == name) else {
                return Ok(None);
            };
            (id, is_tree) = (entry.oid.to_owned(), entry.mode.is_tree());
        }
        Ok(Some(id))
    }
}

fn version(entry: EntryRef) -> (Mode, Id) {
    (Mode::of(entry.mode.kind()), entry.oid.to_owned())
}

/// The entries of two trees side by side, less those that are the same. A file is never paired with a folder.
fn unequal<'t>(
    old: Vec<EntryRef<'t>>,
    new: Vec<EntryRef<'t>>,
) -> impl Iterator<Item = [Option<EntryRef<'t>>; 2]> {
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
    let pairs = std::iter::from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            (None, None) => return None,
            (Some(old), Some(new)) => old.cmp(new),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        Some([old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())])
    });
    pairs.filter(|pair| match pair {
        [Some(old), Some(new)] => old.oid != new.oid || old.mode.kind() != new.mode.kind(),
        _ => true,
    })
}
