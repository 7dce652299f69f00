//! Runs the rules, leaves out what is silenced, scores the areas and ranks the fixes.

pub mod baseline;
mod findings;
mod ranking;
mod score;

use std::collections::HashMap;

use crate::checkers::{CHECKERS, Checker, Fired, action_table, rules};
use crate::facts::{Facts, Trial};
use crate::model::{
    Area, AreaResult, Finding, Measurements, Report, Severity, State, Subject, Symptom, Text,
};
use crate::parse::path;

/// When the exit status is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Never,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    pub fail_on: FailOn,
    pub min_score: Option<u8>,
    pub symptom: Option<Symptom>,
    /// The share of planted faults, in percent, that the tests must catch.
    pub min_caught: Option<u8>,
}

/// Old paths to new ones, so that a finding keeps its fingerprint when its file is renamed.
pub type Renames = HashMap<String, String>;

/// Every finding of `areas`, scored. Nothing is ranked or gated yet, so findings may still be hidden.
pub fn audit(facts: &Facts, areas: &[Area], renames: &Renames) -> anyhow::Result<Report> {
    let checkers: Vec<&Checker> = CHECKERS
        .iter()
        .filter(|checker| areas.contains(&checker.area))
        .collect();
    let (fired, actions) = std::thread::scope(|scope| {
        let running: Vec<_> = checkers
            .iter()
            .map(|checker| facts.spawn(scope, |facts| run(facts, checker)))
            .collect();
        let is_on = |area: Area| areas.contains(&area) && !facts.settings.disable.contains(&area);
        // The longest chain of work starts before any rule asks for it. Should it fail, so does that rule.
        let ahead =
            is_on(Area::Context).then(|| facts.spawn(scope, |facts| facts.dead_paths().len()));
        let actions = if is_on(Area::Boundary) {
            action_table(facts)
        } else {
            Vec::new()
        };
        drop(ahead.map(|thread| thread.join()));
        (
            running
                .into_iter()
                .map(|thread| thread.join())
                .collect::<Vec<_>>(),
            actions,
        )
    });
    let mut report = Report {
        actions,
        measured: facts.measured.cloned(),
        ..Report::default()
    };
    for (checker, result) in checkers.iter().zip(fired) {
        let (mut fired, (state, reason)) = result.map_err(|_| {
            anyhow::anyhow!(
                "internal error in the {} rules; please report it",
                checker.area.id()
            )
        })?;
        report.hidden.ignored += findings::silence(facts, &mut fired);
        report.areas.push(AreaResult {
            area: checker.area,
            state,
            score: score::of_area(state, &fired),
            reason,
        });
        report
            .findings
            .extend(findings::finish(facts, checker.area, fired, renames));
    }
    report.findings.sort_by(|a, b| {
        (a.severity, a.area, &a.place, a.rule, &a.message)
            .cmp(&(b.severity, b.area, &b.place, b.rule, &b.message))
    });
    report.subject = match facts.trial {
        None => Subject::Repository,
        Some(Trial::Sheet(_)) => Subject::TaskSheet,
        Some(Trial::Description(..)) => Subject::Description,
    };
    if report.subject == Subject::Repository {
        findings::check_inline_ignores(facts)?;
        report.score = score::total(&report.areas);
        report.stuck = ranking::first_stuck(&report);
        report.context_cost = facts
            .context()
            .startups
            .iter()
            .filter(|_| areas.contains(&Area::Context))
            .map(|startup| startup.cost.clone())
            .collect();
    } else {
        report.areas.clear();
    }
    let repo = facts.repo;
    report.anchor = repo
        .nearest(&repo.scope, &["AGENTS.md", "README.md"])
        .or_else(|| repo.in_scope().next().map(|file| file.path.clone()))
        .unwrap_or_else(|| path::child(&repo.scope, "AGENTS.md"));
    report.skipped = repo.skipped();
    Ok(report)
}

fn run(facts: &Facts, checker: &Checker) -> (Fired, (State, Text)) {
    if facts.settings.disable.contains(&checker.area) && facts.trial.is_none() {
        return (
            Fired(Vec::new()),
            (
                State::NotApplicable,
                msg!("switched off in the settings", "已在设置中关闭"),
            ),
        );
    }
    let fired = Fired(
        checker
            .rules()
            .map(|rule| (rule, (rule.check)(facts)))
            .collect(),
    );
    let state = (checker.state)(facts, &fired);
    (fired, state)
}

/// Drops the findings whose fingerprints are `known`, and says how many there were.
pub fn hide(report: &mut Report, known: impl Fn(&Finding) -> bool) -> usize {
    let before = report.findings.len();
    report.findings.retain(|finding| !known(finding));
    before - report.findings.len()
}

/// Ranks the fixes and decides the gate, from the findings that are left.
pub fn conclude(report: &mut Report, gate: Gate) {
    report.fixes = ranking::fixes(report, gate.symptom);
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
