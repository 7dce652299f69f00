//! The static audit, driven through the command line.

mod advice;
mod arguments;
mod bad_input;
mod boundary;
mod checkouts;
mod commands;
mod documents;
mod feedback;
mod fix;
mod fleets;
mod gate;
mod generated;
#[path = "../harness/mod.rs"]
mod harness;
mod hook;
mod hook_install;
mod layers;
mod limits;
mod properties;
mod references;
mod reports;
mod rules;
mod safety;
