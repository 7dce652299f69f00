//! Scala: ScalaTest, MUnit, specs2, uTest, ZIO Test and JUnit.

use crate::commands::tools::testing;
use crate::parse::source::{
    Cursor, Kind, Lexed, Span, Syntax, Tokens, character, raw_triple_quotes, string_end,
};
use crate::parse::text::{head, starts_with_any};
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::imports::MAX_IMPORT_BYTES;
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{Function, MAX_SIGNATURE, annotations_before, is_annotated_test};
use crate::suite::skips::{self, Group, GroupState, Skip};

pub static LANGUAGE: Language = Language {
    name: "Scala",
    shares_code_with: Some("Java"),
    extensions: &["scala"],
    runners: testing::JVM,
    syntax: &SYNTAX,
    functions,
    skip,
    groups,
    checks: Dialect {
        own,
        has_infix_checks: true,
        // JUnit takes a message first; MUnit takes it last.
        has_leading_argument: |tokens, arguments, _| {
            arguments.len() > 2
                && arguments[..2]
                    .iter()
                    .all(|argument| !tokens.is_word(argument.start))
        },
        is_statically_typed: true,
        is_checked_elsewhere,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

const MAX_TAG_TOKENS: usize = 8;

static SYNTAX: Syntax = Syntax {
    lone_apostrophes: true,
    interpolation: Some((b"\"", b'$')),
    at_mark: |cursor| {
        raw_triple_quotes(cursor)
            .or_else(|| character(cursor))
            .or_else(|| quoted_name(cursor))
    },
    ..Syntax::C_LIKE
};

fn quoted_name(cursor: &Cursor) -> Option<Lexed> {
    let end = || string_end(cursor.source.as_bytes(), cursor.at, &SYNTAX, 0);
    (cursor.byte(cursor.at) == b'`').then(|| (Kind::Word, end().unwrap_or(cursor.at + 1)))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    let found = |at: usize| match tokens.text(at) {
        "def" => method(tokens, at),
        "test" | "it" | "property" | "scenario" | "Scenario" | "ignore" => called(tokens, at),
        _ if tokens.kind(at) == Kind::Text => described(tokens, at),
        _ => None,
    };
    (0..tokens.len()).filter_map(found).collect()
}

fn method(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let sign = tokens.find(keyword + 1, MAX_SIGNATURE, &["=", "{", "}", "def", "val"])?;
    let body = match tokens.text(sign) {
        "=" => sign + 1..tokens.indented_end(keyword).max(sign + 1),
        "{" => tokens.inside(sign),
        _ => return None,
    };
    // A signature of several lines may close at the keyword's own indent.
    let body = body.start..body.end.max(tokens.after(sign + 1).min(tokens.len()));
    let head = annotations_before(tokens, keyword);
    Some(Function {
        name: keyword + 1,
        is_test: is_annotated_test(tokens, &head),
        head,
        body,
    })
}

/// `test("does") { ... }`, with its body in braces, in brackets or indented after a colon.
fn called(tokens: &Tokens, at: usize) -> Option<Function> {
    if tokens.is_member(at) || tokens.text(at + 1) != "(" || tokens.kind(at + 2) != Kind::Text {
        return None;
    }
    let opener = tokens.after(at + 1);
    Some(Function::test(
        at + 2,
        at..opener,
        block(tokens, at, opener)?,
    ))
}

/// `"does" in { ... }`, and `"does" taggedAs Slow in { ... }`.
fn described(tokens: &Tokens, name: usize) -> Option<Function> {
    let verb = match tokens.text(name + 1) {
        "taggedAs" => tokens.find(name + 2, MAX_TAG_TOKENS, &["in", "ignore"])?,
        _ => name + 1,
    };
    let opener = verb + 1;
    // `"does" in check(input)`, and `"does" in withServer { ... }`.
    if tokens.text(verb) == "in" && tokens.is_word(opener) && !tokens.starts_line(opener) {
        return Some(Function::test(
            name,
            name..opener,
            opener..tokens.statement_end(opener),
        ));
    }
    matches!(tokens.text(verb), "in" | "ignore").then(|| {
        Some(Function::test(
            name,
            name..opener,
            block(tokens, name, opener)?,
        ))
    })?
}

fn block(tokens: &Tokens, header: usize, opener: usize) -> Option<Span> {
    match tokens.text(opener) {
        "{" | "(" => Some(tokens.inside(opener)),
        ":" if tokens.starts_line(opener + 1) => {
            Some(opener + 1..tokens.indented_end(header).max(opener + 1))
        }
        _ => None,
    }
}

fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    // FlatSpec puts it first: `ignore should "do" in`.
    let subject = test.name.saturating_sub(2);
    let mut marks = test
        .head
        .clone()
        .chain(tokens.starts_line(subject).then_some(subject));
    let ignored = marks.find(|&at| tokens.text(at) == "ignore");
    ignored
        .map(|at| Skip {
            at,
            has_reason: false,
        })
        .or_else(|| skips::marked(tokens, test))
}

/// MUnit's `test("does".only)`.
fn groups(tokens: &Tokens) -> Vec<Group> {
    let is_focused = |&name: &usize| {
        tokens.kind(name) == Kind::Text && tokens.reads(name + 1, &[".", "only", ")"])
    };
    let focused = (0..tokens.len()).filter(is_focused);
    focused
        .map(|name| Group {
            at: name + 2,
            name,
            state: GroupState::Focused,
        })
        .collect()
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    // ZIO Test's is a macro that shows both sides, as `assert` does.
    if name == "assertTrue" && head(code.source, MAX_IMPORT_BYTES).contains("zio") {
        return Some(assertion(code, at, "assert"));
    }
    let is_check = match name {
        // ScalaTest's and specs2's `===` and `=!=`, uTest's `==>`, and a result that the framework takes as the verdict.
        "!=" if code.before(at, 1) == "=" => true,
        "===" | "!==" | "==" => !is_in_assertion(code, at),
        "assert" => code.text(at + 1) != "(" || code.text(code.after(at + 1)) == "(",
        // `val Left(_) = x` throws unless it matches.
        "val" => code.text(at + 1).starts_with(char::is_uppercase) && code.text(at + 2) == "(",
        "succeed" | "success" | "ok" => !code.is_member(at),
        _ => starts_with_any(
            name,
            &[
                "must",
                "intercept",
                "thrownBy",
                "throwA",
                "forAll",
                "compileError",
                "illTyped",
            ],
        ),
    };
    is_check.then(|| Check::plain(Strength::Real, at))
}

/// The assertion is the check then, and knows how much it proves.
fn is_in_assertion(code: &Code, at: usize) -> bool {
    let line = (at.saturating_sub(MAX_SIGNATURE)..=at).rfind(|&start| code.starts_line(start));
    line.is_some_and(|start| code.has_any(start..at, &["assert", "assertTrue"]))
}

/// It asks the compiler for an implicit value or a type.
fn is_checked_elsewhere(tokens: &Tokens, test: &Function) -> bool {
    let states_a_type = |at: usize| match tokens.text(at) {
        "val" => tokens.text(at + 2) == ":",
        // Type arguments with no values after them summon or derive an instance.
        "[" => tokens.is_word(at - 1) && !matches!(tokens.text(tokens.after(at)), "(" | "{"),
        "derives" | "type" | "class" | "trait" => true,
        _ => false,
    };
    tokens.has_any(test.body.clone(), &["implicitly", "summon"])
        || test.body.clone().any(states_a_type)
}
