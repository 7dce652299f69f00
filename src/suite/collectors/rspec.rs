//! RSpec.

use super::collector::{Collector, Naming};
use crate::suite::languages::ruby;

pub static COLLECTOR: Collector = Collector {
    language: &ruby::LANGUAGE,
    is_run_by: |step| step.program() == "rspec",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "spec",
    patterns: &["**/*_spec.rb"],
    shown: "*_spec.rb",
    settings: &[".rspec", "Rakefile"],
    overrides: &["pattern", "-P", "default-path"],
};
