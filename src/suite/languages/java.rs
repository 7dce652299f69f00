//! Java: JUnit, TestNG, AssertJ and Mockito.

use crate::parse::source::{Kind, Span, Syntax, Tokens};
use crate::suite::language::{Dialect, Language, Reach};
use crate::suite::outline::{at_each_word, method};
use crate::suite::planting::Planting;
use crate::suite::vocabulary::Matcher;

pub static LANGUAGE: Language = Language {
    name: "Java",
    extensions: &["java"],
    syntax: &Syntax {
        triple_quotes: true,
        ..Syntax::C_LIKE
    },
    functions: |tokens| at_each_word(tokens, |at| Some(method(tokens, at)?.annotated(tokens, at))),
    checks: Dialect {
        has_leading_argument: leads_with_message,
        argument_separators: &[",", ":"],
        assert_is_keyword: true,
        tests_own_equality: true,
        ..Dialect::USUAL
    },
    reach: Reach {
        sees_neighbours: true,
        has_implicit_self: true,
    },
    planting: Some(Planting {
        runners: &["mvn", "mvnw", "gradle", "gradlew"],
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

/// JUnit 4 takes the message first.
pub fn leads_with_message(tokens: &Tokens, arguments: &[Span], matcher: Matcher) -> bool {
    let values = if matcher == Matcher::Equal { 2 } else { 1 };
    arguments.len() > values && tokens.kind(arguments[0].start) == Kind::Text
}
