//! What `fix` prints.

use super::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED};
use crate::model::{Area, Lang, Mending, Text};
use crate::parse::credentials::redact;

/// As a patch, edits that are still to be made come with no closing words, so that a tool can apply them.
pub fn render(mending: &Mending, lang: Lang, width: usize, as_patch: bool) -> String {
    let mut page = Page::new(width);
    match mending {
        Mending::NothingToFix => {
            page.line(&[(PLAIN, lang.pick("Nothing to fix.", "没有需要修复的内容。"))])
        }
        Mending::NeedsAPerson(_, reasons) if !reasons.is_empty() => {
            for reason in reasons {
                page.wrapped(&[], BOLD, reason.get(lang));
            }
        }
        Mending::NeedsAPerson(fix, _) => {
            let heading = msg!(
                "{area}: nothing more can be derived. This needs a person:",
                "{area}：没有可以自动推导的修改，需要人来处理：",
                area = fix.area.name()
            );
            page.wrapped(&[], BOLD, heading.get(lang));
            page.advice("  ", fix.summary.get(lang));
        }
        Mending::Edits {
            area,
            diffs,
            before,
            after,
            written,
            cautions,
        } => {
            for line in diffs.iter().flat_map(|diff| diff.lines()) {
                diff_line(&mut page, &redact(line));
            }
            if *written || !as_patch {
                page.blank();
                for caution in cautions {
                    page.wrapped(&[], PLAIN, caution.get(lang));
                }
                page.wrapped(
                    &[],
                    BOLD,
                    closing_words(*area, *before, *after, *written).get(lang),
                );
            }
        }
    }
    page.out
}

pub(super) fn diff_line(page: &mut Page, line: &str) {
    let styles = [
        ("+++", BOLD),
        ("---", BOLD),
        ("@@", CYAN),
        ("+", GREEN),
        ("-", RED),
    ];
    let marked = styles.into_iter().find(|(mark, _)| line.starts_with(mark));
    page.line(&[(marked.map_or(DIM, |(_, style)| style), line)]);
}

fn closing_words(area: Area, before: u8, after: u8, written: bool) -> Text {
    let id = area.id();
    if written {
        msg!(
            "Written. {area}: {before} -> {after}. Read the diff, and fill in any TODO.",
            "已写入。{area}：{before} -> {after}。请检查改动，并补全 TODO。",
            area = area.name()
        )
    } else {
        msg!(
            "{area}: {before} -> {after}. Apply it with `repo-audit fix --area {id} --write`.",
            "{area}：{before} -> {after}。执行 `repo-audit fix --area {id} --write` 即可应用。",
            area = area.name()
        )
    }
}

/// What `baseline` says when it is done.
pub fn accepted(count: usize, file: &std::path::Path) -> Text {
    let file = file.strip_prefix("./").unwrap_or(file).display();
    msg!(
        "Accepted {count} finding(s) in {file}. Commit it; later audits report only what is new.\n",
        "已把 {count} 条问题记入 {file}。提交它之后，审计只报告新出现的问题。\n"
    )
}
