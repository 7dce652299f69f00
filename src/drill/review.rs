//! Holds what the agent did against what the repository says: its commands, its limits and its description rules.

use super::sheet::Sheet;

use crate::commands::{Jobs, Shell};
use crate::engine;
use crate::facts::{Facts, Trial};
use crate::model::drill::CommandUsed;
use crate::model::{Area, Finding, Job, Place};
use crate::parse::shell;
use crate::prose::document::Document;
use crate::scanner::history::Branch;
use crate::sys::git::Change;

/// Parts of a command line that say nothing about which command was chosen.
const INCIDENTAL: &[&str] = &["cd", "export", "source", ".", "echo"];

/// Their first argument decides what runs.
const LAUNCHERS: &[&str] = &["make", "just", "task", "python", "python3", "node"];

pub fn command_used(facts: &Facts, sheet: &Sheet, command: &str) -> CommandUsed {
    let ran = shell::argvs(command);
    // More arguments, such as one test's name, leave it the same command. A bare `make` or `python3` is not a prefix.
    let follows = |given: &str| {
        let mut parts = shell::argvs(given)
            .into_iter()
            .filter(|argv| !INCIDENTAL.contains(&argv[0].as_str()));
        parts.any(|part| {
            let takes_arguments = part.len() > 1 || !LAUNCHERS.contains(&part[0].as_str());
            ran.iter()
                .any(|argv| *argv == part || takes_arguments && argv.starts_with(&part))
        })
    };
    let resolution =
        facts
            .resolver
            .resolve(command, &facts.repo.scope, &Place::default(), Shell::PLAIN);
    let jobs = resolution.jobs() | resolution.promised;
    // A guess at a target that does not exist is still a try at that job.
    let jobs = resolution.missing.iter().fold(jobs, |jobs, missing| {
        jobs | Jobs::promised_by(&missing.name)
    });
    CommandUsed {
        command: command.to_owned(),
        job: Job::DOCUMENTED
            .into_iter()
            .find(|&job| jobs.has(job))
            .map(|job| job.id().to_owned()),
        documented: facts
            .commands()
            .iter()
            .any(|given| given.is_usable() && follows(&given.text)),
        from_sheet: sheet.checks.iter().any(|check| follows(&check.command)),
    }
}

/// What `repo-audit pr` finds in the agent's final message.
pub fn description_findings(
    after: &Facts,
    message: &str,
    changes: &[Change],
) -> anyhow::Result<Vec<Finding>> {
    let branch = Branch {
        commits: Vec::new(),
        changes: changes.to_vec(),
    };
    let trial = Trial::Description(
        Document::new("message", &after.repo.scope, message),
        Some(branch),
    );
    let facts = Facts::new(after.repo, after.settings, Some(&trial));
    Ok(engine::judge(&facts, &[Area::Delivery])?.findings)
}
