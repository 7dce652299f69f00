//! Change descriptions and their branches, and what the repository asks of them.

mod assertions;
mod claims;
mod description;
mod explanation;
mod mixing;
mod names;
mod one_way;
mod only;
mod part;
mod policy;
mod results;
mod runs;
mod untrue;

pub use self::claims::untrue;
pub use self::description::{cited_commands, given};
pub use self::explanation::explains;
pub use self::mixing::{Habits, says_nothing, unrelated_kinds};
pub use self::one_way::{one_way_steps, undeclared_one_way_steps};
pub use self::part::{Part, Parts};
pub use self::policy::Delivery;
pub use self::results::untrue_results;
pub use self::untrue::{Diff, Mismatch, Untrue};
