//! The one way to git: its files for what is read in bulk, and the program for all that its settings decide.
//!
//! A repository's config can name programs for git to run. Flags stop most of them, but nothing stops
//! a clean filter once git compares the work tree. So this is a closed set of commands, none of which does.

mod copies;
mod delta;
mod files;
mod header;
mod history;
mod index;
mod layout;
mod log;
mod packs;
mod process;
mod renames;
mod store;
mod trail;
mod tree;
mod walk;

pub use self::history::{Branches, Change};
pub use self::index::{Index, Staged};
pub use self::log::Commit;
pub use self::packs::{Bytes, Id, Unread};
pub use self::process::{Failure, Git};
pub use self::store::{Store, id};
pub use self::trail::Touch;
pub use self::tree::{Blob, Mode};
