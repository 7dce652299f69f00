//! Elixir: ExUnit, with Mox and StreamData.

use crate::commands::tools::testing;
use crate::parse::source::{Cursor, Kind, Lexed, Span, Syntax, Tokens};
use crate::parse::text::holds;
use crate::suite::check::{Check, Strength};
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{Function, MAX_SIGNATURE, at_each_word};
use crate::suite::skips::Skip;

pub static LANGUAGE: Language = Language {
    name: "Elixir",
    extensions: &["ex", "exs"],
    runners: testing::ELIXIR,
    syntax: &Syntax {
        triple_quotes: true,
        long_strings: true,
        bare_calls: true,
        interpolation: Some((b"\"", b'#')),
        at_mark: literal,
        at_word: keyword,
        ..Syntax::SCRIPT
    },
    functions,
    has_doctests: |text| holds(text, "iex>"),
    import_words: &["import", "alias", "use"],
    skip,
    checks: Dialect {
        own,
        assert_is_keyword: true,
        // A module that is defined in a test is there to be compiled.
        is_checked_elsewhere: |tokens, test| tokens.has_any(test.body.clone(), &["defmodule"]),
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

/// How many tokens before a test its tags may stand.
const MAX_TAGS: usize = 40;

/// `?a` is a character, and `~r/.../` a sigil.
fn literal(cursor: &Cursor) -> Option<Lexed> {
    let rest = &cursor.source[cursor.at..];
    let length = match cursor.byte(cursor.at) {
        b'?' => {
            let escape = usize::from(rest.starts_with("?\\"));
            1 + escape + rest[1 + escape..].chars().next()?.len_utf8()
        }
        b'~' => sigil_length(rest.as_bytes())?,
        _ => return None,
    };
    Some((Kind::Text, cursor.at + length))
}

fn sigil_length(sigil: &[u8]) -> Option<usize> {
    let letters = sigil[1..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let closer: &[u8] = match &sigil[1 + letters..] {
        _ if letters == 0 => return None,
        [b'(', ..] => b")",
        [b'[', ..] => b"]",
        [b'{', ..] => b"}",
        [b'<', ..] => b">",
        rest @ ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => &rest[..3],
        rest @ [b'"' | b'\'' | b'/' | b'|', ..] => &rest[..1],
        _ => return None,
    };
    let (mut at, has_holes) = (1 + letters + closer.len(), sigil[1].is_ascii_lowercase());
    while at < sigil.len() && !sigil[at..].starts_with(closer) {
        at += match sigil[at..] {
            [b'\\', ..] => 2,
            [b'#', b'{', ..] if has_holes => sigil[at..]
                .iter()
                .take(200)
                .position(|&byte| byte == b'}')
                .map_or(2, |end| end + 1),
            _ => 1,
        };
    }
    Some((at + closer.len()).min(sigil.len()))
}

/// `do` and `fn` pair with `end` as brackets do, and a name may end in `?` or `!`.
fn keyword(cursor: &Cursor, end: usize) -> Option<Lexed> {
    match (cursor.byte(cursor.at.wrapping_sub(1)), cursor.byte(end)) {
        (_, b'?' | b'!') if cursor.byte(end + 1) != b'=' => Some((Kind::Word, end + 1)),
        // A key, an atom or a field.
        (_, b':') | (b'.' | b':' | b'@', _) => None,
        _ => match &cursor.source[cursor.at..end] {
            "do" | "fn" => Some((Kind::Open, end)),
            "end" => Some((Kind::Close, end)),
            _ => None,
        },
    }
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "def" | "defp" | "defmacro" | "defmacrop" => {
            Some(Function::helper(at + 1, body(tokens, at)?))
        }
        "test" | "property" | "feature"
            if tokens.starts_line(at) && tokens.kind(at + 1) == Kind::Text =>
        {
            Some(Function::test(
                at + 1,
                tags_start(tokens, at)..at,
                body(tokens, at)?,
            ))
        }
        _ => None,
    })
}

/// A `do` block, or what follows `do:`.
fn body(tokens: &Tokens, keyword: usize) -> Option<Span> {
    let opener = tokens.find(
        keyword + 1,
        MAX_SIGNATURE,
        &["do", "end", "def", "defp", "test"],
    )?;
    match (tokens.text(opener), tokens.kind(opener)) {
        ("do", Kind::Open) => Some(tokens.inside(opener)),
        ("do", _) => Some(opener + 2..tokens.statement_end(opener + 2)),
        _ => None,
    }
}

fn tags_start(tokens: &Tokens, keyword: usize) -> usize {
    let lines = (keyword.saturating_sub(MAX_TAGS)..keyword)
        .rev()
        .filter(|&at| tokens.starts_line(at));
    lines
        .take_while(|&at| tokens.text(at) == "@")
        .last()
        .unwrap_or(keyword)
}

/// `@tag :skip`, and `@tag skip: "reason"`.
fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let at = test.head.clone().find(|&at| tokens.text(at) == "skip")?;
    Some(Skip {
        at,
        has_reason: tokens.text(at + 1) == ":" && tokens.text(at + 2) != "true",
    })
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    let strength = match name {
        // It matches a pattern, or a text with `=~`.
        "assert" | "refute" if code.has_any(at..code.statement_end(at + 1), &["=", "|>"]) => {
            Strength::Real
        }
        // A pattern on the left fails unless it matches.
        "=" if !code.is_word(at.wrapping_sub(1)) || matches!(code.before(at, 2), ":" | "^") => {
            Strength::Real
        }
        "=" if matches!(code.before(at, 1), "true" | "false" | "nil") => Strength::Real,
        "expect" | "html_response" | "json_response" | "text_response" | "response"
            if code.text(at + 1) == "(" =>
        {
            Strength::Real
        }
        "catch_error" | "catch_exit" | "catch_throw" => Strength::Real,
        "receive" => Strength::NoError,
        // By convention it raises where its namesake returns an error.
        _ if name.ends_with('!') && code.is_word(at) => Strength::NoError,
        _ => return None,
    };
    Some(Check::plain(strength, at))
}
