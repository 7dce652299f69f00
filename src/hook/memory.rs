//! What the hook has said in a conversation, kept in the git folder so that it says nothing twice.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::failure::{Context, cannot_write};
use crate::parse::digest::digest;
use crate::sys::files::write_atomically;

const FOLDER: &str = "repo-audit/said";
const CONVERSATIONS_KEPT: usize = 100;

pub struct Memory {
    file: PathBuf,
    said: BTreeSet<String>,
}

impl Memory {
    pub fn open(git_folder: &Path, conversation: &str) -> Memory {
        let file = git_folder.join(FOLDER).join(digest(conversation));
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        Memory {
            said: text.lines().map(str::to_owned).collect(),
            file,
        }
    }

    /// False if it was said before.
    pub fn note(&mut self, fingerprint: &str) -> bool {
        self.said.insert(fingerprint.to_owned())
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let lines: String = self.said.iter().flat_map(|line| [line, "\n"]).collect();
        write_atomically(&self.file, lines.as_bytes()).with_context(|| cannot_write(&self.file))?;
        self.forget_old_conversations();
        Ok(())
    }

    fn forget_old_conversations(&self) {
        let entries = self
            .file
            .parent()
            .and_then(|folder| folder.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        files.sort();
        for (_, file) in files.iter().rev().skip(CONVERSATIONS_KEPT) {
            // One that stays is harmless.
            let _ = std::fs::remove_file(file);
        }
    }
}
