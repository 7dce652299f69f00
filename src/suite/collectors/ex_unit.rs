//! ExUnit, through `mix test`.

use super::collector::Collector;
use super::naming::{Naming, has_file, none_without};
use crate::suite::languages::elixir;

pub static COLLECTOR: Collector = Collector {
    language: &elixir::LANGUAGE,
    command: &["mix", "test"],
    is_set_up_in: |repo, package| has_file(repo, package, "mix.exs"),
    is_run_by: |step| step.program() == "mix",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "test",
    patterns: &["**/*_test.exs"],
    shown: "*_test.exs",
    settings: &["mix.exs"],
    names_in: |text| none_without(text, &["test_pattern", "test_load_filters"]),
    options: &[],
};
