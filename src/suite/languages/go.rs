//! Go: the `testing` package and testify.

use crate::parse::names::Names;
use crate::parse::source::{Cursor, Lexed, Syntax, Tokens};
use crate::scanner::role;
use crate::suite::language::{Dialect, Language, Reach};
use crate::suite::outline::{Function, at_each_word, body_opener};
use crate::suite::planting::Planting;

pub static LANGUAGE: Language = Language {
    name: "Go",
    extensions: &["go"],
    syntax: &SYNTAX,
    functions: |tokens| at_each_word(tokens, |at| function(tokens, at)),
    is_collected: role::is_test_name,
    checks: Dialect {
        is_failure: Some(is_failure),
        has_leading_argument: |tokens, arguments, _| {
            arguments
                .first()
                .is_some_and(|first| is_handle(tokens.slice(first.clone())))
        },
        ..Dialect::USUAL
    },
    reach: Reach {
        sees_neighbours: true,
        ..Reach::IMPORTS
    },
    planting: Some(Planting {
        runners: &["go", "gotestsum", "ginkgo"],
        early_return: "if true { return{} };",
        value_of: |returned| match returned {
            "" => Some(""),
            "bool" => Some("false"),
            "string" => Some("\"\""),
            "error" => Some("nil"),
            _ if returned.starts_with("int") => Some("0"),
            _ if returned.starts_with("[]") => Some("nil"),
            _ => None,
        },
        condition_ends: &["{", "=>"],
        ..Planting::USUAL
    }),
    ..Language::USUAL
};

pub static SYNTAX: Syntax = Syntax {
    at_mark: raw_string,
    ..Syntax::C_LIKE
};

const FAILURES: Names = Names::new(&[
    "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow", "Failf",
]);

fn raw_string(cursor: &Cursor) -> Option<Lexed> {
    let rest = cursor.source.as_bytes()[cursor.at..].strip_prefix(b"`")?;
    Some(cursor.literal(memchr::memchr(b'`', rest).map(|length| cursor.at + length + 2)))
}

fn function(tokens: &Tokens, at: usize) -> Option<Function> {
    if tokens.text(at) != "func" {
        return None;
    }
    let name = match tokens.text(at + 1) {
        "(" if tokens.starts_line(at) => tokens.after(at + 1),
        "(" if tokens.before(at, 1) == ":=" => {
            let body = tokens.inside(body_opener(tokens, at)?);
            return Some(Function::helper(at.checked_sub(2)?, body));
        }
        _ => at + 1,
    };
    let is_test = tokens
        .text(name)
        .strip_prefix("Test")
        .is_some_and(|rest| rest != "Main" && !rest.starts_with(char::is_lowercase));
    let body = tokens.inside(body_opener(tokens, name)?);
    tokens.is_word(name).then_some(Function {
        is_test,
        ..Function::helper(name, body)
    })
}

fn is_failure(tokens: &Tokens, at: usize) -> bool {
    FAILURES.has(tokens.text(at)) && tokens.is_member(at) && is_handle(tokens.before(at, 2))
}

/// The usual names of a `*testing.T`.
fn is_handle(name: &str) -> bool {
    matches!(name, "t" | "tb" | "b" | "tt" | "st" | "f")
}
