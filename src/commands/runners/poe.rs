//! Poe the Poet.

use super::invocation::{Line, Otherwise, Request};
use super::runner::Runner;

pub static RUNNER: Runner = Runner {
    prefix: "poe",
    programs: &["poe"],
    files: &["poe_tasks.toml", "pyproject.toml"],
    read: |repo, manifest| manifest.add_tables(repo, &[&["tool", "poe", "tasks"], &["tasks"]]),
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, &[]);
    if line.has_only_options() {
        return Request::Program;
    }
    line.ask(&[line.word(0)], Otherwise::Fails)
}
