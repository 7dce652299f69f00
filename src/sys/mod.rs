//! The only code that starts other programs or writes files.

pub mod files;
pub mod git;
mod interrupts;
pub mod memory;
pub mod process;
pub mod sandbox;
