//! Single lines of interest, found by one literal search and then read closely.

mod agent_loop;
mod environment;
mod secrets;
mod storage;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use self::environment::{dotenv, variable};
use self::secrets::is_real;
use self::storage::{data_file, like, server, sqlite};

use crate::agents::may_be_started_by;
use crate::model::Place;
use crate::parse::lines::{line_around, line_at};
use crate::parse::names::listed;
use crate::parse::text::{estimated_tokens, starts_with_any};
use crate::parse::{credentials, path};
use crate::scanner::File;
use crate::scanner::role::{self, Role};

/// Roughly what an agent's file tool returns in one read.
const ONE_READ_TOKENS: usize = 25_000;
const MAX_HITS: usize = 200;

#[derive(Clone, Debug)]
pub struct Clue {
    pub place: Place,
    pub in_tests: bool,
    pub kind: ClueKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClueKind {
    Credential(&'static str),
    /// An environment variable that is read with no default as the program loads.
    RequiredVariable(String),
    /// It loads a `.env` file.
    LoadsDotenv,
    /// A database that is opened: a file's path, or a server's URL without its login.
    Database(String),
    UsesSqlite,
    /// A test writes or deletes a file by a fixed path.
    ChangesFile(String),
    /// A `LIKE` on a variable, and whether its wildcards are escaped.
    Like {
        escaped: bool,
    },
    /// A test passes `%` as data.
    TriesWildcard,
    Oversized {
        tokens: usize,
    },
    /// A script that may start an agent's command line.
    MayStartAgent,
    AgentLoop(Vec<LoopGap>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopGap {
    NoTurnCap,
    ToolErrorsCrash,
    UncheckedWrites,
}

/// A marker's place in a file.
struct Hit<'a> {
    file: &'a File,
    text: &'a str,
    line: &'a str,
    /// What follows the marker on its line.
    after: &'a str,
    in_tests: bool,
}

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

pub fn find(file: &File, text: &str, inline_tests: Option<usize>) -> Vec<Clue> {
    let in_tests =
        |at: usize| file.role == Role::Test || inline_tests.is_some_and(|start| at > start);
    let clue = |at: usize, kind: ClueKind| Clue {
        place: Place::line(&file.path, line_at(text, at)),
        in_tests: in_tests(at),
        kind,
    };
    let secrets = credentials::find(text)
        .into_iter()
        .take(MAX_HITS)
        .filter(|found| file.tracked && is_real(file, text, found, in_tests(found.start)));
    let mut found: Vec<Clue> = secrets
        .map(|found| clue(found.start, ClueKind::Credential(found.kind)))
        .collect();
    if !file.role.is_own() {
        return found;
    }
    let is_script = listed("sh bash zsh mk", path::extension(&file.path))
        || listed("Makefile justfile", file.name())
        || text.starts_with("#!") && !role::is_code(&file.path);
    if is_script && file.role == Role::Own && may_be_started_by(text) {
        found.push(clue(0, ClueKind::MayStartAgent));
    }
    if !role::is_program(&file.path) && !file.name().starts_with("phpunit.xml") {
        return found;
    }
    for marker in SEARCHER
        .iter()
        .flat_map(|searcher| searcher.find_iter(text))
        .take(MAX_HITS)
    {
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
            in_tests: in_tests(marker.start()),
        };
        let kind = MARKERS[marker.pattern()].1(&hit)
            .filter(|kind| found.iter().all(|earlier| earlier.kind != *kind));
        found.extend(kind.map(|kind| clue(marker.start(), kind)));
    }
    let tests_start = if file.role == Role::Test {
        Some(0)
    } else {
        inline_tests
    };
    found.extend(
        tests_start
            .and_then(|start| wildcard_in_tests(text, start))
            .map(|at| clue(at, ClueKind::TriesWildcard)),
    );
    if file.role == Role::Own {
        found.extend(
            agent_loop::find(&file.path, text)
                .map(|(at, gaps)| clue(at, ClueKind::AgentLoop(gaps))),
        );
        let tokens = if text.len() > ONE_READ_TOKENS * 3 {
            estimated_tokens(text)
        } else {
            0
        };
        if tokens > ONE_READ_TOKENS && !role::may_be_generated(&file.path, text) {
            found.push(Clue {
                place: Place::file(&file.path),
                in_tests: false,
                kind: ClueKind::Oversized { tokens },
            });
        }
    }
    found
}

fn is_comment(line: &str) -> bool {
    starts_with_any(line.trim_start(), &["#", "//", "*"])
}

/// Apart from the markers, because one this short would halve the speed of the search for all of them.
fn wildcard_in_tests(text: &str, start: usize) -> Option<usize> {
    let mut hits = memchr::memmem::find_iter(&text.as_bytes()[start..], "%\"")
        .take(MAX_HITS)
        .map(|at| start + at);
    hits.find(|&at| {
        Some(line_around(text, at)).is_some_and(|line| line.len() < 200 && !is_comment(line))
    })
}
