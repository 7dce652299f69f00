//! The command line is the public interface. This library exists for the binary and its tests.
//!
//! Modules are listed by layer, and each imports only from the layers above it here. See docs/architecture.md.

#[macro_use]
pub mod model;

pub mod parse;
pub mod sys;

pub mod config;
pub mod reporter;
pub mod scanner;

pub mod facts;

pub mod checkers;
pub mod verify;

pub mod drill;
pub mod engine;
pub mod fix;

pub mod cli;
