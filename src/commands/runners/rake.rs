//! Rake.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Target};
use super::runner::Runner;
use crate::model::Place;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("rake", &["rake"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["Rakefile", "rakefile"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    valued: &["-C", "--directory", "-f", "--rakefile"],
    queries: &["-T", "--tasks", "-D", "-P", "-h"],
    ..Options::NONE
};

fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    if line.is_query() {
        return Request::Program;
    }
    let names: Vec<&str> = line
        .words
        .iter()
        .copied()
        .filter(|word| !word.contains('='))
        .collect();
    let manifest = call.manifest(&line, &["-C", "--directory"], &["-f", "--rakefile"]);
    Invocation::new(&line, call.wants(manifest.as_ref(), &names)).into()
}

/// Gems add tasks of their own, so the list is never complete.
fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.open();
    for (index, line) in repo.text(&manifest.path).unwrap_or("").lines().enumerate() {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let name = match words.next() {
            Some("task") => words.next().unwrap_or(""),
            Some("Rake" | "Minitest") if line.contains("TestTask") => "test",
            Some("RSpec") if line.contains("RakeTask") => "spec",
            _ => continue,
        };
        let mut target = Target::new(name, Place::line(&manifest.path, index + 1), Vec::new());
        target.add_unread();
        if name == "default" {
            target.needs = words
                .filter(|word| matches!(*word, "test" | "spec" | "rubocop"))
                .map(str::to_owned)
                .collect();
            manifest.defaults = vec![name.to_owned()];
        }
        manifest.targets.push(target);
    }
}
