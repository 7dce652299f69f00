//! Whether a name that does not resolve today did at some earlier commit.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::claim::{Claim, Named};
use super::definitions::is_defined_at;
use super::lookup::first_match;
use super::pages::Page;
use super::symbols::is_constant;
use super::witnesses::{self, Question, State, Testimony, Witness};
use crate::model::Label;
use crate::parse::finder::Finder;
use crate::parse::path;
use crate::parse::text::starts_with_any;
use crate::scanner::decode::decode;
use crate::scanner::history::Superseded;
use crate::scanner::role::{self, Role};
use crate::scanner::{Limit, Repo};
use crate::sys::git::{Failure, Id, Store, Touch};

const COMMITS: Limit = (
    40,
    Label::new("earlier commits to compare with", "个用于比较的历史提交"),
);
const OLD_FILES: Limit = (10_000, Label::new("earlier source files", "个历史源文件"));
/// A larger source file is rarely written by hand.
const MAX_OLD_FILE_BYTES: usize = 256 << 10;

/// The name, as an earlier commit had it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub commit: Id,
    /// The line stood in its page then, as it does now.
    pub had_the_line: bool,
    /// The file or folder that a path meant, or the file that defined a symbol.
    pub path: String,
    /// The commit that deleted it, where that is known already.
    pub deleted_in: Option<Id>,
    /// It went in changes that are not committed yet.
    pub is_uncommitted: bool,
}

/// How an earlier state differs from the audited one.
#[derive(Default)]
struct Snapshot {
    /// The files that it had and that are gone.
    gone: Vec<String>,
    /// Its version of each file that is gone or has changed, as a path and a blob.
    old_files: Vec<(String, Id)>,
}

impl FromIterator<Superseded> for Snapshot {
    fn from_iter<I: IntoIterator<Item = Superseded>>(files: I) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for Superseded { path, old, is_gone } in files {
            snapshot.gone.extend(is_gone.then(|| path.clone()));
            snapshot.old_files.extend(old.map(|blob| (path, blob)));
        }
        snapshot
    }
}

/// The best sighting of each name. `base` is the commit that a change is compared with.
pub fn sightings(
    repo: &Repo,
    (store, tip): (&Store, Id),
    base: Option<Id>,
    pages: &[Page],
    questions: &[Question],
) -> Result<Vec<Option<Sighting>>, Failure> {
    let is_a_checkout = repo.commit.is_none();
    let given: Vec<State> = is_a_checkout
        .then_some(State::BeforeUncommitted(tip))
        .into_iter()
        .chain(base.map(State::Commit))
        .collect();
    let mut uncommitted = Ok(Vec::new());
    let testimonies = rayon::in_place_scope(|meanwhile| {
        if is_a_checkout {
            meanwhile.spawn(|_| uncommitted = repo.uncommitted());
        }
        witnesses::call(repo, (store, tip), &given, pages, questions)
    })?;
    let asked: Vec<(Question, &Testimony)> = questions.iter().copied().zip(&testimonies).collect();
    let open: Vec<_> = asked
        .iter()
        .copied()
        .filter(|(_, testimony)| !matches!(testimony.deletion, Some((_, true))))
        .collect();
    let snapshots = snapshots(repo, (store, tip), uncommitted?, &open)?;
    let definitions = old_definitions(repo, store, &snapshots, &open)?;

    let sight = |&(Question { claim, name, .. }, testimony): &(Question, &Testimony)| {
        let deleted = testimony
            .deletion
            .as_ref()
            .and_then(|(touch, had_the_line)| {
                Some(Sighting {
                    commit: touch.parent?,
                    had_the_line: *had_the_line,
                    path: claim
                        .candidates()
                        .find(|place| path::is_within(&touch.path, place))?,
                    deleted_in: Some(touch.commit),
                    is_uncommitted: false,
                })
            });
        let seen = testimony.witnesses.iter().filter_map(|witness| {
            let snapshot = snapshots.get(&witness.state)?;
            let path = match claim.named {
                Named::Symbol => defining_file(snapshot, definitions.get(name)?)?,
                _ => old_path(claim, &snapshot.gone)?,
            };
            let Witness {
                state,
                had_the_line,
            } = *witness;
            Some(Sighting {
                is_uncommitted: matches!(state, State::BeforeUncommitted(_)),
                commit: state.commit(),
                had_the_line,
                path,
                deleted_in: None,
            })
        });
        let (uncommitted, earlier): (Vec<_>, Vec<_>) =
            seen.partition(|sighting| sighting.is_uncommitted);
        let all = uncommitted.into_iter().chain(deleted).chain(earlier);
        all.min_by_key(|sighting| !sighting.had_the_line)
    };
    Ok(asked.iter().map(sight).collect())
}

fn snapshots(
    repo: &Repo,
    (store, tip): (&Store, Id),
    uncommitted: Vec<Superseded>,
    open: &[(Question, &Testimony)],
) -> Result<BTreeMap<State, Snapshot>, Failure> {
    let mut states = BTreeSet::new();
    for (Question { claim, .. }, testimony) in open {
        for witness in &testimony.witnesses {
            if !states.contains(&witness.state)
                && repo.is_within_limit(&claim.place.path, states.len(), COMMITS)
            {
                states.insert(witness.state);
            }
        }
    }
    let latest = states.take(&State::BeforeUncommitted(tip));
    let superseded = |Touch { path, old, new, .. }| Superseded {
        path,
        old,
        is_gone: new.is_none(),
    };
    let snapshot = |state: State| {
        let touches = store.touches_between(state.commit(), tip)?;
        Ok((state, touches.into_iter().map(superseded).collect()))
    };
    let earlier: Result<BTreeMap<_, _>, Failure> = states.into_par_iter().map(snapshot).collect();
    let mut snapshots = earlier?;
    snapshots.extend(latest.map(|state| (state, uncommitted.into_iter().collect())));
    Ok(snapshots)
}

/// What a path meant among files that are gone. A partial path counts only if it meant one thing.
fn old_path(claim: &Claim, gone: &[String]) -> Option<String> {
    let tail = claim.trimmed();
    let own = || {
        gone.iter()
            .map(String::as_str)
            .filter(|file| Role::of(file).is_own())
    };
    if claim.is_glob() || tail.contains('{') {
        return first_match(tail, own())
            .filter(|_| tail.contains('/'))
            .map(str::to_owned);
    }
    let exact = claim
        .candidates()
        .find(|place| gone.iter().any(|file| path::is_within(file, place)));
    if exact.is_some() || claim.is_exact() {
        return exact;
    }
    let holding = gone
        .iter()
        .filter(|file| file.contains(tail) && Role::of(file).is_own());
    let meant: BTreeSet<&str> = holding
        .filter_map(|file| path::ancestors(file).find(|old| path::ends_with(old, tail)))
        .collect();
    meant
        .first()
        .filter(|_| meant.len() == 1)
        .map(|&old| old.to_owned())
}

fn defining_file(snapshot: &Snapshot, blobs: &BTreeSet<Id>) -> Option<String> {
    let found = snapshot
        .old_files
        .iter()
        .find(|(_, blob)| blobs.contains(blob));
    found.map(|(file, _)| file.clone())
}

/// For each symbol, the old blobs that define it. Only a file that has changed since can have lost it.
fn old_definitions(
    repo: &Repo,
    store: &Store,
    snapshots: &BTreeMap<State, Snapshot>,
    open: &[(Question, &Testimony)],
) -> Result<HashMap<String, BTreeSet<Id>>, Failure> {
    let symbols = || {
        open.iter()
            .filter(|(question, _)| question.claim.named == Named::Symbol)
    };
    let seeks_a_variable = symbols().any(|(question, _)| is_constant(question.name));
    // Each with a file that held it.
    let mut blobs: BTreeMap<Id, &str> = BTreeMap::new();
    let mut visited: BTreeSet<State> = BTreeSet::new();
    for (Question { claim, .. }, testimony) in symbols() {
        for witness in testimony
            .witnesses
            .iter()
            .filter(|witness| visited.insert(witness.state))
        {
            let files = snapshots
                .get(&witness.state)
                .into_iter()
                .flat_map(|snapshot| &snapshot.old_files);
            let may_define =
                |file: &str| role::is_code(file) || seeks_a_variable && sets_variables(file);
            for (file, blob) in
                files.filter(|(file, _)| may_define(file) && Role::of(file).is_own())
            {
                if repo.is_within_limit(&claim.place.path, blobs.len(), OLD_FILES) {
                    blobs.insert(*blob, file);
                }
            }
        }
    }
    let finder = Finder::new(BTreeSet::from_iter(
        symbols().map(|(question, _)| question.name),
    ));
    // The versions of one file are stored as changes to one another, so they are read together.
    let mut blobs = Vec::from_iter(blobs);
    blobs.sort_by_key(|&(_, file)| file);
    let search = |&(blob, file): &(Id, &str)| {
        let bytes = store.content(blob, MAX_OLD_FILE_BYTES)?;
        Ok((
            blob,
            defined_in(&finder, file, bytes.as_deref().map(Vec::as_slice)),
        ))
    };
    let each = blobs.par_iter().with_min_len(8).with_max_len(64);
    let found: Result<Vec<_>, Failure> = each.map(search).collect();
    let mut definitions: HashMap<String, BTreeSet<Id>> = HashMap::new();
    for (blob, names) in found? {
        for name in names {
            let name = finder.name(name).to_owned();
            definitions.entry(name).or_default().insert(blob);
        }
    }
    Ok(definitions)
}

/// Pipelines, containers, runner files and samples of an environment. Prose is not searched today, so it proves nothing of the past.
fn sets_variables(file: &str) -> bool {
    let is_named_so = starts_with_any(path::name(file), &[".env", "Dockerfile", "Makefile"]);
    matches!(path::extension(file), "yml" | "yaml") || is_named_so && !role::is_prose(file)
}

/// The indexes of the names that a file defines. An environment variable is defined by being read or set.
fn defined_in(finder: &Finder, file: &str, bytes: Option<&[u8]>) -> Vec<usize> {
    let text = bytes.and_then(decode).unwrap_or_default();
    let mut found = Vec::new();
    finder.find_in(&text, |index, start| {
        let (name, before) = (finder.name(index), &text[..start]);
        let end = start + name.len();
        let is_read = before.ends_with(['"', '\'']) || before.ends_with("env.");
        let is_set = sets_variables(file) && starts_with_any(&text[end..], &["=", ": "]);
        if is_constant(name) && (is_read || is_set) || is_defined_at(&text, start, end) {
            found.push(index);
        }
    });
    found
}

/// For each partial path, the one deleted file that it can have meant, at any time and in any folder.
pub fn anywhere(
    (store, tip): (&Store, Id),
    claims: &[&Claim],
) -> Result<Vec<Option<Sighting>>, Failure> {
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let deletions = store.deletions(tip)?;
    let mut by_name: HashMap<&str, Vec<&Touch>> = HashMap::new();
    for touch in deletions
        .iter()
        .filter(|touch| Role::of(&touch.path).is_own())
    {
        by_name
            .entry(path::name(&touch.path))
            .or_default()
            .push(touch);
    }
    let sight = |claim: &&Claim| {
        let namesakes = by_name.get(path::name(claim.trimmed()))?;
        // A file that was moved and later deleted is here twice, and the latest place is the one to name.
        let latest = namesakes
            .iter()
            .find(|touch| path::ends_with(&touch.path, claim.trimmed()))?;
        let is_one_file = namesakes
            .iter()
            .filter(|touch| touch.commit == latest.commit)
            .count()
            == 1;
        is_one_file.then_some(Sighting {
            commit: latest.parent?,
            had_the_line: false,
            path: latest.path.clone(),
            deleted_in: Some(latest.commit),
            is_uncommitted: false,
        })
    };
    Ok(claims.iter().map(sight).collect())
}
