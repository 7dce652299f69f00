//! The versions that files had: along the history of a few paths, or at a few commits.

use super::history::NO_DRIVERS;
use super::process::{Failure, Git};

/// Each record opens with byte 1, the commit and its parents.
const RAW: [&str; 6] = [
    "--raw",
    "-r",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--format=%x01%H %P",
];

/// What one commit did to one file.
#[derive(Clone, Debug)]
pub struct Touch {
    pub commit: String,
    /// The first; empty if it has none.
    pub parent: String,
    pub path: String,
    /// The file's content afterwards; `None` if it was deleted.
    pub blob: Option<String>,
    pub is_new: bool,
}

fn touches(raw: &str) -> Vec<Touch> {
    let (mut found, mut commit, mut parent) = (Vec::new(), "", "");
    let mut fields = raw.split('\0').map(|field| field.trim_start_matches('\n'));
    while let Some(field) = fields.next() {
        if let Some(header) = field.strip_prefix('\x01') {
            let mut ids = header.split(' ');
            (commit, parent) = (ids.next().unwrap_or(""), ids.next().unwrap_or(""));
        } else if let [_, _, _, blob, status] = field.split(' ').collect::<Vec<_>>()[..] {
            found.push(Touch {
                commit: commit.to_owned(),
                parent: parent.to_owned(),
                path: fields.next().unwrap_or("").to_owned(),
                blob: (!matches!(status, "D" | "U")).then(|| blob.to_owned()),
                is_new: status == "A",
            });
        }
    }
    found
}

impl Git {
    /// All that happened to `paths` and the files below them, up to `revision`, newest first.
    pub fn trail(&self, revision: &str, paths: &[String]) -> Result<Vec<Touch>, Failure> {
        let paths: Vec<&str> = paths
            .iter()
            .map(String::as_str)
            .filter(|path| !path.contains(['\n', '\0']))
            .collect();
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let command = ["-c", "log.follow=false", "log", "--stdin", "--root"];
        let input = format!("{revision}\n--\n{}\n", paths.join("\n"));
        Ok(touches(&self.run(
            &[&command[..], &RAW, &NO_DRIVERS].concat(),
            &input,
        )?))
    }

    /// Every deletion up to `revision`, newest first. It takes a few times as long as a `trail`.
    pub fn deletions(&self, revision: &str) -> Result<Vec<Touch>, Failure> {
        let command = ["-c", "log.showRoot=false", "log", "--diff-filter=D"];
        Ok(touches(&self.run(
            &[&command[..], &RAW, &NO_DRIVERS, &[revision, "--"]].concat(),
            "",
        )?))
    }

    /// For each of `commits`, the changes that would turn `revision` back into it.
    pub fn ways_back(&self, revision: &str, commits: &[&str]) -> Result<Vec<Touch>, Failure> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let from = self.commit_id(revision)?;
        let pairs: String = commits
            .iter()
            .map(|commit| format!("{commit} {from}\n"))
            .collect();
        Ok(touches(&self.run(
            &[&["diff-tree", "--stdin"][..], &RAW, &NO_DRIVERS].concat(),
            &pairs,
        )?))
    }

    /// The changes that would turn the index back into HEAD.
    pub fn way_back_from_index(&self) -> Result<Vec<Touch>, Failure> {
        let command = ["diff-index", "--cached", "-R"];
        Ok(touches(&self.run(
            &[&command[..], &RAW, &NO_DRIVERS, &["HEAD", "--"]].concat(),
            "",
        )?))
    }

    /// The latest commit of `range` that changed how often `file` holds `name`.
    pub fn last_to_change(
        &self,
        name: &str,
        file: &str,
        range: &str,
    ) -> Result<Option<String>, Failure> {
        let search = format!("-S{name}");
        let command = [
            "-c",
            "log.follow=false",
            "log",
            "-1",
            "--format=%H",
            "--no-renames",
            &search,
        ];
        let found = self.run(
            &[&command[..], &NO_DRIVERS, &[range, "--", file]].concat(),
            "",
        )?;
        Ok(found.lines().next().map(str::to_owned))
    }
}
