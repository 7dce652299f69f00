//! Google Cloud Build. Its triggers are kept outside the repository, so each build is taken to run on changes.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::scanner::{File, Repo};

/// Its files, or their folder, have one of these in their name.
const MARKS: &[&str] = &["cloudbuild", "cloud-build", "cloud_build"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let is_a_build = |file: &&File| {
        matches!(path::extension(&file.path), "yml" | "yaml" | "json")
            && contains_any(&file.path, MARKS)
            && file.role.is_own()
    };
    for file in repo.under("").filter(is_a_build) {
        let Some(root) = repo.data(&file.path) else {
            ci.unread.push(Place::file(&file.path));
            continue;
        };
        for step in root["steps"].items() {
            if !ci.has_room(repo, &file.path) {
                return;
            }
            let own = CiStep {
                label: format!("{} ", step["id"].str()),
                folder: path::join("", step["dir"].str()).unwrap_or_default(),
                // A build that sets no limit gets one.
                has_timeout: true,
                ..CiStep::gating(Shell::of_script(step["script"].str()))
            };
            ci.steps.push(
                own.running(&script(step), Place::line(&file.path, step.line))
                    .unless(step["allowFailure"].is_true().then_some(Idle::MayFail)),
            );
        }
    }
}

fn script(step: &Node) -> String {
    if let Some(script) = step["script"].text() {
        return script.to_owned();
    }
    // A builder's image starts the program that it is named for. Other images take the program as an argument.
    let builder = step["name"]
        .str()
        .split_once("cloud-builders/")
        .and_then(|(_, image)| image.split([':', '@']).next());
    let words = step["entrypoint"]
        .text()
        .or(builder)
        .into_iter()
        .chain(step["args"].texts());
    shlex::try_join(words).unwrap_or_default()
}
