//! The commands that a document gives, each resolved in the folder that its text sets.

mod clones;
mod command;
mod dead;
mod excuses;
mod reader;
mod standing;

pub use self::command::{Documented, Standing};
pub use self::dead::{Dead, dead, never_here};
pub use self::reader::{documented, documented_in};
