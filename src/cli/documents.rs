//! `task` and `pr`: one document on trial, or a new one.

use std::path::{Path, PathBuf};

use super::common::{Common, Status};
use super::output;
use super::running::RunArgs;
use super::uses::{Shared, Uses};
use crate::engine::{self, Options, Session};
use crate::model::Job;
use crate::model::failure::Context;
use crate::reporter::inert::inert_line;
use crate::{describe, drafts};

#[derive(clap::Args)]
pub struct PrArgs {
    /// The description, or - for standard input
    #[arg(required_unless_present = "new", conflicts_with_all = ["new", "RunArgs"])]
    file: Option<PathBuf>,
    /// Hold the description against the changes since the branch left REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Hold the branch against this task sheet's scope and non-goals
    #[arg(long, value_name = "SHEET", requires = "base")]
    task: Option<PathBuf>,
    /// Draft a description from the diff, in the repository's template
    #[arg(long, requires = "base")]
    new: bool,
    #[command(flatten)]
    run: RunArgs,
}

impl PrArgs {
    pub fn uses(&self) -> Uses {
        if self.new {
            Uses::strict("pr --new", &[Shared::Output, Shared::Config])
        } else {
            Uses::lenient("pr", Shared::OF_A_DOCUMENT)
        }
    }
}

pub fn task(file: &Path, common: &Common) -> anyhow::Result<Status> {
    output::report(&engine::audit_sheet(file, &common.options())?, common)
}

pub fn blank_sheet(common: &Common) -> anyhow::Result<String> {
    let sheet = drafts::blank_sheet(&Session::open(Path::new("."), &common.options())?.facts());
    let lines = sheet.get(output::view(common).lang).lines();
    Ok(lines.map(|line| inert_line(line) + "\n").collect())
}

pub fn pr(args: &PrArgs, common: &Common) -> anyhow::Result<Status> {
    let options = Options {
        task: args.task.clone(),
        ..common.options()
    };
    let base = args.base.as_deref();
    if let Some(file) = &args.file {
        return output::report(&engine::audit_description(file, base, &options)?, common);
    }
    let base = base.context(msg!("--new needs --base REV", "--new 需要 --base REV"))?;
    let run = args.run.options(&[Job::Install, Job::Test, Job::Lint]);
    let lang = output::view(common).lang;
    let draft = describe::draft(base, &options, run.as_ref(), lang, &|text| {
        output::progress(text.get(lang))
    })?;
    let lines = draft.text.lines().map(|line| inert_line(line) + "\n");
    output::emit(&lines.collect::<String>(), common)?;
    Ok(Status::of(!draft.shows_a_failure))
}
