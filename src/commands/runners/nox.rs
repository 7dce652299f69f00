//! Nox.

use super::invocation::{Line, Otherwise, Request, SESSION_OPTIONS};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::text::quoted_parts;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "nox -s",
    programs: &["nox"],
    files: &["noxfile.py"],
    searches_parents: false,
    read,
    request,
    default_target: |_| Some("*"),
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, SESSION_OPTIONS);
    let session = line.option(&["-s", "-e", "--session"]).unwrap_or_default();
    line.ask(&[&session], Otherwise::Fails)
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let text = repo.text(&manifest.path).unwrap_or("");
    manifest.is_open |= text.contains("name=")
        || text.contains("nox.session(") && !text.contains("@nox.session(")
        || !text.contains("session");
    for (index, line) in text.lines().enumerate() {
        if let Some(name) = line
            .strip_prefix("def ")
            .and_then(|rest| rest.split('(').next())
        {
            let scripts = vec![Script::opaque(&manifest.path, index + 1)];
            manifest.targets.push(Target::new(
                &format!("{name}*"),
                Place::line(&manifest.path, index + 1),
                scripts,
            ));
        } else if let (Some((_, arguments)), Some(target)) =
            (line.split_once(".run("), manifest.targets.last_mut())
        {
            let command = quoted_parts(arguments).collect::<Vec<_>>().join(" ");
            target.scripts.push(Script::new(
                command,
                &manifest.path,
                index + 1,
                Shell::PLAIN,
            ));
        }
    }
}
