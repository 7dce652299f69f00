//! Task spec: does a task say what to build, where, what not to do, and how "done" is decided?

use super::prelude::*;
use crate::facts::commands::Standing;
use crate::facts::document::skip_for_language;
use crate::facts::drafts;
use crate::facts::sheets::{Part, Source, Task, judged};
use crate::parse::path;

pub const CHECKER: Checker = Checker { area: Area::Task, topics: &[RULES], state };

const SHEET: &str = "tasks/trim.md";
const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\tpytest\n");

const RULES: &[Rule] = &[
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
                let command = facts
                    .command_for(Job::Test)
                    .map_or(String::new(), |found| format!("`{}`", drafts::typed_in(&found, "")));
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
        bad: &[(SHEET, "## Goal\n\nTBD\n\n## Scope\n\nOnly `src/search.py` may change.\n")],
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
        good: &[(SHEET, "Goal: spaces round a query are ignored.\nScope: `src/search.py` and its tests.\n")],
        check: |facts| {
            lacking(
                facts,
                Part::Scope,
                Label::new("scope", "范围"),
                msg!("Scope: <the files or folders that may change>", "范围：<可以改的文件或目录>"),
            )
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
        title: Label::new("A command decides when a task is done", "由命令判定任务是否完成"),
        why: Label::new(
            "\"It works\" is the agent's opinion. An exit status is not.",
            "“能用了”只是智能体的说法，退出码才是事实。",
        ),
        bad: &[(SHEET, "Goal: spaces round a query are ignored.\nAcceptance: the tests pass.\n"), MAKEFILE],
        good: &[(SHEET, "Goal: spaces round a query are ignored.\nAcceptance: `make test` passes.\n")],
        check: |facts| {
            let command = facts
                .command_for(Job::Test)
                .map_or(msg!("<a command that fails until it is done>", "<完成之前会失败的命令>"), |found| {
                    drafts::quoted(&found)
                });
            lacking(
                facts,
                Part::Acceptance,
                Label::new("acceptance command", "验收命令"),
                msg!("Acceptance: {command}", "验收：{command}", command = command),
            )
        },
    },
    Rule {
        id: "task/acceptance-not-runnable",
        severity: Error,
        evidence: Read,
        weight: 20,
        title: Label::new("The acceptance command exists and can fail", "验收命令真实存在且能失败"),
        why: Label::new(
            "An agent that cannot run the check invents another, or declares success.",
            "跑不了验收命令，智能体就会另编一条，或直接宣布完成。",
        ),
        bad: &[(SHEET, "Goal: spaces round a query are ignored.\nAcceptance: `make test-trim`\n"), MAKEFILE],
        good: &[(SHEET, "Goal: spaces round a query are ignored.\nAcceptance: `pytest tests/test_trim.py`\n")],
        check: not_runnable,
    },
    Rule {
        id: "task/no-edge-cases",
        severity: Note,
        evidence: Advice,
        weight: 5,
        title: Label::new("A task covers empty, absent and invalid input", "任务说明了空值、缺失和非法输入"),
        why: Label::new(
            "Where the sheet is silent, the agent decides, and its tests agree with it.",
            "任务单没说的地方由智能体自己定，它写的测试也会跟着它走。",
        ),
        bad: &[(SHEET, "Goal: search returns the names that hold the query.\n")],
        good: &[(SHEET, "Goal: search returns the names that hold the query. An empty query finds nothing.\n")],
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
    let sources: Vec<&Source> = judged(facts.sheets()).into_iter().filter(|source| source.readable).collect();
    let problem = |source: &&Source| {
        // A command that does not run is reported as such, not as absent.
        let is_excused = |task: &Task| {
            part == Part::Acceptance
                && facts.trial.is_some()
                && task
                    .acceptance
                    .iter()
                    .any(|command| matches!(command.standing, Standing::Unknown(_)) || command.checks_nothing())
        };
        let without: Vec<_> = source.tasks.iter().filter(|task| !task.has(part) && !is_excused(task)).collect();
        let (file, count, all) = (&source.path, without.len(), source.tasks.len());
        let message = match all {
            _ if source.is_template => msg!("the template asks for no {name}", "模板没有要求写{name}", name = name),
            1 => msg!("the sheet gives no {name}", "任务单没有写{name}", name = name),
            _ => msg!("{count} of {all} tasks give no {name}", "{all} 个任务中有 {count} 个没有写{name}", name = name),
        };
        let fix = match source.is_template {
            true => msg!(
                "Make {file} ask for the {name}, or add a task template with `repo-audit fix --area task --write`.",
                "让 {file} 要求填写{name}，或用 `repo-audit fix --area task --write` 添加一个任务模板。",
                name = name
            ),
            false if all > 1 => {
                msg!("Add to each task in {file}:\n{line}", "在 {file} 的每个任务中加上：\n{line}", line = line)
            }
            false => msg!("Add to {file}:\n{line}", "在 {file} 中加上：\n{line}", line = line),
        };
        let place = Place { path: file.clone(), line: without.first()?.line };
        let is_on_trial = facts.trial.is_some() && part != Part::EdgeCases;
        Some(Problem { count, ..Problem::new(message, fix).at(&place).key(name.en).severity_if(is_on_trial, Error) })
    };
    Outcome::of(sources.iter().filter_map(problem)).among(sources.iter().map(|source| source.tasks.len()).sum())
}

fn not_runnable(facts: &Facts) -> Outcome {
    let current = facts.sheets().iter().filter(|source| !source.is_template && !source.is_done);
    let problems = current
        .flat_map(|source| &source.tasks)
        .flat_map(|task| task.acceptance.iter().map(move |command| (task, command)))
        .filter_map(|(task, command)| {
            let text = &command.text;
            let message = match &command.standing {
                Standing::Unknown(missing) => super::execution_entry::why_unknown(text, missing),
                _ if command.checks_nothing() && !task.has(Part::Acceptance) => {
                    msg!("`{text}` succeeds whatever the code does", "无论代码对错，`{text}` 都会成功")
                }
                _ => return None,
            };
            let fix = match facts.command_for(Job::Test).filter(|found| found.command != *text) {
                Some(found) => msg!(
                    "Name a command that exists and can fail, such as {command}.",
                    "改用真实存在且能失败的命令，如 {command}。",
                    command = drafts::quoted(&found)
                ),
                None => msg!("Name a command that exists and can fail.", "改用真实存在且能失败的命令。"),
            };
            // A plan for work not yet begun may rightly name commands that the work will bring.
            let is_ahead = facts.trial.is_none()
                && matches!(&command.standing, Standing::Unknown(missing) if missing.manifest.is_none());
            Some(Problem::new(message, fix).at(&command.place).key(text).severity_if(is_ahead, Warning))
        });
    Outcome::of(problems)
}

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    let sources = judged(facts.sheets());
    let Some(first) = sources.first() else {
        return (State::Missing, msg!("no issue template or task sheet", "没有 issue 模板或任务单"));
    };
    for source in sources.iter().filter(|source| !source.readable) {
        skip_for_language(facts.repo, &source.path);
    }
    let tasks: Vec<_> = sources.iter().flat_map(|source| &source.tasks).collect();
    let (all, accepted) = (tasks.len(), tasks.iter().filter(|task| task.has(Part::Acceptance)).count());
    let file = path::below(&first.path, &facts.repo.scope).unwrap_or(&first.path);
    match (accepted, first.is_template, sources.len()) {
        (0, ..) if sources.iter().all(|source| !source.readable) => {
            (State::NotApplicable, msg!("its language cannot be judged", "无法判断这种语言"))
        }
        (0, true, _) => {
            (State::WordsOnly, msg!("no template asks for an acceptance command", "没有模板要求写验收命令"))
        }
        (0, false, 1) => (State::WordsOnly, msg!("{file} gives no acceptance command", "{file} 没有给出验收命令")),
        (0, false, _) => (State::WordsOnly, msg!("no sheet gives an acceptance command", "没有任务单给出验收命令")),
        (_, true, _) if fired.has("task/no-scope") || fired.has("task/no-non-goals") => {
            (State::InPlace, msg!("a template asks for a command, not for limits", "模板要求验收命令，但没问范围"))
        }
        (_, true, _) => (State::InPlace, msg!("a template asks for an acceptance command", "模板要求写出验收命令")),
        _ => (
            State::InPlace,
            msg!("{accepted} of {all} tasks have an acceptance command", "{all} 个任务中 {accepted} 个有验收命令"),
        ),
    }
}
