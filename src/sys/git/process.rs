//! Starts git with everything switched off that could run a program or reach the network.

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

/// Git's own first line of complaint.
pub type Failure = String;

pub(super) fn complaint(stderr: &[u8]) -> Failure {
    let said = String::from_utf8_lossy(stderr);
    said.lines().next().unwrap_or("git failed").to_owned()
}

#[derive(Clone, Debug)]
pub struct Git {
    pub(super) root: PathBuf,
}

impl Git {
    /// The nearest repository at or above `folder`.
    pub fn discover(folder: &Path) -> Option<Git> {
        folder
            .ancestors()
            .find(|root| root.join(".git").exists())
            .map(|root| Git {
                root: root.to_owned(),
            })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn run(&self, args: &[&str], input: &str) -> Result<String, Failure> {
        let bytes = self.run_for_bytes(args, input)?;
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }

    pub(super) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        // On Windows a canonical path starts with `\\?\`, which not every program takes for a folder.
        command
            .arg("-C")
            .arg(dunce::simplified(&self.root))
            // A clone does not bring what `git replace` has set, and must get the same answer.
            .args(["--no-pager", "--literal-pathspecs", "--no-replace-objects"]);
        command
            .args(HARDENING.iter().flat_map(|setting| ["-c", setting]))
            .args(args);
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
        command
    }

    pub(super) fn run_for_bytes(&self, args: &[&str], input: &str) -> Result<Vec<u8>, Failure> {
        let mut command = self.command(args);
        command.stdin(if input.is_empty() {
            Stdio::null()
        } else {
            Stdio::piped()
        });
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| format!("git: {error}"))?;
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
        Err(complaint(&output.stderr))
    }

    fn holds_current_folder(&self) -> bool {
        let current = std::env::current_dir()
            .and_then(|folder| folder.canonicalize())
            .ok();
        current
            .and_then(|folder| Git::discover(&folder))
            .is_some_and(|git| git.root == self.root)
    }
}
