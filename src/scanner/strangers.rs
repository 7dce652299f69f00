//! Finds what the disk holds beside the tracked files, so that git need not walk the whole tree for it.

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::parse::path;
use crate::sys::git::{Failure, Git, Mode, Staged};

/// Git tries each path on every file, so with more it is quicker to name none.
const MAX_NAMED: usize = 50;

/// The untracked files that no rule ignores. Only git knows all the rules, so it has the last word.
pub fn untracked(git: &Git, index: &[Staged]) -> Result<Vec<String>, Failure> {
    match strangers(git.root(), "", index) {
        Some(none) if none.is_empty() => Ok(none),
        Some(few) if few.len() <= MAX_NAMED => git.untracked(&few),
        _ => git.untracked(&[]),
    }
}

/// The files and folders, in `folder` and the tracked folders below it, that `tracked` does not account for.
/// `None` if one of them cannot be named to git.
fn strangers(root: &Path, folder: &str, tracked: &[Staged]) -> Option<Vec<String>> {
    let known = children(folder, tracked);
    let (mut found, mut folders) = (Vec::new(), Vec::new());
    for entry in root.join(folder).read_dir().ok()? {
        let entry = entry.ok()?;
        let name = entry.file_name().into_string().ok()?;
        match (known.get(name.as_str()), entry.file_type().ok()?.is_dir()) {
            (Some(Child::Folder(below)), true) => {
                folders.push((path::child(folder, &name), *below))
            }
            (Some(Child::File), false) | (Some(Child::Submodule), true) => {}
            _ if name == ".git" => {}
            _ => found.push(path::child(folder, &name)),
        }
    }
    let each = folders
        .par_iter()
        .map(|(folder, below)| strangers(root, folder, below));
    found.extend(each.collect::<Option<Vec<_>>>()?.into_iter().flatten());
    Some(found)
}

enum Child<'a> {
    File,
    Submodule,
    Folder(&'a [Staged]),
}

/// By name. `tracked` holds the files below `folder`, in order.
fn children<'a>(folder: &str, mut tracked: &'a [Staged]) -> HashMap<&'a str, Child<'a>> {
    let mut children = HashMap::default();
    while let Some(Staged { blob, .. }) = tracked.first() {
        let rest = path::below(&blob.path, folder).unwrap_or("");
        let (name, child, count) = match rest.split_once('/') {
            Some((name, deeper)) => {
                let prefix = &blob.path[..blob.path.len() - deeper.len()];
                let count = tracked
                    .partition_point(|file| file.blob.path.starts_with(prefix))
                    .max(1);
                (name, Child::Folder(&tracked[..count]), count)
            }
            None if blob.mode == Mode::Submodule => (rest, Child::Submodule, 1),
            None => (rest, Child::File, 1),
        };
        children.insert(name, child);
        tracked = &tracked[count..];
    }
    children
}
