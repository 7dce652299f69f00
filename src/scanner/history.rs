//! Bounded slices of git history.

use anyhow::{Context, anyhow};

use super::listing::is_as_staged;
use super::repo::Repo;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::sys::git::{Change, Commit, Failure, Git, Touch};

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
        let (git, base) = branch_base(repo, revision)?;
        let read = || {
            Ok(Branch {
                commits: git.log(&format!("{base}..HEAD"), BRANCH_COMMITS)?,
                changes: git.changes_between(&base, "HEAD")?,
            })
        };
        read().map_err(unreadable_branch)
    }
}

pub fn unreadable_branch(cause: String) -> anyhow::Error {
    anyhow!("--base: cannot read the branch ({cause})")
}

/// The commit at which the branch left the `revision` that `--base` names.
pub fn branch_base<'a>(repo: &'a Repo, revision: &str) -> anyhow::Result<(&'a Git, String)> {
    let git = repo.git.as_ref().context("--base needs a git repository")?;
    let base = git.commit_id(revision).and_then(|commit| git.merge_base(&commit)).map_err(|cause| {
        anyhow!("--base: cannot compare with `{revision}` ({cause}); a shallow clone may need to fetch it")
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

impl Repo {
    /// The changes that would undo what the index and the working tree have changed.
    pub fn way_back_to_head(&self) -> Result<Vec<Touch>, Failure> {
        let Some(git) = &self.git else {
            return Ok(Vec::new());
        };
        let edited = git
            .index()?
            .into_iter()
            .filter(|blob| !is_as_staged(&self.root, blob));
        let unstaged = edited.map(|blob| Touch {
            commit: String::new(),
            parent: String::new(),
            is_new: !self.exists(&blob.path),
            path: blob.path,
            blob: Some(blob.id),
        });
        Ok(git
            .way_back_from_index()?
            .into_iter()
            .chain(unstaged)
            .collect())
    }
}
