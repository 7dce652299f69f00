//! Rake.

use super::invocation::{Line, Otherwise, Request};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::model::Place;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "rake",
    programs: &["rake"],
    files: &["Rakefile", "rakefile"],
    read,
    request,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(arguments, &[]);
    line.ask(&line.words, Otherwise::Fails)
}

/// Gems add tasks of their own, so only the names written here are known.
fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.is_open = true;
    for (index, line) in repo.text(&manifest.path).unwrap_or("").lines().enumerate() {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let name = match words.next() {
            Some("task") => words.next(),
            Some("Rake" | "Minitest") if line.contains("TestTask") => Some("test"),
            Some("RSpec") if line.contains("RakeTask") => Some("spec"),
            _ => None,
        };
        let needs: Vec<String> = words
            .filter(|word| matches!(*word, "test" | "spec" | "rubocop") && name == Some("default"))
            .map(str::to_owned)
            .collect();
        let scripts = vec![Script::opaque(&manifest.path, index + 1)];
        let place = Place::line(&manifest.path, index + 1);
        manifest
            .targets
            .extend(name.map(|name| Target::new(name, place, scripts).needing(needs)));
    }
}
