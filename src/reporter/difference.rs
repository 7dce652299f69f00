//! Two stored reports side by side: their scores, and the findings that came and went.

use std::collections::HashSet;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::json::{SCHEMA_VERSION, pretty};
use super::markdown::{escaped, table};
use super::terminal::{BOLD, DIM, GREEN, PLAIN, Page, RED, padded, widest};
use super::view::{Format, View};
use crate::model::{Area, Label, Lang, Severity, Text};

/// Of those that came, and of those that went, unless everything is asked for.
const MAX_LISTED: usize = 20;
const OTHER_VERSIONS: Label = Label::new(
    "The reports come from different versions of repo-audit, which may explain some of this.",
    "两份报告来自不同版本的 repo-audit，部分差异可能由此而来。",
);

/// What is needed of a JSON report, from this release or an earlier one.
#[derive(Deserialize)]
pub struct Stored {
    schema_version: u32,
    tool_version: Option<String>,
    commit: Option<String>,
    score: Option<u8>,
    #[serde(default)]
    areas: Vec<StoredArea>,
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredArea {
    id: Area,
    state: String,
    score: u8,
}

#[derive(Deserialize, Serialize)]
struct StoredFinding {
    rule: String,
    severity: Severity,
    path: Option<String>,
    line: Option<usize>,
    message: String,
    fingerprint: String,
}

impl Stored {
    pub fn parse(text: &str) -> anyhow::Result<Stored> {
        let stored: Stored = serde_json::from_str(text)?;
        let version = stored.schema_version;
        ensure!(
            version == SCHEMA_VERSION,
            msg!(
                "its schema_version is {version}, and this release reads {SCHEMA_VERSION}",
                "它的 schema_version 是 {version}，而本版本只能读取 {SCHEMA_VERSION}"
            )
        );
        Ok(stored)
    }

    fn score_of(&self, area: Area) -> Option<u8> {
        let result = self.areas.iter().find(|result| result.id == area)?;
        (result.state != "not-applicable").then_some(result.score)
    }

    fn findings_not_in(&self, other: &Stored) -> Vec<&StoredFinding> {
        let known: HashSet<&str> = other
            .findings
            .iter()
            .map(|finding| finding.fingerprint.as_str())
            .collect();
        self.findings
            .iter()
            .filter(|finding| !known.contains(finding.fingerprint.as_str()))
            .collect()
    }
}

impl StoredFinding {
    fn described(&self, lang: Lang) -> String {
        let place = match (&self.path, self.line) {
            (Some(path), Some(line)) => format!(" {path}:{line}"),
            (Some(path), None) => format!(" {path}"),
            (None, _) => String::new(),
        };
        let message = self.message.lines().next().unwrap_or("");
        format!(
            "{} {}{place}: {message}",
            self.severity.name().get(lang),
            self.rule
        )
    }
}

pub fn render(before: &Stored, after: &Stored, view: View) -> anyhow::Result<String> {
    let (came, went) = (after.findings_not_in(before), before.findings_not_in(after));
    let (new, gone) = (came.len(), went.len());
    let lists = [
        (msg!("Came: {new}", "新增：{new}"), listed(&came, view)),
        (msg!("Went: {gone}", "消失：{gone}"), listed(&went, view)),
    ];
    let rows = scores(before, after, view.lang);
    let caution =
        (before.tool_version != after.tool_version).then(|| OTHER_VERSIONS.get(view.lang));
    Ok(match view.format {
        Format::Text => text(&rows, &lists, caution, view),
        Format::Markdown => markdown(&rows, &lists, caution, view.lang),
        Format::Json => {
            let side = |report: &Stored| json!({"score": report.score, "commit": report.commit, "tool_version": report.tool_version});
            let areas = Area::ALL.map(|area| json!({"id": area, "before": before.score_of(area), "after": after.score_of(area)}));
            pretty(
                &json!({"schema_version": SCHEMA_VERSION, "before": side(before), "after": side(after), "areas": areas, "came": came, "went": went}),
            )?
        }
        _ => bail!(msg!(
            "compare writes text, markdown or json",
            "compare 只能输出 text、markdown 或 json"
        )),
    })
}

fn listed(findings: &[&StoredFinding], view: View) -> Vec<String> {
    let most = if view.all { usize::MAX } else { MAX_LISTED };
    let mut lines: Vec<String> = findings
        .iter()
        .take(most)
        .map(|finding| finding.described(view.lang))
        .collect();
    let left = findings.len() - lines.len();
    if left > 0 {
        lines.push(
            msg!(
                "and {left} more; --all shows them",
                "另有 {left} 条；--all 可查看全部"
            )
            .get(view.lang)
            .to_owned(),
        );
    }
    lines
}

/// A header, the total, and each area.
fn scores(before: &Stored, after: &Stored, lang: Lang) -> Vec<Vec<String>> {
    let title =
        |word: &str, report: &Stored| match report.commit.as_deref().and_then(|id| id.get(..7)) {
            Some(commit) => format!("{word} ({commit})"),
            None => word.to_owned(),
        };
    let row = |name: &str, old: Option<u8>, new: Option<u8>| {
        let shown = |score: Option<u8>| score.map_or("-".to_owned(), |score| score.to_string());
        let change = match (old, new) {
            (Some(old), Some(new)) if old != new => {
                format!("{:+}", i16::from(new) - i16::from(old))
            }
            _ => String::new(),
        };
        vec![name.to_owned(), shown(old), shown(new), change]
    };
    let mut rows = vec![
        vec![
            String::new(),
            title(lang.pick("before", "之前"), before),
            title(lang.pick("after", "之后"), after),
            String::new(),
        ],
        row(lang.pick("Score", "总分"), before.score, after.score),
    ];
    rows.extend(Area::ALL.map(|area| {
        row(
            area.name().get(lang),
            before.score_of(area),
            after.score_of(area),
        )
    }));
    rows
}

fn text(
    rows: &[Vec<String>],
    lists: &[(Text, Vec<String>)],
    caution: Option<&str>,
    view: View,
) -> String {
    let mut page = Page::new(view.width);
    let width = |column: usize| widest(rows.iter().map(|row| &row[column])) + 2;
    for (index, row) in rows.iter().enumerate() {
        let cells: String = (0..3)
            .map(|column| padded(&row[column], width(column)))
            .collect();
        let style = match index {
            0 => DIM,
            1 => BOLD,
            _ => PLAIN,
        };
        let cells = if row[3].is_empty() {
            cells.trim_end()
        } else {
            &cells
        };
        page.line(&[
            (style, cells),
            (if row[3].starts_with('-') { RED } else { GREEN }, &row[3]),
        ]);
    }
    for (title, lines) in lists {
        page.blank();
        page.line(&[(BOLD, title.get(view.lang))]);
        for line in lines {
            page.wrapped(&[(PLAIN, "  - ")], PLAIN, line);
        }
    }
    if let Some(caution) = caution {
        page.blank();
        page.wrapped(&[], DIM, caution);
    }
    page.out
}

fn markdown(
    rows: &[Vec<String>],
    lists: &[(Text, Vec<String>)],
    caution: Option<&str>,
    lang: Lang,
) -> String {
    let mut out = table(rows);
    for (title, lines) in lists {
        out += &format!("### {}\n\n", title.get(lang));
        out.extend(lines.iter().map(|line| format!("- {}\n", escaped(line))));
        out.push('\n');
    }
    (out + caution.unwrap_or("")).trim_end().to_owned() + "\n"
}
