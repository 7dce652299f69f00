//! What a test's name says that it proves.

use crate::parse::prose::word_count;
use crate::parse::words::{Words, spaced};
use crate::scanner::role::subject_words;

const MIN_WORDS_OF_A_CLAIM: usize = 3;

static OWNS_UP: Words = Words::new(&[
    "stub",
    "trivial",
    "dummy",
    "canary",
    "placeholder",
    "empty",
    "nothing",
    "noop",
    "no op",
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

/// "can be built", "handles null".
pub fn may_promise_only_to_run(name: &str) -> bool {
    GETTING_THROUGH.is_in(&spaced(name))
}

/// Whether the name says that the test is only there to fill a place.
pub fn owns_up(name: &str) -> bool {
    OWNS_UP.is_in(&spaced(name))
}

/// `test_basic` misleads nobody by always passing.
pub fn names_no_behaviour(name: &str) -> bool {
    word_count(&subject_words(name).join(" ")) < MIN_WORDS_OF_A_CLAIM
}
