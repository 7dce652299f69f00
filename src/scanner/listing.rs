//! Which files a repository holds: on disk, in the index or at a commit.

use std::collections::HashSet;
use std::path::Path;

use super::file::{Content, File};
use super::stored::Stored;
use super::strangers;
use crate::sys::git::{Blob, Failure, Git, Id, Mode, Staged};

/// With no git, and perhaps no ignore file, these would drown everything else.
const NEVER_WALKED: [&str; 6] = [
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    ".venv",
    "__pycache__",
];

pub fn working_tree(git: &Git, stored: &Stored) -> Result<Vec<File>, Failure> {
    let (root, index) = (git.root(), &stored.index.files);
    let tracked = |file: &Staged| {
        let is_left_out = file.is_sparse && root.join(&file.blob.path).symlink_metadata().is_err();
        staged_file(file, !is_left_out)
    };
    let stranger = |path: String| match path.strip_suffix('/') {
        Some(nested) => File::new(nested.to_owned(), Mode::Submodule, false, Content::Disk),
        None => {
            let mode = mode_on_disk(&root.join(&path));
            File::new(path, mode, false, Content::Disk)
        }
    };
    let (untracked, mut files) = rayon::join(
        || strangers::untracked(git, index),
        || Vec::from_iter(index.iter().map(tracked)),
    );
    files.extend(untracked?.into_iter().map(stranger));
    Ok(files)
}

fn staged_file(file: &Staged, is_on_disk: bool) -> File {
    File {
        staged_size: file.staged_as.2,
        ..file_of(file.blob.clone(), is_on_disk)
    }
}

fn file_of(blob: Blob, is_on_disk: bool) -> File {
    let content = match is_on_disk {
        true => Content::Disk,
        false => Content::Stored(blob.id),
    };
    File::new(blob.path, blob.mode, true, content)
}

pub fn walk(root: &Path) -> Vec<File> {
    let mut walker = ignore::WalkBuilder::new(root);
    walker
        .hidden(false)
        .ignore(false)
        .parents(false)
        .git_global(false)
        .git_exclude(false)
        .require_git(false);
    walker.filter_entry(|entry| !NEVER_WALKED.iter().any(|name| entry.file_name() == *name));
    let entries = walker
        .build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    entries
        .filter_map(|entry| {
            let path = entry
                .path()
                .strip_prefix(root)
                .ok()?
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            Some(File::new(
                path,
                mode_on_disk(entry.path()),
                true,
                Content::Disk,
            ))
        })
        .collect()
}

fn mode_on_disk(path: &Path) -> Mode {
    match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => Mode::Symlink,
        #[cfg(unix)]
        Ok(found) if std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o100 != 0 => {
            Mode::Executable
        }
        _ => Mode::File,
    }
}

/// One that the working copy provably holds unchanged is read from there, which is faster than unpacking it.
pub fn index(stored: &Stored) -> Vec<File> {
    let files = stored.against_the_disk();
    files
        .filter(|(file, _)| !file.is_intended)
        .map(|(file, is_on_disk)| staged_file(file, is_on_disk))
        .collect()
}

/// As `index`, for the files of a commit.
pub fn commit(stored: &Stored, commit: Id) -> Result<Vec<File>, Failure> {
    let blobs = stored.store.files_with(commit, &stored.index)?;
    let on_disk: HashSet<(&str, Id)> = stored
        .against_the_disk()
        .filter(|&(file, is_on_disk)| is_on_disk && !file.is_intended)
        .map(|(file, _)| (file.blob.path.as_str(), file.blob.id))
        .collect();
    let file = |blob: Blob| {
        let is_on_disk = on_disk.contains(&(blob.path.as_str(), blob.id));
        file_of(blob, is_on_disk)
    };
    Ok(blobs.into_iter().map(file).collect())
}
