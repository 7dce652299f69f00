//! PHPUnit, and Pest and Laravel on top of it.

use super::collector::Collector;
use super::naming::{Naming, has_file};
use crate::parse::path;
use crate::suite::languages::php;

pub static COLLECTOR: Collector = Collector {
    language: &php::LANGUAGE,
    command: &["phpunit"],
    is_set_up_in: |repo, package| has_file(repo, package, "phpunit."),
    is_run_by: |step| matches!(step.program(), "phpunit" | "pest" | "paratest" | "artisan"),
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "tests",
    patterns: &["**/*Test.php"],
    shown: "*Test.php",
    settings: &["phpunit."],
    names_in: |text| Some(names_in_suites(text)),
    options: &["--configuration", "-c", "--test-suffix"],
};

/// The suffixes and single files of the test suites. Those of the coverage filter stand outside them.
fn names_in_suites(text: &str) -> Vec<String> {
    let start = text.find("<testsuite").unwrap_or(text.len());
    let suites = &text[start..text.rfind("</testsuite").unwrap_or(start).max(start)];
    let suffixes = suites
        .split("suffix=")
        .skip(1)
        .filter_map(|rest| rest.split(['"', '\'']).nth(1));
    let files = suites
        .split("<file")
        .skip(1)
        .filter_map(|rest| rest.split(['>', '<']).nth(1));
    suffixes
        .map(|suffix| format!("*{suffix}"))
        .chain(files.map(|file| path::name(file.trim()).to_owned()))
        .collect()
}
