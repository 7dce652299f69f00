//! What a branch changes, uncommitted work included, with each file as it was at the base.

use std::ops::Range;

use super::workspace::Workspace;
use crate::model::failure::Context;
use crate::parse::path;
use crate::scanner::history::unreadable_branch;
use crate::scanner::{MAX_FILE_BYTES, Repo};
use crate::sys::git::{self, Git, Mode};

pub enum Old {
    Absent,
    File(Vec<u8>),
    /// A link, a submodule or a very large file.
    Unreadable,
}

pub struct ChangedFile {
    pub path: String,
    pub old: Old,
    /// Its text at the base, under this name or an earlier one.
    pub old_text: String,
    pub new_text: Option<String>,
}

impl ChangedFile {
    /// The lines, counted from 1, that are new or follow a deletion.
    pub fn changed_lines(&self) -> Vec<Range<usize>> {
        let diff = similar::TextDiff::from_lines(
            self.old_text.as_str(),
            self.new_text.as_deref().unwrap_or(""),
        );
        let changes = diff
            .ops()
            .iter()
            .filter(|op| op.tag() != similar::DiffTag::Equal)
            .map(|op| op.new_range());
        changes
            .map(|lines| lines.start + 1..lines.end.max(lines.start + 1) + 1)
            .collect()
    }
}

/// Must be read before anything runs in `workspace`, whose HEAD holds the uncommitted work.
pub fn changed_files(
    repo: &Repo,
    workspace: &Workspace,
    base: &str,
) -> anyhow::Result<Vec<ChangedFile>> {
    let (source, copy) = repo
        .store()
        .zip(Git::discover(workspace.root()))
        .context(msg!("--base needs git", "--base 需要 git"))?;
    let tree = git::id(base)
        .and_then(|base| source.files(base))
        .map_err(unreadable_branch)?;
    let blobs: std::collections::HashMap<&str, _> =
        tree.iter().map(|blob| (blob.path.as_str(), blob)).collect();
    let old = |path: &str| match blobs.get(path) {
        None => Ok(Old::Absent),
        Some(blob) if matches!(blob.mode, Mode::Symlink | Mode::Submodule) => Ok(Old::Unreadable),
        Some(blob) => source
            .content(blob.id, MAX_FILE_BYTES)
            .map(|bytes| bytes.map_or(Old::Unreadable, |bytes| Old::File(bytes.to_vec()))),
    };
    let text = |old: &Old| {
        if let Old::File(bytes) = old {
            String::from_utf8_lossy(bytes).into_owned()
        } else {
            String::new()
        }
    };
    let mut files = Vec::new();
    for change in copy
        .changes_between(base, "HEAD")
        .map_err(unreadable_branch)?
    {
        let before =
            old(change.renamed_from.as_ref().unwrap_or(&change.path)).map_err(unreadable_branch)?;
        let (old_text, new_text) = (text(&before), workspace.first_text(&change.path));
        match change.renamed_from {
            Some(from) => files.extend([
                ChangedFile {
                    path: from,
                    old: before,
                    old_text: old_text.clone(),
                    new_text: None,
                },
                ChangedFile {
                    path: change.path,
                    old: Old::Absent,
                    old_text,
                    new_text,
                },
            ]),
            None => files.push(ChangedFile {
                path: change.path,
                old: before,
                old_text,
                new_text,
            }),
        }
    }
    // Outside the audited folder, a source change may still be what its tests need.
    files.sort_by_key(|file| !path::is_within(&file.path, &repo.scope));
    Ok(files)
}
