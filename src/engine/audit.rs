//! The entry points: a repository, one document, what `verify` measured, and the baseline.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::baseline::Baseline;
use super::gate::conclude;
use super::options::{Counted, Gate, Options};
use super::review::{Review, base_commit};
use super::session::Session;
use super::stored;
use crate::config::BASELINE_FILE_NAME;
use crate::facts::{Facts, Trial};
use crate::model::failure::{Context, cannot_write};
use crate::model::{Area, Report, Skipped, Text};
use crate::scanner::history::{Branch, branch_base};
use crate::scanner::{Location, Repo};
use crate::sys::files::write_atomically;

/// Audits the folder `root`, less what its baseline accepts and what is not new.
pub fn audit(root: &Path, options: &Options) -> anyhow::Result<Report> {
    let location = Location::find(root)?;
    let mut gap = None;
    let mut report = match base_commit(&location, &options.counted)? {
        Some(commit) => {
            let mut review = Review::open(&location, &commit, options)?;
            let mut report = review.judge(options)?;
            hide_the_other_side(&location, options, &mut report)?;
            gap = review.gap_in_the_base(&options.counted);
            let_go(review, options);
            report
        }
        None => {
            let repo = Repo::open(&location, options.counted.revision())?;
            let settings = stored::settings(&repo, options)?;
            let session = Session::new(repo, settings);
            let baseline = session.baseline(options)?;
            let facts = session.facts();
            let mut report = session.judge(&facts, options.areas())?;
            let_go(facts, options);
            Baseline::apply(baseline.as_ref(), &mut report, &session.repo, options);
            let_go(session, options);
            report
        }
    };
    conclude(&mut report, options.gate);
    if let Some(reason) = gap {
        ensure!(
            report.passed || report.findings.is_empty(),
            msg!(
                "cannot tell what is new: {reason}",
                "无法判断哪些问题是新的：{reason}",
                reason = reason
            )
        );
        report.skipped.push(Skipped {
            path: ".git".to_owned(),
            reason,
        });
    }
    Ok(report)
}

/// While a merge is being committed, a finding is new only if it is new against both sides.
fn hide_the_other_side(
    location: &Location,
    options: &Options,
    report: &mut Report,
) -> anyhow::Result<()> {
    if options.counted != Counted::Staged || report.findings.is_empty() {
        return Ok(());
    }
    let Some(other) = location
        .git
        .as_ref()
        .and_then(|git| git.commit_id("MERGE_HEAD").ok())
    else {
        return Ok(());
    };
    let against_other = Review::open(location, &other, options)?.judge(options)?;
    let new: HashSet<String> = against_other
        .findings
        .into_iter()
        .map(|finding| finding.fingerprint)
        .collect();
    report.hidden.not_new += report.hide(|finding| !new.contains(&finding.fingerprint));
    Ok(())
}

/// Freeing a large listing takes time, which the end of the process spares.
fn let_go<T>(large: T, options: &Options) {
    if options.is_the_only_audit {
        std::mem::forget(large);
    }
}

/// Judges one task sheet against the repository round the current folder.
pub fn audit_sheet(file: &Path, options: &Options) -> anyhow::Result<Report> {
    let session = Session::open(Path::new("."), options)?;
    judge_alone(
        &session,
        &Trial::Sheet(session.document(file)?),
        options.gate,
    )
}

/// Judges one change description, and with a `base` the branch that it describes.
pub fn audit_description(
    file: &Path,
    base: Option<&str>,
    options: &Options,
) -> anyhow::Result<Report> {
    let Some(base) = base else {
        let session = Session::open(Path::new("."), options)?;
        return judge_alone(
            &session,
            &Trial::Description(session.document(file)?, None),
            options.gate,
        );
    };
    let (review, branch) = review_branch(base, options)?;
    let trial = Trial::Description(review.session.document(file)?, Some(branch));
    Ok(concluded(
        review.judge_description(&trial)?,
        &trial,
        options.gate,
    ))
}

/// The commits of the current branch since it left `base`. What is not committed is no part of it.
pub fn review_branch(base: &str, options: &Options) -> anyhow::Result<(Review, Branch)> {
    let location = Location::find(Path::new("."))?;
    let (_, commit) = branch_base(location.git.as_ref(), base)?;
    let mut review = Review::open(&location, &commit, options)?;
    let branch = Branch::against(&review.session.repo, base)?;
    review.files.clone_from(&branch.changes);
    Ok((review, branch))
}

fn judge_alone(session: &Session, trial: &Trial, gate: Gate) -> anyhow::Result<Report> {
    let facts = Facts::new(&session.repo, &session.settings, Some(trial));
    let mut report = session.judge(&facts, &[trial.area()])?;
    report.parts = facts.parts_on_trial();
    Ok(concluded(report, trial, gate))
}

fn concluded(mut report: Report, trial: &Trial, gate: Gate) -> Report {
    report.name.clone_from(&trial.document().path);
    conclude(&mut report, gate);
    report
}

/// The audit of `facts` that hold measurements.
pub fn audit_measured(
    session: &Session,
    facts: &Facts,
    baseline: Option<Baseline>,
    gate: Gate,
) -> anyhow::Result<Report> {
    let mut report = session.judge(facts, &Area::ALL)?;
    if let Some(baseline) = baseline {
        baseline.hide_accepted(&mut report);
    }
    conclude(&mut report, gate);
    Ok(report)
}

/// Accepts today's findings, and returns how many there are and where they were written.
pub fn write_baseline(root: &Path, options: &Options) -> anyhow::Result<(usize, PathBuf)> {
    let report = Session::open(root, options)?.whole_report(&Area::ALL)?;
    let usual = root.join(BASELINE_FILE_NAME);
    ensure!(
        options.baseline.is_some() || !usual.is_symlink(),
        msg!(
            "{file} is a symbolic link; name the real file with --baseline",
            "{file} 是符号链接；请用 --baseline 指定真正的文件",
            file = Text::path(&usual)
        )
    );
    let file = options.baseline.clone().unwrap_or(usual);
    write_atomically(&file, Baseline::render(&report)?.as_bytes())
        .with_context(|| cannot_write(&file))?;
    Ok((report.findings.len(), file))
}
