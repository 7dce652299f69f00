//! The names in a body that could run a helper.

use super::check::{Check, Strength};
use super::checks::check_at;
use super::language::Code;
use super::outline::Function;
use super::vocabulary::{self, Matcher};
use crate::parse::source::Kind;

/// The usual names of what a framework hands a test, with which it can be failed.
const HANDLES: &[&str] = &["t", "tb", "expect", "assert"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    None,
    /// `self`, `this` and their kin.
    Own,
    /// The first name of the chain that the call ends.
    Named(String),
    /// The name is not called here but passed along, perhaps to be called.
    Passed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub name: String,
    pub receiver: Receiver,
    /// Nothing takes its value, so it is made for what it does.
    pub is_statement: bool,
    /// It is handed the test's handle, is a function that the test was handed, or is given as the test's callback.
    pub may_fail_the_test: bool,
    /// It was read as a check, so its name tells nothing more.
    pub is_judged: bool,
}

impl Call {
    pub fn is_direct(&self) -> bool {
        matches!(self.receiver, Receiver::None | Receiver::Own)
    }

    /// The name that an import would have to bring in.
    pub fn root(&self) -> &str {
        match &self.receiver {
            Receiver::Named(name) => name,
            _ => &self.name,
        }
    }
}

pub fn calls(code: &Code, function: &Function) -> Vec<Call> {
    let words = function.body.clone().filter(|&at| code.is_word(at));
    let mut all: Vec<Call> = words.filter_map(|at| call(code, function, at)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn call(code: &Code, function: &Function, at: usize) -> Option<Call> {
    let next = code.text(at + 1);
    let stands_alone = code.starts_line(at + 1) && code.starts_statement(code.chain_start(at));
    let is_called = matches!(next, "(" | "!" | "{" | "<" | "[")
        || code.syntax.bare_calls
        || stands_alone
        || code.dialect().has_infix_checks && is_infix(code, at)
        || code.reads(at + 1, &["::", "<"]);
    let is_passed = matches!(next, "," | ")") || function.body.len() == 1;
    let check = (is_called || is_passed).then(|| check_at(code, at))?;
    if is_framework(code, at, check.as_ref()) {
        return None;
    }
    let start = code.chain_start(at);
    let receiver = match code.text(start) {
        _ if start == at && is_called => Receiver::None,
        _ if start == at => Receiver::Passed,
        "self" | "this" | "$this" | "static" | "cls" | "super" | "base" if at == start + 2 => {
            Receiver::Own
        }
        root => Receiver::Named(root.to_owned()),
    };
    let is_statement = is_called && code.starts_statement(start) && ends_chain(code, at);
    let is_handed_in = || is_statement && is_parameter_called(code, function, start, at);
    let is_the_whole_test =
        function.is_test && function.body.len() == 1 && code.before(at, 1) == ",";
    Some(Call {
        name: code.unquoted(at).to_owned(),
        receiver,
        is_statement,
        is_judged: check.is_some() || is_a_matcher_of_a_check(code, start, at),
        may_fail_the_test: next == "(" && gets_handle(code, at + 1)
            || is_handed_in()
            || is_the_whole_test,
    })
}

/// The `toEqual` of `expect(x).toEqual(y)`.
fn is_a_matcher_of_a_check(code: &Code, start: usize, at: usize) -> bool {
    code.text(start) == "expect"
        && check_at(code, start).is_some()
        && vocabulary::matcher(code.text(at)).0 != Matcher::Other
}

/// `total is 60`: a name between two values on one line.
fn is_infix(code: &Code, at: usize) -> bool {
    let is_an_operand = |at: usize| code.kind(at) != Kind::Mark;
    let is_within_a_line = !code.starts_line(at) && !code.starts_line(at + 1);
    at > 0
        && is_within_a_line
        && is_an_operand(at - 1)
        && is_an_operand(at + 1)
        && code.kind(at + 1) != Kind::Close
}

fn ends_chain(code: &Code, name: usize) -> bool {
    let end = match code.text(name + 1) {
        "(" | "{" => code.after(name + 1),
        "[" => return false,
        "::" | "<" => code
            .find(name, 24, &["(", ";"])
            .map_or(name + 1, |opener| code.after(opener)),
        _ => name + 1,
    };
    let is_awaited = code.text(end + 1) == "await";
    !matches!(code.text(end), "=" | ":=" | ":") && (!code.is_member(end + 1) || is_awaited)
}

fn gets_handle(code: &Code, opener: usize) -> bool {
    let is_handle =
        |at: usize| HANDLES.contains(&code.text(at)) && matches!(code.text(at + 1), "," | ")");
    code.top_level(code.inside(opener)).take(16).any(is_handle)
}

/// `check(x)` or `check.accept(x)`, where `check` is a parameter.
fn is_parameter_called(code: &Code, function: &Function, root: usize, name: usize) -> bool {
    let invokes = name == root && code.text(name + 1) == "("
        || matches!(code.text(name), "accept" | "invoke" | "Invoke" | "call");
    // A test that is a callback has its parameters at the start of its body.
    let first = function.body.start + usize::from(code.text(function.body.start) == "async");
    let opener = first + usize::from(code.text(first) == "function");
    let end = if code.text(opener) == "(" {
        code.partner(opener)
    } else {
        function.body.start
    };
    let signature = function.name + 1..end.min(root);
    invokes && code.has_any(signature, &[code.text(root)])
}

fn is_framework(code: &Code, at: usize, check: Option<&Check>) -> bool {
    let name = code.text(at);
    let opens_a_function =
        || code.text(at + 1) != "(" || matches!(code.text(code.after(at + 1)), "=>" | "{" | ":");
    match name {
        "func" | "function" | "if" | "for" | "return" | "assert" | "require" => return true,
        // In some languages it is a name like any other.
        "async" => return opens_a_function(),
        _ => {}
    }
    match check {
        // The project may have defined a whole check under that name.
        Some(check) if check.strength == Strength::Unfinished => false,

        Some(_) => name == "expect" || vocabulary::matcher(name).0 != Matcher::Other,
        None => false,
    }
}
