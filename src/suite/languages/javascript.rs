//! JavaScript and TypeScript: Jest, Vitest, Mocha, node:test, ava and their kin.

use crate::commands::tools::testing;
use crate::parse::source::{Kind, Syntax, Tokens};
use crate::parse::words::{Words, spaced};
use crate::suite::check::{Check, Strength};
use crate::suite::checks::assertion;
use crate::suite::language::{Code, Dialect, InlineTests, Language};
use crate::suite::outline::{Function, at_each_word, method, test_with_callback};
use crate::suite::planting::Planting;
use crate::suite::skips::{self, Group, GroupState, Skip};
use crate::suite::wrappers::wrapped_test;

pub static LANGUAGE: Language = Language {
    name: "JavaScript",
    extensions: &["ts", "js", "tsx", "jsx", "mjs", "cjs", "mts", "cts"],
    runners: testing::JAVASCRIPT,
    syntax: &Syntax {
        regex_literals: true,
        interpolation: Some((b"`", b'$')),
        ..Syntax::C_LIKE
    },
    functions,
    inline_tests: Some(InlineTests {
        start: vitest_block,
        are_scattered: true,
        are_usual: false,
        block: |_| None,
    }),
    import_words: &["import"],
    checks: Dialect {
        own,
        chains_need_a_matcher: true,
        is_checked_elsewhere: is_type_level,
        ..Dialect::USUAL
    },
    skip,
    groups,
    planting: Some(Planting {
        forced: ["true", "false"],
        value_of: |returned| match returned {
            "boolean" => Some("false"),
            "number" => Some("0"),
            "string" => Some("\"\""),
            _ if returned.ends_with("[]") => Some("[]"),
            _ => Some(""),
        },
        ..Planting::USUAL
    }),
    loop_end: Some(|tokens, keyword| tokens.after(tokens.after(keyword + 1))),
    ..Language::USUAL
};

static ABOUT_TYPES: Words =
    Words::new(&["type", "types", "typed", "typing*", "infer*", "assignable"]);

fn vitest_block(text: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), b"if (import.meta.vitest")
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let strength = match code.text(at) {
        "assertType" | "expectTypeOf" | "expectType" => Strength::Real,
        // The test fails by timing out unless these are called.
        "done" | "resolve" if !code.is_member(at) && matches!(code.text(at + 1), "(" | ")") => {
            Strength::NoError
        }
        // The test fails unless so many checks are reached.
        "plan" if code.is_member(at) && code.kind(at + 2) == Kind::Number => Strength::NoError,
        // QUnit's and Node's, imported by name.
        "ok" | "notOk" if code.text(at + 1) == "(" && code.starts_statement(at) => {
            return Some(assertion(code, at, code.text(at)));
        }
        // A Cypress command fails when it finds nothing.
        "cy" if code.text(at + 1) == "." => Strength::NoError,
        _ => return None,
    };
    Some(Check::plain(strength, at))
}

fn is_type_level(tokens: &Tokens, test: &Function) -> bool {
    let is_named_so = || ABOUT_TYPES.is_in(&spaced(tokens.unquoted(test.name)));
    let states_a_type = |at: usize| match tokens.text(at) {
        "const" | "let" => tokens.text(at + 2) == ":" && is_named_so(),
        "interface" => tokens.is_word(at + 1),
        "type" => matches!(tokens.text(at + 2), "=" | "<"),
        _ => false,
    };

    tokens.slice(test.body.clone()).contains("@ts-expect-error")
        || test.body.clone().any(states_a_type)
}

fn functions(tokens: &Tokens) -> Vec<Function> {
    at_each_word(tokens, |at| {
        test_with_callback(tokens, at)
            .or_else(|| wrapped_test(tokens, at))
            .or_else(|| method(tokens, at))
            .or_else(|| assigned(tokens, at))
    })
}

/// `const name = () => ...` and `name: () => ...`.
fn assigned(tokens: &Tokens, at: usize) -> Option<Function> {
    let is_declared = || matches!(tokens.before(at, 1), "const" | "let" | "var");
    let value = match tokens.text(at + 1) {
        ":" if is_declared() => {
            tokens
                .top_level(at..at + 32)
                .find(|&next| tokens.text(next) == "=")?
                + 1
        }
        "=" | ":" => at + 2,
        _ => return None,
    };
    let start = value + usize::from(tokens.text(value) == "async");
    let opening = (tokens.text(start), tokens.text(tokens.after(start)));
    if !matches!(opening, ("function" | "<", _) | (_, "=>") | ("(", ":")) {
        return None;
    }
    let statement_end = tokens.statement_end(value);
    let comma = tokens
        .top_level(value..statement_end)
        .find(|&next| tokens.text(next) == "," && !is_declared());
    Some(Function::helper(at, value..comma.unwrap_or(statement_end)))
}

/// The arguments of `it.skip` are the test's own, and so no reason.
fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let Skip { at, has_reason } = skips::marked(tokens, test)?;
    // Jasmine's `xit(...).pend("why")`.
    let is_pended = tokens.reads(tokens.after(test.head.end), &[".", "pend"]);
    Some(Skip {
        at,
        has_reason: is_pended
            || skips::is_under_a_condition(tokens, test.head.start)
            || has_reason && tokens.text(at + 1) != "(",
    })
}

fn groups(tokens: &Tokens) -> Vec<Group> {
    let group = |at: usize| {
        let receiver = || {
            if tokens.is_member(at) {
                tokens.before(at, 2)
            } else {
                ""
            }
        };
        let on_group = || matches!(receiver(), "describe" | "suite" | "context");
        // With no callback after it, the text is a reason and not a name.
        let opens_a_test = |opener: usize| {
            tokens.text(opener) == "("
                && tokens.kind(opener + 1) == Kind::Text
                && tokens.text(opener + 2) != ")"
        };
        let is_named = || opens_a_test(at + 1);
        // `it.only.each(rows)("name", …)` declares a test, and `it.only.bind(it)` does not.
        let leads_to_a_test = || {
            let mut chain = tokens.top_level(at..tokens.statement_end(at));
            tokens.text(at + 1) == "." && chain.any(opens_a_test)
        };
        let state = match tokens.text(at) {
            "only" if !on_group() && !matches!(receiver(), "it" | "test") => return None,
            "only" if is_named() || leads_to_a_test() => GroupState::Focused,
            "fit" | "fdescribe" if is_named() && tokens.starts_line(at) => GroupState::Focused,
            "xdescribe" if is_named() => GroupState::Skipped(tokens.inside(at + 1)),
            "skip" if is_named() && on_group() => GroupState::Skipped(tokens.inside(at + 1)),
            _ => return None,
        };
        let state = match state {
            _ if !skips::is_under_a_condition(tokens, tokens.chain_start(at)) => state,
            GroupState::Skipped(span) => GroupState::SkippedWithReason(span),
            _ => return None,
        };
        Some(Group {
            at,
            name: at + 2,
            state,
        })
    };
    (0..tokens.len()).filter_map(group).collect()
}
