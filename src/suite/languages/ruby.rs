//! Ruby: RSpec and Minitest.

use crate::commands::tools::testing;
use crate::parse::path;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens};
use crate::parse::text::head;
use crate::scanner::role;
use crate::suite::check::{Check, Strength};
use crate::suite::checks::links;
use crate::suite::language::{Code, Dialect, Language};
use crate::suite::outline::{Function, TEST_CALLS};
use crate::suite::skips::{Group, GroupState};

pub static LANGUAGE: Language = Language {
    name: "Ruby",
    extensions: &["rb"],
    runners: testing::RUBY,
    syntax: &Syntax {
        long_strings: true,
        regex_literals: true,
        bare_calls: true,
        interpolation: Some((b"\"", b'#')),
        here_document: Some("<<"),
        at_mark: |cursor| percent_literal(cursor).or_else(|| backtick_method(cursor)),
        at_word: keyword,
        ..Syntax::SCRIPT
    },
    functions,
    groups,
    is_collected,
    later_definition_wins: true,
    import_words: &["require", "require_relative", "include"],
    checks: Dialect {
        own,
        has_infix_checks: true,
        chains_need_a_matcher: true,
        ..Dialect::USUAL
    },
    ..Language::USUAL
};

const MAX_LINE_BYTES: usize = 300;

/// Minitest's specs may be named `spec_*.rb`.
fn is_collected(file: &str) -> bool {
    let stem = path::stem(file);
    role::is_test_name(file) || stem.starts_with("spec_") && !stem.contains("helper")
}

/// The backtick is also the name of a method, which tests stub by its symbol.
fn backtick_method(cursor: &Cursor) -> Option<Lexed> {
    let is_a_symbol = cursor.source.as_bytes()[cursor.at..].starts_with(b":`");
    is_a_symbol.then_some((Kind::Word, cursor.at + 2))
}

fn percent_literal(cursor: &Cursor) -> Option<Lexed> {
    let end = || percent_literal_end(cursor.source.as_bytes(), cursor.at);
    (cursor.byte(cursor.at) == b'%').then(|| cursor.literal(end()))
}

/// `%w[...]`, `%r{...}` and their kin.
fn percent_literal_end(bytes: &[u8], at: usize) -> Option<usize> {
    let has_a_letter = b"qQwWirx".contains(bytes.get(at + 1)?);
    let start = at + 1 + usize::from(has_a_letter);
    let open = *bytes.get(start)?;
    if b"!|/".contains(&open) || has_a_letter && b"%#@'\"".contains(&open) {
        return memchr::memchr(open, &bytes[start + 1..]).map(|length| start + length + 2);
    }
    let close = b")]}"[b"([{".iter().position(|&bracket| bracket == open)?];
    let mut depth = 0;
    let length = bytes[start..].iter().take(4000).position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    length.map(|length| start + length + 1)
}

/// Keywords that `end` closes pair up as brackets do, and a name may end in `?` or `!`.
fn keyword(cursor: &Cursor, end: usize) -> Option<Lexed> {
    match (cursor.byte(cursor.at.wrapping_sub(1)), cursor.byte(end)) {
        // `$'` and its kin are variables.
        (_, b'\'' | b'"' | b'`') if &cursor.source[cursor.at..end] == "$" => {
            return Some((Kind::Word, end + 1));
        }
        (_, b'?' | b'!') if cursor.byte(end + 1) != b'=' => return Some((Kind::Word, end + 1)),
        // A key, a symbol, a method or a field.
        (_, b':') | (b'.' | b':' | b'@', _) => return None,
        _ => {}
    }
    let starts_expression = cursor.starts_line || matches!(cursor.previous, "=" | "(" | ";" | "|");
    let rest_of_line = || {
        head(&cursor.source[end..], MAX_LINE_BYTES)
            .lines()
            .next()
            .unwrap_or("")
    };
    match &cursor.source[cursor.at..end] {
        "def" if is_endless(rest_of_line()) => None,
        // Its `do` opens the block.
        "while" | "until" if rest_of_line().trim_end().ends_with(" do") => None,
        "end" => Some((Kind::Close, end)),
        "do" | "def" | "class" | "module" | "begin" | "case" => Some((Kind::Open, end)),
        "if" | "unless" | "while" | "until" if starts_expression => Some((Kind::Open, end)),
        _ => None,
    }
}

/// `def name(arguments) = value` has no `end`.
fn is_endless(after_def: &str) -> bool {
    let signature = after_def.trim_start();
    let after = match signature.find(['(', ' ']) {
        Some(at) if signature[at..].starts_with('(') => {
            signature.split_once(')').map_or("", |(_, after)| after)
        }
        Some(at) => &signature[at..],
        None => "",
    };
    after.starts_with(" = ")
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    let is_rspec = tokens.source.contains("RSpec.describe");
    let found = |at: usize| match (tokens.kind(at), tokens.text(at)) {
        (Kind::Open, "def") => Some(method(tokens, at, is_rspec)),
        (Kind::Word, "def") if tokens.starts_line(at) => Some(Function::helper(
            at + 1,
            at + 2..tokens.statement_end(at + 2),
        )),
        (_, "let" | "let!" | "subject") if tokens.starts_line(at) => named_block(tokens, at),
        (_, word) if tokens.starts_line(at) && TEST_CALLS.has(word) => example(tokens, at),
        // Shoulda's; RSpec's takes a matcher.
        (_, "should") if tokens.starts_line(at) && tokens.kind(at + 1) == Kind::Text => {
            example(tokens, at)
        }
        _ => None,
    };
    (0..tokens.len()).filter_map(found).collect()
}

/// RSpec takes no method for a test, whatever its name.
fn method(tokens: &Tokens, keyword: usize, is_rspec: bool) -> Function {
    let has_receiver = tokens.text(keyword + 2) == ".";
    let name = keyword + if has_receiver { 3 } else { 1 };
    let is_test = !is_rspec
        && !has_receiver
        && tokens.text(name).starts_with("test_")
        && tokens.starts_line(name + 1);
    let body = name + 1..tokens.partner(keyword).max(name + 1);
    Function {
        is_test,
        ..Function::helper(name, body)
    }
}

/// `it "does" do ... end`, `it("does") { ... }` and `it { ... }`.
fn example(tokens: &Tokens, at: usize) -> Option<Function> {
    let opener = match tokens.text(at + 1) {
        "{" => at + 1,
        "(" if tokens.text(tokens.after(at + 1)) == "{" => tokens.after(at + 1),
        _ => tokens
            .top_level(at + 1..tokens.statement_end(at + 1))
            .find(|&next| tokens.text(next) == "do")?,
    };
    let name = (at + 1..opener)
        .find(|&next| tokens.kind(next) == Kind::Text)
        .unwrap_or(at);
    Some(Function::test(name, at..opener, tokens.inside(opener)))
}

/// RSpec's `xdescribe` and `xcontext`.
fn groups(tokens: &Tokens) -> Vec<Group> {
    let is_off = |&at: &usize| matches!(tokens.text(at), "xdescribe" | "xcontext");
    let group = |at: usize| {
        let Function { name, body, .. } = example(tokens, at)?;
        let state = GroupState::Skipped(body);
        Some(Group { at, name, state })
    };
    (0..tokens.len()).filter(is_off).filter_map(group).collect()
}

/// RSpec's `let(:name) { ... }` and `subject { ... }` are helpers.
fn named_block(tokens: &Tokens, at: usize) -> Option<Function> {
    let (name, opener) = match tokens.reads(at + 1, &["(", ":"]) {
        true => (at + 3, tokens.after(at + 1)),
        false => (at, at + 1),
    };
    matches!(tokens.text(opener), "{" | "do").then(|| Function::helper(name, tokens.inside(opener)))
}

fn own(code: &Code, at: usize) -> Option<Check> {
    match code.text(at) {
        "is_expected" => Some(Check::of(
            links(code, &(at..at + 1), at + 1),
            at,
            at..at + 1,
        )),
        // Capybara's finders fail when they find nothing.
        "find" | "click_on" | "click_link" | "click_button" if !code.is_member(at) => {
            Some(Check::plain(Strength::NoError, at))
        }
        _ => None,
    }
}
