//! A project's own ways to declare a test, such as `slowTest("does", ...)`. They may add checks of their own.

use super::outline::{Function, TEST_CALLS, is_wrapping_attribute};
use crate::parse::source::{Kind, Span, Tokens};

/// Flutter's own.
const WIDGET_TEST: &str = "testWidgets";
/// How far into a callback its arrow or brace may stand.
const MAX_CALLBACK_HEAD: usize = 8;

/// A wrapper's call at `at`, with a callback or a block, unless that declares tests itself.
pub fn wrapped_test(tokens: &Tokens, at: usize) -> Option<Function> {
    let is_a_call = tokens.text(at + 1) == "(" && tokens.starts_line(at);
    if !is_a_call || !is_wrapper(tokens.text(at)) {
        return None;
    }
    // `itOn("linux")("does", ...)` first makes the function that declares the test.
    let next_call =
        |&opener: &usize| Some(tokens.after(opener)).filter(|&next| tokens.text(next) == "(");
    let opener = std::iter::successors(Some(at + 1), next_call)
        .last()
        .filter(|&opener| tokens.kind(opener + 1) == Kind::Text)?;
    let is_callback = |argument: &Span| {
        let mut head = tokens.top_level(argument.clone()).take(MAX_CALLBACK_HEAD);
        tokens.text(argument.start) != "{" && head.any(|at| matches!(tokens.text(at), "=>" | "{"))
    };
    let body = match tokens.after(opener) {
        block if tokens.text(block) == "{" => tokens.inside(block),
        _ => tokens.arguments(opener).into_iter().rfind(is_callback)?,
    };
    let declares_a_test =
        |at: usize| opens_with_a_description(tokens, at) && TEST_CALLS.has(tokens.text(at));
    (!body.clone().any(declares_a_test)).then(|| Function::test(opener + 1, at..at + 1, body))
}

pub fn is_wrapped(tokens: &Tokens, test: &Function) -> bool {
    let is_called =
        tokens.kind(test.name) == Kind::Text && is_wrapper(tokens.text(test.head.start));
    is_called
        || test
            .head
            .clone()
            .any(|at| is_wrapping_attribute(tokens, at))
}

fn opens_with_a_description(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at + 1) == "(" && tokens.kind(at + 2) == Kind::Text && tokens.starts_line(at)
}

fn is_wrapper(name: &str) -> bool {
    let is_prefixed = ["test", "it"]
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix))
        .any(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_'));
    let is_suffixed = name.ends_with("Test") && name.starts_with(char::is_lowercase);
    (is_prefixed || is_suffixed) && name != WIDGET_TEST
}
