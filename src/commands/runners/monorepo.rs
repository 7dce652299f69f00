//! Turborepo, Nx and Lerna, which run a script in every package that has it.

use super::call::{Call, Invocation, Request, Want};
use super::line::{Line, Options};
use super::package_json::{self, FORMAT};
use super::runner::Runner;
use super::workspace::Workspace;
use crate::commands::jobs::Jobs;

pub static RUNNER: Runner = Runner::new("turbo run", &["turbo", "nx", "lerna"], &FORMAT, request)
    .suggested_if(|_, _| false);

const OPTIONS: Options = Options {
    valued: &[
        "--filter",
        "-F",
        "--cwd",
        "--concurrency",
        "--log-order",
        "-p",
        "--projects",
        "-c",
        "--scope",
    ],
    lists: &["-t", "--target", "--targets"],
    ..Options::NONE
};

/// Their own settings and plugins add tasks, so no absence is claimed.
fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    let Some(folder) = call.folder.filter(|_| !line.is_query()) else {
        return Request::Program;
    };
    let mut names: Vec<&str> = line
        .all(OPTIONS.lists)
        .into_iter()
        .flat_map(|names| names.split(','))
        .collect();
    if names.is_empty() {
        names = line
            .words
            .strip_prefix(&["run"])
            .unwrap_or(&line.words)
            .to_vec();
    }
    let workspace = Workspace::undeclared(call, folder);
    let packages: Vec<_> = workspace.members.iter().collect();
    let wants = |name: &&str| match package_json::where_present(call, &packages, name, &[]) {
        found if !found.is_empty() => found,
        _ if Jobs::promised_by(name).is_empty() => vec![Want::program(name, &[], None)],
        _ => vec![Want::Unknown((*name).to_owned())],
    };
    // Which packages they pick is not read.
    Invocation::new(&line, names.iter().flat_map(wants))
        .altered_if(true)
        .into()
}
