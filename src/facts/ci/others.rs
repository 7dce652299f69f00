//! GitLab CI, CircleCI, Azure Pipelines, Jenkins, and the services that only need their scripts listed.

use super::{Ci, CiStep};
use crate::facts::commands::Shell;
use crate::facts::files::structured;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::lines::{line_around, line_at};
use crate::parse::names::listed;
use crate::parse::{glob, path};
use crate::scanner::Repo;

const YAML_PIPELINES: [&str; 3] = [
    ".{circleci,buildkite,woodpecker,azure-pipelines,azure,pipelines,workflow,semaphore}/**/*.{yml,yaml}",
    "{azure-pipelines*,bitbucket-pipelines,appveyor,cloudbuild,buildspec}.{yml,yaml}",
    ".{travis,drone,woodpecker,cirrus,appveyor,cnb}.{yml,yaml}",
];
const SCRIPT_KEYS: &str = "run command commands script bash pwsh powershell test_script";

pub fn read(repo: &Repo, ci: &mut Ci) {
    gitlab(repo, ci);
    let is_yaml = |path: &str| {
        path.ends_with("ml") && (path.starts_with('.') || !path.contains('/')) && !path.starts_with(".github")
    };
    for file in repo.under("").filter(|file| is_yaml(&file.path) && glob::any_path_glob(&YAML_PIPELINES, &file.path)) {
        let inherited = CiStep {
            gates: true,
            shell: if file.path.contains("azure") { Shell::PLAIN } else { Shell::STRICT },
            ..CiStep::default()
        };
        match structured(repo, &file.path) {
            // With no script, Travis runs the language's usual test command.
            Some(root) if file.name() == ".travis.yml" && !root.has("script") => {
                ci.unread.push(Place::file(&file.path))
            }
            Some(root) => any_pipeline(&file.path, &root, &inherited, ci),
            None => ci.unread.push(Place::file(&file.path)),
        }
    }
    for file in repo.files_named("Jenkinsfile") {
        jenkins(&file.path, repo.text(&file.path).unwrap_or(""), ci);
    }
}

fn any_pipeline(file: &str, node: &Node, inherited: &CiStep, ci: &mut Ci) {
    let mut own = inherited.clone();
    own.gates &= !node["continueOnError"].is_true() && !node["soft_fail"].is_true() && !node["enabled"].is_false();
    own.has_timeout |= node.entries().any(|(key, _)| key.to_lowercase().contains("timeout"));
    own.label = format!("{} {}", node["name"].str(), node["displayName"].str());
    if let Some(folder) =
        node["workingDirectory"].text().or(node["working_directory"].text()).and_then(|folder| path::join("", folder))
    {
        own.folder = folder;
    }
    let step = |line: usize| CiStep { place: Place::line(file, line), ..own.clone() };
    for (key, value) in node.entries() {
        if listed(SCRIPT_KEYS, key) && value.texts().next().is_some() {
            ci.steps.extend(
                value.items().iter().map(|script| CiStep { script: script.str().to_owned(), ..step(script.line) }),
            );
        } else if key.contains('/') || listed("task template", key) {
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
                    .filter(|item| item.str().contains('/') && listed("jobs steps", key))
                    .map(|orb| CiStep { uses: orb.str().to_owned(), ..step(orb.line) }),
            );
            value.items().iter().for_each(|inner| any_pipeline(file, inner, &own, ci));
        }
    }
}

fn gitlab(repo: &Repo, ci: &mut Ci) {
    let mut files = Vec::from_iter(repo.first_of("", ".gitlab-ci.yml .gitlab-ci.yaml"));
    let mut roots: Vec<(String, Node)> = Vec::new();
    while let Some(file) = files.pop().filter(|_| roots.len() < 50) {
        let Some(root) = structured(repo, &file) else {
            ci.unread.push(Place::file(&file));
            continue;
        };
        for include in root["include"].items() {
            let pattern = include.text().or(include["local"].text()).unwrap_or("").trim_start_matches('/');
            let local: Vec<&str> =
                repo.all_paths().filter(|path| path.ends_with("ml") && glob::path_glob(pattern, path)).collect();
            if local.is_empty() && !include["template"].str().contains("Security") {
                ci.unread.push(Place::line(&file, include.line));
            }
            files.extend(
                local
                    .into_iter()
                    .filter(|&path| path != file && roots.iter().all(|(known, _)| known != path))
                    .map(str::to_owned),
            );
        }
        roots.push((file, root));
    }
    let jobs: Vec<(&str, &str, &Node)> = roots
        .iter()
        .flat_map(|(file, root)| root.entries().map(move |(name, job)| (file.as_str(), name, job)))
        .collect();
    for &(file, name, job) in jobs.iter().filter(|(_, name, _)| !name.starts_with('.')) {
        let field = |key: &str| inherited_field(&jobs, (file, job), key, 0);
        let is = |key: &str, value: &str| field(key).is_some_and(|(_, node)| node.str() == value);
        let own = CiStep {
            label: name.to_owned(),
            shell: Shell::STRICT,
            gates: !is("allow_failure", "true") && !is("when", "manual") && !is("when", "never"),
            has_timeout: field("timeout").is_some(),
            ..CiStep::default()
        };
        let lines = ["before_script", "script"]
            .into_iter()
            .filter_map(field)
            .flat_map(|(file, node)| node.descendants().into_iter().map(move |line| (file, line)));
        let mut folder = String::new();
        for (file, line) in lines.filter(|(_, line)| line.text().is_some()) {
            let script = line.str().to_owned();
            // A `!reference` reads as a list that starts with a hidden job's name.
            if script.starts_with('.') && jobs.iter().any(|(_, name, _)| *name == script) {
                ci.unread.push(Place::line(file, line.line));
            }
            let next =
                script.strip_prefix("cd ").and_then(|to| path::join(&folder, to)).filter(|to| repo.is_folder(to));
            ci.steps.push(CiStep {
                place: Place::line(file, line.line),
                reads_description: script.contains("MERGE_REQUEST_DESCRIPTION"),
                script,
                folder: folder.clone(),
                ..own.clone()
            });
            folder = next.unwrap_or(folder);
        }
    }
}

fn inherited_field<'a>(
    jobs: &[(&'a str, &'a str, &'a Node)],
    (file, job): (&'a str, &'a Node),
    key: &str,
    depth: usize,
) -> Option<(&'a str, &'a Node)> {
    if job.has(key) {
        return Some((file, &job[key]));
    }
    let mut parents = job["extends"]
        .texts()
        .take(4)
        .filter_map(|parent| jobs.iter().find(|(_, name, _)| *name == parent))
        .filter(|_| depth < 5);
    parents.find_map(|&(file, _, parent)| inherited_field(jobs, (file, parent), key, depth + 1))
}

/// Groovy is not evaluated: each `sh` step with a literal script is taken as run.
fn jenkins(file: &str, text: &str, ci: &mut Ci) {
    if text.contains("@Library") || !text.contains("stage") {
        ci.unread.push(Place::file(file));
    }
    for (at, _) in text
        .match_indices("sh")
        .chain(text.match_indices("bat"))
        .filter(|&(at, _)| text[..at].ends_with([' ', '\t', '{', '\n']))
    {
        let call = text[at..].trim_start_matches(char::is_alphabetic);
        let Some(open) = call
            .find(['"', '\'', '\n'])
            .filter(|&open| !call[open..].starts_with('\n') && call.starts_with([' ', '(']))
        else {
            continue;
        };
        let quote = if call[open..].starts_with("'''") || call[open..].starts_with("\"\"\"") {
            &call[open..open + 3]
        } else {
            &call[open..open + 1]
        };
        let script = call[open + quote.len()..].split(quote).next().unwrap_or("").to_owned();
        let stage = text[..at].rsplit("stage").next().unwrap_or("");
        let gates = !line_around(text, at).contains("returnStatus") && !stage.contains("buildResult: 'SUCCESS'");
        let (place, label) = (Place::line(file, line_at(text, at)), stage.lines().next().unwrap_or("").to_owned());
        ci.steps.push(CiStep {
            place,
            script,
            label,
            gates,
            shell: Shell::ERREXIT,
            has_timeout: text.contains("timeout("),
            ..CiStep::default()
        });
    }
}
