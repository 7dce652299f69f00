//! A workspace and its members, from one reading of the repository.

use std::collections::HashSet;
use std::path::Path;

use anyhow::ensure;

use super::baseline::Baseline;
use super::gate::conclude;
use super::options::Options;
use super::session::Session;
use super::{score, stored};
use crate::model::{Area, Finding, Report};
use crate::parse::path;

/// The report of `root`, and of each member with its folder from there. Each finding stands in one of them.
pub fn audit_packages(
    root: &Path,
    options: &Options,
) -> anyhow::Result<(Report, Vec<(String, Report)>)> {
    let mut session = Session::open(root, options)?;
    let (top, folders) = (session.repo.scope.clone(), session.repo.workspace_members());
    ensure!(
        !folders.is_empty(),
        "{} declares no workspace with members; name the folders instead of --packages",
        root.display()
    );
    let mut whole = session.judge(&session.facts(), options.areas())?;
    Baseline::apply(
        session.baseline(options)?.as_ref(),
        &mut whole,
        &session.repo,
        options,
    );
    let known: HashSet<String> = whole
        .findings
        .iter()
        .map(|finding| finding.fingerprint.clone())
        .collect();

    let mut members = Vec::new();
    for folder in &folders {
        session.repo.turn_to(folder);
        let settings = stored::settings(&session.repo, options)?;
        session = Session::new(session.repo, settings);
        let mut report = judge_member(&session, &whole, options)?;
        let is_own = |finding: &Finding| holder(&folders, finding) == Some(folder);
        report.hide(|finding| known.contains(&finding.fingerprint));
        report
            .findings
            .extend(whole.findings.extract_if(.., |finding| is_own(finding)));
        report
            .findings
            .sort_by_key(|finding| (finding.severity, finding.area));
        conclude(&mut report, options.gate);
        members.push((
            path::below(folder, &top).unwrap_or(folder).to_owned(),
            report,
        ));
    }
    conclude(&mut whole, options.gate);
    Ok((whole, members))
}

/// Commands and tests are a member's own, as is a context file in it. The other areas are the workspace's.
fn judge_member(session: &Session, whole: &Report, options: &Options) -> anyhow::Result<Report> {
    let facts = session.facts();
    let is_own = |area: &Area| match area {
        Area::Entry | Area::Feedback => true,
        Area::Context => facts
            .context()
            .instructions()
            .any(|file| path::is_within(&file.doc.path, facts.scope())),
        Area::Task | Area::Boundary | Area::Delivery => false,
    };
    let own: Vec<Area> = options.areas().iter().copied().filter(is_own).collect();
    if !own.contains(&Area::Context) {
        facts.leave_names_unread();
    }
    let mut report = session.judge(&facts, &own)?;
    if let Some(baseline) = session.baseline(options)? {
        baseline.hide_accepted(&mut report);
    }
    report.areas.extend(
        whole
            .areas
            .iter()
            .filter(|result| !own.contains(&result.area))
            .cloned(),
    );
    report.areas.sort_by_key(|result| result.area);
    report.score = score::total(&report.areas);
    Ok(report)
}

/// The innermost of the sorted `folders` that holds the finding.
fn holder<'a>(folders: &'a [String], finding: &Finding) -> Option<&'a String> {
    let file = &finding.place.as_ref()?.path;
    folders.iter().rfind(|folder| path::is_within(file, folder))
}
