//! Cargo's aliases.

use super::invocation::{Line, Otherwise, Request};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "cargo",
    programs: &["cargo"],
    files: &[".cargo/config.toml", ".cargo/config"],
    read,
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, &[]);
    line.ask(&[line.word(0)], Otherwise::OwnCommand)
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.extends_commands = true;
    let root = data::toml(repo.text(&manifest.path).unwrap_or("")).unwrap_or_default();
    for (name, alias) in root["alias"].entries() {
        let scripts = vec![Script::new(
            format!("cargo {}", alias.texts().collect::<Vec<_>>().join(" ")),
            &manifest.path,
            alias.line,
            Shell::PLAIN,
        )];
        manifest.targets.push(Target::new(
            name,
            Place::line(&manifest.path, alias.line),
            scripts,
        ));
    }
}
