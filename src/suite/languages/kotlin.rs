//! Kotlin: kotlin.test, JUnit and Kotest.

use super::java;
use crate::commands::tools::testing;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens, raw_triple_quotes, string_end};
use crate::suite::language::{Dialect, Language, Reach};
use crate::suite::outline::{
    Function, annotations_before, body_opener, is_annotated_test, test_with_block,
};
use crate::suite::skips::ignored_classes;
use crate::suite::wrappers::wrapped_test;

pub static LANGUAGE: Language = Language {
    name: "Kotlin",
    shares_code_with: Some("Java"),
    extensions: &["kt"],
    runners: testing::JVM,
    syntax: &SYNTAX,
    functions,
    groups: ignored_classes,
    checks: Dialect {
        has_leading_argument: java::leads_with_message,
        own: java::own,
        has_infix_checks: true,
        is_statically_typed: true,
        chains_need_a_matcher: true,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

const QUOTES: &str = "\"\"\"";
const MAX_NESTED_STRINGS: usize = 8;

static SYNTAX: Syntax = Syntax {
    interpolation: Some((b"\"", b'$')),
    at_mark: |cursor| quoted_name(cursor).or_else(|| raw_string(cursor)),
    ..Syntax::C_LIKE
};

fn quoted_name(cursor: &Cursor) -> Option<Lexed> {
    let end = || string_end(cursor.source.as_bytes(), cursor.at, &SYNTAX, 0);
    (cursor.byte(cursor.at) == b'`').then(|| (Kind::Word, end().unwrap_or(cursor.at + 1)))
}

/// A hole of a raw string may hold another raw string, which ends the first piece early.
fn raw_string(cursor: &Cursor) -> Option<Lexed> {
    let (kind, mut end) = raw_triple_quotes(cursor)?;
    let mut start = cursor.at;
    for _ in 0..MAX_NESTED_STRINGS {
        let last_line = cursor.source[start..end].rsplit('\n').next().unwrap_or("");
        let is_in_a_hole = last_line
            .rsplit_once("${")
            .is_some_and(|(_, hole)| hole.matches('}').count() <= hole.matches('{').count());
        let inner_end = || cursor.source[end..].find(QUOTES).map(|length| end + length);
        let Some(at) = is_in_a_hole.then(inner_end).flatten() else {
            break;
        };
        (start, end) = (at, raw_triple_quotes(&Cursor { at, ..*cursor })?.1);
    }
    Some((kind, end))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    let is_spec = tokens.source.contains("Spec");
    let found = |at: usize| match tokens.text(at) {
        "fun" => function(tokens, at),
        "test" | "it" | "xit" | "xtest" | "scenario" => test_with_block(tokens, at),
        "should" | "then" | "Then" if is_spec => test_with_block(tokens, at),
        _ if is_spec && tokens.kind(at) == Kind::Text => string_spec(tokens, at),
        _ if is_spec => wrapped_test(tokens, at),
        _ => None,
    };
    let mut functions = Vec::from_iter((0..tokens.len()).filter_map(found));
    let extends_a_test_class = |at: usize| {
        tokens.text(at) == ":" && tokens.text(at + 1).contains("Test") && tokens.text(at + 2) == "("
    };
    let is_public = |name: usize| tokens.before(name, 1) == "fun" && tokens.starts_line(name - 1);
    java::mark_tests_by_name(tokens, &mut functions, extends_a_test_class, is_public);
    functions
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let name = tokens
        .top_level(keyword..keyword + 24)
        .find(|&at| tokens.text(at + 1) == "(")?;
    if name == keyword || !tokens.is_word(name) {
        return None;
    }
    let opener = body_opener(tokens, name)?;
    let body = match tokens.text(opener) {
        "{" => tokens.inside(opener),
        "=" => opener + 1..tokens.statement_end(opener + 1),
        _ => return None,
    };
    let head = annotations_before(tokens, keyword);
    Some(Function {
        name,
        is_test: is_annotated_test(tokens, &head),
        head,
        body,
    })
}

/// Kotest's `"does" { ... }`.
fn string_spec(tokens: &Tokens, at: usize) -> Option<Function> {
    let is_test = tokens.text(at + 1) == "{" && tokens.starts_statement(at);
    is_test.then(|| Function::test(at, at..at, tokens.inside(at + 1)))
}
