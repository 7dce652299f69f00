//! Single lines of interest, found by one literal search and then read closely.

mod agent_loop;
mod clue;
mod environment;
mod secrets;
mod storage;
pub mod test_data;

use std::collections::HashSet;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use self::clue::Hit;
pub use self::clue::{Clue, ClueKind, LoopGap};
use self::environment::{dotenv, variable};
use self::secrets::is_real;
pub use self::secrets::keys_of_tests;
use self::storage::{data_file, like, server, sqlite};

use crate::agents::may_be_started_by;
use crate::model::{Label, Place};
use crate::parse::lines::{line_around, line_at};
use crate::parse::text::{estimated_tokens, starts_with_any};
use crate::parse::{credentials, path};
use crate::scanner::role::{self, Role};
use crate::scanner::{File, Limit, Repo};

/// Roughly what an agent's file tool returns in one read.
const ONE_READ_TOKENS: usize = 25_000;
const HITS: Limit = (
    500,
    Label::new("lines to examine in one file", "处要在单个文件里细看的位置"),
);

type Reader = fn(&Hit) -> Option<ClueKind>;

const MARKERS: &[(&str, Reader)] = &[
    ("os.environ[", variable),
    ("ENV.fetch(", variable),
    ("env::var(", variable),
    ("process.env.", variable),
    ("dotenv", dotenv),
    ("sqlite", sqlite),
    ("new Database(", sqlite),
    ("data/", data_file),
    ("postgres", server),
    ("mysql", server),
    (".contains(", like),
    (".like(", like),
    ("__contains=", like),
    (" LIKE ", like),
];

static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(aho_corasick::MatchKind::LeftmostFirst)
        .kind(Some(aho_corasick::AhoCorasickKind::ContiguousNFA))
        .build(MARKERS.iter().map(|(marker, _)| marker))
        .ok()
});

/// `inline_tests` is the byte at which tests begin among a source file's code.
pub fn find(repo: &Repo, file: &File, text: &str, inline_tests: Option<usize>) -> Vec<Clue> {
    let mut search = Search {
        repo,
        file,
        text,
        inline_tests,
        found: Vec::new(),
    };
    search.credentials();
    if file.role == Role::Own && is_script(file, text) && may_be_started_by(text) {
        search.note(0, ClueKind::MayStartAgent);
    }
    let is_program = || role::is_program(&file.path) || file.name().starts_with("phpunit.xml");
    if file.role.is_own() && is_program() {
        search.markers();
        search.wildcards();
        if file.role == Role::Own {
            search.whole_file();
        }
    }
    search.found
}

/// Drops the credentials that only the working copy holds, because a filter keeps them out of git.
pub fn drop_encrypted(repo: &Repo, clues: &mut Vec<Clue>) {
    let is_credential = |clue: &Clue| matches!(clue.kind, ClueKind::Credential(_));
    let mut paths: Vec<&str> = clues
        .iter()
        .filter(|clue| is_credential(clue))
        .map(|clue| clue.place.path.as_str())
        .collect();
    paths.dedup();
    let stored = repo.filtered_texts(&paths).into_iter();
    let safe: HashSet<String> = stored
        .filter(|(_, text)| credentials::find(text).is_empty())
        .map(|(path, _)| path.to_owned())
        .collect();
    clues.retain(|clue| !(is_credential(clue) && safe.contains(&clue.place.path)));
}

struct Search<'a> {
    repo: &'a Repo,
    file: &'a File,
    text: &'a str,
    inline_tests: Option<usize>,
    found: Vec<Clue>,
}

impl Search<'_> {
    fn in_tests(&self, at: usize) -> bool {
        self.file.role == Role::Test || self.inline_tests.is_some_and(|start| at > start)
    }

    fn note(&mut self, at: usize, kind: ClueKind) {
        let place = Place::line(&self.file.path, line_at(self.text, at));
        self.found.push(Clue {
            place,
            in_tests: self.in_tests(at),
            kind,
        });
    }

    fn credentials(&mut self) {
        // No key elsewhere is taken for a real one.
        if !self.file.tracked || self.file.role != Role::Own {
            return;
        }
        let Search {
            repo, file, text, ..
        } = *self;
        for found in repo.up_to(HITS, &file.path, credentials::find(text)) {
            if is_real(file, text, &found, self.in_tests(found.start)) {
                self.note(found.start, ClueKind::Credential(found.kind));
            }
        }
    }

    fn markers(&mut self) {
        let Search {
            repo, file, text, ..
        } = *self;
        let markers = SEARCHER
            .iter()
            .flat_map(|searcher| searcher.find_iter(text));
        for marker in repo.up_to(HITS, &file.path, markers) {
            let line = line_around(text, marker.start());
            if line.len() > 400 || is_comment(line) {
                continue;
            }
            let after = text[marker.end()..].lines().next().unwrap_or("");
            let hit = Hit {
                file,
                text,
                line,
                after,
                in_tests: self.in_tests(marker.start()),
            };
            let (_, read) = MARKERS[marker.pattern()];
            let is_new = |kind: &ClueKind| self.found.iter().all(|earlier| earlier.kind != *kind);
            if let Some(kind) = read(&hit).filter(is_new) {
                self.note(marker.start(), kind);
            }
        }
    }

    fn wildcards(&mut self) {
        let tests_start = match self.file.role {
            Role::Test => Some(0),
            _ => self.inline_tests,
        };
        if let Some(at) = tests_start.and_then(|start| self.wildcard_after(start)) {
            self.note(at, ClueKind::TriesWildcard);
        }
    }

    /// Apart from the markers, because one this short would halve the speed of the search for all of them.
    fn wildcard_after(&self, start: usize) -> Option<usize> {
        let hits = memchr::memmem::find_iter(&self.text.as_bytes()[start..], "%\"");
        let mut hits = self
            .repo
            .up_to(HITS, &self.file.path, hits.map(|at| start + at));
        hits.find(|&at| {
            let line = line_around(self.text, at);
            line.len() < 200 && !is_comment(line)
        })
    }

    fn whole_file(&mut self) {
        let (path, text) = (&self.file.path, self.text);
        if let Some((at, gaps)) = agent_loop::find(self.repo, path, text) {
            self.note(at, ClueKind::AgentLoop(gaps));
        }
        if text.len() <= ONE_READ_TOKENS * 3 {
            return;
        }
        let tokens = estimated_tokens(text);
        if tokens > ONE_READ_TOKENS && !role::may_be_generated(path, text) {
            self.found.push(Clue {
                place: Place::file(path),
                in_tests: false,
                kind: ClueKind::Oversized { tokens },
            });
        }
    }
}

fn is_script(file: &File, text: &str) -> bool {
    match (file.name(), path::extension(&file.path)) {
        ("Makefile" | "justfile", _) | (_, "sh" | "bash" | "zsh" | "mk") => true,
        _ => text.starts_with("#!") && !role::is_code(&file.path),
    }
}

fn is_comment(line: &str) -> bool {
    starts_with_any(line.trim_start(), &["#", "//", "*"])
}
