//! PHP: PHPUnit and Pest.

use crate::commands::tools::testing;
use crate::parse::source::{Syntax, Tokens};
use crate::parse::text::contains_any;
use crate::scanner::role;
use crate::suite::check::{Check, Strength};
use crate::suite::language::{Code, Dialect, Language};
use crate::suite::outline::{Function, at_each_word, declared, test_with_callback};

pub static LANGUAGE: Language = Language {
    name: "PHP",
    extensions: &["php"],
    runners: testing::PHP,
    syntax: &Syntax {
        hash_comments: true,
        long_strings: true,
        arrow_members: true,
        here_document: Some("<<<"),
        ..Syntax::C_LIKE
    },
    functions,
    is_collected: role::is_test_name,
    import_words: &["use", "require", "include"],
    checks: Dialect {
        own,
        chains_need_a_matcher: true,
        is_checked_elsewhere: |tokens, test| {
            head_text(tokens, test).contains("@doesNotPerformAssertions")
        },
        ..Dialect::USUAL
    },
    ..Language::USUAL
};

fn functions(tokens: &Tokens) -> Vec<Function> {
    let mut functions = at_each_word(tokens, |at| match tokens.text(at) {
        "function" => function(tokens, at),
        _ => pest(tokens, at),
    });
    // A function that is declared inside a method is no method.
    let mut method_end = 0;
    for function in functions
        .iter_mut()
        .filter(|function| tokens.is_word(function.name))
    {
        function.is_test &= function.name >= method_end;
        method_end = method_end.max(function.body.end);
    }
    functions
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let mut function = declared(tokens, keyword)?;
    let is_tagged = head_text(tokens, &function).contains("@test");
    let is_named = tokens.text(function.name).starts_with("test")
        && !matches!(
            tokens.before(keyword, 1),
            "private" | "protected" | "static"
        );
    // PHPUnit passes a test nothing unless its head says where the arguments come from.
    let sources = [
        "dataProvider",
        "DataProvider",
        "@depends",
        "Depends",
        "testWith",
        "TestWith",
    ];
    let can_be_called = tokens.inside(function.name + 1).is_empty()
        || contains_any(head_text(tokens, &function), &sources);
    function.is_test |= is_tagged || is_named && can_be_called;
    Some(function)
}

/// All that stands before a function's name, with its comments.
fn head_text<'a>(tokens: &Tokens<'a>, function: &Function) -> &'a str {
    let bytes = tokens.offset(function.head.start.saturating_sub(1))..tokens.offset(function.name);
    tokens.source.get(bytes).unwrap_or("")
}

/// Pest chains expectations after the closure.
fn pest(tokens: &Tokens, at: usize) -> Option<Function> {
    let mut test = test_with_callback(tokens, at)?;
    test.body.end = tokens.statement_end(tokens.after(test.head.end));
    Some(test)
}

/// The author's word that the test checks in some other way, or need not.
fn own(code: &Code, at: usize) -> Option<Check> {
    (code.text(at) == "addToAssertionCount").then(|| Check::plain(Strength::NoError, at))
}
