//! Playwright.

use super::collector::Collector;
use super::naming::{Naming, has_file};
use super::script_settings::listed_names;
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    command: &["playwright", "test"],
    is_set_up_in: |repo, package| has_file(repo, package, "playwright.config."),
    is_run_by: |step| step.program() == "playwright",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/*.{test,spec}.*"],
    shown: "*.spec.*",
    settings: &["playwright.config."],
    names_in: |text| listed_names(text, "testMatch", |_, _| false),
    options: &["--config", "-c"],
};
