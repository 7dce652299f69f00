//! Swift: XCTest, Swift Testing, and Quick with Nimble.

use crate::commands::tools::testing;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens, string_end};
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{
    Function, MAX_SIGNATURE, annotations_before, at_each_word, test_with_block,
};
use crate::suite::skips::Skip;

pub static LANGUAGE: Language = Language {
    name: "Swift",
    extensions: &["swift"],
    runners: testing::SWIFT,
    syntax: &Syntax {
        lone_apostrophes: true,
        at_mark: literal,
        ..Syntax::C_LIKE
    },
    functions,
    import_words: &[],
    skip,
    checks: Dialect {
        own,
        is_statically_typed: true,
        is_checked_elsewhere: only_states_types,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

/// How deep strings may nest in each other's holes.
const MAX_DEPTH: usize = 3;

fn literal(cursor: &Cursor) -> Option<Lexed> {
    let (bytes, at) = (cursor.source.as_bytes(), cursor.at);
    match bytes[at] {
        b'"' => Some(cursor.literal(quoted_end(bytes, at, 0))),
        b'#' => Some((Kind::Text, raw_end(cursor.source, at)?)),
        b'`' => Some((Kind::Word, string_end(bytes, at, &Syntax::C_LIKE, 0)?)),
        b'\'' => Some((Kind::Mark, at + 1)),
        _ => None,
    }
}

/// A string, in which `\(` opens code.
fn quoted_end(bytes: &[u8], start: usize, depth: usize) -> Option<usize> {
    let quotes: &[u8] = if bytes[start..].starts_with(b"\"\"\"") {
        b"\"\"\""
    } else {
        b"\""
    };
    let (mut at, mut open_brackets) = (start + quotes.len(), 0);
    loop {
        match (*bytes.get(at)?, open_brackets) {
            (b'"', 0) if bytes[at..].starts_with(quotes) => return Some(at + quotes.len()),
            (b'"', 1..) if depth < MAX_DEPTH => at = quoted_end(bytes, at, depth + 1)? - 1,
            (b'\\', 0) => {
                at += 1;
                open_brackets = usize::from(bytes.get(at) == Some(&b'('));
            }
            (b'(', 1..) => open_brackets += 1,
            (b')', 1..) => open_brackets -= 1,
            (b'\n', _) if quotes.len() == 1 => return None,
            _ => {}
        }
        at += 1;
    }
}

/// `#"..."#`, `#"""..."""#` and `#/.../#`, with any number of `#`.
fn raw_end(source: &str, at: usize) -> Option<usize> {
    let hashes = source[at..]
        .bytes()
        .take(8)
        .take_while(|&byte| byte == b'#')
        .count();
    let mut quotes = ["\"\"\"\n", "\"", "/"].into_iter();
    let quote = quotes
        .find(|quote| source[at + hashes..].starts_with(quote))?
        .trim_end();
    let (body, closer) = (
        at + hashes + quote.len(),
        format!("{quote}{}", "#".repeat(hashes)),
    );
    Some(
        source[body..]
            .find(&closer)
            .map_or(source.len(), |length| body + length + closer.len()),
    )
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "func" => function(tokens, at),
        "it" | "xit" | "fit" => test_with_block(tokens, at),
        _ => None,
    })
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let name = keyword + 1;
    let opener = tokens
        .find(name, MAX_SIGNATURE, &["{", "}", "func", "var"])
        .filter(|&at| tokens.text(at) == "{")?;
    let head = annotations_before(tokens, keyword);
    let is_annotated = head.clone().any(|at| tokens.reads(at, &["@", "Test"]));
    // XCTest runs the instance methods that are so named, take nothing and return nothing.
    let is_named = tokens.text(name).starts_with("test")
        && tokens.reads(name + 1, &["(", ")"])
        && !tokens.has_any(
            head.start..opener,
            &["private", "fileprivate", "static", "->"],
        );
    Some(Function {
        name,
        head,
        body: tokens.inside(opener),
        is_test: is_annotated || is_named,
    })
}

fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let start = test.body.start;
    let is_mark = |&at: &usize| tokens.text(at) == "xit" || tokens.reads(at, &["disabled", "("]);
    let thrown = tokens
        .reads(start, &["throw", "XCTSkip"])
        .then_some(start + 1);
    let at = test.head.clone().find(is_mark).or(thrown)?;
    let cites_a_bug = tokens.has_any(test.head.clone(), &["bug"]);
    Some(Skip {
        at,
        has_reason: cites_a_bug || tokens.text(at) != "xit" && !tokens.inside(at + 1).is_empty(),
    })
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    let strength = match name {
        "expect"
            if code.before(at, 1) == "#"
                && code.text(at + 1) == "("
                && code.text(at + 3) != ":" =>
        {
            return Some(assertion(code, at, "assert"));
        }
        "require" if code.before(at, 1) == "#" => Strength::Real,
        "XCTAssertNoThrow" | "try" => Strength::NoError,
        // It waits for a callback, and times out without it.
        _ if name.starts_with("with") && name.ends_with("Continuation") => Strength::NoError,
        _ if name.starts_with("XCTAssert") => {
            return Some(assertion(code, at, &name.replace("XCTAssert", "assert")));
        }
        "XCTFail" | "XCTUnwrap" | "Issue" | "fulfillment" | "confirmation" | "withKnownIssue"
        | "measure" | "precondition" => Strength::Real,
        _ => return None,
    };
    Some(Check::plain(strength, at))
}

/// `let x: Type = value` and no call: it is there to be compiled.
fn only_states_types(tokens: &Tokens, test: &Function) -> bool {
    let is_call = |at: usize| tokens.is_word(at) && tokens.text(at + 1) == "(";
    let states_a_type = |at: usize| tokens.text(at) == "let" && tokens.text(at + 2) == ":";
    test.body.clone().any(states_a_type) && !test.body.clone().any(is_call)
}
