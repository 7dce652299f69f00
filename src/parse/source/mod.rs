//! Source code as tokens, and tests as a language-neutral list of checks.
//!
//! Matching brackets is all the structure that judging a test needs, and it is many times faster than a full parse.

mod checks;
mod conditions;
mod imports;
mod language;
mod lexer;
mod literals;
mod outline;
mod skips;
mod subjects;
mod test_file;
mod tokens;
mod vocabulary;

pub use self::checks::{Call, Shallow, Strength};
pub use self::language::Language;
pub use self::outline::{Function, outline, rust_tests_start};
pub use self::test_file::{Body, Remark, RemarkKind, TestFile};
pub use self::tokens::{Kind, Tokens};
