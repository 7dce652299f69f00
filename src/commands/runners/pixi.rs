//! The tasks of Pixi.

use super::invocation::{Line, Otherwise, Request, SESSION_OPTIONS};
use super::runner::Runner;

pub static RUNNER: Runner = Runner {
    prefix: "pixi run",
    programs: &["pixi"],
    files: &["pixi.toml", "pyproject.toml"],
    read: |repo, manifest| {
        manifest.add_tables(
            repo,
            &[
                &["tasks"],
                &["feature", "*", "tasks"],
                &["tool", "pixi", "tasks"],
                &["tool", "pixi", "feature", "*", "tasks"],
            ],
        )
    },
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, SESSION_OPTIONS);
    match line.word(0) {
        "run" => line.ask(&[line.word(1)], Otherwise::RunsProgram),
        _ => Request::Program,
    }
}
