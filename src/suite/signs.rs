//! Evidence that a test which checks little was meant to check more.
//!
//! That no check was found is no such evidence: the test may only watch for a crash, or check in a way not known here.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::check::{Check, Shallow, Strength};
use super::conditions::{is_literal, split_comparison};
use super::imports;
use super::intent::{self, MEANT_AS_SMOKE};
use super::language::Code;
use super::outline::Function;
use super::promise::{may_promise_only_to_run, owns_up, promises_more_than};
use super::skips::comments_of;
use super::statements::{Assignment, block_of, last_call, last_statement, opens_block, statements};
use super::vocabulary::{self, FRAMEWORK_BASES, Matcher, SIZES, TYPE_TESTS};
use crate::parse::source::{Kind, Span};
use crate::parse::text::{contains_any, starts_with_any};
use crate::parse::words::{Words, has_word, spaced};

/// How many of a test's statements or checks are traced.
const MAX_STATEMENTS: usize = 20;
static OBTAINS: Words = Words::new(&[
    "new",
    "^create",
    "^make",
    "^build",
    "^of",
    "^open",
    "^connect",
    "^get",
    "or null",
    "service",
    "bean",
    "instance",
    "resolve",
    "lookup",
    "^find",
    "^select",
    "^search",
    "^match",
    "^load",
    "^retrieve",
    "^try",
    "^getattr",
    "^import",
    "^require",
]);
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
    "SpringBootTest",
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
const UNUSED_MARKS: &[&str] = &[
    "UNUSED_VAR",
    "unused_var",
    "unused_local",
    "unused-var",
    "\"unused\"",
];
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
/// Any result is of one of these types, where a project's own class may be the very answer.
const PLAIN_TYPES: &[&str] = &[
    "str", "string", "binary", "bytes", "int", "integer", "float", "number", "bool", "boolean",
    "list", "array", "dict", "hash", "map", "object",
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
    /// Its name promises content that its shallow checks do not look at.
    Promises,
    /// So much of the suite checks little that no test of it looks like a choice.
    WeakSuite,
}

/// A sound test, up to the end of its first real check.
pub struct LeadUp {
    pub span: Span,
    /// Where that check's statement starts.
    pub check: usize,
}

pub struct Signs<'a> {
    code: &'a Code<'a>,
    lead_ups: &'a [LeadUp],
    /// The names in those checks.
    checked: OnceCell<HashSet<&'a str>>,
    /// The names up to and in the checks that expect a null.
    absent: OnceCell<HashSet<&'a str>>,
    has_set_up: OnceCell<bool>,
    inherits: OnceCell<bool>,
    expects_unused: OnceCell<bool>,
}

impl<'a> Signs<'a> {
    pub fn new(code: &'a Code<'a>, lead_ups: &'a [LeadUp]) -> Signs<'a> {
        Signs {
            code,
            lead_ups,
            checked: OnceCell::new(),
            expects_unused: OnceCell::new(),
            absent: OnceCell::new(),
            has_set_up: OnceCell::new(),
            inherits: OnceCell::new(),
        }
    }

    pub fn of(&self, test: &Function, strength: Strength, checks: &[Check]) -> Option<Sign> {
        match strength {
            Strength::Unfinished => Some(Sign::LostCheck),
            Strength::Nothing | Strength::Constant => self.of_unchecked(test, checks),
            Strength::Shallow(kind) => self
                .falls_short(test, kind, checks)
                .then_some(Sign::Promises),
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
            // `x == x` may be there to try the type's own equality.
            let compares_with_itself = |check: &Check| {
                let first = check.subject.start;
                let is_variable = code.is_word(first)
                    && code.text(first) != "not"
                    && !is_literal(code, &(first..first + 1));
                check.strength == Strength::Constant && is_variable
            };
            let is_meant = owns_up(name)
                || checks.iter().any(compares_with_itself)
                || MEANT_AS_SMOKE.is_in(&spaced(name))
                || has_comment(code, test, &ON_PURPOSE)
                || checks.is_empty() && is_explained_in_words(code, test)
                || self.may_lean_on_set_up(test);
            return (!is_meant).then_some(Sign::Placeholder);
        };
        if is_bare_comparison(code, &last) {
            return Some(Sign::LostCheck);
        }
        if may_promise_only_to_run(name) || may_watch_for_a_crash(code, test) {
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
        let variable = self
            .dropped(&acts, &last, &block)
            .filter(|_| !self.expects_unused_variables())?;
        Some(Sign::Drops(code.text(variable).to_owned()))
    }

    /// A file that switches that warning off is written for the compiler.
    fn expects_unused_variables(&self) -> bool {
        *self
            .expects_unused
            .get_or_init(|| contains_any(self.code.source, UNUSED_MARKS))
    }

    /// An empty test may be there to try a fixture, a decorator, or the set-up of a file that has no sound test.
    /// In a subclass it may also try the set-up that it inherits, or switch an inherited test off.
    fn may_lean_on_set_up(&self, test: &Function) -> bool {
        let code = self.code;
        let only_sets_up = || {
            self.lead_ups.is_empty()
                && *self
                    .has_set_up
                    .get_or_init(|| code.has_any(0..code.len(), SET_UP))
        };
        takes_fixtures(code, test)
            || has_own_decorator(code, test)
            || only_sets_up()
            || self.inherits()
    }

    fn inherits(&self) -> bool {
        *self.inherits.get_or_init(|| {
            let bases = imports::base_classes(self.code, self.code.language.bases);
            bases
                .iter()
                .any(|base| !FRAMEWORK_BASES.contains(&base.as_str()))
        })
    }

    /// A variable that gets a result and is never read: in the last statement, or under a name that other tests check.
    fn dropped(&self, acts: &[Span], last: &Span, block: &Span) -> Option<usize> {
        let code = self.code;
        let dropped_in = |statement: &Span| {
            let Assignment { variable, value } = Assignment::to_local(code, statement)?;
            let is_result = last_call(code, &value).is_some_and(|call| !only_obtains(code, call));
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
        self.checked
            .get_or_init(|| self.names_in(|lead_up| lead_up.check..lead_up.span.end))
    }

    fn names_in(&self, part: impl Fn(&LeadUp) -> Span) -> HashSet<&'a str> {
        let words = self
            .lead_ups
            .iter()
            .flat_map(part)
            .filter(|&at| self.code.is_word(at));
        words.map(|at| self.code.text(at)).collect()
    }

    fn falls_short(&self, test: &Function, kind: Shallow, checks: &[Check]) -> bool {
        let code = self.code;
        let is_plain = |check: &Check| {
            let mut statement = check.at..code.statement_end(check.at + 1);
            statement.any(|at| names_plain_type(code, at))
        };
        let mut of_types = checks
            .iter()
            .filter(|check| check.strength == Strength::Shallow(Shallow::Type));
        let name = code.unquoted(test.name);
        // A table of inputs with no expected values asks only whether each is accepted.
        let is_table_of_inputs =
            kind != Shallow::Status && takes_fixtures(code, test) && has_own_decorator(code, test);
        if !promises_more_than(name, kind)
            || !of_types.all(is_plain)
            || is_table_of_inputs
            || may_watch_for_a_crash(code, test)
        {
            return false;
        }
        kind == Shallow::Status
            || !checks
                .iter()
                .take(MAX_STATEMENTS)
                .any(|check| self.is_all_or_nothing(test, check))
    }

    /// Getting anything is the answer of a look-up, and of a call from which another test expects nothing.
    fn is_all_or_nothing(&self, test: &Function, check: &Check) -> bool {
        let code = self.code;
        let absent = self.absent.get_or_init(|| {
            self.names_in(|LeadUp { span, check }| {
                match (*check..span.end).any(|at| names_nothing(code, at)) {
                    true => span.clone(),
                    false => 0..0,
                }
            })
        });
        origin(code, test, check)
            .is_some_and(|call| only_obtains(code, call) || absent.contains(code.text(call)))
    }
}

/// `None`, `nil`, `assertNull` or `toBeUndefined`.
fn names_nothing(code: &Code, at: usize) -> bool {
    code.is_word(at) && vocabulary::matcher(code.text(at)) == (Matcher::Null, false)
}

/// The call whose whole result a check looks at, directly or through a variable.
fn origin(code: &Code, test: &Function, check: &Check) -> Option<usize> {
    let Span { start, mut end } = check.subject;
    // `x is not None` and `x != nil`.
    if let Some((left, ..)) = split_comparison(code, &check.subject) {
        end = left.end;
    }
    if end != start + 1 {
        return last_call(code, &(start..end))
            .filter(|&call| !TYPE_TESTS.has(code.text(call)) && !SIZES.has(code.text(call)));
    }
    let is_assigned = |&at: &usize| {
        code.text(at) == code.text(start)
            && matches!(code.text(at + 1), "=" | ":=" | ",")
            && !code.is_member(at)
    };
    let assigned = (test.body.start..start).rfind(is_assigned)?;
    last_call(code, &(assigned + 2..code.statement_end(assigned + 2)))
}

/// `str`, `'string'`, `Hash`, `assertIsArray` or `is_list`.
fn names_plain_type(code: &Code, at: usize) -> bool {
    let name = spaced(code.unquoted(at));
    let bare = name
        .rsplit_once("is ")
        .map_or(name.as_str(), |(_, rest)| rest);
    PLAIN_TYPES.contains(&bare)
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

/// Whether a call makes an object or looks one up, so that getting one at all may be the point.
fn only_obtains(code: &Code, call: usize) -> bool {
    let is_constructor = code.before(call, 1) == "new"
        || code.text(call).starts_with(char::is_uppercase) && !code.is_member(call);
    is_constructor || OBTAINS.is_in(&spaced(code.text(call)))
}
