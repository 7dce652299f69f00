//! `hook`.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::{Args, Subcommand};

use super::common::{Common, Status};
use super::output;
use crate::engine::Options;
use crate::{hook, reporter};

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
}

#[derive(Args)]
struct StopArgs {
    /// The task sheet that the change must stay within [default: $REPO_AUDIT_TASK]
    #[arg(long, value_name = "SHEET")]
    task: Option<PathBuf>,
}

pub fn run(args: &HookArgs, common: &Common) -> anyhow::Result<Status> {
    match &args.action {
        Action::Stop(args) => {
            // Whatever goes wrong here, the agent goes on.
            let stopped =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| stop(args, common)));
            if let Err(error) = stopped.unwrap_or_else(|_| Err(anyhow!("internal error"))) {
                output::problem(&format!("{error:#}"));
            }
        }
    }
    Ok(Status::Holds)
}

fn stop(args: &StopArgs, common: &Common) -> anyhow::Result<()> {
    let event = hook::Event::parse(&std::io::read_to_string(std::io::stdin())?)?;
    let from_variable = || std::env::var_os(TASK_VARIABLE).filter(|sheet| !sheet.is_empty());
    let task = args
        .task
        .clone()
        .or_else(|| from_variable().map(PathBuf::from));
    let objections = hook::stop(
        &event,
        Options {
            task,
            ..common.options()
        },
    )?;
    output::print(&reporter::hook::answer(
        &objections,
        output::view(common).lang,
    ))
}
