//! What `hook install` prints.

use super::mending::diff_line;
use super::terminal::{BOLD, PLAIN, Page};
use crate::model::{Installation, Lang};
use crate::parse::credentials::redact;

/// As a patch, edits that are still to be made come with no closing words, so that a tool can apply them.
pub fn render(installation: &Installation, lang: Lang, width: usize, as_patch: bool) -> String {
    let Installation {
        diffs,
        notes,
        written,
    } = installation;
    let mut page = Page::new(width);
    for line in diffs.iter().flat_map(|diff| diff.lines()) {
        diff_line(&mut page, &redact(line));
    }
    if as_patch && !written {
        return page.out;
    }
    if !diffs.is_empty() {
        page.blank();
    }
    for note in notes {
        page.wrapped(&[], PLAIN, note.get(lang));
    }
    let closing = match (diffs.is_empty(), written) {
        (true, _) => lang.pick(
            "The hook and the skill are already in place.",
            "钩子和技能都已就位。",
        ),
        (false, true) => lang.pick(
            "Written. Commit it; the hook needs repo-audit on each person's PATH.",
            "已写入，请提交。钩子要求每个人的 PATH 里都有 repo-audit。",
        ),
        (false, false) => lang.pick(
            "Nothing is written yet. Add `--write` to apply it.",
            "尚未写入。加上 `--write` 即可应用。",
        ),
    };
    page.wrapped(&[], BOLD, closing);
    page.out
}
