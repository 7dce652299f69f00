//! Source code as tokens, and tests as a language-neutral list of checks.
//!
//! Matching brackets is all the structure that judging a test needs, and it is many times faster than a full parse.

mod checks;
mod conditions;
mod imports;
mod language;
mod lexer;
mod outline;
mod skips;
mod subjects;
mod test_file;
mod vocabulary;

pub use checks::{Call, Shallow, Strength};
pub use language::Language;
pub use lexer::{Kind, Tokens};
pub use outline::{Function, outline, rust_tests_start};
pub use test_file::{Body, Remark, RemarkKind, TestFile};
