//! `pr --new`: a change description drafted from the diff and from real output. It invents nothing.

mod draft;
mod sections;
mod template;

pub use self::draft::{Draft, draft};
