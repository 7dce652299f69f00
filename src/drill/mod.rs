//! Hands task sheets to an agent with no memory, records what came of it, and compares two records.

mod attempt;
mod excerpts;
mod flags;
pub mod record;
mod review;
pub mod run;
pub mod sheet;
mod snapshot;
mod spec;
