//! PHPUnit, and Pest on top of it.

use super::collector::{Collector, Naming};
use crate::suite::languages::php;

pub static COLLECTOR: Collector = Collector {
    language: &php::LANGUAGE,
    is_run_by: |step| matches!(step.program(), "phpunit" | "pest" | "paratest"),
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "tests",
    patterns: &["**/*Test.php"],
    shown: "*Test.php",
    settings: &["phpunit."],
    overrides: &["suffix", "<file", "--configuration"],
};
