//! The repository's tests: where they are, and what each one checks.

mod calls;
mod check;
mod checks;
mod collectors;
mod conditions;
mod helpers;
mod history;
mod idioms;
mod imports;
mod intent;
mod invoked;
mod language;
pub mod languages;
mod listing;
mod outline;
mod planting;
mod skips;
mod subjects;
mod test_file;
mod unrun;
mod verdicts;
mod vocabulary;

pub use self::check::{Shallow, Strength};
pub use self::checks::Pace;
pub use self::collectors::Cause;
pub use self::history::Habit;
pub use self::language::{Code, Language};
pub use self::listing::{ListedCheck, ListedTest, tests_in};
pub use self::outline::Function;
pub use self::planting::Planting;
pub use self::test_file::{RemarkKind, TestFile};
pub use self::unrun::{Unrun, may_run_unseen_tests, unrun};
pub use self::verdicts::{Suite, Verdict, may_have_unseen_tests};
