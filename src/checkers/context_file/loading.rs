//! Whether the agent gets the text: all of it, once, and without contradiction.

use std::collections::HashSet;

use crate::agents::context::{Startup, Unread, WhyUnread};
use crate::checkers::prelude::*;
use crate::clues::ClueKind;
use crate::commands::Documented;
use crate::model::Label;
use crate::scanner::Limit;

const COMPARED: Limit = (
    40,
    Label::new(
        "kinds of command compared for one job",
        "种参与比较的同类命令",
    ),
);
const MAX_START_LINES: usize = 200;
/// Tools that do the same job in ways that do not mix.
const RIVALS: [&[&str]; 5] = [
    &["npm", "pnpm", "yarn", "bun"],
    &["pip", "uv", "poetry", "pipenv", "pdm"],
    &["jest", "vitest", "mocha"],
    &["pytest", "unittest"],
    &["mvn", "gradle"],
];

pub const RULES: &[Rule] = &[
    Rule {
        id: "context/conflict",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("Context files agree", "各上下文文件互不矛盾"),
        why: Label::new(
            "Given two commands for one job, different tools and different days pick differently.",
            "同一件事给了两条命令，不同的工具、不同的时候会选得不一样。",
        ),
        bad: &[
            ("AGENTS.md", "Install with `pnpm install`.\n"),
            ("CLAUDE.md", "Install with `npm install`.\n"),
            ("package.json", "{}"),
        ],
        good: &[(
            "CLAUDE.md",
            "Install with `pnpm install --frozen-lockfile`.\n",
        )],
        check: conflict,
    },
    Rule {
        id: "context/too-long",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("What loads at start is short", "启动时加载的内容够短"),
        why: Label::new(
            "Past about 200 lines, rules get lost among the rest. Past a tool's cut-off, they are never seen.",
            "超过约 200 行，规则就会被淹没；超过工具的上限，则根本读不到。",
        ),
        bad: &[("$", "seq -f '- Rule %g.' 300 > AGENTS.md")],
        good: &[("$", "seq -f '- Rule %g.' 150 > AGENTS.md")],
        check: too_long,
    },
    Rule {
        id: "context/not-loaded",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("The tool reads the file", "工具确实会读取这个文件"),
        why: Label::new(
            "Each tool loads fixed names by fixed rules, and says nothing about a file that it passes over.",
            "每个工具只按固定的规则加载固定的文件名，跳过了也不会提示。",
        ),
        bad: &[
            ("AGENTS.md", "Money is always whole cents here.\n"),
            ("CLAUDE.md", "See AGENTS.md for the rules.\n"),
        ],
        good: &[("CLAUDE.md", "@AGENTS.md\n")],
        check: |facts| Outcome::of(facts.context().unread.iter().map(not_loaded)),
    },
    Rule {
        id: "context/oversized-source",
        severity: Note,
        evidence: Inferred,
        weight: 3,
        title: Label::new("Source files fit in one read", "源文件一次就能读完"),
        why: Label::new(
            "An agent sees a file of over about 25,000 tokens in pieces, and edits it without the whole in view.",
            "超过约 25,000 token 的文件只能分段读，智能体改它时看不到全貌。",
        ),
        bad: &[("$", "seq -f 'price_%g = 100' 9000 > prices.py")],
        good: &[(
            "$",
            "(echo '# Generated'; seq -f 'price_%g = 100' 9000) > prices.py",
        )],
        check: |facts| {
            Outcome::of(facts.sweep().clues.iter().filter_map(|clue| {
                let ClueKind::Oversized { tokens } = clue.kind else {
                    return None;
                };
                let (thousands, file) = (tokens / 1000, &clue.place.path);
                let message = msg!(
                    "about {thousands},000 tokens: too big to read in one go",
                    "约 {thousands},000 token，一次读不完"
                );
                Some(
                    Problem::new(message, msg!("Split {file} by job.", "按职责拆分 {file}。"))
                        .at(&clue.place),
                )
            }))
        },
    },
];

fn conflict(facts: &Facts) -> Outcome {
    let files = facts.context().governing();
    let tools = |command: &Documented, rivals: &[&str]| -> Vec<String> {
        let typed = command
            .text
            .split(' ')
            .take(1)
            .map(|word| word.trim_start_matches("./").trim_end_matches('w'));
        let run = command
            .resolution
            .steps
            .iter()
            .map(|step| step.program())
            .filter(|program| !matches!(*program, "npm" | "pnpm" | "yarn" | "bun" | "pip"));
        typed
            .chain(run)
            .filter(|tool| rivals.contains(tool))
            .map(str::to_owned)
            .collect()
    };
    let clash = |job: Job| {
        let mut kinds = HashSet::new();
        let is_a_new_kind = |command: &&Documented| {
            let used = tools(command, &RIVALS.concat());
            let (file, folder) = (command.place.path.clone(), command.folder.clone());
            !used.is_empty() && kinds.insert((file, folder, used))
        };
        let mut given: Vec<&Documented> = facts
            .documented(job)
            .filter(|command| files.iter().any(|file| file.doc.path == command.place.path))
            .filter(is_a_new_kind)
            .collect();
        if facts.is_past_limit(&facts.context().main_path(), given.len(), COMPARED) {
            given.truncate(COMPARED.0);
        }
        let uses = |file: &str, rivals: &[&str]| {
            given
                .iter()
                .filter(|command| command.place.path == file)
                .flat_map(|command| tools(command, rivals))
                .collect::<Vec<_>>()
        };
        let pairs = given
            .iter()
            .flat_map(|one| given.iter().map(move |other| (*one, *other)))
            .filter(|(one, other)| one.place.path < other.place.path && one.folder == other.folder);
        pairs.into_iter().find(|(one, other)| {
            let differ = |rivals: &&[&str]| {
                !tools(one, rivals).is_empty()
                    && !tools(other, rivals).is_empty()
                    && uses(&one.place.path, rivals)
                        .iter()
                        .all(|tool| !uses(&other.place.path, rivals).contains(tool))
            };
            RIVALS.iter().any(differ)
        })
    };
    Outcome::of(Job::DOCUMENTED.into_iter().filter_map(|job| {
        let (one, other) = clash(job)?;
        let (first, second, place) = (&one.text, &other.text, &one.place);
        let message = msg!(
            "the {job} command is `{second}` here, but `{first}` at {place}",
            "这里的{job}命令是 `{second}`，{place} 却写 `{first}`",
            job = job.name()
        );
        Some(
            Problem::new(
                message,
                msg!(
                    "Keep the right one in one file, and import that file from the other.",
                    "只在一个文件里保留正确的命令，另一个文件导入它。"
                ),
            )
            .at(&other.place),
        )
    }))
}

fn too_long(facts: &Facts) -> Outcome {
    let startups = &facts.context().startups;
    let fix = |file: &str| {
        msg!(
            "Move what few tasks need out of {file}, into nested files or linked docs.",
            "把很少用到的内容从 {file} 移到子目录的上下文文件或链接的文档里。"
        )
    };
    let cuts = startups.iter().filter_map(|startup| {
        let ((place, limit), tool) = (startup.cut.as_ref()?, startup.cost.tool);
        let kib = limit / 1024;
        Some(
            Problem::new(
                msg!(
                    "{tool} stops reading here, at {kib} KiB",
                    "{tool} 读到这里（{kib} KiB）就截断了"
                ),
                fix(&place.path),
            )
            .at(place)
            .key(tool),
        )
    });
    let longest = startups
        .iter()
        .rev()
        .max_by_key(|startup| startup.cost.lines)
.filter(|startup| startup.cost.lines > MAX_START_LINES)
.map(|Startup { cost, largest_file: file, .. }| {
            let (tool, lines, tokens) = (cost.tool, cost.lines, cost.tokens);

            let message = msg!(
                "{tool} loads {lines} lines (about {tokens} tokens) at start; the advice is under {MAX_START_LINES}",
                "{tool} 启动时加载 {lines} 行（约 {tokens} token），建议少于 {MAX_START_LINES} 行"
            );
            Problem::new(message, fix(file)).at(&Place::file(file))
        });
    Outcome::of(cuts.chain(longest))
}

fn not_loaded(Unread { place, tool, why }: &Unread) -> Problem {
    let file = &place.path;
    let (message, fix) = match why {
        WhyUnread::NotImported { line } => (
            msg!(
                "{tool} reads this file, and so not the AGENTS.md beside it",
                "{tool} 读了这个文件，就不再读旁边的 AGENTS.md"
            ),
            msg!(
                "Add this line to {file}:\n{line}",
                "在 {file} 中加上这一行：\n{line}"
            ),
        ),
        WhyUnread::Overridden { by } => (
            msg!(
                "{tool} reads {by} instead of this file",
                "{tool} 会读 {by}，而不是这个文件"
            ),
            msg!(
                "Merge {by} into {file}, or stop committing it.",
                "把 {by} 并入 {file}，或不再提交它。"
            ),
        ),
        WhyUnread::NotNamed { settings, snippet } => (
            msg!(
                "{tool} is set up here, but does not read this file",
                "仓库配置了 {tool}，但它不会读取这个文件"
            ),
            msg!(
                "Add to {settings}:\n{snippet}",
                "在 {settings} 中加上：\n{snippet}"
            ),
        ),
        WhyUnread::Misnamed { expected } => (
            msg!(
                "its tool looks for `{expected}`, not for this name",
                "工具找的是 `{expected}`，不是这个名字"
            ),
            rename_to(file, expected),
        ),
        WhyUnread::LinkSavedAsText { target } => (
            msg!(
                "this is a symlink saved as text: the agent gets only the words \"{target}\"",
                "这是被存成文本的符号链接：智能体只会读到“{target}”这几个字"
            ),
            msg!(
                "Make {file} an import:\n@{target}",
                "把 {file} 改成导入：\n@{target}"
            ),
        ),
        WhyUnread::BrokenLink => (
            msg!("this link leads to no file", "这个链接没有指向任何文件"),
            msg!(
                "Point {file} at a file that exists.",
                "让 {file} 指向存在的文件。"
            ),
        ),
        WhyUnread::HeaderLacks { keys } => (
            msg!(
                "its header lacks {keys}, so the tool does not load it by itself",
                "文件头缺少 {keys}，工具不会自动加载它"
            ),
            msg!(
                "Start {file} with a `---` header that sets {keys}.",
                "在 {file} 开头加上 `---` 文件头并写明 {keys}。"
            ),
        ),
        WhyUnread::ImportNotFollowed { line } => (
            msg!(
                "{tool} does not follow this import: its path must start from this file, and end at a space",
                "{tool} 不会跟进这个导入：路径必须相对于本文件，且后面要跟空格或换行"
            ),
            msg!(
                "Put it on a line of its own in {file}:\n{line}",
                "在 {file} 中让它单独占一行：\n{line}"
            ),
        ),
        WhyUnread::NothingLoaded { name } => (
            msg!(
                "{tool} is used here, but loads neither this file nor any other",
                "仓库在用 {tool}，但它既不加载这个文件，也不加载其他文件"
            ),
            msg!(
                "Move the instructions to {name}, or make {name} a link to {file}.",
                "把说明移到 {name}，或让 {name} 成为指向 {file} 的链接。"
            ),
        ),
        WhyUnread::UnquotedColon => (
            msg!(
                "{tool} drops this skill: its description has a `: ` and no quotes",
                "{tool} 会丢弃这个技能：description 含有 `: ` 却没有加引号"
            ),
            msg!(
                "Put the description in {file} in quotes.",
                "给 {file} 的 description 加上引号。"
            ),
        ),
        WhyUnread::DescriptionTooLong { most } => (
            msg!(
                "{tool} drops this skill: its description is over {most} characters",
                "{tool} 会丢弃这个技能：description 超过 {most} 个字符"
            ),
            msg!(
                "Shorten the description in {file}.",
                "缩短 {file} 的 description。"
            ),
        ),
        WhyUnread::SkillTooDeep => (
            msg!(
                "{tool} does not look for skills in nested folders",
                "{tool} 不会在嵌套的目录里查找技能"
            ),
            msg!(
                "Move the folder of {file} directly under `skills/`.",
                "把 {file} 所在的目录直接放到 `skills/` 之下。"
            ),
        ),
        WhyUnread::SkillElsewhere { folder } => (
            msg!(
                "no tool that the settings list under `agents` looks for skills here",
                "设置的 `agents` 列出的工具都不会在这里查找技能"
            ),
            msg!(
                "Move the folder of {file} to {folder}/, where {tool} looks.",
                "把 {file} 所在的目录移到 {tool} 会查找的 {folder}/。"
            ),
        ),
        WhyUnread::ImportTooDeep => (
            msg!(
                "{tool} does not follow imports this deep",
                "{tool} 不会跟进这么深的导入"
            ),
            msg!(
                "Import the file from the first context file instead.",
                "改为在最外层的上下文文件中导入。"
            ),
        ),
    };
    let problem = Problem::new(message, fix).at(place);
    match why {
        WhyUnread::NothingLoaded { .. } => problem.key(tool),
        _ => problem,
    }
}

pub(super) fn rename_to(file: &str, expected: &str) -> Text {
    msg!(
        "Rename {file} to `{expected}`.",
        "把 {file} 重命名为 `{expected}`。"
    )
}
