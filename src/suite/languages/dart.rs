//! Dart: `package:test` and `flutter_test`.

use crate::commands::tools::testing;
use crate::parse::source::{Cursor, Kind, Lexed, Span, Syntax, Tokens};
use crate::suite::check::{Check, Shallow, Strength};
use crate::suite::conditions::matched;
use crate::suite::language::{Code, Dialect, Language};
use crate::suite::outline::{Function, at_each_word, typed_function};
use crate::suite::skips::{Group, GroupState, Skip};
use crate::suite::vocabulary::Matcher;
use crate::suite::wrappers::wrapped_test;

pub static LANGUAGE: Language = Language {
    name: "Dart",
    extensions: &["dart"],
    runners: testing::DART,
    syntax: &Syntax {
        triple_quotes: true,
        interpolation: Some((b"'\"", b'$')),
        at_word: raw_string,
        ..Syntax::C_LIKE
    },
    functions,
    import_words: &["import", "part"],
    skip,
    groups,
    checks: Dialect {
        own,
        is_statically_typed: true,
        ..Dialect::USUAL
    },
    ..Language::USUAL
};

fn functions(tokens: &Tokens) -> Vec<Function> {
    // `package:test_reflective_loader` finds a class's tests by their names.
    let is_reflective = tokens.source.contains("@reflectiveTest");
    let declared = |at: usize| {
        Some(Function {
            is_test: is_reflective && tokens.text(at).starts_with("test_"),
            ..typed_function(tokens, at)?
        })
    };
    at_each_word(tokens, |at| {
        test(tokens, at)
            .or_else(|| wrapped_test(tokens, at))
            .or_else(|| declared(at))
    })
}

/// `r'...'`, in which a backslash means nothing.
fn raw_string(cursor: &Cursor, end: usize) -> Option<Lexed> {
    let rest = cursor.source[cursor.at..]
        .strip_prefix('r')
        .filter(|_| end == cursor.at + 1)?;
    let quotes = ["'''", "\"\"\"", "'", "\""]
        .into_iter()
        .find(|quotes| rest.starts_with(quotes))?;
    Some((
        Kind::Text,
        end + rest[quotes.len()..].find(quotes)? + 2 * quotes.len(),
    ))
}

fn test(tokens: &Tokens, at: usize) -> Option<Function> {
    let is_call = matches!(tokens.text(at), "test" | "testWidgets") && tokens.text(at + 1) == "(";
    if !is_call || tokens.is_member(at) || tokens.kind(at + 2) != Kind::Text {
        return None;
    }
    let is_positional = |argument: &Span| tokens.text(argument.start + 1) != ":";
    let callback = tokens
        .arguments(at + 1)
        .into_iter()
        .skip(1)
        .find(is_positional)?;
    Some(Function::test(at + 2, at..at + 1, callback))
}

/// The value of a named argument of the call whose name is at `call`.
fn option(tokens: &Tokens, call: usize, name: &str) -> Option<usize> {
    let mut arguments = tokens.top_level(tokens.inside(call + 1));
    arguments
        .find(|&at| tokens.reads(at, &[name, ":"]))
        .map(|at| at + 2)
}

/// `skip:` takes a reason, a condition or just `true`.
fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let at = option(tokens, test.head.start, "skip")?;
    let is_bare = tokens.text(at) == "true";
    (is_bare || tokens.kind(at) == Kind::Text).then_some(Skip {
        at,
        has_reason: !is_bare,
    })
}

fn groups(tokens: &Tokens) -> Vec<Group> {
    let is_set = |call: usize, name: &str| {
        option(tokens, call, name).filter(|&at| tokens.text(at) == "true")
    };
    let group = |call: usize| {
        let (at, state) = match tokens.text(call) {
            _ if tokens.text(call + 1) != "(" => return None,
            "group" if is_set(call, "skip").is_some() => (
                is_set(call, "skip")?,
                GroupState::Skipped(tokens.inside(call + 1)),
            ),
            "group" | "test" => (is_set(call, "solo")?, GroupState::Focused),
            _ => return None,
        };
        Some(Group {
            at,
            name: call + 2,
            state,
        })
    };
    (0..tokens.len()).filter_map(group).collect()
}

/// `expect(actual, matcher)`.
fn own(code: &Code, at: usize) -> Option<Check> {
    if !matches!(code.text(at), "expect" | "check") || code.text(at + 1) != "(" {
        return None;
    }
    let [subject, expected, ..] = &code.arguments(at + 1)[..] else {
        return Some(Check::plain(Strength::Real, at));
    };
    let (matcher, negated) = match code.slice(expected.clone()) {
        "isNotNull" => (Matcher::Null, true),
        "isNotEmpty" => (Matcher::Shallow(Shallow::NonEmpty), false),
        "isTrue" => (Matcher::True, false),
        _ => (Matcher::Equal, false),
    };
    Some(Check::of(
        matched(code, matcher, negated, subject.clone(), expected.clone()),
        at,
        subject.clone(),
    ))
}
