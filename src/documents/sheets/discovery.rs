//! Where templates and sheets are kept.

use rayon::prelude::*;

use super::asked::asked;
use super::sheet::{Status, TASKS, if_a_sheet, is_sheet_name, sheet};
use super::task::{Part, Source, Task};
use crate::commands::Resolver;
use crate::documents::handover::as_meant;
use crate::model::Label;
use crate::parse::prose::word_count;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, spaced};
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::scanner::role::Role;
use crate::scanner::{File, Limit, Repo};

/// Globs on the lower-case path, from the audited folder or one of its parents.
const TEMPLATES: [&str; 4] = [
    "{.github,.gitea,.gitee,.gitlab,.forgejo,docs,.}/issue_template{,s}/*.{md,yml,yaml}",
    "{.github,.gitea,.gitee,docs,.}/issue_template*.{md,yml,yaml}",
    "{.specify,.taskmaster}/templates/{spec,example_prd}*.{md,txt}",
    "**/{task,spec}{-,_,s/,s/_}template.md",
];
/// Each of those holds one of these, which is much quicker to look for.
const TEMPLATE_MARKS: [&str; 4] = ["issue_template", ".specify/", ".taskmaster/", "template.md"];
const SHEET_FOLDERS: &[&str] = &["tasks", "specs", "任务"];
/// In these tools' folders, the files of one subfolder describe one piece of work.
const SPEC_FILES: &[&str] = &[
    "spec.md",
    "proposal.md",
    "requirements.md",
    "plan.md",
    "design.md",
    "tasks.md",
];
const HIDDEN_FOLDERS: &[&str] = &[
    ".kiro",
    ".taskmaster",
    ".specify",
    ".claude",
    ".agents",
    ".ai",
    ".github",
    ".backlog",
    ".spec-workflow",
];
const DONE_FOLDERS: &[&str] = &["archive", "archived", "completed", "done"];
const DONE_STATUSES: &[&str] = &[
    "done",
    "complete",
    "completed",
    "implemented",
    "closed",
    "shipped",
];
/// Pages and folders that lie beside sheets and are none.
const ASIDE_NAMES: &[&str] = &[
    "readme",
    "index",
    "agents",
    "claude",
    "research",
    "data-model",
    "quickstart",
];
const ASIDE_FOLDERS: &[&str] = &[
    "/skills/",
    "/commands/",
    "/checklists/",
    "/contracts/",
    "/content/",
];
const FINISHED: Limit = (10, Label::new("finished task sheets", "张已完成的任务单"));

static REPORT_NAMES: Words = Words::new(&[
    "bug*",
    "crash*",
    "regression*",
    "question*",
    "support",
    "help",
    "security",
    "缺陷",
    "故障",
    "提问",
    "咨询",
    "反馈",
]);
static ASKS_TO_REPRODUCE: Words = Words::new(&["to reproduce", "reproduction", "复现", "重现"]);

pub fn read(resolver: &Resolver) -> Vec<Source> {
    let repo = resolver.repo;
    let (mut sources, mut sheets) = (Vec::new(), Vec::new());
    let is_text = |file: &&File| {
        matches!(
            path::extension(&file.path),
            "md" | "yml" | "yaml" | "json" | "txt"
        )
    };
    for file in repo.under("").filter(is_text) {
        let lower = file.path.to_lowercase();
        if is_template(repo, &lower) {
            sources.extend(template(resolver, file));
        } else if file.role != Role::Own || !path::is_within(&file.path, &repo.scope) {
            continue;
        } else if path::ends_with(&lower, "tasks/tasks.json") {
            sources.extend(task_master(resolver, file));
        } else if is_sheet(file, &lower) {
            sheets.push(file);
        }
    }
    for source in read_sheets(resolver, sheets) {
        if is_in_spec_folder(repo, &source.path) {
            add_spec_file(&mut sources, source);
        } else {
            sources.push(source);
        }
    }
    sources
}

/// The current sheets, then the latest finished ones.
fn read_sheets(resolver: &Resolver, files: Vec<&File>) -> Vec<Source> {
    let repo = resolver.repo;
    let (finished, current): (Vec<&File>, Vec<&File>) =
        files.into_iter().partition(|file| is_done(repo, file));
    let folder = finished.first().map_or(".", |file| file.folder());
    let mut latest: Vec<&File> = repo
        .up_to(FINISHED, folder, finished.into_iter().rev())
        .collect();
    latest.reverse();
    let read = |file: &File, status: Status| {
        let doc = as_meant(
            resolver,
            &file.path,
            &repo.package_of(file.folder()),
            repo.text(&file.path)?,
        );
        if_a_sheet(resolver, &doc, status)
    };
    let current = current
        .par_iter()
        .filter_map(|file| read(file, Status::Current));
    current
        .chain(
            latest
                .par_iter()
                .filter_map(|file| read(file, Status::Done)),
        )
        .collect()
}

fn is_spec_file(file: &str) -> bool {
    SPEC_FILES.contains(&path::name(file).to_lowercase().as_str())
}

fn is_in_spec_folder(repo: &Repo, file: &str) -> bool {
    let neighbours = repo.children(path::parent(file));
    is_spec_file(file) && neighbours.filter(|other| is_spec_file(&other.path)).count() > 1
}

/// A spec folder is one task, reported on the file that states its requirements.
fn add_spec_file(sources: &mut Vec<Source>, mut source: Source) {
    let mut whole = Task::default();
    source.tasks.iter().for_each(|task| whole.merge(task));
    let is_beside = |last: &&mut Source| {
        is_spec_file(&last.path) && path::parent(&last.path) == path::parent(&source.path)
    };
    let Some(earlier) = sources.last_mut().filter(is_beside) else {
        sources.push(Source {
            tasks: vec![whole],
            ..source
        });
        return;
    };
    earlier.tasks[0].merge(&whole);
    earlier.finished.append(&mut source.finished);
    let name = path::name(&source.path).to_lowercase();
    if matches!(name.as_str(), "spec.md" | "proposal.md" | "requirements.md") {
        earlier.path = source.path;
    }
}

fn is_template(repo: &Repo, lower: &str) -> bool {
    let is_one_of = |folder: &str| {
        path::below(lower, &folder.to_lowercase())
            .is_some_and(|rest| glob::any_path_glob(&TEMPLATES, rest))
    };
    contains_any(lower, &TEMPLATE_MARKS) && repo.scope_and_parents().any(is_one_of)
}

fn is_sheet(file: &File, lower: &str) -> bool {
    if !lower.ends_with(".md") || is_aside(lower) {
        return false;
    }
    let in_folder = path::folders(lower).any(|folder| SHEET_FOLDERS.contains(&folder));
    in_folder || lower.contains("openspec/changes/") || is_named_as_sheet(file, lower)
}

fn is_aside(lower: &str) -> bool {
    // Other hidden folders hold a framework's prompts, which it also calls tasks.
    let holds_prompts = |folder: &str| folder.starts_with('.') && !HIDDEN_FOLDERS.contains(&folder);
    ASIDE_NAMES.contains(&path::stem(lower))
        || contains_any(lower, ASIDE_FOLDERS)
        || path::folders(lower).any(holds_prompts)
}

fn is_named_as_sheet(file: &File, lower: &str) -> bool {
    let name = path::name(lower);
    // Deep in a manual, a lower-case `spec.md` is a page about specs.
    let may_be_a_page =
        path::folders(lower).count() > 2 && file.name() == name && !name.starts_with("task");
    is_sheet_name(name.trim_end_matches(".md")) && !may_be_a_page
}

fn is_done(repo: &Repo, file: &File) -> bool {
    // OpenSpec keeps what is already built in `specs/`, and open work in `changes/`.
    file.path.contains("openspec/specs/")
        || path::folders(&file.path).any(|folder| DONE_FOLDERS.contains(&folder))
        || repo.text(&file.path).is_some_and(says_done)
}

fn says_done(text: &str) -> bool {
    let gives_done_status = |line: &str| {
        let line = line.to_lowercase().replace(['*', '"', '\'', '✅'], "");
        let status = line
            .trim_start_matches(['-', ' ', '>'])
            .strip_prefix("status:");
        status.is_some_and(|status| DONE_STATUSES.contains(&status.trim()))
    };
    let is_all_ticked = text.contains("- [x]") && !text.contains("- [ ]");
    is_all_ticked || text.lines().take(12).any(gives_done_status)
}

/// A form in which users report a fault or ask a question. Nobody hands out work with it.
fn is_for_reports(file: &str, text: &str) -> bool {
    REPORT_NAMES.is_in(&spaced(path::stem(file))) || ASKS_TO_REPRODUCE.is_in(text)
}

fn template(resolver: &Resolver, file: &File) -> Option<Source> {
    let text = if matches!(path::extension(&file.path), "yml" | "yaml") {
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
    let task = asked(resolver, &doc);
    if is_for_reports(&file.path, &text) && !task.has(Part::Acceptance) {
        return None;
    }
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
        .partition(|task| matches!(task["status"].str(), "done" | "cancelled"));
    let mut source = Source {
        path: file.path.clone(),
        readable: true,
        ..Source::default()
    };
    let tasks = if open.is_empty() { done } else { open };
    for task in resolver.repo.up_to(TASKS, &file.path, tasks) {
        let text = format!(
            "Goal: {}\n\n{}\n\n## Acceptance\n\n{}",
            task["description"].str(),
            task["details"].str(),
            task["testStrategy"].str()
        );
        let read = sheet(
            resolver,
            &as_meant(resolver, &file.path, "", &text),
            Status::Current,
        )
        .tasks
        .into_iter()
        .next()?;
        // What it says has no line of its own to report.
        source.tasks.push(Task {
            line: Some(task.line),
            parts: read.parts,
            ..Task::default()
        });
    }
    (!source.tasks.is_empty()).then_some(source)
}

/// The one sheet that `task` or `drill` was given.
pub fn on_trial(resolver: &Resolver, doc: &Document) -> Source {
    sheet(
        resolver,
        &as_meant(resolver, &doc.path, &doc.base, &doc.source),
        Status::OnTrial,
    )
}
