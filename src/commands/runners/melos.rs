//! The scripts of Melos, for Dart and Flutter.

use std::collections::HashSet;

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target, UNREAD};
use super::runner::Runner;
use crate::commands::jobs::Jobs;
use crate::commands::status::Shell;
use crate::model::Job;
use crate::parse::path;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("melos run", &["melos"], &FORMAT, request);

/// From version 7 on, its settings are a section of pubspec.yaml.
static FORMAT: Format = Format {
    files: &["melos.yaml", "pubspec.yaml"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &["--no-select", "-v", "--verbose"],
    queries: &["-h", "--list"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let mut line = Line::whole(call.arguments, &OPTIONS);
    line.allow_unknown_after(2);
    let manifest = call.manifest(&line, &[], &[]);
    let want = match line.words[..] {
        _ if line.is_query() => return Request::Program,
        ["run", name, ..] => call.want(manifest.as_ref(), name, &[]),
        [name, ..] => match (call.want(manifest.as_ref(), name, &[]), name) {
            (found @ Want::Target { .. }, _) => found,
            (_, "test") => return Request::Does(Jobs::of(Job::Test)),
            (_, "analyze") => return Request::Does(Jobs::of(Job::Lint)),
            (_, "format") => return Request::Does(Jobs::of(Job::Format)),
            _ => return Request::Program,
        },
        [] => return Request::Program,
    };
    Invocation::new(&line, [want]).into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let mut melos = manifest.root(repo);
    if path::name(&manifest.path) == "pubspec.yaml" {
        manifest.is_unrelated = !melos.has("melos");
        melos = &melos["melos"];
    }
    let scripts = &melos["scripts"];
    let names: HashSet<&str> = scripts.entries().map(|(name, _)| name).collect();
    for (name, script) in scripts.entries() {
        let mut target = Target::at(name, &manifest.path, script);
        for command in [script, &script["run"], &script["exec"]] {
            target.add_scripts(command, Shell::UNKNOWN);
        }
        for step in script["steps"].items() {
            if names.contains(step.str()) {
                target.call(step.str().to_owned());
            } else {
                target.scripts.push(Script::new(
                    step.str(),
                    &manifest.path,
                    step.line,
                    Shell::UNKNOWN,
                ));
            }
        }
        // With `exec`, it runs in each package.
        if script.has("exec") {
            target.folder = UNREAD.to_owned();
        }
        if target.is_empty() {
            target.add_unread();
        }
        manifest.targets.push(target);
    }
}
