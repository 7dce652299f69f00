//! Finds the checks and the calls in a function's body.

use std::cell::LazyCell;
use std::ops::Range;

use super::conditions::{condition, is_success, matched, split_comparison};
use super::language::Language;
use super::tokens::{Kind, Tokens};
use super::vocabulary::{self as names, Matcher};
use crate::parse::names::listed;
use crate::parse::text::starts_with_any;

type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shallow {
    Type,
    NotNull,
    NonEmpty,
    Status,
}

/// Ordered so that the strongest check of a test decides what the test is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    #[default]
    Nothing,
    Constant,
    /// It only fails on an error, which for a validator or parser is the whole result.
    NoError,
    Shallow(Shallow),
    /// A bare value is asserted. That is exact for a boolean and shallow for anything else.
    Truthy,
    Real,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub strength: Strength,
    pub at: usize,
    pub subject: Span,
    /// A failure would show neither value.
    pub is_opaque: bool,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    /// The name before the dot; empty for a bare call, and `self` for `self`, `this` and `$this`.
    pub receiver: String,
    /// It is handed the test's `t`, `expect` or `assert`, so it can fail the test.
    pub gets_test_handle: bool,
}

/// With `stops_at_real`, the list ends at the first real check, which is enough to clear a test.
pub fn checks(tokens: &Tokens, body: Span, stops_at_real: bool) -> Vec<Check> {
    let mut found = Vec::new();
    let logs = LazyCell::new(|| tokens.slice(body.clone()).contains(".Log"));
    // The conditions of the `if` blocks that are open, each with the block's end.
    let mut guards: Vec<(Span, usize)> = Vec::new();
    for at in body
        .clone()
        .filter(|&at| tokens.kind(at) == Kind::Word || tokens.text(at) == "?")
    {
        if stops_at_real
            && found
                .last()
                .is_some_and(|check: &Check| check.strength == Strength::Real)
        {
            break;
        }
        let name = tokens.text(at);
        if tokens.language == Language::Go {
            guards.retain(|&(_, end)| end > at);
            if name == "if" {
                guards.extend(guard(tokens, at));
            } else if tokens.is_member(at)
                && names::FAILURES.has(name)
                && is_go_handle(tokens.before(at, 2))
            {
                let (strength, subject) = guards
                    .last()
                    .map_or((Strength::Real, at..at), |(guard, _)| {
                        (condition(tokens, guard.clone(), true, 0), guard.clone())
                    });
                let is_opaque = tokens.inside(at + 1).is_empty() && !*logs;
                found.push(Check {
                    strength,
                    at,
                    subject,
                    is_opaque,
                });
                continue;
            }
        }
        found.extend(check_at(tokens, at, name));
    }
    found
}

fn is_go_handle(name: &str) -> bool {
    listed("t tb b tt st f", name)
}

fn guard(tokens: &Tokens, at: usize) -> Option<(Span, usize)> {
    let opener = tokens
        .top_level(at..at + 400)
        .find(|&next| tokens.text(next) == "{")?;
    Some((
        tokens.split(at + 1..opener, &[";"]).pop()?,
        tokens.partner(opener),
    ))
}

fn check_at(tokens: &Tokens, at: usize, name: &str) -> Option<Check> {
    let plain = |strength: Strength| {
        Some(Check {
            strength,
            at,
            subject: at..at,
            is_opaque: false,
        })
    };
    let (is_member, next) = (tokens.is_member(at), tokens.text(at + 1));
    let is_rust = tokens.language == Language::Rust;
    if next == "=" || next == ":=" || next == "," && tokens.language != Language::Ruby {
        return None;
    }
    match name {
        "?" => return plain(Strength::NoError).filter(|_| is_rust),
        "expect" | "assertThat" | "assert_that" | "Expect"
            if next == "("
                && (!is_member || name != "expect" || tokens.before(at, 2) == "chai") =>
        {
            return Some(chain(tokens, at));
        }
        // Supertest.
        "expect"
            if is_member
                && !is_rust
                && is_success(tokens, &tokens.inside(at + 1))
                && tokens.inside(at + 1).len() == 1 =>
        {
            return plain(Strength::Shallow(Shallow::Status));
        }
        "andExpect"
            if tokens.text(at + 2) == "status"
                && listed("isOk isCreated is2xxSuccessful", tokens.text(at + 6)) =>
        {
            return plain(Strength::Shallow(Shallow::Status));
        }
        "assertOk" | "assertSuccessful" if is_member && tokens.text(at + 2) == ")" => {
            return plain(Strength::Shallow(Shallow::Status));
        }
        // The method that follows is the check.
        "assert" | "Assert" | "Assertions" if matches!(next, "." | "::") => return None,
        "expect"
            if next == "."
                && listed(
                    "any anything objectContaining stringContaining arrayContaining",
                    tokens.text(at + 2),
                ) =>
        {
            return None;
        }
        _ => {}
    }
    let is_assert = name.starts_with("assert")
        || name.starts_with("refute")
        || name.starts_with("debug_assert")
        || name.starts_with("prop_assert");
    let receiver = tokens.before(at, 2);
    let is_check_method = || {
        let on_suite = receiver == ")" && listed("Require Assert", tokens.before(at, 4));
        receiver == "assert"
            || receiver == "require" && next == "("
            || names::CHECK_METHODS.has(name) && (on_suite || names::CHECK_RECEIVERS.has(receiver))
    };
    if is_assert || is_member && is_check_method() {
        Some(assertion(tokens, at, name))
    } else if is_rust && is_member && names::UNWRAPS.has(name)
        || name.starts_with("Must") && next == "("
    {
        plain(Strength::NoError)
    } else if names::RAISERS.has(name)
        || names::EXPECTED_FAILURES.has(name)
        || is_named_like_a_check(tokens, at, name)
    {
        plain(Strength::Real)
    } else {
        None
    }
}

fn is_named_like_a_check(tokens: &Tokens, at: usize, name: &str) -> bool {
    let is_used_as_check = matches!(tokens.text(at + 1), "(" | "{" | "<" | "!")
        || matches!(name, "should" | "expect")
        || matches!(tokens.language, Language::Ruby | Language::Kotlin);
    is_used_as_check
        && starts_with_any(name, &names::CHECK_PREFIXES)
        && !name.starts_with("expected")
}

/// `assert x`, `assertEqual(a, b)`, `assert_eq!(a, b)`, `require.NotNil(t, x)` and their kin.
fn assertion(tokens: &Tokens, at: usize, name: &str) -> Check {
    let opener = at + 1 + usize::from(tokens.text(at + 1) == "!");
    let is_statement =
        name == "assert" && matches!(tokens.language, Language::Python | Language::Java);
    let list = if tokens.text(opener) == "(" && !is_statement {
        tokens.inside(opener)
    } else {
        opener..tokens.statement_end(opener)
    };
    let mut arguments = tokens.split(
        list,
        if tokens.language == Language::Java {
            &[",", ":"]
        } else {
            &[","]
        },
    );
    let (matcher, negated) = names::matcher(name);
    let leads_with_message = tokens.language.family() == Language::Java
        && arguments.len() > 1 + usize::from(matcher == Matcher::Equal)
        && tokens.kind(arguments[0].start) == Kind::Text;
    let has_message = arguments.len() > 1;
    if leads_with_message
        || tokens.language == Language::Go
            && arguments
                .first()
                .is_some_and(|first| is_go_handle(tokens.slice(first.clone())))
    {
        arguments.remove(0);
    }
    let argument = |index: usize| arguments.get(index).cloned().unwrap_or(at..at);
    let expected = if matcher == Matcher::Status {
        at..at
    } else {
        argument(1)
    };
    let strength = matched(tokens, matcher, negated, argument(0), expected);
    // pytest rewrites a bare `assert` to show both sides, and TypeScript uses one to narrow a type.
    let compares =
        || split_comparison(tokens, &argument(0)).is_some_and(|(_, operator, _)| operator == "==");
    let is_opaque = matcher == Matcher::True
        && (name != "assert" || tokens.language == Language::Rust)
        && !has_message
        && strength == Strength::Real
        && compares();
    Check {
        strength,
        at,
        subject: argument(0),
        is_opaque,
    }
}

/// `expect(subject).not.toBe(x)`, `assertThat(subject).isNotNull().hasSize(2)`, `expect(subject).to be_present`.
fn chain(tokens: &Tokens, at: usize) -> Check {
    let arguments = tokens.split(tokens.inside(at + 1), &[","]);
    let subject = arguments.first().cloned().unwrap_or(at..at);
    let (mut next, mut negated, mut strength) = (tokens.after(at + 1), false, None);
    let mut bare_link = false;
    while bare_link || tokens.is_member(next + 1) {
        let link = next + usize::from(!bare_link);
        let name = tokens.text(link);
        next = if tokens.text(link + 1) == "(" {
            tokens.after(link + 1)
        } else {
            link + 1
        };
        bare_link = tokens.language == Language::Ruby
            && listed("to not_to to_not", name)
            && next == link + 1;
        if listed("not not_to to_not", name) {
            negated = !negated;
        } else if !names::FILLER_LINKS.has(name) || tokens.language == Language::Ruby && !bare_link
        {
            let expected = match tokens.text(link + 1) {
                "(" => tokens.inside(link + 1),
                _ if tokens.language == Language::Ruby => link + 1..tokens.statement_end(link + 1),
                _ => link..link,
            };
            let (matcher, flips) = names::matcher(name);
            strength = strength.max(Some(matched(
                tokens,
                matcher,
                negated != flips,
                subject.clone(),
                expected,
            )));
        } else if name == "rejects" {
            strength = Some(Strength::Real);
        }
    }
    Check {
        strength: strength.unwrap_or(Strength::Real),
        at,
        subject,
        is_opaque: false,
    }
}

/// Every name that could run a helper: calls, and names that are passed along to be called.
pub fn calls(tokens: &Tokens, body: Span) -> Vec<Call> {
    let call = |at: usize| {
        let (next, is_member) = (tokens.text(at + 1), tokens.is_member(at));
        let is_called = matches!(next, "(" | "!" | "{" | "<") || tokens.language == Language::Ruby;
        let is_passed = matches!(next, "," | ")") || body.len() == 1;
        if !is_called && !is_passed || is_framework(tokens, at) {
            return None;
        }
        let receiver = match tokens.before(at, 2) {
            _ if !is_member && is_called => "",
            _ if !is_member => "passed",
            "self" | "this" | "$this" | "static" | "cls" => "self",
            other => other,
        };
        let is_handle = |argument: usize| {
            matches!(tokens.text(argument), "t" | "tb" | "expect" | "assert")
                && matches!(tokens.text(argument + 1), "," | ")")
        };
        let gets_test_handle = next == "("
            && tokens
                .top_level(tokens.inside(at + 1))
                .take(16)
                .any(is_handle);
        Some((tokens.text(at), receiver, gets_test_handle))
    };
    let mut all: Vec<_> = body
        .clone()
        .filter(|&at| tokens.kind(at) == Kind::Word)
        .filter_map(call)
        .collect();
    all.sort_unstable();
    all.dedup();
    let owned = |(name, receiver, gets_test_handle): (&str, &str, bool)| Call {
        name: name.to_owned(),
        receiver: receiver.to_owned(),
        gets_test_handle,
    };
    all.into_iter().map(owned).collect()
}

fn is_framework(tokens: &Tokens, at: usize) -> bool {
    let name = tokens.text(at);
    matches!(
        name,
        "func" | "function" | "async" | "if" | "for" | "return" | "assert" | "require" | "expect"
    ) || check_at(tokens, at, name).is_some() && names::matcher(name).0 != Matcher::Other
}
