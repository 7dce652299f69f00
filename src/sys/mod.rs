//! The only code that starts other programs or writes files.

pub mod files;
pub mod git;
mod interrupts;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod memory;
pub mod process;
pub mod sandbox;
