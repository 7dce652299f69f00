//! Python: pytest and unittest.

use crate::commands::tools::testing;
use crate::parse::path;
use crate::parse::source::{Cursor, Kind, Lexed, Span, Syntax, Tokens, string_end};
use crate::parse::text::{contains_any, holds, starts_with_any};
use crate::scanner::role;
use crate::suite::check::{Check, Strength};
use crate::suite::imports::bases_after_name;
use crate::suite::language::{Code, Dialect, Language};
use crate::suite::outline::{Function, MAX_SIGNATURE};
use crate::suite::planting::Planting;

pub static LANGUAGE: Language = Language {
    name: "Python",
    extensions: &["py"],
    runners: testing::PYTHON,
    syntax: &SYNTAX,
    functions,
    is_collected: |file| role::is_test_name(file) && path::name(file) != "conftest.py",
    has_doctests: |text| holds(text, "    >>> "),
    later_definition_wins: true,
    import_words: &["import", "from"],
    bases,
    checks: Dialect {
        own: never_checked,
        assert_is_keyword: true,
        is_checked_elsewhere: holds_a_doctest,
        ..Dialect::USUAL
    },
    planting: Some(Planting {
        forced: ["True", "False"],
        early_return: "return{}",
        value_of: |_| Some(""),
        first_statement,
        if_words: &["if", "elif"],
        condition_ends: &[":", "else", "for", "if"],
        is_filter: |tokens, end| !matches!(tokens.text(end), ":" | "else"),
        binders: &[":="],
        has_word_operators: true,
        ..Planting::USUAL
    }),
    loop_end: Some(|tokens, keyword| tokens.indented_end(keyword)),
    ..Language::USUAL
};

pub static SYNTAX: Syntax = Syntax {
    triple_quotes: true,
    at_word: prefixed_string,
    ..Syntax::SCRIPT
};

/// Decorators that end in these make a function something other than a test, whatever its name.
const REGISTRARS: &[&str] = &["fixture", "tool", "route", "command", "task", "property"];

fn prefixed_string(cursor: &Cursor, end: usize) -> Option<Lexed> {
    if end - cursor.at > 2 || !matches!(cursor.byte(end), b'"' | b'\'') {
        return None;
    }
    Some((
        Kind::Text,
        string_end(cursor.source.as_bytes(), end, &SYNTAX, 0)?,
    ))
}

/// A `def` or `class` whose end has not come yet.
struct Block {
    column: usize,
    /// Its index among the functions, if it is one.
    function: Option<usize>,
    collects_tests: bool,
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    let mut open: Vec<Block> = Vec::new();
    let mut decorators = None;
    let starts_statement = |&at: &usize| tokens.starts_line(at) && tokens.before(at, 1) != "\\";
    for at in tokens.top_level(0..tokens.len()).filter(starts_statement) {
        let column = tokens.column(at);
        while let Some(block) = open.pop_if(|block| block.column >= column) {
            if let Some(index) = block.function {
                functions[index].body.end = at;
            }
        }
        let keyword = at + usize::from(tokens.text(at) == "async");
        let is_collected = open.last().is_none_or(|block| block.collects_tests);
        match tokens.text(keyword) {
            "@" => decorators = decorators.or(Some(at)),
            "class" => {
                let collects_tests = is_collected && is_test_class(tokens, at);
                open.push(Block {
                    column,
                    function: None,
                    collects_tests,
                });
                decorators = None;
            }
            "def" => {
                let (name, head) = (keyword + 1, decorators.take().unwrap_or(at)..at);
                let colon = tokens
                    .find(keyword, MAX_SIGNATURE, &[":"])
                    .unwrap_or(keyword);
                let is_test = is_collected
                    && tokens.text(name).starts_with("test")
                    && !is_registered(tokens.slice(head.clone()))
                    && !promises_a_value(tokens, name);
                open.push(Block {
                    column,
                    function: Some(functions.len()),
                    collects_tests: false,
                });
                functions.push(Function {
                    name,
                    head,
                    body: colon + 1..tokens.len(),
                    is_test,
                });
            }
            _ => {}
        }
    }
    functions
}

/// A runner has no use for a result, so a function that declares one is meant for something else.
fn promises_a_value(tokens: &Tokens, name: usize) -> bool {
    let arrow = tokens.after(name + 1);
    tokens.text(arrow) == "->"
        && matches!(
            tokens.text(arrow + 1),
            "bool" | "int" | "str" | "float" | "list" | "dict" | "tuple"
        )
}

fn is_test_class(tokens: &Tokens, keyword: usize) -> bool {
    let has_test_base = || {
        tokens.text(keyword + 2) == "(" && tokens.slice(tokens.inside(keyword + 2)).contains("Test")
    };
    starts_with_any(tokens.text(keyword + 1), &["Test", "test_"]) || has_test_base()
}

fn is_registered(decorators: &str) -> bool {
    let mut names = decorators
        .lines()
        .filter_map(|line| line.trim().strip_prefix('@')?.split('(').next());
    names.any(|name| REGISTRARS.iter().any(|kind| name.ends_with(kind)))
}

fn bases(tokens: &Tokens, keyword: usize) -> Span {
    match tokens.text(keyword + 2) {
        "(" => tokens.inside(keyword + 2),
        _ => bases_after_name(tokens, keyword),
    }
}

/// After any docstring.
fn first_statement(tokens: &Tokens, function: &Function) -> Option<usize> {
    let start = function.body.start;
    let has_docstring = tokens.kind(start) == Kind::Text && tokens.starts_line(start + 1);
    Some(start + usize::from(has_docstring)).filter(|&first| tokens.starts_line(first))
}

/// With Python's prompt or IPython's.
fn holds_a_doctest(tokens: &Tokens, test: &Function) -> bool {
    tokens.kind(test.body.start) == Kind::Text
        && contains_any(tokens.text(test.body.start), &[">>> ", "In ["])
}

/// A mock answers to any attribute, so these slips pass whatever was called. A tuple is always true.
fn never_checked(code: &Code, at: usize) -> Option<Check> {
    let is_slip = match code.text(at) {
        "assert" => is_asserted_tuple(code, at) || asserts_made_up_attribute(code, at),
        name if is_made_up_attribute(name) => code.is_member(at),
        name if name.starts_with("assert_") => {
            code.is_member(at)
                && code.starts_line(at + 1)
                && code.starts_statement(code.chain_start(at))
        }
        _ => false,
    };
    is_slip.then(|| Check::plain(Strength::Unfinished, at))
}

fn is_made_up_attribute(name: &str) -> bool {
    matches!(
        name,
        "called_once" | "called_with" | "called_once_with" | "not_called" | "has_calls"
    )
}

fn asserts_made_up_attribute(code: &Code, keyword: usize) -> bool {
    let mut names = code.top_level(keyword + 1..code.statement_end(keyword + 1));
    let is_made_up = |at: usize| code.is_member(at) && is_made_up_attribute(code.text(at));
    code.text(keyword + 1) != "not" && names.any(is_made_up)
}

fn is_asserted_tuple(code: &Code, keyword: usize) -> bool {
    code.text(keyword + 1) == "("
        && code.starts_line(code.after(keyword + 1))
        && code.arguments(keyword + 1).len() > 1
}

/// Whether a test stands outside any class, and nothing else in the file calls it.
pub fn has_plain_test(text: &str) -> bool {
    let tokens = Tokens::new(text, &SYNTAX, 0);
    let is_plain = |test: &Function| test.is_test && tokens.column(test.head.end) == 0;
    let first = functions(&tokens).into_iter().find(is_plain);
    first.is_some_and(|test| {
        (0..tokens.len()).all(|at| at == test.name || tokens.text(at) != tokens.text(test.name))
    })
}
