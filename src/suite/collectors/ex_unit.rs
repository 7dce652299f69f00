//! ExUnit, through `mix test`.

use super::collector::{Collector, Naming};
use crate::suite::languages::elixir;

pub static COLLECTOR: Collector = Collector {
    language: &elixir::LANGUAGE,
    is_run_by: |step| step.program() == "mix",
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "test",
    patterns: &["**/*_test.exs"],
    shown: "*_test.exs",
    settings: &["mix.exs"],
    overrides: &["test_pattern", "test_load_filters"],
};
