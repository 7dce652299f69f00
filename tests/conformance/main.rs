//! Holds repo-audit against the real agent CLIs. `make conformance` installs them and runs these tests.
#![cfg(target_os = "linux")]

mod configurations;
mod drill;
mod evaluator;
mod fix;
mod hook;
mod loading;
mod set_ups;
mod support;
