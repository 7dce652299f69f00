//! GNU Make.

use super::invocation::{Line, Otherwise, Request};
use super::manifest::{MAX_INCLUDES, Manifest, Target, recipe};
use super::runner::{Absent, Runner};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::{make, path};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "make",
    programs: &["make", "gmake"],
    files: &["GNUmakefile", "makefile", "Makefile"],
    searches_parents: false,
    read,
    request,
    default_target: Manifest::first_plain_target,
    has_fallback,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(
        arguments,
        &[
            "-C",
            "--directory",
            "-f",
            "--file",
            "--makefile",
            "-I",
            "-o",
            "-W",
        ],
    );
    line.ask(&line.words, Otherwise::Fails)
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let mut variables = make::Variables::default();
    let (mut files, mut rules, mut next) = (vec![manifest.path.clone()], Vec::new(), 0);
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES).cloned() {
        next += 1;
        let parsed = make::parse(repo.text(&file).unwrap_or(""));
        manifest.is_open |= parsed.generates_rules || repo.text(&file).is_none();
        for (name, value) in parsed.variables.0 {
            variables.0.entry(name).or_insert(value);
        }
        rules.extend(parsed.rules.into_iter().map(|rule| (file.clone(), rule)));
        for include in parsed
            .includes
            .iter()
            .map(|include| variables.expand(include))
        {
            for word in include
                .split_whitespace()
                .filter(|word| !word.contains(".env"))
            {
                let pattern = path::join(&manifest.folder, word).unwrap_or_default();
                let found: Vec<String> = repo
                    .matching(&pattern)
                    .into_iter()
                    .map(str::to_owned)
                    .collect();
                manifest.is_open |= found.is_empty();
                files.extend(
                    found
                        .into_iter()
                        .filter(|path| !files.contains(path))
                        .collect::<Vec<_>>(),
                );
            }
        }
    }
    let flags = variables.expand("$(SHELL) $(.SHELLFLAGS)");
    let shell = Shell {
        pipefail: flags.contains("pipefail"),
        errexit: flags
            .split(' ')
            .any(|flag| flag.starts_with('-') && flag.contains('e')),
    };
    for (file, rule) in rules {
        let names = variables.expand(&rule.targets);
        manifest.is_open |=
            names.contains('$') && !names.contains(['/', '.']) || names == ".DEFAULT";
        // A name that is only declared phony is a target that does nothing.
        let names = if names == ".PHONY" {
            variables.expand(&rule.prerequisites)
        } else {
            names
        };
        for name in names.split_whitespace() {
            let needs = if rule.targets == ".PHONY" {
                String::new()
            } else {
                variables.expand(&rule.prerequisites)
            };
            let scripts = recipe(&rule.recipe, &file, shell, |text| {
                variables.expand(&text.replace("$@", name))
            });
            let target = Target::new(
                &name.replace('%', "*"),
                Place::line(&file, rule.line),
                scripts,
            );
            manifest
                .targets
                .push(target.needing(needs.split_whitespace().map(str::to_owned).collect()));
        }
    }
    manifest
        .targets
        .sort_by_key(|target| target.scripts.is_empty() && target.needs.is_empty());
}

/// Files from which another build system writes the Makefile.
const GENERATORS: &[&str] = &[
    "CMakeLists.txt",
    "configure",
    "configure.ac",
    "Makefile.am",
    "Makefile.in",
    "Makefile.PL",
];

fn has_fallback(absent: &Absent) -> bool {
    let Absent {
        repo, folder, name, ..
    } = *absent;
    let may_be_a_file = name.contains(['.', '/']) || repo.exists(&path::child(folder, name));
    let is_generated = || {
        repo.nearest(folder, GENERATORS).is_some()
            || repo.is_ignored(&path::child(folder, "Makefile"))
    };
    may_be_a_file || absent.manifest.is_none() && is_generated()
}
