//! Takes each claim from its signals to its verdict, asking history only about names that need it.

use std::cell::OnceCell;

use super::claim::{Claim, Form, Named, Presence};
use super::decision::{Verdict, decide};
use super::evidence::{Evidence, is_kind_of_file};
use super::extract::Claims;
use super::fate::{Fate, Removal, Tracer, namesake};
use super::inventions::of_an_invented_thing;
use super::layouts::in_other_layouts;
use super::pages::{Page, Rank};
use super::past::{self, Sighting};
use super::repeats::{self, Cause};
use super::signal::{self, Kind, Signal};
use super::symbols::Symbol;
use super::wanted::Wanted;
use super::witnesses::Question;
use super::wording;
use crate::model::{Label, Severity};
use crate::parse::path;
use crate::prose::paths::has_known_extension;
use crate::scanner::{Limit, Repo};
use crate::sys::git::Id;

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
    /// History was asked about it, and is absent, cut short or damaged.
    pub lacked_history: bool,
    pub fate: Fate,
    pub removal: Option<Removal>,
    /// How many later names it is reported for, and what they have in common.
    pub stands_for: Option<(usize, Cause)>,
}

/// `base` is the commit that `--staged` or `--since` compares with.
pub fn judge(
    repo: &Repo,
    base: Option<Id>,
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
    let names = || claims.iter().zip(absent_parts.iter().copied());
    let mut signals: Vec<Vec<Signal>> = names()
        .map(|(claim, name)| evidence.signals(claim, name))
        .collect();
    let questions: Vec<Question> = names()
        .zip(&signals)
        .map(|((claim, name), signals)| Question {
            claim,
            name,
            is_timeless: is_timeless(claim, signals),
        })
        .collect();
    let is_open = |&index: &usize| {
        is_worth_asking(repo, wanted, &claims[index])
            && is_reported_with(
                signal::REMOVED_SINCE_WRITTEN,
                &claims[index],
                &signals[index],
            )
    };
    let open = (0..claims.len()).filter(is_open);
    let (mut sightings, unanswered) = ask_history(repo, base, pages, &questions, open);
    let is_unexplained = |&index: &usize| {
        sightings[index].is_none() && is_worth_a_whole_walk(repo, &claims[index], &signals[index])
    };
    let unexplained: Vec<usize> = (0..claims.len()).filter(is_unexplained).collect();
    let of_unexplained: Vec<&Claim> = unexplained.iter().map(|&index| &claims[index]).collect();
    let found = repo
        .history()
        .and_then(|history| past::anywhere(history, &of_unexplained).ok());
    for (index, seen) in unexplained.into_iter().zip(found.unwrap_or_default()) {
        sightings[index] = seen;
    }

    let has_namesake = vec![OnceCell::new(); claims.len()];
    let has_trace = |index: usize| {
        sightings[index].is_some()
            || *has_namesake[index].get_or_init(|| namesake(repo, &claims[index]).is_some())
    };
    for index in in_other_layouts(&claims, has_trace) {
        signals[index].push(signal::OTHER_LAYOUT);
    }
    let invented = of_an_invented_thing(repo, &claims, has_trace);
    let untraced = (0..claims.len()).filter_map(|index| {
        let signal = match invented.contains(&index) {
            true => signal::INVENTED,
            false => if_never_here(&claims[index], &signals[index])?,
        };
        (!has_trace(index)).then_some((index, signal))
    });
    let untraced: Vec<(usize, Signal)> = untraced.collect();
    if !untraced.is_empty() && repo.has_long_history() {
        for (index, signal) in untraced {
            signals[index].push(signal);
        }
    }

    for ((claim, seen), signals) in claims.iter().zip(&sightings).zip(&mut signals) {
        let Some(seen) = seen else { continue };
        // A pattern cannot be put to the ignore files, but the file that it once matched can.
        if claim.is_glob() && repo.is_ignored(&seen.path) {
            *signals = vec![signal::IGNORED];
        } else if let Some(found) = from_history(claim, seen, base, signals) {
            if found == signal::WAS_HERE {
                signals.extend(late_doubts(&pages[claim.page], claim, signals));
            }
            *signals = with_history(found, signals, seen.is_uncommitted);
        }
    }
    doubt_lists_of_the_gone(&claims, &mut signals);

    let mut judgements = Vec::new();
    for (index, ((claim, name), signals)) in names().zip(signals).enumerate() {
        let verdict = decide(claim.named, claim.rank, &signals);
        judgements.push(Judgement {
            claim: claim.clone(),
            absent_part: name.to_owned(),
            signals,
            verdict,
            lacked_history: unanswered.binary_search(&index).is_ok(),
            fate: Fate::Unknown,
            removal: None,
            stands_for: None,
        });
    }
    fold_repeats(repo, &mut judgements, has_trace);
    let mut dead: Vec<_> = judgements.iter_mut().zip(&sightings).collect();
    dead.retain(|(judged, _)| judged.verdict.is_some());
    let sighted = dead.iter().filter_map(|(judged, seen)| {
        Some((&judged.claim, judged.absent_part.as_str(), seen.as_ref()?))
    });
    let tracer = Tracer::new(repo, &Vec::from_iter(sighted));
    for (judged, seen) in dead {
        (judged.fate, judged.removal) =
            tracer.trace(&judged.claim, &judged.absent_part, seen.as_ref());
    }
    judgements
}

/// Of the names that share a cause, the first gives their count and the rest are notes.
fn fold_repeats(repo: &Repo, judgements: &mut [Judgement], has_trace: impl Fn(usize) -> bool) {
    let reported = judgements
        .iter()
        .enumerate()
        .filter_map(|(index, judged)| Some((index, &judged.claim, judged.verdict?)));
    for (cause, indexes) in
        repeats::by_cause(repo, reported.filter(|&(index, ..)| !has_trace(index)))
    {
        for (rank, &index) in indexes.iter().enumerate() {
            let judged = &mut judgements[index];
            judged.signals.push(signal::SAME_CAUSE);
            let at_most = match (rank, &cause) {
                (0, Cause::Folder(_)) => Severity::Error,
                (0, Cause::Plan) => Severity::Warning,
                _ => Severity::Note,
            };
            if let Some(verdict) = &mut judged.verdict {
                verdict.severity = verdict.severity.max(at_most);
            }
        }
        judgements[indexes[0]].stands_for = Some((indexes.len() - 1, cause));
    }
}

/// What it would mean that history, which could have shown the name, does not.
fn if_never_here(claim: &Claim, signals: &[Signal]) -> Option<Signal> {
    let has = |signal: Signal| signals.contains(&signal);
    if signals.is_empty() || has(signal::LINK) || claim.presence != Presence::Absent {
        return None;
    }
    let is_listed = claim.named == Named::Path && has(signal::AMONG_RESOLVING);
    let is_anchored = is_listed || has(signal::POINTED_AT);
    if is_anchored && (has(signal::TO_BE_MADE) || has(signal::EXAMPLE)) {
        return Some(signal::NOT_MADE_YET);
    }
    let is_too_little = match claim.named {
        _ if has(signal::POINTED_AT) => false,
        // Git keeps no empty folder, and many are made on first use.
        Named::Path if claim.is_folder() => true,
        // An aside may say anything, such as where it is kept instead.
        _ if is_listed => claim.after.contains(['(', '（']),
        // A page also names the functions and files of libraries and of the agent's tools.
        _ => signals == [signal::CALL] || signals == [signal::BESIDE_RESOLVING],
    };
    is_too_little.then_some(signal::NEVER_HERE)
}

/// Words that were written once a name had gone may well say so: in a negated clause, or in a language that is not read.
fn late_doubts(page: &Page, claim: &Claim, signals: &[Signal]) -> Option<Signal> {
    let says_more = |other: &Signal| other.kind == Kind::Anchor || *other == signal::UNWANTED;
    if !signals.iter().any(says_more) && wording::is_in_a_negated_clause(&claim.before) {
        return Some(signal::UNWANTED);
    }
    let is_text = matches!(claim.form, Form::Code | Form::Bare);
    let is_listed_unread =
        !page.doc.readable && is_text && signals.contains(&signal::AMONG_RESOLVING);
    is_listed_unread.then_some(signal::UNREAD_WORDS)
}

/// Whoever lists several names that are all gone by then is telling what went.
fn doubt_lists_of_the_gone(claims: &[Claim], signals: &mut [Vec<Signal>]) {
    let is_late = |&index: &usize| signals[index].contains(&signal::WAS_HERE);
    let listed = (0..claims.len()).filter(|&index| claims[index].is_enumerated());
    let listed: Vec<usize> = listed.collect();
    let lists = listed.chunk_by(|&a, &b| claims[a].place == claims[b].place);
    let of_the_gone = lists.filter(|list| {
        let is_all_gone = list
            .iter()
            .all(|&index| claims[index].presence != Presence::Found);
        is_all_gone && list.iter().copied().filter(is_late).count() > 1
    });
    for index in Vec::from_iter(of_the_gone.flatten().copied()) {
        if !signals[index].contains(&signal::IN_A_RECORD) {
            signals[index].push(signal::IN_A_RECORD);
        }
    }
}

fn is_reported_with(added: Signal, claim: &Claim, signals: &[Signal]) -> bool {
    decide(
        claim.named,
        claim.rank,
        &with_history(added, signals, false),
    )
    .is_some()
}

/// Code seldom makes what git once tracked. Unless the page says that it does, the code is likely out of date too.
/// But code that has long lived without the file may look for it in other projects.
fn with_history(found: Signal, others: &[Signal], is_uncommitted: bool) -> Vec<Signal> {
    let is_asserted = others.iter().any(|other| other.kind == Kind::Anchor);
    let is_code_behind = match found {
        signal::WAS_HERE => !others.contains(&signal::TO_BE_MADE),
        signal::REMOVED_SINCE_WRITTEN => !is_uncommitted && !is_asserted,
        _ => false,
    };
    let revised = others.iter().map(|&other| match other {
        signal::NAMED_BY_CODE if is_code_behind => signal::STILL_IN_CODE,
        // The page calls it old or deleted, and was written once it had gone.
        signal::UNWANTED if found == signal::WAS_HERE => signal::SAID_GONE,
        _ => other,
    });
    std::iter::once(found).chain(revised).collect()
}

/// A word in running text that shows no other sign of being a path is not worth the whole of history.
fn is_timeless(claim: &Claim, signals: &[Signal]) -> bool {
    let is_a_mere_word = claim.form == Form::Bare && signals.is_empty();
    claim.presence == Presence::Absent
        && !is_a_mere_word
        && is_reported_with(signal::WAS_HERE, claim, signals)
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
/// With it come, in order, the indexes that a gap in history left unanswered.
fn ask_history(
    repo: &Repo,
    base: Option<Id>,
    pages: &[Page],
    all: &[Question],
    open: impl Iterator<Item = usize>,
) -> (Vec<Option<Sighting>>, Vec<usize>) {
    let mut sightings = vec![None; all.len()];
    let mut asked: Vec<usize> = Vec::new();
    for index in open {
        if repo.is_within_limit(&all[index].claim.place.path, asked.len(), QUESTIONS) {
            asked.push(index);
        }
    }
    let Some(history) = repo.history().filter(|_| !asked.is_empty()) else {
        return (sightings, asked);
    };
    let questions: Vec<Question> = asked.iter().map(|&index| all[index]).collect();
    let found = past::sightings(repo, history, base, pages, &questions).inspect_err(|cause| {
        repo.skip(
            ".git",
            msg!(
                "history could not be read, so dead names may be missed: {cause}",
                "无法读取历史，可能漏掉失效的名字：{cause}"
            ),
        )
    });
    let has_a_gap = found.is_err() || !repo.has_whole_history();
    for (&index, seen) in asked.iter().zip(found.unwrap_or_default()) {
        sightings[index] = seen;
    }
    asked.retain(|&index| has_a_gap && sightings[index].is_none());
    let unexplained = asked.len();
    if unexplained > 0 && !repo.has_whole_history() {
        repo.skip(".git", msg!(
            "this clone is shallow, so history could not show whether {unexplained} unresolved name(s) in the docs are dead; `git fetch --unshallow` brings it",
            "这是浅克隆，历史无法说明文档里 {unexplained} 个找不到的名字是否已失效；`git fetch --unshallow` 可以取回历史"
        ));
    }
    (sightings, asked)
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
    base: Option<Id>,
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
    let is_in_passing = is_bare_match && claim.form == Form::Bare;
    // A folder leaves git with its last file, and a program that writes there makes it again.
    let may_be_output = claim.is_folder()
        && !seen.is_uncommitted
        && others.contains(&signal::NAMED_BY_CODE)
        && others.contains(&signal::TO_BE_MADE);
    let is_of_this_change = base.is_some_and(|base| seen.is_uncommitted || seen.commit == base);
    let is_proof = seen.had_the_line && !is_in_passing && (is_of_this_change || !may_be_output);
    Some(match (is_proof, is_of_this_change) {
        (true, true) => signal::RESOLVED_AT_BASE,
        (true, false) => signal::REMOVED_SINCE_WRITTEN,
        (false, _) => signal::WAS_HERE,
    })
}
