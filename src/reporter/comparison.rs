//! Several repositories in one table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::inert::inert;
use super::phrases;
use super::terminal::{BOLD, DIM, PLAIN, Page, RED, fitted, padded, state_style, widest};
use super::view::View;
use crate::model::{Area, Lang, Report, Severity, Text};

const MAX_COMMONEST: usize = 5;

pub struct Entry {
    pub path: String,
    /// The report, or why there is none.
    pub result: Result<Report, String>,
}

impl Entry {
    /// The prose of its first fix.
    pub fn first_fix(&self, lang: Lang) -> Option<&str> {
        self.result
            .as_ref()
            .ok()?
            .fixes
            .first()?
            .summary
            .get(lang)
            .lines()
            .next()
    }
}

/// Those that could not be read, then from the lowest score up.
pub fn sorted(entries: &[Entry]) -> Vec<&Entry> {
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by_key(|entry| entry.result.as_ref().ok().map(|report| report.score));
    sorted
}

/// The rules that fire in the most reports.
pub fn commonest(entries: &[&Entry]) -> Option<Text> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for report in entries
        .iter()
        .filter_map(|entry| entry.result.as_ref().ok())
    {
        let rules: BTreeSet<&str> = report.findings.iter().map(|finding| finding.rule).collect();
        for rule in rules {
            *counts.entry(rule).or_default() += 1;
        }
    }
    let mut shared: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    shared.sort_by_key(|&(_, count)| Reverse(count));
    let all = entries.len();
    let rules = shared
        .iter()
        .take(MAX_COMMONEST)
        .map(|(rule, count)| Text::same(format!("{rule} ({count}/{all})")));
    (!shared.is_empty()).then(|| {
        msg!(
            "Commonest: {rules}.",
            "最常见：{rules}。",
            rules = Text::list(rules)
        )
    })
}

/// A header, then a row for each repository. One that could not be read has only its name and the cause.
pub fn table(entries: &[&Entry], lang: Lang) -> Vec<Vec<String>> {
    let areas = Area::ALL.map(|area| lang.pick(area.id(), area.name().zh));
    let header = [lang.pick("repository", "仓库"), lang.pick("score", "总分")]
        .into_iter()
        .chain(areas)
        .chain([lang.pick("errors", "错误")]);
    let row = |entry: &&Entry| {
        let cells: Vec<String> = match &entry.result {
            Ok(report) => {
                let areas = Area::ALL.map(|area| {
                    report
                        .areas
                        .iter()
                        .find(|result| result.area == area)
                        .map_or("-".to_owned(), |result| {
                            phrases::score(result.state, result.score)
                        })
                });
                [report
                    .score
                    .map_or("-".to_owned(), |score| score.to_string())]
                .into_iter()
                .chain(areas)
                .chain([report.count(Severity::Error).to_string()])
                .collect()
            }
            Err(cause) => vec![cause.clone()],
        };
        std::iter::once(entry.path.clone()).chain(cells).collect()
    };
    std::iter::once(header.map(str::to_owned).collect())
        .chain(entries.iter().map(row))
        .collect()
}

pub fn text(entries: &[Entry], view: View) -> String {
    let entries = sorted(entries);
    let rows = table(&entries, view.lang);
    let widths: Vec<usize> = rows[0].iter().map(|title| widest([title]) + 1).collect();
    let name_width = widest(rows.iter().map(|row| inert(&row[0]))).min(
        view.width
            .saturating_sub(widths[1..].iter().sum::<usize>() + 1)
            .max(20),
    ) + 1;
    let mut page = Page::new(view.width);
    for (index, row) in rows.iter().enumerate() {
        let report = index.checked_sub(1).map(|at| &entries[at].result);
        let style = |column: usize| match report {
            None => DIM,
            Some(Err(_)) => RED,
            Some(Ok(_)) if column < 2 => BOLD,
            Some(Ok(report)) => report
                .areas
                .iter()
                .find(|result| result.area as usize + 2 == column)
                .map_or(PLAIN, |result| state_style(result.state)),
        };
        let name = inert(&row[0]);
        let name = if widest([&name]) < name_width {
            name
        } else {
            fitted(
                name.trim_end_matches('/').rsplit('/').next().unwrap_or(""),
                name_width - 1,
            )
        };
        let cells: Vec<String> = std::iter::once(padded(&name, name_width))
            .chain(
                row[1..]
                    .iter()
                    .zip(&widths[1..])
                    .map(|(cell, &width)| padded(cell, width)),
            )
            .collect();
        page.line(
            &cells
                .iter()
                .enumerate()
                .map(|(column, cell)| (style(column), cell.as_str()))
                .collect::<Vec<_>>(),
        );
    }
    page.blank();
    for entry in &entries {
        if let Some(fix) = entry.first_fix(view.lang) {
            page.line(&[(BOLD, &entry.path)]);
            page.advice("  ", fix);
        }
    }
    if let Some(commonest) = commonest(&entries) {
        page.blank();
        page.wrapped(&[], PLAIN, commonest.get(view.lang));
    }
    page.out.trim_end().to_owned() + "\n"
}

pub fn markdown(entries: &[Entry], lang: Lang) -> String {
    let entries = sorted(entries);
    let mut rows = table(&entries, lang);
    rows[0].push(lang.pick("first fix", "首要修复").to_owned());
    for (row, entry) in rows[1..].iter_mut().zip(&entries) {
        row.extend(entry.first_fix(lang).map(str::to_owned));
    }
    let out = super::markdown::table(&rows) + commonest(&entries).unwrap_or_default().get(lang);
    out.trim_end().to_owned() + "\n"
}

pub fn json(entries: &[Entry], lang: Lang) -> Value {
    let entry = |entry: &Entry| match &entry.result {
        Ok(report) => json!({"path": entry.path, "report": super::json::document(report, lang)}),
        Err(cause) => json!({"path": entry.path, "error": cause}),
    };
    let passed = entries
        .iter()
        .all(|entry| entry.result.as_ref().is_ok_and(|report| report.passed));
    json!({"schema_version": super::json::SCHEMA_VERSION, "passed": passed, "repositories": entries.iter().map(entry).collect::<Vec<_>>()})
}
