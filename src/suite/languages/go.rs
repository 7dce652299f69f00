//! Go: the `testing` package, testify and Ginkgo.

use crate::commands::tools::testing;
use crate::parse::names::Names;
use crate::parse::source::{Cursor, Kind, Lexed, Syntax, Tokens};
use crate::parse::text::head;
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::imports::MAX_IMPORT_BYTES;
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{Function, at_each_word, body_opener};
use crate::suite::planting::Planting;
use crate::suite::vocabulary::{CHECK_METHODS, CHECK_RECEIVERS};

pub static LANGUAGE: Language = Language {
    name: "Go",
    extensions: &["go"],
    runners: testing::GO,
    syntax: &SYNTAX,
    functions: |tokens| at_each_word(tokens, |at| function(tokens, at)),
    is_collected: |file| file.ends_with("_test.go"),
    checks: Dialect {
        own: |code, at| waiting(code, at).or_else(|| on_a_suite(code, at)),
        is_failure: Some(is_failure),
        is_statically_typed: true,
        chains_need_a_matcher: true,
        is_checked_elsewhere: |tokens, test| {
            test.body.clone().any(|at| tokens.reads(at, &["var", "_"])) || shadows(tokens, test)
        },
        has_leading_argument: |tokens, arguments, _| {
            arguments
                .first()
                .is_some_and(|first| is_handle(tokens.slice(first.clone())))
        },
        ..Dialect::USUAL
    },
    reach: Reach::Folder,
    planting: Some(Planting {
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
    match tokens.text(at) {
        "func" => {}
        "It" | "Specify" => return spec(tokens, at),
        _ => return None,
    }
    let name = match tokens.text(at + 1) {
        "(" if tokens.starts_line(at) => tokens.after(at + 1),
        "(" if tokens.before(at, 1) == ":=" => {
            let body = tokens.inside(body_opener(tokens, at)?);
            return Some(Function::helper(at.checked_sub(2)?, body));
        }
        _ => at + 1,
    };
    let body = tokens.inside(body_opener(tokens, name)?);
    let mut function = Function::helper(name, body);
    function.is_test = is_test(tokens, at, &function) && !is_subprocess(tokens, &function);
    tokens.is_word(name).then_some(function)
}

/// `func TestX(t *testing.T)`, or a method of a suite by such a name.
fn is_test(tokens: &Tokens, keyword: usize, function: &Function) -> bool {
    let rest = tokens.text(function.name).strip_prefix("Test");
    let parameters = tokens.inside(function.name + 1);
    let is_method = function.name > keyword + 1;
    let takes_handle =
        tokens.has_any(parameters.clone(), &["T"]) && !tokens.has_any(parameters.clone(), &[","]);
    let returns_nothing = parameters.end + 2 == function.body.start;
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        && returns_nothing
        && (takes_handle || is_method)
}

/// Another test starts it as a program, and sets the variable that it first looks for.
fn is_subprocess(tokens: &Tokens, function: &Function) -> bool {
    let is_guarded = tokens.reads(function.body.start, &["if", "os", ".", "Getenv"]);
    is_guarded
        && (tokens.has_any(function.body.clone(), &["Exit"])
            || tokens.text(function.name).contains("Helper"))
}

/// Ginkgo's `It("does", func() { ... })`.
fn spec(tokens: &Tokens, at: usize) -> Option<Function> {
    if tokens.text(at + 1) != "(" || tokens.kind(at + 2) != Kind::Text {
        return None;
    }
    let body = tokens
        .arguments(at + 1)
        .pop()
        .filter(|last| tokens.text(last.start) == "func")?;
    Some(Function::test(at + 2, at..at + 1, body))
}

fn is_failure(tokens: &Tokens, at: usize) -> bool {
    let name = tokens.text(at);
    if !FAILURES.has(name) || !tokens.is_member(at) {
        return false;
    }
    // An error's own `Error()` gives a value, where the handle's gives none.
    if name == "Error" && !tokens.starts_statement(tokens.chain_start(at)) {
        return false;
    }
    match tokens.before(at, 2) {
        "fmt" | "errors" | "xerrors" | "status" | "assert" | "require" => false,
        receiver => {
            is_handle(receiver) || matches!(name, "Fatal" | "Fatalf" | "Errorf" | "FailNow")
        }
    }
}

/// A receive that never comes fails the test by timing out.
fn waiting(code: &Code, at: usize) -> Option<Check> {
    (code.reads(at, &["<", "-"]) && code.starts_statement(at))
        .then(|| Check::plain(Strength::NoError, at))
}

/// A testify suite has the assertions as its methods, whatever its receiver is called.
fn on_a_suite(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    let is_check = code.is_member(at)
        && CHECK_METHODS.has(name)
        && !CHECK_RECEIVERS.has(code.before(at, 2))
        && code.before(at, 2).len() == 1
        && code.starts_statement(at - 2)
        && head(code.source, MAX_IMPORT_BYTES).contains("testify/suite");
    is_check.then(|| assertion(code, at, name))
}

/// `func (*quiet) TestLoud() {}` is how a suite leaves out a test of one that it embeds.
fn shadows(tokens: &Tokens, test: &Function) -> bool {
    let has_unnamed_receiver = tokens.reads(test.name.saturating_sub(4), &["(", "*"]);
    has_unnamed_receiver && test.body.is_empty()
}

/// The usual names of a `*testing.T`.
fn is_handle(name: &str) -> bool {
    matches!(name, "t" | "tb" | "b" | "tt" | "st" | "f")
}
