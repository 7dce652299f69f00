//! The test runners whose way of finding tests is known. A new one is a file here and a line in `ALL`.

mod cargo;
mod collector;
mod dart;
mod ex_unit;
mod go;
mod jest;
mod phpunit;
mod pytest;
mod rspec;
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
    &rspec::COLLECTOR,
    &phpunit::COLLECTOR,
    &ex_unit::COLLECTOR,
    &dart::COLLECTOR,
];
