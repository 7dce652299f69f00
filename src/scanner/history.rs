//! Bounded slices of git history.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use anyhow::anyhow;
use rayon::prelude::*;

use super::decode::decode;
use super::file::{Content, File};
use super::reading::read_capped;
use super::repo::Repo;
use crate::model::failure::Context;
use crate::parse::digest::digest;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::sys::git::{Blob, Change, Commit, Failure, Git, Id, Mode, Staged};

const BRANCH_COMMITS: usize = 250;
const BOT_MARKS: [&str; 6] = [
    "[bot]",
    "dependabot",
    "renovate",
    "github-actions",
    "-bot ",
    " bot ",
];

/// A branch's own commits and its net change.
pub struct Branch {
    pub commits: Vec<Commit>,
    pub changes: Vec<Change>,
}

impl Branch {
    pub fn against(repo: &Repo, revision: &str) -> anyhow::Result<Branch> {
        let (git, base) = branch_base(repo.git.as_ref(), revision)?;
        let read = || {
            let store = repo.store().ok_or("git cannot open the repository")?;
            let ids = git.commits_in(&format!("{base}..HEAD"), BRANCH_COMMITS)?;
            let commits = ids.into_iter().map(|id| store.commit(id));
            Ok(Branch {
                commits: commits.collect::<Result<_, _>>()?,
                changes: git.changes_between(&base, "HEAD")?,
            })
        };
        read().map_err(unreadable_branch)
    }
}

pub fn unreadable_branch(cause: String) -> anyhow::Error {
    anyhow!(msg!(
        "--base: cannot read the branch ({cause})",
        "--base：无法读取分支（{cause}）"
    ))
}

/// The commit at which the branch left the `revision` that `--base` names.
pub fn branch_base<'a>(git: Option<&'a Git>, revision: &str) -> anyhow::Result<(&'a Git, String)> {
    let git = git.context(msg!(
        "--base needs a git repository",
        "--base 需要 git 仓库"
    ))?;
    let base = git.commit_id(revision).and_then(|commit| git.merge_base(&commit)).map_err(|cause| {
        anyhow!(msg!("--base: cannot compare with `{revision}` ({cause}); a shallow clone may need to fetch it", "--base：无法与 `{revision}` 比较（{cause}）；浅克隆可能需要先 fetch"))
    })?;
    Ok((git, base))
}

/// People's latest commits to the audited folder. One with no parent says nothing about a change.
pub fn recent(repo: &Repo) -> Option<Vec<Commit>> {
    let commits = repo.recent_commits()?.iter().filter(|commit| {
        let author = commit.author.to_lowercase();
        commit.has_parent
            && !contains_any(&author, &BOT_MARKS)
            && commit
                .changes
                .iter()
                .any(|change| path::is_within(&change.path, &repo.scope))
    });
    Some(commits.cloned().collect())
}

/// A file that has changed since an earlier state, or has gone.
pub struct Superseded {
    pub path: String,
    /// Its content then; `None` for a file that has been added.
    pub old: Option<Id>,
    pub is_gone: bool,
}

impl Repo {
    /// What the index and the working tree have changed.
    pub fn uncommitted(&self) -> Result<Vec<Superseded>, Failure> {
        let Some((stored, head)) = self
            .stored
            .as_ref()
            .zip(self.store().and_then(|store| store.head))
        else {
            return Ok(Vec::new());
        };
        let mut changed = Vec::new();
        if !stored.store.is_all_committed(head, &stored.index)? {
            let files = stored.index.files.iter();
            let mut staged: BTreeMap<&str, (Mode, Id)> = files
                .map(|file| (file.blob.path.as_str(), (file.blob.mode, file.blob.id)))
                .collect();
            for Blob { path, mode, id } in stored.store.files(head)? {
                let now = staged.remove(path.as_str());
                if now != Some((mode, id)) {
                    let (old, is_gone) = (Some(id), now.is_none());
                    changed.push(Superseded { path, old, is_gone });
                }
            }
            changed.extend(staged.into_keys().map(|path| Superseded {
                path: path.to_owned(),
                old: None,
                is_gone: false,
            }));
        }
        let is_edited = |staged: &&Staged| {
            let file = self.file(&staged.blob.path);
            file.is_none_or(|file| !self.on_disk(file).is_as(staged))
        };
        let edited = stored
            .index
            .files
            .par_iter()
            .with_min_len(512)
            .filter(is_edited);
        let edited: Vec<&Staged> = edited.collect();
        changed.extend(edited.into_iter().map(|file| Superseded {
            path: file.blob.path.clone(),
            old: Some(file.blob.id),
            is_gone: !self.exists(&file.blob.path),
        }));
        Ok(changed)
    }

    /// `staged`, which the index has against the commit of `base`, with what the working tree adds to that.
    pub fn with_unstaged_changes(&self, base: &Repo, staged: Vec<Change>) -> Vec<Change> {
        let change = |status: char, file: &File| Change {
            status,
            path: file.path.clone(),
            renamed_from: None,
        };
        let known: HashSet<&str> = staged
            .iter()
            .flat_map(|change| change.renamed_from.iter().chain([&change.path]))
            .map(String::as_str)
            .collect();
        // The base is read from git only where the file on disk may differ.
        let unpacked = base
            .files
            .iter()
            .filter(|file| matches!(file.content, Content::Stored(_)) && file.is_regular());
        let edited = unpacked
            .filter(|file| !known.contains(file.path.as_str()))
            .filter_map(|file| {
                let now = self
                    .file(&file.path)
                    .filter(|now| matches!(now.content, Content::Disk))?;
                match self.is_present(now) {
                    false => Some(change('D', file)),
                    true => base.differs_on_disk(file).then(|| change('M', file)),
                }
            });
        let untracked = self
            .files
            .iter()
            .filter(|file| !file.tracked && !known.contains(file.path.as_str()));
        let unstaged: Vec<Change> = edited
            .chain(untracked.map(|file| change('A', file)))
            .collect();
        self.with_moves(base, [staged, unstaged].concat())
    }

    /// Makes one rename of a deleted file and an added one with the same bytes, which git does only for staged files.
    fn with_moves(&self, base: &Repo, mut changes: Vec<Change>) -> Vec<Change> {
        let of_status = |repo: &Repo, status: char| -> Vec<(usize, String)> {
            let listed = changes
                .iter()
                .enumerate()
                .filter(|(_, change)| change.status == status);
            listed
                .filter_map(|(at, change)| Some((at, repo.digest_of(&change.path)?)))
                .collect()
        };
        let deleted = of_status(base, 'D');
        if deleted.is_empty() {
            return changes;
        }
        let mut origins: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (at, content) in deleted {
            origins.entry(content).or_default().push_back(at);
        }
        let mut moved = HashSet::new();
        for (at, content) in of_status(self, 'A') {
            if let Some(from) = origins.get_mut(&content).and_then(VecDeque::pop_front) {
                changes[at].status = 'R';
                changes[at].renamed_from = Some(changes[from].path.clone());
                moved.insert(changes[from].path.clone());
            }
        }
        changes.retain(|change| !moved.contains(&change.path));
        changes
    }

    fn digest_of(&self, path: &str) -> Option<String> {
        let mut buffer = Vec::new();
        let bytes = self.bytes(self.file(path)?, &mut buffer).ok()?;
        Some(decode(bytes).map_or_else(|| digest(bytes), |text| digest(text.as_bytes())))
    }

    /// Line ends do not count, since git may convert them, and a pointer of Git LFS never equals its file.
    fn differs_on_disk(&self, file: &File) -> bool {
        let (mut buffer, mut bytes) = (Vec::new(), Vec::new());
        let Ok(stored) = self.bytes(file, &mut buffer) else {
            return false;
        };
        if stored.starts_with(b"version https://git-lfs")
            || read_capped(&self.root.join(&file.path), &mut bytes).is_err()
        {
            return false;
        }
        *stored != bytes && decode(stored).is_none_or(|text| Some(text) != decode(&bytes))
    }
}
