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

static SYNTAX: Syntax = Syntax {
    interpolation: Some((b"\"", b'$')),
    at_mark: |cursor| quoted_name(cursor).or_else(|| raw_triple_quotes(cursor)),
    ..Syntax::C_LIKE
};

fn quoted_name(cursor: &Cursor) -> Option<Lexed> {
    let end = || string_end(cursor.source.as_bytes(), cursor.at, &SYNTAX, 0);
    (cursor.byte(cursor.at) == b'`').then(|| (Kind::Word, end().unwrap_or(cursor.at + 1)))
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
    (0..tokens.len()).filter_map(found).collect()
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
