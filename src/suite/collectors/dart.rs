//! `dart test` and `flutter test`.

use super::collector::Collector;
use super::naming::{Naming, has_file, none_without};
use crate::suite::languages::dart;

pub static COLLECTOR: Collector = Collector {
    language: &dart::LANGUAGE,
    command: &["dart", "test"],
    is_set_up_in: |repo, package| has_file(repo, package, "pubspec.yaml"),
    is_run_by: |step| matches!(step.program(), "dart" | "flutter"),
    select: |repo, step| NAMING.select(repo, step),
};

static NAMING: Naming = Naming {
    folder: "test",
    patterns: &["**/*_test.dart"],
    shown: "*_test.dart",
    settings: &["dart_test.yaml"],
    names_in: |text| none_without(text, &["filename", "include:"]),
    options: &["--configuration"],
};
