//! `task` and `pr`: one document on trial.

use std::path::Path;

use super::common::{Common, Status};
use super::output;
use crate::drafts;
use crate::engine::{self, Options, Session};
use crate::reporter::inert::inert_line;

pub fn task(file: &Path, common: &Common) -> anyhow::Result<Status> {
    output::report(&engine::audit_sheet(file, &common.options())?, common)
}

pub fn blank_sheet(common: &Common) -> anyhow::Result<String> {
    let sheet = drafts::blank_sheet(&Session::open(Path::new("."), &common.options())?.facts());
    let lines = sheet.get(output::view(common).lang).lines();
    Ok(lines.map(|line| inert_line(line) + "\n").collect())
}

pub fn description(
    file: &Path,
    base: Option<&str>,
    task: Option<&Path>,
    common: &Common,
) -> anyhow::Result<Status> {
    let options = Options {
        task: task.map(Path::to_owned),
        ..common.options()
    };
    output::report(&engine::audit_description(file, base, &options)?, common)
}
