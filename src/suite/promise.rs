//! What a test's name says that it proves.

use super::check::Shallow;
use crate::parse::words::{Words, spaced};

/// Verbs whose result can be wrong and still be there. Not parsing, where being accepted is a result.
const TRANSFORMING: &[&str] = &[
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
    "sort",
    "download",
    "round",
];
/// Verbs that speak of the body of a response.
const SHOWING: &[&str] = &[
    "display", "show", "list", "return", "render", "update", "filter", "sort", "download",
];
/// A plain verb after one of these is the name's verb, and no noun.
const BEFORE_A_VERB: &[&str] = &["", "test", "can", "to", "should", "must", "will"];
static CONTENT_IN_CHINESE: Words = Words::new(&["显示", "转换", "计算", "格式化"]);
static OWNS_UP: Words = Words::new(&[
    "stub",
    "trivial",
    "dummy",
    "canary",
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
    "big",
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
    "print",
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

/// "can be built", "handles null".
pub fn may_promise_only_to_run(name: &str) -> bool {
    GETTING_THROUGH.is_in(&spaced(name))
}

/// Whether the name speaks of content, and not of the very thing that a shallow check of this kind sees.
pub fn promises_more_than(name: &str, kind: Shallow) -> bool {
    let (verbs, seen) = match kind {
        Shallow::Status => (SHOWING, &ABOUT_STATUS),
        Shallow::NotNull | Shallow::NonEmpty => (TRANSFORMING, &ABOUT_PRESENCE),
        Shallow::Type => (TRANSFORMING, &ABOUT_A_TYPE),
    };
    let name = spaced(name);
    let is_its_verb = |(before, word): (&str, &str)| match word.strip_suffix('s') {
        Some(verb) => verbs.contains(&verb),
        None => verbs.contains(&word) && BEFORE_A_VERB.contains(&before),
    };
    let mut words = std::iter::once("")
        .chain(name.split_whitespace())
        .zip(name.split_whitespace());
    (words.any(is_its_verb) || CONTENT_IN_CHINESE.is_in(&name)) && !seen.is_in(&name)
}

/// Whether the name says that the test is only there to fill a place.
pub fn owns_up(name: &str) -> bool {
    OWNS_UP.is_in(&spaced(name))
}
