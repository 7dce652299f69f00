//! The test runners whose way of finding tests is known. A new one is a file here and a line in `ALL`.

mod bun;
mod cargo;
mod collector;
mod dart;
mod ex_unit;
mod go;
mod jest;
mod maven;
mod naming;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod script_settings;
mod unittest;
mod vitest;

pub use self::collector::{Cause, Collector, Fate, Selection};

pub static ALL: &[&Collector] = &[
    &pytest::COLLECTOR,
    &unittest::COLLECTOR,
    &cargo::COLLECTOR,
    &go::COLLECTOR,
    &jest::COLLECTOR,
    &vitest::COLLECTOR,
    &playwright::COLLECTOR,
    &bun::COLLECTOR,
    &rspec::COLLECTOR,
    &phpunit::COLLECTOR,
    &ex_unit::COLLECTOR,
    &dart::COLLECTOR,
    &maven::COLLECTOR,
];
