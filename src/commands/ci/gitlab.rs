//! GitLab CI, with its local includes and `extends`.

use std::collections::HashMap;

use super::pipeline::{Ci, CiStep};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::{glob, path};
use crate::scanner::Repo;

/// Each job with its file, by name.
type Jobs<'a> = HashMap<&'a str, (&'a str, &'a Node)>;

pub fn read(repo: &Repo, ci: &mut Ci) {
    let mut files = Vec::from_iter(repo.first_of("", &[".gitlab-ci.yml", ".gitlab-ci.yaml"]));
    let mut roots: Vec<(String, &Node)> = Vec::new();
    while let Some(file) = files.pop().filter(|_| roots.len() < 50) {
        let Some(root) = repo.data(&file) else {
            ci.unread.push(Place::file(&file));
            continue;
        };
        for include in root["include"].items() {
            let pattern = include
                .text()
                .or(include["local"].text())
                .unwrap_or("")
                .trim_start_matches('/');
            let local: Vec<&str> = repo
                .all_paths()
                .filter(|path| path.ends_with("ml") && glob::path_glob(pattern, path))
                .collect();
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
        .flat_map(|(file, root)| {
            root.entries()
                .map(move |(name, job)| (file.as_str(), name, job))
        })
        .collect();
    let by_name: Jobs = jobs
        .iter()
        .rev()
        .map(|&(file, name, job)| (name, (file, job)))
        .collect();
    for &(file, name, job) in jobs.iter().filter(|(_, name, _)| !name.starts_with('.')) {
        if !ci.has_room(repo, file) {
            return;
        }
        let field = |key: &str| inherited_field(&by_name, (file, job), key, 0);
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
            if script.starts_with('.') && by_name.contains_key(script.as_str()) {
                ci.unread.push(Place::line(file, line.line));
            }
            let next = script
                .strip_prefix("cd ")
                .and_then(|to| path::join(&folder, to))
                .filter(|to| repo.is_folder(to));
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
    jobs: &Jobs<'a>,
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
        .filter_map(|parent| jobs.get(parent))
        .filter(|_| depth < 5);
    parents.find_map(|&parent| inherited_field(jobs, parent, key, depth + 1))
}
