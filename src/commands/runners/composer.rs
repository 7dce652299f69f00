//! The scripts of Composer.

use super::invocation::{CONFIG_OPTIONS, Line, Otherwise, Request, script_or_program};
use super::runner::Runner;

pub static RUNNER: Runner = Runner {
    prefix: "composer run",
    programs: &["composer"],
    files: &["composer.json"],
    searches_parents: false,
    read: |repo, manifest| manifest.add_tables(repo, &[&["scripts"]]),
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, CONFIG_OPTIONS);
    match line.word(0) {
        "run" | "run-script" => line.ask(&[line.word(1)], Otherwise::Fails),
        first if COMPOSER_COMMANDS.contains(&first) => Request::Program,
        first => line.ask(&[first], script_or_program(first)),
    }
}

const COMPOSER_COMMANDS: &[&str] = &[
    "install",
    "i",
    "update",
    "u",
    "require",
    "remove",
    "dump-autoload",
    "dumpautoload",
    "validate",
    "audit",
    "show",
    "outdated",
    "create-project",
    "global",
    "config",
    "init",
    "self-update",
    "diagnose",
    "exec",
    "why",
    "clear-cache",
];
