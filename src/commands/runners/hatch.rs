//! The scripts of Hatch.

use super::invocation::{Line, Otherwise, Request};
use super::runner::Runner;

pub static RUNNER: Runner = Runner {
    prefix: "hatch run",
    programs: &["hatch"],
    files: &["hatch.toml", "pyproject.toml"],
    read: |repo, manifest| {
        manifest.add_tables(
            repo,
            &[
                &["envs", "*", "scripts"],
                &["tool", "hatch", "envs", "*", "scripts"],
            ],
        )
    },
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, &[]);
    match line.word(0) {
        "run" => line.ask(
            &[line.word(1).rsplit(':').next().unwrap_or("")],
            Otherwise::RunsProgram,
        ),
        _ => Request::Program,
    }
}
