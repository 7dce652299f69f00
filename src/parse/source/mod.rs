//! Source code as tokens with paired brackets. It knows no language: the caller gives a `Syntax`.
//!
//! Matching brackets is all the structure that judging a test needs, and it is many times faster than a full parse.

mod lexer;
mod literals;
mod syntax;
mod tokens;

pub use self::literals::{character, directive, line_end, raw_triple_quotes, string_end, word_end};
pub use self::syntax::{Cursor, Kind, Lexed, Syntax};
pub use self::tokens::{Span, Tokens};
