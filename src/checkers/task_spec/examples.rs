//! What the rules' examples share.

pub const SHEET: &str = "tasks/trim.md";
pub const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\tpytest\n");
