//! Tests that are switched off or focused.

use super::outline::{Function, MAX_SIGNATURE, first_class, head_before, is_annotated_test};
use crate::parse::prose::word_count;
use crate::parse::source::{Span, Tokens};
use crate::parse::text::{contains_any, head, starts_with_any, tail};

use crate::parse::words::{Words, spaced};

const NEAR_BYTES: usize = 2000;
const LINES_ABOVE: usize = 3;
const MIN_REASON_WORDS: usize = 4;
const SEARCHED_BYTES: usize = 20_000;
/// A comment with one of these speaks of why a test is off, wherever in or above the test it stands.
static WHY_SKIPPED: Words = Words::new(&[
    "skip*",
    "ignor*",
    "disabl*",
    "todo",
    "fixme",
    "flak*",
    "broken",
    "fails",
    "failing",
    "because",
    "until",
    "currently",
    "yet",
    "slow",
    "manual*",
    "require*",
    "issue*",
    "bug",
    "跳过",
    "暂时",
    "暂不",
]);
static NAMES_A_REASON: Words = Words::new(&[
    "todo",
    "fixme",
    "flaky",
    "known bug",
    "bug in",
    "not yet",
    "not implemented",
    "unsupported",
]);
/// In a comment anywhere in a file.
static WHY_ANY_SKIPPED: Words = Words::new(&[
    "skip*",
    "disabl*",
    "not~enabled",
    "issues/*",
    "not pass",
    "flak*",
    "manual*",
    "by hand",
]);
const SKIP_CALLS: &[&str] = &[
    "skip",
    "Skip",
    "Skipf",
    "SkipNow",
    "skipTest",
    "markTestSkipped",
    "markTestIncomplete",
    "pending",
];

/// Where a test is switched off for good.
pub struct Skip {
    pub at: usize,
    /// A reason or a condition is given.
    pub has_reason: bool,
}

pub struct Group {
    pub at: usize,
    /// The token of its description.
    pub name: usize,
    pub state: GroupState,
}

pub enum GroupState {
    Focused,
    /// With the tokens that it covers.
    Skipped(Span),
    SkippedWithReason(Span),
}

/// A mark in the test's head, or a call that its body opens with.
pub fn marked(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let at = head_mark(tokens, test).or_else(|| opening_skip(tokens, test))?;
    let names_a_condition =
        tokens.is_member(at + 2) && starts_with_any(tokens.text(at + 2), &["if", "unless", "when"]);
    let is_conditional =
        names_a_condition || tokens.has_any(test.head.start..at.min(test.head.end), &["cfg_attr"]);
    // RSpec's `xit "does", pending: "why"`.
    let gives_a_reason =
        |at: usize| SKIP_CALLS.contains(&tokens.text(at)) && tokens.text(at + 1) == ":";
    Some(Skip {
        at,
        has_reason: is_conditional
            || has_argument(tokens, at)
            || test.head.clone().any(gives_a_reason),
    })
}

/// Whether it opens the block of an `if` or an `else`, where it is meant for some runs only.
pub fn is_under_a_condition(tokens: &Tokens, at: usize) -> bool {
    let start = at - usize::from(tokens.before(at, 1) == "return");
    match (tokens.before(start, 2), tokens.before(start, 1)) {
        ("else", "{") => true,
        (")", "{") => tokens.before(tokens.partner(start - 2), 1) == "if",
        _ => false,
    }
}

fn head_mark(tokens: &Tokens, test: &Function) -> Option<usize> {
    let is_mark = |at: usize| match tokens.text(at) {
        "xit" | "xtest" | "xspecify" => true,
        "skip" | "fixme" | "ignore" | "Ignore" | "Disabled" => {
            matches!(tokens.before(at, 1), "." | "@" | "[" | ":" | ",")
        }
        _ => false,
    };
    let mut at = test.head.start;
    while at < test.head.end && !is_mark(at) {
        // What stands in an annotation's arguments is data, or marks one of many cases.
        let is_data = tokens.text(at) == "(" && tokens.before(at, 1) != "cfg_attr";
        at = if is_data { tokens.after(at) } else { at + 1 };
    }
    Some(at).filter(|&at| at < test.head.end)
}

fn opening_skip(tokens: &Tokens, test: &Function) -> Option<usize> {
    let Span { start, end } = test.body;
    let is_on_the_test = |at: usize| {
        matches!(
            tokens.before(at, 2),
            "t" | "self" | "$this" | "this" | "static" | "pytest"
        )
    };
    let is_call = |at: usize| !matches!(tokens.text(at + 1), "." | "=" | ":=" | ",");
    (start..end.min(start + 3))
        .filter(|&at| SKIP_CALLS.contains(&tokens.text(at)) && is_call(at))
        .filter(|&at| at == start || tokens.is_member(at) && is_on_the_test(at))
        .find(|&at| !tokens.has_any(at..tokens.statement_end(at + 1), &["if", "unless"]))
}

fn has_argument(tokens: &Tokens, at: usize) -> bool {
    match tokens.text(at + 1) {
        // What `xit` is given is the test's description.
        "(" if tokens.text(at).starts_with('x') => false,
        "(" => !tokens.inside(at + 1).is_empty(),
        "=" | ":" => true,
        "do" | "{" => false,
        _ if tokens.syntax.bare_calls => {
            matches!(tokens.text(at), "skip" | "pending") && !tokens.starts_line(at + 1)
        }
        _ => false,
    }
}

/// Whether a skip that gives no reason itself has one all the same, as in a comment beside the mark.
pub fn is_explained(tokens: &Tokens, test: &Function, skip: &Skip) -> bool {
    let before_head = tail(&tokens.source[..tokens.offset(test.head.start)], NEAR_BYTES);
    let above = before_head.rsplit('\n').nth(1).unwrap_or("");
    // A doc comment there describes the test, and not why it is off.
    let is_remark = starts_with_any(above.trim_start(), &["// ", "# "]) && is_a_remark(above);

    NAMES_A_REASON.is_in(&spaced(tokens.unquoted(test.name)))
        || is_marked_to_do(tokens, test)
        || is_started_by_name(tokens, test)
        || is_remark
        || has_comment_under_its_mark(tokens, test, skip)
        || comments_of(tokens, test).any(|line| WHY_SKIPPED.is_in(line))
        || has_comment_near(tokens, skip.at)
        || has_comment_near(tokens, test.name)
}

/// Between the mark and the name, even one word can only be about the skip.
fn has_comment_under_its_mark(tokens: &Tokens, test: &Function, skip: &Skip) -> bool {
    skip.at < test.name
        && tokens
            .slice(skip.at..test.name)
            .lines()
            .skip(1)
            .any(is_comment)
}

/// `fail("TODO")` and `todo!()`.
fn is_marked_to_do(tokens: &Tokens, test: &Function) -> bool {
    let fails_for_a_reason =
        |at: usize| tokens.before(at, 2) == "fail" && NAMES_A_REASON.is_in(tokens.unquoted(at));
    test.body.clone().any(|at| {
        starts_with_any(tokens.unquoted(at), &["TODO", "todo", "FIXME"]) || fails_for_a_reason(at)
    })
}

/// Whether a comment says why tests in the file are off.
pub fn file_explains_skips(tokens: &Tokens) -> bool {
    let mut comments = tokens.source.lines().filter(|line| is_comment(line));
    comments.any(|line| WHY_ANY_SKIPPED.is_in(line) && !line.contains("lint"))
}

/// Another test runs it in a process of its own.
fn is_started_by_name(tokens: &Tokens, test: &Function) -> bool {
    tokens.is_word(test.name)
        && head(tokens.source, SEARCHED_BYTES).contains(&format!("\"{}\"", tokens.text(test.name)))
}

/// The lines of comment just above a test, its docstring, and those within it.
pub fn comments_of<'a>(tokens: &Tokens<'a>, test: &Function) -> impl Iterator<Item = &'a str> {
    let (before, rest) = tokens.source.split_at(tokens.offset(test.head.start));
    let own = &rest[..tokens.offset(test.body.end).saturating_sub(before.len())];
    let above = tail(before, NEAR_BYTES)
        .rsplit('\n')
        .skip(1)
        .take_while(|line| is_comment(line));
    let docstring = Some(tokens.text(test.body.start)).filter(|first| first.starts_with("\"\"\""));
    above
        .chain(docstring)
        .chain(own.lines().filter(|line| is_comment(line)))
}

fn is_comment(line: &str) -> bool {
    starts_with_any(line.trim_start(), &["//", "# ", "*", "/*"])
}

/// One word, such as `// given`, only marks a part of the test.
fn is_a_remark(line: &str) -> bool {
    let is_one_word = line.trim_start().starts_with(['/', '#']) && word_count(line) == 1;
    is_comment(line) && (!is_one_word || WHY_SKIPPED.is_in(line))
}

/// Whether any remark stands in the test or a few lines above it. It may be the reason, in words that no list foresaw.
pub fn may_be_explained(tokens: &Tokens, from: usize, to: usize) -> bool {
    let (before, rest) = tokens.source.split_at(tokens.offset(from));
    let own = &rest[..tokens.offset(to).saturating_sub(before.len())];
    let above = tail(before, NEAR_BYTES).rsplit('\n').take(LINES_ABOVE + 1);
    let is_prose = |line: &str| {
        is_a_remark(line)
            && word_count(line) >= MIN_REASON_WORDS
            && !line.trim_end().ends_with([';', ')', '{', '}'])
    };
    above.chain(own.lines()).any(is_prose)
}

/// The file's first class, if `@Ignore`, `@Disabled` or `[Ignore]` switches it off with its tests. Later ones may be specimens.
pub fn ignored_classes(tokens: &Tokens) -> Vec<Group> {
    let group = || {
        let keyword = first_class(tokens)?;
        let head = head_before(tokens, keyword);
        let at = head.clone().find(|&at| {
            matches!(tokens.text(at), "Ignore" | "Disabled")
                && matches!(tokens.before(at, 1), "@" | "[")
        })?;
        let body = tokens.inside(tokens.find(keyword, MAX_SIGNATURE, &["{"])?);
        let state = match has_argument(tokens, at) {
            // Its subclasses run its tests.
            _ if tokens.has_any(head, &["abstract"]) => return None,
            true => GroupState::SkippedWithReason(body),
            false if is_annotated_test(tokens, &body) => GroupState::Skipped(body),
            false => return None,
        };
        Some(Group {
            at,
            name: keyword + 1,
            state,
        })
    };
    Vec::from_iter(group())
}

/// A comment on, just above or just below the line counts as the reason.
pub fn has_comment_near(tokens: &Tokens, at: usize) -> bool {
    let (before, after) = tokens.source.split_at(tokens.offset(at));
    let mut before = tail(before, NEAR_BYTES).rsplit('\n');
    let mut after = head(after, NEAR_BYTES).split('\n');
    let own = [before.next(), after.next()]
        .map(Option::unwrap_or_default)
        .concat();

    let mut neighbours = before.next().into_iter().chain(after.next());
    neighbours.any(is_a_remark) || contains_any(&own, &[" //", " # ", " /* "])
}
