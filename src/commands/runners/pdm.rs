//! The scripts of PDM.

use std::collections::HashSet;

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("pdm run", &["pdm"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["pyproject.toml"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &["-q", "-v"],
    valued: &["-p", "--project", "--venv"],
    queries: &["-l", "--list"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let line = Line::up_to(2, call.arguments, &OPTIONS);
    if line.is_query() || line.word(0) != "run" {
        return Request::Program;
    }
    let manifest = call.manifest(&line, &["-p", "--project"], &[]);
    Invocation::new(
        &line,
        call.target_or_program(manifest.as_ref(), line.word(1), line.rest),
    )
    .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let scripts = &manifest.tool_section(repo, "pdm")["scripts"];
    let names: HashSet<&str> = scripts.entries().map(|(name, _)| name).collect();
    for (name, script) in scripts.entries() {
        let mut target = Target::at(name, &manifest.path, script);
        target
            .needs
            .extend(Some(format!("pre_{name}")).filter(|hook| names.contains(hook.as_str())));
        target
            .then
            .extend(Some(format!("post_{name}")).filter(|hook| names.contains(hook.as_str())));
        target.folder = script["working_dir"].str().to_owned();
        target.add_scripts(script, Shell::FOREIGN);
        target.add_command(&script["cmd"], Shell::FOREIGN);
        target.add_scripts(&script["shell"], Shell::PLAIN);
        for part in script["composite"].items() {
            match part
                .str()
                .split(' ')
                .next()
                .filter(|first| names.contains(first))
            {
                Some(other) => target.call(other.to_owned()),
                None => target.scripts.push(Script::new(
                    part.str(),
                    &manifest.path,
                    part.line,
                    Shell::FOREIGN,
                )),
            }
        }
        if target.is_empty() || script.has("call") {
            target.add_unread();
        }
        manifest.targets.push(target);
    }
}
