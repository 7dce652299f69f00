//! Single lines of interest, found by one literal search and then read closely.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::agent_loop;
use crate::facts::agents::may_be_started_by;
use crate::model::Place;
use crate::parse::lines::{line_around, line_at};
use crate::parse::names::listed;
use crate::parse::text::{contains_any, estimated_tokens, offset_in, quoted_parts, starts_with_any};
use crate::parse::words::{Words, is_word_byte, spaced};
use crate::parse::{credentials, path};
use crate::scanner::File;
use crate::scanner::role::{self, Role};

/// Roughly what an agent's file tool returns in one read.
const ONE_READ_TOKENS: usize = 25_000;
const MAX_HITS: usize = 200;

static DUMMY_CONTEXT: Words = Words::new(
    "seed*|factory|factories|demo|dev|development|fake|dummy|example*|sample|mock|test*|invalid|placeholder|revoked|expired|not a real|allowlist secret|gitleaks allow|nosec|示例|测试",
);

static SEARCHES: Words = Words::new("search*|find*|keyword*|term|query)|q)");
static NOT_FREE_TEXT: Words = Words::new("id like|path|escaped|prefix");

#[derive(Clone, Debug)]
pub struct Signal {
    pub place: Place,
    pub in_tests: bool,
    pub kind: SignalKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SignalKind {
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

type Reader = fn(&Hit) -> Option<SignalKind>;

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
    ("%\"", |hit| (hit.in_tests && hit.line.len() < 200).then_some(SignalKind::TriesWildcard)),
];

static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(aho_corasick::MatchKind::LeftmostFirst)
        .kind(Some(aho_corasick::AhoCorasickKind::ContiguousNFA))
        .build(MARKERS.iter().map(|(marker, _)| marker))
        .ok()
});

pub fn find(file: &File, text: &str, inline_tests: Option<usize>) -> Vec<Signal> {
    let in_tests = |at: usize| file.role == Role::Test || inline_tests.is_some_and(|start| at > start);
    let signal = |at: usize, kind: SignalKind| Signal {
        place: Place::line(&file.path, line_at(text, at)),
        in_tests: in_tests(at),
        kind,
    };
    let secrets = credentials::find(text)
        .into_iter()
        .take(MAX_HITS)
        .filter(|found| file.tracked && is_real(file, text, found, in_tests(found.start)));
    let mut found: Vec<Signal> = secrets.map(|found| signal(found.start, SignalKind::Credential(found.kind))).collect();
    if !file.role.is_own() {
        return found;
    }
    let is_script = listed("sh bash zsh mk", path::extension(&file.path))
        || listed("Makefile justfile", file.name())
        || text.starts_with("#!") && !role::is_code(&file.path);
    if is_script && file.role == Role::Own && may_be_started_by(text) {
        found.push(signal(0, SignalKind::MayStartAgent));
    }
    if !role::is_program(&file.path) && !file.name().starts_with("phpunit.xml") {
        return found;
    }
    for marker in SEARCHER.iter().flat_map(|searcher| searcher.find_iter(text)).take(MAX_HITS) {
        let line = line_around(text, marker.start());
        if line.len() > 400 || starts_with_any(line.trim_start(), &["#", "//", "*"]) {
            continue;
        }
        let after = text[marker.end()..].lines().next().unwrap_or("");
        let hit = Hit { file, text, line, after, in_tests: in_tests(marker.start()) };
        let kind = MARKERS[marker.pattern()].1(&hit).filter(|kind| found.iter().all(|earlier| earlier.kind != *kind));
        found.extend(kind.map(|kind| signal(marker.start(), kind)));
    }
    if file.role == Role::Own {
        found.extend(agent_loop::find(&file.path, text).map(|(at, gaps)| signal(at, SignalKind::AgentLoop(gaps))));
        let tokens = if text.len() > ONE_READ_TOKENS * 3 { estimated_tokens(text) } else { 0 };
        if tokens > ONE_READ_TOKENS && !role::may_be_generated(&file.path, text) {
            found.push(Signal {
                place: Place::file(&file.path),
                in_tests: false,
                kind: SignalKind::Oversized { tokens },
            });
        }
    }
    found
}

/// Tests and examples hold made-up keys by the dozen, and a false error is worse than a miss.
fn is_real(file: &File, text: &str, found: &credentials::Credential, in_tests: bool) -> bool {
    let line = line_around(text, found.start);
    let start = text.floor_char_boundary(found.start.saturating_sub(80).max(offset_in(text, line)));
    let around = format!(
        "{} {}",
        &text[start..found.start],
        &text[found.value.end..text.floor_char_boundary(found.value.end + 60)].lines().next().unwrap_or("")
    );
    let is_sample = in_tests || !file.role.is_own() || DUMMY_CONTEXT.is_in(&spaced(&file.path));
    let is_random = found.is_private_key()
        || text[found.value.clone()].contains(|c: char| c.is_ascii_digit())
        || found.kind.starts_with("Hugging");
    let has_end = !found.is_private_key()
        || text[found.value.end..]
            .find("-----END")
            .is_some_and(|length| !text[found.value.end..][..length].contains("..."))
            && !role::is_prose(&file.path);
    !is_sample && is_random && has_end && !found.is_dummy(text) && !DUMMY_CONTEXT.is_in(&spaced(&around))
}

fn variable(hit: &Hit) -> Option<SignalKind> {
    let rest = hit.after.trim_start_matches(['"', '\'']);
    let (name, rest) = rest.split_at(rest.bytes().take_while(|&byte| is_word_byte(byte)).count());
    let rest = rest.trim_start_matches(['"', '\'']);
    let is_required = match path::extension(&hit.file.path) {
        "py" => {
            rest.starts_with(']')
                && !rest[1..].trim_start().starts_with('=')
                && !hit.line.contains(" if ")
                && !hit.text.contains(&format!("{name}\" in "))
                && !hit.text.contains("setdefault")
        }
        "rb" => rest.starts_with(')') && !rest.contains(['{', '|']) && !rest.contains(" do"),
        "rs" => rest.starts_with(").unwrap()") || rest.starts_with(").expect("),
        _ => {
            rest.starts_with('!') && !rest.starts_with("!=")
                || hit.line.starts_with("if (!")
                    && hit.text.split(hit.line).nth(1).is_some_and(|next| next.trim_start().starts_with("throw"))
        }
    };
    // Deep inside a function it may serve a feature that nobody needs in order to start.
    let is_optional_part = path::folders(&hit.file.path)
        .any(|folder| listed("extensions integrations providers plugins contrib drivers", folder));
    let is_deep_in_a_function = hit.line.starts_with("     ")
        || hit.line.starts_with("\t\t")
        || hit.in_tests && hit.line.starts_with([' ', '\t']);
    let is_on_the_main_path =
        !is_optional_part && !is_deep_in_a_function || listed("settings config main", path::stem(&hit.file.path));
    let is_tooling = path::folders(&hit.file.path)
        .any(|folder| listed("scripts script tools ci bin benchmarks", folder))
        || hit.file.name() == "build.rs";
    let is_given = listed("HOME PATH USER PWD CI TMPDIR OUT_DIR NODE_ENV SHELL", name)
        || starts_with_any(name, &["GITHUB_", "CARGO_", "CI_", "npm_"]);
    let is_named = name.len() > 2
        && !name.contains(char::is_lowercase)
        && (hit.after.starts_with(['"', '\'']) || hit.line.contains("process.env."));
    (is_named && is_required && is_on_the_main_path && !is_tooling && !is_given)
        .then(|| SignalKind::RequiredVariable(name.to_owned()))
}

fn dotenv(hit: &Hit) -> Option<SignalKind> {
    let is_loaded = starts_with_any(hit.after, &["(", ".config(", "/config", ".Load(", "\").config(", "').config("]);
    (is_loaded && !hit.in_tests && !contains_any(hit.line, &["fn ", "def ", "func "]))
        .then_some(SignalKind::LoadsDotenv)
}

fn sqlite(hit: &Hit) -> Option<SignalKind> {
    let literals = quoted_parts(hit.line);
    let file = literals
        .map(|text| text.trim_start_matches("sqlite:///").trim_start_matches("./"))
        .find(|text| listed("db sqlite sqlite3", path::extension(text)) && !text.contains(['{', '$', ':']));
    let has_any = |marks: &[&str]| contains_any(hit.line, marks);
    let is_opened_as_written =
        has_any(&["onnect(", "Database(", "pen(", "sqlite:///"]) && !has_any(&["tmp", "temp", " / ", "join("]);
    Some(
        file.filter(|_| is_opened_as_written)
            .map_or(SignalKind::UsesSqlite, |file| SignalKind::Database(file.to_owned())),
    )
}

fn data_file(hit: &Hit) -> Option<SignalKind> {
    let call = ["open(", "Path(", "remove(", "unlink(", "rmtree(", "writeFileSync(", "unlinkSync(", "WriteFile("]
        .iter()
        .find_map(|call| Some((call, hit.line.split_once(call)?.1)));
    let (call, arguments) = call.filter(|_| hit.in_tests)?;
    let (file, rest) = arguments.strip_prefix(['"', '\''])?.split_once(['"', '\''])?;
    let changes_it = !listed("open( Path(", call)
        || starts_with_any(rest, &[", 'w", ", \"w", ", 'a", ", \"a", ").write_", ").unlink"]);
    (changes_it && !hit.text.contains("chdir"))
        .then(|| SignalKind::ChangesFile(file.trim_start_matches("./").to_owned()))
}

fn server(hit: &Hit) -> Option<SignalKind> {
    let (scheme, rest) = hit.after.split(['"', '\'']).next()?.split_once("://")?;
    let address = rest.rsplit('@').next().filter(|address| {
        address.contains('/') && !address.contains(['{', '$']) && !address.contains("test") && !scheme.contains(' ')
    })?;
    let opens_it = !hit.in_tests || contains_any(hit.line, &["connect(", "create_engine(", "Pool(", "sql.Open("]);
    opens_it.then(|| SignalKind::Database(format!("db://{address}")))
}

fn like(hit: &Hit) -> Option<SignalKind> {
    let is_python = hit.file.path.ends_with(".py");
    let is_query = if hit.line.contains(" LIKE ") {
        starts_with_any(hit.after, &["?", ":", "%s", "$", "'%{", "'%$"])
    } else {
        let on_column = hit.line.split(['(', ' ']).any(|word| {
            word.starts_with(char::is_uppercase)
                && word.matches('.').count() == 2
                && (word.ends_with(".contains") || word.ends_with(".like"))
        });
        is_python
            && !hit.after.starts_with(['"', '\'', '[', '{'])
            && (hit.line.contains("__contains=") && hit.text.contains("django")
                || on_column && hit.text.contains("sqlalchemy"))
    };
    if !is_query {
        return None;
    }
    let lower = hit.line.to_lowercase();
    let escaped = hit.line.contains("__contains=")
        || contains_any(hit.text, &["autoescape", "ESCAPE", "escape=", "sanitize_sql_like"]);
    // A prefix of an id or a path is no user's search.
    let start = offset_in(hit.text, hit.line);
    let is_a_search = SEARCHES
        .is_in(&spaced(&hit.text[hit.text.floor_char_boundary(start.saturating_sub(500))..start + hit.line.len()]))
        && !NOT_FREE_TEXT.is_in(&spaced(hit.line));
    (is_a_search && !hit.in_tests && !lower.contains("lower(") && !lower.contains("upper("))
        .then_some(SignalKind::Like { escaped })
}
