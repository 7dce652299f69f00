//! The audit itself, `compare` and `baseline`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::args::AuditArgs;
use super::common::{Common, Status};
use super::{language, output};
use crate::engine::{self, Counted, Options};
use crate::model::failure::{Context, cannot_read};
use crate::model::{Report, Text};
use crate::reporter::difference::{self, Stored};
use crate::reporter::{self, Entry};

fn options(args: &AuditArgs, common: &Common) -> Options {
    let mut options = common.options();
    options.areas.clone_from(&args.area);
    options.counted = match &args.since {
        Some(revision) => Counted::Since(revision.clone()),
        None if args.staged => asked_by_pre_commit().unwrap_or(Counted::Staged),
        None => Counted::All,
    };
    options.task.clone_from(&args.task);
    options.policy = args.policy.unwrap_or_default();
    options.gate.min_score = args.min_score;
    options.gate.symptom = args.symptom;
    options
}

/// Outside a commit, pre-commit runs its hooks on a range or on all files. It gives a hook no sign of
/// `--all-files`, so a run by hand on the staged files gets the whole audit too.
fn asked_by_pre_commit() -> Option<Counted> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    variable("PRE_COMMIT")?;
    if let Some(revision) = variable("PRE_COMMIT_FROM_REF") {
        return Some(Counted::Since(revision));
    }
    // Git sets this for the hooks of a real commit, even an empty one.
    variable("GIT_INDEX_FILE").is_none().then_some(Counted::All)
}

pub fn run(args: &AuditArgs, common: &Common) -> anyhow::Result<Status> {
    let options = options(args, common);
    if args.task.is_some() && options.counted == Counted::All {
        let said = msg!(
            "outside a commit the whole tree is audited, so --task has no effect",
            "不在提交过程中时会审计整个目录树，因此 --task 不起作用"
        );
        output::problem(said.get(output::view(common).lang));
    }
    if let ([path], false) = (args.paths.as_slice(), args.packages) {
        let options = Options {
            is_the_only_audit: true,
            ..options
        };
        return output::report(&engine::audit(path, &options)?, common);
    }
    let entries = in_parallel(&args.paths, |path| {
        entries_of(path, args.packages, &options)
    });
    let entries: Vec<Entry> = entries.into_iter().flatten().collect();
    for cause in entries
        .iter()
        .filter_map(|entry| entry.result.as_ref().err())
    {
        output::problem(cause);
    }

    output::emit(
        &reporter::render_many(&entries, output::view(common))?,
        common,
    )?;
    let status = |entry: &Entry| match &entry.result {
        Ok(report) => Status::of(report.passed),
        Err(_) => Status::CouldNotRun,
    };
    Ok(entries.iter().map(status).max().unwrap_or(Status::Holds))
}

fn entries_of(path: &Path, with_packages: bool, options: &Options) -> Vec<Entry> {
    let entry = |path: &Path, result: anyhow::Result<Report>| Entry {
        path: path.display().to_string(),
        result: result.map_err(|error| Text::of_error(&error).get(language::chosen()).to_owned()),
    };
    if !with_packages {
        return vec![entry(path, engine::audit(path, options))];
    }
    match engine::audit_packages(path, options) {
        Ok((root, members)) => {
            let parent = path.strip_prefix(".").unwrap_or(path);
            let mut entries = vec![entry(path, Ok(root))];
            entries.extend(
                members
                    .into_iter()
                    .map(|(folder, report)| entry(&parent.join(folder), Ok(report))),
            );
            entries
        }
        Err(error) => vec![entry(path, Err(error))],
    }
}

/// The results in the order of `paths`. The threads are plain ones, since an audit waits for rayon's.
fn in_parallel<T: Send + Sync>(paths: &[PathBuf], work: impl Fn(&Path) -> T + Sync) -> Vec<T> {
    let results: Vec<OnceLock<T>> = paths.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work_through = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(path) = paths.get(index) else { break };
            results[index].get_or_init(|| work(path));
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|threads| {
        for _ in 1..cores.min(paths.len()) {
            threads.spawn(work_through);
        }
        work_through();
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

pub fn compare(before: &Path, after: &Path, common: &Common) -> anyhow::Result<Status> {
    let read = |file: &Path| {
        let bytes = std::fs::read(file).with_context(|| cannot_read(file))?;
        // A shell on Windows may have saved it as UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Stored::parse(&text).with_context(|| {
            msg!(
                "{file} is not the `--format json` report of one repository",
                "{file} 不是单个仓库的 `--format json` 报告",
                file = Text::path(file)
            )
        })
    };
    output::emit(
        &difference::render(&read(before)?, &read(after)?, output::view(common))?,
        common,
    )?;
    Ok(Status::Holds)
}

pub fn write_baseline(path: &Path, common: &Common) -> anyhow::Result<Status> {
    let mut options = common.options();
    options.baseline = common.output.clone().or(options.baseline);
    let (count, file) = engine::write_baseline(path, &options)?;
    output::print(reporter::mending::accepted(count, &file).get(output::view(common).lang))?;
    Ok(Status::Holds)
}
