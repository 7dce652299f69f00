//! What every file of rules needs.

pub(super) use super::measured::{measured, measured_or};
pub(super) use super::rule::{Checker, Extent, Fired, Outcome, Problem, Rule};
pub(super) use crate::facts::Facts;
pub(super) use crate::model::Evidence::{Advice, Inferred, Measured, Read};
pub(super) use crate::model::Severity::{Error, Note, Warning};
pub(super) use crate::model::{Area, Job, Label, Place, Seen, State, Text};
