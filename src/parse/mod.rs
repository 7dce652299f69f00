//! Text in, values with positions out. Nothing here does I/O or judges.

pub mod credentials;
pub mod data;
pub mod digest;
pub mod failures;
pub mod finder;
pub mod glob;
pub mod ignore_file;
pub mod just;
pub mod lines;
pub mod make;
pub mod markdown;
pub mod names;
pub mod path;
pub mod pattern;
pub mod prose;
pub mod sentences;
pub mod shell;
pub mod source;
pub mod text;
mod word_starts;
pub mod words;
