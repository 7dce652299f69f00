//! The scripts of Hatch.

use std::collections::HashSet;

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::parse::make::RecipeLine;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    address,
    ..Runner::new("hatch run", &["hatch"], &FORMAT, request)
};

static FORMAT: Format = Format {
    files: &["hatch.toml", "pyproject.toml"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &["-q", "-v"],
    valued: &["-e", "--env"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let line = Line::up_to(2, call.arguments, &OPTIONS);
    if line.is_query() || line.word(0) != "run" {
        return Request::Program;
    }
    // `docs:build` is the script `build` of the environment `docs`.
    let name = line.word(1).rsplit(':').next().unwrap_or("");
    Invocation::new(
        &line,
        call.target_or_program(call.manifest(&line, &[], &[]).as_ref(), name, line.rest),
    )
    .into()
}

/// A bare name reaches only the scripts of the default environment.
fn address(repo: &Repo, manifest: &Manifest, name: &str) -> String {
    let Some(root) = repo.data(&manifest.path) else {
        return name.to_owned();
    };
    let tables = [&root["tool"]["hatch"]["envs"], &root["envs"]];
    let environments = tables.into_iter().flat_map(|table| table.entries());
    let holders = environments.filter(|(_, settings)| settings["scripts"].has(name));
    match holders.min_by_key(|&(environment, _)| environment != "default") {
        None | Some(("default", _)) => name.to_owned(),
        Some((environment, _)) => format!("{environment}:{name}"),
    }
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let environments = &manifest.tool_section(repo, "hatch")["envs"];
    let scripts = || {
        environments
            .entries()
            .flat_map(|(_, environment)| environment["scripts"].entries())
    };
    let names: HashSet<&str> = scripts().map(|(name, _)| name).collect();
    for (name, script) in scripts() {
        let mut target = Target::at(name, &manifest.path, script);
        // Environments may each have a script of one name.
        target.is_conditional = environments.entries().nth(1).is_some();
        for command in script.items() {
            let line = RecipeLine::new(command.str(), command.line);
            match line
                .text
                .split(' ')
                .next()
                .filter(|first| *first != name && names.contains(first))
            {
                Some(other) => target.call(other.to_owned()),
                None => target
                    .scripts
                    .push(Script::of_line(&line, &manifest.path, Shell::PLAIN)),
            }
        }
        manifest.targets.push(target);
    }
}
