//! Changes to files, gathered before anything is written.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::model::Text;
use crate::model::failure::{Context, cannot_read};
use crate::parse::markdown::{Kind, Markdown};
use crate::parse::path;
use crate::scanner::decode::{Saved, decode_exactly};
use crate::scanner::{MAX_FILE_BYTES, Repo, role};

/// One file's whole new content. Lines end in `\n` until it is saved.
pub struct Edit {
    pub path: String,
    /// `None` for a new file.
    pub before: Option<String>,
    pub after: String,
}

impl Edit {
    /// The bytes to write, in the encoding of `existing`. Lines that it already had keep their own line ends.
    pub fn bytes(&self, existing: Option<&[u8]>) -> anyhow::Result<Vec<u8>> {
        let (old, saved) = existing
            .and_then(decode_exactly)
            .unwrap_or((Default::default(), Saved::default()));
        let is_lossless = existing.is_none_or(|bytes| saved.encode(&old).as_deref() == Some(bytes));
        anyhow::ensure!(
            is_lossless,
            msg!(
                "{file}: it holds bytes that are not text, which an edit would lose",
                "{file}：其中有非文本字节，修改会丢失它们",
                file = Text::same(&self.path)
            )
        );
        let line_end = if old.matches("\r\n").count() * 2 > old.matches('\n').count() {
            "\r\n"
        } else {
            "\n"
        };
        let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
        let diff = similar::TextDiff::from_lines(
            self.before.as_deref().unwrap_or(""),
            self.after.as_str(),
        );
        let kept = diff
            .iter_all_changes()
            .filter(|change| change.new_index().is_some())
            .map(|change| {
                let original = change
                    .old_index()
                    .and_then(|index| old_lines.get(index))
                    .filter(|line| line.trim_end() == change.value().trim_end());
                original.map_or_else(
                    || change.value().replace('\n', line_end),
                    |&line| line.to_owned(),
                )
            });
        saved.encode(&kept.collect::<String>()).ok_or_else(|| {
            anyhow::anyhow!(msg!(
                "{file}: its encoding cannot hold the new text",
                "{file}：它的编码无法表示新内容",
                file = Text::same(&self.path)
            ))
        })
    }

    pub fn diff(&self) -> String {
        let old_name = if self.before.is_some() {
            format!("a/{}", self.path)
        } else {
            "/dev/null".to_owned()
        };
        similar::TextDiff::from_lines(self.before.as_deref().unwrap_or(""), self.after.as_str())
            .unified_diff()
            .header(&old_name, &format!("b/{}", self.path))
            .to_string()
    }
}

/// Where to write and what, once it is certain that nothing is lost and nothing lands outside the repository.
pub fn prepare(root: &Path, edit: &Edit) -> anyhow::Result<(PathBuf, Vec<u8>)> {
    let target = root.join(&edit.path);
    let existing_part = target
        .ancestors()
        .find(|part| part.symlink_metadata().is_ok())
        .unwrap_or(&target);
    ensure!(
        existing_part
            .canonicalize()
            .is_ok_and(|real| real.starts_with(root)),
        msg!(
            "{file} leads out of the repository, so nothing was written",
            "{file} 指向仓库之外，没有写入任何内容",
            file = Text::same(&edit.path)
        )
    );
    ensure!(
        edit.before.is_some() || existing_part != target,
        msg!(
            "{file} exists but git ignores it, so nothing was written",
            "{file} 已存在但被 git 忽略，没有写入任何内容",
            file = Text::same(&edit.path)
        )
    );
    let existing = edit
        .before
        .as_ref()
        .map(|_| std::fs::read(&target))
        .transpose()
        .with_context(|| cannot_read(&edit.path))?;
    Ok((target, edit.bytes(existing.as_deref())?))
}

/// The edits so far, so that a second change to a file builds on the first.
pub struct Plan<'a> {
    pub repo: &'a Repo,
    pub edits: Vec<Edit>,
    /// Files that were left alone because git ignores them, so that nobody else would get the change.
    pub ignored: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(repo: &'a Repo) -> Plan<'a> {
        Plan {
            repo,
            edits: Vec::new(),
            ignored: Vec::new(),
        }
    }

    /// Changes a file's text, or creates the file. One that exists and cannot be read is left alone.
    pub fn change(&mut self, path: &str, change: impl FnOnce(&str) -> Option<String>) {
        let Some(path) = self
            .repo
            .real_path(path)
            .filter(|real| !self.repo.is_out_of_sight(real) && !self.repo.is_left_out(real))
        else {
            return;
        };
        if let Some(edit) = self.edits.iter_mut().find(|edit| edit.path == path) {
            edit.after = change(&edit.after).unwrap_or(edit.after.clone());
            return;
        }
        let before = self
            .repo
            .text(&path)
            .filter(|text| text.len() < MAX_FILE_BYTES);
        if before.is_none() && self.repo.is_ignored(&path) && !self.ignored.contains(&path) {
            self.ignored.push(path.clone());
        }
        let is_unseen = before.is_none() && self.is_taken(&path);
        let after = change(before.unwrap_or(""))
            .filter(|after| !is_unseen && after != before.unwrap_or(""));
        self.edits.extend(after.map(|after| Edit {
            before: before.map(str::to_owned),
            path,
            after,
        }));
    }

    /// On Windows and macOS, a name in another letter case is the same file.
    fn is_taken(&self, file: &str) -> bool {
        let mut namesakes = self.repo.named(path::name(file));
        self.repo.exists(file)
            || self.repo.is_ignored(file)
            || namesakes.any(|known| known.eq_ignore_ascii_case(file) && self.repo.exists(known))
    }

    /// Adds a block after a blank line, unless the file already holds it or would swallow it.
    pub fn append(&mut self, path: &str, block: &str) {
        self.change(path, |text| {
            if role::is_prose(path) && ends_unclosed(text) {
                return None;
            }
            let gap = match text {
                "" => "",
                _ if text.ends_with("\n\n") => "",
                _ if text.ends_with('\n') => "\n",
                _ => "\n\n",
            };
            (!text.contains(block.trim())).then(|| format!("{text}{gap}{}\n", block.trim_end()))
        });
    }

    pub fn append_line(&mut self, path: &str, line: &str) {
        self.change(path, |text| {
            let gap = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            text.lines()
                .all(|known| known.trim() != line)
                .then(|| format!("{text}{gap}{line}\n"))
        });
    }
}

/// Whether a code block or a comment is still open at the end of a page.
fn ends_unclosed(page: &str) -> bool {
    let longer = Markdown::parse(&format!("{page}\n\n# End\n"));
    !longer
        .blocks
        .last()
        .is_some_and(|block| matches!(block.kind, Kind::Heading(_)))
}
