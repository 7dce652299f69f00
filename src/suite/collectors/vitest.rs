//! Vitest.

use super::collector::{Collector, Naming};
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    is_run_by: |step| step.program() == "vitest",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/*.{test,spec}.*", "**/*.{test,spec}-d.*"],
    shown: "*.test.*",
    settings: &["vitest.", "vite.config."],
    overrides: &[
        "include",
        "projects",
        "orkspace",
        "mergeConfig",
        "--config",
        "...",
    ],
};
