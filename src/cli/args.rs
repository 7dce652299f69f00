//! The command line. Released names never change.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::common::Common;
use super::uses::{Shared, Uses};
use super::{help, language, mistakes};
use crate::engine::Policy;
use crate::model::{Area, Lang, Symptom};

const AFTER_HELP: &str =
    "Exit status: 0 the gate holds, 1 it fails, 2 the command could not do its job.";

/// Tells whether a coding agent with no memory can understand, modify, verify, correct and deliver from a repository alone.
#[derive(Parser)]
#[command(name = "repo-audit", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub audit: AuditArgs,
    #[command(flatten)]
    pub common: Common,
}

/// The command line without subcommands.
#[derive(Parser)]
struct OnlyFolders {
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    common: Common,
}

/// Subcommands whose names were once taken for folders to audit.
const ONCE_FOLDERS: &[&str] = &["why", "compare", "hook"];

impl Cli {
    /// One of `ONCE_FOLDERS` is still a PATH when it and every other word, options aside, name folders.
    pub fn read() -> anyhow::Result<Cli> {
        let is_a_subcommand = |word: OsString| {
            let name = word.to_string_lossy();
            Command::has_subcommand(&name) || name == "help"
        };
        let could_be_a_folder = |word: OsString| {
            ONCE_FOLDERS.iter().any(|name| word == **name) && Path::new(&word).is_dir()
        };
        // Most runs are plain audits, which need not wait for every subcommand to be described.
        let words = || std::env::args_os().skip(1);
        if (words().any(could_be_a_folder) || !words().any(is_a_subcommand))
            && let Ok(OnlyFolders { audit, common }) = OnlyFolders::try_parse()
            && audit.paths.iter().all(|path| path.is_dir())
        {
            return Ok(Cli {
                command: None,
                audit,
                common,
            });
        }
        let words: Vec<OsString> = std::env::args_os().collect();
        let mut command = Cli::command();
        let mut parsed = command.try_get_matches_from_mut(&words);
        if parsed.is_err() && language::chosen() == Lang::Zh {
            parsed = Cli::in_chinese().try_get_matches_from(&words);
        }
        let is_a_question = parsed.as_ref().is_err_and(|error| !error.use_stderr());
        if !is_a_question {
            mistakes::suggest_a_subcommand(&command, &words)?;
        }
        let matches = parsed?;
        mistakes::refuse_dropped_options(&command, &matches)?;
        Ok(Cli::from_arg_matches(&matches)?)
    }

    pub fn in_chinese() -> clap::Command {
        let mut command = Cli::command();
        command.build();
        help::in_chinese(command)
    }
}

impl Command {
    pub fn uses(&self) -> Uses {
        use Shared::{All, Baseline, Config, Format, Output};
        match self {
            Command::Explain { .. } => Uses::lenient("explain", &[Output, All]),
            Command::Why { .. } => Uses::strict("why", &[Format, Output, All, Config]),
            Command::Compare { .. } => Uses::strict("compare", &[Format, Output, All]),
            Command::Baseline { .. } => Uses::lenient("baseline", &[Output, All, Baseline, Config]),
            Command::Task { new: true, .. } => Uses::lenient("task --new", &[Output, Config]),
            Command::Task { .. } => Uses::lenient("task", Shared::OF_A_DOCUMENT),
            Command::Pr(args) => args.uses(),
            Command::Hook(args) => args.uses(),
            Command::Fix { .. } => Uses::lenient("fix", &[Output, Config]),
            Command::Verify(_) => Uses::lenient("verify", Shared::EVERY),
            Command::Drill(args) => args.uses(),
            Command::Completions { .. } => Uses::lenient("completions", &[Output]),
            Command::Man => Uses::lenient("man", &[Output]),
        }
    }
}

#[derive(Args)]
pub struct AuditArgs {
    /// Folders to audit; several give one comparison table
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Fail when the score is below N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=100))]
    pub min_score: Option<u8>,
    /// Put the fix for this symptom first
    #[arg(long, value_name = "ID")]
    pub symptom: Option<Symptom>,
    /// Audit only these areas
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub area: Vec<Area>,
    /// Audit each member of the workspace too, in one table
    #[arg(long, conflicts_with = "compared")]
    pub packages: bool,
    /// Audit the index, and report only what is new against HEAD
    #[arg(long, group = "compared")]
    pub staged: bool,
    /// Report only what is new since the branch left REV
    #[arg(long, value_name = "REV", group = "compared")]
    pub since: Option<String>,
    /// Hold the change against this task sheet's scope and non-goals
    #[arg(long, value_name = "SHEET", requires = "compared")]
    pub task: Option<PathBuf>,
    /// Whose settings, baseline, ignore comments and sheet count [default: change]
    #[arg(long, requires = "compared")]
    pub policy: Option<Policy>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say why a rule matters, with a bad and a good example
    Explain {
        /// A rule or an area; with neither, list every rule
        #[arg(value_name = "RULE|AREA")]
        topic: Option<String>,
    },
    /// Show each name in a page, what was looked up, and the verdict, silent ones too; or the parts of a sheet or description
    Why {
        /// A context file, README, linked page, task sheet or change description, perhaps with one of its lines
        #[arg(value_name = "FILE[:LINE]")]
        place: String,
    },
    /// Show two JSON reports' scores, and the findings that came and went
    Compare { before: PathBuf, after: PathBuf },
    /// Accept today's findings, so that later audits report only new ones
    Baseline {
        #[arg(default_value = ".")]
        path: PathBuf,
    },
    /// Check one task sheet before it goes to an agent
    Task {
        /// The sheet, or - for standard input
        #[arg(required_unless_present = "new", conflicts_with = "new")]
        file: Option<PathBuf>,
        /// Print a blank sheet with this repository's test command
        #[arg(long)]
        new: bool,
    },
    /// Check one change description and its branch, or draft one
    Pr(super::documents::PrArgs),
    /// The hook that checks an agent's work at the end of its turn
    Hook(super::hook::HookArgs),
    /// Show, or apply, the fix for one area
    Fix {
        #[arg(default_value = ".")]
        path: PathBuf,
        /// The area to fix [default: the top-ranked one that has something to write]
        #[arg(long, value_name = "ID")]
        area: Option<Area>,
        /// Apply the diff
        #[arg(long)]
        write: bool,
    },
    /// Run the commands, plant faults and try the guards, in a sandboxed copy
    Verify(super::verify::VerifyArgs),
    /// Hand task sheets to an agent with no memory, and compare before and after
    Drill(super::drill::DrillArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}
