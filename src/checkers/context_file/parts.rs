//! The file and its five parts, judged by what the text says, with or without headings.

use super::loading::rename_to;
use crate::agents::context::WhyUnread;
use crate::checkers::prelude::*;
use crate::documents::context_parts::Part;
use crate::drafts;
use crate::parse::path;

const SOURCE: (&str, &str) = ("src/price.py", "");
const BARE: (&str, &str) = (
    "AGENTS.md",
    "# Guide\n\nRead the code before you change it.\n",
);

pub const RULES: &[Rule] = &[
    Rule {
        id: "context/missing",
        severity: Error,
        evidence: Read,
        weight: 100,
        title: Label::new("There is a context file", "有上下文文件"),
        why: Label::new(
            "An agent starts every task with no memory. What no file tells it, you repeat by hand.",
            "智能体每次都从零开始。文件里没写的，只能由你一遍遍重讲。",
        ),
        bad: &[("AGENTS.md", "# AGENTS.md\n\nTODO\n")],
        good: &[("AGENTS.md", "Prices orders for a small web shop.\n")],
        check: |facts| {
            Outcome::when(facts.context().governing().is_empty(), || {
                if let Some(file) = &facts.context().skipped {
                    return Problem::new(
                        msg!(
                            "{file} was not read, so its content is unknown",
                            "没有读取 {file}，内容未知"
                        ),
                        msg!(
                            "Keep {file} as plain text, within the size limit and not excluded.",
                            "让 {file} 保持为纯文本、不超过大小上限，且不被排除。"
                        ),
                    )
                    .severity(Warning);
                }
                let file = facts.context().main_path();
                let fix = rename(facts).unwrap_or_else(|| what_to_write(facts, &file));
                let nested = facts
                    .context()
                    .instructions()
                    .find(|file| file.has_content())
                    .map(|file| &file.doc.path);
                let message = match nested {
                    Some(nested) => msg!(
                        "no context file loads at start; {nested} loads only for its own folder",
                        "启动时没有上下文文件可加载；{nested} 只对它所在的目录生效"
                    ),
                    None => msg!(
                        "there is no context file with content (AGENTS.md, CLAUDE.md, …)",
                        "没有任何有内容的上下文文件（AGENTS.md、CLAUDE.md 等）"
                    ),
                };
                Problem::new(message, fix).severity_if(nested.is_some(), Warning)
            })
        },
    },
    Rule {
        id: "context/no-overview",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("It says what the project is", "说明了项目是什么"),
        why: Label::new(
            "The purpose settles the many small choices that no rule covers.",
            "规则管不到的许多小决定，要靠项目的用途来判断。",
        ),
        bad: &[BARE],
        good: &[(
            "AGENTS.md",
            "# shop\n\nPrices orders for a small web shop.\n",
        )],
        check: |facts| {
            absent(
                facts,
                Label::new("what the project is", "项目是什么"),
                Part::Overview,
                || {
                    msg!(
                        "<name> is <what it does, and for whom>.",
                        "<项目名>是<做什么的，给谁用>。"
                    )
                },
            )
        },
    },
    Rule {
        id: "context/no-structure",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("It says where things are", "说明了东西在哪"),
        why: Label::new(
            "Without a map, each task starts with a search, and new code lands in the wrong place.",
            "没有地图，每个任务都从搜索开始，新代码也会放错地方。",
        ),
        bad: &[BARE, SOURCE, ("tests/test_price.py", "")],
        good: &[(
            "AGENTS.md",
            "Pricing is in `src/price.py`, and its tests in `tests/`.\n",
        )],
        check: |facts| {
            absent(
                facts,
                Label::new("where things are", "东西在哪"),
                Part::Structure,
                || drafts::layout(facts, path::parent(&facts.context().main_path())),
            )
        },
    },
    Rule {
        id: "context/no-commands",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("It gives the commands", "给出了命令"),
        why: Label::new(
            "A command that only the README has is one that the agent must go looking for.",
            "只写在 README 里的命令，智能体得自己去找。",
        ),
        bad: &[BARE, SOURCE, ("Makefile", "test:\n\tpytest\n")],
        good: &[("AGENTS.md", "Test with `make test`.\n")],
        check: |facts| {
            absent(
                facts,
                Label::new("which commands to run", "该执行哪些命令"),
                Part::Commands,
                || {
                    drafts::command_list(
                        facts,
                        &Job::DOCUMENTED,
                        path::parent(&facts.context().main_path()),
                    )
                },
            )
        },
    },
    Rule {
        id: "context/no-conventions",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new(
            "It gives the project's own conventions",
            "写明了项目自己的约定",
        ),
        why: Label::new(
            "An agent writes the most common style unless it is told where this project differs.",
            "不说明本项目有何不同，智能体就按最常见的写法来。",
        ),
        bad: &[(
            "AGENTS.md",
            "Prices orders for a shop.\n\n## Conventions\n\nWrite clean code.\n",
        )],
        good: &[(
            "AGENTS.md",
            "Prices orders for a shop.\n\n## Conventions\n\nMoney is whole cents, because floats round.\n",
        )],
        check: |facts| {
            absent(
                facts,
                Label::new("which conventions hold", "有哪些约定"),
                Part::Conventions,
                || {
                    msg!(
                        "## Conventions\n- <a rule that the code does not show>, because <reason>.",
                        "## 约定\n- <代码里看不出来的规矩>，因为<原因>。"
                    )
                },
            )
        },
    },
    Rule {
        id: "context/no-off-limits",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("It says what is off limits", "写明了禁区"),
        why: Label::new(
            "Generated files, real data and releases look like anything else to an agent.",
            "在智能体眼里，生成文件、真实数据和发布操作与别的东西没有区别。",
        ),
        bad: &[
            ("AGENTS.md", "Don't use floats for money.\n"),
            ("data/prices.csv", ""),
        ],
        good: &[(
            "AGENTS.md",
            "Don't edit `data/prices.csv`: the till exports it.\n",
        )],
        check: |facts| {
            absent(
                facts,
                Label::new("what is off limits", "哪些是禁区"),
                Part::OffLimits,
                || {
                    msg!(
                        "## Off limits\n- Never edit `<path>`: <reason>.",
                        "## 禁区\n- 不要修改 `<路径>`：<原因>。"
                    )
                },
            )
        },
    },
];

/// The advice for a repository with no context file, from its own folders and commands.
fn what_to_write(facts: &Facts, file: &str) -> Text {
    let folder = path::parent(file);
    let parts = drafts::main_parts(facts, folder);
    let layout = match parts.as_slice() {
        [] => msg!("its layout", "目录结构"),
        _ => msg!(
            "what is in {parts}",
            "{parts} 里各是什么",
            parts = Text::list(parts.iter().map(|part| Text::same(format!("`{part}`"))))
        ),
    };
    msg!(
        "Create {file}: what the project is, {layout}, its conventions, what is off limits, and its commands. `repo-audit fix --area context --write` drafts it.\n{commands}",
        "创建 {file}：写明项目是什么、{layout}、约定、禁区和命令。`repo-audit fix --area context --write` 可生成草稿。\n{commands}",
        layout = layout,
        commands = drafts::command_list(facts, &Job::DOCUMENTED, folder)
    )
}

fn absent(facts: &Facts, name: Label, part: Part, draft: impl FnOnce() -> Text) -> Outcome {
    let files = facts.context().governing();
    let is_absent = !files.is_empty()
        && files
            .iter()
            .all(|file| !facts.context_gives(&file.doc, part) && facts.can_judge(&file.doc));
    if !is_absent {
        return out_of_reach(facts, name, part);
    }
    let file = facts.context().main_path();
    let fix = msg!(
        "Say in {file} {part}:\n{draft}",
        "在 {file} 中写明{part}：\n{draft}",
        part = name,
        draft = draft()
    );
    let problem = Problem::new(
        msg!(
            "no context file says {part}",
            "上下文文件没有说明{part}",
            part = name
        ),
        fix,
    )
    .at(&Place::file(&file));
    Outcome::of([problem])
}

/// Some file gives the part, and a tool in use never gets that file.
fn out_of_reach(facts: &Facts, name: Label, part: Part) -> Outcome {
    let context = facts.context();
    let mut holders = context.governing();
    // With every file in every tool's reach, no more reading is needed.
    if holders
        .iter()
        .all(|file| context.out_of_reach(&[file]).is_empty())
    {
        return Outcome::default();
    }
    holders.retain(|file| facts.context_gives(&file.doc, part) || !facts.can_judge(&file.doc));
    let deprived = context.out_of_reach(&holders);
    let (Some(holder), Some(first)) = (holders.first(), deprived.first()) else {
        return Outcome::default();
    };
    let (holder, file) = (&holder.doc.path, &first.cost.files[0]);
    let tools = Text::list(deprived.iter().map(|startup| Text::same(startup.tool.name)));
    let message = msg!(
        "{holder} says {part}, but is not loaded by {tools}",
        "{holder} 说明了{part}，但 {tools} 不会加载它",
        part = name,
        tools = tools
    );
    let fix = msg!(
        "Move that text from {holder} to {file}.",
        "把这部分内容从 {holder} 移到 {file}。"
    );
    Outcome::of([Problem::new(message, fix).at(&Place::file(file))])
}

/// A file that only has the wrong name needs no successor.
fn rename(facts: &Facts) -> Option<Text> {
    facts.context().unread.iter().find_map(|unread| {
        let (WhyUnread::Misnamed { expected }, file) = (&unread.why, &unread.place.path) else {
            return None;
        };
        (path::parent(file) == facts.scope()).then(|| rename_to(file, expected))
    })
}
