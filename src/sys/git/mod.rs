//! The one way to run git.
//!
//! A repository's config can name programs for git to run. Flags stop most of them, but nothing stops
//! a clean filter once git compares the work tree. So this is a closed set of commands, none of which does.

mod copies;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const HARDENING: [&str; 6] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "protocol.allow=never",
    "diff.orderFile=/dev/null",
    "core.untrackedCache=false",
];
const NO_DRIVERS: [&str; 2] = ["--no-ext-diff", "--no-textconv"];

/// Git's own first line of complaint.
pub type Failure = String;

#[derive(Clone, Debug)]
pub struct Git {
    root: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    /// `None` for a file that git does not track.
    pub mode: Option<Mode>,
    /// Left out of a sparse checkout.
    pub sparse: bool,
}

#[derive(Clone, Debug)]
pub struct Blob {
    pub path: String,
    pub mode: Mode,
    pub id: String,
    /// Modification time and size of the working file when it was staged.
    pub staged_as: Option<(u64, u32, u64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub author: String,
    pub subject: String,
    pub has_body: bool,
    /// False for a first commit, and for the edge of a shallow clone.
    pub has_parent: bool,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// `A`, `M`, `D`, `R` and so on.
    pub status: char,
    pub path: String,
    pub renamed_from: Option<String>,
}

impl Git {
    /// The nearest repository at or above `folder`.
    pub fn discover(folder: &Path) -> Option<Git> {
        folder.ancestors().find(|root| root.join(".git").exists()).map(|root| Git { root: root.to_owned() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_shallow(&self) -> bool {
        self.root.join(".git/shallow").exists()
    }

    /// Tracked files, and the untracked ones that no rule ignores.
    pub fn working_files(&self) -> Result<Vec<Entry>, Failure> {
        let out = self.run(&["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"], "")?;
        let entry = |record: &str| {
            let (tag, rest) = record.split_once(' ')?;
            if tag == "?" {
                return Some(Entry { path: rest.to_owned(), mode: None, sparse: false });
            }
            let (details, path) = rest.split_once('\t')?;
            Some(Entry { path: path.to_owned(), mode: Some(mode(details)), sparse: tag == "S" })
        };
        Ok(out.split('\0').filter_map(entry).collect())
    }

    pub fn index(&self) -> Result<Vec<Blob>, Failure> {
        let out = self.run(&["ls-files", "-z", "--stage", "--debug"], "")?;
        let mut blobs = Vec::new();
        let mut rest = out.as_str();
        while let Some((head, tail)) = rest.split_once('\0') {
            // Five indented lines of stat data follow each name.
            let lines: Vec<&str> =
                tail.split_inclusive('\n').take(5).take_while(|line| line.starts_with("  ")).collect();
            rest = &tail[lines.iter().map(|line| line.len()).sum()..];
            let field =
                |name: &str| lines.iter().find_map(|line| line.trim().strip_prefix(name)?.split_whitespace().next());
            let stat = || {
                let (seconds, nanoseconds) = field("mtime:")?.split_once(':')?;
                Some((seconds.parse().ok()?, nanoseconds.parse().ok()?, field("size:")?.parse().ok()?))
            };
            blobs.extend(blob(head, 1).map(|blob| Blob { staged_as: stat(), ..blob }));
        }
        Ok(blobs)
    }

    pub fn tree(&self, commit: &str) -> Result<Vec<Blob>, Failure> {
        Ok(self.run(&["ls-tree", "-r", "-z", commit], "")?.split('\0').filter_map(|record| blob(record, 2)).collect())
    }

    /// The content of each object; `None` where it is absent or larger than `most` bytes.
    pub fn contents(&self, ids: &[&str], most: usize) -> Result<Vec<Option<Vec<u8>>>, Failure> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let sizes = self.run(&["cat-file", "--batch-check=%(objectsize)"], &(ids.join("\n") + "\n"))?;
        let sizes: Vec<Option<usize>> =
            sizes.lines().map(|line| line.parse().ok().filter(|&size| size <= most)).collect();
        let wanted: String =
            ids.iter().zip(&sizes).filter(|(_, size)| size.is_some()).flat_map(|(id, _)| [id, "\n"]).collect();
        let out = self.run_for_bytes(&["cat-file", "--batch=-"], &wanted)?;
        let mut at = 0;
        let next = |size: Option<usize>| {
            let content = at + "-\n".len()..at + "-\n".len() + size?;
            at = content.end + 1;
            out.get(content).map(<[u8]>::to_vec)
        };
        Ok(sizes.into_iter().map(next).collect())
    }

    /// The full id of the commit that `revision` names.
    pub fn commit_id(&self, revision: &str) -> Result<String, Failure> {
        let commit = format!("{revision}^{{commit}}");
        Ok(self.run(&["rev-parse", "--verify", "--end-of-options", &commit], "")?.trim().to_owned())
    }

    /// Where HEAD's branch left `commit`.
    pub fn merge_base(&self, commit: &str) -> Result<String, Failure> {
        Ok(self.run(&["merge-base", commit, "HEAD"], "")?.trim().to_owned())
    }

    /// The latest commits of `range` that are no merges, newest first.
    pub fn log(&self, range: &str, most: usize) -> Result<Vec<Commit>, Failure> {
        let (limit, format) =
            (format!("--max-count={most}"), "--format=%x01%an <%ae>%x02%p%x02%s%x02%<(8,trunc)%b%x02");
        let options = ["log", "-z", "--no-merges", "--no-renames", "--no-mailmap", "--name-status", &limit, format];
        let out = self.run(&[&options[..], &NO_DRIVERS, &[range, "--"]].concat(), "")?;
        let commit = |record: &str| {
            let [author, parents, subject, body, files] = record.splitn(5, '\x02').collect::<Vec<_>>()[..] else {
                return None;
            };
            let (has_body, has_parent) = (!body.trim().is_empty(), !parents.is_empty());
            Some(Commit {
                author: author.to_owned(),
                subject: subject.to_owned(),
                has_body,
                has_parent,
                changes: changes(files),
            })
        };
        Ok(out.split('\x01').filter_map(commit).collect())
    }

    /// What the index changes against `commit`.
    pub fn staged_changes(&self, commit: &str) -> Result<Vec<Change>, Failure> {
        self.name_status(&["diff-index", "--cached", "-M"], &[commit], "")
    }

    pub fn changes_between(&self, from: &str, to: &str) -> Result<Vec<Change>, Failure> {
        self.name_status(&["diff-tree", "-r", "-M"], &[from, to], "")
    }

    /// The renames and deletions of those among the latest `most` commits that removed one of `paths`.
    pub fn removals(&self, from: &str, paths: &[String], most: usize) -> Result<Vec<Change>, Failure> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let commits = self.run(&["rev-list", "--no-merges", &format!("--max-count={most}"), from, "--"], "")?;
        let options = ["diff-tree", "--stdin", "-r", "-s", "--no-renames", "--diff-filter=D", "--"];
        let removing =
            self.run(&options.into_iter().chain(paths.iter().map(String::as_str)).collect::<Vec<_>>(), &commits)?;
        if removing.is_empty() {
            return Ok(Vec::new());
        }
        self.name_status(
            &["diff-tree", "--stdin", "--no-commit-id", "-r", "-M", "-l50", "--diff-filter=DR"],
            &[],
            &removing,
        )
    }

    fn name_status(&self, command: &[&str], revisions: &[&str], input: &str) -> Result<Vec<Change>, Failure> {
        Ok(changes(&self.run(&[command, &["-z", "--name-status"], &NO_DRIVERS, revisions, &["--"]].concat(), input)?))
    }

    fn run(&self, args: &[&str], input: &str) -> Result<String, Failure> {
        let bytes = self.run_for_bytes(args, input)?;
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }

    fn run_for_bytes(&self, args: &[&str], input: &str) -> Result<Vec<u8>, Failure> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).args(["--no-pager", "--literal-pathspecs"]);
        command.args(HARDENING.iter().flat_map(|setting| ["-c", setting])).args(args);
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_FLUSH", "0"),
        ]);
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        // A hook's index belongs to the repository that the hook runs in, and to no other.
        if std::env::var_os("GIT_INDEX_FILE").is_some() && !self.holds_current_folder() {
            command.env_remove("GIT_INDEX_FILE");
        }
        command.stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() });
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|error| format!("git: {error}"))?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            if let Some(mut stdin) = stdin {
                scope.spawn(move || stdin.write_all(input.as_bytes()));
            }
            child.wait_with_output()
        });
        let output = output.map_err(|error| format!("git: {error}"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned())
    }

    fn holds_current_folder(&self) -> bool {
        let current = std::env::current_dir().and_then(|folder| folder.canonicalize()).ok();
        current.and_then(|folder| Git::discover(&folder)).is_some_and(|git| git.root == self.root)
    }
}

fn mode(details: &str) -> Mode {
    match details.get(..6) {
        Some("100755") => Mode::Executable,
        Some("120000") => Mode::Symlink,
        Some("160000") => Mode::Submodule,
        _ => Mode::File,
    }
}

fn blob(record: &str, id_field: usize) -> Option<Blob> {
    let (details, path) = record.split_once('\t')?;
    Some(Blob {
        path: path.to_owned(),
        mode: mode(details),
        id: details.split(' ').nth(id_field)?.to_owned(),
        staged_as: None,
    })
}

fn changes(name_status: &str) -> Vec<Change> {
    let mut fields = name_status.split('\0').filter(|field| !field.trim().is_empty());
    std::iter::from_fn(|| {
        let status = fields.next()?.trim().chars().next()?;
        let renamed_from = if matches!(status, 'R' | 'C') { fields.next().map(str::to_owned) } else { None };
        Some(Change { status, path: fields.next()?.to_owned(), renamed_from })
    })
    .collect()
}
