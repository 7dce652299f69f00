//! Programs that run tests, by the language of those tests.

use super::tool::{TEST, Tool};
use crate::model::Job;

pub const ALL: &[&[Tool]] = &[
    PYTHON,
    JAVASCRIPT,
    GO,
    RUST,
    JVM,
    RUBY,
    PHP,
    DOTNET,
    SWIFT,
    DART,
    ELIXIR,
    ZIG,
    OTHER_LANGUAGES,
    ANY_LANGUAGE,
];

const SUBCOMMANDS: &[&str] = &["test", "t", "nextest", "llvm-cov", "tarpaulin"];
const TASKS: &[&str] = &["test", "testOnly", "testQuick", "runtest", "eunit", "ct"];

pub const PYTHON: &[Tool] = &[
    Tool::new(
        &[
            "pytest",
            "py.test",
            "pytest-watch",
            "ptw",
            "unittest",
            "nose2",
            "nosetests",
            "behave",
            "doctest",
            "trial",
        ],
        TEST,
    ),
    Tool::new(
        &[
            "hatch",
            "manage.py",
            "django",
            "django-admin",
            "flask",
            "setup.py",
        ],
        TEST,
    )
    .given(&["test"]),
];
pub const JAVASCRIPT: &[Tool] = &[
    Tool::new(
        &[
            "jest", "vitest", "mocha", "ava", "tap", "tape", "jasmine", "karma", "uvu",
        ],
        TEST,
    ),
    Tool::new(&["bun", "deno", "ng", "playwright"], TEST).given(SUBCOMMANDS),
    Tool::new(&["react-scripts", "hardhat"], TEST).given(&["test"]),
    Tool::new(&["node", "tsx"], TEST).given(&["--test"]),
    Tool::new(&["cypress"], TEST).given(&["run"]),
];
pub const GO: &[Tool] = &[
    Tool::new(&["gotestsum", "ginkgo"], TEST),
    Tool::new(&["go"], TEST).given(SUBCOMMANDS),
];
pub const RUST: &[Tool] = &[
    Tool::new(&["cargo-nextest"], TEST),
    Tool::new(&["cargo", "wasm-pack"], TEST).given(SUBCOMMANDS),
];
pub const JVM: &[Tool] = &[
    Tool::new(&["mvn", "mvnw"], TEST).given(&["test", "verify"]),
    Tool::new(&["gradle", "gradlew"], TEST.and(Job::Lint)).given(&["check"]),
    Tool::new(&["sbt", "lein"], TEST).given(SUBCOMMANDS),
    Tool::new(&["sbt", "sbtn", "mill"], TEST).given(TASKS),
];
pub const RUBY: &[Tool] = &[
    Tool::new(&["rspec", "cucumber"], TEST),
    Tool::new(&["rails"], TEST).given(&["test"]),
];
pub const PHP: &[Tool] = &[
    Tool::new(&["phpunit", "pest", "paratest", "behat"], TEST),
    Tool::new(&["artisan", "sail"], TEST).given(&["test"]),
];
pub const DOTNET: &[Tool] = &[Tool::new(&["dotnet"], TEST).given(&["test", "vstest"])];
pub const SWIFT: &[Tool] = &[
    Tool::new(&["swift", "xcodebuild"], TEST).given(&["test"]),
    Tool::new(&["fastlane"], TEST).given(&["scan", "run_tests"]),
];
pub const DART: &[Tool] = &[
    Tool::new(&["dart", "flutter", "very_good"], TEST).given(SUBCOMMANDS),
    Tool::new(&["dart", "flutter"], TEST)
        .given(&["test"])
        .after(&["run"]),
];
pub const ELIXIR: &[Tool] = &[Tool::new(&["mix"], TEST).given(&[
    "test",
    "t",
    "coveralls",
    "coveralls.html",
    "coveralls.json",
    "coveralls.lcov",
    "coveralls.github",
    "test.watch",
])];
pub const ZIG: &[Tool] = &[Tool::new(&["zig"], TEST).given(SUBCOMMANDS)];

const OTHER_LANGUAGES: &[Tool] = &[
    Tool::new(
        &["bats", "prove", "busted", "Invoke-Pester", "testthat"],
        TEST,
    ),
    Tool::new(&["stack", "cabal", "forge"], TEST).given(&["test"]),
    Tool::new(&["dune", "rebar3"], TEST).given(TASKS),
];
/// They start whatever their build files name.
const ANY_LANGUAGE: &[Tool] = &[
    Tool::new(&["ctest"], TEST),
    Tool::new(
        &[
            "bazel", "bazelisk", "bazelw", "buck2", "pants", "devenv", "meson",
        ],
        TEST,
    )
    .given(SUBCOMMANDS),
    Tool::new(&["bazel", "bazelisk"], TEST).given(&["coverage"]),
    Tool::new(&["moon", "ninja"], TEST).given(TASKS),
    Tool::new(&["moon", "ninja"], TEST).given(&["check", "ci"]),
    Tool::new(&["cmake"], TEST)
        .given(&["test", "check", "RUN_TESTS"])
        .after(&["--target", "-t"]),
    Tool::new(&["cmake"], TEST).given(&["--workflow"]),
    Tool::new(&["nix"], TEST)
        .given(&["check"])
        .after(&["flake"]),
];

pub fn lists(tools: &[Tool], program: &str) -> bool {
    tools.iter().any(|tool| tool.programs.contains(&program))
}

/// Whether some use of the program runs tests.
pub fn can_test(program: &str) -> bool {
    ALL.iter().any(|tools| lists(tools, program))
}
