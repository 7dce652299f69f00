//! The terminal report: about one screen, unless everything is asked for.

use unicode_width::UnicodeWidthStr;

use super::inert::inert;
use super::terminal::{
    BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, fitted, padded, severity_style, state_style, widest,
};
use super::view::View;
use super::{folding, parts, phrases};
use crate::model::{Access, Area, Finding, Lang, Report, Severity, State, Subject};
use crate::parse::text::from_near;

const TOP_FIXES: usize = 3;

pub fn render(report: &Report, view: View) -> String {
    let (lang, mut page) = (view.lang, Page::new(view.width));
    if report.is_about_a_change && !view.all {
        at_the_gate(&mut page, report, lang);
        return page.out;
    }
    let shows_all = view.all || report.subject != Subject::Repository;
    heading(&mut page, report, lang);
    health(&mut page, report, lang);
    parts::show(&mut page, &report.parts, lang);
    if report.measured.is_some() {
        measured(&mut page, report, lang);
    } else {
        actions(&mut page, report, lang);
    }
    // When warnings fail the gate, they are what the reader must see.
    let fails_on_warnings =
        !report.passed && report.count(Severity::Error) == 0 && report.gate_note.is_none();
    let mildest = if fails_on_warnings || report.measured.is_some() {
        Severity::Warning
    } else {
        Severity::Error
    };
    let shown: Vec<&Finding> = if shows_all {
        report.findings.iter().collect()
    } else {
        report
            .gating()
            .filter(|finding| finding.severity <= mildest)
            .collect()
    };
    page.blank();
    // What was measured, and what one document lacks, is mended one by one.
    let folds = report.measured.is_none() && report.subject == Subject::Repository;
    let items = if folds {
        folding::folded(shown)
    } else {
        shown.into_iter().map(folding::alone).collect()
    };
    for item in items {
        finding(&mut page, item.first, lang, shows_all);
        alike(&mut page, &item, lang, shows_all);
    }
    fixes(
        &mut page,
        report,
        lang,
        if view.all { usize::MAX } else { TOP_FIXES },
    );
    footer(&mut page, report, lang, shows_all);
    page.out
}

/// What a change brings, and little else: one line if it brings nothing.
fn at_the_gate(page: &mut Page, report: &Report, lang: Lang) {
    let shown: Vec<&Finding> = report
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Note)
        .collect();
    for found in &shown {
        finding(page, found, lang, true);
    }
    let score = match (report.score_before, report.score) {
        (Some(before), Some(now)) if before != now => {
            msg!("Score {before} -> {now}. ", "得分 {before} -> {now}。")
        }
        (_, Some(now)) => msg!("Score {now}. ", "得分 {now}。"),
        (_, None) => Default::default(),
    };
    let verdict = match report.passed && report.findings.is_empty() {
        true => msg!("Nothing new in this change.", "这次改动没有带来新问题。"),
        false => phrases::verdict(report),
    };
    let style = if report.passed { GREEN } else { RED };
    page.wrapped(
        &[(DIM, "repo-audit: "), (PLAIN, score.get(lang))],
        style,
        verdict.get(lang),
    );
}

fn heading(page: &mut Page, report: &Report, lang: Lang) {
    let score = report.score.map_or(String::new(), |score| {
        format!("{} {score}/100", lang.pick("score", "得分"))
    });
    let basis = match report.score {
        Some(_) => format!("  {}", phrases::basis(report).get(lang)),
        None => String::new(),
    };
    // The end of a long name says more than its start.
    let backwards = |text: &str| text.chars().rev().collect::<String>();
    let name = backwards(&fitted(
        &backwards(&inert(&report.name)),
        page.width
            .saturating_sub(score.width() + basis.width() + 14),
    ));
    page.line(&[
        (DIM, "repo-audit  "),
        (BOLD, &name),
        (PLAIN, if score.is_empty() { "" } else { "  " }),
        (BOLD, &score),
        (DIM, &basis),
    ]);
    page.blank();
}

fn health(page: &mut Page, report: &Report, lang: Lang) {
    let name_width = widest(Area::ALL.map(|area| area.name().get(lang).to_owned())) + 1;
    let state_width = State::WordsOnly.name().get(lang).width();
    for result in &report.areas {
        let (name, state) = (
            padded(result.area.name().get(lang), name_width),
            padded(result.state.name().get(lang), state_width),
        );
        let score = format!("{:>4}  ", phrases::score(result.state, result.score));
        page.wrapped(
            &[
                (PLAIN, " "),
                (PLAIN, &name),
                (PLAIN, " "),
                (
                    if report.has_error_in(result.area) {
                        RED
                    } else {
                        state_style(result.state)
                    },
                    &state,
                ),
                (BOLD, &score),
            ],
            PLAIN,
            result.reason.get(lang),
        );
    }
    page.blank();
    phrases::stuck(report)
        .into_iter()
        .for_each(|stuck| page.wrapped(&[], BOLD, stuck.get(lang)));
    phrases::context_cost(report)
        .into_iter()
        .for_each(|cost| page.wrapped(&[], DIM, cost.get(lang)));
}

fn actions(page: &mut Page, report: &Report, lang: Lang) {
    let rows = phrases::action_rows(report, lang);
    let Some(header) = rows.first() else { return };
    page.blank();
    let widths: Vec<usize> = (0..header.len())
        .map(|column| widest(rows.iter().filter_map(|row| row.get(column))) + 2)
        .collect();
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| padded(cell, width))
            .collect();
        let style = |cell: &str| {
            if index == 0 {
                DIM
            } else if cell.trim() == Access::Allow.name().get(lang) {
                YELLOW
            } else {
                PLAIN
            }
        };
        page.line(
            &std::iter::once((PLAIN, " "))
                .chain(cells.iter().map(|cell| (style(cell), cell.as_str())))
                .collect::<Vec<_>>(),
        );
    }
    page.wrapped(&[(PLAIN, " ")], DIM, phrases::ACTION_LEGEND.get(lang));
}

fn measured(page: &mut Page, report: &Report, lang: Lang) {
    let rows = phrases::measured_rows(report);
    let width = widest(rows.iter().map(|(_, outcome, _)| outcome.get(lang))) + 2;
    page.blank();
    for (held, outcome, what) in &rows {
        page.wrapped(
            &[
                (PLAIN, " "),
                (
                    if *held { GREEN } else { YELLOW },
                    &padded(outcome.get(lang), width),
                ),
            ],
            PLAIN,
            what.get(lang),
        );
    }
}

fn finding(page: &mut Page, finding: &Finding, lang: Lang, with_fix: bool) {
    let place = finding
        .place
        .as_ref()
        .map_or(String::new(), |place| format!("{place}  "));
    let tag = format!("{} [{}]", finding.rule, finding.evidence.name().get(lang));
    page.line(&[
        (
            severity_style(finding.severity),
            finding.severity.name().get(lang),
        ),
        (PLAIN, " "),
        (BOLD, &place),
        (DIM, &tag),
    ]);
    page.advice("  ", finding.message.get(lang));
    // A message that brings its own output or diff needs no excerpt.
    if let Some(excerpt) = finding
        .excerpt
        .as_ref()
        .filter(|_| !finding.message.en.contains('\n'))
    {
        let room = page.width.saturating_sub(4);
        let shown = fitted(&from_near(&inert(excerpt), &finding.focus, room), room);
        page.line(&[(DIM, "  | "), (DIM, &shown)]);
    }
    if with_fix {
        page.advice("  ", finding.fix.get(lang));
        page.blank();
    }
}

fn alike(page: &mut Page, item: &folding::Item, lang: Lang, lists_each: bool) {
    if item.alike.is_empty() {
        return;
    }
    page.line(&[(PLAIN, "  "), (BOLD, item.more().get(lang))]);
    for other in item.alike.iter().filter(|_| lists_each) {
        let place = other
            .place
            .as_ref()
            .map_or(String::new(), |place| format!("{place}: "));
        let message = other.message.get(lang).lines().next().unwrap_or("");
        page.wrapped(&[(PLAIN, "  - ")], PLAIN, &format!("{place}{message}"));
    }
    page.blank();
}

fn fixes(page: &mut Page, report: &Report, lang: Lang, most: usize) {
    for (index, fix) in report.fixes.iter().take(most).enumerate() {
        page.blank();
        let (number, complaint, area) =
            (index + 1, fix.area.symptom().complaint(), fix.area.name());
        let title = msg!(
            "Fix {number}: \"{complaint}\"",
            "修复 {number}：“{complaint}”",
            complaint = complaint
        );
        page.line(&[
            (BOLD, title.get(lang)),
            (PLAIN, "  "),
            (DIM, area.get(lang)),
        ]);
        page.advice("  ", fix.summary.get(lang));
    }
}

fn footer(page: &mut Page, report: &Report, lang: Lang, shows_all: bool) {
    page.blank();
    for skipped in report
        .skipped
        .iter()
        .filter(|_| shows_all || report.measured.is_some())
    {
        page.wrapped(
            &[(DIM, lang.pick("skipped ", "未判断 "))],
            DIM,
            &format!("{}: {}", skipped.path, skipped.reason.get(lang)),
        );
    }
    let notes = folding::commonest(report)
        .into_iter()
        .chain(phrases::hidden(report))
        .chain(phrases::fixed_entries(
            report,
            if shows_all { usize::MAX } else { 3 },
        ));
    notes.for_each(|note| page.wrapped(&[], DIM, note.get(lang)));
    let (skipped, has_more) = (
        report.skipped.len(),
        report
            .findings
            .iter()
            .any(|finding| finding.severity != Severity::Error),
    );
    let hint = match skipped {
        _ if shows_all => Default::default(),
        _ if report.measured.is_some() => msg!(
            " --all adds what was only read.",
            "--all 可同时查看静态检查的结果。"
        ),
        0 if has_more => msg!(" --all shows them.", "--all 可查看全部。"),
        0 => Default::default(),
        _ => msg!(
            " {skipped} skipped. --all shows them.",
            "{skipped} 项未判断。--all 可查看全部。"
        ),
    };
    page.line(&[
        (
            if report.passed { GREEN } else { RED },
            phrases::verdict(report).get(lang),
        ),
        (DIM, hint.get(lang)),
    ]);
}
