//! Task, whose file is a Taskfile.

use super::invocation::{Line, Otherwise, Request};
use super::manifest::Manifest;
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "task",
    programs: &["task"],
    files: &[
        "Taskfile.yml",
        "Taskfile.yaml",
        "taskfile.yml",
        "taskfile.yaml",
        "Taskfile.dist.yml",
        "Taskfile.dist.yaml",
    ],
    read,
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(
        arguments,
        &["-d", "--dir", "-t", "--taskfile", "-o", "--output"],
    );
    if line.has_only_options() {
        return Request::Program;
    }
    line.ask(&line.words, Otherwise::Fails)
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let shell = Shell {
        errexit: true,
        pipefail: root["set"].texts().any(|option| option == "pipefail"),
    };
    root["tasks"]
        .entries()
        .for_each(|(name, task)| manifest.add_task(name, task, shell));
    for (name, include) in root["includes"].entries() {
        manifest.is_open |= include["flatten"].is_true();
        manifest
            .open_prefixes
            .extend(include["aliases"].texts().chain([name]).map(str::to_owned));
    }
}
