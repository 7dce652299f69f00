//! C and C++: GoogleTest, Catch2, doctest, Boost.Test, CppUnit, Check, Criterion, Unity, cmocka, GLib and tables of tests.

use std::collections::{HashMap, HashSet};

use crate::parse::names::Names;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens, character, directive};
use crate::parse::text::starts_with_any;
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{Function, are_listed_one_by_one, at_each_word, typed_function};
use crate::suite::skips::Skip;

pub static LANGUAGE: Language = Language {
    name: "C++",
    extensions: &["c", "h", "cc", "cpp", "cxx", "hpp", "hh", "hxx"],
    runs_skipped_with: &["--gtest_also_run_disabled_tests"],
    syntax: &Syntax {
        lone_apostrophes: true,
        word_operators: true,
        arrow_members: true,
        at_mark: |cursor| directive(cursor).or_else(|| apostrophe(cursor)),
        at_word: raw_string,
        ..Syntax::C_LIKE
    },
    functions,
    unlisted,
    has_test_programs: true,
    import_words: &[],
    skip,
    checks: Dialect {
        own,
        is_statically_typed: true,
        is_checked_elsewhere,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

/// Macros whose second argument names the test.
const IN_A_SUITE: Names = Names::new(&[
    "TEST",
    "TEST_F",
    "TEST_P",
    "TYPED_TEST",
    "TYPED_TEST_P",
    "TEST_CASE_METHOD",
    "TEST_CASE_FIXTURE",
    "Test",
]);
/// Macros whose first argument does.
const ON_THEIR_OWN: Names = Names::new(&[
    "TEST_CASE",
    "SCENARIO",
    "TEMPLATE_TEST_CASE",
    "TEST_CASE_TEMPLATE",
    "BOOST_AUTO_TEST_CASE",
    "BOOST_FIXTURE_TEST_CASE",
    "START_TEST",
]);
/// Calls that make a test of the plain function that they are given.
const REGISTRARS: &[&str] = &["RUN_TEST", "cmocka_unit_test", "g_test_add", "CPPUNIT_TEST"];
/// Macros that only arrange or log. Any other may hide a check.
const NO_CHECKS: Names = Names::new(&[
    "SECTION",
    "SUBCASE",
    "GIVEN",
    "WHEN",
    "THEN",
    "AND_WHEN",
    "AND_THEN",
    "INFO",
    "CAPTURE",
    "MESSAGE",
    "SCOPED_TRACE",
    "LOG",
    "BOOST_TEST_MESSAGE",
    "ON_CALL",
]);
const CHECK_MACROS: &[&str] = &[
    "EXPECT",
    "ASSERT",
    "REQUIRE",
    "CHECK",
    "BOOST_CHECK",
    "BOOST_REQUIRE",
    "BOOST_TEST",
    "TEST_ASSERT",
];
const MAX_DELIMITER: usize = 16;

/// Between digits it only separates them.
fn apostrophe(cursor: &Cursor) -> Option<Lexed> {
    let follows_number = cursor.previous.starts_with(|c: char| c.is_ascii_digit())
        && cursor
            .byte(cursor.at.wrapping_sub(1))
            .is_ascii_alphanumeric();
    match cursor.byte(cursor.at) {
        b'\'' if follows_number => Some((Kind::Mark, cursor.at + 1)),
        _ => character(cursor),
    }
}

/// `R"tag( ... )tag"`.
fn raw_string(cursor: &Cursor, end: usize) -> Option<Lexed> {
    if cursor.byte(end) != b'"'
        || !matches!(
            &cursor.source[cursor.at..end],
            "R" | "LR" | "uR" | "UR" | "u8R"
        )
    {
        return None;
    }
    let rest = &cursor.source[end + 1..];
    let tag = &rest[..rest
        .bytes()
        .take(MAX_DELIMITER + 1)
        .position(|byte| byte == b'(')?];
    let closer = format!("){tag}\"");
    Some((
        Kind::Text,
        rest.find(&closer)
            .map_or(cursor.source.len(), |at| end + 1 + at + closer.len()),
    ))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    let registered: HashSet<&str> = (0..tokens.len())
        .filter(|&at| tokens.text(at + 1) == "(" && starts_with_any(tokens.text(at), REGISTRARS))
        .flat_map(|at| tokens.inside(at + 1).take(16).map(|name| tokens.text(name)))
        .chain(in_a_table(tokens))
        .filter(|name| name.contains("test"))
        .collect();
    let is_unity = tokens.source.contains("unity.h");
    let plain = |at: usize| {
        let name = tokens.text(at);
        let is_found_by_name =
            is_unity && name.starts_with("test") && tokens.reads(at + 1, &["(", "void", ")"]);
        Some(Function {
            is_test: is_found_by_name || registered.contains(name),
            ..typed_function(tokens, at)?
        })
    };
    at_each_word(tokens, |at| test_macro(tokens, at).or_else(|| plain(at)))
}

/// The functions in rows such as `{ "adds a fee", test_fee }`.
fn in_a_table<'a>(tokens: &Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let opens_a_row = |&at: &usize| {
        tokens.text(at) == "{" && tokens.kind(at + 1) == Kind::Text && tokens.text(at + 2) == ","
    };
    let entries = (0..tokens.len()).filter(opens_a_row).map(|at| at + 3);
    entries
        .filter(|&at| {
            tokens.text(at).starts_with("test") && matches!(tokens.text(at + 1), "," | "}")
        })
        .map(|at| tokens.text(at))
}

/// Functions that are written like the tests which their file lists, and that nothing in it names, not even a comment.
fn unlisted(tokens: &Tokens, functions: &[Function]) -> Vec<usize> {
    let is_written_as_a_test = |function: &&Function| {
        let at = function.name;
        tokens.text(at).starts_with("test_") && tokens.reads(at + 1, &["(", "void", ")"])
    };
    let (listed, others): (Vec<&Function>, Vec<&Function>) = functions
        .iter()
        .filter(is_written_as_a_test)
        .partition(|function| function.is_test);
    if others.is_empty() || !are_listed_one_by_one(listed.len(), others.len()) {
        return Vec::new();
    }
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    for word in tokens
        .source
        .split(|c: char| !c.is_alphanumeric() && c != '_')
    {
        *mentions.entry(word).or_default() += 1;
    }
    let names = others.iter().map(|function| function.name);
    names
        .filter(|&name| mentions.get(tokens.text(name)) == Some(&1))
        .collect()
}

fn test_macro(tokens: &Tokens, at: usize) -> Option<Function> {
    let position = match tokens.text(at) {
        name if IN_A_SUITE.has(name) => 1,
        name if ON_THEIR_OWN.has(name) || is_wrapper(tokens, at) => 0,
        _ => return None,
    };
    let block = tokens.after(at + 1);
    if tokens.text(at + 1) != "(" || tokens.text(block) != "{" {
        return None;
    }
    let arguments = tokens.arguments(at + 1);
    let name = arguments.get(position).or(arguments.first())?.start;
    Some(Function::test(name, at..block, tokens.inside(block)))
}

/// A project's own macro for declaring a test, such as `TEST_WITH_DB`. It may add checks of its own.
fn is_wrapper(tokens: &Tokens, at: usize) -> bool {
    let name = tokens.text(at);
    let is_known = || IN_A_SUITE.has(name) || ON_THEIR_OWN.has(name);
    let is_about_a_group = |word| {
        matches!(
            word,
            "SUITE" | "GROUP" | "SETUP" | "TEARDOWN" | "DOWN" | "FIXTURE" | "MAIN"
        )
    };
    tokens.text(at + 1) == "("
        && is_macro(name)
        && name.split('_').any(|word| word == "TEST")
        && !name.split('_').any(is_about_a_group)
        && !is_known()
        && tokens.column(at) == 0
}

fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let start = test.body.start;
    if let Some(at) = test
        .head
        .clone()
        .find(|&at| tokens.text(at).starts_with("DISABLED_"))
    {
        return Some(Skip {
            at,
            has_reason: false,
        });
    }
    let opens_with_skip = matches!(
        tokens.text(start),
        "GTEST_SKIP" | "SKIP" | "TEST_IGNORE" | "TEST_IGNORE_MESSAGE"
    );
    opens_with_skip.then(|| Skip {
        at: start,
        has_reason: !tokens.reads(start + 1, &["(", ")", ";"]),
    })
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    let stands_alone = code.text(at + 1) == ";" && code.starts_statement(at) && is_macro(name);
    if code.text(at + 1) != "(" && !stands_alone || !code.is_word(at) || NO_CHECKS.has(name) {
        return None;
    } else if stands_alone {
        return Some(Check::plain(Strength::Real, at));
    }
    let matcher = CHECK_MACROS
        .iter()
        .find_map(|start| name.strip_prefix(start));
    match (name, matcher) {
        ("SUCCEED", _) => Some(Check::plain(Strength::NoError, at)),
        ("g_assert_nonnull", _) => Some(assertion(code, at, "assertNotNull")),
        (
            _,
            Some(
                matcher
                @ ("" | "_TRUE" | "_FALSE" | "_EQ" | "_NE" | "_GT" | "_EQUAL" | "_NOT_NULL"),
            ),
        ) => Some(assertion(code, at, &format!("assert{matcher}"))),
        _ if is_macro(name) || name.contains("assert") || matches!(name, "abort" | "exit") => {
            Some(Check::plain(Strength::Real, at))
        }
        _ => None,
    }
}

fn is_macro(name: &str) -> bool {
    name.len() > 2 && !name.contains(char::is_lowercase)
}

/// By the compiler, where it only names types; in a block that the preprocessor may fill; or by its macro.
fn is_checked_elsewhere(tokens: &Tokens, test: &Function) -> bool {
    let is_for_the_compiler = |at: usize| {
        matches!(
            tokens.text(at),
            "using" | "typedef" | "constexpr" | "decltype" | "struct"
        ) || tokens.reads(at, &["(", "void", ")"])
            || tokens.text(at).starts_with('#')
    };
    let only_declares = !test.body.is_empty() && !tokens.has_any(test.body.clone(), &["("]);
    only_declares
        || is_wrapper(tokens, test.head.start)
        || test.body.clone().any(is_for_the_compiler)
}
