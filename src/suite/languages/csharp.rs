//! C#: xUnit, NUnit and MSTest, with FluentAssertions, Shouldly, Moq and NSubstitute.

use crate::commands::tools::testing;
use crate::parse::source::{Cursor, Lexed, Span, Syntax, Tokens, character, directive};
use crate::suite::check::{Check, Strength};
use crate::suite::checks::{assertion, links};
use crate::suite::conditions::matched;
use crate::suite::language::{Code, Dialect, Language, Reach};
use crate::suite::outline::{Function, at_each_word, head_before, typed_function};
use crate::suite::skips::{Skip, ignored_classes};
use crate::suite::vocabulary::matcher;

pub static LANGUAGE: Language = Language {
    name: "C#",
    extensions: &["cs"],
    runners: testing::DOTNET,
    syntax: &Syntax {
        at_mark: |cursor| {
            directive(cursor)
                .or_else(|| character(cursor))
                .or_else(|| string(cursor))
        },
        ..Syntax::C_LIKE
    },
    functions: |tokens| at_each_word(tokens, |at| method(tokens, at)),
    import_words: &["using"],
    skip,
    groups: ignored_classes,
    checks: Dialect {
        own,
        is_statically_typed: true,
        is_checked_elsewhere: returns_its_result,
        ..Dialect::USUAL
    },
    reach: Reach::Everywhere,
    ..Language::USUAL
};

/// How deep strings may nest in each other's holes.
const MAX_DEPTH: usize = 3;

/// The `$` of an interpolated string has been lexed as a word by now, and any `@` as a mark.
fn string(cursor: &Cursor) -> Option<Lexed> {
    if cursor.byte(cursor.at) != b'"' {
        return None;
    }
    let is_verbatim = prefix(cursor.source.as_bytes(), cursor.at).contains(&b'@');
    let raw = (!is_verbatim).then(|| raw_string(cursor)).flatten();
    raw.or_else(|| Some(cursor.literal(string_end(cursor.source.as_bytes(), cursor.at, 0))))
}

/// Three quotes or more open it, and as many close it.
fn raw_string(cursor: &Cursor) -> Option<Lexed> {
    let rest = &cursor.source[cursor.at..];
    let (quotes, body) = rest.split_at(rest.len() - rest.trim_start_matches('"').len());
    let end = || {
        body.find(quotes)
            .map(|length| cursor.at + length + 2 * quotes.len())
    };
    (quotes.len() >= 3).then(|| cursor.literal(end()))
}

fn prefix(bytes: &[u8], quote: usize) -> &[u8] {
    let marks = bytes[..quote]
        .iter()
        .rev()
        .take(2)
        .take_while(|byte| matches!(byte, b'$' | b'@'));
    &bytes[quote - marks.count()..quote]
}

fn string_end(bytes: &[u8], start: usize, depth: usize) -> Option<usize> {
    let prefix = prefix(bytes, start);
    let (is_verbatim, has_holes) = (
        prefix.contains(&b'@'),
        prefix.contains(&b'$') && depth < MAX_DEPTH,
    );
    let (mut at, mut in_hole) = (start + 1, false);
    loop {
        at += match (*bytes.get(at)?, bytes.get(at + 1)) {
            (b'"', _) if in_hole => string_end(bytes, at, depth + 1)? - at,
            (b'\'', Some(b'"')) if in_hole => 2,
            (b'"', Some(b'"')) if is_verbatim => 2,
            (b'"', _) => return Some(at + 1),
            (b'\\', _) if !is_verbatim => 2,
            (b'\n', _) if !is_verbatim && !in_hole => return None,
            (b'{', Some(b'{')) => 2,
            (brace @ (b'{' | b'}'), _) => {
                in_hole = has_holes && brace == b'{';
                1
            }
            _ => 1,
        };
    }
}

fn method(tokens: &Tokens, name: usize) -> Option<Function> {
    let function = typed_function(tokens, name)?;
    let head = head_before(tokens, name);
    let is_test = attributes(tokens, &head).any(|at| is_test_attribute(tokens.text(at)));
    Some(Function {
        head,
        is_test,
        ..function
    })
}

/// The names in the `[...]` before a declaration.
fn attributes<'a>(tokens: &'a Tokens, head: &Span) -> impl Iterator<Item = usize> + 'a {
    let lists = tokens
        .top_level(head.clone())
        .filter(|&at| tokens.text(at) == "[");
    lists
        .flat_map(|list| tokens.top_level(tokens.inside(list)))
        .filter(|&at| tokens.is_word(at))
}

fn is_test_attribute(name: &str) -> bool {
    matches!(name, "Test" | "TestCase" | "TestCaseSource")
        || ["Fact", "Theory", "TestMethod"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// xUnit's `Skip` is its own reason, so only `[Ignore]` can lack one.
fn skip(tokens: &Tokens, test: &Function) -> Option<Skip> {
    attributes(tokens, &test.head).find_map(|at| {
        let arguments = tokens.inside(at + 1);
        let has_arguments = tokens.text(at + 1) == "(" && !arguments.is_empty();
        match tokens.text(at) {
            "Ignore" => Some(Skip {
                at,
                has_reason: has_arguments,
            }),
            "Explicit" => Some(Skip {
                at,
                has_reason: true,
            }),
            name if is_test_attribute(name) && tokens.has_any(arguments, &["Skip"]) => Some(Skip {
                at,
                has_reason: true,
            }),
            _ => None,
        }
    })
}

fn own(code: &Code, at: usize) -> Option<Check> {
    let name = code.text(at);
    if !code.is_member(at) || !code.is_word(at) {
        // `using static` takes the class away from `Assert.That` and `Expect.That`.
        return code.reads(at, &["That", "("]).then(|| constraint(code, at));
    }
    let subject = || code.chain_start(at)..at - 1;
    match name {
        "Should" => Some(Check::of(
            links(code, &subject(), code.after(at + 1)),
            at,
            subject(),
        )),
        "That" if matches!(code.before(at, 2), "Assert" | "Expect") => Some(constraint(code, at)),
        "Pass" | "Inconclusive" if code.before(at, 2) == "Assert" => {
            Some(Check::plain(Strength::NoError, at))
        }
        _ if code.before(at, 2).ends_with("Assert") && code.text(at + 1) == "(" => {
            Some(assertion(code, at, &format!("assert{name}")))
        }
        _ if name.starts_with("Should") && code.text(at + 1) == "(" => {
            let (matcher, negated) = matcher(name);
            Some(Check::of(
                matched(code, matcher, negated, subject(), code.inside(at + 1)),
                at,
                subject(),
            ))
        }
        _ if code.before(at, 2).ends_with("Assert") || code.before(at, 2) == "Should" => {
            Some(Check::plain(Strength::Real, at))
        }
        "Received" | "ReceivedWithAnyArgs" | "DidNotReceive" | "DidNotReceiveWithAnyArgs" => {
            Some(Check::plain(Strength::Real, at))
        }
        _ if name.starts_with("Should") || name.starts_with("Must") => {
            Some(Check::plain(Strength::Real, at))
        }
        _ => None,
    }
}

/// NUnit's `Assert.That(value, Is.Not.Null)`.
fn constraint(code: &Code, at: usize) -> Check {
    match &code.arguments(at + 1)[..] {
        [subject, constraint, ..]
            if code.slice(constraint.clone()).starts_with("Is.Not.") && constraint.len() == 5 =>
        {
            let (matcher, _) = matcher(code.text(constraint.end - 1));
            Check::of(
                matched(code, matcher, true, subject.clone(), at..at),
                at,
                subject.clone(),
            )
        }
        _ => Check::plain(Strength::Real, at),
    }
}

/// NUnit compares what a test returns with its case's expected result.
fn returns_its_result(tokens: &Tokens, test: &Function) -> bool {
    !matches!(tokens.before(test.name, 1), "void" | "Task" | "ValueTask")
}
