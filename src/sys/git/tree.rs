//! The files of a commit, and how those of two commits differ.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use gix_object::TreeRefIter;
use gix_object::tree::{EntryKind, EntryRef};

use super::packs::{Bytes, Id};
use super::process::Failure;
use super::store::{Store, unread};

/// No system opens a longer path, and a damaged tree may hold itself.
const MAX_PATH_BYTES: usize = 4096;
/// In a smaller one, to find the end of what matters takes longer than to compare the rest.
const LARGE_TREE_BYTES: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Store {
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
        let mut rests = [&old, &new].map(|tree| self.as_far_as(paths, tree));
        while let Some(sides) = self.next_unequal(&mut rests)? {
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
                found.extend((old != new).then_some(Difference { path, old, new }));
            }
            folder.truncate(start);
        }
        Ok(())
    }

    fn tree(&self, id: Option<Id>) -> Result<Bytes, Failure> {
        // Git knows the empty tree without storing it.
        let stored = id.filter(|id| !id.is_empty_tree());
        stored.map_or_else(|| Ok(Bytes::default()), |id| self.object(id))
    }

    /// A large tree without the entries that sort well after all of `paths`.
    fn as_far_as<'t>(&self, paths: &Paths, tree: &'t [u8]) -> &'t [u8] {
        let is_worth_it = tree.len() > LARGE_TREE_BYTES && !paths.is_whole;
        let Some(last) = paths.below.keys().next_back().filter(|_| is_worth_it) else {
            return tree;
        };
        let mut rest = tree;
        while let Ok(Some((entry, after))) = self.first_entry(rest)
            && entry.filename.first() <= last.first()
        {
            rest = after;
        }
        &tree[..tree.len() - rest.len()]
    }

    /// Takes entries off two trees up to the first that they do not share. A file is never paired with a folder.
    fn next_unequal<'t>(
        &self,
        [old, new]: &mut [&'t [u8]; 2],
    ) -> Result<Option<[Option<EntryRef<'t>>; 2]>, Failure> {
        if old == new {
            return Ok(None);
        }
        // An entry is a mode and a name, a NUL and an id. Those that are the same need not be parsed.
        let same = common_length(old, new);
        let end_of_entry = |start: usize| {
            let name = old[start..same].iter().position(|&byte| byte == 0)?;
            Some(start + name + 1 + self.hash.len_in_bytes()).filter(|&end| end <= same)
        };
        let start = std::iter::successors(Some(0), |&at| end_of_entry(at))
            .last()
            .unwrap_or(0);
        (*old, *new) = (&old[start..], &new[start..]);
        let (first, second) = (self.first_entry(old)?, self.first_entry(new)?);
        let order = match (first, second) {
            (Some((old, _)), Some((new, _))) => old.cmp(&new),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let take = |tree: &mut &'t [u8], first: Option<(EntryRef<'t>, &'t [u8])>| {
            first.map(|(entry, rest)| {
                *tree = rest;
                entry
            })
        };
        Ok(Some([
            take(old, first.filter(|_| order.is_le())),
            take(new, second.filter(|_| order.is_ge())),
        ]))
    }

    /// With what follows it.
    fn first_entry<'t>(&self, tree: &'t [u8]) -> Result<Option<(EntryRef<'t>, &'t [u8])>, Failure> {
        let mut entries = TreeRefIter::from_bytes(tree, self.hash);
        let first = entries.next().transpose().map_err(unread)?;
        Ok(first.map(|entry| (entry, &tree[entries.offset_to_next_entry(tree)..])))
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
            let mut entries = TreeRefIter::from_bytes(&tree, self.hash).flatten();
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

/// How many bytes both start with.
fn common_length(one: &[u8], other: &[u8]) -> usize {
    const STEP: usize = 16;
    let steps = one
        .as_chunks::<STEP>()
        .0
        .iter()
        .zip(other.as_chunks::<STEP>().0);
    let start = STEP * steps.take_while(|(one, other)| one == other).count();
    let bytes = one[start..].iter().zip(&other[start..]);
    start + bytes.take_while(|(one, other)| one == other).count()
}
