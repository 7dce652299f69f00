//! How much an asserted expression says about the result.

use super::check::{Shallow, Strength};
use super::language::Code;
use super::vocabulary::{Matcher, NULLS, SIZES, SUCCESS_CODES, TYPE_TESTS};

use crate::parse::source::{Kind, Span, Tokens};
use crate::parse::words::spaced;

const MAX_DEPTH: usize = 8;
const RESPONSE: &[&str] = &["resp", "response"];
const ERRORS: &[&str] = &[
    "err",
    "errs",
    "error",
    "errors",
    "exc",
    "ex",
    "exception",
    "exceptions",
    "violation",
    "violations",
    "warning",
    "warnings",
    "failure",
    "failures",
    "diagnostic",
    "diagnostics",
    "cause",
    "thrown",
    "recover",
    "recovered",
    "panic",
];
/// That one of these gives anything at all is its answer.
const QUERIES: &[&str] = &[
    "selector",
    "match",
    "matches",
    "matched",
    "calls",
    "validate",
    "validator",
    "verify",
    "diff",
    "diffs",
    "differences",
    "issues",
    "problems",
];

/// `subject`, which `matcher` compares with `expected`.
pub fn matched(
    tokens: &Code,
    matcher: Matcher,
    negated: bool,
    subject: Span,
    expected: Span,
) -> Strength {
    let constant_or = |strength: Strength| {
        if is_literal(tokens, &subject) {
            Strength::Constant
        } else {
            strength
        }
    };
    match (matcher, negated) {
        (Matcher::True, _) => condition(tokens, subject, negated, 0),
        (Matcher::False, _) => condition(tokens, subject, !negated, 0),
        (Matcher::Equal, _) => {
            comparison(tokens, subject, if negated { "!=" } else { "==" }, expected)
        }
        (Matcher::Greater, false) => comparison(tokens, subject, ">", expected),
        (Matcher::AtLeast, false) => comparison(tokens, subject, ">=", expected),
        (Matcher::Null, true) => constant_or(presence(tokens, &subject, Shallow::NotNull)),
        (Matcher::Empty, true) => presence(tokens, &subject, Shallow::NonEmpty),
        (Matcher::Status, false)
            if is_success(
                tokens,
                if expected.is_empty() {
                    &subject
                } else {
                    &expected
                },
            ) =>
        {
            Strength::Shallow(Shallow::Status)
        }
        (Matcher::Shallow(Shallow::NotNull), false) => {
            constant_or(presence(tokens, &subject, Shallow::NotNull))
        }
        (Matcher::Shallow(Shallow::Type), false) => type_check(tokens, &subject),
        (Matcher::Shallow(Shallow::NonEmpty), false) => {
            presence(tokens, &subject, Shallow::NonEmpty)
        }
        (Matcher::Shallow(kind), false) => Strength::Shallow(kind),
        (Matcher::NoError, false) => Strength::NoError,
        _ => Strength::Real,
    }
}

/// An expression that must be true, or false if `negated`.
pub fn condition(code: &Code, span: Span, negated: bool, depth: usize) -> Strength {
    if span.is_empty() || depth > MAX_DEPTH {
        return Strength::Real;
    }
    let inner = |span: Span, negated: bool| condition(code, span, negated, depth + 1);
    let parts = code.split(span.clone(), &["and", "&&", "or", "||"]);
    if parts.len() > 1 {
        let strengths = parts.into_iter().map(|part| inner(part, negated));
        return strengths.max().unwrap_or(Strength::Real);
    }
    let (first, last) = (span.start, span.end - 1);
    match code.text(first) {
        "(" if code.partner(first) == last => return inner(code.inside(first), negated),
        "bool" if code.partner(first + 1) == last => return inner(code.inside(first + 1), negated),
        "!" => return inner(first + 1..span.end, !negated),
        "not" if code.syntax.word_operators => return inner(first + 1..span.end, !negated),
        _ => {}
    }
    if let Some((left, operator, right)) = split_comparison(code, &span) {
        let operator = if negated {
            opposite(operator)
        } else {
            operator
        };
        return comparison(code, left, operator, right);
    }
    if is_literal(code, &span) {
        // `assert False` marks a branch that must not be reached.
        let is_false = matches!(
            code.text(first),
            "false" | "False" | "FALSE" | "0" | "None" | "null" | "nil"
        );
        return if is_false == negated {
            Strength::Constant
        } else {
            Strength::Real
        };
    }
    predicate(code, &span, negated)
}

/// A value or a call that is asserted as it stands.
fn predicate(code: &Code, span: &Span, negated: bool) -> Strength {
    let (name, last) = (last_name(code, span), span.end - 1);
    if negated {
        return match name {
            "is_empty" | "isEmpty" | "empty?" | "empty" => presence(code, span, Shallow::NonEmpty),
            "nil?" | "is_nil" => presence(code, span, Shallow::NotNull),
            _ => Strength::Real,
        };
    }
    if code
        .top_level(span.clone())
        .any(|at| TYPE_TESTS.has(code.text(at)))
    {
        return type_check(code, span);
    }
    match name {
        _ if has_operand(code, span) => Strength::Loose,
        _ if SIZES.has(name) => presence(code, span, Shallow::NonEmpty),
        "isNotEmpty" | "nonEmpty" | "any?" if code.text(last) != "}" => {
            presence(code, span, Shallow::NonEmpty)
        }
        "present?" | "hasattr" => presence(code, span, Shallow::NotNull),
        "ok" | "is_success" | "successful?" | "isSuccessful" if mentions(code, span, RESPONSE) => {
            Strength::Shallow(Shallow::Status)
        }
        "is_ok" => Strength::NoError,
        _ if code.dialect().is_statically_typed || name.ends_with('?') => Strength::Real,
        _ if code.is_word(last) => Strength::Truthy,
        _ => Strength::Loose,
    }
}

/// `items.count(x)` and `Enum.any?(items, rule)` ask about certain items, unlike `len(items)`.
fn has_operand(code: &Code, span: &Span) -> bool {
    let opener = code.partner(span.end - 1);
    match code.before(opener, 1) {
        "count" | "Count" => code.is_member(opener - 1) && !code.inside(opener).is_empty(),
        "any?" => code.arguments(opener).len() > 1,
        _ => false,
    }
}

/// Which error was raised is a result, and so is a type that the compiler could not tell.
fn type_check(code: &Code, subject: &Span) -> Strength {
    if code.dialect().is_statically_typed || mentions(code, subject, ERRORS) {
        Strength::Loose
    } else {
        Strength::Shallow(Shallow::Type)
    }
}

pub fn split_comparison(tokens: &Tokens, span: &Span) -> Option<(Span, &'static str, Span)> {
    tokens.top_level(span.clone()).find_map(|at| {
        let (operator, width) = match tokens.text(at) {
            "is" if tokens.text(at + 1) == "not" => ("!=", 2),
            "==" | "===" | "is" => ("==", 1),
            "!=" | "!==" => ("!=", 1),
            ">" => (">", 1),
            ">=" => (">=", 1),
            "<" => ("<", 1),
            "<=" => ("<=", 1),
            "in" => ("in", 1),
            _ => return None,
        };
        Some((span.start..at, operator, at + width..span.end))
    })
}

fn opposite(operator: &str) -> &'static str {
    [
        ("==", "!="),
        ("!=", "=="),
        ("<", ">="),
        ("<=", ">"),
        (">", "<="),
        (">=", "<"),
    ]
    .into_iter()
    .find(|&(from, _)| from == operator)
    .map_or("other", |(_, to)| to)
}

fn comparison(tokens: &Code, left: Span, operator: &str, right: Span) -> Strength {
    let is_same_variable = operator == "=="
        && left.len() == 1
        && tokens.slice(left.clone()) == tokens.slice(right.clone())
        && !tokens.dialect().is_statically_typed;
    // `expect(true).toBe(false)` marks a branch that must not be reached.
    let always_fails = operator == "=="
        && matches!(
            (tokens.slice(left.clone()), tokens.slice(right.clone())),
            ("true", "false") | ("false", "true")
        );
    if always_fails {
        return Strength::Real;
    }
    if is_same_variable || is_literal(tokens, &left) && is_literal(tokens, &right) {
        return Strength::Constant;
    }
    let swapped =
        matches!(operator, "==" | "!=") && (is_literal(tokens, &left) || is_success(tokens, &left));
    let (subject, expected) = if swapped {
        (right, left)
    } else {
        (left, right)
    };
    let value = if expected.len() == 1 {
        tokens.text(expected.start)
    } else {
        ""
    };
    let is_size =
        || SIZES.has(last_name(tokens, &subject)) || SIZES.has(tokens.text(subject.start));
    match (operator, value) {
        ("==", "true" | "True") => Some(condition(tokens, subject, false, 4))
            .filter(|&found| found != Strength::Truthy)
            .unwrap_or(Strength::Real),
        ("==", "false" | "False") => condition(tokens, subject, true, 4),
        ("==", "nil") if mentions(tokens, &subject, ERRORS) => Strength::NoError,
        ("==", "\"undefined\"" | "'undefined'") => Strength::Real,
        ("==", _) if asks_for_type(tokens, &subject) => type_check(tokens, &subject),
        ("==" | "in", _)
            if is_success(tokens, &expected) && is_status(tokens, &subject, &expected) =>
        {
            Strength::Shallow(Shallow::Status)
        }
        ("!=", _) if NULLS.has(value) => presence(tokens, &subject, Shallow::NotNull),
        ("!=", "\"\"" | "''") => presence(tokens, &subject, Shallow::NonEmpty),
        (">" | "!=" | ">=", "0") | (">=", "1") if is_size() => {
            presence(tokens, &subject, Shallow::NonEmpty)
        }
        ("!=" | "<" | "<=" | ">" | ">=", _) => Strength::Loose,
        _ => Strength::Real,
    }
}

/// That an error is present, or that a query by text or role finds something, is the result itself.
fn presence(tokens: &Tokens, subject: &Span, kind: Shallow) -> Strength {
    let is_query = |at: usize| {
        ["queryBy", "queryAllBy"]
            .iter()
            .any(|start| tokens.text(at).starts_with(start))
    };
    let finds_by_rule = tokens.has_any(subject.clone(), &["=>", "|", "for", "lambda", "{", "fn"]);
    let is_named_so = mentions(tokens, subject, QUERIES) || mentions(tokens, subject, ERRORS);

    if finds_by_rule || is_named_so || subject.clone().any(is_query) {
        Strength::Loose
    } else {
        Strength::Shallow(kind)
    }
}

fn asks_for_type(tokens: &Tokens, subject: &Span) -> bool {
    let is_whole_call = tokens.after(subject.start + 1) == subject.end;
    tokens.text(subject.start) == "typeof"
        || tokens.reads(subject.start, &["type", "("]) && is_whole_call
}

/// Whether a name in `span` has one of `words` as a whole part: `lastErr` has `err`, and `preferred` does not.
fn mentions(tokens: &Tokens, span: &Span, words: &[&str]) -> bool {
    let names = span.clone().filter(|&at| tokens.is_word(at));
    let is_listed = |part: &str| words.contains(&part.trim_matches(|c: char| !c.is_alphabetic()));
    names
        .map(|at| spaced(tokens.text(at)))
        .any(|name| name.split(' ').any(is_listed))
}

fn is_status(tokens: &Tokens, subject: &Span, expected: &Span) -> bool {
    if expected.clone().any(|at| tokens.kind(at) == Kind::Number) {
        mentions(tokens, subject, &["status", "code", "statuscode"])
    } else {
        mentions(tokens, expected, &["http", "code", "httpstatus"])
    }
}

pub fn is_success(tokens: &Tokens, span: &Span) -> bool {
    let numbers = || span.clone().filter(|&at| tokens.kind(at) == Kind::Number);
    match numbers().next() {
        Some(_) => span.len() <= 9 && numbers().all(|at| SUCCESS_CODES.has(tokens.text(at))),
        None => (2..=5).contains(&span.len()) && SUCCESS_CODES.has(tokens.text(span.end - 1)),
    }
}

pub fn is_literal(tokens: &Tokens, span: &Span) -> bool {
    let is_fixed = |at: usize| match tokens.kind(at) {
        Kind::Word => {
            matches!(tokens.text(at), "true" | "false" | "True" | "False")
                || NULLS.has(tokens.text(at))
        }
        Kind::Text => {
            // It may hold code, or be built by a macro.
            let text = tokens.text(at);
            !text.contains(['{', '$']) && !text.contains("\\(") && !text.starts_with('~')
        }
        _ => true,
    };
    !span.is_empty() && span.clone().all(is_fixed)
}

/// The last name outside brackets: `size` in `a.b(c).size()`.
fn last_name<'a>(tokens: &Tokens<'a>, span: &Span) -> &'a str {
    tokens
        .top_level(span.clone())
        .filter(|&at| tokens.kind(at) == Kind::Word)
        .last()
        .map_or("", |at| tokens.text(at))
}
