//! Ranks the fixes, and decides whether the report passes.

use super::options::{FailOn, Gate};
use super::ranking;
use crate::checkers::rules;
use crate::model::{Measurements, Report, Severity};

/// Ranks the fixes and decides the gate, from the findings that are left.
pub fn conclude(report: &mut Report, gate: Gate) {
    report.fixes = ranking::fixes(report, gate.symptom);
    report.stuck = ranking::first_stuck(report);
    report.rules = rules()
        .filter(|rule| {
            report
                .findings
                .iter()
                .any(|finding| finding.rule == rule.id)
        })
        .map(|rule| rule.info())
        .collect();
    let worst = report.gating().map(|finding| finding.severity).min();
    let is_clean = match gate.fail_on {
        FailOn::Error => worst != Some(Severity::Error),
        FailOn::Warning => worst.is_none_or(|worst| worst == Severity::Note),
        FailOn::Never => true,
    };
    if let Some((score, wanted)) = report
        .score
        .zip(gate.min_score)
        .filter(|(score, wanted)| score < wanted)
    {
        report.gate_note = Some(msg!(
            "the score, {score}, is below {wanted}",
            "得分 {score} 低于 {wanted}"
        ));
    }
    let caught = report
        .measured
        .as_ref()
        .and_then(Measurements::caught_percent);
    if let Some((caught, wanted)) = caught
        .zip(gate.min_caught)
        .filter(|&(caught, wanted)| caught < wanted.into())
    {
        report.gate_note = Some(msg!(
            "{caught}% of faults caught, below {wanted}%",
            "捕获了 {caught}% 的故障，低于 {wanted}%"
        ));
    }
    report.passed = is_clean && report.gate_note.is_none();
}
