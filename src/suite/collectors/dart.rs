//! `dart test` and `flutter test`.

use super::collector::{Collector, Naming};
use crate::suite::languages::dart;

pub static COLLECTOR: Collector = Collector {
    language: &dart::LANGUAGE,
    is_run_by: |step| matches!(step.program(), "dart" | "flutter"),
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "test",
    patterns: &["**/*_test.dart"],
    shown: "*_test.dart",
    settings: &["dart_test.yaml"],
    overrides: &["filename", "include"],
};
