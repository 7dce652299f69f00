//! Finds the checks and the calls in a function's body.

use std::cell::LazyCell;

use super::check::{Check, Shallow, Strength};
use super::conditions::{condition, is_success, matched, split_comparison};
use super::language::Code;
use super::vocabulary::{self as names, Matcher};
use crate::parse::source::{Kind, Span, Tokens};
use crate::parse::text::starts_with_any;

const ASSERT_PREFIXES: &[&str] = &["assert", "refute", "debug_assert", "prop_assert"];
/// They stand for a value inside another check.
const VALUE_MATCHERS: &[&str] = &[
    "any",
    "anything",
    "objectContaining",
    "stringContaining",
    "arrayContaining",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Stops at the first real check, which is enough to clear a test.
    Quick,
    Full,
}

pub fn checks(code: &Code, body: Span, pace: Pace) -> Vec<Check> {
    let mut found = Vec::new();
    let logs = LazyCell::new(|| code.slice(body.clone()).contains(".Log"));
    let mut guards = Guards::default();
    for at in body
        .clone()
        .filter(|&at| matches!(code.kind(at), Kind::Word | Kind::Mark))
    {
        let check = if guards.is_failure(code, at) {
            let is_opaque = code.inside(at + 1).is_empty() && !*logs;
            Check {
                is_opaque,
                ..guards.check(code, at)
            }
        } else if let Some(check) = check_at(code, at) {
            check
        } else {
            continue;
        };
        let is_enough = pace == Pace::Quick && check.strength.is_enough();
        found.push(check);
        if is_enough {
            break;
        }
    }
    found
}

/// The conditions of the `if` blocks that are open, each with the block's end.
#[derive(Default)]
struct Guards(Vec<(Span, usize)>);

impl Guards {
    /// Must be asked of each token in turn.
    fn is_failure(&mut self, code: &Code, at: usize) -> bool {
        let Some(is_failure) = code.dialect().is_failure else {
            return false;
        };
        self.0.retain(|&(_, end)| end > at);
        if code.text(at) == "if" {
            self.0.extend(guard(code, at));
        }
        is_failure(code, at)
    }

    fn check(&self, code: &Code, at: usize) -> Check {
        match self.0.last() {
            Some((guard, _)) => {
                Check::of(condition(code, guard.clone(), true, 0), at, guard.clone())
            }
            None => Check::plain(Strength::Real, at),
        }
    }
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

pub fn check_at(code: &Code, at: usize) -> Option<Check> {
    if !code.is_word(at) {
        return (code.dialect().own)(code, at);
    }
    let (name, next) = (code.text(at), code.text(at + 1));
    let is_variable = match next {
        "=" => true,
        // Where calls need no brackets, these start an argument, such as the symbol `:==`.
        "," | ":=" => !code.syntax.bare_calls,
        _ => false,
    };
    if is_variable {
        return None;
    }
    if let Some(own) = (code.dialect().own)(code, at) {
        return Some(own);
    }
    let is_member = code.is_member(at);
    match (name, next) {
        ("assertThat" | "assert_that" | "Expect", "(") => return Some(chain(code, at)),
        ("expect", "(") if !is_member || code.before(at, 2) == "chai" => {
            return Some(chain(code, at));
        }
        // The method that follows is the check.
        ("assert" | "Assert" | "Assertions", "." | "::") => return None,
        ("expect", ".") if VALUE_MATCHERS.contains(&code.text(at + 2)) => return None,
        _ => {}
    }
    if expects_success(code, at) {
        return Some(Check::plain(Strength::Shallow(Shallow::Status), at));
    }
    if starts_with_any(name, ASSERT_PREFIXES) || is_member && is_check_method(code, at) {
        return Some(assertion(code, at, name));
    }
    if name.starts_with("Must") && next == "(" {
        return Some(Check::plain(Strength::NoError, at));
    }
    let is_check = names::RAISERS.has(name)
        || names::EXPECTED_FAILURES.has(name)
        || is_named_like_a_check(code, at);
    is_check.then(|| Check::plain(Strength::Real, at))
}

/// The success checks of Supertest, MockMvc and Laravel.
fn expects_success(tokens: &Tokens, at: usize) -> bool {
    match tokens.text(at) {
        "expect" if tokens.is_member(at) && tokens.text(at + 1) == "(" => {
            let argument = tokens.inside(at + 1);
            argument.len() == 1 && is_success(tokens, &argument)
        }
        "andExpect" if tokens.text(at + 2) == "status" => {
            matches!(
                tokens.text(at + 6),
                "isOk" | "isCreated" | "is2xxSuccessful"
            )
        }
        "assertOk" | "assertSuccessful" => tokens.is_member(at) && tokens.text(at + 2) == ")",
        _ => false,
    }
}

fn is_check_method(tokens: &Tokens, at: usize) -> bool {
    let is_known = || names::CHECK_METHODS.has(tokens.text(at));
    match tokens.before(at, 2) {
        "assert" => true,
        "require" if tokens.text(at + 1) == "(" => true,
        ")" => matches!(tokens.before(at, 4), "Require" | "Assert") && is_known(),
        receiver => names::CHECK_RECEIVERS.has(receiver) && is_known(),
    }
}

fn is_named_like_a_check(code: &Code, at: usize) -> bool {
    let name = code.text(at);
    let is_used_as_check = matches!(code.text(at + 1), "(" | "{" | "<" | "!")
        || matches!(name, "should" | "expect")
        || code.dialect().has_infix_checks;
    is_used_as_check
        && starts_with_any(name, &names::CHECK_PREFIXES)
        && !name.starts_with("expected")
}

/// `assert x`, `assertEqual(a, b)`, `assert_eq!(a, b)`, `require.NotNil(t, x)` and their kin.
/// `name` is how the assertion at `at` would be called in most frameworks.
pub fn assertion(code: &Code, at: usize, name: &str) -> Check {
    let dialect = code.dialect();
    // A macro's `!` touches its name; `assert !x` negates.
    let is_macro =
        code.text(at + 1) == "!" && code.offset(at + 1) == code.offset(at) + code.text(at).len();
    let opener = at + 1 + usize::from(is_macro);
    let is_keyword = name == "assert" && dialect.assert_is_keyword;
    let list = if code.text(opener) == "(" && !is_keyword {
        code.inside(opener)
    } else {
        opener..code.statement_end(opener)
    };
    let mut arguments = code.split(list, dialect.argument_separators);
    let (matcher, negated) = names::matcher(name);
    let has_message = arguments.len() > 1;
    if (dialect.has_leading_argument)(code, &arguments, matcher) {
        arguments.remove(0);
    }
    let argument = |index: usize| arguments.get(index).cloned().unwrap_or(at..at);
    let expected = if matcher == Matcher::Status {
        at..at
    } else {
        argument(1)
    };
    let strength = matched(code, matcher, negated, argument(0), expected);
    let shows_values = has_message || name == "assert" && dialect.assert_explains_itself;
    let is_condition = matcher == Matcher::True && strength.is_enough();
    let compares = || matches!(split_comparison(code, &argument(0)), Some((_, "==", _)));
    Check {
        is_opaque: is_condition && !shows_values && compares(),
        ..Check::of(strength, at, argument(0))
    }
}

/// `expect(subject).not.toBe(x)`, `assertThat(subject).isNotNull().hasSize(2)`, `expect(subject).to be_present`.
pub fn chain(code: &Code, at: usize) -> Check {
    let (arguments, end) = (code.arguments(at + 1), code.after(at + 1));
    let subject = arguments.first().cloned().unwrap_or(at..at);
    let stands_alone =
        || code.starts_statement(code.chain_start(at)) && code.statement_end(end) == end;
    let is_dangling =
        code.dialect().chains_need_a_matcher && arguments.len() == 1 && stands_alone();
    let strength = if is_dangling {
        Strength::Unfinished
    } else {
        links(code, &subject, end)
    };
    Check::of(strength, at, subject)
}

/// What the matchers that are chained on from the token `from` say of `subject`.
pub fn links(code: &Code, subject: &Span, from: usize) -> Strength {
    let (mut next, mut negated, mut strength) = (from, false, None);
    let bare_calls = code.syntax.bare_calls;
    // The matcher follows with no dot, as its argument.
    let mut awaits_matcher = false;
    while awaits_matcher || code.is_member(next + 1) {
        let link = next + usize::from(!awaits_matcher);
        let (name, has_brackets) = (code.text(link), code.text(link + 1) == "(");
        next = if has_brackets {
            code.after(link + 1)
        } else {
            link + 1
        };
        let introduces_matcher = matches!(name, "to" | "not_to" | "to_not");
        awaits_matcher = bare_calls && introduces_matcher && !has_brackets;
        let is_filler = names::FILLER_LINKS.has(name) && (!bare_calls || awaits_matcher);
        let found = match name {
            "rejects" => Strength::Real,
            // RSpec's asks the subject, where Chai's only wants one.
            "exist" if bare_calls => Strength::Real,
            _ if introduces_matcher && has_brackets => Strength::Real,
            "not" | "not_to" | "to_not" => {
                negated = !negated;
                continue;
            }
            _ if is_filler => continue,
            _ if is_uncalled_matcher(code, link) => Strength::Unfinished,
            _ => {
                let expected = match (has_brackets, bare_calls) {
                    (true, _) => code.inside(link + 1),
                    (false, true) => link + 1..code.statement_end(link + 1),
                    (false, false) => link..link,
                };
                let (matcher, flips) = names::matcher(name);
                matched(code, matcher, negated != flips, subject.clone(), expected)
            }
        };
        strength = strength.max(Some(found));
    }
    strength.unwrap_or(Strength::Real)
}

/// Jest's `toBeTruthy` without its brackets.
fn is_uncalled_matcher(code: &Code, link: usize) -> bool {
    let is_matcher = code
        .text(link)
        .strip_prefix("to")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_matcher && code.statement_end(link + 1) == link + 1
}
