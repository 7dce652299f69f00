//! Follows a command through runners and scripts to what finally runs, without running anything.

pub mod ci;
mod defined;
mod documented;
mod hook_managers;
mod interpreters;
mod jobs;
mod missing;
pub mod needs;
mod resolution;
mod resolve;
mod runners;
mod spelling;
mod status;
pub mod toolchains;
pub mod tools;
mod wrappers;

pub use self::defined::{Configured, Suggestion, configured, defined, has_runner_file};
pub use self::documented::{
    Dead, Documented, Standing, dead, documented, documented_in, never_here,
};
pub use self::jobs::Jobs;
pub use self::missing::{Absence, Certainty, Missing};
pub use self::resolution::{Resolution, Step};
pub use self::resolve::Resolver;
pub use self::spelling::looks_like_command;
pub use self::status::{Shell, Swallow};
