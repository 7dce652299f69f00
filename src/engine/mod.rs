//! The audit, from a folder and options to a report.

mod audit;
mod baseline;

mod findings;
mod gate;
mod judge;
mod options;
mod packages;
mod ranking;
mod review;
mod score;
mod session;
mod stored;
mod why;

pub use self::audit::{
    audit, audit_description, audit_measured, audit_sheet, review_branch, write_baseline,
};
pub use self::judge::judge;
pub use self::options::{Counted, FailOn, Gate, Options, Policy};
pub use self::packages::audit_packages;
pub use self::review::Review;
pub use self::session::Session;
pub use self::why::why;
