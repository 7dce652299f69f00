//! The parts of the user's own folders that the programs on PATH need, and no more.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::ecosystems::{self, Manager};
use crate::sys::sandbox::is_system;

const PROGRAM_FOLDERS: &[&str] = &["bin", "sbin", "shims"];
/// Beside `bin`, one of these shows that the whole folder is an installed toolchain.
const TOOLCHAIN_MARKS: &[&str] = &[
    "pyvenv.cfg",
    "conda-meta",
    "go.env",
    "jmods",
    "boot",
    "shims",
    "Cellar",
];
/// What is needed beside any other `bin`. The rest of `~/.cargo` or `~/.local` holds credentials.
const SUPPORT_FOLDERS: &[&str] = &["lib", "lib64", "libexec", "include"];

pub struct Toolchains {
    /// No folder that holds one of these is ever shown.
    private: Vec<PathBuf>,
    readable: BTreeSet<PathBuf>,
    /// The version managers' variables, which would otherwise follow the new HOME.
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl Toolchains {
    pub fn find(path: &[PathBuf], home: &Path, checkout: &Path) -> Toolchains {
        let private = vec![home.to_owned(), checkout.to_owned(), std::env::temp_dir()];
        let mut found = Toolchains {
            private,
            readable: BTreeSet::new(),
            variables: Vec::new(),
        };
        for &Manager { variable, usual } in ecosystems::all(|it| it.managers) {
            let folder = std::env::var_os(variable).map_or(home.join(usual), PathBuf::from);
            if folder.is_dir() {
                found.allow(&folder);
                found.variables.push((variable, folder));
            }
        }
        for folder in path {
            found.allow_programs(folder);
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let links =
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
            links.for_each(|link| found.allow_link(&link.path()));
        }
        found
    }

    /// Each hop counts: a virtual environment's `python` may lead through a second one.
    fn allow_link(&mut self, link: &Path) {
        let hop = |link: &PathBuf| {
            let target = link.parent()?.join(link.read_link().ok()?);
            let folder = target.parent()?;
            let is_plain = !folder
                .components()
                .any(|part| part == std::path::Component::ParentDir);
            Some(
                if is_plain {
                    folder.to_owned()
                } else {
                    folder.canonicalize().ok()?
                }
                .join(target.file_name()?),
            )
        };
        for target in std::iter::successors(Some(link.to_owned()), hop)
            .skip(1)
            .take(8)
        {
            match target.parent().filter(|folder| is_program_folder(folder)) {
                Some(folder) => self.allow_programs(folder),
                None => self.allow(&target),
            }
        }
    }

    fn allow_programs(&mut self, folder: &Path) {
        self.allow(folder);
        let Some(prefix) = folder.parent().filter(|_| is_program_folder(folder)) else {
            return;
        };
        if TOOLCHAIN_MARKS
            .iter()
            .any(|mark| prefix.join(mark).exists())
        {
            self.allow(prefix);
        }
        SUPPORT_FOLDERS
            .iter()
            .for_each(|name| self.allow(&prefix.join(name)));
    }

    /// Shows a file or folder under the name given and under its real one.
    pub fn allow(&mut self, place: &Path) {
        let Some(real) = place.canonicalize().ok().filter(|_| place.is_absolute()) else {
            return;
        };
        if !self
            .private
            .iter()
            .any(|private| private.starts_with(&real) || private.starts_with(place))
        {
            self.readable.extend([place.to_owned(), real]);
        }
    }

    /// Without what a system folder or another entry already holds.
    pub fn readable(&self) -> Vec<PathBuf> {
        let is_needed = |place: &&PathBuf| {
            let is_shown = is_system(place)
                && !self
                    .private
                    .iter()
                    .any(|private| place.starts_with(private));
            !is_shown
                && !place
                    .ancestors()
                    .skip(1)
                    .any(|parent| self.readable.contains(parent))
        };
        self.readable.iter().filter(is_needed).cloned().collect()
    }
}

fn is_program_folder(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|name| PROGRAM_FOLDERS.iter().any(|&known| name == known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_toolchains_but_not_what_lies_beside_them() {
        let base = tempfile::tempdir().unwrap();
        let home = base.path().canonicalize().unwrap();
        for folder in ["bin", ".cargo/bin", "env/bin", "env/conda-meta", "shop"] {
            std::fs::create_dir_all(home.join(folder)).unwrap();
        }
        let path = ["bin", ".cargo/bin", "env/bin", "shop", ""].map(|folder| home.join(folder));
        let readable = Toolchains::find(&path, &home, &home.join("shop")).readable();
        let shown: Vec<&Path> = readable
            .iter()
            .filter_map(|place| place.strip_prefix(&home).ok())
            .collect();
        assert_eq!(shown, [".cargo/bin", "bin", "env"].map(Path::new));
    }
}
