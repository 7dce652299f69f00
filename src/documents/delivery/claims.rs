//! What a description claims, held against the diff. Claims about single files are judged here.

use std::ops::Range;

use super::assertions::assertions;
use super::names::{untrue_names, untrue_of_tests};
use super::only::untrue_limits;
use super::untrue::{Diff, Mismatch, Untrue};
use crate::parse::path;
use crate::parse::sentences::Sentence;
use crate::parse::text::starts_with_any;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::paths::paths_in;
use crate::scanner::Repo;
use crate::sys::git::Change;

static ADDED: Words = Words::new(&[
    "new file*",
    "created",
    "creates",
    "create",
    "added~file",
    "adds~file",
    "added",
    "adds",
    "introduce*",
    "新建",
    "新增",
    "创建",
    "新文件",
]);
static CHANGED: Words = Words::new(&[
    "changed",
    "modified",
    "updated",
    "edited",
    "rewrote",
    "refactored",
    "updates",
    "modifies",
    "修改了",
    "更新了",
    "改动了",
    "重写了",
    "修改",
    "更新",
]);
static DELETED: Words = Words::new(&[
    "deleted",
    "removed",
    "deletes",
    "removes",
    "删除了",
    "移除了",
    "删除",
]);
static NOT_CLAIMED: Words = Words::new(&[
    "not",
    "n't",
    "no",
    "never",
    "without",
    "will",
    "would",
    "could",
    "should",
    "later",
    "earlier",
    "previous*",
    "already",
    "was",
    "were",
    "if",
    "没",
    "未",
    "不",
    "将",
    "之前",
]);

/// What may stand between a verb and the file that it governs.
const BEFORE_A_NAME: &[&str] = &[
    "a",
    "an",
    "the",
    "new",
    "file",
    "module",
    "了",
    "文件",
    "了文件",
];

#[derive(Clone, Copy)]
enum Claim {
    Added,
    Deleted,
    Changed,
}

pub fn untrue(doc: &Document, diff: &Diff) -> Vec<Untrue> {
    let said = assertions(doc);
    let mut found = untrue_files(diff.after, doc, diff.changes);
    found.extend(untrue_limits(&said, diff));
    found.extend(untrue_names(&said, diff));
    found.extend(untrue_of_tests(&said, diff));
    found
}

fn untrue_files(repo: &Repo, doc: &Document, changes: &[Change]) -> Vec<Untrue> {
    let mut found = Vec::new();
    for sentence in doc.prose() {
        for (range, written, _) in paths_in(sentence, doc.block(sentence)) {
            let file = written.trim_start_matches("./");
            if file.contains('*') || path::extension(file).is_empty() {
                continue;
            }
            let claim = claim_about(sentence, &range);
            if let Some(mismatch) = claim.and_then(|claim| mismatch(repo, claim, file, changes)) {
                found.push(Untrue {
                    subject: file.to_owned(),
                    is_proven: true,
                    place: doc.place(sentence),
                    mismatch,
                });
            }
        }
    }
    found
}

/// What a sentence says was done to the file at `name`.
fn claim_about(sentence: &Sentence, name: &Range<usize>) -> Option<Claim> {
    let before = sentence.prose[..name.start].trim_end_matches(['`', ' ', ':', '：']);
    let after = sentence.prose[name.end..].trim_start_matches('`');
    let names_a_part_of_it = starts_with_any(
        after.trim_start(),
        &["to ", "from ", "in ", "中", "里", "的"],
    );
    if names_a_part_of_it || NOT_CLAIMED.is_in(before) {
        return None;
    }
    // "Added a test to `a.py`" says nothing about whether `a.py` is new.
    let governs = |verbs: &Words| {
        verbs.find_all(before).any(|verb| {
            before[verb.end..]
                .split_whitespace()
                .all(|word| BEFORE_A_NAME.contains(&word))
        })
    };
    let claims = [
        (Claim::Added, &ADDED),
        (Claim::Deleted, &DELETED),
        (Claim::Changed, &CHANGED),
    ];
    let by_verb = claims.into_iter().find(|(_, verbs)| governs(verbs));
    let is_marked_new =
        starts_with_any(&sentence.text[name.end..], &["` (new", "` is new", "`（新"]);
    by_verb
        .map(|(claim, _)| claim)
        .or(is_marked_new.then_some(Claim::Added))
}

fn mismatch(repo: &Repo, claim: Claim, file: &str, changes: &[Change]) -> Option<Mismatch> {
    let is_it = |change: &&Change| {
        let mut names = change.renamed_from.iter().chain([&change.path]);
        names.any(|name| path::ends_with(name, file))
    };
    let statuses: Vec<char> = changes
        .iter()
        .filter(is_it)
        .map(|change| change.status)
        .collect();
    let is_a_file_here = file.contains('/') || repo.named(file).next().is_some();
    match (claim, statuses.as_slice()) {
        (_, []) if is_a_file_here && !repo.is_ignored(file) => Some(Mismatch::Untouched),
        (Claim::Added, ['M']) => Some(Mismatch::NotNew),
        (Claim::Deleted, ['M' | 'A']) => Some(Mismatch::NotDeleted),
        _ => None,
    }
}
