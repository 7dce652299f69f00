//! The file and its five parts, judged by what the text says, with or without headings.

use std::collections::HashSet;

use super::wording::is_filler;
use crate::checkers::prelude::*;
use crate::claims::Form;
use crate::drafts;
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::head;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::scanner::role;

static OVERVIEW_HEADING: Words = Words::new(&[
    "overview",
    "about",
    "introduction",
    "intro",
    "what this is",
    "what is",
    "what it is",
    "what it does",
    "purpose",
    "summary",
    "description",
    "mission",
    "product",
    "概述",
    "概览",
    "简介",
    "介绍",
    "愿景",
    "背景",
    "是什么",
    "定位",
]);
static DESCRIBES: Words = Words::new(&[
    "is a",
    "is an",
    "is the",
    "provides",
    "implements",
    "contains",
    "hosts",
    "powers",
    "是一个",
    "是一款",
    "是一套",
    "是基于",
    "用于",
    "提供",
]);
static THE_PROJECT: Words = Words::new(&[
    "^this project",
    "^this repo*",
    "^this is",
    "^this package",
    "^this crate",
    "^this library",
    "^this app*",
    "^this service",
    "^this monorepo",
    "^this codebase",
    "^the project",
    "^本项目",
    "^本仓库",
    "^这是",
    "^该项目",
]);
static ABOUT_THE_FILE: Words = Words::new(&[
    "this file",
    "this document",
    "this guide",
    "these instructions",
    "these guidelines",
    "these rules",
    "guidance",
    "guidelines",
    "instructions for",
    "last updated",
    "you are",
    "you",
    "your",
    "below",
    "本文件",
    "本文档",
    "此文件",
    "该文件",
    "最后更新",
    "你是",
    "指导",
]);
static INSTRUCTS: Words = Words::new(&[
    "must",
    "should",
    "always",
    "never",
    "please",
    "do not",
    "don't",
    "^use",
    "^run",
    "^read",
    "^see",
    "^follow",
    "^keep",
    "^prefer",
    "^avoid",
    "^write",
    "^make sure",
    "^ensure",
    "^check",
    "^if",
    "^when",
    "^before",
    "^for more",
    "^refer",
    "^start",
    "必须",
    "应当",
    "应该",
    "务必",
    "请",
    "不要",
    "禁止",
    "一律",
    "统一",
    "优先",
    "避免",
    "始终",
    "要求",
    "需要",
]);
static CONVENTIONS_HEADING: Words = Words::new(&[
    "convention*",
    "style",
    "standard*",
    "guideline*",
    "guidance",
    "rules",
    "pattern*",
    "practices",
    "principle*",
    "naming",
    "code quality",
    "gotcha*",
    "pitfall*",
    "规范",
    "约定",
    "规矩",
    "风格",
    "规则",
    "原则",
    "准则",
]);
static NORMATIVE: Words = Words::new(&[
    "must",
    "should",
    "always",
    "never",
    "prefer*",
    "avoid",
    "instead of",
    "rather than",
    "^use",
    "^keep",
    "^name",
    "^don't",
    "^do not",
    "are named",
    "is named",
    "必须",
    "一律",
    "统一",
    "优先",
    "避免",
    "使用",
    "命名",
    "不要",
]);
static STRUCTURE_HEADING: Words = Words::new(&[
    "structure",
    "layout",
    "architecture",
    "map",
    "folders",
    "directories",
    "modules",
    "where",
    "结构",
    "目录",
    "架构",
    "模块",
    "在哪",
]);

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
                let fix = msg!(
                    "Create {file}: what the project is, its layout, commands, conventions and what is off limits. `repo-audit fix --area context --write` drafts it.",
                    "创建 {file}：写明项目是什么、目录结构、命令、约定和禁区。`repo-audit fix --area context --write` 可生成草稿。"
                );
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
                has_overview,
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
                has_structure,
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
                has_commands,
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
                has_conventions,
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
            let has_limits = |facts: &Facts, doc: &Document| {
                facts
                    .prohibitions()
                    .iter()
                    .any(|prohibition| prohibition.place.path == doc.path)
            };
            absent(
                facts,
                Label::new("what is off limits", "哪些是禁区"),
                has_limits,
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

fn absent(
    facts: &Facts,
    part: Label,
    has_it: fn(&Facts, &Document) -> bool,
    draft: impl FnOnce() -> Text,
) -> Outcome {
    let files = facts.context().governing();
    let is_absent = !files.is_empty()
        && files
            .iter()
            .all(|file| !has_it(facts, &file.doc) && facts.can_judge(&file.doc));
    Outcome::when(is_absent, || {
        let file = facts.context().main_path();
        let fix = msg!(
            "Say in {file} {part}:\n{draft}",
            "在 {file} 中写明{part}：\n{draft}",
            part = part,
            draft = draft()
        );
        Problem::new(
            msg!(
                "no context file says {part}",
                "上下文文件没有说明{part}",
                part = part
            ),
            fix,
        )
        .at(&Place::file(&file))
    })
}

fn says_something(sentence: &Sentence) -> bool {
    word_count(&sentence.text) >= 4 && !is_filler(sentence) && !sentence.text.starts_with('@')
}

fn has_overview(_: &Facts, doc: &Document) -> bool {
    let blocks = &doc.markdown.blocks;
    let title = blocks
        .first()
        .filter(|block| block.is_heading())
        .map_or(String::new(), |block| block.text.to_lowercase());
    doc.prose()
        .filter(|sentence| says_something(sentence))
        .take(400)
        .any(|sentence| {
            let (block, prose) = (doc.block(sentence), &sentence.prose);
            let opens_section = block.kind == Kind::Paragraph
                && block.heading.map_or(0, |heading| heading + 1) + 2 >= sentence.block;
            let opens_file = opens_section
                && block
                    .heading
                    .is_none_or(|heading| heading == 0 && blocks[0].kind == Kind::Heading(1));
            let subject = DESCRIBES
                .find(prose)
                .map(|verb| sentence.text[..verb.start].trim().to_lowercase());
            let names_project = subject.is_some_and(|subject| {
                THE_PROJECT.is_in(prose)
                    || opens_section
                        && (title.contains(&subject)
                            || word_count(&subject) == 1 && !prose.contains('`'))
            });
            let is_placed = opens_file
                && (!sentence.text.contains('/') && !sentence.has_code() || DESCRIBES.is_in(prose))
                || OVERVIEW_HEADING.is_in(doc.heading(sentence.block))
                || names_project;
            is_placed
                && !ABOUT_THE_FILE.is_in(if names_project {
                    prose
                } else {
                    head(prose, 70)
                })
                && INSTRUCTS.find(prose).is_none_or(|found| found.start >= 24)
        })
}

fn has_structure(facts: &Facts, doc: &Document) -> bool {
    let is_code_or_folder = |path: &str| {
        role::is_code(path)
            || path::extension(path).is_empty() && !path.starts_with('.') && path.contains('/')
    };
    let named = facts.mentions().found.iter().filter(|mention| {
        mention.place.path == doc.path
            && mention.form != Form::Argument
            && (is_code_or_folder(&mention.path) || mention.form == Form::Node)
    });
    let mut places: Vec<&str> = named.map(|mention| mention.path.as_str()).collect();
    let spans = doc
        .markdown
        .blocks
        .iter()
        .flat_map(|block| block.code.iter().map(|span| &block.text[span.clone()]));
    places.extend(spans.filter(|name| {
        !name.contains(['/', '.']) && facts.repo.is_folder(&path::child(&doc.base, name))
    }));
    places.sort_unstable();
    places.dedup();
    let has_heading = || {
        doc.markdown
            .blocks
            .iter()
            .any(|block| block.is_heading() && STRUCTURE_HEADING.is_in(&block.text))
    };
    places.len() >= 2 || places.len() == 1 && has_heading()
}

fn has_commands(facts: &Facts, doc: &Document) -> bool {
    let mut own = facts
        .commands()
        .iter()
        .filter(|command| command.place.path == doc.path && command.is_usable());
    own.any(|command| {
        !command.resolution.jobs().is_empty() || !command.resolution.targets.is_empty()
    }) || !*facts.has_code()
}

fn has_conventions(facts: &Facts, doc: &Document) -> bool {
    let limits = facts
        .prohibitions()
        .iter()
        .map(|prohibition| &prohibition.place);
    let taken: HashSet<&Place> = limits
        .chain(facts.commands().iter().map(|command| &command.place))
        .collect();
    let mut stated = 0;
    doc.prose()
        .filter(|sentence| {
            word_count(&sentence.text) >= 2
                && doc.block(sentence).links.is_empty()
                && !is_filler(sentence)
        })
        .any(|sentence| {
            let is_under_heading = doc.markdown.headings(doc.block(sentence)).any(|heading| {
                heading.kind != Kind::Heading(1) && CONVENTIONS_HEADING.is_in(&heading.text)
            });
            let is_rule = NORMATIVE.is_in(&sentence.prose) && !taken.contains(&doc.place(sentence));
            stated += usize::from(is_rule)
                * if sentence.has_code() || sentence.prose.contains("because") {
                    2
                } else {
                    1
                };
            // A line of bold text often stands in for a heading.
            let is_under_label = || {
                doc.markdown
                    .introductions(sentence.block)
                    .iter()
                    .any(|lead| {
                        lead.kind == Kind::Paragraph
                            && word_count(&lead.text) <= 3
                            && CONVENTIONS_HEADING.is_in(&lead.text)
                    })
            };
            is_under_heading || stated >= 2 || is_under_label()
        })
}
