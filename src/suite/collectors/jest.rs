//! Jest.

use super::collector::Collector;
use super::naming::{Naming, has_file};
use super::script_settings::listed_names;
use crate::suite::language::Code;
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    command: &["jest"],
    is_set_up_in: |repo, package| has_file(repo, package, "jest.config."),
    is_run_by: |step| step.program() == "jest",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/__tests__/**", "**/*.{test,spec}.*", "**/{test,spec}.*"],
    shown: "*.test.*",
    settings: &["package.json", "jest.config."],
    names_in: |text| listed_names(text, "testMatch", brings_other_settings),
    options: &[
        "--testMatch",
        "--testRegex",
        "--projects",
        "--preset",
        "--config",
        "-c",
    ],
};

fn brings_other_settings(code: &Code, at: usize) -> bool {
    match code.unquoted(at) {
        "preset" => !code.unquoted(at + 2).starts_with("ts-jest"),
        word => matches!(word, "testRegex" | "projects" | "require"),
    }
}
