//! The one pass over every file. Each is read once, shown to everything that needs it, and dropped.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::claims::Wanted;
use crate::clues::{self, Clue};
use crate::parse::path;
use crate::scanner::role::{self, Role};
use crate::scanner::{File, Repo};
use crate::suite::{TestFile, languages};

const LARGE_FILE_BYTES: u64 = 16 << 10;

pub struct Sweep {
    /// Each file of test code, by path.
    pub test_files: Vec<(String, TestFile)>,
    pub clues: Vec<Clue>,
    pub wanted: Wanted,
}

#[derive(Clone, Default)]
struct Digest {
    tests: Option<Box<TestFile>>,
    clues: Vec<Clue>,
}

/// The sweep of the files that two revisions have in common, made once for both.
pub struct Common<'r> {
    revisions: [&'r Repo; 2],
    digests: Vec<(String, Digest)>,
    wanted: Wanted,
}

impl<'r> Common<'r> {
    /// `wanted` holds the names that either revision seeks.
    pub fn of(before: &'r Repo, after: &'r Repo, wanted: Wanted) -> Common<'r> {
        Common {
            revisions: [before, after],
            digests: digests(after, &wanted, |file| before.shares(file)),
            wanted,
        }
    }

    fn covers(&self, file: &File) -> bool {
        self.revisions.iter().all(|repo| repo.shares(file))
    }
}

impl Sweep {
    pub fn run(repo: &Repo, wanted: Wanted, common: Option<&Common>) -> Sweep {
        let is_new = |file: &File| !common.is_some_and(|common| common.covers(file));
        let mut digests = digests(repo, &wanted, is_new);
        if let Some(common) = common {
            wanted.learn_from(&common.wanted);
            digests.extend_from_slice(&common.digests);
            digests.sort_by(|(a, _), (b, _)| a.cmp(b));
        }
        let mut sweep = Sweep {
            test_files: Vec::new(),
            clues: Vec::new(),
            wanted,
        };
        for (path, digest) in digests {
            sweep.clues.extend(digest.clues);
            sweep
                .test_files
                .extend(digest.tests.map(|tests| (path, *tests)));
        }
        clues::drop_encrypted(repo, &mut sweep.clues);
        sweep
    }
}

/// Of the chosen files that hold tests or clues, in the order of their paths.
fn digests(
    repo: &Repo,
    wanted: &Wanted,
    is_chosen: impl Fn(&File) -> bool,
) -> Vec<(String, Digest)> {
    let folder = if wanted.is_empty() { &repo.scope } else { "" };
    let is_source = |file: &File| {
        file.is_regular() && file.role != Role::Vendored && !role::is_binary(&file.path)
    };
    let mut files: Vec<&File> = repo
        .under(folder)
        .filter(|file| is_source(file) && is_chosen(file))
        .collect();
    let digest = |buffer: &mut Vec<u8>, file: &File| {
        let found = repo.visit(file, buffer, |text| digest(repo, file, text, wanted))?;
        (found.tests.is_some() || !found.clues.is_empty()).then(|| (file.path.clone(), found))
    };
    // A large file that came last would keep one thread busy while the others wait.
    files.sort_by_key(|file| Reverse(file.staged_size / LARGE_FILE_BYTES));
    let each = files.into_iter().par_bridge().map_init(Vec::new, digest);
    let mut found: Vec<_> = each.flatten_iter().collect();
    found.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    found
}

/// Also says whether to keep the text: for a later excerpt, or because another fact may read this file.
fn digest(repo: &Repo, file: &File, text: &str, wanted: &Wanted) -> (Digest, bool) {
    let inline_tests = languages::inline_tests_start(&file.path, text);
    wanted.look_in(file, text, inline_tests);
    if !path::is_within(&file.path, &repo.scope) {
        return (Digest::default(), false);
    }
    let tests = TestFile::of(file, text, inline_tests).map(Box::new);
    let clues = clues::find(repo, file, text, inline_tests);
    let is_noted = !clues.is_empty() || tests.as_ref().is_some_and(|tests| tests.is_doubted());
    let is_tooling = languages::of(&file.path).is_none()
        && text.len() < 1 << 16
        && !role::is_prose(&file.path)
        && file.role == Role::Own
        && !role::is_program(&file.path)
        || file.path.starts_with('.');
    (Digest { tests, clues }, is_noted || is_tooling)
}
