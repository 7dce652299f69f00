//! `drill`, with shell commands and recorded event streams in place of an agent.
#![cfg(unix)]

mod records;
mod runs;
mod streams;
mod support;
