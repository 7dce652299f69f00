//! What only git can say of history: refs, ranges and renames.

use super::packs::Id;
use super::process::{Failure, Git};
use super::store::id;

const DEFAULT_BRANCHES: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/remotes/origin/trunk",
];
const NO_DRIVERS: [&str; 2] = ["--no-ext-diff", "--no-textconv"];

#[derive(Clone, Debug)]
pub struct Change {
    /// `A`, `M`, `D`, `R` and so on.
    pub status: char,
    pub path: String,
    pub renamed_from: Option<String>,
}

fn changes(name_status: &str) -> Vec<Change> {
    let mut fields = name_status
        .split('\0')
        .filter(|field| !field.trim().is_empty());
    std::iter::from_fn(|| {
        let status = fields.next()?.trim().chars().next()?;
        let renamed_from = if matches!(status, 'R' | 'C') {
            fields.next().map(str::to_owned)
        } else {
            None
        };
        Some(Change {
            status,
            path: fields.next()?.to_owned(),
            renamed_from,
        })
    })
    .collect()
}

#[derive(Default)]
pub struct Branches {
    /// Local and remote, without the remote's name.
    pub names: Vec<String>,
    pub on_the_remote: usize,
    /// The clone knows which is the remote's default.
    pub has_default: bool,
}

impl Git {
    pub fn branches(&self) -> Result<Branches, Failure> {
        let mut branches = Branches::default();
        for name in self
            .run(
                &[
                    "for-each-ref",
                    "--format=%(refname)",
                    "refs/heads",
                    "refs/remotes",
                ],
                "",
            )?
            .lines()
        {
            match name
                .strip_prefix("refs/remotes/")
                .and_then(|name| name.split_once('/'))
            {
                Some((_, "HEAD")) => branches.has_default = true,
                Some((_, name)) => {
                    branches.on_the_remote += 1;
                    branches.names.push(name.to_owned());
                }
                None => branches
                    .names
                    .push(name.trim_start_matches("refs/heads/").to_owned()),
            }
        }
        Ok(branches)
    }

    /// The full id of the commit that `revision` names.
    pub fn commit_id(&self, revision: &str) -> Result<String, Failure> {
        let commit = format!("{revision}^{{commit}}");
        Ok(self
            .run(&["rev-parse", "--verify", "--end-of-options", &commit], "")?
            .trim()
            .to_owned())
    }

    /// Whether `commit` is a parent of HEAD, even one that a shallow clone has cut off.
    pub fn is_parent_of_head(&self, commit: &str) -> bool {
        let head = self
            .run(&["cat-file", "commit", "HEAD"], "")
            .unwrap_or_default();
        let mut headers = head.lines().take_while(|line| !line.is_empty());
        headers.any(|line| line.strip_prefix("parent ") == Some(commit))
    }

    /// Where HEAD's branch left `commit`.
    pub fn merge_base(&self, commit: &str) -> Result<String, Failure> {
        Ok(self
            .run(&["merge-base", commit, "HEAD"], "")?
            .trim()
            .to_owned())
    }

    /// Where HEAD's branch left the default branch; HEAD itself on that branch, or if there is none.
    pub fn fork_point(&self) -> Result<String, Failure> {
        let list = ["for-each-ref", "--format=%(objectname)"];
        let tips = self.run(&[&list[..], &DEFAULT_BRANCHES].concat(), "")?;
        // Of several commits, git takes the latest point that HEAD shares with any.
        let arguments: Vec<&str> = ["merge-base", "HEAD"]
            .into_iter()
            .chain(tips.lines())
            .collect();
        let shared = self.run(&arguments, "").map(|id| id.trim().to_owned());
        shared.or_else(|_| self.commit_id("HEAD"))
    }

    /// The folder in which git keeps this checkout's own state.
    pub fn state_folder(&self) -> Result<std::path::PathBuf, Failure> {
        Ok(self
            .run(&["rev-parse", "--absolute-git-dir"], "")?
            .trim_end_matches('\n')
            .into())
    }

    /// The latest commits of `range` that are no merges, newest first.
    pub fn commits_in(&self, range: &str, most: usize) -> Result<Vec<Id>, Failure> {
        let limit = format!("--max-count={most}");
        let ids = self.run(&["rev-list", "--no-merges", &limit, range, "--"], "")?;
        ids.lines().map(id).collect()
    }

    /// What the index changes against `commit`.
    pub fn staged_changes(&self, commit: &str) -> Result<Vec<Change>, Failure> {
        self.with_renames(&["diff-index", "--cached"], &[commit])
    }

    pub fn changes_between(&self, from: &str, to: &str) -> Result<Vec<Change>, Failure> {
        self.with_renames(&["diff-tree", "-r"], &[from, to])
    }

    /// A partial clone may lack the contents to compare, and then only exact renames are found.
    fn with_renames(&self, command: &[&str], revisions: &[&str]) -> Result<Vec<Change>, Failure> {
        let find = |likeness: &str| self.name_status(&[command, &[likeness]].concat(), revisions);
        find("-M").or_else(|_| find("-M100%"))
    }

    /// With its additions and deletions.
    pub(super) fn renames_in(&self, commit: Id) -> Result<Vec<Change>, Failure> {
        let command = [
            "diff-tree",
            "--no-commit-id",
            "-r",
            "-M",
            "-l50",
            "--diff-filter=RAD",
        ];
        self.name_status(&command, &[&commit.to_string()])
    }

    fn name_status(&self, command: &[&str], revisions: &[&str]) -> Result<Vec<Change>, Failure> {
        Ok(changes(
            &self.run(
                &[
                    command,
                    &["-z", "--name-status"],
                    &NO_DRIVERS,
                    revisions,
                    &["--"],
                ]
                .concat(),
                "",
            )?,
        ))
    }
}
