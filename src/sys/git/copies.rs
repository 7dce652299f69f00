//! Git commands for throwaway copies.

use std::path::Path;

use super::process::{Failure, Git};

const IDENTITY: [(&str, &str); 2] = [
    ("user.name", "repo-audit"),
    ("user.email", "repo-audit@example.invalid"),
];

impl Git {
    /// An empty repository in the existing `folder`.
    pub fn init(folder: &Path) -> Result<Git, Failure> {
        let git = Git {
            root: folder.to_owned(),
        };
        git.run(
            &[
                "-c",
                "init.defaultBranch=main",
                "init",
                "--quiet",
                "--template=",
            ],
            "",
        )?;
        Ok(git)
    }

    /// The history, branches and tags, with no files, no remote and no object shared with this repository.
    pub fn clone_history(&self, empty_folder: &Path) -> Result<Git, Failure> {
        let copy = Git {
            root: empty_folder.to_owned(),
        };
        let source = self.root.to_str().ok_or("the path is not UTF-8")?;
        let clone = [
            "clone",
            "--quiet",
            "--no-local",
            "--no-checkout",
            "--template=",
            "--origin=origin",
            "--",
        ];
        copy.run(
            &[
                &["-c", "protocol.file.allow=always"],
                &clone[..],
                &[source, "."],
            ]
            .concat(),
            "",
        )?;
        copy.run(&["config", "--remove-section", "remote.origin"], "")?;
        Ok(copy)
    }

    /// Commits the work tree, with `paths` even where they are ignored, unless HEAD already holds it.
    ///
    /// This compares the work tree, so it is only for a copy in which nothing has run yet.
    pub fn commit_fresh_copy(&self, paths: &[&str]) -> Result<(), Failure> {
        for (key, value) in IDENTITY {
            self.run(&["config", key, value], "")?;
        }
        let head = self.commit_id("HEAD").ok();
        if head.is_some() {
            self.run(&["read-tree", "HEAD"], "")?;
        }
        self.run(&["-c", "core.safecrlf=false", "add", "--update"], "")
            .ok();
        let listed: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
        self.run(
            &[
                "-c",
                "core.safecrlf=false",
                "update-index",
                "--add",
                "--replace",
                "-z",
                "--stdin",
            ],
            &listed,
        )?;
        if head.is_none() || !self.staged_changes("HEAD")?.is_empty() {
            let tree = self.run(&["write-tree"], "")?;
            let mut commit = vec![
                "commit-tree",
                "--no-gpg-sign",
                "-m",
                "Add uncommitted work",
                tree.trim(),
            ];
            commit.extend(head.iter().flat_map(|head| ["-p", head]));
            self.run(&["update-ref", "HEAD", self.run(&commit, "")?.trim()], "")?;
        }
        Ok(())
    }

    /// The files in `folder` that its ignore rules let through. Called on an empty repository of our own,
    /// so that the config in `folder`, which a command may have written, is never read.
    pub fn unignored_in(&self, folder: &Path) -> Result<Vec<String>, Failure> {
        let git_dir = format!("--git-dir={}", self.root.join(".git").display());
        let args = [
            &git_dir,
            "--work-tree=.",
            "ls-files",
            "-z",
            "--others",
            "--exclude-standard",
        ];
        let out = Git {
            root: folder.to_owned(),
        }
        .run(&args, "")?;
        Ok(out.split_terminator('\0').map(str::to_owned).collect())
    }
}
