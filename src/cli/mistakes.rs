//! Command lines that would parse, but not as they were meant.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::parse::names::closest;

/// The audit's own options mean nothing to a subcommand.
pub fn refuse_dropped_options(command: &Command, matches: &ArgMatches) -> anyhow::Result<()> {
    let Some(subcommand) = matches.subcommand_name() else {
        return Ok(());
    };
    let is_given =
        |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let Some(dropped) = command
        .get_arguments()
        .filter(|arg| !arg.is_global_set())
        .find(is_given)
    else {
        return Ok(());
    };
    let name = dropped
        .get_long()
        .map_or("PATH".to_owned(), |long| format!("--{long}"));
    bail!(msg!(
        "{name} before `{subcommand}` would have no effect; `repo-audit {subcommand} --help` lists what may follow it",
        "{name} 写在 `{subcommand}` 前面不起作用；`repo-audit {subcommand} --help` 会列出它后面可以跟什么"
    ))
}

/// A PATH that does not exist and resembles a subcommand was meant as one.
pub fn suggest_a_subcommand(command: &Command, words: &[OsString]) -> anyhow::Result<()> {
    // The options that follow it may be the subcommand's, which the audit does not know.
    let Ok(matches) = command
        .clone()
        .ignore_errors(true)
        .try_get_matches_from(words)
    else {
        return Ok(());
    };
    // In a list of several folders, one that is absent must not stop the rest.
    let paths: Vec<&PathBuf> = matches.get_many("paths").into_iter().flatten().collect();
    if paths
        .iter()
        .any(|path| path.is_dir() && *path != Path::new("."))
    {
        return Ok(());
    }
    let mut absent = paths
        .iter()
        .filter(|path| !path.exists())
        .filter_map(|path| path.to_str());
    let meant = |word| {
        Some((
            word,
            closest(word, command.get_subcommands().map(Command::get_name))?,
        ))
    };
    let Some((word, meant)) = absent.find_map(meant) else {
        return Ok(());
    };
    bail!(msg!(
        "there is no folder `{word}`; did you mean `repo-audit {meant}`?",
        "没有 `{word}` 这个目录；是不是 `repo-audit {meant}`？"
    ))
}
