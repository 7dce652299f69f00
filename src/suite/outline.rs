//! The shapes of function and test that several languages share.

use crate::parse::names::Names;
use crate::parse::source::{Kind, Span, Tokens};

pub const TEST_CALLS: Names =
    Names::new(&["it", "test", "specify", "xit", "xtest", "fit", "scenario"]);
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
fn head_before(tokens: &Tokens, at: usize) -> Span {
    let ends_declaration =
        |start: usize| matches!(tokens.before(start, 1), ";" | "{" | "}" | "fun");
    let mut start = at;
    while start > at.saturating_sub(MAX_HEAD) && !ends_declaration(start) {
        start = tokens.partner(start - 1).min(start - 1);
    }
    start..at
}

fn is_annotated_test(tokens: &Tokens, head: &Span) -> bool {
    let ends_path = |at: usize| tokens.is_member(at) && tokens.text(at + 1) != "::";
    let is_annotation = |at: usize| matches!(tokens.before(at, 1), "@" | "[") || ends_path(at);
    head.clone()
        .any(|at| is_annotation(at) && TEST_ANNOTATIONS.has(tokens.text(at)))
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
    if tokens.is_member(at) && tokens.before(at, 2) != "Deno" {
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
