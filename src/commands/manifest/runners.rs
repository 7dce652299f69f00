//! The known runners: how each is called, and which files it reads.

use super::Manifest;
use super::programs::{read_nox, read_rake, read_tox};
use super::recipes::{read_just, read_make};
use super::tables::{read_cargo, read_mise, read_package, read_task};
use crate::scanner::Repo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Make,
    Just,
    Task,
    Mise,
    Package,
    Deno,
    Composer,
    Rake,
    CargoAlias,
    Tox,
    Nox,
    Poe,
    Pixi,
    Hatch,
    Pdm,
}

pub struct RunnerFacts {
    pub runner: Runner,
    /// What precedes a target's name on a command line.
    pub prefix: &'static str,
    /// The files that may define its targets, in the order that it looks for them.
    pub files: &'static str,
    pub searches_parents: bool,
    pub(super) read: fn(&Repo, &mut Manifest),
}

const fn row(
    runner: Runner,
    prefix: &'static str,
    files: &'static str,
    searches_parents: bool,
    read: fn(&Repo, &mut Manifest),
) -> RunnerFacts {
    RunnerFacts {
        runner,
        prefix,
        files,
        searches_parents,
        read,
    }
}

pub const RUNNERS: [RunnerFacts; 15] = [
    row(
        Runner::Make,
        "make",
        "GNUmakefile makefile Makefile",
        false,
        read_make,
    ),
    row(
        Runner::Just,
        "just",
        "justfile Justfile .justfile JUSTFILE",
        true,
        read_just,
    ),
    row(
        Runner::Task,
        "task",
        "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
        true,
        read_task,
    ),
    row(
        Runner::Mise,
        "mise run",
        "mise.toml .mise.toml .mise/config.toml .config/mise.toml mise/config.toml .config/mise/config.toml",
        true,
        read_mise,
    ),
    row(
        Runner::Package,
        "npm run",
        "package.json",
        true,
        read_package,
    ),
    row(
        Runner::Deno,
        "deno task",
        "deno.json deno.jsonc",
        true,
        |repo, manifest| manifest.add_tables(repo, &[&["tasks"]]),
    ),
    row(
        Runner::Composer,
        "composer run",
        "composer.json",
        false,
        |repo, manifest| manifest.add_tables(repo, &[&["scripts"]]),
    ),
    row(Runner::Rake, "rake", "Rakefile rakefile", true, read_rake),
    row(
        Runner::CargoAlias,
        "cargo",
        ".cargo/config.toml .cargo/config",
        true,
        read_cargo,
    ),
    row(
        Runner::Tox,
        "tox -e",
        "tox.ini tox.toml pyproject.toml",
        true,
        read_tox,
    ),
    row(Runner::Nox, "nox -s", "noxfile.py", false, read_nox),
    row(
        Runner::Poe,
        "poe",
        "poe_tasks.toml pyproject.toml",
        true,
        |repo, manifest| manifest.add_tables(repo, &[&["tool", "poe", "tasks"], &["tasks"]]),
    ),
    row(
        Runner::Pixi,
        "pixi run",
        "pixi.toml pyproject.toml",
        true,
        |repo, manifest| {
            manifest.add_tables(
                repo,
                &[
                    &["tasks"],
                    &["feature", "*", "tasks"],
                    &["tool", "pixi", "tasks"],
                    &["tool", "pixi", "feature", "*", "tasks"],
                ],
            );
        },
    ),
    row(
        Runner::Hatch,
        "hatch run",
        "hatch.toml pyproject.toml",
        true,
        |repo, manifest| {
            manifest.add_tables(
                repo,
                &[
                    &["envs", "*", "scripts"],
                    &["tool", "hatch", "envs", "*", "scripts"],
                ],
            );
        },
    ),
    row(
        Runner::Pdm,
        "pdm run",
        "pyproject.toml",
        true,
        |repo, manifest| manifest.add_tables(repo, &[&["tool", "pdm", "scripts"]]),
    ),
];

impl Runner {
    pub fn facts(self) -> &'static RunnerFacts {
        &RUNNERS[self as usize]
    }
}
