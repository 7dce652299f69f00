//! Where an agent would first get stuck, and which fix comes first.

use std::cmp::Reverse;

use crate::model::{Area, Finding, Fix, Lang, Report, Severity, State, Step, Symptom, Text};

const MAX_EXAMPLES: usize = 3;
const MAX_BLOCKS: usize = 5;

fn has_error(report: &Report, area: Area) -> bool {
    report
        .findings
        .iter()
        .any(|finding| finding.area == area && finding.severity == Severity::Error)
}

pub fn first_stuck(report: &Report) -> Option<(Step, Area)> {
    let blocks = |area: &&Area| {
        report
            .areas
            .iter()
            .any(|result| result.area == **area && result.state <= State::WordsOnly)
            || has_error(report, **area)
    };
    // Tests that exist let an agent verify; only tests that can fail, and count, let it correct itself.
    let is_later = |step: Step, area: Area| {
        step == Step::Verify
            && area == Area::Feedback
            && report
                .areas
                .iter()
                .any(|result| result.area == area && result.state != State::Missing)
    };
    Step::ALL.into_iter().find_map(|step| {
        Some((
            step,
            *step
                .areas()
                .iter()
                .filter(|&&area| !is_later(step, area))
                .find(blocks)?,
        ))
    })
}

pub fn fixes(report: &Report, symptom: Option<Symptom>) -> Vec<Fix> {
    let mut areas: Vec<_> = report.areas.iter().collect();
    areas.sort_by_key(|result| {
        let need = if has_error(report, result.area) {
            None
        } else {
            Some(result.state)
        };
        (Some(result.area.symptom()) != symptom, need, result.area)
    });
    areas
        .into_iter()
        .filter_map(|result| fix(report, result.area))
        .collect()
}

/// The fix of the area's gravest finding; among equals, of the rule that costs the most points.
fn fix(report: &Report, area: Area) -> Option<Fix> {
    let mut own: Vec<&Finding> = report
        .findings
        .iter()
        .filter(|finding| finding.area == area)
        .collect();
    own.sort_by_key(|finding| (finding.severity, Reverse(finding.rule_cost), finding.rule));
    let first = own.first()?;
    let mut rules: Vec<&'static str> = Vec::new();
    own.iter()
        .for_each(|finding| rules.extend((!rules.contains(&finding.rule)).then_some(finding.rule)));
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
