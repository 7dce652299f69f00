//! Questions about which paths exist.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};
use hashbrown::HashTable;

use super::file::{Content, File, OnDisk};
use super::repo::{Namesakes, Repo};
use super::vocabulary::{Vocabulary, last_word};
use crate::parse::{glob, path};
use crate::sys::git::Mode;

const FILES_OF_A_FAMILY: usize = 3;
const MAX_LINK_HOPS: usize = 8;
/// A folder with one of these is a package of its own.
const PACKAGE_FILES: &[&str] = &[
    "Makefile",
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
];

fn backwards(path: &str) -> impl Iterator<Item = u8> {
    path.bytes().rev().map(|byte| byte.to_ascii_lowercase())
}

impl Repo {
    /// The listed file of exactly this path.
    pub fn file(&self, path: &str) -> Option<&File> {
        let hash = |path: &str| FixedState::default().hash_one(path);
        let index_paths = || {
            let mut table = HashTable::with_capacity(self.files.len());
            let hash_at = |&index: &usize| hash(&self.files[index].path);
            for index in 0..self.files.len() {
                table.insert_unique(hash_at(&index), index, hash_at);
            }
            table
        };
        let table = self.by_path.get_or_init(index_paths);
        let found = table.find(hash(path), |&index| self.files[index].path == path);
        found.map(|&index| &self.files[index])
    }

    /// Every path in the repository, for questions of existence.
    pub fn all_paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// Every file, excluded or not.
    pub fn all_files(&self) -> &[File] {
        &self.files
    }

    /// The paths that equal `pattern`, or match it if it has a wildcard.
    pub fn matching<'a>(&'a self, pattern: &str) -> Vec<&'a str> {
        match glob::has_wildcard(pattern) {
            true => self
                .all_paths()
                .filter(|path| glob::path_glob(pattern, path))
                .collect(),
            false => Vec::from_iter(self.file(pattern).map(|file| file.path.as_str())),
        }
    }

    /// The files at any depth below a folder, less those that the settings exclude.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        self.range(folder).iter().filter(|file| !file.excluded)
    }

    /// The files directly in a folder.
    pub fn children<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        let skip = folder.len() + usize::from(!folder.is_empty());
        self.under(folder)
            .filter(move |file| !file.path[skip..].contains('/'))
    }

    /// The files of the audited folder.
    pub fn in_scope(&self) -> impl Iterator<Item = &File> {
        self.under(&self.scope)
    }

    /// The audited folder, then each parent up to the root.
    pub fn scope_and_parents(&self) -> impl Iterator<Item = &str> {
        path::ancestors(&self.scope)
    }

    fn range(&self, folder: &str) -> &[File] {
        let prefix = path::child(folder, "");
        let rest = &self.files[self.files.partition_point(|file| file.path < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&prefix))]
    }

    /// The listed file that `path` leads to.
    pub(super) fn real_file(&self, path: &str) -> Option<&File> {
        self.file(&self.followed(path)?)
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.real_file(path)
            .is_some_and(|file| self.is_present(file))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.followed(path).is_some_and(|real| {
            real.is_empty() || self.range(&real).iter().any(|file| self.is_present(file))
        })
    }

    pub fn exists(&self, path: &str) -> bool {
        self.file(path).is_some_and(|file| self.is_present(file))
            || self.is_file(path)
            || self.is_folder(path)
    }

    /// The index still lists a file that was deleted but not staged.
    pub fn is_present(&self, file: &File) -> bool {
        !matches!(file.content, Content::Disk) || self.on_disk(file) != OnDisk::Gone
    }

    pub(super) fn on_disk(&self, file: &File) -> OnDisk {
        *file
            .on_disk
            .get_or_init(|| OnDisk::at(&self.root.join(&file.path)))
    }

    /// Whether a path runs into a submodule, or through a link that leaves the repository.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let in_submodule = |real: String| {
            path::ancestors(&real).any(|at| {
                self.file(at)
                    .is_some_and(|file| file.mode == Mode::Submodule)
            })
        };
        self.real_path(path).is_none_or(in_submodule)
    }

    /// `path` with every link followed. `None` when one leads outside or in a circle.
    pub fn real_path(&self, path: &str) -> Option<String> {
        self.followed(path).map(Cow::into_owned)
    }

    fn followed<'a>(&self, path: &'a str) -> Option<Cow<'a, str>> {
        let mut current = Cow::Borrowed(path);
        for _ in 0..MAX_LINK_HOPS {
            let Some(link) = self.link_on_the_way_to(&current) else {
                return Some(current);
            };
            let target = path::join(link.folder(), &self.link_target(link)?)?;
            current = Cow::Owned(path::join(
                &target,
                current[link.path.len()..].trim_start_matches('/'),
            )?);
        }
        None
    }

    fn link_on_the_way_to(&self, path: &str) -> Option<&File> {
        let all = || {
            (0..self.files.len())
                .filter(|&index| self.files[index].mode == Mode::Symlink)
                .collect()
        };
        let links = Some(self.links.get_or_init(all)).filter(|links| !links.is_empty())?;
        let link_at = |at: &str| {
            links
                .binary_search_by(|&index| self.files[index].path.as_str().cmp(at))
                .ok()
        };
        path::ancestors(path)
            .find_map(link_at)
            .map(|found| &self.files[links[found]])
    }

    /// The files and folders of this name, in any letter case, wherever they are.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.namesakes(name)
            .into_iter()
            .flat_map(|namesakes| &namesakes.in_order)
            .map(|&(file, length)| &self.files[file].path[..length])
    }

    /// The files and folders that end with `tail`, in any letter case.
    pub fn ending_with<'a>(&'a self, tail: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let namesakes = self.namesakes(path::name(tail));
        let path_at = |&(file, length): &(usize, usize)| &self.files[file].path[..length];
        let against_tail = |entry: &(usize, usize)| {
            backwards(path_at(entry))
                .take(tail.len())
                .cmp(backwards(tail))
        };
        let sorted = namesakes.map_or(&[][..], |namesakes| {
            namesakes.by_ending.get_or_init(|| {
                let mut sorted = namesakes.in_order.clone();
                sorted.sort_by(|a, b| backwards(path_at(a)).cmp(backwards(path_at(b))));
                sorted
            })
        });
        let start = sorted.partition_point(|entry| against_tail(entry).is_lt());
        let end = sorted.partition_point(|entry| against_tail(entry).is_le());
        let length = tail.len();
        let is_whole = move |path: &&str| {
            path.len() == length || path.as_bytes()[path.len() - length - 1] == b'/'
        };
        sorted[start..end].iter().map(path_at).filter(is_whole)
    }

    fn namesakes(&self, name: &str) -> Option<&Namesakes> {
        self.by_name
            .get_or_init(|| self.index_names())
            .get(&name.to_lowercase())
    }

    fn index_names(&self) -> HashMap<String, Namesakes> {
        let mut names: HashMap<String, Namesakes> = HashMap::with_capacity(self.files.len());
        let mut previous = "";
        for (index, file) in self.files.iter().enumerate() {
            for new in path::ancestors(&file.path).take_while(|at| !path::is_within(previous, at)) {
                names
                    .entry(path::name(new).to_lowercase())
                    .or_default()
                    .in_order
                    .push((index, new.len()));
            }
            previous = &file.path;
        }
        names
    }

    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(&self.files))
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.vocabulary().extensions.contains(extension)
    }

    /// Whether several source files end in the last word of the type `name`, as in `MailJob`.
    pub fn names_many_files_like(&self, name: &str) -> bool {
        let last =
            last_word(name).filter(|_| name.starts_with(char::is_uppercase) && !name.contains('_'));
        last.and_then(|last| self.vocabulary().last_words.get(&last))
            .is_some_and(|&files| files >= FILES_OF_A_FAMILY)
    }

    /// Whether `name` is what several files have in common, as `ViewModel` in `CartViewModel` and `TillViewModel`.
    pub fn has_stems_ending_in(&self, name: &str) -> bool {
        let stems = || self.vocabulary().stems.iter();
        self.names_many_files_like(name)
            && stems().filter(|stem| stem.ends_with(name)).nth(1).is_some()
    }

    /// Whether a folder has this name, or a file has it before its first dot.
    pub fn has_stem(&self, name: &str) -> bool {
        self.vocabulary().stems.contains(name) || self.named(name).next().is_some()
    }

    /// The listed files with exactly this name, less those that the settings exclude.
    pub fn files_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a File> {
        self.named(name)
            .filter_map(|path| self.file(path))
            .filter(move |file| file.name() == name && !file.excluded)
    }

    /// The first of `names` that is a file in `folder`.
    pub fn first_of(&self, folder: &str, names: &[&str]) -> Option<String> {
        names
            .iter()
            .map(|name| path::child(folder, name))
            .find(|path| self.is_file(path))
    }

    pub fn is_package(&self, folder: &str) -> bool {
        self.first_of(folder, PACKAGE_FILES).is_some()
    }

    /// The folder of the package that holds `folder`; the root if there is none.
    pub fn package_of(&self, folder: &str) -> String {
        let manifest = self.nearest(folder, PACKAGE_FILES).unwrap_or_default();
        path::parent(&manifest).to_owned()
    }

    /// As `first_of`, looking in `folder` and then in each parent.
    pub fn nearest(&self, folder: &str, names: &[&str]) -> Option<String> {
        path::ancestors(folder).find_map(|folder| self.first_of(folder, names))
    }
}
