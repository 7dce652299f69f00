//! Text to paste, derived from the repository. What only a person knows is a comment, which earns no points.

use std::collections::BTreeMap;

use crate::commands::Suggestion;
use crate::documents::delivery::Part;
use crate::facts::Facts;
use crate::model::{Job, Label, Text};
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::scanner::role::{self, Role};

const MAX_FOLDERS: usize = 12;
const PACKAGE_HOLDERS: &[&str] = &["packages", "crates", "apps", "services", "backend"];

/// A command as it would be typed in `folder`.
pub fn typed_in(suggestion: &Suggestion, folder: &str) -> String {
    match path::relative(&suggestion.folder, folder) {
        way if way.is_empty() || suggestion.command.starts_with("cd ") => {
            suggestion.command.clone()
        }
        way => format!(
            "cd {} && {}",
            shlex::try_quote(&way).unwrap_or_default(),
            suggestion.command
        ),
    }
}

/// "`make test`, run in `web/`", or just the command at the root.
pub fn quoted(suggestion: &Suggestion) -> Text {
    let Suggestion {
        command, folder, ..
    } = suggestion;
    if folder.is_empty() {
        Text::same(format!("`{command}`"))
    } else {
        msg!(
            "`{command}`, run in `{folder}/`",
            "`{command}`（在 `{folder}/` 中执行）"
        )
    }
}

/// A list item for each of `jobs` that has a command which resolves and can fail.
pub fn command_list(facts: &Facts, jobs: &[Job], folder: &str) -> Text {
    let mut list = Text::default();
    for &job in jobs {
        let Some(found) = facts.command_for(job).filter(|found| {
            found.resolution.missing.is_none()
                && !found.resolution.does_nothing()
                && found.resolution.swallowed(job).is_none()
        }) else {
            continue;
        };
        let command = typed_in(&found, folder);
        list = msg!(
            "{list}- {job}: `{command}`\n",
            "{list}- {job}：`{command}`\n",
            list = list,
            job = job.name()
        );
    }
    list
}

/// The folders below `folder` that hold code, each described by what is in it.
pub fn layout(facts: &Facts, folder: &str) -> Text {
    let mut parts: BTreeMap<&str, (Role, usize)> = BTreeMap::new();
    for file in facts.repo.under(folder).filter(|file| file.role.is_own()) {
        let rest = path::below(&file.path, folder).unwrap_or("");
        let Some(part) =
            part_of(rest).filter(|_| role::is_program(&file.path) || file.path.ends_with(".md"))
        else {
            continue;
        };
        // Once a folder is known to hold source, a file that was deleted but not staged changes little.
        let is_settled = parts
            .get(part)
            .is_some_and(|&(role, count)| count > 0 && (role == Role::Own || file.role == role));
        if is_settled || facts.repo.is_present(file) {
            let (role, count) = parts.entry(part).or_insert((file.role, 0));
            if role::is_code(rest) {
                (*role, *count) = (
                    if file.role == Role::Own {
                        Role::Own
                    } else {
                        *role
                    },
                    *count + 1,
                );
            }
        }
    }
    let mut largest: Vec<_> = parts.into_iter().collect();
    largest.sort_by_key(|&(_, (_, count))| std::cmp::Reverse(count));
    largest.truncate(MAX_FOLDERS);
    largest.sort_by_key(|&(name, _)| name);
    largest
        .iter()
        .fold(Text::default(), |list, (name, (role, count))| {
            let holds = match (role, count) {
                (_, 0) => Label::new("documents", "文档"),
                (Role::Test, _) => Label::new("tests", "测试"),
                _ => Label::new("source code", "源代码"),
            };
            msg!(
                "{list}- `{name}`: {holds}\n",
                "{list}- `{name}`：{holds}\n",
                list = list,
                holds = holds
            )
        })
}

/// The entry of a layout that stands for a file: its top folder, a package below that, or itself at the top.
fn part_of(file: &str) -> Option<&str> {
    let mut slashes = file.match_indices('/').map(|(at, _)| at);
    let part = match slashes.next() {
        None => Some(file).filter(|file| role::is_code(file) && !file.contains(".config."))?,
        Some(_) if file.starts_with('.') => return None,
        Some(top) if PACKAGE_HOLDERS.contains(&&file[..top]) => {
            &file[..=slashes.next().unwrap_or(top)]
        }
        Some(top) => &file[..=top],
    };
    (!part.contains(['`', '\n', ' '])).then_some(part)
}

/// What the project's own manifest says it is.
pub fn description(facts: &Facts) -> Option<String> {
    [
        "Cargo.toml",
        "pyproject.toml",
        "package.json",
        "composer.json",
    ]
    .iter()
    .find_map(|name| {
        let root = facts.repo.data(&path::child(&facts.repo.scope, name))?;
        let found = [
            &root["package"],
            &root["project"],
            &root["tool"]["poetry"],
            root,
        ]
        .into_iter()
        .find_map(|table| table["description"].text().map(str::to_owned));
        found.filter(|text| {
            word_count(text) >= 4
                && !crate::prose::document::is_blank(text)
                && !text.contains(['\n', '<', '@'])
        })
    })
}

pub fn blank_sheet(facts: &Facts) -> Text {
    let acceptance = match facts.command_for(Job::Test) {
        Some(found) => Text::same(format!("`{}`\n", typed_in(&found, ""))),
        None => Text::default(),
    };
    msg!(
        "## Goal\n\n<!-- What should be true afterwards? Say what happens on empty, absent or invalid input. -->\n\n\
         ## Scope\n\n<!-- Which files or folders may change? -->\n\n\
         ## Non-goals\n\n<!-- What must be left alone? -->\n\n\
         ## Acceptance\n\n<!-- The command that proves it is done, and the new tests that it should run. -->\n\n{acceptance}",
        "## 目标\n\n<!-- 完成后应当是什么样？输入为空、缺失或非法时怎么办？ -->\n\n\
         ## 范围\n\n<!-- 哪些文件或目录可以改？ -->\n\n\
         ## 不做\n\n<!-- 哪些东西不能动？ -->\n\n\
         ## 验收\n\n<!-- 用哪条命令证明已经完成？它应当跑到哪些新测试？ -->\n\n{acceptance}",
        acceptance = acceptance
    )
}

pub fn description_heading(part: Part) -> Label {
    match part {
        Part::Why => Label::new("## What changed, and why", "## 改了什么，为什么"),
        Part::Verification => Label::new(
            "## Commands run, with their output",
            "## 验证：执行的命令及其输出",
        ),
        Part::Limits => Label::new(
            "## Trade-offs, and what is left undone",
            "## 取舍与遗留问题",
        ),
        Part::Rollback => Label::new("## Risk, and how to roll back", "## 风险与回滚方法"),
    }
}

/// Where the repository's host looks for the task template and the pull request template.
pub fn template_paths(facts: &Facts) -> (&'static str, &'static str) {
    let is_gitlab = (facts.repo.is_file(".gitlab-ci.yml") || facts.repo.is_folder(".gitlab"))
        && !facts.repo.is_folder(".github");
    if is_gitlab {
        (
            ".gitlab/issue_templates/task.md",
            ".gitlab/merge_request_templates/Default.md",
        )
    } else {
        (
            ".github/ISSUE_TEMPLATE/task.md",
            ".github/pull_request_template.md",
        )
    }
}
