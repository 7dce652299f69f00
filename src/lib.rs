//! The command line is the public interface. This library exists for the binary and its tests.
//!
//! Modules are listed by layer, and each imports only from those before it. See docs/architecture.md.

#![cfg_attr(
    not(test),
    warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)
)]

#[macro_use]
pub mod model;

pub mod parse;
pub mod sys;

pub mod config;
pub mod reporter;
pub mod scanner;

pub mod prose;

pub mod commands;

pub mod suite;

pub mod agents;

pub mod claims;
pub mod clues;
pub mod describe;
pub mod documents;

pub mod sweep;

pub mod facts;

pub mod change;
pub mod drafts;

pub mod checkers;
pub mod verify;

pub mod drill;
pub mod engine;
pub mod fix;
pub mod hook;

pub mod cli;
