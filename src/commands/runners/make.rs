//! GNU Make.

use std::sync::Arc;

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::makefile::read;
use super::manifest::{Manifest, is_literal};
use super::runner::Runner;
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Absence, Missing};

use crate::model::{Job, Place};

use crate::parse::path;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("make", &["make", "gmake"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["GNUmakefile", "makefile", "Makefile"],
    search: Search::Here,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "--warn-undefined-variables",
        "--print-directory",
        "--no-builtin-rules",
        "--no-builtin-variables",
        "--no-keep-going",
        "--no-silent",
        "-b",
        "-m",
        "-B",
        "--always-make",
        "-d",
        "--debug",
        "-e",
        "-i",
        "--ignore-errors",
        "-k",
        "--keep-going",
        "-L",
        "-n",
        "--dry-run",
        "-O",
        "--output-sync",
        "-r",
        "-R",
        "-s",
        "--silent",
        "--quiet",
        "-S",
        "--trace",
        "-w",
        "--no-print-directory",
    ],
    valued: &[
        "-I",
        "--include-dir",
        "-C",
        "--directory",
        "-f",
        "--file",
        "--makefile",
    ],
    counted: &["-j", "--jobs", "-l"],
    queries: &["-h", "-v", "-p", "-q"],
    ..Options::NONE
};
const FILE_OPTIONS: &[&str] = &["-f", "--file", "--makefile"];
/// With these, the environment overrides the Makefile, or nothing runs.
const ALTERING_OPTIONS: &[&str] = &["-e", "-n", "--dry-run"];
/// Files from which another build system writes a Makefile.
const GENERATORS: &[&str] = &[
    "CMakeLists.txt",
    "configure",
    "configure.ac",
    "Makefile.am",
    "Makefile.in",
    "Makefile.PL",
    "extconf.rb",
    "premake5.lua",
    "config.m4",
];
fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    if line.is_query() {
        return Request::Program;
    }
    let words = line
        .words
        .iter()
        .copied()
        .chain(line.rest.iter().map(String::as_str));
    let (variables, goals): (Vec<&str>, Vec<&str>) = words.partition(|word| word.contains('='));
    let folder = call.folder_after(&line.all(&["-C", "--directory"]));
    let Some(manifests) = folder
        .as_ref()
        .and_then(|folder| addressed(call, &line, folder))
    else {
        return generated(call, &goals);
    };
    let Some(first) = manifests.first() else {
        let is_written_later = is_generated(call.repo, folder.as_deref().unwrap_or(""));
        if is_written_later {
            return generated(call, &goals);
        }
        let absent = |goal: &&str| {
            if is_literal(goal) && !goal.contains(['.', '/']) {
                Want::Absent(call.absent(None, goal))
            } else {
                Want::Unknown((*goal).to_owned())
            }
        };
        return Invocation::new(&line, goals.iter().map(absent)).into();
    };
    if let Some(Place {
        path,
        line: Some(at),
    }) = &first.broken_at
    {
        let name = goals.first().copied().unwrap_or("make");
        let broken = Missing {
            manifest: Some(path.clone()),
            ..Missing::new(Absence::Separator(*at), name)
        };
        return Invocation::new(&line, [Want::Absent(broken)]).into();
    }
    let is_tuned = variables
        .iter()
        .any(|variable| first.heeds(call.repo, variable));
    let is_forced = line.has(&["-B", "--always-make"])
        && first.targets.iter().any(|target| target.swallow.is_some());
    let is_reshaped = is_tuned && first.has_computed_names;
    let want = |goal: &&str| {
        let defining = manifests
            .iter()
            .find(|manifest| !manifest.surely_lacks(call.repo, goal));
        let want = call.want(defining.or(Some(first)), goal, &[]);
        if is_reshaped { want.doubted() } else { want }
    };
    let wants = if goals.is_empty() {
        call.wants(Some(first), &[])
    } else {
        goals.iter().map(want).collect()
    };
    let invocation = Invocation {
        ignores_errors: line.has(&["-i", "--ignore-errors"]),
        ..Invocation::new(&line, wants)
    };
    invocation
        .altered_if(is_tuned || is_forced || manifests.len() > 1 || line.has(ALTERING_OPTIONS))
        .into()
}

/// The makefiles that make would read. `None` if the line names one that is not here.
fn addressed(call: &Call, line: &Line, folder: &str) -> Option<Vec<Arc<Manifest>>> {
    if !line.has(FILE_OPTIONS) {
        return Some(Vec::from_iter(call.files.nearest(&FORMAT, folder)));
    }
    let read = |name: &str| {
        let file = path::join(folder, name).filter(|file| call.repo.is_file(file))?;
        Some(call.files.read(&FORMAT, folder, &file))
    };
    line.all(FILE_OPTIONS).into_iter().map(read).collect()
}

fn is_generated(repo: &Repo, folder: &str) -> bool {
    let has_generator = GENERATORS
        .iter()
        .any(|name| repo.named(name).next().is_some());
    let has_qt_project = || {
        repo.children(folder)
            .any(|file| path::extension(&file.path) == "pro")
    };
    has_generator || repo.is_ignored(&path::child(folder, "Makefile")) || has_qt_project()
}

/// Goals of a Makefile that is not here to read. In the GNU conventions, `check` runs the tests.
fn generated(call: &Call, goals: &[&str]) -> Request {
    let is_test = |goal: &&str| matches!(*goal, "check" | "distcheck" | "test");
    if goals.iter().any(is_test) && is_generated(call.repo, "") {
        return Request::Does(Jobs::of(Job::Test));
    }
    Invocation {
        wants: call.wants(None, goals),
        ..Invocation::default()
    }
    .into()
}
