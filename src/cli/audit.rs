//! The audit itself, and `baseline`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, anyhow};

use super::args::AuditArgs;
use super::session::Session;
use super::{Common, Status, output};
use crate::engine::baseline::{self, Baseline};
use crate::engine::{self, Gate, Renames};
use crate::facts::Facts;
use crate::model::{Area, Finding, Report, Severity};
use crate::reporter::{self, Entry};
use crate::scanner::{Repo, Revision};
use crate::sys::files::write_atomically;

pub fn run(args: &AuditArgs, common: &Common) -> anyhow::Result<Status> {
    let view = output::view(common);
    if let [path] = args.paths.as_slice() {
        let report = audit(path, args, common)?;
        output::emit(&reporter::render(&report, view)?, common)?;
        return Ok(Status::of(report.passed));
    }
    let entry = |path: &std::path::PathBuf| {
        let result = audit(path, args, common)
            .map_err(|error| format!("{error:#}"))
            .inspect_err(|cause| output::problem(cause));
        Entry {
            path: path.display().to_string(),
            result,
        }
    };
    let entries: Vec<Entry> = args.paths.iter().map(entry).collect();
    output::emit(&reporter::render_many(&entries, view)?, common)?;
    let statuses = entries.iter().map(|entry| {
        entry
            .result
            .as_ref()
            .map_or(Status::CouldNotRun, |report| Status::of(report.passed))
    });
    Ok(statuses.max().unwrap_or(Status::Holds))
}

fn audit(path: &Path, args: &AuditArgs, common: &Common) -> anyhow::Result<Report> {
    let session = Session::open(
        path,
        if args.staged {
            Revision::Index
        } else {
            Revision::WorkingTree
        },
        common,
    )?;
    let baseline = session.baseline(common)?;
    let (report, before) = std::thread::scope(|scope| {
        let before = scope.spawn(|| {
            base_commit(&session, args)?
                .map(|commit| open_at(&session, &commit))
                .transpose()
        });
        (
            session.audit(if args.area.is_empty() {
                &Area::ALL
            } else {
                &args.area
            }),
            before.join(),
        )
    });
    let (mut report, before) = (
        report?,
        before.map_err(|_| anyhow!("internal error while reading the earlier commit"))??,
    );
    if let Some((baseline, folder)) = baseline {
        baseline.apply(
            &mut report,
            args.area.is_empty() && folder == session.repo.scope,
        );
    }
    if let Some((repo, renames)) = before.filter(|_| !report.findings.is_empty()) {
        let old = old_fingerprints(
            &Facts::new(&repo, &session.settings, None),
            &renames,
            &report,
        )?;
        report.hidden.not_new =
            engine::hide(&mut report, |finding| old.contains(&finding.fingerprint));
    }
    engine::conclude(
        &mut report,
        Gate {
            fail_on: common.fail_on,
            min_score: args.min_score,
            symptom: args.symptom,
            min_caught: None,
        },
    );
    if args.paths.len() == 1 {
        // The process is about to end, and freeing a large listing piece by piece takes time.
        std::mem::forget(session);
    }
    Ok(report)
}

/// The commit whose findings are old. Before the first commit there is none, and everything is new.
fn base_commit(session: &Session, args: &AuditArgs) -> anyhow::Result<Option<String>> {
    let git = || {
        session
            .repo
            .git
            .as_ref()
            .context("--since needs a git repository")
    };
    match &args.since {
        Some(revision) => {
            let commit = git()?.commit_id(revision).map_err(|_| {
                anyhow!("--since: `{revision}` names no commit here; a shallow clone may need to fetch it")
            })?;
            Ok(Some(git()?.merge_base(&commit).unwrap_or(commit)))
        }
        None if args.staged => Ok(git()?.commit_id("HEAD").ok()),
        None => Ok(None),
    }
}

/// The repository as it was at `commit`, and the files renamed since.
fn open_at(session: &Session, commit: &str) -> anyhow::Result<(Repo, Renames)> {
    let mut repo = Repo::open(&session.location, Revision::Commit(commit))?;
    repo.exclude(|file| session.settings.excludes(file));
    let changes = repo
        .git
        .iter()
        .flat_map(|git| git.staged_changes(commit))
        .flatten();
    let renames = changes
        .filter_map(|change| Some((change.renamed_from?, change.path)))
        .collect();
    Ok((repo, renames))
}

fn old_fingerprints(
    then: &Facts,
    renames: &Renames,
    now: &Report,
) -> anyhow::Result<HashSet<String>> {
    let areas: Vec<Area> = Area::ALL
        .into_iter()
        .filter(|&area| now.findings.iter().any(|finding| finding.area == area))
        .collect();
    let old = engine::audit(then, &areas, renames)?;
    // A warning that has become an error is new.
    let severities: HashMap<&str, Severity> = now
        .findings
        .iter()
        .map(|finding| (finding.fingerprint.as_str(), finding.severity))
        .collect();
    let is_as_grave = |then: &Finding| {
        severities
            .get(then.fingerprint.as_str())
            .is_some_and(|&now| now >= then.severity)
    };
    Ok(old
        .findings
        .into_iter()
        .filter(is_as_grave)
        .map(|finding| finding.fingerprint)
        .collect())
}

pub fn write_baseline(path: &Path, common: &Common) -> anyhow::Result<Status> {
    let session = Session::open(path, Revision::WorkingTree, common)?;
    let report = session.audit(&Area::ALL)?;
    let named = common.output.clone().or(common.baseline.clone());
    let file = named
        .clone()
        .unwrap_or_else(|| path.join(baseline::FILE_NAME));
    anyhow::ensure!(
        named.is_some() || !file.is_symlink(),
        "{} is a symbolic link; name the real file with --baseline",
        file.display()
    );
    write_atomically(&file, Baseline::render(&report)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    let (count, file) = (
        report.findings.len(),
        file.strip_prefix("./").unwrap_or(&file).display(),
    );
    let done = msg!(
        "Accepted {count} finding(s) in {file}. Commit it; later audits report only what is new.\n",
        "已把 {count} 条问题记入 {file}。提交它之后，审计只报告新出现的问题。\n"
    );
    output::print(done.get(output::view(common).lang))?;
    Ok(Status::Holds)
}
