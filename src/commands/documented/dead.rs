//! The documented commands that do not work, with what shows it.

use std::collections::BTreeSet;

use super::command::{Documented, Lack, Standing};
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::resolution::Resolution;
use crate::commands::resolve::Resolver;
use crate::commands::status::Shell;
use crate::parse::path;
use crate::scanner::Repo;

pub struct Dead {
    /// Its index among the commands.
    pub command: usize,
    pub missing: Missing,
    /// It resolved at the base of this change.
    pub is_proven: bool,
}

pub fn dead(commands: &[Documented], repo: &Repo, base: Option<&Repo>) -> Vec<Dead> {
    let base = base.map(Resolver::new);
    let judge = |(index, command): (usize, &Documented)| {
        let proven = command.lack.as_ref().filter(|lack| {
            base.as_ref()
                .is_some_and(|base| is_broken_by_the_change(command, lack, repo, base))
        });
        let missing = match (&command.standing, proven) {
            (_, Some(lack)) => &lack.missing,
            (Standing::Unknown(missing) | Standing::Suspect(missing), None) => missing,
            _ => return None,
        };
        Some(Dead {
            command: index,
            missing: missing.clone(),
            is_proven: proven.is_some(),
        })
    };
    commands.iter().enumerate().filter_map(judge).collect()
}

/// For each of `dead`, whether it runs a script that a long history never shows, which may well be a plan or another project's.
pub fn never_here(dead: &[Dead], commands: &[Documented], repo: &Repo) -> Vec<bool> {
    let places_of = |dead: &Dead| unexplained_places(dead, &commands[dead.command], repo);
    let places: Vec<Vec<String>> = dead.iter().map(places_of).collect();
    let all = places.concat();
    let touched = || {
        let (store, tip) = repo
            .history()
            .filter(|_| !all.is_empty() && repo.has_long_history())?;
        let trail = store.trail(tip, &all).ok()?;
        let paths = trail.map(|touch| Some(touch.ok()?.path));
        paths.collect::<Option<BTreeSet<String>>>()
    };
    let Some(touched) = touched() else {
        return vec![false; dead.len()];
    };
    let was_here = |place: &String| touched.iter().any(|file| path::is_within(file, place));
    let is_untraced = |places: &Vec<String>| !places.is_empty() && !places.iter().any(was_here);
    places.iter().map(is_untraced).collect()
}

/// Where a missing script would be, if the text names it and nothing in the tree shows what was meant.
fn unexplained_places(dead: &Dead, command: &Documented, repo: &Repo) -> Vec<String> {
    let missing = &dead.missing;
    let is_named_by_the_text = missing.kind == Absence::Script && missing.caller.is_none();
    let has_namesake = || repo.named(path::name(&missing.name)).next().is_some();
    if dead.is_proven || !is_named_by_the_text || missing.nearest.is_some() || has_namesake() {
        return Vec::new();
    }
    let tried = command.lack.iter().flat_map(|lack| &lack.folders);
    let folders = tried.chain([&command.folder]);
    folders
        .filter_map(|folder| path::join(folder, &missing.name))
        .collect()
}

/// The base had the same line, and there the command found what it now lacks.
fn is_broken_by_the_change(
    command: &Documented,
    lack: &Lack,
    repo: &Repo,
    base: &Resolver,
) -> bool {
    let (Some(old), Some(new)) = (
        base.repo.text(&command.place.path),
        repo.text(&command.place.path),
    ) else {
        return false;
    };
    let line = command
        .place
        .line
        .and_then(|number| new.lines().nth(number.saturating_sub(1)));
    let is_same_line =
        line.is_some_and(|line| old.lines().any(|known| known.trim() == line.trim()));
    // A change that moves a target may say so in the heading above it.
    let mentions = |text: &str, home: &str| {
        text.to_lowercase()
            .matches(&path::name(home).to_lowercase())
            .count()
    };
    let has_moved = lack
        .named_home
        .as_ref()
        .is_some_and(|home| mentions(new, home) > mentions(old, home));
    let resolved_in = |folder: &String| {
        let found = base.resolve(&lack.script, folder, &command.place, Shell::STRICT);
        found.reached.contains(&lack.missing.name)
            && found
                .lack()
                .is_none_or(|missing| missing.name != lack.missing.name)
            && !was_a_shortcut(&found, &lack.missing)
    };
    is_same_line && !has_moved && lack.folders.iter().any(resolved_in)
}

/// The target only started a program of its own name, which the runner still finds without it.
fn was_a_shortcut(at_base: &Resolution, missing: &Missing) -> bool {
    missing.certainty != Certainty::Certain
        && at_base
            .steps
            .iter()
            .any(|step| step.program() == missing.name)
        && !missing.is_a_path()
}
