//! Plain data that every layer shares.

#[macro_use]
mod text;
mod area;
pub mod change;
pub mod drill;
mod explained;
pub mod failure;
mod finding;
mod installation;
mod job;
mod measured;
mod mending;
mod parts;
mod report;

pub use self::area::{Area, Judged, State, Step, Symptom};
pub use self::explained::{Explained, Explanation};
pub use self::finding::{Confidence, Evidence, Finding, Grounds, Place, Severity};
pub use self::installation::Installation;
pub use self::job::Job;
pub use self::measured::{Fault, Measurements, Observation, Probe, Run, Seen};
pub use self::mending::Mending;
pub use self::parts::{Basis, Certainty, PartReading, Statements, Taken};
pub use self::report::{
    Access, ActionRow, AreaResult, ContextCost, Example, Fix, Hidden, Report, RuleInfo, Skipped,
    Subject,
};
pub use self::text::{Label, Lang, Text};
