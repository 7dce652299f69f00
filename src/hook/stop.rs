//! Decides whether to send an agent back, and with what.

use super::event::Event;
use super::failures::{Run, failures};
use super::memory::Memory;
use crate::checkers::CHANGE_RULES;
use crate::engine::{Counted, Options, Policy, Review};
use crate::model::change::Objection;
use crate::model::failure::Context;
use crate::model::{Area, Finding, Severity};
use crate::scanner::Location;

/// What the agent must undo or explain and has not been told yet. Empty when it may stop.
pub fn stop(event: &Event, options: Options, run: Option<&Run>) -> anyhow::Result<Vec<Objection>> {
    if event.follows_a_hook {
        return Ok(Vec::new());
    }
    // The agent may stand in a subfolder, and its change may lie anywhere.
    let location = Location {
        scope: String::new(),
        ..Location::find(&event.folder)?
    };
    let git = location
        .git
        .as_ref()
        .context(msg!("the hook needs a git repository", "钩子需要 git 仓库"))?;
    let base = git.fork_point().map_err(anyhow::Error::msg)?;
    // A sheet is named from where the hook was started, or else from the root.
    let task = options.task.clone().map(|sheet| {
        if sheet.exists() {
            sheet
        } else {
            location.root.join(sheet)
        }
    });
    let options = Options {
        counted: Counted::Since(base.clone()),
        policy: Policy::Base,
        task,
        ..options
    };
    let mut review = Review::open(&location, &base, &options)?;
    if review.files.is_empty() {
        return Ok(Vec::new());
    }
    let findings = review.judge(&options)?.findings;
    // Failures come first, since a long answer is cut.
    let mut objections = run.map(|run| failures(&review, run)).unwrap_or_default();
    objections.extend(
        findings
            .into_iter()
            .filter(needs_an_answer)
            .map(Objection::from),
    );
    if objections.is_empty() {
        return Ok(objections);
    }
    let mut memory = Memory::open(
        &git.state_folder().map_err(anyhow::Error::msg)?,
        &event.conversation,
    );
    objections.retain(|objection| memory.note(&objection.fingerprint));
    memory.save()?;
    Ok(objections)
}

/// Other warnings are advice for the repository's owners, and not worth another turn.
fn needs_an_answer(finding: &Finding) -> bool {
    match finding.severity {
        Severity::Error => true,
        // That a sheet's scope names no path is nothing that the agent can mend.
        Severity::Warning => CHANGE_RULES.contains(&finding.rule) && finding.area != Area::Task,
        Severity::Note => false,
    }
}
