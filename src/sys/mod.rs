//! The only code that starts other programs or writes files.

pub mod files;
pub mod git;
pub mod process;
pub mod sandbox;
