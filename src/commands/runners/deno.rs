//! The tasks of Deno.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Target};
use super::package_json;
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("deno task", &["deno"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["deno.json", "deno.jsonc"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "--no-prefix",
        "-q",
        "--quiet",
        "--unstable",
        "--no-lock",
        "--frozen",
    ],
    valued: &["-c", "--config"],
    queries: &["-h", "--eval"],
    ..Options::NONE
};

/// Its own shell has no compound commands, and refuses these words wherever they stand.
const RESERVED_WORDS: &[&str] = &[
    "if", "then", "else", "elif", "fi", "do", "done", "case", "esac", "while", "until", "for", "in",
];

fn request(call: &Call) -> Request {
    let line = Line::up_to(2, call.arguments, &OPTIONS);
    let (["task", name], false) = (&line.words[..], line.is_query()) else {
        return Request::Program;
    };
    let own = call.manifest(&line, &[], &["-c", "--config"]);
    // It also runs the scripts of package.json, and the tasks of the workspace's root.
    let folder = own
        .as_ref()
        .map(|own| own.folder.as_str())
        .filter(|_| line.has(&["-c", "--config"]))
        .or(call.folder);
    let others = folder.into_iter().flat_map(|folder| {
        call.files
            .upwards(&FORMAT, folder)
            .chain(call.files.upwards(&package_json::FORMAT, folder))
    });
    let mut all = own.iter().cloned().chain(others);
    let defining = all.find(|manifest| !manifest.surely_lacks(call.repo, name));
    Invocation::new(
        &line,
        [call.want(defining.as_ref().or(own.as_ref()), name, line.rest)],
    )
    .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    for (name, task) in root["tasks"].entries() {
        let mut target = Target::at(name, &manifest.path, task);
        target.needs = task["dependencies"].texts().map(str::to_owned).collect();
        // A task may need a script of package.json, or a task of the workspace's root.
        target.is_conditional = !target.needs.is_empty()
            && (!manifest.folder.is_empty() || repo.is_file("package.json"));
        target.appends_arguments = true;
        let command = if task.has("command") {
            &task["command"]
        } else {
            task
        };
        let is_refused = command
            .str()
            .split([' ', ';'])
            .any(|word| RESERVED_WORDS.contains(&word));
        target.add_scripts(
            command,
            if is_refused {
                Shell::FOREIGN
            } else {
                Shell::PLAIN
            },
        );
        manifest.targets.push(target);
    }
}
