//! The audit itself, and `baseline`.

use std::path::{Path, PathBuf};

use super::args::AuditArgs;
use super::common::{Common, Status};
use super::output;
use crate::engine::{self, Counted, Options};
use crate::reporter::{self, Entry};

fn options(args: &AuditArgs, common: &Common) -> Options {
    let mut options = common.options();
    options.areas.clone_from(&args.area);
    options.counted = match &args.since {
        Some(revision) => Counted::Since(revision.clone()),
        None if args.staged => Counted::Staged,
        None => Counted::All,
    };
    options.task.clone_from(&args.task);
    options.policy = args.policy.unwrap_or_default();
    options.gate.min_score = args.min_score;
    options.gate.symptom = args.symptom;
    options
}

pub fn run(args: &AuditArgs, common: &Common) -> anyhow::Result<Status> {
    let options = options(args, common);
    if let [path] = args.paths.as_slice() {
        return output::report(&engine::audit(path, &options)?, common);
    }
    let entry = |path: &PathBuf| {
        let result = engine::audit(path, &options).map_err(|error| format!("{error:#}"));
        Entry {
            path: path.display().to_string(),
            result: result.inspect_err(|cause| output::problem(cause)),
        }
    };
    let entries: Vec<Entry> = args.paths.iter().map(entry).collect();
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

pub fn write_baseline(path: &Path, common: &Common) -> anyhow::Result<Status> {
    let mut options = common.options();
    options.baseline = common.output.clone().or(options.baseline);
    let (count, file) = engine::write_baseline(path, &options)?;
    output::print(reporter::mending::accepted(count, &file).get(output::view(common).lang))?;
    Ok(Status::Holds)
}
