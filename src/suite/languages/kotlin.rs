//! Kotlin: kotlin.test, JUnit and Kotest.

use super::java;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens, string_end};
use crate::suite::language::{Dialect, Language, Reach};
use crate::suite::outline::{Function, at_each_word, body_opener, test_call_opener};

pub static LANGUAGE: Language = Language {
    name: "Kotlin",
    shares_code_with: Some("Java"),
    extensions: &["kt"],
    syntax: &SYNTAX,
    functions,
    checks: Dialect {
        has_leading_argument: java::leads_with_message,
        has_infix_checks: true,
        ..Dialect::USUAL
    },
    reach: Reach {
        sees_neighbours: true,
        ..Reach::IMPORTS
    },
    ..Language::USUAL
};

static SYNTAX: Syntax = Syntax {
    triple_quotes: true,
    interpolation: Some((b'"', b'$')),
    at_mark: quoted_name,
    ..Syntax::C_LIKE
};

fn quoted_name(cursor: &Cursor) -> Option<Lexed> {
    let end = || string_end(cursor.source.as_bytes(), cursor.at, &SYNTAX, 0);
    (cursor.byte(cursor.at) == b'`').then(|| (Kind::Word, end().unwrap_or(cursor.at + 1)))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "fun" => function(tokens, at),
        _ => kotest(tokens, at),
    })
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
    Some(Function::helper(name, body).annotated(tokens, keyword))
}

/// `test("does") { ... }`.
fn kotest(tokens: &Tokens, at: usize) -> Option<Function> {
    let arguments = test_call_opener(tokens, at)?;
    let block = Some(tokens.after(arguments)).filter(|&next| tokens.text(next) == "{")?;
    Some(Function::test(
        arguments + 1,
        at..arguments,
        tokens.inside(block),
    ))
}
