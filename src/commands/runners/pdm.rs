//! The scripts of PDM.

use super::invocation::{Line, Otherwise, Request};
use super::runner::Runner;

pub static RUNNER: Runner = Runner {
    prefix: "pdm run",
    programs: &["pdm"],
    files: &["pyproject.toml"],
    read: |repo, manifest| manifest.add_tables(repo, &[&["tool", "pdm", "scripts"]]),
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, &[]);
    match line.word(0) {
        "run" => line.ask(&[line.word(1)], Otherwise::RunsProgram),
        _ => Request::Program,
    }
}
