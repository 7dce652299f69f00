//! A program to run, with all that it is given.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_OUTPUT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Command {
    /// The program, then its arguments.
    pub argv: Vec<OsString>,
    pub folder: PathBuf,
    /// The whole environment: nothing is inherited. A later entry overrides an earlier one.
    pub env: Vec<(OsString, OsString)>,
    pub stdin: String,
    pub timeout: Duration,
    /// For each stream. Beyond it, the start and the end are kept.
    pub max_output_bytes: usize,
}

impl Command {
    /// With an empty environment and no input.
    pub fn new<S: Into<OsString>>(
        argv: impl IntoIterator<Item = S>,
        folder: &Path,
        timeout: Duration,
    ) -> Command {
        Command {
            argv: argv.into_iter().map(Into::into).collect(),
            folder: folder.to_owned(),
            env: Vec::new(),
            stdin: String::new(),
            timeout,
            max_output_bytes: DEFAULT_OUTPUT_BYTES,
        }
    }

    pub fn shell(script: &str, folder: &Path, timeout: Duration) -> Command {
        Command::new(["/bin/sh", "-c", script], folder, timeout)
    }

    pub fn envs<K: Into<OsString>, V: Into<OsString>>(
        mut self,
        added: impl IntoIterator<Item = (K, V)>,
    ) -> Command {
        self.env.extend(
            added
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        self
    }

    pub fn stdin(self, text: &str) -> Command {
        Command {
            stdin: text.to_owned(),
            ..self
        }
    }
}
