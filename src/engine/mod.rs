//! The audit, from a folder and options to a report.

mod audit;
mod baseline;
mod earlier;
mod findings;
mod gate;
mod judge;
mod options;
mod ranking;
mod score;
mod session;
mod why;

pub use self::audit::{audit, audit_document, audit_measured, write_baseline};
pub use self::judge::judge;
pub use self::options::{Counted, FailOn, Gate, Options};
pub use self::session::Session;
pub use self::why::why;
