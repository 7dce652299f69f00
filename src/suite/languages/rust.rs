//! Rust: `#[test]` and the attributes that stand in for it.

use std::ops::Range;

use crate::commands::tools::testing;
use crate::parse::lines::line_around;
use crate::parse::source::{Cursor, Kind, Lexed, Span, Syntax, Tokens, character};
use crate::parse::text::head;
use crate::suite::check::{Check, Strength};
use crate::suite::language::{Code, Dialect, InlineTests, Language};
use crate::suite::outline::{Function, at_each_word, declared};
use crate::suite::planting::Planting;

pub static LANGUAGE: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    runners: testing::RUST,
    runs_skipped_with: &["--ignored", "--include-ignored", "--run-ignored"],
    syntax: &Syntax {
        long_strings: true,
        lone_apostrophes: true,
        at_mark: character,
        at_word: raw_string,
        ..Syntax::C_LIKE
    },
    functions,
    inline_tests: Some(InlineTests {
        start: tests_start,
        are_scattered: false,
        are_usual: true,
        block: test_module,
    }),
    has_doctests,
    import_words: &["use", "mod"],
    checks: Dialect {
        is_statically_typed: true,
        is_checked_elsewhere: |tokens, test| {
            has_own_allocator(tokens) || is_type_level(tokens, test)
        },
        own: unwrapping,
        assert_explains_itself: false,
        ..Dialect::USUAL
    },
    planting: Some(Planting {
        early_return: "if true { return{}; }",
        value_of,
        condition_ends: &["{", "=>"],
        left_alone: conditional_items,
        ..Planting::USUAL
    }),
    ..Language::USUAL
};

fn raw_string(cursor: &Cursor, end: usize) -> Option<Lexed> {
    if !matches!(cursor.byte(end), b'"' | b'#')
        || !matches!(&cursor.source[cursor.at..end], "r" | "br" | "cr")
    {
        return None;
    }
    Some((Kind::Text, raw_string_end(cursor.source, end)?))
}

fn raw_string_end(source: &str, at: usize) -> Option<usize> {
    let hashes = source[at..]
        .bytes()
        .take_while(|&byte| byte == b'#')
        .count();
    let body = source[at + hashes..].strip_prefix('"')?;
    let closer = format!("\"{}", "#".repeat(hashes));
    Some(body.find(&closer).map_or(source.len(), |end| {
        source.len() - body.len() + end + closer.len()
    }))
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| match tokens.text(at) {
        "fn" => declared(tokens, at),
        "macro_rules" => Some(Function::helper(at + 2, tokens.inside(at + 3))),
        _ => None,
    })
}

fn tests_start(text: &str) -> Option<usize> {
    let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    ["#[cfg(test)]", "#[cfg(all(test", "#[test]"]
        .iter()
        .filter_map(|mark| memchr::memmem::find_iter(text.as_bytes(), mark).find(starts_line))
        .min()
}

fn has_doctests(text: &str) -> bool {
    let fences = memchr::memmem::find_iter(text.as_bytes(), b"```")
        .map(|at| line_around(text, at).trim_start());
    let mut labels = fences
        .take(200)
        .filter_map(|line| {
            line.strip_prefix("/// ```")
                .or(line.strip_prefix("//! ```"))
        })
        .step_by(2);
    labels.any(|label| matches!(label.trim(), "" | "rust" | "should_panic" | "compile_fail"))
}

/// A file of tests brings one in order to watch what they allocate.
fn has_own_allocator(tokens: &Tokens) -> bool {
    head(tokens.source, 4000).contains("#[global_allocator]")
}

/// It declares items or states a type, to see that they compile.
fn is_type_level(tokens: &Tokens, test: &Function) -> bool {
    test.body.clone().any(|at| match tokens.text(at) {
        "fn" | "impl" | "struct" | "enum" | "trait" | "type" => tokens.before(at, 1) != "#",
        "let" => tokens.text(at + 1).starts_with('_') && tokens.text(at + 2) == ":",
        _ => false,
    })
}

/// The bytes of `#[cfg(test)] mod name { ... }`.
fn test_module(tokens: &Tokens) -> Option<Range<usize>> {
    tokens.top_level(0..tokens.len()).find_map(|at| {
        let keyword = tokens.after(at + 1);
        let is_module =
            tokens.slice(at..keyword) == "#[cfg(test)]" && tokens.text(keyword) == "mod";
        is_module.then(|| tokens.offset(at)..tokens.offset(tokens.partner(keyword + 2)) + 1)
    })
}

/// These fail on an error and check nothing more.
fn unwrapping(code: &Code, at: usize) -> Option<Check> {
    let unwraps = match code.text(at) {
        "?" => true,
        "unwrap" | "expect" | "unwrap_or_else" => code.is_member(at),
        _ => false,
    };
    unwraps.then(|| Check::plain(Strength::NoError, at))
}

fn value_of(returned: &str) -> Option<&'static str> {
    Some(match returned {
        "" => "",
        "bool" => "false",
        "usize" | "u16" | "u32" | "u64" | "i16" | "i32" | "i64" => "0",
        "String" => "String::new()",
        _ if returned.starts_with("Option<") => "None",
        _ if returned.starts_with("Vec<") => "Vec::new()",
        _ if returned.contains("Result<()") || returned.ends_with("fmt::Result") => "Ok(())",
        _ => return None,
    })
}

/// Items under `#[cfg(...)]`, which are tests or may not be compiled here, and macro definitions.
fn conditional_items(tokens: &Tokens) -> Vec<Span> {
    let starts =
        |&at: &usize| tokens.slice(at..at + 3) == "#[cfg" || tokens.text(at) == "macro_rules";
    let item = |at: usize| Some(at..tokens.after(tokens.find(at, usize::MAX, &["{", ";", "}"])?));
    (0..tokens.len()).filter(starts).filter_map(item).collect()
}
