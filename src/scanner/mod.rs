//! One revision of a repository: its files, their text under a size cap, and its history.

mod commits;
pub mod decode;
mod file;
pub mod history;
mod ignores;
mod listing;
mod lookup;
mod objects;
mod opening;
mod reading;
mod repo;
pub mod role;
mod skipped;
mod stored;
mod strangers;
mod vocabulary;
mod workspace;

pub use self::file::{File, MAX_FILE_BYTES};
pub use self::opening::{Location, Revision};
pub use self::reading::{read_document, read_text};
pub use self::repo::Repo;
pub use self::skipped::Limit;
