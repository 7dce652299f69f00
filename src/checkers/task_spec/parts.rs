//! Whether there is a task template or sheet, and which parts it lacks.

use super::examples::{MAKEFILE, SHEET};
use crate::checkers::prelude::*;
use crate::commands::Standing;
use crate::documents::sheets::{Part, Source, Task, judged};
use crate::drafts;
use crate::model::{Basis, Taken};
use crate::parse::text::clipped;

pub const RULES: &[Rule] = &[
    Rule {
        id: "task/missing",
        severity: Warning,
        evidence: Read,
        weight: 100,
        title: Label::new("Tasks have a template or a sheet", "任务有模板或任务单"),
        why: Label::new(
            "An agent given one loose sentence fills the gaps with guesses, and builds something else.",
            "只拿到一句话的智能体会靠猜来补全，做出别的东西。",
        ),
        bad: &[(".github/ISSUE_TEMPLATE/task.md", "")],
        good: &[(".github/ISSUE_TEMPLATE/task.md", "## Goal\n\n## Scope\n")],
        check: |facts| {
            Outcome::when(facts.sheets().is_empty(), || {
                let file = drafts::template_paths(facts).0;
                let command = facts.command_for(Job::Test).map_or(String::new(), |found| {
                    format!("`{}`", drafts::typed_in(&found, ""))
                });
                Problem::new(
                    msg!(
                        "there is no issue template or task sheet with content",
                        "没有任何有内容的 issue 模板或任务单"
                    ),
                    msg!(
                        "Create {file} so that every task gives these four (`repo-audit fix --area task --write` does it):\nGoal:\nScope (files that may change):\nNon-goals:\nAcceptance command: {command}",
                        "创建 {file}，让每个任务都写明这四项（`repo-audit fix --area task --write` 可代劳）：\n目标：\n范围（可以改的文件）：\n不做：\n验收命令：{command}"
                    ),
                )
            })
        },
    },
    Rule {
        id: "task/no-goal",
        severity: Warning,
        evidence: Read,
        weight: 25,
        title: Label::new("A task states its outcome", "任务写明了目标"),
        why: Label::new(
            "Without the outcome, nobody can tell a right result from a plausible one.",
            "没有目标，就分不清做对了还是看起来像对。",
        ),
        bad: &[(
            SHEET,
            "## Goal\n\nTBD\n\n## Scope\n\nOnly `src/search.py` may change.\n",
        )],
        good: &[(SHEET, "## Goal\n\nSpaces round a query are ignored.\n")],
        check: |facts| {
            lacking(
                facts,
                Part::Goal,
                Label::new("goal", "目标"),
                msg!("Goal: <what is true afterwards>", "目标：<完成后是什么样>"),
            )
        },
    },
    Rule {
        id: "task/no-scope",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("A task says what may change", "任务写明了范围"),
        why: Label::new(
            "With no scope, an agent refactors whatever it passes.",
            "没有范围，智能体会顺手改动路过的一切。",
        ),
        bad: &[(SHEET, "Goal: spaces round a query are ignored.\n")],
        good: &[(
            SHEET,
            "Goal: spaces round a query are ignored.\nScope: `src/search.py` and its tests.\n",
        )],
        check: |facts| {
            let mut outcome = lacking(
                facts,
                Part::Scope,
                Label::new("scope", "范围"),
                msg!(
                    "Scope: <the files or folders that may change>",
                    "范围：<可以改的文件或目录>"
                ),
            );
            outcome.problems.extend(absent_files(facts));
            outcome
        },
    },
    Rule {
        id: "task/no-non-goals",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("A task says what not to do", "任务写明了不做什么"),
        why: Label::new(
            "Agents add the next obvious feature unless they are told to stop.",
            "不喊停，智能体就会接着做下一个“显然需要”的功能。",
        ),
        bad: &[(SHEET, "Ignore spaces round a query.\n")],
        good: &[(SHEET, "Ignore spaces round a query. Do not add paging.\n")],
        check: |facts| {
            lacking(
                facts,
                Part::NonGoals,
                Label::new("non-goals", "不做的事"),
                msg!("Non-goals: <what to leave alone>", "不做：<哪些东西不要动>"),
            )
        },
    },
    Rule {
        id: "task/no-acceptance",
        severity: Warning,
        evidence: Read,
        weight: 40,
        title: Label::new(
            "A command decides when a task is done",
            "由命令判定任务是否完成",
        ),
        why: Label::new(
            "\"It works\" is the agent's opinion. An exit status is not.",
            "“能用了”只是智能体的说法，退出码才是事实。",
        ),
        bad: &[
            (
                SHEET,
                "Goal: spaces round a query are ignored.\nAcceptance: the tests pass.\n",
            ),
            MAKEFILE,
        ],
        good: &[(
            SHEET,
            "Goal: spaces round a query are ignored.\nAcceptance: `make test` passes.\n",
        )],
        check: |facts| {
            let command = facts.command_for(Job::Test).map_or(
                msg!(
                    "<a command that fails until it is done>",
                    "<完成之前会失败的命令>"
                ),
                |found| drafts::quoted(&found),
            );
            lacking(
                facts,
                Part::Acceptance,
                Label::new("acceptance command", "验收命令"),
                msg!(
                    "Acceptance: {command}",
                    "验收：{command}",
                    command = command
                ),
            )
        },
    },
    Rule {
        id: "task/no-edge-cases",
        severity: Note,
        evidence: Advice,
        weight: 5,
        title: Label::new(
            "A task covers empty, absent and invalid input",
            "任务说明了空值、缺失和非法输入",
        ),
        why: Label::new(
            "Where the sheet is silent, the agent decides, and its tests agree with it.",
            "任务单没说的地方由智能体自己定，它写的测试也会跟着它走。",
        ),
        bad: &[(
            SHEET,
            "Goal: search returns the names that hold the query.\n",
        )],
        good: &[(
            SHEET,
            "Goal: search returns the names that hold the query. An empty query finds nothing.\n",
        )],
        check: |facts| {
            lacking(
                facts,
                Part::EdgeCases,
                Label::new("edge behaviour", "边界行为"),
                msg!(
                    "Edge cases: <what happens on empty, absent or invalid input>",
                    "边界：<输入为空、缺失或非法时怎么办>"
                ),
            )
        },
    },
];

/// One problem for each file whose tasks lack a part.
fn lacking(facts: &Facts, part: Part, name: Label, line: Text) -> Outcome {
    let mut sources = judged(facts.sheets());
    sources.retain(|source| source.readable);
    let problem = |source: &&Source| {
        let without: Vec<&Task> = source
            .tasks
            .iter()
            .filter(|task| !task.has(part) && !is_excused(facts, task, part))
            .collect();
        let place = Place {
            path: source.path.clone(),
            line: without.first()?.line,
        };
        let problem = match (&source.tasks[..], without[0].taken(part).best()) {
            _ if source.is_template => not_asked(&source.path, name),
            ([_], Some(taken)) => in_doubt(taken, part, name, &line),
            _ => not_given(source, without.len(), name, &line),
        };
        let blocks =
            facts.trial.is_some() && without.iter().any(|task| is_surely_absent(task, part));
        Some(Problem {
            count: without.len(),
            ..problem.at(&place).key(name.en).severity_if(blocks, Error)
        })
    };
    Outcome::of(sources.iter().filter_map(problem))
        .among(sources.iter().map(|source| source.tasks.len()).sum())
}

/// A command that does not run is reported as such, not as absent.
fn is_excused(facts: &Facts, task: &Task, part: Part) -> bool {
    let mut commands = task.acceptance.iter();
    part == Part::Acceptance
        && facts.trial.is_some()
        && commands.any(|command| {
            matches!(command.standing, Standing::Unknown(_)) || command.checks_nothing()
        })
}

/// Nothing in the task could be the part. "Scope: everything" is no scope, while "Non-goals: none" may be the truth.
fn is_surely_absent(task: &Task, part: Part) -> bool {
    match task.taken(part).best() {
        None => Part::REQUIRED.contains(&part),
        Some(taken) => part == Part::Scope && taken.basis == Basis::Vague,
    }
}

fn not_asked(file: &str, name: Label) -> Problem {
    Problem::new(
        msg!(
            "the template asks for no {name}",
            "模板没有要求写{name}",
            name = name
        ),
        msg!(
            "Make {file} ask for the {name}, or add a task template with `repo-audit fix --area task --write`.",
            "让 {file} 要求填写{name}，或用 `repo-audit fix --area task --write` 添加一个任务模板。",
            name = name
        ),
    )
}

fn not_given(source: &Source, count: usize, name: Label, line: &Text) -> Problem {
    let file = &source.path;
    match source.tasks.len() {
        1 => Problem::new(
            msg!(
                "the sheet gives no {name}",
                "任务单没有写{name}",
                name = name
            ),
            msg!(
                "Add to {file}:\n{line}",
                "在 {file} 中加上：\n{line}",
                line = line
            ),
        ),
        all => Problem::new(
            msg!(
                "{count} of {all} tasks give no {name}",
                "{all} 个任务中有 {count} 个没有写{name}",
                name = name
            ),
            msg!(
                "Add to each task in {file}:\n{line}",
                "在 {file} 的每个任务中加上：\n{line}",
                line = line
            ),
        ),
    }
}

fn in_doubt(taken: &Taken, part: Part, name: Label, line: &Text) -> Problem {
    let (quote, number) = (clipped(&taken.text, 60), taken.line);
    match taken.basis {
        Basis::Vague => Problem::new(
            msg!(
                "\"{quote}\" (line {number}) settles nothing about the {name}",
                "“{quote}”（第 {number} 行）没有说清{name}",
                name = name
            ),
            msg!(
                "Write in its place:\n{line}",
                "改写成：\n{line}",
                line = line
            ),
        ),
        Basis::UnknownCommand => Problem::new(
            msg!(
                "cannot tell whether the command in \"{quote}\" (line {number}) runs here",
                "无法确定“{quote}”（第 {number} 行）里的命令能否在这里执行"
            ),
            msg!(
                "Name a command that this repository defines:\n{line}",
                "改用本仓库定义的命令：\n{line}",
                line = line
            ),
        ),
        _ => Problem::new(
            msg!(
                "unsure whether \"{quote}\" (line {number}) gives the {name}",
                "无法确定“{quote}”（第 {number} 行）写的是不是{name}",
                name = name
            ),
            msg!(
                "If it does, put \"{label}:\" before it. If not, add:\n{line}",
                "如果是，在它前面写上“{label}：”；如果不是，加上：\n{line}",
                label = part.label(),
                line = line
            ),
        ),
    }
}

/// Files that a current sheet's scope calls existing, and that are not there.
fn absent_files(facts: &Facts) -> Vec<Problem> {
    let mut problems = Vec::new();
    for source in judged(facts.sheets())
        .into_iter()
        .filter(|source| !source.is_done)
    {
        for (file, line) in source.tasks.iter().flat_map(|task| &task.absent_files) {
            let problem = Problem::new(
                msg!(
                    "the scope speaks of `{file}` as existing, and there is no such file",
                    "范围把 `{file}` 当作现有文件，但它并不存在"
                ),
                msg!(
                    "Correct the path, or say that the file is new.",
                    "改正路径，或写明这是新文件。"
                ),
            );
            problems.push(Problem {
                count: 0,
                ..problem.at(&Place::line(&source.path, *line)).key(file)
            });
        }
    }
    problems
}
