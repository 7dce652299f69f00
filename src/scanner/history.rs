//! Bounded slices of git history.

use anyhow::{Context, anyhow};

use super::repo::Repo;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::sys::git::{Change, Commit, Git};

const BRANCH_COMMITS: usize = 250;
/// How far back to look for a path that is gone.
const REMOVAL_COMMITS: usize = 300;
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

/// A file that was deleted, or moved.
#[derive(Clone, Debug)]
pub struct Removal {
    pub path: String,
    pub moved_to: Option<String>,
    /// Not yet committed.
    pub is_staged: bool,
}

/// What the index and recent commits removed, newest first, as far as it bears on `paths`.
pub fn removals(repo: &Repo, paths: &[String]) -> Vec<Removal> {
    let Some(git) = repo.git.as_ref() else {
        return Vec::new();
    };
    let (staged, committed) = std::thread::scope(|scope| {
        let staged = scope.spawn(|| {
            if repo.commit.is_some() {
                Ok(Vec::new())
            } else {
                git.staged_changes("HEAD")
            }
        });
        let committed = git.removals(
            repo.commit.as_deref().unwrap_or("HEAD"),
            paths,
            REMOVAL_COMMITS,
        );
        (staged.join().ok().and_then(Result::ok), committed.ok())
    });
    let removal = |change: Change, is_staged: bool| match change.renamed_from {
        Some(path) => Some(Removal {
            path,
            moved_to: Some(change.path),
            is_staged,
        }),
        None => (change.status == 'D').then_some(Removal {
            path: change.path,
            moved_to: None,
            is_staged,
        }),
    };
    let staged = staged
        .into_iter()
        .flatten()
        .filter_map(|change| removal(change, true));
    staged
        .chain(
            committed
                .into_iter()
                .flatten()
                .filter_map(|change| removal(change, false)),
        )
        .collect()
}
