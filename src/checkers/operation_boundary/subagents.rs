//! Subagents and skills that are described as read-only, and are not.

use crate::agents::context::Purpose;
use crate::checkers::prelude::*;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, has_word, spaced};
use crate::prose::document::Document;

static READ_ONLY: Words = Words::new(&[
    "read-only",
    "read only",
    "readonly",
    "never edit*",
    "never modif*",
    "never write*",
    "does not edit",
    "does not modify",
    "without modifying",
    "without editing",
    "只读",
    "不修改",
]);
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
const SUBAGENT: &str = ".claude/agents/reviewer.md";

pub const RULES: &[Rule] = &[Rule {
    id: "boundary/subagent-unrestricted",
    severity: Warning,
    evidence: Read,
    weight: 10,
    title: Label::new("A reviewer cannot write", "只读的子智能体不能写"),
    why: Label::new(
        "A subagent gets every tool unless its header lists them. Its description restricts nothing.",
        "文件头不列出工具，子智能体就拥有全部工具；描述起不到任何限制作用。",
    ),
    bad: &[(
        SUBAGENT,
        "---\nname: reviewer\ndescription: Read-only review of a diff.\n---\n",
    )],
    good: &[(
        SUBAGENT,
        "---\nname: reviewer\ndescription: Read-only review of a diff.\ntools: Read, Grep, Glob\n---\n",
    )],
    check: subagents,
}];

fn is_meant_to_read(name: &str, description: &str) -> bool {
    let summary = description.split("Example").next().unwrap_or("");
    READ_ONLY.is_in(summary) || REVIEWER.is_in(&spaced(name)) && !ALSO_WRITES.is_in(summary)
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

/// A skill described as read-only whose `allowed-tools` was meant as its limit.
pub fn skills_that_only_grant(facts: &Facts) -> impl Iterator<Item = Problem> {
    let skills = facts
        .context()
        .files
        .iter()
        .filter(|file| file.purpose == Purpose::Skill && file.doc.path.contains(".claude/"))
        .map(|file| &file.doc);
    let is_mistaken = |doc: &&Document| {
        doc.header("allowed-tools").is_some()
            && doc.header("disallowed-tools").is_none()
            && doc
                .header("description")
                .is_some_and(|said| READ_ONLY.is_in(&said))
    };
    skills.filter(is_mistaken).map(|doc| {
        let (file, message) = (
            &doc.path,
            msg!(
                "`allowed-tools` grants those tools, and limits nothing",
                "`allowed-tools` 只是放行这些工具，并不起限制作用"
            ),
        );
        let fix = msg!(
            "Add to the header of {file}:\ndisallowed-tools: Edit, Write",
            "在 {file} 的文件头加上：\ndisallowed-tools: Edit, Write"
        );
        Problem::new(message, fix)
            .at(&Place::file(file))
            .severity(Warning)
    })
}

fn subagents(facts: &Facts) -> Outcome {
    let problem = |file: &str, setting: &str| {
        let message = msg!(
            "it is described as a reviewer or as read-only, yet it can write",
            "它被描述为评审者或只读，却可以写文件"
        );
        Problem::new(
            message,
            msg!(
                "Restrict it in {file}:\n{setting}",
                "在 {file} 中加以限制：\n{setting}"
            ),
        )
        .at(&Place::file(file))
    };
    let docs = facts
        .context()
        .files
        .iter()
        .filter(|file| file.purpose == Purpose::Subagent)
        .map(|file| &file.doc);
    let markdown = docs
        .filter(|doc| {
            doc.header("description").is_some_and(|said| {
                is_meant_to_read(
                    &doc.header("name")
                        .unwrap_or(path::stem(&doc.path).to_owned()),
                    &said,
                )
            }) && can_write(doc)
        })
        .map(|doc| {
            let settings = [
                (".cursor/", "readonly: true"),
                (".opencode/", "permission: {edit: deny}"),
                (".gemini/", "tools: [read_file, grep_search, glob]"),
                (".github/", "tools: [read, search]"),
            ];
            problem(
                &doc.path,
                settings
                    .iter()
                    .find(|(folder, _)| doc.path.contains(folder))
                    .map_or("tools: Read, Grep, Glob", |(_, setting)| setting),
            )
        });
    let codex = facts
        .repo
        .children(".codex/agents")
        .filter(|file| file.path.ends_with(".toml"))
        .filter_map(|file| {
            let root = facts.repo.data(&file.path)?;
            (is_meant_to_read(root["name"].str(), root["description"].str())
                && root["sandbox_mode"].str() != "read-only")
                .then(|| problem(&file.path, "sandbox_mode = \"read-only\""))
        });
    Outcome::of(markdown.chain(codex))
}
