//! Takes each claim from its signals to its verdict, asking history only about names that need it.

use super::claim::{Claim, Form, Named, Presence};
use super::decision::{Verdict, decide};
use super::evidence::{Evidence, in_other_layouts, is_kind_of_file};
use super::extract::Claims;
use super::fate::{Fate, Removal, Tracer, namesake};
use super::pages::{Page, Rank};
use super::past::{self, Question, Sighting};
use super::signal::{self, Kind, Signal};
use super::symbols::Symbol;
use super::wanted::Wanted;
use crate::model::Label;
use crate::parse::path;
use crate::prose::paths::has_known_extension;
use crate::scanner::{Limit, Repo};

const QUESTIONS: Limit = (
    1_000,
    Label::new("names to look up in history", "个要在历史中查找的名字"),
);

pub struct Judgement {
    /// With its final presence.
    pub claim: Claim,
    /// Of a symbol, the part that the source lacks.
    pub absent_part: String,
    pub signals: Vec<Signal>,
    /// `None` when nothing is said about it.
    pub verdict: Option<Verdict>,
    pub fate: Fate,
    pub removal: Option<Removal>,
}

/// `base` is the commit that `--staged` or `--since` compares with.
pub fn judge(
    repo: &Repo,
    base: Option<&str>,
    pages: &[Page],
    claims: &Claims,
    wanted: &Wanted,
) -> Vec<Judgement> {
    let (claims, absent_parts): (Vec<Claim>, Vec<&str>) = claims
        .0
        .iter()
        .map(|claim| searched(repo, wanted, claim))
        .unzip();
    let evidence = Evidence::new(repo, pages, wanted, &claims);
    let questions: Vec<Question> = claims.iter().zip(absent_parts).collect();
    let mut signals: Vec<Vec<Signal>> = questions
        .iter()
        .map(|&(claim, name)| evidence.signals(claim, name))
        .collect();
    let is_open = |&index: &usize| {
        let claim = &claims[index];
        let if_proven = [&signals[index][..], &[signal::REMOVED_SINCE_WRITTEN]].concat();
        is_worth_asking(repo, wanted, claim)
            && decide(claim.named, claim.rank, &if_proven).is_some()
    };
    let open = (0..claims.len()).filter(is_open);
    let mut sightings = ask_history(repo, base, pages, &questions, open);
    let is_unexplained = |&index: &usize| {
        sightings[index].is_none() && is_worth_a_whole_walk(repo, &claims[index], &signals[index])
    };
    let unexplained: Vec<usize> = (0..claims.len()).filter(is_unexplained).collect();
    let of_unexplained: Vec<&Claim> = unexplained.iter().map(|&index| &claims[index]).collect();
    let found = repo
        .git
        .as_ref()
        .and_then(|git| past::anywhere(repo, git, &of_unexplained).ok());
    for (index, seen) in unexplained.into_iter().zip(found.unwrap_or_default()) {
        sightings[index] = seen;
    }

    let is_known = |index: usize| sightings[index].is_some() || namesake(repo, &claims[index]).is_some();
    for index in in_other_layouts(&claims, is_known) {
        if !signals[index].contains(&signal::OTHER_LAYOUT) {
            signals[index].push(signal::OTHER_LAYOUT);
        }
    }

    let mut judgements = Vec::new();
    for ((&(claim, name), seen), mut signals) in questions.iter().zip(&sightings).zip(signals) {
        if let Some(signal) = seen
            .as_ref()
            .and_then(|seen| from_history(claim, seen, base, &signals))
        {
            signals.insert(0, signal);
        }
        let verdict = decide(claim.named, claim.rank, &signals);
        judgements.push(Judgement {
            claim: claim.clone(),
            absent_part: name.to_owned(),
            signals,
            verdict,
            fate: Fate::Unknown,
            removal: None,
        });
    }
    let dead_paths = judgements
        .iter()
        .zip(&sightings)
        .filter(|(judged, _)| judged.verdict.is_some() && judged.claim.named == Named::Path);
    let mut tracer = Tracer::new(repo, dead_paths.filter_map(|(_, seen)| seen.as_ref()));
    for (judged, seen) in judgements
        .iter_mut()
        .zip(&sightings)
        .filter(|(judged, _)| judged.verdict.is_some())
    {
        (judged.fate, judged.removal) =
            tracer.trace(&judged.claim, &judged.absent_part, seen.as_ref());
    }
    judgements
}

/// The claim once the source has been searched, and the part of a symbol that it lacks.
fn searched<'a>(repo: &Repo, wanted: &Wanted, claim: &'a Claim) -> (Claim, &'a str) {
    if claim.named != Named::Symbol {
        return (claim.clone(), "");
    }
    let absent = Symbol::of(repo, claim).absent_part(repo, wanted);
    let presence = if absent.is_some() {
        Presence::Absent
    } else {
        Presence::Found
    };
    (
        Claim {
            presence,
            ..claim.clone()
        },
        absent.unwrap_or(""),
    )
}

/// A sighting, or none, for each of `all`. Only those at the `open` indexes are asked about.
fn ask_history(
    repo: &Repo,
    base: Option<&str>,
    pages: &[Page],
    all: &[Question],
    open: impl Iterator<Item = usize>,
) -> Vec<Option<Sighting>> {
    let mut sightings = vec![None; all.len()];
    let mut asked: Vec<usize> = Vec::new();
    for index in open {
        if repo.is_within_limit(&all[index].0.place.path, asked.len(), QUESTIONS) {
            asked.push(index);
        }
    }
    let Some(git) = repo.git.as_ref().filter(|_| !asked.is_empty()) else {
        return sightings;
    };
    let questions: Vec<Question> = asked.iter().map(|&index| all[index]).collect();
    match past::sightings(repo, git, base, pages, &questions) {
        Ok(found) => asked
            .iter()
            .zip(found)
            .for_each(|(&index, seen)| sightings[index] = seen),
        // Before the first commit there is no history to miss.
        Err(_) if git.commit_id(repo.revision()).is_err() => {}
        Err(cause) => repo.skip(
            ".git",
            msg!(
                "history could not be read, so dead names may be missed: {cause}",
                "无法读取历史，可能漏掉失效的名字：{cause}"
            ),
        ),
    }
    let unexplained = asked
        .iter()
        .filter(|&&index| sightings[index].is_none())
        .count();
    if unexplained > 0 && git.is_shallow() {
        repo.skip(".git", msg!(
            "this clone is shallow, so history could not show whether {unexplained} unresolved name(s) in the docs are dead; `git fetch --unshallow` brings it",
            "这是浅克隆，历史无法说明文档里 {unexplained} 个找不到的名字是否已失效；`git fetch --unshallow` 可以取回历史"
        ));
    }
    sightings
}

/// Words joined by a slash, routes and names that code uses are common, and were never files.
fn is_worth_asking(repo: &Repo, wanted: &Wanted, claim: &Claim) -> bool {
    let extension = path::extension(&claim.name);
    match (claim.presence, claim.named) {
        (Presence::Absent, Named::Symbol) => true,
        (Presence::Absent, Named::Path) if claim.is_folder() || repo.has_extension(extension) => {
            true
        }
        (Presence::Absent, Named::Path) if claim.name.starts_with('/') => false,
        (Presence::Absent, Named::Path) if claim.name.contains('/') => {
            claim.form != Form::Bare || !extension.is_empty()
        }
        (Presence::Absent, Named::Path) => {
            claim.name.starts_with('.')
                || has_known_extension(&claim.name)
                || !wanted.mentions(&claim.name)
        }
        _ => false,
    }
}

/// An instruction names a file in backticks, and nothing else says whether it was ever here.
fn is_worth_a_whole_walk(repo: &Repo, claim: &Claim, signals: &[Signal]) -> bool {
    let is_absent_file = claim.presence == Presence::Absent
        && (repo.has_extension(path::extension(&claim.name)) || has_known_extension(&claim.name));
    let is_in_instructions =
        (claim.named, claim.rank, claim.form) == (Named::Path, Rank::Instruction, Form::Code);
    is_in_instructions && is_absent_file && signals.is_empty() && !claim.is_glob()
}

/// A bare name that was once found deep in the tree may have meant any file of its kind.
fn from_history(
    claim: &Claim,
    seen: &Sighting,
    base: Option<&str>,
    others: &[Signal],
) -> Option<Signal> {
    let is_bare_match = claim.named == Named::Path
        && !claim.trimmed().contains('/')
        && claim.candidates().all(|place| place != seen.path);
    let may_mean_any = is_kind_of_file(claim)
        || others
            .iter()
            .any(|other| *other == signal::NAMED_BY_CODE || other.kind == Kind::Doubt);
    if is_bare_match && may_mean_any {
        return None;
    }
    // In running text it is a passing mention, as in a note on past work.
    let is_proof = seen.had_the_line && !(is_bare_match && claim.form == Form::Bare);
    let is_of_this_change = base.is_some_and(|base| seen.is_uncommitted || seen.commit == base);
    Some(match (is_proof, is_of_this_change) {
        (true, true) => signal::RESOLVED_AT_BASE,
        (true, false) => signal::REMOVED_SINCE_WRITTEN,
        (false, _) => signal::WAS_HERE,
    })
}
