//! What became of a dead name: where it is now, and which commit took it away.

use std::collections::{BTreeSet, HashMap};

use super::claim::{Claim, Named};
use super::lookup::in_other_case;
use super::past::Sighting;
use crate::model::Label;
use crate::parse::path;
use crate::scanner::Limit;
use crate::scanner::Repo;
use crate::scanner::role::Role;
use crate::sys::git::{Change, Git, Touch};

/// Each takes a run of git. Any further symbol is said to have been there at its witness's commit.
const SYMBOLS_TRACED: Limit = (
    20,
    Label::new(
        "removed symbols traced to their commit",
        "个追溯到提交的已删符号",
    ),
);
const SHORT_ID_LENGTH: usize = 7;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    /// Git shows where it went.
    Moved(String),
    WrongCase(String),
    /// The tree has one path of that name, somewhere else.
    Elsewhere(String),
    Deleted,
    /// A symbol that this file defined.
    DeletedFrom(String),
    #[default]
    Unknown,
}

/// When a name went, by the short id of a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Removal {
    Uncommitted,
    In(String),
    After(String),
}

/// Asks git about the names that history has shown, each thing once.
pub struct Tracer<'a> {
    repo: &'a Repo,
    /// The history of the paths whose deletion is not known yet.
    trail: Vec<Touch>,
    /// By commit; the index's under the empty id.
    renames: HashMap<String, Vec<Change>>,
    symbol_removals: HashMap<(String, String), Option<String>>,
}

impl<'a> Tracer<'a> {
    pub fn new<'s>(repo: &'a Repo, paths: impl Iterator<Item = &'s Sighting>) -> Tracer<'a> {
        let untraced = paths.filter(|seen| seen.deleted_in.is_none() && !seen.is_uncommitted);
        let untraced = Vec::from_iter(
            untraced
                .map(|seen| seen.path.clone())
                .collect::<BTreeSet<_>>(),
        );
        let trail = repo
            .git
            .as_ref()
            .and_then(|git| git.trail(repo.revision(), &untraced).ok());
        Tracer {
            repo,
            trail: trail.unwrap_or_default(),
            renames: HashMap::new(),
            symbol_removals: HashMap::new(),
        }
    }

    /// `name` is the part of a symbol that the source lacks.
    pub fn trace(
        &mut self,
        claim: &Claim,
        name: &str,
        seen: Option<&Sighting>,
    ) -> (Fate, Option<Removal>) {
        let repo = self.repo;
        let other_case = (claim.named == Named::Path)
            .then(|| in_other_case(repo, claim))
            .flatten();
        if let Some(real) = other_case {
            return (Fate::WrongCase(real.to_owned()), None);
        }
        let namesake = || namesake(repo, claim).map(Fate::Elsewhere);
        let Some((seen, git)) = seen.zip(repo.git.as_ref()) else {
            return (namesake().unwrap_or_default(), None);
        };
        let commit = match claim.named {
            _ if seen.is_uncommitted => Some(String::new()),
            Named::Symbol => self.symbol_removal(git, name, seen),
            _ => seen
                .deleted_in
                .clone()
                .or_else(|| self.deletion_of(&seen.path)),
        };
        let fate = match claim.named {
            Named::Symbol => Fate::DeletedFrom(seen.path.clone()),
            _ if claim.is_glob() => Fate::Unknown,
            _ => {
                let moved = commit
                    .as_ref()
                    .and_then(|commit| self.new_place(git, commit, &seen.path));
                moved
                    .map(Fate::Moved)
                    .or_else(namesake)
                    .unwrap_or(Fate::Deleted)
            }
        };
        let short = |id: &str| id.chars().take(SHORT_ID_LENGTH).collect();
        let removal = match commit.as_deref() {
            Some("") => Removal::Uncommitted,
            Some(commit) => Removal::In(short(commit)),
            None => Removal::After(short(&seen.commit)),
        };
        (fate, Some(removal))
    }

    fn deletion_of(&self, old: &str) -> Option<String> {
        let mut deletions = self.trail.iter().filter(|touch| touch.blob.is_none());
        deletions
            .find(|touch| path::is_within(&touch.path, old))
            .map(|touch| touch.commit.clone())
    }

    fn symbol_removal(&mut self, git: &Git, name: &str, seen: &Sighting) -> Option<String> {
        let traced = self.symbol_removals.len();
        let range = format!("{}..{}", seen.commit, self.repo.revision());
        let find = || {
            self.repo
                .is_within_limit(&seen.path, traced, SYMBOLS_TRACED)
                .then(|| git.last_to_change(name, &seen.path, &range).ok())
                .flatten()
                .flatten()
        };
        self.symbol_removals
            .entry((name.to_owned(), seen.path.clone()))
            .or_insert_with(find)
            .clone()
    }

    /// Where `commit` moved the file or folder `old`, if it is still there.
    fn new_place(&mut self, git: &Git, commit: &str, old: &str) -> Option<String> {
        let read = || {
            if commit.is_empty() {
                git.staged_changes("HEAD")
            } else {
                git.renames_in(commit)
            }
        };
        let changes = self
            .renames
            .entry(commit.to_owned())
            .or_insert_with(|| read().unwrap_or_default());
        let mut places = changes.iter().filter_map(|change| {
            let from = change
                .renamed_from
                .as_ref()
                .filter(|from| path::is_within(from, old))?;
            Some(change.path.strip_suffix(&from[old.len()..]))
        });
        // A folder has moved only if all that was kept of it went to one place.
        let first = places.next()??;
        // Git also pairs files that merely look alike, such as two small manifests, so most of it must have been kept.
        let others: Vec<_> = places.collect();
        let deleted = changes
            .iter()
            .filter(|change| change.status == 'D' && path::is_within(&change.path, old));
        let is_whole =
            others.iter().all(|place| *place == Some(first)) && deleted.count() <= others.len();
        (is_whole && !first.is_empty() && self.repo.exists(first)).then(|| first.to_owned())
    }
}

/// The one path of the same name, if it looks like the same thing moved up, down or across.
pub fn namesake(repo: &Repo, claim: &Claim) -> Option<String> {
    let tail = claim.trimmed();
    let has_all_of = |long: &str, short: &str| {
        short
            .split('/')
            .all(|name| long.split('/').any(|other| other == name))
    };
    let is_alike = |other: &str| {
        let has_same_parent = path::name(path::parent(tail)) == path::name(path::parent(other));
        let has_moved_up = other.matches('/').count() > 1 && has_all_of(tail, other);
        has_same_parent || has_moved_up || has_all_of(other, tail)
    };
    let present = repo
        .named(path::name(tail))
        .filter(|other| Role::of(other).is_own() && repo.exists(other));
    let mut alike = present.filter(|other| claim.named == Named::Path && is_alike(other));
    alike
        .next()
        .filter(|_| alike.next().is_none())
        .map(str::to_owned)
}
