//! Finds the functions and tests of a file. This is the only per-language step after lexing.

use std::ops::Range;

use super::language::Language;
use super::tokens::{Kind, Tokens};
use crate::parse::names::{Names, listed};

const TEST_CALLS: Names = Names::new(&["it", "test", "specify", "xit", "xtest", "fit", "scenario"]);
const TEST_MODIFIERS: &str =
    "only skip each concurrent skipIf runIf for sequential serial failing fails fixme if";
const TEST_ANNOTATIONS: Names = Names::new(&[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "test",
    "rstest",
    "test_case",
]);
const NOT_FUNCTIONS: Names = Names::new(&[
    "if",
    "for",
    "while",
    "switch",
    "catch",
    "synchronized",
    "try",
    "return",
    "function",
    "with",
    "super",
    "await",
    "async",
]);

/// All ranges are of tokens.
#[derive(Clone, Debug)]
pub struct Function {
    /// The token that names it: an identifier, or a test's description.
    pub name: usize,
    /// Decorators, attributes or modifiers.
    pub head: Range<usize>,
    pub body: Range<usize>,
    pub is_test: bool,
}

pub fn outline(tokens: &Tokens) -> Vec<Function> {
    if tokens.language == Language::Python {
        return python(tokens);
    }
    let found = |at: usize| match (tokens.language, tokens.text(at)) {
        (Language::Ruby, _) => ruby(tokens, at),
        _ if tokens.kind(at) != Kind::Word => None,
        (Language::Go, "func") => go(tokens, at),
        (Language::Rust, "fn") | (Language::Kotlin, "fun") | (Language::Php, "function") => {
            declared(tokens, at)
        }
        (Language::Rust, "macro_rules") => Some(helper(at + 2, tokens.inside(at + 3))),
        (Language::Java, _) => method(tokens, at),
        (Language::JavaScript, _) => test_call(tokens, at)
            .or_else(|| method(tokens, at))
            .or_else(|| assigned(tokens, at)),
        (Language::Php | Language::Kotlin, _) => test_call(tokens, at),
        _ => None,
    };
    (0..tokens.len()).filter_map(found).collect()
}

fn helper(name: usize, body: Range<usize>) -> Function {
    Function {
        name,
        head: name..name,
        body,
        is_test: false,
    }
}

/// Decorators that make a function something other than a test, whatever its name.
fn is_registered(decorators: &str) -> bool {
    let mut names = decorators
        .lines()
        .filter_map(|line| line.trim().strip_prefix('@')?.split('(').next());
    names.any(|name| {
        ["fixture", "tool", "route", "command", "task", "property"]
            .iter()
            .any(|kind| name.ends_with(kind))
    })
}

fn python(tokens: &Tokens) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    // Each open `def` or `class`: its column, its function if it is one, and whether tests are collected in it.
    let mut open: Vec<(usize, Option<usize>, bool)> = Vec::new();
    let mut decorators = None;
    for at in tokens
        .top_level(0..tokens.len())
        .filter(|&at| tokens.starts_line(at) && tokens.before(at, 1) != "\\")
    {
        let column = tokens.column(at);
        while let Some((_, function, _)) = open.pop_if(|(indent, ..)| *indent >= column) {
            function
                .into_iter()
                .for_each(|index| functions[index].body.end = at);
        }
        let keyword = at + usize::from(tokens.text(at) == "async");
        let (name, collected) = (
            tokens.text(keyword + 1),
            open.last().is_none_or(|&(.., collected)| collected),
        );
        match tokens.text(keyword) {
            "@" => decorators = decorators.or(Some(at)),
            "class" => {
                let bases = if tokens.text(at + 2) == "(" {
                    tokens.slice(tokens.inside(at + 2))
                } else {
                    ""
                };
                open.push((
                    column,
                    None,
                    collected && (name.starts_with("Test") || bases.contains("Test")),
                ));
                decorators = None;
            }
            "def" => {
                let head = decorators.take().unwrap_or(at)..at;
                let colon = tokens
                    .top_level(keyword..tokens.len())
                    .take(64)
                    .find(|&next| tokens.text(next) == ":")
                    .unwrap_or(keyword);
                let is_test = collected
                    && name.starts_with("test")
                    && !is_registered(tokens.slice(head.clone()));
                open.push((column, Some(functions.len()), false));
                functions.push(Function {
                    name: keyword + 1,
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

/// The `{` that opens a body after a signature, unless the declaration ends first.
fn body_opener(tokens: &Tokens, from: usize) -> Option<usize> {
    let stop = |&at: &usize| {
        matches!(tokens.text(at), "{" | ";" | "=" | "}" | "fun")
            && !matches!(tokens.before(at, 1), "interface" | "struct")
    };
    tokens.top_level(from..tokens.len()).take(64).find(stop)
}

/// What stands between the previous declaration and this one.
fn head_before(tokens: &Tokens, at: usize) -> Range<usize> {
    let mut start = at;
    while start > 0
        && at - start < 2000
        && !matches!(tokens.before(start, 1), ";" | "{" | "}" | "fun")
    {
        start = tokens.partner(start - 1).min(start - 1);
    }
    start..at
}

fn is_annotated_test(tokens: &Tokens, head: &Range<usize>) -> bool {
    let is_annotation = |at: usize| {
        matches!(tokens.before(at, 1), "@" | "[")
            || tokens.is_member(at) && tokens.text(at + 1) != "::"
    };
    head.clone()
        .any(|at| is_annotation(at) && TEST_ANNOTATIONS.has(tokens.text(at)))
}

fn go(tokens: &Tokens, at: usize) -> Option<Function> {
    let name = match tokens.text(at + 1) {
        "(" if tokens.starts_line(at) => tokens.after(at + 1),
        "(" if tokens.before(at, 1) == ":=" => {
            return Some(helper(
                at.checked_sub(2)?,
                tokens.inside(body_opener(tokens, at)?),
            ));
        }
        _ => at + 1,
    };
    let is_test = tokens
        .text(name)
        .strip_prefix("Test")
        .is_some_and(|rest| rest != "Main" && !rest.starts_with(char::is_lowercase));
    let body = tokens.inside(body_opener(tokens, name)?);
    (tokens.kind(name) == Kind::Word).then_some(Function {
        is_test,
        ..helper(name, body)
    })
}

/// A function that a keyword introduces.
fn declared(tokens: &Tokens, at: usize) -> Option<Function> {
    let name = match tokens.language {
        Language::Kotlin => tokens
            .top_level(at..at + 24)
            .find(|&next| tokens.text(next + 1) == "(")?,
        _ => at + 1,
    };
    let opener =
        body_opener(tokens, name).filter(|_| tokens.kind(name) == Kind::Word && name > at)?;
    let body = match tokens.text(opener) {
        "{" => tokens.inside(opener),
        "=" if tokens.language == Language::Kotlin => opener + 1..tokens.statement_end(opener + 1),
        // `impl Iterator<Item = T>` and the like.
        "=" => tokens.inside(
            tokens
                .top_level(opener..tokens.len())
                .take(64)
                .find(|&next| tokens.text(next) == "{")?,
        ),
        _ => return None,
    };
    let head = head_before(tokens, at);
    let is_php_test = || {
        let doc_comment = tokens
            .source
            .get(tokens.offset(head.start.saturating_sub(1))..tokens.offset(at))
            .unwrap_or("");
        doc_comment.contains("@test")
            || tokens.text(name).starts_with("test") && tokens.before(at, 1) == "public"
    };
    let is_test =
        is_annotated_test(tokens, &head) || tokens.language == Language::Php && is_php_test();
    Some(Function {
        name,
        head,
        body,
        is_test,
    })
}

/// `name(...) {`, perhaps with a return type or `throws` between.
fn method(tokens: &Tokens, at: usize) -> Option<Function> {
    let parameters = match tokens.text(at + 1) {
        "(" => at + 1,
        "<" if tokens.before(at, 1) == "function" => tokens
            .top_level(at..at + 64)
            .find(|&next| tokens.text(next) == "(")?,
        _ => return None,
    };
    let after = tokens.after(parameters);
    if !matches!(tokens.text(after), "{" | "throws" | ":")
        || NOT_FUNCTIONS.has(tokens.text(at))
        || listed("new . ? case @", tokens.before(at, 1))
    {
        return None;
    }
    let is_body = |&next: &usize| {
        tokens.text(next) == "{" && !matches!(tokens.before(next, 1), ":" | "<" | "|" | "&" | ",")
            || tokens.text(next) == ";"
    };
    let opener = tokens
        .top_level(after..tokens.len())
        .take(48)
        .find(is_body)
        .filter(|&next| tokens.text(next) == "{")?;
    let head = if tokens.language == Language::Java {
        head_before(tokens, at)
    } else {
        at..at
    };
    Some(Function {
        name: at,
        is_test: is_annotated_test(tokens, &head),
        head,
        body: tokens.inside(opener),
    })
}

/// `const name = () => ...` and `name: () => ...`.
fn assigned(tokens: &Tokens, at: usize) -> Option<Function> {
    let is_declared = matches!(tokens.before(at, 1), "const" | "let" | "var");
    let value = match tokens.text(at + 1) {
        ":" if is_declared => {
            tokens
                .top_level(at..at + 32)
                .find(|&next| tokens.text(next) == "=")?
                + 1
        }
        "=" | ":" => at + 2,
        _ => return None,
    };
    let start = value + usize::from(tokens.text(value) == "async");
    let is_function = matches!(tokens.text(start), "function" | "<")
        || tokens.text(tokens.after(start)) == "=>"
        || tokens.text(start) == "(" && tokens.text(tokens.after(start)) == ":";
    if !is_function {
        return None;
    }
    let statement_end = tokens.statement_end(value);
    let end = tokens
        .top_level(value..statement_end)
        .find(|&next| tokens.text(next) == "," && !is_declared || tokens.kind(next) == Kind::Close);
    Some(helper(at, value..end.unwrap_or(statement_end)))
}

/// `it("does", () => ...)` with any modifiers, Pest's `test(...)` and Kotest's `test("does") { ... }`.
fn test_call(tokens: &Tokens, at: usize) -> Option<Function> {
    if !matches!(tokens.text(at + 1), "(" | ".")
        || !TEST_CALLS.has(tokens.text(at))
        || tokens.is_member(at) && tokens.before(at, 2) != "Deno"
    {
        return None;
    }
    let mut next = at + 1;
    while tokens.text(next) == "." && listed(TEST_MODIFIERS, tokens.text(next + 1)) {
        next += 2;
        if tokens.kind(next) == Kind::Text
            || tokens.text(next) == "(" && matches!(tokens.text(tokens.after(next)), "(" | ".")
        {
            next = tokens.after(next);
        }
    }
    if tokens.text(next) != "(" || tokens.kind(next + 1) != Kind::Text {
        return None;
    }
    let body = match tokens.language {
        Language::Kotlin => Some(tokens.after(next))
            .filter(|&opener| tokens.text(opener) == "{")
            .map(|opener| tokens.inside(opener))?,
        language => {
            // Options may stand before or after the callback.
            let arguments = tokens.split(tokens.inside(next), &[","]);
            let is_callback = |argument: &&Range<usize>| {
                tokens.kind(argument.start) == Kind::Word || tokens.text(argument.start) == "("
            };
            let callback = arguments
                .iter()
                .skip(1)
                .filter(is_callback)
                .max_by_key(|argument| argument.len())?;
            // Pest chains expectations after the closure.
            callback.start..if language == Language::Php {
                tokens.statement_end(tokens.after(next))
            } else {
                callback.end
            }
        }
    };
    Some(Function {
        name: next + 1,
        head: at..next,
        body,
        is_test: true,
    })
}

fn ruby(tokens: &Tokens, at: usize) -> Option<Function> {
    if tokens.text(at) == "def" && tokens.kind(at) == Kind::Open {
        let name = at + if tokens.text(at + 2) == "." { 3 } else { 1 };
        let is_test = name == at + 1
            && tokens.text(name).starts_with("test_")
            && tokens.starts_line(name + 1);
        return Some(Function {
            is_test,
            ..helper(name, name + 1..tokens.partner(at).max(name + 1))
        });
    } else if !tokens.starts_line(at) || !TEST_CALLS.has(tokens.text(at)) {
        return None;
    }
    let opener = tokens
        .top_level(at + 1..tokens.statement_end(at + 1))
        .find(|&next| tokens.text(next) == "do" || tokens.text(next) == "{" && next == at + 1)?;
    let name = (at + 1..opener)
        .find(|&next| tokens.kind(next) == Kind::Text)
        .unwrap_or(at);
    Some(Function {
        name,
        head: at..opener,
        body: tokens.inside(opener),
        is_test: true,
    })
}

/// Where a Rust source file's own tests begin.
pub fn rust_tests_start(text: &str) -> Option<usize> {
    let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    ["#[cfg(test)]", "#[cfg(all(test", "#[test]"]
        .iter()
        .filter_map(|mark| memchr::memmem::find_iter(text.as_bytes(), mark).find(starts_line))
        .min()
}
