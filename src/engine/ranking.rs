//! Where an agent would first get stuck, and which fix comes first.

use std::cmp::Reverse;

use crate::model::{
    Area, AreaResult, Finding, Fix, Lang, Report, Severity, State, Step, Symptom, Text,
};

const MAX_EXAMPLES: usize = 3;
const MAX_BLOCKS: usize = 5;

/// Why an area's fix is wanted, most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Error,
    /// Context, commands or tests are not in place.
    Basics,
    UnguardedWords,
    FaultOnALine,
    /// Something that is in place lacks a part.
    Gap,
    FaultInAFile,
    Absence,
    Notes,
}

fn need(report: &Report, result: &AreaResult) -> Need {
    let own = || {
        report
            .findings
            .iter()
            .filter(|finding| finding.area == result.area)
    };
    let warnings = || own().filter(|finding| finding.severity == Severity::Warning);
    let is_paperwork = matches!(result.area, Area::Task | Area::Delivery);
    match (result.area, result.state) {
        _ if report.has_error_in(result.area) => Need::Error,
        (Area::Context | Area::Entry | Area::Feedback, State::Missing | State::WordsOnly) => {
            Need::Basics
        }
        (Area::Boundary, State::WordsOnly) => Need::UnguardedWords,
        _ if warnings().any(has_line) => Need::FaultOnALine,
        (_, State::InPlace) if !is_paperwork && warnings().next().is_some() => Need::Gap,
        (_, State::Missing) => Need::Absence,
        _ if own().any(|finding| finding.place.is_some()) => Need::FaultInAFile,
        _ => Need::Notes,
    }
}

fn has_line(finding: &Finding) -> bool {
    finding
        .place
        .as_ref()
        .is_some_and(|place| place.line.is_some())
}

/// The areas that have a finding, in the order in which to mend them.
fn ranked(report: &Report) -> Vec<&AreaResult> {
    let has_finding = |result: &&AreaResult| {
        report
            .findings
            .iter()
            .any(|finding| finding.area == result.area)
    };
    let mut areas: Vec<&AreaResult> = report.areas.iter().filter(has_finding).collect();
    // The agent is handed its task, so among equals that area comes last.
    areas.sort_by_cached_key(|result| {
        (
            need(report, result),
            result.area == Area::Task,
            result.state,
            result.area,
        )
    });
    areas
}

/// The step of the most needed fix, if what that mends would stop an agent.
pub fn first_stuck(report: &Report) -> Option<(Step, Area)> {
    let first = *ranked(report).first()?;
    let is_lacking = first.state <= State::WordsOnly && first.area != Area::Task;
    let step = match first.area {
        Area::Task | Area::Context => Step::Understand,
        Area::Boundary => Step::Modify,
        // Tests that exist let an agent verify; only tests that can fail, and count, let it correct itself.
        Area::Feedback if first.state != State::Missing => Step::Correct,
        Area::Entry | Area::Feedback => Step::Verify,
        Area::Delivery => Step::Deliver,
    };
    (is_lacking || report.has_error_in(first.area)).then_some((step, first.area))
}

pub fn fixes(report: &Report, symptom: Option<Symptom>) -> Vec<Fix> {
    let mut areas = ranked(report);
    areas.sort_by_key(|result| Some(result.area.symptom()) != symptom);
    areas
        .into_iter()
        .filter_map(|result| fix(report, result))
        .collect()
}

/// The fix of the area's gravest finding; among equals, of the rule that costs the most points.
/// Once the area is in place, a fault on a line comes before one that has none.
fn fix(report: &Report, &AreaResult { area, state, .. }: &AreaResult) -> Option<Fix> {
    let mut own: Vec<&Finding> = report
        .findings
        .iter()
        .filter(|finding| finding.area == area)
        .collect();
    own.sort_by_key(|finding| {
        (
            finding.severity,
            state == State::InPlace && !has_line(finding),
            Reverse(finding.rule_cost),
            finding.rule,
        )
    });
    let first = own.first()?;
    let mut rules: Vec<&'static str> = Vec::new();
    for finding in &own {
        if !rules.contains(&finding.rule) {
            rules.push(finding.rule);
        }
    }
    let alike: Vec<_> = own[1..]
        .iter()
        .filter(|finding| finding.rule == first.rule)
        .filter_map(|finding| finding.place.as_ref())
        .collect();
    let examples = Text::list(
        alike
            .iter()
            .take(MAX_EXAMPLES - 1)
            .map(|place| Text::same(place.to_string())),
    );
    let also = match alike.len() {
        0 => Text::default(),
        count if count < MAX_EXAMPLES => {
            msg!(
                " The same goes for {examples}.",
                "同样的问题还有 {examples}。",
                examples = examples
            )
        }
        count => msg!(
            " There are {count} more, such as {examples}.",
            "同类问题还有 {count} 处，如 {examples}。",
            examples = examples
        ),
    };
    // Findings that ask for lines in the same place are mended in one go.
    let summary = |lang: Lang| {
        let Some((instruction, _)) = first.fix.get(lang).split_once('\n') else {
            return format!("{}{}", first.fix.get(lang), also.get(lang));
        };
        let mut blocks: Vec<&str> = Vec::new();
        for (_, block) in own
            .iter()
            .filter_map(|finding| finding.fix.get(lang).split_once('\n'))
            .filter(|(other, _)| *other == instruction)
        {
            blocks.extend((!blocks.contains(&block) && blocks.len() < MAX_BLOCKS).then_some(block));
        }
        format!("{instruction}\n{}", blocks.join("\n"))
    };
    Some(Fix {
        area,
        summary: Text {
            en: summary(Lang::En),
            zh: summary(Lang::Zh),
        },
        rules,
    })
}
