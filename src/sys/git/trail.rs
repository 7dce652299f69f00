//! The versions that files had: along the history of a few paths, or at a few commits.

use super::history::NO_DRIVERS;
use super::process::{Failure, Git};
use super::stream::Stream;

/// Each record opens with byte 1, the commit and its parents.
const RAW: [&str; 6] = [
    "--raw",
    "-r",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--format=%x01%H %P",
];

/// A walk needs only the trees of the last few commits, and filling the usual 96 MiB takes time.
const SMALL_CACHE: [&str; 2] = ["-c", "core.deltaBaseCacheLimit=16m"];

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

/// Touches as git finds them. Dropping it ends the search.
#[derive(Default)]
pub struct Touches {
    /// `None` once there is no more to read.
    stream: Option<Stream>,
    commit: String,
    parent: String,
}

impl Touches {
    fn read(&mut self, stream: &mut Stream) -> Result<Option<Touch>, Failure> {
        while let Some(field) = stream.field(0)? {
            let field = field.trim_start_matches('\n');
            if let Some(header) = field.strip_prefix('\x01') {
                let mut ids = header.split(' ').map(str::to_owned);
                self.commit = ids.next().unwrap_or_default();
                self.parent = ids.next().unwrap_or_default();
            } else if let [_, _, _, blob, status] = field.split(' ').collect::<Vec<_>>()[..] {
                return Ok(Some(Touch {
                    commit: self.commit.clone(),
                    parent: self.parent.clone(),
                    path: stream.field(0)?.unwrap_or_default(),
                    blob: (!matches!(status, "D" | "U")).then(|| blob.to_owned()),
                    is_new: status == "A",
                }));
            }
        }
        Ok(None)
    }
}

impl Iterator for Touches {
    type Item = Result<Touch, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut stream = self.stream.take()?;
        let touch = self.read(&mut stream).transpose()?;
        self.stream = touch.is_ok().then_some(stream);
        Some(touch)
    }
}

impl Git {
    fn touches(&self, command: &[&str], last: &[&str], input: String) -> Result<Touches, Failure> {
        let mut command = self.command(&[&SMALL_CACHE, command, &RAW, &NO_DRIVERS, last].concat());
        command.env("GIT_FLUSH", "1");
        Ok(Touches {
            stream: Some(Stream::start(command, input)?),
            ..Touches::default()
        })
    }

    /// All that happened to `paths` and the files below them, up to `revision`, newest first.
    pub fn trail(&self, revision: &str, paths: &[String]) -> Result<Touches, Failure> {
        let paths: Vec<&str> = paths
            .iter()
            .map(String::as_str)
            .filter(|path| !path.contains(['\n', '\0']))
            .collect();
        if paths.is_empty() {
            return Ok(Touches::default());
        }
        let command = ["-c", "log.follow=false", "log", "--stdin", "--root"];
        self.touches(
            &command,
            &[],
            format!("{revision}\n--\n{}\n", paths.join("\n")),
        )
    }

    /// Every deletion in `range`, newest first. It takes a few times as long as a `trail`.
    pub fn deletions(&self, range: &str) -> Result<Touches, Failure> {
        let command = ["-c", "log.showRoot=false", "log", "--diff-filter=D"];
        self.touches(&command, &[range, "--"], String::new())
    }

    /// For each of `commits`, the changes that would turn the commit of the full id `from` back into it.
    pub fn ways_back(&self, from: &str, commits: &[&str]) -> Result<Touches, Failure> {
        if commits.is_empty() {
            return Ok(Touches::default());
        }
        let pairs = commits.iter().map(|commit| format!("{commit} {from}\n"));
        self.touches(&["diff-tree", "--stdin"], &[], pairs.collect())
    }

    /// The changes that would turn the index back into HEAD.
    pub fn way_back_from_index(&self) -> Result<Touches, Failure> {
        self.touches(
            &["diff-index", "--cached", "-R"],
            &["HEAD", "--"],
            String::new(),
        )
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
