//! The commands that a document gives, each resolved in the folder that its text sets.

mod command;
mod reader;
mod standing;

pub use self::command::{Documented, Standing};
pub use self::reader::{documented, documented_in};
