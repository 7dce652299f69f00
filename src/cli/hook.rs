//! `hook`.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::{Args, Subcommand};

use super::common::{Common, Status};
use super::output;
use super::running::RunArgs;
use super::uses::{Shared, Uses};
use crate::engine::Options;
use crate::model::{Job, Text};
use crate::{fix, hook, reporter};

const TASK_VARIABLE: &str = "REPO_AUDIT_TASK";

#[derive(Args)]
pub struct HookArgs {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Read an end-of-turn event on standard input, and send the agent back if its change needs it
    Stop(StopArgs),
    /// Show, or add, that hook and a short skill
    Install(InstallArgs),
}

#[derive(Args)]
struct InstallArgs {
    /// claude, codex, gemini, copilot or cursor [default: those that the repository uses]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    agent: Vec<String>,
    /// Make the edits instead of showing them
    #[arg(long)]
    write: bool,
}

#[derive(Args)]
struct StopArgs {
    /// The task sheet that the change must stay within [default: $REPO_AUDIT_TASK]
    #[arg(long, value_name = "SHEET")]
    task: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

impl HookArgs {
    pub fn uses(&self) -> Uses {
        match self.action {
            // A refusal would switch the check off, since the agent goes on either way.
            Action::Stop(_) => Uses::lenient("hook stop", &[Shared::Baseline, Shared::Config]),
            Action::Install(_) => Uses::strict("hook install", &[Shared::Output, Shared::Config]),
        }
    }
}

pub fn run(args: &HookArgs, common: &Common) -> anyhow::Result<Status> {
    match &args.action {
        Action::Install(args) => install(args, common)?,
        Action::Stop(args) => {
            // Whatever goes wrong here, the agent goes on.
            let stopped =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| stop(args, common)));
            if let Err(error) =
                stopped.unwrap_or_else(|_| Err(anyhow!(msg!("internal error", "内部错误"))))
            {
                output::failure(&error);
            }
        }
    }
    Ok(Status::Holds)
}

fn install(args: &InstallArgs, common: &Common) -> anyhow::Result<()> {
    let view = output::view(common);
    let installation = fix::install_hook(
        Path::new("."),
        &common.options(),
        &args.agent,
        args.write,
        view.lang,
    )?;
    let as_patch = common.output.is_some();
    output::emit(
        &reporter::installation::render(&installation, view.lang, view.width, as_patch),
        common,
    )
}

fn stop(args: &StopArgs, common: &Common) -> anyhow::Result<()> {
    let event = hook::Event::parse(&std::io::read_to_string(std::io::stdin())?)?;
    let from_variable = || std::env::var_os(TASK_VARIABLE).filter(|sheet| !sheet.is_empty());
    let task = args
        .task
        .clone()
        .or_else(|| from_variable().map(PathBuf::from));
    let warn = |text: &Text| output::problem(text.get(output::view(common).lang));
    let run = args
        .run
        .options(&[Job::Install, Job::Test])
        .map(|options| hook::Run {
            options,
            warn: &warn,
        });
    let objections = hook::stop(
        &event,
        Options {
            task,
            ..common.options()
        },
        run.as_ref(),
    )?;
    output::print(&reporter::hook::answer(
        &objections,
        output::view(common).lang,
    ))
}
