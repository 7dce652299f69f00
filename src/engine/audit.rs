//! The entry points: a repository, one document, what `verify` measured, and the baseline.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::baseline::{self, Baseline};
use super::earlier::{Earlier, NEEDS_GIT};
use super::gate::conclude;
use super::options::{Gate, Options};
use super::session::Session;
use crate::facts::{Facts, Trial};
use crate::model::{Area, Report};
use crate::scanner::Location;
use crate::sys::files::write_atomically;

/// Audits the folder `root`, less what its baseline accepts and what is not new.
pub fn audit(root: &Path, options: &Options) -> anyhow::Result<Report> {
    let location = Location::find(root)?;
    let (session, earlier) = std::thread::scope(|threads| {
        let earlier = threads.spawn(|| Earlier::open(&location, &options.counted));
        (Session::at(&location, options), earlier.join())
    });
    let session = session?;
    let baseline = session.baseline(options)?;
    let mut earlier =
        earlier.map_err(|_| anyhow!("internal error while reading the earlier commit"))??;
    if let Some(earlier) = &mut earlier {
        ensure!(session.repo.git.is_some(), NEEDS_GIT);
        earlier.repo.exclude(|file| session.settings.excludes(file));
    }

    let has_all_areas = options.areas.is_empty();
    let areas: &[Area] = if has_all_areas {
        &Area::ALL
    } else {
        &options.areas
    };
    let base = earlier.as_ref().map(|earlier| &earlier.repo);
    let mut report = session.judge(&session.facts().with_base(base), areas)?;
    if let Some(baseline) = baseline {
        if has_all_areas && baseline.folder == session.repo.scope {
            let has_history = session
                .repo
                .git
                .as_ref()
                .is_some_and(|git| !git.is_shallow());
            baseline.note_fixed(&mut report, has_history);
        }
        baseline.hide_accepted(&mut report);
    }
    if let Some(earlier) = &earlier {
        earlier.hide_old(&mut report, &session.settings)?;
    }
    conclude(&mut report, options.gate);
    // Freeing a large listing takes time, and nobody needs to wait for it.
    let _ = std::thread::Builder::new().spawn(move || drop((session, earlier)));
    Ok(report)
}

/// Judges one task sheet or change description against the repository.
pub fn audit_document(session: &Session, trial: &Trial, gate: Gate) -> anyhow::Result<Report> {
    let area = match trial {
        Trial::Sheet(_) => Area::Task,
        Trial::Description(..) => Area::Delivery,
    };
    let facts = Facts::new(&session.repo, &session.settings, Some(trial));
    let mut report = session.judge(&facts, &[area])?;
    report.name.clone_from(&trial.document().path);
    report.parts = facts.parts_on_trial();
    conclude(&mut report, gate);
    Ok(report)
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
    let usual = root.join(baseline::FILE_NAME);
    ensure!(
        options.baseline.is_some() || !usual.is_symlink(),
        "{} is a symbolic link; name the real file with --baseline",
        usual.display()
    );
    let file = options.baseline.clone().unwrap_or(usual);
    write_atomically(&file, Baseline::render(&report)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok((report.findings.len(), file))
}
