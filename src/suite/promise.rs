//! What a test's name says that it proves.

use super::check::Shallow;
use crate::parse::words::{Words, has_word, spaced};

/// Verbs whose result is content, which can be wrong and still be there.
const PRODUCING: &[&str] = &[
    "parse",
    "convert",
    "serialize",
    "deserialize",
    "decode",
    "encode",
    "decrypt",
    "encrypt",
    "format",
    "render",
    "sign",
    "compute",
    "calculate",
    "extract",
    "transform",
    "translate",
    "merge",
    "sort",
    "filter",
    "normalize",
    "download",
    "preserve",
    "display",
    "show",
    "list",
    "return",
    "update",
    "replace",
    "round",
];
/// Verbs whose effect can be looked at afterwards.
const AFFECTING: &[&str] = &[
    "set",
    "add",
    "append",
    "remove",
    "delete",
    "clear",
    "reset",
    "save",
    "store",
    "persist",
    "write",
    "send",
    "emit",
    "log",
    "print",
    "call",
    "invoke",
    "notify",
    "trigger",
    "close",
    "cancel",
    "keep",
    "use",
    "apply",
    "override",
    "increment",
    "retry",
    "report",
    "give",
    "yield",
    "produce",
    "find",
    "count",
    "copy",
    "include",
    "enable",
    "disable",
    "change",
    "populate",
    "propagate",
];
const AUXILIARIES: &[&str] = &["should", "must", "will"];
/// A plain verb after one of these is the name's verb, and no noun.
const BEFORE_A_VERB: &[&str] = &["", "test", "can", "to", "should", "must", "will"];
const OPENINGS: &[&str] = &["", "test", "it"];
static SAYS_OUTCOME: Words = Words::new(&[
    "返回", "更新", "删除", "抛出", "调用", "显示", "保存", "解析", "转换",
]);
static OWNS_UP: Words = Words::new(&[
    "stub",
    "dummy",
    "placeholder",
    "empty",
    "nothing",
    "noop",
    "silence",
]);
/// A name with one of these may claim only that the code gets through: an ability, a non-event or a hostile input.
static GETTING_THROUGH: Words = Words::new(&[
    "can",
    "able",
    "possible",
    "work*",
    "support*",
    "handle*",
    "handling",
    "compatib*",
    "ok",
    "fine",
    "graceful*",
    "not",
    "no",
    "nothing",
    "noop",
    "without",
    "ignor*",
    "null",
    "nulls",
    "nil",
    "none",
    "empty",
    "missing",
    "invalid",
    "twice",
    "multiple",
    "again",
    "large",
    "long",
    "huge",
    "deep*",
    "circular",
    "cycl*",
    "recursi*",
    "loop",
    "generic*",
    "type*",
    "const",
    "syntax",
    "api",
    "construct*",
    "ctor",
    "init*",
    "instan*",
    "create*",
    "creation",
    "example*",
    "demo",
    "sample",
    "readme",
    "debug",
    "dump",
    "manual*",
    "coverage",
    "可以",
    "能够",
    "支持",
    "兼容",
]);
static ABOUT_STATUS: Words = Words::new(&[
    "status",
    "code",
    "200",
    "201",
    "202",
    "ok",
    "succe*",
    "auth*",
    "access*",
    "token",
    "permission*",
    "csrf",
    "cors",
    "route*",
    "routing",
    "redirect*",
    "no",
    "not",
    "without",
    "empty",
    "error*",
    "middleware",
]);
static ABOUT_PRESENCE: Words = Words::new(&[
    "exist*",
    "has",
    "have",
    "present",
    "defined",
    "available",
    "resolve*",
    "instance*",
    "object",
    "something",
    "some",
    "any",
    "value",
    "null",
    "nil",
    "none",
    "empty",
    "no",
    "not",
    "without",
    "when",
    "if",
    "succe*",
    "random*",
    "error*",
]);
static ABOUT_A_TYPE: Words = Words::new(&[
    "type*",
    "instance*",
    "class",
    "str",
    "string*",
    "text",
    "bytes",
    "int",
    "integer*",
    "number*",
    "numeric",
    "float*",
    "bool*",
    "array*",
    "list*",
    "dict*",
    "hash*",
    "map",
    "tuple*",
    "object*",
    "function*",
    "callable",
    "promise",
    "convert*",
    "cast*",
    "coerce*",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// "removes the item", "should return the total".
    Outcome,
    /// "can be built", "handles null".
    GettingThrough,
    /// It names only a subject.
    Unsaid,
}

impl Promise {
    /// The first claim decides: "returns nothing twice" promises an outcome, and "handles removed items" does not.
    pub fn of(name: &str) -> Promise {
        let name = spaced(name);
        let lead = GETTING_THROUGH
            .find(&name)
            .map(|found| &name[..found.start]);
        match lead {
            _ if has_word(&name, "can") => Promise::GettingThrough,
            _ if claims_outcome(lead.unwrap_or(&name)) => Promise::Outcome,
            Some(_) => Promise::GettingThrough,
            None => Promise::Unsaid,
        }
    }
}

/// Further on in a name, "uses" or "raises" as often describes the situation as the outcome.
fn claims_outcome(text: &str) -> bool {
    let befores = std::iter::once("").chain(text.split_whitespace());
    let claims = |(before, word): (&str, &str)| {
        PRODUCING
            .iter()
            .chain(AFFECTING)
            .any(|verb| match form(word, verb) {
                Some(Form::Plain) => AUXILIARIES.contains(&before),
                Some(Form::ThirdPerson) => OPENINGS.contains(&before),
                None => false,
            })
    };
    befores.zip(text.split_whitespace()).any(claims) || SAYS_OUTCOME.is_in(text)
}

/// Whether the name may speak of the very thing that a shallow check of this kind sees.
pub fn may_promise_only(name: &str, kind: Shallow) -> bool {
    let seen = match kind {
        Shallow::Status => &ABOUT_STATUS,
        Shallow::NotNull | Shallow::NonEmpty => &ABOUT_PRESENCE,
        Shallow::Type => &ABOUT_A_TYPE,
    };
    seen.is_in(&spaced(name))
}

/// "parses the date", "test_format_price".
pub fn promises_content(name: &str) -> bool {
    let name = spaced(name);
    let befores = std::iter::once("").chain(name.split_whitespace());
    let is_its_verb = |(before, word): (&str, &str)| {
        PRODUCING.iter().any(|verb| match form(word, verb) {
            Some(Form::Plain) => BEFORE_A_VERB.contains(&before),
            found => matches!(found, Some(Form::ThirdPerson)),
        })
    };
    befores.zip(name.split_whitespace()).any(is_its_verb)
}

/// Whether the name says that the test is only there to fill a place.
pub fn owns_up(name: &str) -> bool {
    OWNS_UP.is_in(&spaced(name))
}

enum Form {
    Plain,
    ThirdPerson,
}

fn form(word: &str, verb: &str) -> Option<Form> {
    let ending = word.strip_prefix(verb).or_else(|| {
        word.strip_prefix(verb.strip_suffix('y')?)?
            .strip_prefix('i')
    })?;
    match ending {
        "" => Some(Form::Plain),
        "s" | "es" => Some(Form::ThirdPerson),

        _ => None,
    }
}
