//! Which files a repository holds: on disk, in the index or at a commit.

use std::collections::HashMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::file::{Content, File};
use crate::sys::git::{Blob, Failure, Git, Mode};

/// With no git, and perhaps no ignore file, these would drown everything else.
const NEVER_WALKED: [&str; 6] = [
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    ".venv",
    "__pycache__",
];

pub fn working_tree(git: &Git) -> Result<Vec<File>, Failure> {
    let files = git
        .working_files()?
        .into_iter()
        .map(|entry| match entry.mode {
            Some(mode) => {
                let left_out = entry
                    .sparse
                    .filter(|_| git.root().join(&entry.path).symlink_metadata().is_err());
                File::new(
                    entry.path,
                    mode,
                    true,
                    left_out.map_or(Content::Disk, Content::Stored),
                )
            }
            // Git lists a nested repository as one folder.
            None if entry.path.ends_with('/') => File::new(
                entry.path.trim_end_matches('/').to_owned(),
                Mode::Submodule,
                false,
                Content::Disk,
            ),
            None => {
                let mode = mode_on_disk(&git.root().join(&entry.path));
                File::new(entry.path, mode, false, Content::Disk)
            }
        });
    Ok(files.collect())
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

/// The files of the index, or of `commit`. One that the working copy provably holds unchanged is read
/// from there, which is much faster than unpacking it.
pub fn stored(git: &Git, commit: Option<&str>) -> Result<Vec<File>, Failure> {
    let mut index = git.index()?;
    index.retain(|blob| !blob.is_intended);
    let unchanged: HashMap<String, String> = index
        .par_iter()
        .filter(|blob| is_as_staged(git.root(), blob))
        .map(|blob| (blob.path.clone(), blob.id.clone()))
        .collect();
    let blobs = match commit {
        Some(commit) => git.tree(commit)?,
        None => index,
    };
    let file = |blob: Blob| {
        let content = match unchanged.get(&blob.path) == Some(&blob.id) {
            true => Content::Disk,
            false => Content::Stored(blob.id),
        };
        File::new(blob.path, blob.mode, true, content)
    };
    Ok(blobs.into_iter().map(file).collect())
}

/// Git's own quick test. A clock with whole seconds only cannot tell two quick edits apart, so it proves nothing.
pub fn is_as_staged(root: &Path, blob: &Blob) -> bool {
    let now = || {
        let found = root
            .join(&blob.path)
            .symlink_metadata()
            .ok()
            .filter(std::fs::Metadata::is_file)?;
        let time = found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((time.as_secs(), time.subsec_nanos(), found.len()))
    };
    blob.staged_as
        .is_some_and(|staged| staged.1 != 0 && now() == Some(staged))
}
