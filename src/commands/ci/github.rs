//! GitHub Actions, and the forges that copy its syntax.

use super::pipeline::{Ci, CiStep};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::scanner::Repo;

const WORKFLOW_FOLDERS: [&str; 3] = [
    ".github/workflows",
    ".gitea/workflows",
    ".forgejo/workflows",
];
/// `workflow_call` is among them because a reusable workflow runs for whatever calls it.
const ON_CHANGES: &[&str] = &[
    "push",
    "pull_request",
    "pull_request_target",
    "merge_group",
    "workflow_call",
    "workflow_run",
];
const MAX_MATRIX_VALUES: usize = 8;
const MAX_EXPRESSIONS: usize = 50;

pub fn read(repo: &Repo, ci: &mut Ci) {
    let files: Vec<_> = WORKFLOW_FOLDERS
        .iter()
        .flat_map(|folder| repo.children(folder))
        .filter(|file| matches!(path::extension(&file.path), "yml" | "yaml"))
        .collect();
    for file in &files {
        let Some(root) = repo.data(&file.path) else {
            ci.unread.push(Place::file(&file.path));
            continue;
        };
        let is_called = || {
            files.iter().any(|other| {
                repo.text(&other.path)
                    .is_some_and(|text| text.contains(&format!("/{}", file.path)))
            })
        };
        let mut events = root["on"]
            .texts()
            .chain(root["on"].entries().map(|(event, _)| event));
        let on_changes = events
            .any(|event| ON_CHANGES.contains(&event) && (event != "workflow_call" || is_called()));
        for (id, job) in root["jobs"].entries() {
            let default = |key: &str| {
                job["defaults"]["run"][key]
                    .text()
                    .or(root["defaults"]["run"][key].text())
            };
            let inherited = CiStep {
                label: format!("{id} {}", job["name"].str()),
                folder: default("working-directory")
                    .and_then(|folder| path::join("", folder))
                    .unwrap_or_default(),
                shell: shell(default("shell")),
                gates: on_changes && counts(job),
                has_timeout: job.has("timeout-minutes"),
                reads_description: reads_description(&job["env"]),
                ..CiStep::default()
            };
            if job.has("uses") && !job["uses"].str().starts_with("./") && inherited.gates {
                ci.steps.push(CiStep {
                    place: Place::line(&file.path, job.line),
                    uses: format!("{} {id}", job["uses"].str()),
                    ..inherited.clone()
                });
            }
            steps(
                repo,
                &file.path,
                &job["steps"],
                &inherited,
                &job["strategy"]["matrix"],
                0,
                ci,
            );
        }
    }
}

fn counts(node: &Node) -> bool {
    let is = |key: &str, value: &str| node[key].str().trim_matches(['$', '{', '}', ' ']) == value;
    !is("continue-on-error", "true") && !is("if", "false")
}

/// Only an explicit `bash` gets `pipefail`.
fn shell(name: Option<&str>) -> Shell {
    if name.is_some_and(|name| name != "sh") {
        Shell::STRICT
    } else {
        Shell::ERREXIT
    }
}

fn reads_description(node: &Node) -> bool {
    node.descendants()
        .iter()
        .any(|node| contains_any(node.str(), &["pull_request.body", "pr.body", "--json body"]))
}

/// `values` holds what `${{ matrix.x }}` and `${{ inputs.x }}` may stand for.
fn steps(
    repo: &Repo,
    file: &str,
    list: &Node,
    inherited: &CiStep,
    values: &Node,
    depth: usize,
    ci: &mut Ci,
) {
    for step in list.items() {
        if !ci.has_room(repo, file) {
            return;
        }
        let own = CiStep {
            place: Place::line(
                file,
                if step.has("run") {
                    step["run"].line
                } else {
                    step.line
                },
            ),
            uses: step["uses"].str().to_owned(),
            inputs: step["with"].clone(),
            label: format!("{} {}", inherited.label, step["name"].str()),
            folder: step["working-directory"]
                .text()
                .and_then(|folder| path::join("", folder))
                .unwrap_or(inherited.folder.clone()),
            shell: step["shell"]
                .text()
                .map_or(inherited.shell, |name| shell(Some(name))),
            gates: inherited.gates && counts(step),
            has_timeout: inherited.has_timeout || step.has("timeout-minutes"),
            reads_description: inherited.reads_description || reads_description(step),
            script: String::new(),
        };
        let local = own.uses.strip_prefix("./").and_then(|folder| {
            repo.first_of(&path::join("", folder)?, &["action.yml", "action.yaml"])
        });
        match local
            .filter(|_| depth < 3)
            .and_then(|action| Some((repo.data(&action)?, action)))
        {
            Some((root, action)) if root["runs"].has("steps") => steps(
                repo,
                &action,
                &root["runs"]["steps"],
                &own,
                &step["with"],
                depth + 1,
                ci,
            ),
            _ => {
                // Retry and display wrappers take the script as an input.
                let script = [&step["run"], &step["with"]["command"], &step["with"]["run"]]
                    .into_iter()
                    .find_map(Node::text)
                    .unwrap_or("");
                let folder = expanded(&own.folder, values)
                    .into_iter()
                    .find(|folder| repo.is_folder(folder))
                    .unwrap_or_default();
                ci.steps
                    .extend(expanded(script, values).into_iter().map(|script| CiStep {
                        script,
                        folder: folder.clone(),
                        ..own.clone()
                    }));
            }
        }
    }
}

/// The text once for each value of its first expression that has known values.
fn expanded(text: &str, values: &Node) -> Vec<String> {
    let choices = text
        .match_indices("${{")
        .take(MAX_EXPRESSIONS)
        .find_map(|(start, _)| {
            let expression = &text[start..start + text[start..].find("}}")? + 2];
            let name = expression.trim_matches(['$', '{', '}', ' ']);
            let key = name
                .strip_prefix("matrix.")
                .or(name.strip_prefix("inputs."))?
                .rsplit('.')
                .next()?;
            let choices: Vec<&str> = values
                .descendants()
                .into_iter()
                .flat_map(|node| node[key].texts())
                .take(MAX_MATRIX_VALUES)
                .collect();
            (!choices.is_empty()).then(|| {
                choices
                    .into_iter()
                    .map(|value| text.replace(expression, value))
                    .collect()
            })
        });
    choices.unwrap_or_else(|| vec![text.to_owned()])
}
