//! The tasks of Pixi.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Target};
use super::runner::Runner;
use super::tables::called;
use crate::commands::status::Shell;
use crate::parse::data::Node;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("pixi run", &["pixi"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["pixi.toml", "pyproject.toml"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &["--frozen", "--locked", "-q", "-v"],
    valued: &["-e", "--environment", "--manifest-path"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let line = Line::up_to(2, call.arguments, &OPTIONS);
    if line.is_query() || !matches!(line.word(0), "run" | "r") {
        return Request::Program;
    }
    let manifest = call.manifest(&line, &[], &["--manifest-path"]);
    Invocation::new(
        &line,
        call.target_or_program(manifest.as_ref(), line.word(1), line.rest),
    )
    .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let pixi = manifest.tool_section(repo, "pixi");
    // Features and platforms have tasks of their own.
    let tables = pixi
        .descendants()
        .into_iter()
        .filter(|node| node.has("tasks"));
    let tasks: Vec<(bool, (&str, &Node))> = tables
        .flat_map(|table| {
            table["tasks"]
                .entries()
                .map(move |task| (std::ptr::eq(table, pixi), task))
        })
        .collect();
    for (is_general, (name, task)) in tasks {
        let mut target = Target::at(name, &manifest.path, task);
        let is_list_of_calls = task.items().iter().all(|item| item.has("task"));
        let needs = [
            task["depends-on"].items(),
            task["depends_on"].items(),
            if is_list_of_calls { task.items() } else { &[] },
        ];
        target.needs = needs.into_iter().flatten().filter_map(called).collect();
        target.folder = task["cwd"].str().to_owned();
        target.is_conditional = !is_general;
        target.add_command(
            if task.has("cmd") { &task["cmd"] } else { task },
            Shell::UNKNOWN,
        );
        if target.needs.is_empty() && target.scripts.iter().all(|script| script.text.is_empty()) {
            target.add_unread();
        }
        manifest.targets.push(target);
    }
}
