//! What the names of test frameworks mean. Matchers are written in lower case, without `_` or their
//! `assert`, `to`, `be` or `is` prefix, so one entry serves `assertNotNull`, `isNotNull` and `not.toBeNull`.

use super::check::Shallow;
use crate::parse::names::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matcher {
    /// Its subject is a condition that must hold.
    True,
    False,
    Equal,
    Greater,
    AtLeast,
    Null,
    Empty,
    /// Rails' `assert_response` and Laravel's `assertStatus`.
    Status,
    Shallow(Shallow),
    /// It can fail, but says nothing about a value.
    NoError,
    Other,
}

static MATCHERS: [(Matcher, Names); 13] = [
    (Matcher::True, Names::new(&["true", "truthy"])),
    (Matcher::False, Names::new(&["false", "falsy", "falsey"])),
    (
        Matcher::Equal,
        Names::new(&[
            "equal",
            "equals",
            "eq",
            "eql",
            "equalto",
            "strictequal",
            "deepequal",
            "deepstrictequal",
            "same",
            "equalvalues",
            "exactly",
        ]),
    ),
    (
        Matcher::Greater,
        Names::new(&["greaterthan", "greater", "gt", "above"]),
    ),
    (
        Matcher::AtLeast,
        Names::new(&[
            "greaterthanorequal",
            "greaterthanorequalto",
            "greaterequal",
            "greaterorequal",
            "gte",
            "least",
        ]),
    ),
    (
        Matcher::Null,
        Names::new(&["null", "nil", "none", "undefined", "nullvalue"]),
    ),
    (Matcher::Empty, Names::new(&["empty", "blank"])),
    (
        Matcher::Status,
        Names::new(&["response", "status", "statuscode", "httpstatus"]),
    ),
    (
        Matcher::Shallow(Shallow::NotNull),
        Names::new(&["defined", "present", "exist", "nonnull"]),
    ),
    (
        Matcher::Shallow(Shallow::Type),
        Names::new(&[
            "instance",
            "instanceof",
            "kindof",
            "typeof",
            "type",
            "a",
            "an",
            "array",
            "string",
            "int",
            "bool",
            "object",
            "callable",
            "function",
        ]),
    ),
    (
        Matcher::Shallow(Shallow::Status),
        Names::new(&["successful", "success", "created", "is2xxsuccessful"]),
    ),
    (
        Matcher::Shallow(Shallow::NonEmpty),
        Names::new(&["nonempty"]),
    ),
    (
        Matcher::NoError,
        Names::new(&[
            "noerror",
            "noerr",
            "nothingraised",
            "doesnotthrow",
            "iferror",
        ]),
    ),
];
const PREFIXES: [&str; 11] = [
    "debugassert",
    "propassert",
    "assert",
    "refute",
    "should",
    "must",
    "to",
    "have",
    "are",
    "be",
    "is",
];

/// Methods of Go's testify and of the `t` of ava, tap and node:test.
pub const CHECK_METHODS: Names = Names::new(&[
    "Equal",
    "NotEqual",
    "EqualValues",
    "Exactly",
    "True",
    "False",
    "Nil",
    "NotNil",
    "NoError",
    "Error",
    "EqualError",
    "ErrorIs",
    "ErrorAs",
    "ErrorContains",
    "Empty",
    "NotEmpty",
    "Len",
    "Contains",
    "NotContains",
    "ElementsMatch",
    "Greater",
    "GreaterOrEqual",
    "Less",
    "IsType",
    "Panics",
    "NotPanics",
    "Zero",
    "NotZero",
    "JSONEq",
    "InDelta",
    "Regexp",
    "Eventually",
    "is",
    "not",
    "equal",
    "notEqual",
    "deepEqual",
    "strictEqual",
    "same",
    "ok",
    "notOk",
    "true",
    "false",
    "truthy",
    "falsy",
    "throws",
    "throwsAsync",
    "notThrows",
    "rejects",
    "match",
    "like",
    "regex",
    "snapshot",
    "pass",
]);
pub const CHECK_RECEIVERS: Names = Names::new(&[
    "assert", "require", "t", "s", "suite", "is", "r", "a", "req", "must", "c", "qt", "tap",
]);
/// Words that fail a test, or wait for something and fail without it.
pub const RAISERS: Names = Names::new(&[
    "throw",
    "raise",
    "panic",
    "unreachable",
    "fail",
    "flunk",
    "raises",
    "warns",
    "deprecated_call",
    "compile_fail",
    "throws",
    "toThrow",
    "reject",
    "snapshot",
    "EXPECT",
    "Eventually",
    "Consistently",
    "satisfies",
    "fatalError",
    "await_until",
    "untilAsserted",
    "raise_for_status",
    "check_call",
    "check_output",
]);
/// Starts of names that check something, whoever defines them.
pub const CHECK_PREFIXES: [&str; 22] = [
    "setExpected",
    "verify",
    "Verify",
    "coVerify",
    "expect",
    "Expect",
    "andExpect",
    "should",
    "must_",
    "wont_",
    "getBy",
    "getAllBy",
    "findByT",
    "findByR",
    "findByL",
    "findAllByT",
    "waitFor",
    "wait_for",
    "Assert",
    "Require",
    "Golden",
    "_assert",
];
pub const EXPECTED_FAILURES: Names = Names::new(&["unwrap_err", "expect_err"]);
/// In a test's decorators or attributes, these stand for a check.
pub const CHECKING_MARKS: Names = Names::new(&[
    "should_panic",
    "expected",
    "expectedExceptions",
    "xfail",
    "expectedFailure",
    "raises",
    "fail",
    "fails",
    "failing",
    "DoesNotPerformAssertions",
    "ExpectedException",
    "ExpectedResult",
    "Override",
    "override",
    "benchmark",
]);

/// Base classes that bring assertions by name only, so that an unknown method of theirs hides no check.
pub const FRAMEWORK_BASES: &[&str] = &[
    "TestCase",
    "IsolatedAsyncioTestCase",
    "SimpleTestCase",
    "TransactionTestCase",
    "APITestCase",
    "IntegrationTest",
    "Test",
    "object",
    "XCTestCase",
    "FunSuite",
    "AnyFunSuite",
    "AnyFlatSpec",
    "AnyWordSpec",
    "StringSpec",
    "FunSpec",
    "IDisposable",
    "IClassFixture",
    "IAsyncLifetime",
];

pub const TYPE_TESTS: Names = Names::new(&[
    "isinstance",
    "issubclass",
    "callable",
    "typeof",
    "instanceof",
    "isArray",
    "is_a?",
    "kind_of?",
    "instance_of?",
    "is_array",
    "is_string",
    "is_binary",
    "is_list",
    "is_map",
    "is_integer",
]);
pub const SIZES: Names = Names::new(&["len", "length", "size", "count", "Len", "Count", "Length"]);
pub const NULLS: Names = Names::new(&["None", "null", "nil", "undefined", "NULL", "nullptr"]);
/// Not 204, which has no body to check.
pub const SUCCESS_CODES: Names = Names::new(&[
    "200",
    "201",
    "202",
    "OK",
    "StatusOK",
    "StatusCreated",
    "StatusAccepted",
    "CREATED",
    "HTTP_OK",
    "HTTP_200_OK",
    "HTTP_201_CREATED",
    "success",
    "ok",
    "created",
]);
/// Links of a chain that only read well.
pub const FILLER_LINKS: Names = Names::new(&[
    "to",
    "be",
    "been",
    "is",
    "that",
    "which",
    "and",
    "has",
    "have",
    "with",
    "at",
    "deep",
    "resolves",
    "rejects",
    "as",
    "describedAs",
    "withFailMessage",
    "soft",
    "And",
]);

/// What a matcher's name means, and whether it is negated.
pub fn matcher(name: &str) -> (Matcher, bool) {
    let lower: String = name
        .chars()
        .filter(|c| c.is_ascii_alphanumeric())
        .map(|c| c.to_ascii_lowercase())
        .collect();
    // No framework pairs the two words: `assert_to_string` is a project's own helper about a conversion.
    if lower.starts_with("assertto") {
        return (Matcher::Other, false);
    }
    let (mut rest, mut negated) = (lower.as_str(), lower.starts_with("refute"));
    loop {
        if let Some(&(found, _)) = MATCHERS.iter().find(|(_, names)| names.has(rest)) {
            return (found, negated);
        } else if let Some(after) = rest.strip_prefix("not") {
            (rest, negated) = (after, !negated);
        } else if let Some(after) = PREFIXES.iter().find_map(|prefix| rest.strip_prefix(prefix)) {
            rest = after;
        } else {
            let bare = match rest {
                "" if lower.contains("assert") || lower == "refute" => Matcher::True,
                "" => Matcher::Equal,
                "ok" => Matcher::True,
                "ne" => return (Matcher::Equal, true),
                _ => Matcher::Other,
            };
            return (bare, negated);
        }
    }
}
