//! One self-contained page that works offline. The template escapes everything that it is given.

use askama::Template;

use super::comparison::{self, Entry};
use super::inert::{inert, inert_line};
use super::{folding, phrases};
use crate::model::{Area, Lang, Report, Severity, State, Step, Text};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    lang: Lang,
    /// Each with its row in the table.
    reports: Vec<(usize, &'a Report)>,
    /// The rows of the table. Empty for a single report.
    entries: Vec<&'a Entry>,
}

pub fn render(report: &Report, lang: Lang) -> anyhow::Result<String> {
    Ok(Page {
        lang,
        reports: vec![(0, report)],
        entries: Vec::new(),
    }
    .render()?
        + "\n")
}

/// A table whose rows open their reports.
pub fn render_many(entries: &[Entry], lang: Lang) -> anyhow::Result<String> {
    let entries = comparison::sorted(entries);
    let rows = entries.iter().enumerate();
    let reports = rows
        .filter_map(|(index, &entry)| Some((index + 1, entry.result.as_ref().ok()?)))
        .collect();
    Ok(Page {
        lang,
        reports,
        entries,
    }
    .render()?
        + "\n")
}

impl Page<'_> {
    fn title(&self) -> String {
        match self.reports.first().filter(|_| self.entries.is_empty()) {
            Some((_, report)) => format!("repo-audit: {}", inert(&report.name)),
            None => "repo-audit".to_owned(),
        }
    }

    /// The table's cells, with each row's first fix.
    fn rows(&self) -> Vec<(Vec<String>, &str)> {
        let fixes = self
            .entries
            .iter()
            .map(|entry| entry.first_fix(self.lang).unwrap_or(""));
        let last_column = std::iter::once(self.say("first fix", "首要修复")).chain(fixes);
        comparison::table(&self.entries, self.lang)
            .into_iter()
            .zip(last_column)
            .collect()
    }

    fn commonest(&self) -> Text {
        comparison::commonest(&self.entries).unwrap_or_default()
    }

    fn say(&self, en: &'static str, zh: &'static str) -> &'static str {
        self.lang.pick(en, zh)
    }

    fn text<S: AsRef<str>>(&self, text: &Text<S>) -> String {
        inert(text.get(self.lang))
    }

    /// The first line in pieces, each with whether it is code.
    fn prose(&self, text: &Text) -> Vec<(bool, String)> {
        text.get(self.lang)
            .lines()
            .next()
            .unwrap_or("")
            .split('`')
            .enumerate()
            .map(|(index, piece)| (index % 2 == 1, inert(piece)))
            .collect()
    }

    /// The lines to paste.
    fn pasted(&self, text: &Text) -> String {
        text.get(self.lang)
            .lines()
            .skip(1)
            .map(inert_line)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn notes(&self, report: &Report) -> Vec<Text> {
        [
            phrases::context_cost(report),
            phrases::hidden(report),
            phrases::fixed_entries(report, 20),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// `stuck` where an agent gets stuck, `done` where all that the step needs is in place, else `later`.
    fn step_class(&self, report: &Report, step: &Step) -> &'static str {
        let holds = |&area: &Area| {
            report
                .area(area)
                .is_some_and(|result| result.state == State::InPlace)
                && !report.has_error_in(area)
        };
        match report.stuck {
            Some((stuck, _)) if stuck == *step => "stuck",
            _ if step.areas().iter().all(holds) => "done",
            _ => "later",
        }
    }

    fn items<'r>(&self, report: &'r Report) -> Vec<folding::Item<'r>> {
        folding::folded(&report.findings)
    }

    fn state_class(&self, state: &State) -> &'static str {
        ["error", "warning", "good", "muted"][*state as usize]
    }
}

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];
const AREAS: [Area; 6] = Area::ALL;
const STEPS: [Step; 5] = Step::ALL;
