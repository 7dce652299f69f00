//! CircleCI, Azure Pipelines, and the other services whose YAML only needs its scripts listed.

use super::pipeline::{Ci, CiStep};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::{glob, path};
use crate::scanner::Repo;

const YAML_PIPELINES: [&str; 3] = [
    ".{circleci,buildkite,woodpecker,azure-pipelines,azure,pipelines,workflow,semaphore}/**/*.{yml,yaml}",
    "{azure-pipelines*,bitbucket-pipelines,appveyor,cloudbuild,buildspec}.{yml,yaml}",
    ".{travis,drone,woodpecker,cirrus,appveyor,cnb}.{yml,yaml}",
];
const SCRIPT_KEYS: &[&str] = &[
    "run",
    "command",
    "commands",
    "script",
    "bash",
    "pwsh",
    "powershell",
    "test_script",
];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let is_yaml = |path: &str| {
        path.ends_with("ml")
            && (path.starts_with('.') || !path.contains('/'))
            && !path.starts_with(".github")
    };
    for file in repo
        .under("")
        .filter(|file| is_yaml(&file.path) && glob::any_path_glob(&YAML_PIPELINES, &file.path))
    {
        let inherited = CiStep {
            gates: true,
            shell: if file.path.contains("azure") {
                Shell::PLAIN
            } else {
                Shell::STRICT
            },
            ..CiStep::default()
        };
        match repo.data(&file.path) {
            // With no script, Travis runs the language's usual test command.
            Some(root) if file.name() == ".travis.yml" && !root.has("script") => {
                ci.unread.push(Place::file(&file.path))
            }
            Some(root) => any_pipeline(&file.path, root, &inherited, ci),
            None => ci.unread.push(Place::file(&file.path)),
        }
    }
}

fn any_pipeline(file: &str, node: &Node, inherited: &CiStep, ci: &mut Ci) {
    let mut own = inherited.clone();
    own.gates &= !node["continueOnError"].is_true()
        && !node["soft_fail"].is_true()
        && !node["enabled"].is_false();
    own.has_timeout |= node
        .entries()
        .any(|(key, _)| key.to_lowercase().contains("timeout"));
    own.label = format!("{} {}", node["name"].str(), node["displayName"].str());
    if let Some(folder) = node["workingDirectory"]
        .text()
        .or(node["working_directory"].text())
        .and_then(|folder| path::join("", folder))
    {
        own.folder = folder;
    }
    let step = |line: usize| CiStep {
        place: Place::line(file, line),
        ..own.clone()
    };
    for (key, value) in node.entries() {
        if SCRIPT_KEYS.contains(&key) && value.texts().next().is_some() {
            ci.steps.extend(value.items().iter().map(|script| CiStep {
                script: script.str().to_owned(),
                ..step(script.line)
            }));
        } else if key.contains('/') || matches!(key, "task" | "template") {
            // An orb's job, an Azure task or a template.
            ci.steps.push(CiStep {
                uses: format!("{key} {}", value.str()),
                inputs: node["inputs"].clone(),
                ..step(value.line)
            });
        } else if value.text().is_none() {
            ci.steps.extend(
                value
                    .items()
                    .iter()
                    .filter(|item| item.str().contains('/') && matches!(key, "jobs" | "steps"))
                    .map(|orb| CiStep {
                        uses: orb.str().to_owned(),
                        ..step(orb.line)
                    }),
            );
            value
                .items()
                .iter()
                .for_each(|inner| any_pipeline(file, inner, &own, ci));
        }
    }
}
