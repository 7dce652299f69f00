//! Change descriptions and their branches, and what the repository asks of them.

mod claims;
mod description;
mod explanation;
mod mixing;
mod one_way;
mod part;
mod policy;
mod runs;

pub use self::claims::{Mismatch, Untrue, untrue};
pub use self::description::{cited_commands, given};
pub use self::explanation::explains;
pub use self::mixing::{Habits, says_nothing, unrelated_kinds};
pub use self::one_way::undeclared_one_way_steps;
pub use self::part::{Part, Parts};
pub use self::policy::Delivery;
