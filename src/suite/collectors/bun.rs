//! `bun test`.

use super::collector::Collector;
use super::naming::{Naming, has_file};
use crate::suite::languages::javascript;

pub static COLLECTOR: Collector = Collector {
    language: &javascript::LANGUAGE,
    command: &["bun", "test"],
    is_set_up_in: |repo, package| has_file(repo, package, "bunfig.toml"),
    is_run_by: |step| step.program() == "bun",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "",
    patterns: &["**/*{.,_}{test,spec}.*"],
    shown: "*.test.*",
    settings: &[],
    names_in: |_| None,
    // A path that starts so is run whatever its name.
    options: &["./", "/", "--cwd"],
};
