//! Programs that run tests.

use super::tool::{TEST, Tool};
use crate::model::Job;

pub const TOOLS: &[Tool] = &[
    Tool::new(
        &[
            "pytest",
            "py.test",
            "unittest",
            "nose2",
            "nosetests",
            "jest",
            "vitest",
            "mocha",
            "ava",
            "tap",
            "tape",
            "jasmine",
            "karma",
            "uvu",
            "rspec",
            "phpunit",
            "pest",
            "paratest",
        ],
        TEST,
    ),
    Tool::new(
        &[
            "gotestsum",
            "ginkgo",
            "ctest",
            "bats",
            "prove",
            "behave",
            "busted",
            "cucumber",
            "behat",
            "cargo-nextest",
            "doctest",
            "trial",
        ],
        TEST,
    ),
    Tool::new(
        &[
            "cargo",
            "go",
            "bun",
            "deno",
            "dotnet",
            "swift",
            "mix",
            "dart",
            "flutter",
            "zig",
            "bazel",
            "bazelisk",
            "bazelw",
            "buck2",
            "pants",
            "devenv",
            "very_good",
            "stack",
            "cabal",
            "sbt",
            "lein",
            "hatch",
            "ng",
            "playwright",
            "meson",
            "wasm-pack",
        ],
        TEST,
    )
    .given(&["test", "t", "nextest", "llvm-cov", "tarpaulin"]),
    Tool::new(
        &[
            "manage.py",
            "django",
            "django-admin",
            "flask",
            "artisan",
            "sail",
            "rails",
            "react-scripts",
            "hardhat",
            "forge",
            "setup.py",
            "xcodebuild",
        ],
        TEST,
    )
    .given(&["test"]),
    Tool::new(&["node", "tsx"], TEST).given(&["--test"]),
    Tool::new(&["cypress"], TEST).given(&["run"]),
    Tool::new(&["mvn", "mvnw"], TEST).given(&["test", "verify"]),
    Tool::new(&["gradle", "gradlew"], TEST.and(Job::Lint)).given(&["check"]),
    Tool::new(&["fastlane"], TEST).given(&["scan", "run_tests"]),
    Tool::new(
        &["moon", "mill", "sbt", "sbtn", "ninja", "dune", "rebar3"],
        TEST,
    )
    .given(&["test", "testOnly", "testQuick", "runtest", "eunit", "ct"]),
    Tool::new(&["cmake"], TEST)
        .given(&["test", "check", "RUN_TESTS"])
        .after(&["--target", "-t"]),
    Tool::new(&["cmake"], TEST).given(&["--workflow"]),
    Tool::new(&["ninja", "moon"], TEST).given(&["check", "ci"]),
    Tool::new(&["nix"], TEST)
        .given(&["check"])
        .after(&["flake"]),
    Tool::new(&["dart", "flutter"], TEST)
        .given(&["test"])
        .after(&["run"]),
    Tool::new(&["mix"], TEST).given(&["coveralls", "coveralls.html", "test.watch"]),
    Tool::new(&["dotnet"], TEST).given(&["vstest"]),
    Tool::new(&["bazel", "bazelisk"], TEST).given(&["coverage"]),
    Tool::new(&["Invoke-Pester", "testthat", "pytest-watch", "ptw"], TEST),
];
