//! A project's own ways to declare a test, such as `slowTest("does", ...)`. They may add checks of their own.

use super::outline::{Function, TEST_CALLS};
use crate::parse::source::{Kind, Span, Tokens};

/// Flutter's own.
const WIDGET_TEST: &str = "testWidgets";
/// How far into a callback its arrow or brace may stand.
const MAX_CALLBACK_HEAD: usize = 8;

/// A wrapper's call at `at`, with a callback or a block, unless that declares tests itself.
pub fn wrapped_test(tokens: &Tokens, at: usize) -> Option<Function> {
    if !opens_with_a_description(tokens, at) || !is_wrapper(tokens.text(at)) {
        return None;
    }
    let is_callback = |argument: &Span| {
        let mut head = tokens.top_level(argument.clone()).take(MAX_CALLBACK_HEAD);
        tokens.text(argument.start) != "{" && head.any(|at| matches!(tokens.text(at), "=>" | "{"))
    };
    let body = match tokens.after(at + 1) {
        block if tokens.text(block) == "{" => tokens.inside(block),
        _ => tokens.arguments(at + 1).into_iter().rfind(is_callback)?,
    };
    let declares_a_test =
        |at: usize| opens_with_a_description(tokens, at) && TEST_CALLS.has(tokens.text(at));
    (!body.clone().any(declares_a_test)).then(|| Function::test(at + 2, at..at + 1, body))
}

pub fn is_wrapped(tokens: &Tokens, test: &Function) -> bool {
    tokens.kind(test.name) == Kind::Text && is_wrapper(tokens.text(test.head.start))
}

fn opens_with_a_description(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at + 1) == "(" && tokens.kind(at + 2) == Kind::Text && tokens.starts_line(at)
}

fn is_wrapper(name: &str) -> bool {
    let is_prefixed = name
        .strip_prefix("test")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_suffixed = name.ends_with("Test") && name.starts_with(char::is_lowercase);
    (is_prefixed || is_suffixed) && name != WIDGET_TEST
}
