//! GitHub Actions, and the forges that copy its syntax.

use std::collections::HashSet;

use super::pipeline::{Ci, CiStep, Idle};
use super::triggers::names_only_gone_branches;
use crate::commands::status::Shell;
use crate::model::{Label, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
use crate::scanner::{Limit, Repo};

const ACTION_DEPTH: Limit = (3, Label::new("nested local actions", "层嵌套的本地 action"));
const WORKFLOW_FOLDERS: [&str; 3] = [
    ".github/workflows",
    ".gitea/workflows",
    ".forgejo/workflows",
];
/// The kinds of pull request event that can come before it is merged.
const WHILE_OPEN: &[&str] = &[
    "opened",
    "synchronize",
    "reopened",
    "edited",
    "ready_for_review",
    "labeled",
    "review_requested",
    "enqueued",
];
const OTHER_EVENTS: &[&str] = &["workflow_dispatch", "schedule", "release"];
const MATRIX_VALUES: Limit = (32, Label::new("values of one matrix key", "个矩阵取值"));
const EXPRESSIONS: Limit = (200, Label::new("expressions in one step", "个步骤内表达式"));

pub fn read(repo: &Repo, ci: &mut Ci) {
    let files = WORKFLOW_FOLDERS
        .iter()
        .flat_map(|folder| repo.children(folder))
        .map(|file| file.path.as_str());
    let files: Vec<&str> = files
        .filter(|file| matches!(path::extension(file), "yml" | "yaml"))
        .collect();
    for file in &files {
        let Some(root) = repo.data(file) else {
            ci.unread.push(Place::file(file));
            continue;
        };
        let is_called = || {
            files
                .iter()
                .filter_map(|other| repo.text(other))
                .any(|text| text.contains(&format!("/{file}")))
        };
        let workflow =
            CiStep::gating(Shell::ERREXIT).unless(idle_by_events(repo, ci, &root["on"], is_called));
        for (id, node) in root["jobs"].entries() {
            job(repo, file, root, (id, node), &workflow, ci);
        }
    }
}

fn job(
    repo: &Repo,
    file: &str,
    root: &Node,
    (id, job): (&str, &Node),
    workflow: &CiStep,
    ci: &mut Ci,
) {
    let default = |key: &str| {
        job["defaults"]["run"][key]
            .text()
            .or(root["defaults"]["run"][key].text())
    };
    let is_on_windows = job["runs-on"]
        .texts()
        .any(|runner| runner.starts_with("windows"));
    let inherited = CiStep {
        label: format!("{id} {}", job["name"].str()),
        folder: default("working-directory")
            .and_then(|folder| path::join("", folder))
            .unwrap_or_default(),
        shell: default("shell")
            .or(is_on_windows.then_some("pwsh"))
            .map_or(Shell::ERREXIT, shell),
        has_timeout: job.has("timeout-minutes"),
        lacks_checkout: lacks_checkout(job),
        reads_description: reads_description(&job["env"]),
        ..workflow.clone()
    }
    .unless(idle(job, false));
    if job.has("uses") && !job["uses"].str().starts_with("./") && inherited.gates {
        ci.steps.push(CiStep {
            place: Place::line(file, job.line),
            uses: format!("{} {id}", job["uses"].str()),
            ..inherited.clone()
        });
    }
    steps(
        repo,
        file,
        &job["steps"],
        &inherited,
        &job["strategy"]["matrix"],
        0,
        ci,
    );
}

/// `None` if some event starts the workflow for a change. A reusable workflow runs for whatever calls it.
fn idle_by_events(repo: &Repo, ci: &Ci, on: &Node, is_called: impl Fn() -> bool) -> Option<Idle> {
    let by_branches = |filter: &Node| {
        names_only_gone_branches(repo, ci, filter["branches"].texts()).then_some(Idle::GoneBranch)
    };
    let of_event = |(event, filter): (&str, &Node)| {
        let has = |key: &str| filter.has(key) || filter.has(&format!("{key}-ignore"));
        let is_after_merging = filter.has("types")
            && !filter["types"]
                .texts()
                .any(|kind| WHILE_OPEN.contains(&kind));
        match event {
            "push" if has("tags") && !has("branches") => Some(Idle::NotOnChanges),
            "pull_request" | "pull_request_target" if is_after_merging => Some(Idle::NotOnChanges),
            "push" | "pull_request" | "pull_request_target" => by_branches(filter),
            "merge_group" | "workflow_run" => None,
            "workflow_call" if is_called() => None,
            _ => Some(Idle::NotOnChanges),
        }
    };
    let events = on
        .texts()
        .map(|event| (event, <&Node>::default()))
        .chain(on.entries());
    let reasons: Vec<Idle> = events.map(of_event).collect::<Option<_>>()?;
    Some(if reasons.contains(&Idle::GoneBranch) {
        Idle::GoneBranch
    } else {
        Idle::NotOnChanges
    })
}

/// A hosted runner starts empty. Any action but a toolchain's, and any download, may bring the files.
fn lacks_checkout(job: &Node) -> bool {
    let may_bring_files = |step: &Node| {
        step["uses"]
            .text()
            .is_some_and(|action| !action.starts_with("actions/setup-"))
            || contains_any(
                step["run"].str(),
                &["git ", "gh ", "curl ", "wget ", "docker "],
            )
    };
    let is_hosted = starts_with_any(job["runs-on"].str(), &["ubuntu-", "macos-", "windows-"]);
    is_hosted && !job.has("container") && !job["steps"].items().iter().any(may_bring_files)
}

/// For a job or a step. Its outcome `is_read_later` when a further step looks at it.
fn idle(node: &Node, is_read_later: bool) -> Option<Idle> {
    let expression = |key: &str| node[key].str().trim_matches(['$', '{', '}', ' ', '\n']);
    if expression("if") == "false" {
        return Some(Idle::Off);
    }
    if excludes_changes(expression("if")) {
        return Some(Idle::NotOnChanges);
    }
    (expression("continue-on-error") == "true" && !is_read_later).then_some(Idle::MayFail)
}

/// Each alternative of the condition asks for a tag, or for an event that is no change.
fn excludes_changes(condition: &str) -> bool {
    let condition = condition
        .replace([' ', '\n'], "")
        .replace("startsWith(github.ref,'refs/tags", "github.ref_type=='tag'");
    let needs_another_event = |term: &str| {
        let event = term
            .strip_prefix("github.event_name=='")
            .and_then(|rest| rest.strip_suffix('\''));
        term.starts_with("github.ref_type=='tag'") && !term.contains("false")
            || event.is_some_and(|event| OTHER_EVENTS.contains(&event))
    };
    !condition.contains('(')
        && condition
            .split("||")
            .all(|terms| terms.split("&&").any(needs_another_event))
}

/// Only a bare `bash` gets `pipefail`, and a template such as `bash -l {0}` gets no option that it does not give.
fn shell(name: &str) -> Shell {
    match name {
        "bash" => Shell::STRICT,
        "sh" => Shell::ERREXIT,
        _ if name.contains("{0}") => Shell::started_by(name),
        _ => Shell::UNKNOWN,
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
        let outcome = format!("steps.{}.outcome", step["id"].str());
        let is_read_later = step.has("continue-on-error")
            && repo.text(file).is_some_and(|text| text.contains(&outcome));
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
            shell: step["shell"].text().map_or(inherited.shell, shell),

            has_timeout: inherited.has_timeout || step.has("timeout-minutes"),
            reads_description: inherited.reads_description || reads_description(step),
            ..inherited.clone()
        }
        .unless(idle(step, is_read_later));
        let local = own.uses.strip_prefix("./").and_then(|folder| {
            repo.first_of(&path::join("", folder)?, &["action.yml", "action.yaml"])
        });
        match local
            .filter(|_| repo.is_within_limit(file, depth, ACTION_DEPTH))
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
                let folder = expanded(repo, file, &own.folder, values)
                    .into_iter()
                    .find(|folder| repo.is_folder(folder))
                    .unwrap_or_default();
                ci.steps.extend(
                    expanded(repo, file, script, values)
                        .into_iter()
                        .map(|script| CiStep {
                            script,
                            folder: folder.clone(),
                            ..own.clone()
                        }),
                );
            }
        }
    }
}

/// The text once for each value of its first expression that has known values.
fn expanded(repo: &Repo, file: &str, text: &str, values: &Node) -> Vec<String> {
    let choices = repo
        .up_to(EXPRESSIONS, file, text.match_indices("${{"))
        .find_map(|(start, _)| {
            let expression = &text[start..start + text[start..].find("}}")? + 2];
            let name = expression.trim_matches(['$', '{', '}', ' ']);
            let key = name
                .strip_prefix("matrix.")
                .or(name.strip_prefix("inputs."))?
                .rsplit('.')
                .next()?;
            let mut seen = HashSet::new();
            let all = values
                .descendants()
                .into_iter()
                .flat_map(|node| node[key].texts())
                .filter(|value| seen.insert(*value));
            let choices: Vec<&str> = repo.up_to(MATRIX_VALUES, file, all).collect();
            (!choices.is_empty()).then(|| {
                choices
                    .into_iter()
                    .map(|value| text.replace(expression, value))
                    .collect()
            })
        });
    choices.unwrap_or_else(|| vec![text.to_owned()])
}
