//! The tasks of Deno.

use super::invocation::{CONFIG_OPTIONS, Line, Otherwise, Request};
use super::runner::Runner;
use crate::parse::path;

pub static RUNNER: Runner = Runner {
    prefix: "deno task",
    programs: &["deno"],
    files: &["deno.json", "deno.jsonc"],
    read: |repo, manifest| manifest.add_tables(repo, &[&["tasks"]]),
    request,
    has_fallback: |absent| {
        absent.manifest.is_none()
            || absent
                .repo
                .is_file(&path::child(absent.folder, "package.json"))
    },
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, CONFIG_OPTIONS);
    match line.word(0) {
        "task" => line.ask(&[line.word(1)], Otherwise::Fails),
        _ => Request::Program,
    }
}
