//! Where templates and sheets are kept.

use rayon::prelude::*;

use super::{Source, Task, parts};
use crate::commands::Resolver;
use crate::parse::names::listed;
use crate::parse::prose::word_count;
use crate::parse::text::contains_any;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::File;
use crate::scanner::role::Role;

/// Globs on the lower-case path, from the audited folder or one of its parents.
const TEMPLATES: [&str; 4] = [
    "{.github,.gitea,.gitee,.gitlab,.forgejo,docs,.}/issue_template{,s}/*.{md,yml,yaml}",
    "{.github,.gitea,.gitee,docs,.}/issue_template*.{md,yml,yaml}",
    "{.specify,.taskmaster}/templates/{spec,example_prd}*.{md,txt}",
    "**/{task,spec}{-,_,s/,s/_}template.md",
];
/// Each of those holds one of these, which is much quicker to look for.
const TEMPLATE_MARKS: [&str; 4] = ["issue_template", ".specify/", ".taskmaster/", "template.md"];
const SHEET_NAMES: &str = "task tasks spec specs prd 任务 任务单 需求";
const SHEET_FOLDERS: &str = "tasks specs 任务";
/// In these tools' folders, the files of one subfolder describe one piece of work.
const SPEC_FILES: &str = "spec.md proposal.md requirements.md plan.md design.md tasks.md";
const HIDDEN_FOLDERS: &str =
    ".kiro .taskmaster .specify .claude .agents .ai .github .backlog .spec-workflow";
const DONE_FOLDERS: &str = "archive archived completed done";
const MAX_FINISHED: usize = 10;

pub fn read(resolver: &Resolver) -> Vec<Source> {
    let repo = resolver.repo;
    let (mut sources, mut sheets) = (Vec::new(), Vec::new());
    for file in repo
        .under("")
        .filter(|file| listed("md yml yaml json txt", path::extension(&file.path)))
    {
        let lower = file.path.to_lowercase();
        let is_template = |folder: &str| {
            path::below(&lower, &folder.to_lowercase())
                .is_some_and(|rest| glob::any_path_glob(&TEMPLATES, rest))
        };
        if contains_any(&lower, &TEMPLATE_MARKS) && repo.scope_and_parents().any(is_template) {
            sources.extend(template(resolver, file));
        } else if path::ends_with(&lower, "tasks/tasks.json")
            && file.role == Role::Own
            && path::is_within(&file.path, &repo.scope)
        {
            sources.extend(task_master(resolver, file));
        } else if is_sheet(resolver, file, &lower) {
            sheets.push(file);
        }
    }
    let (finished, current): (Vec<&File>, Vec<&File>) =
        sheets.into_iter().partition(|file| is_done(resolver, file));
    let latest = finished.iter().rev().take(MAX_FINISHED).rev();
    let chosen: Vec<(&File, bool)> = current
        .iter()
        .map(|&file| (file, false))
        .chain(latest.map(|&file| (file, true)))
        .collect();
    let read = |&(file, is_done): &(&File, bool)| {
        let doc = Document::read(repo, &file.path, &repo.package_of(file.folder()))?;
        parts::is_a_sheet(
            &doc,
            listed(SHEET_NAMES, &path::stem(&file.path).to_lowercase()),
        )
        .then(|| parts::sheet(resolver, &doc, is_done, false))
    };
    for mut source in chosen.par_iter().filter_map(read).collect::<Vec<_>>() {
        let (folder, name) = (
            path::parent(&source.path).to_owned(),
            path::name(&source.path).to_lowercase(),
        );
        let is_spec_file = |path: &str| listed(SPEC_FILES, &path::name(path).to_lowercase());
        let in_spec_folder = is_spec_file(&name)
            && repo
                .children(&folder)
                .filter(|other| is_spec_file(&other.path))
                .count()
                > 1;
        if in_spec_folder {
            source.tasks = vec![source.tasks.iter().fold(Task::default(), |mut all, task| {
                all.merge(task);
                all
            })];
        }
        match sources.last_mut().filter(|last: &&mut Source| {
            in_spec_folder && path::parent(&last.path) == folder && is_spec_file(&last.path)
        }) {
            Some(earlier) => {
                earlier.tasks[0].merge(&source.tasks[0]);
                earlier.finished.append(&mut source.finished);
                if listed("spec.md proposal.md requirements.md", &name) {
                    earlier.path = source.path;
                }
            }
            None => sources.push(source),
        }
    }
    sources
}

fn is_sheet(resolver: &Resolver, file: &File, lower: &str) -> bool {
    let stem = path::stem(lower);
    let in_folder = path::folders(lower).any(|folder| listed(SHEET_FOLDERS, folder))
        || lower.contains("openspec/changes/");
    let is_aside = listed(
        "readme index agents claude research data-model quickstart",
        stem,
    ) || contains_any(
        lower,
        &[
            "/skills/",
            "/commands/",
            "/checklists/",
            "/contracts/",
            "/content/",
        ],
    );
    // Deep in a manual, `spec.md` is a page about specs.
    let is_named = listed(SHEET_NAMES, path::name(lower).trim_end_matches(".md"))
        && (path::folders(lower).count() <= 2
            || file.name() != path::name(lower)
            || stem.starts_with("task"));
    // Other hidden folders hold a framework's prompts, which it also calls tasks.
    let is_near = path::is_within(&file.path, &resolver.repo.scope)
        && path::folders(lower)
            .all(|folder| !folder.starts_with('.') || listed(HIDDEN_FOLDERS, folder));
    lower.ends_with(".md")
        && file.role == Role::Own
        && is_near
        && !is_aside
        && (in_folder || is_named)
}

fn is_done(resolver: &Resolver, file: &File) -> bool {
    let says_done = |line: &str| {
        let line = line.to_lowercase().replace(['*', '"', '\'', '✅'], "");
        line.trim_start_matches(['-', ' ', '>'])
            .strip_prefix("status:")
            .is_some_and(|status| {
                listed(
                    "done complete completed implemented closed shipped",
                    status.trim(),
                )
            })
    };
    // OpenSpec keeps what is already built in `specs/`, and open work in `changes/`.
    file.path.contains("openspec/specs/")
        || path::folders(&file.path).any(|folder| listed(DONE_FOLDERS, folder))
        || resolver.repo.text(&file.path).is_some_and(|text| {
            text.lines().take(12).any(says_done)
                || text.contains("- [x]") && !text.contains("- [ ]")
        })
}

fn template(resolver: &Resolver, file: &File) -> Option<Source> {
    let text = if listed("yml yaml", path::extension(&file.path)) {
        let form = resolver.repo.data(&file.path)?;
        let fields = form["body"]
            .items()
            .iter()
            .filter(|field| field["type"].str() != "checkboxes")
            .map(|field| &field["attributes"]);
        fields
            .map(|field| {
                format!(
                    "## {}\n\n{}\n\n",
                    field["label"].str(),
                    ["description", "placeholder", "value"]
                        .map(|key| field[key].str())
                        .join("\n\n")
                )
            })
            .collect()
    } else {
        resolver.repo.text(&file.path)?.to_owned()
    };
    let doc = Document::new(&file.path, &resolver.repo.scope, &text);
    let task = parts::asked(resolver, &doc);
    let has_content = task.merit() > 0 || !doc.readable && word_count(&text) > 5;
    has_content.then(|| Source {
        path: file.path.clone(),
        is_template: true,
        readable: doc.readable,
        tasks: vec![task],
        ..Source::default()
    })
}

/// Task Master keeps its tasks as JSON, at the top or under a tag.
fn task_master(resolver: &Resolver, file: &File) -> Option<Source> {
    let root = resolver.repo.data(&file.path)?;
    let all = root["tasks"]
        .items()
        .iter()
        .chain(root.entries().flat_map(|(_, tag)| tag["tasks"].items()));
    let (done, open): (Vec<_>, Vec<_>) = all
        .filter(|task| task.has("title"))
        .partition(|task| listed("done cancelled", task["status"].str()));
    let mut source = Source {
        path: file.path.clone(),
        readable: true,
        ..Source::default()
    };
    for task in if open.is_empty() { done } else { open }
        .into_iter()
        .take(100)
    {
        let text = format!(
            "Goal: {}\n\n{}\n\n## Acceptance\n\n{}",
            task["description"].str(),
            task["details"].str(),
            task["testStrategy"].str()
        );
        let read = parts::sheet(
            resolver,
            &Document::new(&file.path, "", &text),
            false,
            false,
        )
        .tasks
        .into_iter()
        .next()?;
        // Its commands have no line of their own to report.
        source.tasks.push(Task {
            line: Some(task.line),
            acceptance: Vec::new(),
            ..read
        });
    }
    (!source.tasks.is_empty()).then_some(source)
}

/// The one sheet that `task` or `drill` was given.
pub fn on_trial(resolver: &Resolver, doc: &Document) -> Source {
    parts::sheet(resolver, doc, false, true)
}
