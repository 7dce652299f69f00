//! `drill`, with shell commands and recorded event streams in place of an agent.
#![cfg(unix)]

mod acceptance;
mod flags;
#[path = "../harness/mod.rs"]
mod harness;
mod records;
mod runs;
mod streams;
mod summary;
mod support;
