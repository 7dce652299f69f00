//! Java: JUnit, TestNG, AssertJ and Mockito.

use std::collections::HashSet;

use crate::commands::tools::testing;
use crate::parse::source::{Kind, Span, Syntax, Tokens};
use crate::suite::check::{Check, Strength};
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{
    Function, MAX_SIGNATURE, at_each_word, first_class, head_before, is_annotated_test, method,
};
use crate::suite::planting::Planting;
use crate::suite::skips::{Skip, ignored_classes, marked};
use crate::suite::vocabulary::Matcher;

pub static LANGUAGE: Language = Language {
    name: "Java",
    extensions: &["java"],
    runners: testing::JVM,
    syntax: &Syntax {
        triple_quotes: true,
        ..Syntax::C_LIKE
    },
    functions,
    skip,
    groups: ignored_classes,
    checks: Dialect {
        has_leading_argument: leads_with_message,
        argument_separators: &[",", ":"],
        assert_is_keyword: true,
        own,
        is_statically_typed: true,
        chains_need_a_matcher: true,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    planting: Some(Planting {
        return_type: |tokens, function| Some(tokens.before(function.name, 1).to_owned()),
        value_of: |returned| match returned {
            "void" => Some(""),
            "boolean" => Some("false"),
            "int" | "long" => Some("0"),
            "String" => Some("\"\""),
            _ => None,
        },
        ..Planting::USUAL
    }),
    ..Language::USUAL
};

fn functions(tokens: &Tokens) -> Vec<Function> {
    let mut methods = at_each_word(tokens, |at| Some(method(tokens, at)?.annotated(tokens, at)));
    let extends_a_test_class =
        |at: usize| tokens.text(at) == "extends" && tokens.text(at + 1).contains("Test");
    let is_public = |name: usize| tokens.reads(name.saturating_sub(2), &["public", "void"]);
    mark_tests_by_name(tokens, &mut methods, extends_a_test_class, is_public);
    if let Some(members) = members_of_a_test_class(tokens) {
        for method in &mut methods {
            let is_plain = !tokens.has_any(method.head.clone(), &["@"]);
            method.is_test |= is_plain && is_public(method.name) && members.contains(&method.name);
        }
    }
    methods
}

/// Under TestNG, `@Test` on a class makes tests of its public methods. These are the tokens straight inside it.
fn members_of_a_test_class(tokens: &Tokens) -> Option<HashSet<usize>> {
    let keyword =
        first_class(tokens).filter(|&at| is_annotated_test(tokens, &head_before(tokens, at)))?;
    let body = tokens.inside(tokens.find(keyword, MAX_SIGNATURE, &["{"])?);
    Some(tokens.top_level(body).collect())
}

/// JUnit 3 has no annotations, and finds the tests of a subclass of `TestCase` by their names.
pub fn mark_tests_by_name(
    tokens: &Tokens,
    methods: &mut [Function],
    extends_a_test_class: impl Fn(usize) -> bool,
    is_public: impl Fn(usize) -> bool,
) {
    if methods.iter().any(|method| method.is_test) || !(0..tokens.len()).any(extends_a_test_class) {
        return;
    }
    for Function { name, is_test, .. } in methods {
        *is_test = tokens.unquoted(*name).starts_with("test")
            && is_public(*name)
            && tokens.inside(*name + 1).is_empty();
    }
}

/// TestNG switches a test off by an argument, beside which a description may say why.
pub fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    let is_off = |&at: &usize| {
        tokens.reads(at, &["enabled", "=", "false"])
            && tokens.has_any(test.head.start..at, &["Test"])
    };
    marked(tokens, test).or_else(|| {
        Some(Skip {
            at: test.head.clone().find(is_off)?,
            has_reason: tokens.has_any(test.head.clone(), &["description"]),
        })
    })
}

/// JUnit 4 takes the message first.
pub fn leads_with_message(tokens: &Tokens, arguments: &[Span], matcher: Matcher) -> bool {
    let values = if matcher == Matcher::Equal { 2 } else { 1 };
    arguments.len() > values && tokens.kind(arguments[0].start) == Kind::Text
}

/// AssertJ's `then(x).is...`, and a project's own `SomethingAssert`.
pub fn own(code: &Code, at: usize) -> Option<Check> {
    let is_check = match code.text(at) {
        "then" => !code.is_member(at) && code.is_member(code.after(at + 1) + 1),
        "Assert" => false,
        name => name.ends_with("Assert") && matches!(code.text(at + 1), "(" | "."),
    };
    is_check.then(|| Check::plain(Strength::Real, at))
}
