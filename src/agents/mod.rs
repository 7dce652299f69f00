//! What each agent tool loads, and what it would do with a concrete action, given only what the repository commits.
//!
//! The tools give the same text different meanings, so each has its own module in `tools/`.
//! docs/agent-tools.md lists the source of every fact used there.

mod actions;
mod activity;
mod answer;
pub mod context;
mod guard;
mod headless;
mod hooks;
mod launches;
mod missing;
mod probe;
pub mod prohibitions;
mod schema;
mod secret_files;
mod servers;
mod subagents;
mod tool;
mod tools;

pub use self::actions::{Action, Effect, Risk, escaping_links};
pub use self::activity::{Activity, Call};
pub use self::answer::{Answer, Defect};
pub use self::guard::{Entry, Guard, command_prefix};
pub use self::headless::{Adapter, Limits};
pub use self::hooks::end_of_turn::EndOfTurn;
pub use self::launches::{Launch, launches, may_be_started_by};
pub use self::missing::{Backing, backing, guard_for, mends, missing_guards};
pub use self::probe::Probe;
pub use self::secret_files::{secret_files, unignored_secret_files};
pub use self::servers::missing_servers;
pub use self::subagents::{WritingReviewer, header_defects, writing_reviewers};
pub use self::tool::{Agent, Tool};
pub use self::tools::{TOOLS, adapters, chosen, configured, is_configuration, tool_ids};
