//! The paths that context files name, and which of them are dead.

mod cues;
mod diagrams;
mod extract;
mod lookup;
mod mention;
mod mentions;
pub mod symbols;
mod verdict;
pub mod wanted;

pub use self::verdict::{Cause, Dead, dead};

pub use self::mention::Form;
pub use self::mentions::Mentions;
