//! What became of a dead name: where it is now, and which commit took it away.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::claim::{Claim, Named};
use super::lookup::in_other_case;
use super::past::Sighting;
use crate::model::Label;
use crate::parse::path;
use crate::parse::words::spaced;
use crate::scanner::role::{self, Role};
use crate::scanner::{Limit, MAX_FILE_BYTES, Repo};
use crate::sys::git::{Bytes, Change, Id, Store, Touch};

/// Each file of theirs takes a walk. Any further symbol is said to have been there at its witness's commit.
const SYMBOLS_TRACED: Limit = (
    20,
    Label::new(
        "removed symbols traced to their commit",
        "个追溯到提交的已删符号",
    ),
);
/// A name that more paths share says nothing of which is meant.
const MAX_NAMESAKES: usize = 100;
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

/// A dead name, the part of a symbol that the source lacks, and where history showed it.
type Sighted<'a> = (&'a Claim, &'a str, &'a Sighting);

/// The commit that took a name away; `None` for changes that are not committed yet.
type Remover = Option<Id>;

/// What git knows of the end of the names that history has shown.
pub struct Tracer<'a> {
    repo: &'a Repo,
    /// The commit that deleted each path whose sighting does not say.
    deletions: HashMap<String, Id>,
    renames: HashMap<Remover, Vec<Change>>,
    /// By name and file.
    symbol_removals: HashMap<(String, String), Id>,
}

impl<'a> Tracer<'a> {
    pub fn new(repo: &'a Repo, dead: &[Sighted]) -> Tracer<'a> {
        let mut tracer = Tracer {
            repo,
            deletions: HashMap::new(),
            renames: HashMap::new(),
            symbol_removals: HashMap::new(),
        };
        let Some((git, history @ (store, _))) = repo.git.as_ref().zip(repo.history()) else {
            return tracer;
        };
        let (symbols, paths): (Vec<Sighted>, Vec<Sighted>) = dead
            .iter()
            .partition(|(claim, ..)| claim.named == Named::Symbol);
        (tracer.deletions, tracer.symbol_removals) = rayon::join(
            || deletions(history, &paths),
            || symbol_removals(repo, history, &symbols),
        );
        let movable = paths.iter().filter(|(claim, ..)| !claim.is_glob());
        let commits: BTreeSet<Remover> = movable
            .filter_map(|&(claim, name, seen)| tracer.removal(claim, name, seen))
            .collect();
        let renames_in = |commit: Remover| {
            let changes = match commit {
                None => git.staged_changes("HEAD"),
                Some(commit) => store.renames_in(git, commit),
            };
            (commit, changes.unwrap_or_default())
        };
        tracer.renames = commits.into_par_iter().map(renames_in).collect();
        tracer
    }

    fn removal(&self, claim: &Claim, name: &str, seen: &Sighting) -> Option<Remover> {
        let commit = match claim.named {
            _ if seen.is_uncommitted => return Some(None),
            Named::Symbol => self
                .symbol_removals
                .get(&(name.to_owned(), seen.path.clone())),
            _ => seen
                .deleted_in
                .as_ref()
                .or_else(|| self.deletions.get(&seen.path)),
        };
        commit.copied().map(Some)
    }

    /// `name` is the part of a symbol that the source lacks.
    pub fn trace(
        &self,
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
        let namesake = || {
            let alike = namesake(repo, claim).filter(|other| may_be_meant(claim, other));
            alike.map(Fate::Elsewhere)
        };
        let Some(seen) = seen else {
            return (namesake().unwrap_or_default(), None);
        };
        let commit = self.removal(claim, name, seen);
        let fate = match claim.named {
            Named::Symbol => Fate::DeletedFrom(seen.path.clone()),
            _ if claim.is_glob() => Fate::Unknown,
            _ => {
                let moved = commit.and_then(|commit| self.new_place(commit, &seen.path));
                let rewritten = commit.filter(|_| !claim.has_conventional_name());
                moved
                    .map(Fate::Moved)
                    .or_else(|| self.successor(rewritten?, &seen.path).map(Fate::Elsewhere))
                    .or_else(|| as_a_folder(repo, &seen.path).map(Fate::Elsewhere))
                    .or_else(namesake)
                    .unwrap_or(Fate::Deleted)
            }
        };
        let short = |id: Id| id.to_hex_with_len(SHORT_ID_LENGTH).to_string();
        let removal = match commit {
            Some(None) => Removal::Uncommitted,
            Some(Some(commit)) => Removal::In(short(commit)),
            None => Removal::After(short(seen.commit)),
        };
        (fate, Some(removal))
    }

    /// The one file of that name, in any spelling or format, that `commit` added. Git takes a rewritten file for a new one.
    fn successor(&self, commit: Remover, old: &str) -> Option<String> {
        let letters = |file: &str| spaced(path::name(file)).replace(' ', "");
        let is_in_another_format = |file: &str| {
            (path::parent(file), path::stem(file)) == (path::parent(old), path::stem(old))
        };
        let is_alike = |file: &str| letters(file) == letters(old) || is_in_another_format(file);
        let mut added = self
            .renames
            .get(&commit)?
            .iter()
            .filter(|change| change.status == 'A' && is_alike(&change.path));
        let only = added.next().filter(|_| added.next().is_none())?;
        self.repo.exists(&only.path).then(|| only.path.clone())
    }

    /// Where `commit` moved the file or folder `old`, if it is still there.
    fn new_place(&self, commit: Remover, old: &str) -> Option<String> {
        let changes = self.renames.get(&commit)?;
        let mut places = changes.iter().filter_map(|change| {
            let from = change
                .renamed_from
                .as_ref()
                .filter(|from| path::is_within(from, old))?;
            Some(change.path.strip_suffix(&from[old.len()..]))
        });
        // A folder has moved only if all that was kept of it went to one place.
        let first = places.next()??;
        // Git also pairs files that merely look alike, such as two small manifests, so it must have kept its name or most files.
        let others: Vec<_> = places.collect();
        let deleted = changes
            .iter()
            .filter(|change| change.status == 'D' && path::is_within(&change.path, old));
        let is_the_same = path::name(first) == path::name(old) || deleted.count() <= others.len();
        let is_whole = is_the_same && others.iter().all(|place| *place == Some(first));
        (is_whole && !first.is_empty() && self.repo.exists(first)).then(|| first.to_owned())
    }
}

/// A module that grows is split into a folder of its name.
fn as_a_folder(repo: &Repo, old: &str) -> Option<String> {
    let folder = path::child(path::parent(old), path::stem(old));
    (role::is_code(old) && repo.is_folder(&folder)).then(|| format!("{folder}/"))
}

/// Reads history until each path has been deleted.
fn deletions((store, tip): (&Store, Id), paths: &[Sighted]) -> HashMap<String, Id> {
    let sightings = paths.iter().map(|(.., seen)| seen);
    let untraced = sightings.filter(|seen| seen.deleted_in.is_none() && !seen.is_uncommitted);
    let untraced: BTreeSet<String> = untraced.map(|seen| seen.path.clone()).collect();
    let mut found = HashMap::new();
    if untraced.is_empty() {
        return found;
    }
    let trail = store.trail(tip, &Vec::from_iter(untraced.clone()));
    let touches = trail.into_iter().flatten().map_while(Result::ok);
    for touch in touches.filter(|touch| touch.new.is_none()) {
        for old in path::ancestors(&touch.path).filter(|old| untraced.contains(*old)) {
            found.entry(old.to_owned()).or_insert(touch.commit);
        }
        if found.len() == untraced.len() {
            break;
        }
    }
    found
}

fn symbol_removals(
    repo: &Repo,
    history: (&Store, Id),
    symbols: &[Sighted],
) -> HashMap<(String, String), Id> {
    let mut by_file: HashMap<&str, HashMap<&str, Id>> = HashMap::new();
    let mut count = 0;
    for (_, name, seen) in symbols.iter().filter(|(.., seen)| !seen.is_uncommitted) {
        let witnesses = by_file.entry(&seen.path).or_default();
        if !witnesses.contains_key(name) && repo.is_within_limit(&seen.path, count, SYMBOLS_TRACED)
        {
            witnesses.insert(name, seen.commit);
            count += 1;
        }
    }
    let trace = |(file, witnesses): (&str, HashMap<&str, Id>)| {
        let found = last_changes(history, file, witnesses).into_iter();
        Vec::from_iter(found.map(|(name, commit)| ((name.to_owned(), file.to_owned()), commit)))
    };
    by_file.into_par_iter().flat_map_iter(trace).collect()
}

/// For each name, the latest commit after its witness that changed how often `file` holds it.
fn last_changes<'n>(
    (store, tip): (&Store, Id),
    file: &str,
    witnesses: HashMap<&'n str, Id>,
) -> Vec<(&'n str, Id)> {
    let as_witnessed = |(name, witness)| Some((name, store.id_at(witness, file).ok()??));
    let mut open: Vec<(&str, Id)> = witnesses.into_iter().filter_map(as_witnessed).collect();
    let trail = store.trail(tip, &[file.to_owned()]);
    let mut touches = trail.into_iter().flatten().map_while(Result::ok);
    let mut found = Vec::new();
    while !open.is_empty()
        && let Some(touch) = touches.next()
        && let Some([old, new]) = contents(store, &touch)
    {
        open.retain(|&(_, witnessed)| touch.new != Some(witnessed));
        let count = |bytes: &[u8], name: &str| memchr::memmem::find_iter(bytes, name).count();
        let changed = open.extract_if(.., |(name, _)| count(&old, name) != count(&new, name));
        found.extend(changed.map(|(name, _)| (name, touch.commit)));
    }
    found
}

/// Before and after. `None` if either cannot be read.
fn contents(store: &Store, touch: &Touch) -> Option<[Bytes; 2]> {
    let content = |blob: Option<Id>| match blob {
        Some(blob) => store.content(blob, MAX_FILE_BYTES).ok()?,
        None => Some(Bytes::default()),
    };
    Some([content(touch.old)?, content(touch.new)?])
}

/// A test is not its subject, nor is one `index.ts` another, and a package's page speaks of that package.
fn may_be_meant(claim: &Claim, namesake: &str) -> bool {
    let is_test = |path: &str| Role::of(path) == Role::Test;
    let is_more_of_its_path = path::ends_with(namesake, claim.trimmed());
    let home = claim.bases.first().filter(|_| !claim.is_exact());
    (!is_test(claim.trimmed()) || is_test(namesake))
        && (is_more_of_its_path || !claim.has_conventional_name())
        && home.is_none_or(|home| path::is_within(namesake, home))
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
    let is_rare = repo.named(path::name(tail)).nth(MAX_NAMESAKES).is_none();
    if claim.named != Named::Path || !is_rare {
        return None;
    }
    let mut alike = repo
        .named(path::name(tail))
        .filter(|other| is_alike(other) && Role::of(other).is_own() && repo.exists(other));
    alike
        .next()
        .filter(|_| alike.next().is_none())
        .map(str::to_owned)
}
