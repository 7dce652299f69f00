//! RSpec.

use super::collector::Collector;
use super::naming::{Naming, has_file, none_without};
use crate::suite::languages::ruby;

pub static COLLECTOR: Collector = Collector {
    language: &ruby::LANGUAGE,
    command: &["rspec"],
    is_set_up_in: |repo, package| has_file(repo, package, ".rspec"),
    is_run_by: |step| step.program() == "rspec",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "spec",
    patterns: &["**/*_spec.rb"],
    shown: "*_spec.rb",
    settings: &[".rspec", "Rakefile"],
    names_in: |text| none_without(text, &["pattern", "-P", "default-path"]),
    options: &["--pattern", "-P", "--default-path"],
};
