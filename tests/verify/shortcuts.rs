//! How the test command is cut down for a fault. The runner is a stand-in.

use crate::harness::{Files, assert_says};
use crate::shop::{Shop, Verdict};

const ONE_FAULT: &str = "--only faults --job test --faults 1 --fault-in shop.py";
const HAS_FAULT: &str = "grep -q True shop.py";

/// The stand-in fails on the fault only if it was given `option`, so a catch shows that it was.
fn is_given(option: &str, runner: &str, command: &str, files: Files) -> bool {
    let script = format!(
        "case \" $* $PYTEST_ADDOPTS $GOFLAGS \" in *' {option} '*) {HAS_FAULT} && echo 1 failed && exit 1 ;; esac; exit 0"
    );
    let verdict = Shop::giving(command, files).verify_with(runner, &script, ONE_FAULT);
    verdict.list("faults")[0]["caught"] == true
}

#[test]
fn each_runner_is_told_to_stop_early_where_the_option_reaches_it() {
    let recipe = |line: &str| format!("test:\n\t{line}\n");
    let (pytest, mocha) = (recipe("pytest"), recipe("mocha"));
    let cases: [(&str, &str, &str, Files, bool); 7] = [
        ("-x", "pytest", "make test", &[("Makefile", &pytest)], true),
        (
            "-failfast",
            "go",
            "go test ./...",
            &[("go.mod", "module shop\n")],
            true,
        ),
        ("--bail=1", "vitest", "vitest run", &[], true),
        ("--bail", "mocha", "mocha", &[], true),
        ("--bail", "mocha", "mocha -- spec", &[], false),
        (
            "--bail",
            "mocha",
            "make test",
            &[("Makefile", &mocha)],
            false,
        ),
        ("--bail", "jest", "jest", &[], false),
    ];
    for (option, runner, command, files, expected) in cases {
        assert_eq!(
            is_given(option, runner, command, files),
            expected,
            "{command}"
        );
    }
}

fn linted(recipe: &str, pytest: &str) -> Verdict {
    let shop = Shop::with_recipe(recipe);
    shop.write("../bin/ruff", &format!("#!/bin/sh\n! {HAS_FAULT}\n"));
    shop.verify_with("pytest", pytest, ONE_FAULT)
}

#[test]
fn a_linter_in_the_test_command_catches_no_fault() {
    for recipe in [
        "ruff check\n\tpytest",
        "pytest\n\truff check",
        "mkdir -p out\n\truff check\n\tpytest",
    ] {
        linted(recipe, "echo 1 passed").assert_only("feedback/fault-survived", "if True");
    }
    let needs_its_variable = "test $MODE = unit && echo 1 passed";
    linted("ruff check\n\tMODE=unit pytest", needs_its_variable)
        .assert_only("feedback/fault-survived", "`pytest` still passes");
}

#[test]
fn a_failure_that_names_no_test_counts_only_if_no_linter_could_have_caused_it() {
    let quiet = linted("pytest", &format!("! {HAS_FAULT}"));
    assert_eq!(quiet.list("faults")[0]["caught"], true);
    assert_says(
        &quiet.stderr,
        &["once more, with none planted"],
        &["load these files"],
    );
    let needs_make = "test -n \"$MAKELEVEL\" && echo 1 passed";
    let verdict = linted("ruff check\n\tpytest", needs_make);
    assert_says(
        &verdict.report["skipped"].to_string(),
        &["no test did"],
        &[],
    );
    assert_eq!(verdict.list("faults")[0]["caught"], false);
}
