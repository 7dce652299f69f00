//! What a test is meant for, as its name, comments and values tell.

use super::check::{Shallow, Strength};
use super::language::Code;
use super::outline::Function;
use super::vocabulary::{CHECKING_MARKS, NULLS};
use super::wrappers::is_wrapped;
use crate::parse::names::Names;
use crate::parse::path;
use crate::parse::source::Tokens;
use crate::parse::text::starts_with_any;
use crate::parse::words::{Words, spaced};

/// A test that says it only watches for a crash has the check that its author meant.
pub static MEANT_AS_SMOKE: Words = Words::new(&[
    "not~raise*",
    "not~throw*",
    "not~panic*",
    "not~crash*",
    "not~fail*",
    "not error",
    "not hang",
    "not block",
    "not deadlock",
    "n't raise",
    "n't throw",
    "doesn't~raise",
    "doesn't~throw",
    "doesn't~panic",
    "doesn't~crash",
    "doesn't~fail",
    "shouldn't",
    "doesnt",
    "no panic*",
    "no exception*",
    "no error*",
    "no crash*",
    "no throw",
    "no raise",
    "without~error*",
    "without~exception*",
    "without~panic*",
    "without~crash*",
    "without raising",
    "without throwing",
    "never raise*",
    "never panic*",
    "smoke*",
    "compile*",
    "type check*",
    "typecheck*",
    "race",
    "races",
    "deadlock*",
    "bench*",
    "context loads",
    "ts expect error",
    "fuzz*",
    "crash*",
    "segfault*",
    "not~segfault*",
    "not~leak*",
    "no leak*",
    "nothrow",
    "noexcept",
    "not~deadlock*",
    "no~exception*",
    "without~fail*",
    "never throw*",
    "stress",
    "thread safe*",
    "concurren*",
    "perf",
    "performance",
    "compilation",
    "is safe",
    "safely",
    "harmless",
    "tolerate*",
    "survive*",
    "idempotent*",
    "stack safe*",
    "liveness",
    "not~error*",
    "not~warn*",
    "not~break",
    "not~blow",
    "cannot~fail",
    "no warn*",
    "no type error*",
    "sanity",
    "stack overflow",
    "infinite loop",
    "terminate*",
    "不抛",
    "不报错",
    "不会抛",
    "不崩溃",
    "冒烟",
]);
/// Where the alternative is a refusal, getting through is the result.
static GETS_THROUGH: Words = Words::new(&[
    "accepts",
    "accepted",
    "allow*",
    "permit*",
    "valid",
    "passes",
    "passing",
    "successfully",
    "regression",
    "issue*",
    "bug",
    "validation",
    "validates",
    "^test success",
    "^success",
    "^succeeds",
]);
/// In a comment, these say that getting to the end is the point.
static NOTHING_TO_SEE: Words = Words::new(&[
    "nothing happens",
    "reach here",
    "reaches here",
    "get here",
    "got here",
    "accepted",
    "succeeds",
    "should succeed",
    "should pass",
    "regression",
    "used to",
    "no~raised",
    "no~thrown",
    "would~fail",
    "would~throw",
    "would~raise",
]);
static ONLY_STATUS: Words = Words::new(&[
    "default status",
    "status code",
    "head",
    "200 response",
    "bypass*",
]);
static ONLY_PRESENCE: Words = Words::new(&[
    "not null",
    "non null",
    "not nil",
    "non nil",
    "not none",
    "not empty",
    "non empty",
    "nonempty",
]);
static PROBE_FILE: Words = Words::new(&[
    "test d",
    "typing",
    "typecheck*",
    "compile",
    "compilation",
    "smoke",
    "bench*",
    "perf",
    "perftest*",
    "performance",
    "stress",
    "fuzz*",
    "race",
    "leak*",
    "issue*",
    "crash*",
]);
static NOT_FOR_THE_RUNNER: Words = Words::new(&[
    "bench*",
    "perf",
    "performance",
    "stress",
    "fuzz*",
    "manual*",
    "live",
    "slow",
    "playground",
    "type test*",
    "types",
    "typing*",
]);
static SWITCHED_OFF: Words = Words::new(&["skip*", "disabled", "ignored"]);
static SHOWS_USE: Words = Words::new(&[
    "demo",
    "demos",
    "sample*",
    "snippets",
    "readme",
    "documentation",
    "tutorial",
]);
static NEGATIVE_NAME: Words = Words::new(&[
    "not",
    "no",
    "never",
    "fail*",
    "reject*",
    "invalid",
    "error*",
    "refuse*",
    "denie*",
    "deny",
    "unknown",
    "missing",
    "without",
    "raise*",
    "throw*",
    "bad",
    "wrong",
    "forbid*",
    "unauthori*",
    "exclude*",
    "cannot",
    "不",
    "拒绝",
    "失败",
    "错误",
    "非法",
    "无效",
]);
static EDGE_NAME: Words = Words::new(&[
    "empty",
    "blank",
    "absent",
    "missing",
    "null",
    "nil",
    "none",
    "zero",
    "negative",
    "case",
    "unicode",
    "whitespace",
    "boundary",
    "edge",
    "limit*",
    "overflow",
    "invalid",
    "unknown",
    "not found",
    "空",
    "边界",
    "大小写",
    "不存在",
]);
const NEGATIVE_WORDS: Names = Names::new(&[
    "not",
    "False",
    "false",
    "raises",
    "assertRaises",
    "assertRaisesRegex",
    "assertFalse",
    "assertNotIn",
    "assertIsNone",
    "toThrow",
    "rejects",
    "toBeNull",
    "toBeUndefined",
    "toBeFalsy",
    "assertThrows",
    "assertNull",
    "refute",
    "assert_not",
    "assert_raises",
    "not_to",
    "Error",
    "is_err",
    "is_none",
    "should_panic",
    "expectException",
    "never",
    "wantErr",
    "assertNotEqual",
    "assert_ne",
    "400",
    "401",
    "403",
    "404",
    "409",
    "422",
    "Throws",
    "ThrowsAsync",
    "Throw",
    "IsFalse",
    "Null",
    "throwsA",
    "isFalse",
    "isNull",
    "intercept",
    "expectError",
    "assert_raise",
    "error",
    "XCTAssertFalse",
    "XCTAssertNil",
    "XCTAssertThrowsError",
    "EXPECT_FALSE",
    "EXPECT_THROW",
    "CHECK_FALSE",
    "CHECK_THROWS",
]);

/// Whether a test with no real check has all the check that its author meant.
pub fn needs_no_check(tokens: &Code, test: &Function, strength: Strength) -> bool {
    let source =
        &tokens.source[tokens.offset(test.name)..tokens.offset(test.body.end.max(test.name))];
    let is_marked = test
        .head
        .clone()
        .any(|at| CHECKING_MARKS.has(tokens.text(at)));
    if is_marked
        || is_wrapped(tokens, test)
        || source.contains("benchmark")
        || (tokens.dialect().is_checked_elsewhere)(tokens, test)
    {
        return true;
    }
    let calls = test
        .body
        .clone()
        .filter(|&at| tokens.text(at) == "(" && tokens.is_word(at.wrapping_sub(1)));
    let name = spaced(tokens.unquoted(test.name));
    let does_something = test
        .body
        .clone()
        .any(|at| tokens.is_word(at) && !matches!(tokens.text(at), "pass" | "async" | "function"));
    let name_says_so = || MEANT_AS_SMOKE.is_in(&name) || GETS_THROUGH.is_in(&name);
    let comment_says_so = || {
        remarks(tokens, test, source)
            .any(|text| MEANT_AS_SMOKE.is_in(text) || NOTHING_TO_SEE.is_in(text))
    };
    match strength {
        Strength::Nothing if ends_in_a_validator(tokens, test) => true,
        Strength::Nothing => comment_says_so() || does_something && name_says_so(),
        // Two of the calls may be the check itself.
        Strength::Constant => calls.count() > 2 && (name_says_so() || comment_says_so()),
        Strength::Shallow(_) if MEANT_AS_SMOKE.is_in(&name) => true,
        Strength::Shallow(Shallow::Status) => {
            GETS_THROUGH.is_in(&name) || ONLY_STATUS.is_in(&name) || sends_head(tokens, test)
        }
        Strength::Shallow(Shallow::NotNull | Shallow::NonEmpty) => ONLY_PRESENCE.is_in(&name),
        _ => false,
    }
}

/// The answer to a HEAD request has no body to check.
fn sends_head(tokens: &Tokens, test: &Function) -> bool {
    test.body
        .clone()
        .any(|at| matches!(tokens.unquoted(at), "HEAD" | "head" | "Head" | "MethodHead"))
}

/// Whether the name of a file or its folder says that its tests only watch for a crash, a type error or slowness.
pub fn is_file_of_probes(file: &str) -> bool {
    PROBE_FILE.is_in(&spaced(&format!(
        "{} {}",
        path::name(path::parent(file)),
        path::name(file)
    )))
}

/// Whether its name or its file's says that it measures, or is for a person or the compiler.
pub fn is_not_for_the_runner(file: &str, test: &str) -> bool {
    NOT_FOR_THE_RUNNER.is_in(&spaced(&format!("{file} {test}")))
}

/// `fees.skip.ts` or `disabled_fees.py`: a file that was renamed so that no runner takes it.
pub fn is_named_as_off(file: &str) -> bool {
    SWITCHED_OFF.is_in(&spaced(path::name(file)))
}

/// Whether its name or its file's gives the number of a report, where the reason for a skip would be.
pub fn names_a_ticket(file: &str, test: &str) -> bool {
    let names = format!("{} {test}", path::name(file)).to_lowercase();
    let mut sequels = ["issue", "bug"]
        .iter()
        .flat_map(|word| names.split(word).skip(1));
    sequels.any(|rest| {
        let number = rest.trim_start_matches(['_', '-', ' ', '#']);
        number.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether a file's name says that its tests show how the code is used.
pub fn is_file_of_examples(file: &str) -> bool {
    SHOWS_USE.is_in(&spaced(path::stem(file)))
}

/// A test's docstring, and the comments in its `source`.
fn remarks<'a>(
    tokens: &Tokens<'a>,
    test: &Function,
    source: &'a str,
) -> impl Iterator<Item = &'a str> {
    let docstring = Some(tokens.text(test.body.start)).filter(|first| first.starts_with("\"\"\""));
    let comment = |line: &'a str| {
        ["# ", "//", "/*", " * "]
            .iter()
            .find_map(|mark| Some(&line[line.find(mark)?..]))
    };
    docstring
        .into_iter()
        .chain(source.lines().filter_map(comment))
}

/// A validator's result is that it does not raise.
pub fn is_about_validators(file: &str) -> bool {
    spaced(path::name(file)).contains("validat")
}

/// For a validator, not raising is the result.
fn ends_in_a_validator(tokens: &Tokens, test: &Function) -> bool {
    let last_call = tokens.before(tokens.partner(test.body.end.wrapping_sub(1)), 1);
    starts_with_any(last_call, &["validate", "_validate", "ensure", "check_"])
}

pub fn is_edge_case(tokens: &Tokens, test: &Function) -> bool {
    let is_edge = |at: usize| is_empty_value(tokens, at) || NULLS.has(tokens.text(at));
    EDGE_NAME.is_in(&spaced(tokens.unquoted(test.name)))
        || test.head.clone().chain(test.body.clone()).any(is_edge)
}

pub fn is_negative_case(tokens: &Tokens, test: &Function) -> bool {
    let is_negative = |at: usize| match tokens.text(at) {
        "!" => tokens.before(at, 1) == "(",
        word => NEGATIVE_WORDS.has(word) || is_empty_value(tokens, at),
    };
    is_named_for_a_failure(tokens.unquoted(test.name))
        || test.head.clone().chain(test.body.clone()).any(is_negative)
}

pub fn is_named_for_a_failure(name: &str) -> bool {
    NEGATIVE_NAME.is_in(&spaced(name))
}

fn is_empty_value(tokens: &Tokens, at: usize) -> bool {
    matches!(
        (tokens.text(at), tokens.text(at + 1)),
        ("\"\"" | "''", _) | ("[", "]")
    )
}
