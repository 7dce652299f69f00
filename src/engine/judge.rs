//! Runs the rules over one set of facts, leaves out what is silenced and scores the areas.

use super::findings::{self, Renames};
use super::score;
use crate::checkers::{CHANGE_RULES, CHECKERS, Checker, Extent, Fired, Rule, action_table};
use crate::config::Settings;
use crate::facts::{Facts, Trial};
use crate::model::{Area, AreaResult, Finding, Label, Report, State, Subject, Text};
use crate::parse::path;

/// Every finding of `areas`, scored. Nothing is ranked or gated yet, so findings may still be hidden.
pub fn judge(facts: &Facts, areas: &[Area]) -> anyhow::Result<Report> {
    judge_renamed(facts, areas, &Renames::new())
}

/// As `judge`, with each fingerprint made from its file's later name.
pub fn judge_renamed(facts: &Facts, areas: &[Area], renames: &Renames) -> anyhow::Result<Report> {
    let checkers: Vec<&Checker> = CHECKERS
        .iter()
        .filter(|checker| areas.contains(&checker.area))
        .collect();
    let (judged, actions) = std::thread::scope(|scope| {
        let running: Vec<_> = checkers
            .iter()
            .map(|checker| facts.spawn(scope, |facts| judge_area(facts, checker, renames)))
            .collect();
        let is_on = |area: Area| {
            facts.trial.is_none()
                && areas.contains(&area)
                && !facts.settings.disable.contains(&area)
        };
        // The longest chain of work starts before any rule asks for it. Should it fail, so does that rule.
        let ahead =
            is_on(Area::Context).then(|| facts.spawn(scope, |facts| facts.judgements().len()));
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
        commit: facts.repo.tip().map(|id| id.to_string()),
        measured: facts.measured.cloned(),
        ..Report::default()
    };
    for (checker, result) in checkers.iter().zip(judged) {
        let (score, findings, ignored) = result.map_err(|_| {
            anyhow::anyhow!(msg!(
                "internal error in the {area} rules; please report it",
                "{area} 规则发生内部错误，请反馈",
                area = Text::same(checker.area.id())
            ))
        })?;
        report.hidden.ignored += ignored;
        report.areas.push(score);
        report.findings.extend(findings);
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

/// Its score, its findings, and how many more were silenced.
fn judge_area(
    facts: &Facts,
    checker: &Checker,
    renames: &Renames,
) -> (AreaResult, Vec<Finding>, usize) {
    let (mut fired, state) = run(facts, checker);
    let ignored = findings::silence(facts, &mut fired);
    let score = score::of_area(checker.area, state, extent(facts, checker), &fired);
    (
        score,
        findings::finish(facts, checker.area, fired, renames),
        ignored,
    )
}

pub(super) fn extent(facts: &Facts, checker: &Checker) -> Extent {
    if facts.trial.is_some() || facts.settings.disable.contains(&checker.area) {
        return Extent::Nothing(Label::new("not scored", "不计分"));
    }
    (checker.extent)(facts)
}

pub(super) fn run(facts: &Facts, checker: &Checker) -> (Fired, (State, Text)) {
    let is_off = |settings: &Settings| settings.disable.contains(&checker.area);
    let is_whole = match facts.trial {
        Some(trial) => trial.area() == checker.area,
        None => !is_off(facts.settings),
    };
    // A change is judged beside its description, and in an area that it switches off itself.
    let runs = |rule: &&Rule| {
        is_whole || CHANGE_RULES.contains(&rule.id) && !is_off(facts.settings_for(rule.id))
    };
    let fired = Fired(
        checker
            .rules()
            .filter(runs)
            .map(|rule| (rule, (rule.check)(facts)))
            .collect(),
    );
    let state = match is_whole {
        true => (checker.state)(facts, &fired),
        false => (
            State::NotApplicable,
            msg!("switched off in the settings", "已在设置中关闭"),
        ),
    };
    (fired, state)
}
