//! GitLab CI, with its local includes, child pipelines, `extends` and `rules`.

use std::collections::HashMap;

use super::pipeline::{Ci, CiStep, Idle};
use super::triggers::names_only_gone_branches;
use crate::commands::status::Shell;
use crate::model::{Label, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::{Limit, Repo};

const FILES: Limit = (50, Label::new("files in one pipeline", "个流水线文件"));
const MAX_CHILD_DEPTH: usize = 2;
const TEMPLATES: Limit = (100, Label::new("templates behind one job", "个作业模板"));
/// The kinds of pipeline that no change starts.
const OTHER_SOURCES: &[&str] = &[
    "tags",
    "schedules",
    "schedule",
    "web",
    "api",
    "triggers",
    "trigger",
    "chat",
];
const CHANGE_SOURCES: &[&str] = &[
    "branches",
    "merge_requests",
    "pushes",
    "pipelines",
    "external_pull_requests",
];

/// A node with the file that holds it.
type Located<'a> = (&'a str, &'a Node);

pub fn read(repo: &Repo, ci: &mut Ci) {
    let files = Vec::from_iter(repo.first_of("", &[".gitlab-ci.yml", ".gitlab-ci.yaml"]));
    pipeline(repo, files, &CiStep::gating(Shell::STRICT), 0, ci);
}

fn pipeline(repo: &Repo, files: Vec<String>, parent: &CiStep, depth: usize, ci: &mut Ci) {
    let roots = with_includes(repo, files, ci);
    let entries = roots.iter().flat_map(|(file, root)| {
        root.entries()
            .map(move |(name, job)| (name, (file.as_str(), job)))
    });
    let entries: Vec<(&str, Located)> = entries.collect();
    // The file that includes another overrides it.
    let jobs = Jobs(entries.iter().rev().copied().collect());
    let workflow = jobs
        .0
        .get("workflow")
        .and_then(|(_, workflow)| idle_by_rules(&workflow["rules"], None, false));
    for &(name, job) in entries.iter().filter(|(name, _)| !name.starts_with('.')) {
        if !ci.has_room(repo, job.0) {
            return;
        }
        let field = |key: &str| {
            jobs.field(repo, job, key)
                .map(|(_, node)| node)
                .unwrap_or_default()
        };
        let own = CiStep {
            label: name.to_owned(),
            has_timeout: field("timeout").exists(),
            ..parent.clone()
        }
        .unless(workflow.or_else(|| idle(repo, ci, field)));
        if field("trigger").exists() {
            child(repo, (job.0, field("trigger")), own, depth, ci);
        } else {
            scripts(repo, &jobs, job, &own, ci);
        }
    }
}

fn with_includes<'r>(
    repo: &'r Repo,
    mut files: Vec<String>,
    ci: &mut Ci,
) -> Vec<(String, &'r Node)> {
    let mut roots: Vec<(String, &Node)> = Vec::new();
    while let Some(file) = files.pop() {
        if roots.iter().any(|(known, _)| *known == file) {
            continue;
        }
        let Some(root) = repo
            .data(&file)
            .filter(|_| repo.is_within_limit(&file, roots.len(), FILES))
        else {
            ci.unread.push(Place::file(&file));
            continue;
        };
        files.extend(included(repo, (&file, &root["include"]), ci));
        roots.push((file, root));
    }
    roots
}

fn included(repo: &Repo, (file, includes): Located, ci: &mut Ci) -> Vec<String> {
    let mut files = Vec::new();
    for include in repo.up_to(FILES, file, includes.items()) {
        let pattern = include
            .text()
            .unwrap_or(include["local"].str())
            .trim_start_matches('/');
        // To GitLab, `ci/**.yml` is any such file below `ci`.
        let local = repo.matching(&pattern.replace("**.", "**/*."));
        if local.is_empty() && !include["template"].str().contains("Security") {
            ci.unread.push(Place::line(file, include.line));
        }
        files.extend(local.into_iter().map(str::to_owned));
    }
    files
}

/// A child pipeline's failure reaches its parent only with a `strategy`.
fn child(repo: &Repo, (file, trigger): Located, job: CiStep, depth: usize, ci: &mut Ci) {
    if !trigger.has("include") || depth >= MAX_CHILD_DEPTH {
        return ci.unread.push(Place::line(file, trigger.line));
    }
    let files = included(repo, (file, &trigger["include"]), ci);
    pipeline(
        repo,
        files,
        &job.unless((!trigger.has("strategy")).then_some(Idle::MayFail)),
        depth + 1,
        ci,
    );
}

fn scripts(repo: &Repo, jobs: &Jobs, job: Located, own: &CiStep, ci: &mut Ci) {
    let mut lines: Vec<Located> = Vec::new();
    for (file, node) in ["before_script", "script"]
        .into_iter()
        .filter_map(|key| jobs.field(repo, job, key))
    {
        lines.extend(node.descendants().into_iter().map(|line| (file, line)));
    }
    if let Some((file, steps)) = jobs.field(repo, job, "run") {
        lines.extend(steps.items().iter().map(|step| (file, &step["script"])));
    }
    let mut folder = String::new();
    for (file, line) in lines.into_iter().filter(|(_, line)| line.text().is_some()) {
        let (script, place) = (line.str(), Place::line(file, line.line));
        // A `!reference` reads as a list that starts with a hidden job's name.
        if script.starts_with('.') && jobs.0.contains_key(script) {
            ci.unread.push(place.clone());
        }
        ci.steps.push(CiStep {
            place,
            reads_description: script.contains("MERGE_REQUEST_DESCRIPTION"),
            script: script.to_owned(),
            folder: folder.clone(),
            ..own.clone()
        });
        let next = script
            .strip_prefix("cd ")
            .and_then(|to| path::join(&folder, to));
        folder = next.filter(|to| repo.is_folder(to)).unwrap_or(folder);
    }
}

fn idle<'a>(repo: &Repo, ci: &Ci, field: impl Fn(&str) -> &'a Node) -> Option<Idle> {
    let allow_failure = field("allow_failure");
    let may_fail = allow_failure.is_true();
    // A manual job that may not fail holds the pipeline until someone runs it.
    let when = field("when")
        .text()
        .filter(|&when| when != "manual" || !allow_failure.is_false());
    if field("rules").exists() {
        return idle_by_rules(field("rules"), when, may_fail);
    }
    let refs = || field("only").texts().chain(field("only")["refs"].texts());
    let branches = || refs().filter(|name| !OTHER_SOURCES.contains(name));
    if refs().next().is_some() && branches().next().is_none() {
        return Some(Idle::NotOnChanges);
    }
    if !branches().any(|name| CHANGE_SOURCES.contains(&name))
        && names_only_gone_branches(repo, ci, branches())
    {
        return Some(Idle::GoneBranch);
    }
    idle_when(when, may_fail)
}

fn idle_when(when: Option<&str>, may_fail: bool) -> Option<Idle> {
    match when {
        Some("manual") => Some(Idle::Manual),
        Some("never") => Some(Idle::Off),
        _ => may_fail.then_some(Idle::MayFail),
    }
}

/// `None` if some rule lets a change run the job so that its failure counts.
fn idle_by_rules(rules: &Node, when: Option<&str>, may_fail: bool) -> Option<Idle> {
    let of_rule = |rule: &Node| {
        let may_fail = if rule.has("allow_failure") {
            rule["allow_failure"].is_true()
        } else {
            may_fail
        };
        let when = rule["when"]
            .text()
            .or(when)
            .filter(|&when| when != "manual" || !rule["allow_failure"].is_false());
        // A `!reference`, which is not followed.
        rule.entries().next()?;
        if excludes_changes(rule["if"].str()) {
            Some(Idle::NotOnChanges)
        } else {
            idle_when(when, may_fail)
        }
    };
    let reasons: Vec<Idle> = rules.items().iter().map(of_rule).collect::<Option<_>>()?;
    reasons
        .iter()
        .copied()
        .find(|&reason| reason != Idle::Off)
        .or(reasons.first().copied())
}

fn excludes_changes(condition: &str) -> bool {
    let needs_another_source = |term: &str| match term.split_once("==") {
        Some((name, value)) => {
            name.trim() == "$CI_PIPELINE_SOURCE"
                && OTHER_SOURCES.contains(&value.trim().trim_matches(['"', '\'']))
        }
        None => term
            .split("=~")
            .next()
            .is_some_and(|name| name.trim() == "$CI_COMMIT_TAG"),
    };
    !condition.contains('(')
        && condition
            .split("||")
            .all(|terms| terms.split("&&").any(needs_another_source))
}

struct Jobs<'a>(HashMap<&'a str, Located<'a>>);

impl<'a> Jobs<'a> {
    /// Of several parents, the last wins.
    fn field(&self, repo: &Repo, job: Located<'a>, key: &str) -> Option<Located<'a>> {
        let mut pending = vec![job];
        let lineage = std::iter::from_fn(|| {
            let (file, node) = pending.pop()?;
            let parents = node["extends"].items().iter().take(TEMPLATES.0);
            pending.extend(parents.filter_map(|parent| self.0.get(parent.str())));
            Some((file, node))
        });
        let (file, node) = repo
            .up_to(TEMPLATES, job.0, lineage)
            .find(|(_, node)| node.has(key))?;
        Some((file, &node[key]))
    }
}
