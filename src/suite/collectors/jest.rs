//! Jest.

use super::collector::{Collector, Naming};
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    is_run_by: |step| step.program() == "jest",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/__tests__/**", "**/*.{test,spec}.*", "**/{test,spec}.*"],
    shown: "*.test.*",
    settings: &["package.json", "jest.config."],
    overrides: &[
        "testMatch",
        "testRegex",
        "projects",
        "preset",
        "--config",
        "require(",
        "...",
    ],
};
