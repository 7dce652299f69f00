//! The known runners. Each has a module, and a line in `RUNNERS`.

mod bun;
mod call;
mod cargo;
mod composer;
mod deno;
mod fastlane;
pub mod files;
mod hatch;
mod invoke;
mod just;
mod line;
mod make;
mod makefile;
mod manifest;
mod melos;
mod mise;
mod mix;
mod monorepo;
mod nox;
mod npm;
mod package_json;
mod pdm;
mod pixi;
mod pnpm;
mod poe;
mod python_tasks;
mod rake;
mod runner;
mod sbt;
mod script_groups;
mod tables;
mod task;
mod tox;
mod workspace;
mod yarn;

pub use self::call::{Call, Invocation, Request, Want};
pub use self::files::Files;
pub use self::line::{Line, Options};
pub use self::manifest::{Manifest, Target, UNREAD};
pub use self::runner::Runner;

/// Where two define a job's target, the earlier is suggested.
pub static RUNNERS: &[&Runner] = &[
    &make::RUNNER,
    &just::RUNNER,
    &task::RUNNER,
    &mise::RUNNER,
    &npm::RUNNER,
    &pnpm::RUNNER,
    &yarn::RUNNER,
    &bun::RUNNER,
    &script_groups::RUNNER,
    &monorepo::RUNNER,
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
    &melos::RUNNER,
    &fastlane::RUNNER,
    &invoke::RUNNER,
    &mix::RUNNER,
    &sbt::RUNNER,
];

pub fn started_by(program: &str) -> Option<&'static Runner> {
    RUNNERS
        .iter()
        .copied()
        .find(|runner| runner.programs.contains(&program))
}
