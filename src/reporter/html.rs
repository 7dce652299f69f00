//! One self-contained page that works offline. The template escapes everything that it is given.

use askama::Template;

use super::inert::{inert, inert_line};
use super::{folding, phrases};
use crate::model::{Area, Lang, Report, Severity, State, Step, Text};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    lang: Lang,
    report: Option<&'a Report>,
    /// Several repositories side by side, when there is no single report.
    comparison: &'a [Vec<String>],
}

pub fn render(
    comparison: &[Vec<String>],
    report: Option<&Report>,
    lang: Lang,
) -> anyhow::Result<String> {
    Ok(Page {
        lang,
        report,
        comparison,
    }
    .render()?
        + "\n")
}

impl Page<'_> {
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
