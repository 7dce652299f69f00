//! The known runners. Each has a module, and a line in `RUNNERS`.

mod cargo;
mod composer;
mod deno;
mod hatch;
mod invocation;
mod just;
mod make;
mod manifest;
mod mise;
mod nox;
mod package;
mod pdm;
mod pixi;
mod poe;
mod rake;
mod runner;
mod tables;
mod task;
mod tox;

pub use self::invocation::{Invocation, Otherwise, Packages, Request};
pub use self::manifest::{Manifest, UNREAD};
pub use self::runner::{Absent, Runner};

/// Where two define a job's target, the earlier is suggested.
pub static RUNNERS: &[&Runner] = &[
    &make::RUNNER,
    &just::RUNNER,
    &task::RUNNER,
    &mise::RUNNER,
    &package::RUNNER,
    &deno::RUNNER,
    &composer::RUNNER,
    &rake::RUNNER,
    &cargo::RUNNER,
    &tox::RUNNER,
    &nox::RUNNER,
    &poe::RUNNER,
    &pixi::RUNNER,
    &hatch::RUNNER,
    &pdm::RUNNER,
];

pub fn started_by(program: &str) -> Option<&'static Runner> {
    RUNNERS
        .iter()
        .copied()
        .find(|runner| runner.programs.contains(&program))
}
