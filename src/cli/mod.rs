//! Arguments, subcommands, the choice of language, and all printing.

mod args;
mod audit;
mod common;
mod documents;
mod drill;
mod fix;
mod help;
mod hook;
mod language;
mod mistakes;
mod output;
mod running;
mod uses;
mod verify;
mod why;

use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{Cli, Command};
use self::common::{Common, Status};
use super::config;
use crate::checkers::{rule_ids, rules};
use crate::model::{Area, Label, Lang, RuleInfo};
use crate::reporter::explain;

pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::sys::memory::prepare();
    let status = Cli::read()
        .and_then(run)
        .unwrap_or_else(|error| explain_stop(&error));
    ExitCode::from(status as u8)
}

/// Prints why nothing more was done: a failure, a mistake in the arguments, or a request for help.
fn explain_stop(error: &anyhow::Error) -> Status {
    match error.downcast_ref::<clap::Error>() {
        Some(from_parser) => {
            if from_parser.use_stderr() && language::chosen() == Lang::Zh {
                output::problem(help::mistake_in_chinese(from_parser.kind()));
            }
            let _ = from_parser.print();
            if !from_parser.use_stderr() {
                return Status::Holds;
            }
        }
        None => output::failure(error),
    }
    // To an agent's tool, exit status 2 from a hook means "keep working".
    let words: Vec<_> = std::env::args_os().collect();
    if words.windows(2).any(|pair| pair == ["hook", "stop"]) {
        Status::Holds
    } else {
        Status::CouldNotRun
    }
}

/// The command line as `man` and `completions` describe it.
fn described(common: &Common) -> clap::Command {
    match common.lang {
        Some(Lang::Zh) => Cli::in_chinese(),
        _ => Cli::command(),
    }
}

fn run(
    Cli {
        command,
        audit,
        common,
    }: Cli,
) -> anyhow::Result<Status> {
    if let Some(command) = &command {
        command.uses().check(&common)?;
    }
    let mut generated = Vec::new();
    match command {
        None => return audit::run(&audit, &common),
        Some(Command::Why { place }) => return why::run(&place, &common),
        Some(Command::Compare { before, after }) => {
            return audit::compare(&before, &after, &common);
        }
        Some(Command::Baseline { path }) => return audit::write_baseline(&path, &common),
        Some(Command::Task {
            file: Some(file), ..
        }) => return documents::task(&file, &common),
        Some(Command::Pr(args)) => return documents::pr(&args, &common),
        Some(Command::Hook(args)) => return hook::run(&args, &common),
        Some(Command::Fix { path, area, write }) => return fix::run(&path, area, write, &common),
        Some(Command::Verify(args)) => return verify::run(&args, &common),
        Some(Command::Drill(args)) => return drill::run(&args, &common),
        Some(Command::Task { file: None, .. }) => {
            generated = documents::blank_sheet(&common)?.into_bytes()
        }
        Some(Command::Explain { topic }) => {
            generated = explained(topic.as_deref(), &common)?.into_bytes()
        }
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut described(&common), "repo-audit", &mut generated)
        }
        Some(Command::Man) => clap_mangen::Man::new(described(&common)).render(&mut generated)?,
    }
    output::emit(&String::from_utf8(generated)?, &common)?;
    Ok(Status::Holds)
}

fn explained(topic: Option<&str>, common: &Common) -> anyhow::Result<String> {
    let (view, all) = (
        output::view(common),
        rules().map(|rule| rule.info()).collect::<Vec<RuleInfo>>(),
    );
    let Some(topic) = topic else {
        return Ok(explain::list(&all, &Area::ALL, view.lang, view.width));
    };
    if let Some(area) = Area::ALL
        .into_iter()
        .find(|area| area.id() == topic.trim_end_matches('/'))
    {
        return Ok(explain::list(&all, &[area], view.lang, view.width));
    }
    match all.iter().find(|rule| rule.id == topic) {
        Some(rule) => Ok(explain::rule(rule, view.lang, view.width)),
        None => anyhow::bail!(config::unknown(
            Label::new("rule or area", "规则或方面"),
            topic,
            &[rule_ids(), Area::ALL.map(Area::id).to_vec()].concat()
        )),
    }
}
