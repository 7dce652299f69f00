//! Subagents that are described as read-only, and are not.

use super::answer::Defect;
use super::context::Context;
use super::context::descriptor::{READ_ONLY, Subagent};
use super::context::file::Purpose;
use super::tools::TOOLS;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, has_word, spaced};
use crate::prose::document::Document;
use crate::scanner::Repo;

static REVIEWER: Words = Words::new(&["reviewer", "review", "auditor", "critic", "审查", "评审"]);
static ALSO_WRITES: Words = Words::new(&[
    "fix*",
    "implement*",
    "refactor*",
    "appl*",
    "writ*",
    "creat*",
    "updat*",
    "generat*",
    "simplif*",
    "修复",
    "实现",
    "重构",
    "生成",
]);
const WRITING_TOOLS: [&str; 6] = [
    "Edit",
    "Write",
    "MultiEdit",
    "write_file",
    "replace",
    "edit",
];

pub struct WritingReviewer {
    pub file: String,
    /// What would restrict it.
    pub setting: &'static str,
}

pub fn writing_reviewers(repo: &Repo, context: &Context) -> Vec<WritingReviewer> {
    let mut found = Vec::new();
    for tool in TOOLS {
        let Some(subagents) = &tool.instructions.subagents else {
            continue;
        };
        let in_markdown = context
            .files
            .iter()
            .filter(|file| {
                file.purpose == Purpose::Subagent && file.doc.path.contains(subagents.folder)
            })
            .filter_map(|file| from_header(&file.doc));
        for subagent in in_markdown.chain((subagents.in_other_formats)(repo)) {
            if subagent.can_write && is_meant_to_read(&subagent.name, &subagent.description) {
                found.push(WritingReviewer {
                    file: subagent.file,
                    setting: subagents.read_only,
                });
            }
        }
    }
    found
}

/// Headers of skills and subagents that look like limits and are none.
pub fn header_defects(context: &Context) -> Vec<Defect> {
    let of_file = |file| {
        TOOLS
            .iter()
            .find_map(|tool| (tool.instructions.header_defect)(file))
    };
    context.files.iter().filter_map(of_file).collect()
}

fn from_header(doc: &Document) -> Option<Subagent> {
    Some(Subagent {
        file: doc.path.clone(),
        description: doc.header("description")?,
        name: doc
            .header("name")
            .unwrap_or(path::stem(&doc.path).to_owned()),
        can_write: can_write(doc),
    })
}

fn is_meant_to_read(name: &str, description: &str) -> bool {
    let summary = description.split("Example").next().unwrap_or("");
    // "Writes migrations for the read-only replica" says that of something else.
    let opens_with_writing = ALSO_WRITES
        .find(summary)
        .is_some_and(|verb| verb.start == 0);
    READ_ONLY.is_in(summary) && !opens_with_writing
        || REVIEWER.is_in(&spaced(name)) && !ALSO_WRITES.is_in(summary)
}

fn can_write(doc: &Document) -> bool {
    let names_a_writer = |list: &str| WRITING_TOOLS.iter().any(|tool| has_word(list, tool));
    let is_denied = doc
        .header("disallowedTools")
        .is_some_and(|list| names_a_writer(&list))
        || doc.header("readonly").as_deref() == Some("true")
        || doc.header("permissionMode").as_deref() == Some("plan");
    // OpenCode lists what is switched off, not what is on.
    let is_switched_off = ["tools", "permission"]
        .iter()
        .filter_map(|key| doc.header(key))
        .any(|list| {
            contains_any(
                &list,
                &["edit: false", "write: false", "edit: deny", "\"*\": false"],
            )
        });
    !is_denied
        && !is_switched_off
        && doc.header("tools").is_none_or(|list| {
            names_a_writer(&list) || list.contains('*') && !list.contains(['(', '/', '_'])
        })
}
