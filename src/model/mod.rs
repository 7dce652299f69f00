//! Plain data that every layer shares.

#[macro_use]
mod text;
mod area;
mod finding;
mod job;
mod measured;
mod report;

pub use area::{Area, State, Step, Symptom};
pub use finding::{Evidence, Finding, Place, Severity};
pub use job::Job;
pub use measured::{Fault, Measurements, Observation, Probe, Run, Seen};
pub use report::{
    Access, ActionRow, AreaResult, ContextCost, Example, Fix, Hidden, Report, RuleInfo, Skipped, Subject,
};
pub use text::{Label, Lang, Text};
