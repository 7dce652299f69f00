//! The one way to run git.
//!
//! A repository's config can name programs for git to run. Flags stop most of them, but nothing stops
//! a clean filter once git compares the work tree. So this is a closed set of commands, none of which does.

mod copies;
mod files;
mod history;
mod objects;
mod process;
mod stream;
mod trail;

pub use self::files::{Blob, Mode};
pub use self::history::{Branches, Change, Commit};
pub use self::objects::{Objects, Unread};
pub use self::process::{Failure, Git};
pub use self::trail::Touch;
