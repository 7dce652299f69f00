//! How much an asserted expression says about the result.

use super::check::{Shallow, Strength};
use super::language::Code;
use super::vocabulary::{Matcher, NULLS, SIZES, SUCCESS_CODES, TYPE_TESTS};

use crate::parse::source::{Kind, Span, Tokens};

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
        (Matcher::Shallow(kind), false) => Strength::Shallow(kind),
        (Matcher::NoError, false) => Strength::NoError,
        _ => Strength::Real,
    }
}

/// An expression that must be true, or false if `negated`.
pub fn condition(tokens: &Code, span: Span, negated: bool, depth: usize) -> Strength {
    let (first, last) = (tokens.text(span.start), span.end.wrapping_sub(1));
    if span.is_empty() || depth > 8 {
        return Strength::Real;
    }
    let parts = tokens.split(span.clone(), &["and", "&&", "or", "||"]);
    if parts.len() > 1 {
        return parts
            .into_iter()
            .map(|part| condition(tokens, part, negated, depth + 1))
            .max()
            .unwrap_or(Strength::Real);
    } else if first == "(" && tokens.partner(span.start) == last {
        return condition(tokens, tokens.inside(span.start), negated, depth + 1);
    } else if first == "bool" && tokens.partner(span.start + 1) == last {
        return condition(tokens, tokens.inside(span.start + 1), negated, depth + 1);
    } else if matches!(first, "!" | "not") {
        return condition(tokens, span.start + 1..span.end, !negated, depth + 1);
    } else if let Some((left, operator, right)) = split_comparison(tokens, &span) {
        return comparison(
            tokens,
            left,
            if negated {
                opposite(operator)
            } else {
                operator
            },
            right,
        );
    } else if is_literal(tokens, &span) {
        // `assert False` marks a branch that must not be reached.
        return if matches!(first, "false" | "False" | "0" | "None" | "null" | "nil") == negated {
            Strength::Constant
        } else {
            Strength::Real
        };
    }
    let name = last_name(tokens, &span);
    match negated {
        false
            if tokens
                .top_level(span.clone())
                .any(|at| TYPE_TESTS.has(tokens.text(at))) =>
        {
            Strength::Shallow(Shallow::Type)
        }
        false
            if SIZES.has(name)
                || matches!(name, "isNotEmpty" | "any?") && tokens.text(last) != "}" =>
        {
            presence(tokens, &span, Shallow::NonEmpty)
        }
        false if matches!(name, "present?" | "isPresent" | "hasattr") => {
            presence(tokens, &span, Shallow::NotNull)
        }
        false if name == "is_some" && tokens.before(last, 4) != ")" => {
            presence(tokens, &span, Shallow::NotNull)
        }
        false
            if matches!(name, "ok" | "is_success" | "successful?" | "isSuccessful")
                && mentions(tokens, &span, &["resp"]) =>
        {
            Strength::Shallow(Shallow::Status)
        }
        false if name == "is_ok" => Strength::NoError,
        true if matches!(name, "is_empty" | "isEmpty" | "empty?" | "empty") => {
            presence(tokens, &span, Shallow::NonEmpty)
        }
        true if name == "nil?" => presence(tokens, &span, Shallow::NotNull),
        false if tokens.kind(last) == Kind::Word && !name.ends_with('?') => Strength::Truthy,
        _ => Strength::Real,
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
    [("==", "!="), ("!=", "=="), ("<", ">="), ("<=", ">")]
        .into_iter()
        .find(|&(from, _)| from == operator)
        .map_or("other", |(_, to)| to)
}

fn comparison(tokens: &Code, left: Span, operator: &str, right: Span) -> Strength {
    let is_same_variable = operator == "=="
        && left.len() == 1
        && tokens.slice(left.clone()) == tokens.slice(right.clone())
        && !tokens.dialect().tests_own_equality;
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
        ("==", "nil") if is_about_errors(tokens, &subject) => Strength::NoError,
        ("==", _)
            if matches!(tokens.text(subject.start), "typeof" | "type") && subject.len() > 1 =>
        {
            Strength::Shallow(Shallow::Type)
        }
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
        _ => Strength::Real,
    }
}

/// That an error is present, or that a query by text or role finds something, is the result itself.
fn presence(tokens: &Tokens, subject: &Span, kind: Shallow) -> Strength {
    let is_query = mentions(
        tokens,
        subject,
        &["queryby", "queryallby", "queryselector", "match", "calls"],
    );
    let finds_by_rule = subject
        .clone()
        .any(|at| matches!(tokens.text(at), "=>" | "|" | "for" | "lambda"));
    if is_query || finds_by_rule || is_about_errors(tokens, subject) {
        Strength::Real
    } else {
        Strength::Shallow(kind)
    }
}

fn is_about_errors(tokens: &Tokens, span: &Span) -> bool {
    mentions(
        tokens,
        span,
        &["err", "exception", "violation", "warning", "failure"],
    )
}

fn mentions(tokens: &Tokens, span: &Span, parts: &[&str]) -> bool {
    let words = span
        .clone()
        .filter(|&at| tokens.kind(at) == Kind::Word)
        .map(|at| tokens.text(at).to_ascii_lowercase());
    words
        .into_iter()
        .any(|word| parts.iter().any(|part| word.contains(part)))
}

fn is_status(tokens: &Tokens, subject: &Span, expected: &Span) -> bool {
    let numeric = expected.clone().any(|at| tokens.kind(at) == Kind::Number);
    if numeric {
        mentions(tokens, subject, &["status", "code"])
    } else {
        mentions(tokens, expected, &["http", "statuscode"])
    }
}

pub fn is_success(tokens: &Tokens, span: &Span) -> bool {
    let numbers = || span.clone().filter(|&at| tokens.kind(at) == Kind::Number);
    match numbers().next() {
        Some(_) => span.len() <= 9 && numbers().all(|at| SUCCESS_CODES.has(tokens.text(at))),
        None => (2..=5).contains(&span.len()) && SUCCESS_CODES.has(tokens.text(span.end - 1)),
    }
}

fn is_literal(tokens: &Tokens, span: &Span) -> bool {
    let is_fixed = |at: usize| match tokens.kind(at) {
        Kind::Word => {
            matches!(tokens.text(at), "true" | "false" | "True" | "False")
                || NULLS.has(tokens.text(at))
        }
        Kind::Text => !tokens.text(at).contains(['{', '$']),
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
