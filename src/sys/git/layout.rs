//! Where git keeps a checkout's objects and index, and which commit is checked out.

use std::path::{Path, PathBuf};

use super::packs::Id;
use super::process::{Failure, Git};

const DEFAULT_BRANCH: &str = "refs/remotes/origin/HEAD";

/// Git leaves out the last two answers if it has none.
const QUESTION: [&str; 12] = [
    "rev-parse",
    "--git-path",
    "objects",
    "--git-path",
    "index",
    "--git-path",
    "shallow",
    "--show-object-format",
    "--revs-only",
    "HEAD",
    "--symbolic-full-name",
    DEFAULT_BRANCH,
];

/// The starts of git's variables that are about people and remotes. Any other may move or guard the repository.
const HARMLESS_VARIABLES: [&str; 9] = [
    "GIT_ASKPASS",
    "GIT_AUTHOR_",
    "GIT_COMMITTER_",
    "GIT_CONFIG_",
    "GIT_EDITOR",
    "GIT_PAGER",
    "GIT_SSH",
    "GIT_SSL_",
    "GIT_TERMINAL_PROMPT",
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub objects: PathBuf,
    pub index: PathBuf,
    pub shallow: PathBuf,
    pub hash: gix_hash::Kind,
    pub head: Option<Id>,
    pub default_branch: Option<String>,
}

impl Layout {
    /// To start git takes as long as a small audit's rules, so it is asked only about a checkout that is unusual.
    pub fn of(git: &Git) -> Result<Layout, Failure> {
        let usual = is_environment_usual().then(|| Layout::usual(&git.root.join(".git")));
        usual.flatten().map_or_else(|| Layout::asked(git), Ok)
    }

    /// A plain clone that the user owns, with a commit, and with its refs in files.
    fn usual(folder: &Path) -> Option<Layout> {
        let is_plain = is_own_folder(folder) && !folder.join("commondir").exists();
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).ok();
        let head = read("HEAD").filter(|_| is_plain)?;
        let packed = |name: &str| {
            let refs = read("packed-refs")?;
            let end = memchr::memmem::find(refs.as_bytes(), format!(" {name}\n").as_bytes())?;
            refs[..end].rsplit('\n').next().map(str::to_owned)
        };
        let head = match head.strip_prefix("ref: ").map(str::trim_end) {
            Some(name) if !name.starts_with("refs/heads/") || name.contains("..") => return None,
            Some(name) => read(name).or_else(|| packed(name))?,
            None => head,
        };
        let head = Id::from_hex(head.trim_end().as_bytes()).ok()?;
        let default = read(DEFAULT_BRANCH);
        Some(Layout {
            objects: folder.join("objects"),
            index: folder.join("index"),
            shallow: folder.join("shallow"),
            hash: head.kind(),
            head: Some(head),
            default_branch: default.and_then(|text| branch_of_origin(text.strip_prefix("ref: ")?)),
        })
    }

    fn asked(git: &Git) -> Result<Layout, Failure> {
        let answer = git.run(&QUESTION, "")?;
        let lines: Vec<&str> = answer.lines().collect();
        let unexpected = || format!("git rev-parse: {}", lines.join(" "));
        let [objects, index, shallow, hash, refs @ ..] = &lines[..] else {
            return Err(unexpected());
        };
        Ok(Layout {
            objects: git.root.join(objects),
            index: git.root.join(index),
            shallow: git.root.join(shallow),
            hash: hash.parse().map_err(|_| unexpected())?,
            head: refs.first().and_then(|head| head.parse().ok()),
            default_branch: refs.last().and_then(|name| branch_of_origin(name)),
        })
    }
}

fn branch_of_origin(name: &str) -> Option<String> {
    let branch = name.trim_end().strip_prefix("refs/remotes/origin/")?;
    Some(branch.to_owned())
}

fn is_environment_usual() -> bool {
    std::env::vars_os().all(|(name, _)| {
        let name = name.to_string_lossy();
        !name.starts_with("GIT_")
            || HARMLESS_VARIABLES
                .iter()
                .any(|start| name.starts_with(start))
    })
}

/// Git refuses a repository of another owner, unless its settings allow that.
#[cfg(unix)]
fn is_own_folder(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    folder.ancestors().take(2).all(|folder| {
        let found = folder.symlink_metadata();
        found.is_ok_and(|found| found.is_dir() && found.uid() == user)
    })
}

/// Only git can tell.
#[cfg(not(unix))]
fn is_own_folder(_: &Path) -> bool {
    false
}
