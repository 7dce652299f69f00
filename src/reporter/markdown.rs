//! A summary for a job page or a pull request comment.

use super::inert::{command_guard, inert, inert_line};
use super::view::View;
use super::{folding, parts, phrases};
use crate::model::{Finding, Lang, Report, Severity};

/// A comment on GitHub holds 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// Repository text as Markdown that renders as itself: no HTML, link, mention or table break.
pub fn escaped(text: &str) -> String {
    let text = inert(text);
    let pieces: Vec<&str> = text.split('`').collect();
    let piece = |(index, piece): (usize, &&str)| {
        let is_between_ticks = index % 2 == 1 && index + 1 < pieces.len();
        let is_safe_as_code = !piece.is_empty() && !piece.contains(['|', '\\', '<']);
        if is_between_ticks && is_safe_as_code {
            format!("`{piece}`")
        } else {
            unlinked(&piece.chars().map(escaped_char).collect::<String>())
        }
    };
    pieces.iter().enumerate().map(piece).collect()
}

/// A zero-width space keeps an address from becoming a link.
fn unlinked(text: &str) -> String {
    text.replace("://", ":&#8203;//")
        .replace("www.", "www&#8203;.")
}

fn escaped_char(c: char) -> String {
    match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        // A zero-width space keeps these from becoming mentions and links.
        '@' | '#' => format!("{c}&#8203;"),
        '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '>' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    }
}

pub fn table<S: AsRef<str>>(rows: &[Vec<S>]) -> String {
    let line = |row: &Vec<S>| {
        format!(
            "| {} |\n",
            row.iter()
                .map(|cell| escaped(cell.as_ref()))
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    let Some((header, body)) = rows.split_first() else {
        return String::new();
    };
    format!(
        "{}|{}\n{}\n",
        line(header),
        "---|".repeat(header.len()),
        body.iter().map(line).collect::<String>()
    )
}

/// Indented, because no text can end an indented block early.
fn advice(text: &str) -> String {
    let mut lines = text.lines();
    let prose = escaped(lines.next().unwrap_or(""));
    let prose = format!("{}{prose}", command_guard(&prose));
    let pasted: String = lines
        .map(|line| format!("    {}\n", inert_line(line)))
        .collect();
    if pasted.is_empty() {
        format!("{prose}\n\n")
    } else {
        format!("{prose}\n\n{pasted}\n")
    }
}

pub fn render(report: &Report, view: View) -> String {
    let lang = view.lang;
    let score = report.score.map_or(String::new(), |score| {
        format!(": {score}/100 ({})", phrases::basis(report).get(lang))
    });
    let mut out = format!(
        "## repo-audit {}{score}\n\n**{}**",
        escaped(&report.name),
        phrases::verdict(report).get(lang)
    );
    let notes = [
        phrases::stuck(report),
        phrases::context_cost(report),
        phrases::hidden(report),
        phrases::fixed_entries(report, 10),
    ];
    out.extend(
        notes
            .into_iter()
            .flatten()
            .map(|note| format!(" {}", escaped(note.get(lang)))),
    );
    out.push_str("\n\n");
    let header = lang
        .pick(
            ["Area", "State", "Score", "Why"],
            ["方面", "状态", "得分", "原因"],
        )
        .map(str::to_owned)
        .to_vec();
    let areas = report.areas.iter().map(|area| {
        vec![
            area.area.name().get(lang).to_owned(),
            area.state.name().get(lang).to_owned(),
            phrases::score(area.state, area.score),
            area.reason.get(lang).to_owned(),
        ]
    });
    if !report.areas.is_empty() {
        out += &table(&std::iter::once(header).chain(areas).collect::<Vec<_>>());
    }
    out += &table(&parts::rows(&report.parts, lang));
    if !report.actions.is_empty() {
        out += &table(&phrases::action_rows(report, lang));
        out += phrases::ACTION_LEGEND.get(lang);
        out += "\n\n";
    }
    if report.measured.is_some() {
        out += &table(&phrases::measured_table(report, lang));
    }
    for (index, fix) in report
        .fixes
        .iter()
        .take(if view.all { usize::MAX } else { 3 })
        .enumerate()
    {
        out.push_str(&format!(
            "### {}. {}\n\n{}",
            index + 1,
            fix.area.symptom().complaint().get(lang),
            advice(fix.summary.get(lang))
        ));
    }
    let (errors, others): (Vec<&Finding>, Vec<&Finding>) = report
        .findings
        .iter()
        .partition(|finding| finding.severity == Severity::Error);
    if !errors.is_empty() {
        out.push_str(lang.pick("### Errors\n\n", "### 错误\n\n"));
        list(
            &mut out,
            errors.iter().map(|finding| item(finding, lang)).collect(),
            lang,
        );
    }
    let skipped = report.skipped.iter().map(|skipped| {
        format!(
            "- {}: {}\n",
            escaped(&skipped.path),
            escaped(skipped.reason.get(lang))
        )
    });
    let folded = [
        (
            lang.pick("Warnings and notes", "警告和提示"),
            if view.all {
                others.iter().map(|finding| item(finding, lang)).collect()
            } else {
                folding::folded(others)
                    .iter()
                    .map(|folded| folded_item(folded, lang))
                    .collect::<Vec<_>>()
            },
        ),
        (lang.pick("Skipped", "未判断"), skipped.collect()),
    ];
    for (title, items) in folded.into_iter().filter(|(_, items)| !items.is_empty()) {
        out.push_str(&format!(
            "<details><summary>{title} ({})</summary>\n\n",
            items.len()
        ));
        list(&mut out, items, lang);
        out.push_str("</details>\n\n");
    }
    out.trim_end().to_owned() + "\n"
}

fn item(finding: &Finding, lang: Lang) -> String {
    let place = finding.place.as_ref().map_or(String::new(), |place| {
        format!("**{}** ", escaped(&place.to_string()))
    });
    format!(
        "- {place}{} (`{}`, {})\n",
        escaped(finding.message.get(lang).lines().next().unwrap_or("")),
        finding.rule,
        finding.evidence.name().get(lang)
    )
}

fn folded_item(folded: &folding::Item, lang: Lang) -> String {
    let first = item(folded.first, lang);
    if folded.alike.is_empty() {
        first
    } else {
        format!("{} **{}**\n", first.trim_end(), folded.more().get(lang))
    }
}

fn list(out: &mut String, items: Vec<String>, lang: Lang) {
    for (index, item) in items.iter().enumerate() {
        if out.len() + item.len() > MAX_BYTES {
            let left = items.len() - index;
            out.push_str(
                msg!(
                    "- … and {left} more; `--format json` has them all.\n",
                    "- ……还有 {left} 条；`--format json` 里有全部内容。\n"
                )
                .get(lang),
            );
            break;
        }
        out.push_str(item);
    }
    out.push('\n');
}

#[cfg(test)]
mod tests {
    use super::escaped;

    #[test]
    fn only_a_closed_code_span_is_left_as_it_is() {
        assert_eq!(escaped("`*a*` and `*b*"), "`*a*` and \\*b\\*");
    }
}
