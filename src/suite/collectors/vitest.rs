//! Vitest.

use super::collector::Collector;
use super::naming::{Naming, has_file};
use super::script_settings::listed_names;
use crate::suite::language::Code;
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    command: &["vitest"],
    is_set_up_in: |repo, package| has_file(repo, package, "vitest.config."),
    is_run_by: |step| step.program() == "vitest",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/*.{test,spec}.*", "**/*.{test,spec}-d.*"],
    shown: "*.test.*",
    settings: &["vitest.config.", "vitest.workspace.", "vite.config."],
    names_in: |text| listed_names(text, "include", brings_other_settings),
    options: &["--config", "-c", "--workspace", "--root"],
};

/// A workspace file exports a list of other settings files.
fn brings_other_settings(code: &Code, at: usize) -> bool {
    matches!(
        code.text(at),
        "projects" | "workspace" | "defineWorkspace" | "mergeConfig" | "includeSource"
    ) || code.reads(at, &["default", "["])
}
