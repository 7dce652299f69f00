//! The lanes of fastlane.

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("fastlane", &["fastlane"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["fastlane/Fastfile", ".fastlane/Fastfile"],
    search: Search::Here,
    read,
};

const OPTIONS: Options = Options {
    flags: &["--verbose"],
    valued: &["--env"],
    queries: &["-h", "-v"],
    ..Options::NONE
};
const PLATFORMS: &[&str] = &["ios", "mac", "android"];
/// Actions, each with a command that does the same job.
const ACTIONS: &[(&str, &str)] = &[
    ("scan", "xcodebuild test"),
    ("run_tests", "xcodebuild test"),
    ("swiftlint", "swiftlint"),
    ("swiftformat", "swiftformat"),
];

/// Its tools and plugins share a namespace with the lanes, so no absence is claimed.
fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    let name = line.word(usize::from(PLATFORMS.contains(&line.word(0))));
    match call.want(call.manifest(&line, &[], &[]).as_ref(), name, &[]) {
        found @ Want::Target { .. } if !line.is_query() => Invocation::new(&line, [found]).into(),
        _ => Request::Program,
    }
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.open();
    for (number, line) in (1..).zip(repo.text(&manifest.path).unwrap_or("").lines()) {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric() && !"_#".contains(c))
            .filter(|word| !word.is_empty());
        let first = words.next().unwrap_or("");
        if let Some(name) = words
            .next()
            .filter(|_| matches!(first, "lane" | "private_lane"))
        {
            let mut lane = Target::new(name, Place::line(&manifest.path, number), Vec::new());
            lane.add_unread();
            manifest.targets.push(lane);
        } else if let (Some((_, command)), Some(lane)) = (
            ACTIONS.iter().find(|(action, _)| *action == first),
            manifest.targets.last_mut(),
        ) {
            lane.scripts.push(Script::new(
                *command,
                &manifest.path,
                number,
                Shell::FOREIGN,
            ));
        }
    }
}
