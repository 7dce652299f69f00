//! The shapes of function and test that several languages share.

use std::collections::HashMap;

use crate::parse::names::Names;
use crate::parse::source::{Kind, Span, Tokens};

pub const TEST_CALLS: Names = Names::new(&[
    "it", "test", "specify", "xit", "xtest", "xspecify", "fit", "scenario",
]);
const TEST_MODIFIERS: &[&str] = &[
    "only",
    "skip",
    "each",
    "concurrent",
    "skipIf",
    "runIf",
    "for",
    "sequential",
    "serial",
    "failing",
    "fails",
    "fixme",
    "if",
];
const TEST_ANNOTATIONS: Names = Names::new(&[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestTemplate",
    "TestMethod",
    "Fact",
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
/// How many top-level tokens a signature may have.
pub const MAX_SIGNATURE: usize = 64;
const MAX_HEAD: usize = 2000;

#[derive(Clone, Debug)]
pub struct Function {
    /// The token that names it: an identifier, or a test's description.
    pub name: usize,
    /// Decorators, attributes or modifiers.
    pub head: Span,
    pub body: Span,
    pub is_test: bool,
}

impl Function {
    pub fn helper(name: usize, body: Span) -> Function {
        Function {
            name,
            head: name..name,
            body,
            is_test: false,
        }
    }

    pub fn test(name: usize, head: Span, body: Span) -> Function {
        Function {
            name,
            head,
            body,
            is_test: true,
        }
    }

    /// With all that stands before the token `start`, where an annotation may make it a test.
    pub fn annotated(self, tokens: &Tokens, start: usize) -> Function {
        let head = head_before(tokens, start);
        Function {
            is_test: is_annotated_test(tokens, &head),
            head,
            ..self
        }
    }
}

/// What `found` makes of each word.
pub fn at_each_word(tokens: &Tokens, found: impl Fn(usize) -> Option<Function>) -> Vec<Function> {
    (0..tokens.len())
        .filter(|&at| tokens.is_word(at))
        .filter_map(found)
        .collect()
}

/// The `{` that opens a body after a signature, unless the declaration ends first.
pub fn body_opener(tokens: &Tokens, from: usize) -> Option<usize> {
    let stop = |&at: &usize| {
        matches!(tokens.text(at), "{" | ";" | "=" | "}" | "fun")
            && !matches!(tokens.before(at, 1), "interface" | "struct")
    };
    tokens
        .top_level(from..tokens.len())
        .take(MAX_SIGNATURE)
        .find(stop)
}

/// What stands between the previous declaration and this one.
pub fn head_before(tokens: &Tokens, at: usize) -> Span {
    let ends_declaration =
        |start: usize| matches!(tokens.before(start, 1), ";" | "{" | "}" | "fun");
    let mut start = at;
    while start > at.saturating_sub(MAX_HEAD) && !ends_declaration(start) {
        start = tokens.partner(start - 1).min(start - 1);
    }
    start..at
}

/// The keyword of the file's first class.
pub fn first_class(tokens: &Tokens) -> Option<usize> {
    (0..tokens.len()).find(|&at| tokens.text(at) == "class" && tokens.is_word(at + 1))
}

pub fn is_annotated_test(tokens: &Tokens, head: &Span) -> bool {
    let ends_path = |at: usize| tokens.is_member(at) && tokens.text(at + 1) != "::";
    let is_annotation = |at: usize| matches!(tokens.before(at, 1), "@" | "[") || ends_path(at);
    head.clone().any(|at| {
        is_annotation(at) && TEST_ANNOTATIONS.has(tokens.text(at))
            || is_wrapping_attribute(tokens, at)
    })
}

/// A macro of a project or a library that makes a test, such as `#[database_test]`.
pub fn is_wrapping_attribute(tokens: &Tokens, at: usize) -> bool {
    let opens_an_attribute =
        |start: usize| (tokens.before(start, 2), tokens.before(start, 1)) == ("#", "[");
    let is_last = tokens.text(at + 1) != "::";
    tokens.text(at).ends_with("_test") && is_last && opens_an_attribute(tokens.chain_start(at))
}

/// A function that the keyword before its name introduces, with a body in braces.
pub fn declared(tokens: &Tokens, keyword: usize) -> Option<Function> {
    let name = Some(keyword + 1).filter(|&name| tokens.is_word(name))?;
    let stop = body_opener(tokens, name)?;
    let opener = match tokens.text(stop) {
        "{" => stop,
        // `impl Iterator<Item = T>` and the like.
        "=" => tokens.find(stop, MAX_SIGNATURE, &["{"])?,
        _ => return None,
    };
    Some(Function::helper(name, tokens.inside(opener)).annotated(tokens, keyword))
}

/// `name(...) {`, perhaps with a return type or `throws` between.
pub fn method(tokens: &Tokens, at: usize) -> Option<Function> {
    let parameters = match tokens.text(at + 1) {
        "(" => at + 1,
        "<" if tokens.before(at, 1) == "function" => tokens
            .top_level(at..at + MAX_SIGNATURE)
            .find(|&next| tokens.text(next) == "(")?,
        _ => return None,
    };
    let after = tokens.after(parameters);
    if !matches!(tokens.text(after), "{" | "throws" | ":") {
        return None;
    }
    let is_used = matches!(tokens.before(at, 1), "new" | "." | "?" | "case" | "@");
    if is_used || NOT_FUNCTIONS.has(tokens.text(at)) {
        return None;
    }
    let ends_signature = |&next: &usize| match tokens.text(next) {
        // After these, a brace opens an object type.
        "{" => !matches!(tokens.before(next, 1), ":" | "<" | "|" | "&" | ","),
        text => text == ";",
    };
    let opener = tokens
        .top_level(after..tokens.len())
        .take(48)
        .find(ends_signature)?;
    (tokens.text(opener) == "{").then(|| Function::helper(at, tokens.inside(opener)))
}

/// The bracket before the description in `it("does", ...)`, after any modifiers.
pub fn test_call_opener(tokens: &Tokens, at: usize) -> Option<usize> {
    if !matches!(tokens.text(at + 1), "(" | ".") || !TEST_CALLS.has(tokens.text(at)) {
        return None;
    }
    if tokens.is_member(at) && !matches!(tokens.before(at, 2), "Deno" | "QUnit") {
        return None;
    }
    let mut next = at + 1;
    while tokens.text(next) == "." && TEST_MODIFIERS.contains(&tokens.text(next + 1)) {
        next += 2;
        let has_arguments =
            tokens.text(next) == "(" && matches!(tokens.text(tokens.after(next)), "(" | ".");
        if has_arguments || tokens.kind(next) == Kind::Text {
            next = tokens.after(next);
        }
    }
    (tokens.text(next) == "(" && tokens.kind(next + 1) == Kind::Text).then_some(next)
}

/// `it("does", () => ...)`. Options may stand before or after the callback.
pub fn test_with_callback(tokens: &Tokens, at: usize) -> Option<Function> {
    let opener = test_call_opener(tokens, at)?;
    let is_callback =
        |argument: &Span| tokens.is_word(argument.start) || tokens.text(argument.start) == "(";
    let callbacks = tokens
        .arguments(opener)
        .into_iter()
        .skip(1)
        .filter(is_callback);
    let callback = callbacks.max_by_key(|argument| argument.len())?;
    Some(Function::test(opener + 1, at..opener, callback))
}

/// The modifiers on a declaration's line and the `@` annotations above it, where no `;` ends what came before.
pub fn annotations_before(tokens: &Tokens, keyword: usize) -> Span {
    let line_start = |from: usize| {
        let mut at = from;
        while !tokens.starts_line(at)
            && !matches!(tokens.before(at, 1), "{" | ";" | "}")
            && from - at < MAX_HEAD
        {
            at = tokens.partner(at - 1).min(at - 1);
        }
        at
    };
    let mut start = line_start(keyword);
    while start > 0 && keyword - start < MAX_HEAD {
        let above = line_start(tokens.partner(start - 1).min(start - 1));
        if tokens.text(above) != "@"
            || tokens.has_any(above..start, &["{"]) && tokens.before(start, 1) != ")"
        {
            break;
        }
        start = above;
    }
    start..keyword
}

/// `it("does") { ... }`, whose first word is at `at`.
pub fn test_with_block(tokens: &Tokens, at: usize) -> Option<Function> {
    if tokens.is_member(at) || tokens.text(at + 1) != "(" || tokens.kind(at + 2) != Kind::Text {
        return None;
    }
    let block = Some(tokens.after(at + 1)).filter(|&next| tokens.text(next) == "{")?;
    Some(Function::test(at + 2, at..block, tokens.inside(block)))
}

/// `Type name(...) qualifiers { ... }` or `Type name(...) => value;`, in the languages that follow C.
pub fn typed_function(tokens: &Tokens, name: usize) -> Option<Function> {
    let parameters = match tokens.text(name + 1) {
        "(" => name + 1,
        "<" => tokens
            .find(name, 16, &["(", ";", "{", "="])
            .filter(|&at| tokens.reads(at - 1, &[">", "("]))?,
        _ => return None,
    };
    let before = tokens.before(name, 1);
    let follows_type = match tokens.kind(name.wrapping_sub(1)) {
        Kind::Word => !matches!(
            before,
            "new" | "return" | "await" | "else" | "throw" | "case" | "in" | "is"
        ),
        _ => matches!(before, ">" | "]" | "*" | "&" | "?" | "::" | "~" | ")"),
    };
    if !follows_type
        || NOT_FUNCTIONS.has(tokens.text(name)) && tokens.text(name) != "async"
        || matches!(tokens.text(name), "foreach" | "using" | "lock")
    {
        return None;
    }
    let after = tokens.after(parameters);
    let stops: &[&str] = match tokens.text(after) {
        // Constraints and initialisers have brackets of their own.
        "where" | ":" | "noexcept" | "->" => &["{", "=>", ";", ")", "}"],
        _ => &["{", "=>", ";", ")", "}", "=", ".", "("],
    };
    let opener = tokens.find(after, MAX_SIGNATURE, stops)?;
    let body = match tokens.text(opener) {
        "{" => tokens.inside(opener),
        "=>" => opener + 1..tokens.find(opener, 400, &[";", ")", "}"])?,
        _ => return None,
    };
    Some(Function::helper(name, body))
}

/// The names of the tests that a later `def` in the same indented block replaces.
pub fn redefined(tokens: &Tokens, functions: &[Function]) -> Vec<usize> {
    let tests = functions
        .iter()
        .filter(|function| function.is_test && tokens.before(function.name, 1) == "def")
        // In a template, the name goes on with a `{{blank}}`.
        .filter(|test| tokens.text(test.name + 1) != "{");
    let mut tests = tests.map(|test| test.name).peekable();
    // The open blocks, each with its indent and its tests by name.
    let mut blocks: Vec<(usize, HashMap<&str, usize>)> = Vec::new();
    let (mut replaced, mut bracket_end) = (Vec::new(), 0);
    for at in 0..tokens.len() {
        if at >= bracket_end && tokens.starts_line(at) {
            let indent = tokens.column(at);
            while blocks.pop_if(|(inner, _)| *inner > indent).is_some() {}
            if blocks.last().is_none_or(|&(outer, _)| outer < indent) {
                blocks.push((indent, HashMap::new()));
            }
        }
        if matches!(tokens.text(at), "(" | "[" | "{") {
            bracket_end = bracket_end.max(tokens.after(at));
        }
        if let (Some(name), Some((_, seen))) = (tests.next_if_eq(&at), blocks.last_mut()) {
            replaced.extend(seen.insert(tokens.text(name), name));
        }
    }
    replaced
}

/// Whether so many tests are listed, and so few are not, that the list is how a test comes to run.
pub fn are_listed_one_by_one(listed: usize, unlisted: usize) -> bool {
    const MIN_LISTED: usize = 5;
    const LISTED_PER_UNLISTED: usize = 4;
    listed >= MIN_LISTED.max(unlisted * LISTED_PER_UNLISTED)
}
