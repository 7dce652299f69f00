//! Follows a command through runners and scripts to what finally runs, without running anything.

pub mod ci;
mod defined;
mod documented;
mod jobs;
pub mod needs;
mod resolution;
mod resolve;
mod runners;
mod spelling;
mod status;
pub mod toolchains;
mod wrappers;

pub use self::defined::{Suggestion, defined, has_runner_file};
pub use self::documented::{Documented, Standing, documented, documented_in};
pub use self::jobs::Jobs;
pub use self::resolution::{Missing, Resolution, Step};
pub use self::resolve::Resolver;
pub use self::spelling::looks_like_command;
pub use self::status::{Shell, Swallow};
