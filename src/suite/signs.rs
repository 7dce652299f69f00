//! Evidence that a test which checks little was meant to check more.
//!
//! That no check was found is no such evidence: the test may only watch for a crash, or check in a way not known here.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::check::{Check, Strength};
use super::conditions::is_literal;
use super::intent::{self, MEANT_AS_SMOKE};
use super::language::Code;
use super::outline::Function;
use super::promise::{may_promise_only_to_run, names_no_behaviour, owns_up};
use super::skips::comments_of;
use super::statements::{Assignment, block_of, last_call, last_statement, opens_block, statements};
use crate::parse::source::{Kind, Span};
use crate::parse::text::starts_with_any;
use crate::parse::words::{Words, has_word, spaced};

/// How many of a test's statements or checks are traced.
const MAX_STATEMENTS: usize = 20;
const SET_UP: &[&str] = &[
    "Rule",
    "Before",
    "BeforeEach",
    "beforeEach",
    "beforeAll",
    "before",
    "setUp",
    "SetUp",
    "setup",
    "RunWith",
    "RegisterExtension",
    "ExtendWith",
];
const USUAL_DECORATORS: &[&str] = &[
    "Test",
    "test",
    "tokio",
    "Fact",
    "TestMethod",
    "DisplayName",
    "pytest",
];
/// In a comment, these tell of a failure that the test is there to bring back.
static RECALLS_A_CRASH: Words = Words::new(&[
    "issue*",
    "bug*",
    "https",
    "http",
    "throw*",
    "raise*",
    "panic*",
    "crash*",
    "exception*",
    "hang*",
    "compile*",
    "just",
]);
static A_REPORT: Words = Words::new(&["issue*", "bug*", "crash*", "regression*"]);
static A_REMINDER: Words = Words::new(&["todo", "fixme", "tbd", "implement*", "later", "yet"]);
static ON_PURPOSE: Words = Words::new(&[
    "intentional*",
    "deliberate*",
    "trivial",
    "on purpose",
    "hook*",
    "before*",
    "setup",
    "set up",
]);
const ANY_ERROR: &[&str] = &[
    "Exception",
    "BaseException",
    "Throwable",
    "Error",
    "StandardError",
    "AssertionError",
];
const PRINTERS: &[&str] = &[
    "print", "println", "printf", "pprint", "puts", "pp", "dbg", "var_dump", "print_r",
];
/// Each with its receiver, since a logger under test has methods of the same names.
const PRINTING_METHODS: &[(&str, &str)] = &[
    ("console", "log"),
    ("out", "println"),
    ("out", "print"),
    ("out", "printf"),
    ("fmt", "Println"),
    ("fmt", "Printf"),
    ("t", "Log"),
    ("t", "Logf"),
    ("Console", "WriteLine"),
    ("IO", "inspect"),
    ("IO", "puts"),
    ("debug", "print"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// It runs no code.
    Placeholder,
    /// It holds a check or a comparison that has no effect.
    LostCheck,
    /// It catches the error that could have failed it.
    Swallows,
    Prints,
    /// It ends by putting a result into this variable.
    Drops(String),
    /// So much of the suite checks little that no test of it looks like a choice.
    WeakSuite,
}

impl Sign {
    /// A print or an unread result is as often left in a test that only watches for a crash.
    pub fn shows_a_slip(&self) -> bool {
        !matches!(self, Sign::Prints | Sign::Drops(_))
    }
}

pub struct Signs<'a> {
    code: &'a Code<'a>,
    /// The first real check of each sound test.
    sound_checks: &'a [Span],
    /// The names in those checks.
    checked: OnceCell<HashSet<&'a str>>,
    has_set_up: OnceCell<bool>,
    inherits: OnceCell<bool>,
    called_methods: OnceCell<HashSet<&'a str>>,
}

impl<'a> Signs<'a> {
    pub fn new(code: &'a Code<'a>, sound_checks: &'a [Span]) -> Signs<'a> {
        Signs {
            code,
            sound_checks,
            checked: OnceCell::new(),
            has_set_up: OnceCell::new(),
            inherits: OnceCell::new(),
            called_methods: OnceCell::new(),
        }
    }

    pub fn of(&self, test: &Function, strength: Strength, checks: &[Check]) -> Option<Sign> {
        match strength {
            Strength::Unfinished => Some(Sign::LostCheck),
            Strength::Nothing | Strength::Constant => self.of_unchecked(test, checks),
            _ => None,
        }
    }

    fn of_unchecked(&self, test: &Function, checks: &[Check]) -> Option<Sign> {
        let code = self.code;
        let block = block_of(code, test);
        let is_check = |statement: &Span| checks.iter().any(|check| statement.contains(&check.at));
        let is_idle = |statement: &Span| {
            let has_no_code = statement
                .clone()
                .all(|at| !code.is_word(at) || code.text(at) == "pass");
            has_no_code || is_check(statement) && !statement.clone().any(|at| opens_block(code, at))
        };
        let mut acts = statements(code, block.clone());
        acts.retain(|statement| !is_idle(statement));
        let name = code.unquoted(test.name);
        let Some(last) = last_statement(code, &acts) else {
            let is_meant = says_why_it_is_empty(code, test, checks)
                || self.called_methods().contains(name)
                || self.may_lean_on_set_up(test);
            return (!is_meant).then_some(Sign::Placeholder);
        };
        if may_watch_for_a_crash(code, test) {
            return None;
        } else if is_bare_comparison(code, &last) {
            return Some(Sign::LostCheck);
        } else if may_promise_only_to_run(name) {
            return None;
        }
        if let Some(catch) = final_catch(code, &block, &acts).filter(|_| checks.is_empty()) {
            // To let one kind of error pass is a choice, unless the test is there to see that error.
            let is_tolerant = names_one_error(code, catch) && !intent::is_named_for_a_failure(name);
            return (!is_tolerant).then_some(Sign::Swallows);
        }
        if last_call(code, &last).is_some_and(|call| prints(code, call)) {
            return Some(Sign::Prints);
        }
        let variable = self.dropped(&acts, &last, &block)?;
        Some(Sign::Drops(code.text(variable).to_owned()))
    }

    /// An empty test may be there to try a fixture, a decorator, or the set-up of a file that has no sound test.
    /// In a subclass it may also try the set-up that it inherits, or switch an inherited test off.
    fn may_lean_on_set_up(&self, test: &Function) -> bool {
        let code = self.code;
        let only_sets_up = || {
            self.sound_checks.is_empty()
                && *self
                    .has_set_up
                    .get_or_init(|| (0..code.len()).any(|at| is_set_up(code, at)))
        };
        takes_fixtures(code, test)
            || has_own_decorator(code, test)
            || only_sets_up()
            || self.inherits()
    }

    /// An empty method that other tests call is their stand-in, whatever its name.
    fn called_methods(&self) -> &HashSet<&'a str> {
        self.called_methods.get_or_init(|| {
            let code = self.code;
            let is_called = |&at: &usize| code.is_member(at) && code.text(at + 1) == "(";
            (0..code.len())
                .filter(is_called)
                .map(|at| code.text(at))
                .collect()
        })
    }

    fn inherits(&self) -> bool {
        *self.inherits.get_or_init(|| self.code.has_own_base())
    }

    /// A variable that gets a result and is never read: in the last statement, or under a name that other tests check.
    fn dropped(&self, acts: &[Span], last: &Span, block: &Span) -> Option<usize> {
        let code = self.code;
        let dropped_in = |statement: &Span| {
            let Assignment { variable, value } = Assignment::to_local(code, statement)?;
            let is_result = last_call(code, &value).is_some();
            let is_meant_for_a_check =
                statement == last || self.checked().contains(code.text(variable));
            let name = code.text(variable).trim_start_matches('$');
            let is_read = || has_word(code.slice(variable + 1..block.end), name);
            (is_result && is_meant_for_a_check && !is_read()).then_some(variable)
        };
        std::iter::once(last)
            .chain(acts.iter().rev().take(MAX_STATEMENTS))
            .find_map(dropped_in)
    }

    /// The names in the first real check of each other test.
    fn checked(&self) -> &HashSet<&'a str> {
        self.checked.get_or_init(|| {
            let tokens = self.sound_checks.iter().cloned().flatten();
            let words = tokens.filter(|&at| self.code.is_word(at));
            words.map(|at| self.code.text(at)).collect()
        })
    }
}

/// By its name, by a comment, or by a check such as `x == x`, which may try the type's own equality.
fn says_why_it_is_empty(code: &Code, test: &Function, checks: &[Check]) -> bool {
    let name = code.unquoted(test.name);
    let compares_with_itself = |check: &Check| {
        let first = check.subject.start;
        let is_variable = code.is_word(first)
            && code.text(first) != "not"
            && !is_literal(code, &(first..first + 1));
        check.strength == Strength::Constant && is_variable
    };
    let by_its_words = owns_up(name)
        || MEANT_AS_SMOKE.is_in(&spaced(name))
        || has_comment(code, test, &ON_PURPOSE)
        || has_comment(code, test, &MEANT_AS_SMOKE);
    by_its_words
        || match checks {
            [] => is_explained_in_words(code, test),
            _ => names_no_behaviour(name) || checks.iter().any(compares_with_itself),
        }
}

/// A hook, or an annotation that starts a program for the tests, as `@SpringBootTest` does.
fn is_set_up(code: &Code, at: usize) -> bool {
    let word = code.text(at);
    let is_annotation = code.before(at, 1) == "@" && word.starts_with(char::is_uppercase);
    is_annotation && word.len() > "Test".len() && word.ends_with("Test") || SET_UP.contains(&word)
}

fn has_own_decorator(code: &Code, test: &Function) -> bool {
    let is_decorator = |at: usize| code.is_word(at) && matches!(code.before(at, 1), "@" | "[");
    test.head
        .clone()
        .any(|at| is_decorator(at) && !USUAL_DECORATORS.contains(&code.text(at)))
}

fn takes_fixtures(code: &Code, test: &Function) -> bool {
    let is_own = |at: usize| !code.is_word(at) || code.text(at) == "self";
    code.text(test.name + 1) == "(" && !code.inside(test.name + 1).all(is_own)
}

/// In a compiled language a last expression may be the result that a framework checks.
fn is_bare_comparison(code: &Code, statement: &Span) -> bool {
    let mut parts = code.top_level(statement.clone()).map(|at| code.text(at));
    let first_operator = parts.find(|text| {
        matches!(
            *text,
            "==" | "===" | "=" | "=>" | "if" | "elif" | "while" | "return"
        )
    });
    matches!(first_operator, Some("==" | "===")) && !code.dialect().is_statically_typed
}

/// A comment says so or recalls one, or the test's input is named after a report.
fn may_watch_for_a_crash(code: &Code, test: &Function) -> bool {
    let names_a_report =
        |at: usize| code.kind(at) == Kind::Text && A_REPORT.is_in(&spaced(code.text(at)));
    has_comment(code, test, &RECALLS_A_CRASH)
        || has_comment(code, test, &MEANT_AS_SMOKE)
        || test.body.clone().any(names_a_report)
}

/// The comments in an empty test say why it is so, unless they are a reminder or code that was switched off.
fn is_explained_in_words(code: &Code, test: &Function) -> bool {
    let is_unfinished = |line: &&str| line.contains([';', '(', '=']) || A_REMINDER.is_in(line);
    let inside = &code.source[code.offset(test.name)..code.offset(test.body.end.max(test.name))];
    let comments: Vec<&str> = inside
        .lines()
        .filter(|line| starts_with_any(line.trim_start(), &["//", "/*"]))
        .collect();
    !comments.is_empty() && !comments.iter().any(is_unfinished)
}

fn has_comment(code: &Code, test: &Function, words: &Words) -> bool {
    comments_of(code, test).any(|line| words.is_in(line))
}

/// A `catch` further in, or further up, guards only a part such as the clean-up.
fn final_catch(code: &Code, block: &Span, acts: &[Span]) -> Option<usize> {
    let is_catch =
        |&at: &usize| matches!(code.text(at), "catch" | "except" | "rescue") && !code.is_member(at);
    let is_outermost =
        |at: usize| !code.starts_line(at) || code.column(at) <= code.column(block.start);
    let is_last = |at: usize| {
        acts.last().is_some_and(|act| at >= act.start) || code.indented_end(at) >= block.end
    };
    let last = code.top_level(block.clone()).filter(is_catch).last();
    last.filter(|&at| is_outermost(at) && is_last(at))
}

fn names_one_error(code: &Code, catch: usize) -> bool {
    let mut clause =
        (catch + 1..code.len()).take_while(|&at| !code.starts_line(at) && code.text(at) != "{");
    clause.any(|at| {
        code.text(at).starts_with(char::is_uppercase) && !ANY_ERROR.contains(&code.text(at))
    })
}

fn prints(code: &Code, call: usize) -> bool {
    match code.is_member(call) {
        true => PRINTING_METHODS.contains(&(code.before(call, 2), code.text(call))),
        false => PRINTERS.contains(&code.text(call)),
    }
}
