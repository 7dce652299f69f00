//! What the repository's own `.gitignore` files cover. A person's global rules do not count.

use std::sync::Arc;

use super::repo::Repo;
use super::skipped::Limit;
use crate::model::Label;
use crate::parse::ignore_file::Rules;
use crate::parse::path;

const WILDCARD_RULES: Limit = (
    2_000,
    Label::new("ignore rules with wildcards", "条带通配符的忽略规则"),
);

impl Repo {
    /// Whether git would ignore this path, as a file or as a folder.
    pub fn is_ignored(&self, path: &str) -> bool {
        let verdict = |folder: &str| {
            self.ignore_rules(folder)?
                .ignores(path::below(path, folder)?)
        };
        !path.starts_with('/')
            && path::ancestors(path::parent(path))
                .find_map(verdict)
                .unwrap_or(false)
    }

    fn is_utf16(&self, path: &str) -> bool {
        let mut buffer = Vec::new();
        let bytes = self
            .real_file(path)
            .and_then(|file| self.bytes(file, &mut buffer).ok());
        matches!(bytes, Some([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]))
    }

    fn ignore_rules(&self, folder: &str) -> Option<Arc<Rules>> {
        let file = path::child(folder, ".gitignore");
        let text = self.text(&file)?;
        let compile = || {
            if self.is_utf16(&file) {
                self.skip(
                    &file,
                    msg!(
                        "it is saved as UTF-16, from which git reads no rule; save it as UTF-8",
                        "文件保存为 UTF-16，git 读不出任何规则；请另存为 UTF-8"
                    ),
                );
                return None;
            }
            let wildcards = text
                .lines()
                .filter(|line| line.contains(['*', '?', '[']))
                .count();
            // With its rules unknown, any path may be ignored.
            let text = if self.is_within_limit(&file, wildcards, WILDCARD_RULES) {
                text
            } else {
                "*"
            };
            Some(Arc::new(Rules::parse(text)))
        };
        self.ignores
            .lock()
            .ok()?
            .entry(folder.to_owned())
            .or_insert_with(compile)
            .clone()
    }
}
