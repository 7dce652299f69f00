//! What `task` and `pr` took for each part of their document.

use anstyle::Style;

use super::inert::inert;
use super::terminal::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, fitted, padded, widest};
use crate::model::{Certainty, Lang, PartReading, Taken};
use crate::parse::credentials::redact;
use crate::parse::text::clipped;

const MAX_QUOTE_CHARS: usize = 120;

fn verdict(taken: Option<&Taken>, lang: Lang) -> &'static str {
    match taken.map(|taken| taken.certainty) {
        Some(Certainty::Sure) => lang.pick("given", "已写"),
        Some(Certainty::Maybe) => lang.pick("unsure", "存疑"),
        None => lang.pick("absent", "没写"),
    }
}

fn style(taken: Option<&Taken>) -> Style {
    match taken.map(|taken| taken.certainty) {
        Some(Certainty::Sure) => GREEN,
        Some(Certainty::Maybe) => YELLOW,
        None => RED,
    }
}

fn quote(taken: Option<&Taken>) -> String {
    taken.map_or(String::new(), |taken| {
        format!("{}: {}", taken.line, clipped(&taken.text, MAX_QUOTE_CHARS))
    })
}

/// A line for each part, with a gap before each task.
pub fn show(page: &mut Page, parts: &[PartReading], lang: Lang) {
    let name_width = widest(parts.iter().map(|part| part.name.get(lang))) + 2;
    for task in parts.chunk_by(|a, b| a.task_line == b.task_line) {
        page.blank();
        for part in task {
            let best = part.statements.best();
            page.line(&[
                (PLAIN, " "),
                (PLAIN, &padded(part.name.get(lang), name_width)),
                (style(best), &padded(verdict(best, lang), 8)),
                (
                    DIM,
                    &fitted(
                        &inert(&quote(best)),
                        page.width.saturating_sub(name_width + 9),
                    ),
                ),
            ]);
        }
    }
}

/// Every statement that was taken for each part, and why.
pub fn explain(page: &mut Page, file: &str, parts: &[PartReading], lang: Lang) {
    if parts.is_empty() {
        page.line(&[(
            PLAIN,
            lang.pick(
                "That line was taken for no part.",
                "这一行没有被当作任何部分。",
            ),
        )]);
    }
    for part in parts {
        let best = part.statements.best();
        let task = part
            .task_line
            .map_or(String::new(), |line| format!("  {}:{line}", inert(file)));
        page.line(&[
            (BOLD, part.name.get(lang)),
            (PLAIN, "  "),
            (style(best), verdict(best, lang)),
            (DIM, &task),
        ]);
        for taken in &part.statements.0 {
            page.wrapped(&[(PLAIN, "  ")], PLAIN, &quote(Some(taken)));
            let certainty = match taken.certainty {
                Certainty::Sure => lang.pick("sure: ", "确定："),
                Certainty::Maybe => lang.pick("maybe: ", "可能："),
            };
            let basis = redact(taken.basis.explained().get(lang));
            page.wrapped(&[(PLAIN, "     ")], DIM, &format!("{certainty}{basis}"));
        }
    }
}

/// What `show` prints, as a table, with its header; empty if there are no parts.
pub fn rows(parts: &[PartReading], lang: Lang) -> Vec<Vec<String>> {
    if parts.is_empty() {
        return Vec::new();
    }
    let header = lang.pick(["Part", "State", "Line"], ["部分", "状态", "所在行"]);
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    for part in parts {
        let best = part.statements.best();
        rows.push(vec![
            part.name.get(lang).to_owned(),
            verdict(best, lang).to_owned(),
            quote(best),
        ]);
    }
    rows
}
