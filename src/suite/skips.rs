//! Tests that are switched off or focused.

use super::outline::Function;
use crate::parse::source::{Kind, Span, Tokens};
use crate::parse::text::{head, starts_with_any, tail};

const NEAR_BYTES: usize = 2000;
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
}

/// A mark in the test's head, or a call that its body opens with.
pub fn marked(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let is_mark = |&at: &usize| match tokens.text(at) {
        "xit" | "xtest" => true,
        "skip" | "fixme" | "ignore" | "Ignore" | "Disabled" => {
            matches!(tokens.before(at, 1), "." | "@" | "[" | ":" | ",")
        }
        _ => false,
    };
    let at = test
        .head
        .clone()
        .find(is_mark)
        .or_else(|| opening_skip(tokens, test))?;
    Some(Skip {
        at,
        has_reason: has_argument(tokens, at),
    })
}

fn opening_skip(tokens: &Tokens, test: &Function) -> Option<usize> {
    let Span { start, end } = test.body;
    (start..end.min(start + 3))
        .filter(|&at| SKIP_CALLS.contains(&tokens.text(at)))
        .filter(|&at| at == start || tokens.is_member(at))
        .find(|&at| !tokens.has_any(at..tokens.statement_end(at + 1), &["if", "unless"]))
}

fn has_argument(tokens: &Tokens, at: usize) -> bool {
    match (tokens.text(at), tokens.text(at + 1)) {
        (_, "(") => !tokens.inside(at + 1).is_empty(),
        (_, "=" | ":") => true,
        ("skip", _) => tokens.kind(at + 1) == Kind::Text && !tokens.starts_line(at + 1),
        _ => false,
    }
}

/// A comment on, just above or just below the line counts as the reason.
pub fn has_comment_near(tokens: &Tokens, at: usize) -> bool {
    let (before, after) = tokens.source.split_at(tokens.offset(at));
    let mut before = tail(before, NEAR_BYTES).rsplit('\n');
    let mut after = head(after, NEAR_BYTES).split('\n');
    let own = [before.next(), after.next()]
        .map(Option::unwrap_or_default)
        .concat();
    let is_comment = |line: &str| starts_with_any(line.trim_start(), &["//", "# ", "*", "/*"]);
    let mut neighbours = before.next().into_iter().chain(after.next());
    neighbours.any(is_comment) || own.contains(" //") || own.contains(" # ")
}
