//! Programs that run several scripts of one package.json, and `nr` and `ni`, which call whichever manager is pinned.

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::package_json::{self, FORMAT};
use super::runner::Runner;
use crate::commands::jobs::Jobs;
use crate::model::Job;

pub static RUNNER: Runner = Runner::new(
    "run-s",
    &[
        "run-s",
        "run-p",
        "npm-run-all",
        "npm-run-all2",
        "nr",
        "ni",
        "nci",
    ],
    &FORMAT,
    request,
)
.suggested_if(|_, _| false);

const OPTIONS: Options = Options {
    flags: &[
        "-s",
        "--serial",
        "--sequential",
        "-p",
        "--parallel",
        "-c",
        "--continue-on-error",
        "-l",
        "--print-label",
        "-n",
        "--print-name",
        "-r",
        "--race",
        "--silent",
        "--aggregate-output",
    ],
    valued: &["--max-parallel", "--npm-path"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    if matches!(call.program, "ni" | "nci") {
        return if call.arguments.is_empty() {
            Request::Does(Jobs::of(Job::Install))
        } else {
            Request::Program
        };
    }
    let line = Line::up_to(
        if call.program == "nr" { 1 } else { usize::MAX },
        call.arguments,
        &OPTIONS,
    );
    // A word may carry the script's arguments: `"lint -- --fix"`.
    let names = line.words.iter().filter_map(|word| word.split(' ').next());
    let wants: Vec<Want> = names
        .map(|name| package_json::script(call, call.folder, name, &[]))
        .collect();
    Invocation::new(&line, wants).into()
}
