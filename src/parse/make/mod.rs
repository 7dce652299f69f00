//! Reads a Makefile without running it: `make -n` would execute `$(shell ...)`.

mod statements;
mod variables;

pub use self::statements::{Assignment, RecipeLine, Rule, Statement, logical_lines, parse};
pub use self::variables::{MAX_EXPANSION, Variables};
