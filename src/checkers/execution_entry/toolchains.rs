//! Whether the docs use the package manager and the versions that the repository pins.

use std::collections::HashSet;

use crate::checkers::prelude::*;
use crate::commands::Documented;
use crate::commands::toolchains::{Pin, version};
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::Words;

static REQUIRES: Words = Words::new(&[
    "require*",
    "need*",
    "prerequisite*",
    "install",
    "or later",
    "or higher",
    "or newer",
    "需要",
    "要求",
    "以上",
    "安装",
    "环境",
]);
/// A sentence with one of these names a version that is not to be used.
static RULES_OUT: Words = Words::new(&[
    "unsupported",
    "not supported",
    "no longer",
    "dropped",
    "older",
    "legacy",
    "end of life",
    "不支持",
    "不再",
    "旧版",
]);

pub const RULES: &[Rule] = &[Rule {
    id: "entry/tool-mismatch",
    severity: Warning,
    evidence: Read,
    weight: 10,
    title: Label::new("The docs use the pinned tools", "文档用的是仓库锁定的工具"),
    why: Label::new(
        "Another package manager ignores the lock file, and an older toolchain fails in ways that look like bugs.",
        "换一个包管理器会无视锁文件；旧版工具链的报错看起来又像缺陷。",
    ),
    bad: &[
        ("README.md", "Set up with `npm install`.\n"),
        ("package.json", "{}"),
        ("pnpm-lock.yaml", ""),
    ],
    good: &[(
        "README.md",
        "Set up with `pnpm install`. Users run `npm install shop`.\n",
    )],
    check: |facts| {
        Outcome::of(
            other_managers(facts)
                .into_iter()
                .chain(other_versions(facts)),
        )
    },
}];

fn other_managers(facts: &Facts) -> Vec<Problem> {
    let mut problems = Vec::new();
    for command in facts.documented(Job::Install).filter(|command| {
        command.resolution.targets.is_empty() && is_about_this_folder(facts, command)
    }) {
        let Some(step) = command
            .resolution
            .steps
            .iter()
            .find(|step| step.jobs.has(Job::Install))
        else {
            continue;
        };
        let pinned = facts.pinned_manager(step);
        let Some((tool, file)) = pinned.filter(|(tool, _)| *tool != step.program()) else {
            continue;
        };
        // Docs that list several managers side by side leave the choice to the reader.
        let offers_it_too = facts.commands().iter().any(|other| {
            other.place.path == command.place.path
                && other.block.abs_diff(command.block) <= 2
                && other.text.starts_with(tool)
        });
        let (text, place, verb) = (
            &command.text,
            &command.place,
            if tool == "uv" { "sync" } else { "install" },
        );
        let message = msg!(
            "the docs say `{text}`, but {file} pins {tool}",
            "文档写的是 `{text}`，而 {file} 锁定的是 {tool}"
        );
        problems.extend((!offers_it_too).then(|| {
            Problem::new(
                message,
                msg!(
                    "At {place}, write `{tool} {verb}`.",
                    "把 {place} 改成 `{tool} {verb}`。"
                ),
            )
            .at(place)
        }));
    }
    problems
}

/// A nested file's passing mention of `npm install` is rarely an instruction to set this repository up.
fn is_about_this_folder(facts: &Facts, command: &Documented) -> bool {
    let doc = facts.docs().find(|doc| doc.path == command.place.path);
    doc.is_some_and(|doc| {
        path::is_within(facts.scope(), &doc.base)
            || doc.markdown.blocks[command.block].is_code() && command.is_in_a_package
    })
}

fn other_versions(facts: &Facts) -> Vec<Problem> {
    let (mut problems, mut reported) = (Vec::new(), HashSet::new());
    for Pin {
        names,
        file,
        version: wanted,
        is_exact,
    } in facts.toolchain_pins()
    {
        for (doc, sentence) in facts
            .docs()
            .filter(|doc| doc.base.is_empty())
            .flat_map(|doc| doc.prose().map(move |sentence| (doc, sentence)))
        {
            let Some((name, rest)) = names
                .iter()
                .find_map(|name| Some((name, sentence.prose.split_once(name)?.1)))
            else {
                continue;
            };
            let said = version(rest);
            let length = said.len().min(wanted.len());
            let is_a_floor = contains_any(
                &sentence.prose,
                &["+", "or ", "以上", ">", "≥", "least", "higher", "-", "–"],
            );
            let differs = if is_exact {
                !is_a_floor && said[..length] != wanted[..length]
            } else {
                said[..length] < wanted[..length]
            };
            let place = doc.place(sentence);
            if differs
                && !RULES_OUT.is_in(&sentence.prose)
                && (REQUIRES.is_in(&sentence.prose) || sentence.text.starts_with(name))
                && reported.insert(place.clone())
            {
                let [said, wanted] = [&said, &wanted].map(|parts| {
                    parts
                        .iter()
                        .map(u32::to_string)
                        .collect::<Vec<_>>()
                        .join(".")
                });
                let message = msg!(
                    "the docs say {name}{said}, but {file} asks for {wanted}",
                    "文档写的是 {name}{said}，而 {file} 要求 {wanted}"
                );
                problems.push(
                    Problem::new(
                        message,
                        msg!(
                            "At {place}, write {name}{wanted}.",
                            "把 {place} 改成 {name}{wanted}。"
                        ),
                    )
                    .at(&place),
                );
            }
        }
    }
    problems
}
