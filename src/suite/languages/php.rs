//! PHP: PHPUnit and Pest.

use crate::parse::source::{Syntax, Tokens};
use crate::scanner::role;
use crate::suite::language::Language;
use crate::suite::outline::{Function, at_each_word, declared, test_with_callback};

pub static LANGUAGE: Language = Language {
    name: "PHP",
    extensions: &["php"],
    syntax: &Syntax {
        hash_comments: true,
        long_strings: true,
        arrow_members: true,
        here_document: Some("<<<"),
        ..Syntax::C_LIKE
    },
    functions,
    is_collected: role::is_test_name,
    ..Language::USUAL
};

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "function" => function(tokens, at),
        _ => pest(tokens, at),
    })
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let mut function = declared(tokens, keyword)?;
    let with_comments =
        tokens.offset(function.head.start.saturating_sub(1))..tokens.offset(keyword);
    let is_tagged = tokens
        .source
        .get(with_comments)
        .is_some_and(|head| head.contains("@test"));
    let is_named =
        tokens.text(function.name).starts_with("test") && tokens.before(keyword, 1) == "public";
    function.is_test |= is_tagged || is_named;
    Some(function)
}

/// Pest chains expectations after the closure.
fn pest(tokens: &Tokens, at: usize) -> Option<Function> {
    let mut test = test_with_callback(tokens, at)?;
    test.body.end = tokens.statement_end(tokens.after(test.head.end));
    Some(test)
}
