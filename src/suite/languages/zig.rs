//! Zig: `test` blocks and `std.testing`.

use crate::commands::tools::testing;
use crate::parse::lines::line_around;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens, character, line_end};
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::language::{Code, Dialect, InlineTests, Language, Reach};
use crate::suite::outline::{Function, MAX_SIGNATURE, at_each_word};
use crate::suite::skips::Skip;

pub static LANGUAGE: Language = Language {
    name: "Zig",
    extensions: &["zig"],
    runners: testing::ZIG,
    syntax: &Syntax {
        lone_apostrophes: true,
        at_mark: |cursor| character(cursor).or_else(|| string_line(cursor)),
        ..Syntax::C_LIKE
    },
    functions,
    inline_tests: Some(InlineTests {
        start: first_test,
        are_scattered: true,
        are_usual: true,
        block: |_| None,
    }),
    import_words: &[],
    skip,
    checks: Dialect {
        own,
        is_statically_typed: true,
        is_checked_elsewhere: only_references,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

/// One line of a string of several, which starts with two backslashes.
fn string_line(cursor: &Cursor) -> Option<Lexed> {
    let bytes = cursor.source.as_bytes();
    bytes[cursor.at..]
        .starts_with(b"\\\\")
        .then(|| (Kind::Text, line_end(bytes, cursor.at)))
}

fn first_test(text: &str) -> Option<usize> {
    let mut words = memchr::memmem::find_iter(text.as_bytes(), b"test ").take(1000);
    words.find(|&at| line_around(text, at).trim_start().starts_with("test "))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "test" => {
            let opener = (at + 1..at + 3).find(|&next| tokens.text(next) == "{")?;
            Some(Function::test(opener - 1, at..at, tokens.inside(opener)))
        }
        "fn" if tokens.is_word(at + 1) => {
            // A return type may have braces of its own.
            let is_end = |&next: &usize| match tokens.text(next) {
                "{" => !matches!(
                    tokens.before(next, 1),
                    "error" | "struct" | "enum" | "union"
                ),
                text => text == ";",
            };
            let opener = tokens
                .top_level(at..tokens.len())
                .take(MAX_SIGNATURE)
                .find(is_end)?;
            Some(Function::helper(at + 1, tokens.inside(opener)))
        }
        _ => None,
    })
}

fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let start = test.body.start;
    let at = if tokens.reads(start, &["if", "(", "true", ")"]) {
        start + 4
    } else {
        start
    };
    tokens
        .reads(at, &["return", "error", ".", "SkipZigTest"])
        .then_some(Skip {
            at,
            has_reason: false,
        })
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let strength = match code.text(at) {
        "expect" if code.text(at + 1) == "(" => return Some(assertion(code, at, "assert")),
        "expectEqual" => return Some(assertion(code, at, "assertEqual")),
        // This `try` only hands on the verdict of the check that follows.
        "try" if code.has_any(at..at + 6, &["expect", "expectEqual"]) => return None,
        // The testing allocator fails a test that leaks.
        "try" | "allocator" => Strength::NoError,
        "compileError" => Strength::Real,
        "error" if code.before(at, 1) == "return" && code.text(at + 2) != "SkipZigTest" => {
            Strength::Real
        }
        _ => return None,
    };
    Some(Check::plain(strength, at))
}

/// It names declarations so that they, and their own tests, are compiled.
fn only_references(tokens: &Tokens, test: &Function) -> bool {
    let is_call = |at: usize| tokens.text(at + 1) == "(" && tokens.before(at, 1) != "@";
    let has_no_name = tokens.text(test.name) == "test";
    let makes_no_call = !test.body.is_empty() && !test.body.clone().any(is_call);
    has_no_name
        || makes_no_call
        || tokens.has_any(
            test.body.clone(),
            &["refAllDecls", "refAllDeclsRecursive", "comptime"],
        )
}
