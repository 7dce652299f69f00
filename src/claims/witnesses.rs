//! The past commits that can testify about a name: when its line was written, and just before it went.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::claim::{Claim, Form, Named};
use super::pages::{Page, Rank};
use super::walk::{Route, files_of};
use crate::parse::path;
use crate::parse::text::{head, holds, tail};
use crate::scanner::decode::decode;
use crate::scanner::{MAX_FILE_BYTES, Repo};
use crate::sys::git::{Failure, Id, Store, Touch};

/// Of a page that changed more often, this many evenly spread versions are read.
const MAX_VERSIONS: usize = 32;
/// A long line is compared only this far on each side of the name.
const BYTES_COMPARED: usize = 100;

/// A name that does not resolve.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub claim: &'a Claim,
    /// Of a symbol, the part that the source lacks.
    pub name: &'a str,
    /// It would be reported even if it went before its page was written.
    pub is_timeless: bool,
}

/// An earlier state of the repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// HEAD, for what the index or the working tree has changed since.
    BeforeUncommitted(Id),
    Commit(Id),
}

impl State {
    pub fn commit(self) -> Id {
        let (State::BeforeUncommitted(id) | State::Commit(id)) = self;
        id
    }
}

/// A state, and whether the claim's line stood in its page there as it does now.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub state: State,
    pub had_the_line: bool,
}

pub struct Testimony {
    pub witnesses: Vec<Witness>,
    /// The latest commit that deleted the very path, and whether the line was older than that.
    pub deletion: Option<(Touch, bool)>,
}

/// One testimony for each claim, from one walk of the history. `given` states are asked about every claim.
pub fn call(
    repo: &Repo,
    (store, tip): (&Store, Id),
    given: &[State],
    pages: &[Page],
    questions: &[Question],
) -> Result<Vec<Testimony>, Failure> {
    let claims: Vec<&Claim> = questions.iter().map(|question| question.claim).collect();
    let files: BTreeMap<usize, Vec<String>> = claims
        .iter()
        .map(|claim| (claim.page, files_of(&pages[claim.page].doc.path)))
        .collect();
    let lines: BTreeMap<usize, Vec<&str>> = files
        .keys()
        .map(|&page| (page, pages[page].doc.source.lines().collect()))
        .collect();
    let mut asked: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for claim in &claims {
        let words = name_to_date(claim).unwrap_or_else(|| wording_of(claim, &lines[&claim.page]));
        for file in &files[&claim.page] {
            asked.entry(file.clone()).or_default().insert(words);
        }
    }
    let timeless = questions.iter().filter(|question| question.is_timeless);
    let awaited = timeless.map(|question| Vec::from_iter(exact_places(question.claim)));
    let route = Route {
        pages: asked,
        places: claims
            .iter()
            .flat_map(|claim| exact_places(claim))
            .collect(),
        awaited: awaited.filter(|places| !places.is_empty()).collect(),
    };
    let trail = route.walk(repo, store, tip)?;

    let versions: BTreeMap<usize, Vec<Id>> = files
        .iter()
        .map(|(&page, files)| (page, versions(&trail, files)))
        .collect();
    let deletions: Vec<Option<&Touch>> =
        claims.iter().map(|claim| deletion(&trail, claim)).collect();
    let mut wanted: BTreeSet<(usize, Id)> = BTreeSet::new();
    for (&page, commits) in &versions {
        let given = given.iter().map(|state| state.commit());
        wanted.extend(
            commits
                .iter()
                .copied()
                .chain(given)
                .map(|commit| (page, commit)),
        );
    }
    for (claim, deletion) in claims.iter().zip(&deletions) {
        wanted.extend(deletion.and_then(|touch| Some((claim.page, touch.parent?))));
    }
    let texts = read(store, &wanted, &files)?;

    let testify = |(claim, deletion): (&&Claim, Option<&Touch>)| {
        let line = wording_of(claim, &lines[&claim.page]);
        let had = |commit: Id, words: &str| {
            texts
                .get(&(claim.page, commit))
                .is_some_and(|text| holds(text, words))
        };
        let oldest_with = |words: &str| {
            versions[&claim.page]
                .iter()
                .rev()
                .copied()
                .find(|&commit| had(commit, words))
        };
        let first_named = name_to_date(claim).and_then(oldest_with);
        let earlier = oldest_with(line).into_iter().chain(first_named);
        let states = given.iter().copied().chain(earlier.map(State::Commit));
        let had_the_line = |touch: &Touch| touch.parent.is_some_and(|parent| had(parent, line));
        Testimony {
            witnesses: states
                .map(|state| Witness {
                    state,
                    had_the_line: had(state.commit(), line),
                })
                .collect(),
            deletion: deletion.map(|touch| (touch.clone(), had_the_line(touch))),
        }
    };
    Ok(claims
        .par_iter()
        .zip(deletions)
        .with_min_len(8)
        .map(testify)
        .collect())
}

/// A guide is reported for proofs alone, which only the line's own commit can give.
fn name_to_date(claim: &Claim) -> Option<&str> {
    (claim.rank == Rank::Instruction).then_some(&claim.written)
}

/// Each path slows the walk. A guide's many passing mentions make do with the commit of their line.
fn exact_places(claim: &Claim) -> impl Iterator<Item = String> {
    let is_relied_on = claim.rank == Rank::Instruction
        || claim.form == Form::Link
        || claim.trimmed().contains('/');
    let is_literal = claim.named == Named::Path && !claim.is_glob() && is_relied_on;
    claim
        .candidates()
        .filter(move |place| is_literal && !place.is_empty())
}

fn deletion<'a>(trail: &'a [Touch], claim: &Claim) -> Option<&'a Touch> {
    let places: Vec<String> = exact_places(claim).collect();
    let mut deletions = trail
        .iter()
        .filter(|touch| touch.new.is_none() && !places.is_empty());
    deletions.find(|touch| {
        places
            .iter()
            .any(|place| path::is_within(&touch.path, place))
    })
}

/// The commits that changed one of `files`, newest first. The oldest and the newest are always among them.
fn versions(trail: &[Touch], files: &[String]) -> Vec<Id> {
    let touches = trail
        .iter()
        .filter(|touch| touch.new.is_some() && files.contains(&touch.path));
    let mut all: Vec<Id> = touches.map(|touch| touch.commit).collect();
    all.dedup();
    if all.len() <= MAX_VERSIONS {
        return all;
    }
    (0..MAX_VERSIONS)
        .map(|step| all[step * (all.len() - 1) / (MAX_VERSIONS - 1)])
        .collect()
}

/// The text of each page at each commit.
fn read(
    store: &Store,
    wanted: &BTreeSet<(usize, Id)>,
    files: &BTreeMap<usize, Vec<String>>,
) -> Result<BTreeMap<(usize, Id), String>, Failure> {
    let text = |&(page, commit): &(usize, Id)| {
        let mut text = String::new();
        for file in &files[&page] {
            if let Some(blob) = store.id_at(commit, file)?
                && let Some(bytes) = store.content(blob, MAX_FILE_BYTES)?
            {
                text.push_str(&decode(&bytes).unwrap_or_default());
            }
        }
        Ok(((page, commit), text))
    };
    wanted.par_iter().map(text).collect()
}

/// The claim's line, without the bullet or branch that opens it.
fn wording_of<'a>(claim: &'a Claim, lines: &[&'a str]) -> &'a str {
    let line = claim
        .place
        .line
        .and_then(|line| lines.get(line.checked_sub(1)?))
        .map_or(claim.written.as_str(), |line| line.trim());
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && !"`.[".contains(c));
    let Some(at) = line.find(&claim.written) else {
        return line;
    };
    let (start, end) = (
        at - tail(&line[..at], BYTES_COMPARED).len(),
        at + claim.written.len(),
    );
    &line[start..end + head(&line[end..], BYTES_COMPARED).len()]
}
