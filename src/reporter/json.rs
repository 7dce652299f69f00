//! Version 1 of the JSON report. Keys may be added; none may change or go.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::inert::{acts_on_a_terminal, opens_log_command};
use crate::model::{
    Access, Area, Certainty, ContextCost, Evidence, Fault, Grounds, Hidden, Judged, Lang,
    PartReading, Probe, Report, Run, Severity, State, Step, Subject, Symptom,
};
use crate::parse::credentials::redact;

pub const SCHEMA_VERSION: u32 = 1;

/// A report of repo-audit.
#[derive(Serialize, JsonSchema)]
pub struct Document<'a> {
    schema_version: u32,
    /// The version of repo-audit that wrote it.
    tool_version: &'static str,
    /// The commit that was checked out; the files may have differed from it. Null without one.
    commit: Option<&'a str>,
    /// The mean of the areas that apply. Absent for `task` and `pr`.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u8>,
    /// The base's, under `--staged` and `--since` when there are findings.
    #[serde(skip_serializing_if = "Option::is_none")]
    score_before: Option<u8>,
    /// Whether the gate holds.
    passed: bool,
    areas: Vec<AreaEntry<'a>>,
    /// The step of the most needed fix, if what that mends would stop an agent.
    stuck_at: Option<Step>,
    findings: Vec<FindingEntry<'a>>,
    fixes: Vec<FixEntry<'a>>,
    skipped: Vec<SkippedEntry<'a>>,
    hidden: &'a Hidden,
    context_cost: &'a [ContextCost],
    actions: Vec<ActionEntry>,
    /// Only from `task` and `pr`: what was taken for each part.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<PartEntry<'a>>,
    /// Only from `verify`.
    #[serde(flatten)]
    measured: Option<MeasuredEntry<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct MeasuredEntry<'a> {
    runs: &'a [Run],
    faults: &'a [Fault],
    /// The share of `faults` that the tests caught, from 0 to 100.
    caught_percent: Option<usize>,
    probes: &'a [Probe],
    /// Whether the tests failed with the branch's source change taken out; null if that was not tried.
    needs_change: Option<bool>,
    /// Why too little was measured for a pass, and what to try.
    shortfall: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct AreaEntry<'a> {
    id: Area,
    state: State,
    /// 0 for an area that does not apply, which is left out of the total.
    score: u8,
    judged: Judged,
    reason: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct FindingEntry<'a> {
    rule: &'a str,
    area: Area,
    severity: Severity,
    evidence: Evidence,
    /// From the repository root, with `/`.
    path: Option<&'a str>,
    /// Counted from 1.
    line: Option<usize>,
    message: &'a str,
    fix: &'a str,
    fingerprint: &'a str,
    excerpt: Option<&'a str>,
    /// Only for a finding about a name.
    #[serde(flatten)]
    grounds: Option<&'a Grounds>,
}

#[derive(Serialize, JsonSchema)]
pub struct PartEntry<'a> {
    id: &'a str,
    /// Where its task starts, in a file of several.
    task_line: Option<usize>,
    given: bool,
    statements: Vec<StatementEntry<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct StatementEntry<'a> {
    line: usize,
    text: &'a str,
    certainty: Certainty,
    basis: String,
}

#[derive(Serialize, JsonSchema)]
struct FixEntry<'a> {
    area: Area,
    symptom: Symptom,
    summary: &'a str,
    rules: &'a [&'static str],
}

#[derive(Serialize, JsonSchema)]
struct SkippedEntry<'a> {
    path: &'a str,
    reason: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct ActionEntry {
    action: &'static str,
    tools: BTreeMap<&'static str, Access>,
}

pub fn document(report: &Report, lang: Lang) -> Document<'_> {
    let findings = report.findings.iter().map(|finding| FindingEntry {
        rule: finding.rule,
        area: finding.area,
        severity: finding.severity,
        evidence: finding.evidence,
        path: finding.place.as_ref().map(|place| place.path.as_str()),
        line: finding.place.as_ref().and_then(|place| place.line),
        message: finding.message.get(lang),
        fix: finding.fix.get(lang),
        fingerprint: &finding.fingerprint,
        excerpt: finding.excerpt.as_deref(),
        grounds: finding.grounds.as_ref(),
    });
    Document {
        schema_version: SCHEMA_VERSION,
        tool_version: env!("CARGO_PKG_VERSION"),
        commit: report.commit.as_deref(),
        score: report
            .score
            .or((report.subject == Subject::Repository).then_some(0)),
        score_before: report.score_before,
        passed: report.passed,
        areas: report
            .areas
            .iter()
            .map(|area| AreaEntry {
                id: area.area,
                state: area.state,
                score: area.score,
                judged: area.judged,
                reason: area.reason.get(lang),
            })
            .collect(),
        stuck_at: report.stuck.map(|(step, _)| step),
        findings: findings.collect(),
        fixes: report
            .fixes
            .iter()
            .map(|fix| FixEntry {
                area: fix.area,
                symptom: fix.area.symptom(),
                summary: fix.summary.get(lang),
                rules: &fix.rules,
            })
            .collect(),
        skipped: report
            .skipped
            .iter()
            .map(|skipped| SkippedEntry {
                path: &skipped.path,
                reason: skipped.reason.get(lang),
            })
            .collect(),
        parts: report
            .parts
            .iter()
            .map(|part| part_entry(part, lang))
            .collect(),
        hidden: &report.hidden,
        measured: report.measured.as_ref().map(|measured| MeasuredEntry {
            runs: &measured.runs,
            faults: &measured.faults,
            caught_percent: measured.caught_percent(),
            probes: &measured.probes,
            needs_change: measured.needs_change,
            shortfall: measured.shortfall.as_ref().map(|why| why.get(lang)),
        }),
        context_cost: &report.context_cost,
        actions: report
            .actions
            .iter()
            .map(|row| ActionEntry {
                action: row.id,
                tools: row.tools.iter().copied().collect(),
            })
            .collect(),
    }
}

pub fn part_entry(part: &PartReading, lang: Lang) -> PartEntry<'_> {
    let statements = part.statements.0.iter().map(|taken| StatementEntry {
        line: taken.line,
        text: &taken.text,
        certainty: taken.certainty,
        basis: redact(taken.basis.explained().get(lang)),
    });
    PartEntry {
        id: part.id,
        task_line: part.task_line,
        given: part.statements.is_given(),
        statements: statements.collect(),
    }
}

/// JSON also ends up in terminals and CI logs, so what they would act on is escaped too.
pub fn pretty(value: &impl Serialize) -> anyhow::Result<String> {
    let mut out = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        // Outside a string, no `[` follows a name.
        let starts_log_command = c == '[' && opens_log_command(&out);
        let is_control = acts_on_a_terminal(c) && c != '\n';
        if starts_log_command || is_control {
            out.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            out.push(c);
        }
    }
    Ok(out + "\n")
}
