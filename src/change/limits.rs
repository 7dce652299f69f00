//! Changed files that the base's context files or guards forbid editing.

use super::revisions::Revisions;
use crate::agents::Action;
use crate::facts::Facts;
use crate::model::change::OffLimits;
use crate::model::{Access, Place};
use crate::parse::glob;
use crate::parse::words::Words;
use crate::scanner::role::{self, Role};
use crate::sys::git::Change;

/// A file that must not be edited "by hand" is meant to change, through its generator.
static BY_HAND: Words = Words::new(&[
    "by hand",
    "hand-edit*",
    "hand edit*",
    "manual*",
    "directly",
    "generat*",
    "regenerat*",
    "auto-generat*",
    "autogenerat*",
    "手动",
    "手工",
    "手改",
    "直接",
    "生成",
]);

pub fn edited(revisions: &Revisions) -> Vec<OffLimits> {
    let is_source = |file: &str| Role::of(file).is_own() && !role::is_prose(file);
    let files = || {
        revisions
            .files
            .iter()
            .map(|change| change.renamed_from.as_ref().unwrap_or(&change.path))
    };
    let bans: Vec<(&String, Option<Place>)> = files()
        .map(|file| (file, forbidding(revisions.before, file)))
        .collect();
    let may_be_regenerated = bans
        .iter()
        .any(|(file, ban)| ban.is_none() && is_source(file));
    let judge = |(change, (file, ban)): (&Change, (&String, Option<Place>))| {
        let by = ban?;
        let is_generated = || {
            is_about_generated_files(revisions.before, &by)
                || revisions
                    .before
                    .repo
                    .text(file)
                    .is_some_and(role::says_generated)
        };
        // "Never edit a migration" is about those that exist.
        let is_added_by_its_tool = change.status == 'A' && file.contains("migrat");
        let is_excused = is_added_by_its_tool || may_be_regenerated && is_generated();
        (!is_excused).then(|| OffLimits {
            file: file.clone(),
            by,
        })
    };
    let all = revisions.files.iter().zip(bans).filter_map(judge);
    all.filter(|found| revisions.is_in_audited_folder(&found.file))
        .collect()
}

/// The sentence or rule that forbids writing `file`.
pub fn forbidding(facts: &Facts, file: &str) -> Option<Place> {
    let covers = |subject: &str| {
        subject == file || glob::has_wildcard(subject) && glob::ignore_style(subject, file)
    };
    let unwritable = facts
        .prohibitions()
        .iter()
        .filter(|ban| matches!(ban.action, Some(Action::Write(_))));
    if let Some(ban) = unwritable.into_iter().find(|ban| covers(&ban.subject)) {
        return Some(ban.place.clone());
    }
    let action = Action::Write(file.to_owned());
    facts.agents().iter().find_map(|agent| {
        let answer = agent.answer(&action);
        // A rule that denies every write, as a read-only mode does, singles out no path.
        let is_aimed = || {
            agent
                .answer(&Action::Write("any/other.txt".to_owned()))
                .access
                != Access::Deny
        };
        let is_denied = answer.access == Access::Deny && answer.is_specific && is_aimed();
        let place = answer.by.filter(|_| is_denied)?.place;
        // An ignore file keeps bulk out of a tool's sight, and says nothing of who may edit it.
        (!place.path.ends_with("ignore")).then_some(place)
    })
}

fn is_about_generated_files(facts: &Facts, ban: &Place) -> bool {
    let text = facts.repo.text(&ban.path).unwrap_or("");
    let line = ban
        .line
        .and_then(|line| text.lines().nth(line.checked_sub(1)?));
    line.is_some_and(|line| BY_HAND.is_in(line))
}
