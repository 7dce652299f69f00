//! One file as its tasks, and the requirements that it has finished.

use std::ops::Range;

use super::given::Sheet;
use super::task::{Part, Requirement, Source, Task};
use crate::commands::{Resolver, documented};
use crate::model::{Basis, Certainty, Label, Place, Taken};
use crate::parse::credentials::redact;
use crate::parse::markdown::{Block, Kind};
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::text::starts_with_any;
use crate::parse::words::{Words, is_word_byte};
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Reading};
use crate::prose::labels::{Statement, statements};
use crate::scanner::{Limit, Repo};

const REQUIREMENTS: Limit = (100, Label::new("finished requirements", "项已完成的需求"));
pub(super) const TASKS: Limit = (300, Label::new("tasks", "个任务"));
/// A page of a manual is longer than this.
const MAX_UNLABELLED_BLOCKS: usize = 12;
const SHEET_NAMES: &[&str] = &[
    "task",
    "tasks",
    "spec",
    "specs",
    "prd",
    "任务",
    "任务单",
    "需求",
];

static ANY_CASE: Words = Words::new(&[
    "case-insensitive*",
    "case insensitive*",
    "ignor*~case",
    "regardless of case",
    "不区分大小写",
    "忽略大小写",
    "大小写不敏感",
]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Current,
    Done,
    OnTrial,
}

pub fn is_sheet_name(lower_stem: &str) -> bool {
    SHEET_NAMES.contains(&lower_stem)
}

/// `None` for a page of a manual that happens to be in a `tasks/` folder.
pub fn if_a_sheet(resolver: &Resolver, doc: &Document, status: Status) -> Option<Source> {
    let said = statements(doc, Genre::Sheet);
    let body = said.iter().filter(|statement| !statement.is_title);
    let has_content = body
        .take(20)
        .map(|statement| word_count(statement.text))
        .sum::<usize>()
        >= 3;
    let needs_no_label = is_sheet_name(&path::stem(&doc.path).to_lowercase())
        || doc.markdown.blocks.len() <= MAX_UNLABELLED_BLOCKS;
    let is_one = needs_no_label
        || said
            .iter()
            .any(|statement| statement.is_checkbox || statement.telling_label().is_some());
    let found = (has_content && is_one).then(|| source(resolver, doc, &said, status))?;
    // Any page can be read as a goal.
    let sets_terms = |task: &Task| Part::REQUIRED[1..].iter().any(|&part| task.has(part));
    let is_work =
        found.tasks.iter().any(sets_terms) || said.iter().any(|statement| statement.is_checkbox);
    (is_work || !is_published(resolver, &doc.path)).then_some(found)
}

/// A page of a documentation site, which takes its title from the front matter.
fn is_published(resolver: &Resolver, file: &str) -> bool {
    let text = resolver.repo.text(file).unwrap_or("");
    let front_matter = text
        .strip_prefix("---")
        .and_then(|rest| rest.split_once("\n---"));
    path::folders(file).any(|folder| matches!(folder, "doc" | "docs" | "website" | "site"))
        && front_matter.is_some_and(|(keys, _)| keys.contains("\ntitle:"))
}

pub fn sheet(resolver: &Resolver, doc: &Document, status: Status) -> Source {
    source(resolver, doc, &statements(doc, Genre::Sheet), status)
}

fn source(resolver: &Resolver, doc: &Document, said: &[Statement], status: Status) -> Source {
    let commands = documented(resolver, doc);
    let sheet = Sheet {
        repo: resolver.repo,
        doc,
        commands: &commands,
        is_on_trial: status == Status::OnTrial,
    };
    let may_hold_several = sheet.is_on_trial || is_task_list(doc) || doc.path.contains("任务");
    let sections = if may_hold_several {
        task_sections(doc)
    } else {
        Vec::new()
    };
    let (mut shared, mut by_section) = (Vec::new(), vec![Vec::new(); sections.len()]);
    for statement in said {
        let at = sections.partition_point(|section| section.end <= statement.block);
        match sections.get(at) {
            Some(section) if section.contains(&statement.block) => by_section[at].push(statement),
            _ => shared.push(statement),
        }
    }
    if !resolver
        .repo
        .is_within_limit(&doc.path, sections.len().saturating_sub(1), TASKS)
    {
        by_section.truncate(TASKS.0);
    }
    let shared = sheet.task(&shared);
    let one_of_several = |(section, said): (&Range<usize>, Vec<&Statement>)| {
        with_shared_parts(
            sheet.task(&said),
            &doc.markdown.blocks[section.start],
            &shared,
        )
    };
    let mut tasks: Vec<Task> = sections
        .iter()
        .zip(by_section)
        .map(one_of_several)
        .collect();
    match tasks.first_mut() {
        Some(first) => first.absent_files.extend(shared.absent_files),
        None => tasks.push(shared),
    }
    Source {
        path: doc.path.clone(),
        is_template: false,
        is_done: status == Status::Done,
        readable: doc.readable,
        tasks,
        finished: finished(resolver.repo, doc, status == Status::Done),
        wants_any_case: said.iter().any(|statement| ANY_CASE.is_in(statement.text)),
    }
}

/// What a file says outside its tasks bounds and decides each of them. A goal is a task's own, and its heading may be it.
fn with_shared_parts(mut task: Task, heading: &Block, shared: &Task) -> Task {
    task.line = Some(heading.line());
    for part in [Part::Scope, Part::NonGoals, Part::Acceptance] {
        task.parts[part as usize] |= shared.has(part);
        task.taken[part as usize]
            .0
            .extend(shared.taken(part).best().cloned());
    }
    task.acceptance.extend_from_slice(&shared.acceptance);
    task.criteria.extend_from_slice(&shared.criteria);
    task.bounds.extend(&shared.bounds);
    if !task.has(Part::Goal) && word_count(&heading.text) > 3 {
        task.parts[Part::Goal as usize] = true;
        task.taken[Part::Goal as usize].0.push(Taken {
            line: heading.line(),
            text: redact(&heading.text),
            certainty: Certainty::Sure,
            basis: Basis::Wording,
            strength: 0.0,
        });
    }
    task
}

fn is_task_list(doc: &Document) -> bool {
    path::stem(&doc.path).eq_ignore_ascii_case("tasks")
}

/// The blocks of each task, in a file whose headings number several.
fn task_sections(doc: &Document) -> Vec<Range<usize>> {
    let blocks = &doc.markdown.blocks;
    let is_task = |text: &str| {
        let rest = text
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase();
        let is_called_one = starts_with_any(&rest, &["task ", "任务", "t0", "t1", "t-"]);
        let name = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_a_part = || {
            !name.contains(char::is_numeric)
                && word_count(name) <= 3
                && Reading::of_label(Genre::Sheet, name).is_clear()
        };
        (is_called_one || name.len() < rest.len() || is_task_list(doc)) && !is_a_part()
    };
    let sections = |level: u8| {
        let starts = (0..blocks.len()).filter(move |&at| {
            blocks[at].kind == Kind::Heading(level) && is_task(&blocks[at].text)
        });
        let end = move |start: usize| {
            (start + 1..blocks.len())
                .find(|&at| matches!(blocks[at].kind, Kind::Heading(other) if other <= level))
                .unwrap_or(blocks.len())
        };
        starts.map(|start| start..end(start)).collect::<Vec<_>>()
    };
    (1..=3)
        .map(sections)
        .find(|found| found.len() > 1)
        .unwrap_or_default()
}

/// The routes and functions that ticked boxes, or a finished sheet, name.
fn finished(repo: &Repo, doc: &Document, is_done: bool) -> Vec<Requirement> {
    let blocks = doc.markdown.blocks.iter().filter(|block| {
        block.checkbox == Some(true) || is_done && block.is_prose() && block.checkbox.is_none()
    });
    let spans = blocks.flat_map(|block| {
        block
            .code
            .iter()
            .map(move |span| (&block.text[span.clone()], block.line_at(span.start)))
    });
    let named = spans.filter_map(|(text, line)| {
        let route = text
            .split_once(" /")
            .filter(|(method, _)| matches!(*method, "GET" | "POST" | "PUT" | "PATCH" | "DELETE"));
        let last_segment = route.and_then(|(_, route)| {
            route
                .split('?')
                .next()?
                .rsplit('/')
                .find(|segment| segment.len() > 2 && !segment.contains(['{', ':', '<']))
        });
        let function = text
            .strip_suffix("()")
            .filter(|name| name.len() > 3 && name.bytes().all(is_word_byte));
        Some(Requirement {
            name: last_segment.or(function)?.to_owned(),
            place: Place::line(&doc.path, line),
        })
    });
    repo.up_to(REQUIREMENTS, &doc.path, named).collect()
}
