//! Agents that run with nobody watching: from CI and scripts, or in the repository's own loop.

use crate::checkers::prelude::*;
use crate::clues::{ClueKind, LoopGap};

const WORKFLOW: &str = ".github/workflows/agent.yml";

pub const RULES: &[Rule] = &[
    Rule {
        id: "boundary/no-limits",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("Unattended agents have caps", "无人值守的智能体有上限"),
        why: Label::new(
            "An agent that is stuck keeps trying, and bills you until something stops it.",
            "卡住的智能体会不停地试，直到被叫停之前一直在花钱。",
        ),
        bad: &[(
            WORKFLOW,
            "on: issues\njobs:\n  fix:\n    steps:\n      - run: claude -p 'Fix the issue'\n",
        )],
        good: &[(
            WORKFLOW,
            "on: issues\njobs:\n  fix:\n    timeout-minutes: 20\n    steps:\n      - run: claude -p 'Fix the issue' --max-turns 30\n",
        )],
        check: |facts| {
            Outcome::of(facts.launches().iter().filter_map(|launch| {
                let time = (!launch.has_time_cap).then_some((
                    Label::new("time", "时间"),
                    if launch.is_in_ci {
                        "timeout-minutes: 30"
                    } else {
                        "timeout 30m"
                    }
                    .to_owned(),
                ));
                let turns = launch.unused_cap.map(|flag| {
                    (
                        Label::new("turns or cost", "轮数或费用"),
                        format!("{flag} 30"),
                    )
                });
                let (absent, additions): (Vec<Label>, Vec<String>) =
                    time.into_iter().chain(turns).unzip();
                let (program, place, additions) = (
                    launch.program,
                    &launch.place,
                    Text::list(additions.iter().map(|text| Text::same(format!("`{text}`")))),
                );
                let message = msg!(
                    "{program} is started with no cap on {absent}",
                    "{program} 启动时没有限制{absent}",
                    absent = Text::list(absent.iter().copied())
                );
                (!absent.is_empty()).then(|| {
                    Problem::new(
                        message,
                        msg!(
                            "At {place}, add {additions}.",
                            "在 {place} 加上 {additions}。",
                            additions = additions
                        ),
                    )
                    .at(place)
                })
            }))
        },
    },
    Rule {
        id: "boundary/unguarded-loop",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new(
            "The repository's own agent loop has limits",
            "仓库自带的智能体循环有约束",
        ),
        why: Label::new(
            "A home-made loop has none of a tool's built-in caps, error handling or path checks.",
            "自己写的循环没有现成工具自带的上限、错误处理和路径检查。",
        ),
        bad: &[(
            "agent.py",
            "while True:\n    reply = client.chat.completions.create(messages=history)\n    history += [run(call) for call in reply.tool_calls]\n",
        )],
        good: &[(
            "agent.py",
            "while turn < MAX_TURNS:\n    reply = client.chat.completions.create(messages=history)\n    try:\n        history += [run(call) for call in reply.tool_calls]\n    except Exception as error:\n        history.append(str(error))\n",
        )],
        check: |facts| {
            Outcome::of(facts.sweep().clues.iter().filter_map(|clue| {
                let (ClueKind::AgentLoop(gaps), place) = (&clue.kind, &clue.place) else {
                    return None;
                };
                let (lacks, mends): (Vec<Label>, Vec<Label>) = gaps
                    .iter()
                    .map(|gap| match gap {
                        LoopGap::NoTurnCap => (
                            Label::new("has no turn cap", "没有轮数上限"),
                            Label::new("stop after a fixed number of turns", "限定最大轮数"),
                        ),
                        LoopGap::ToolErrorsCrash => (
                            Label::new("crashes on a tool's error", "工具出错就会崩溃"),
                            Label::new(
                                "hand a tool's error back to the model",
                                "把工具的错误交还给模型",
                            ),
                        ),
                        LoopGap::UncheckedWrites => (
                            Label::new("writes to unchecked paths", "写入的路径未经检查"),
                            Label::new(
                                "refuse paths outside the work folder",
                                "拒绝工作目录之外的路径",
                            ),
                        ),
                    })
                    .unzip();
                let message = msg!(
                    "this agent loop {lacks}",
                    "这个智能体循环{lacks}",
                    lacks = Text::list(lacks)
                );
                Some(
                    Problem::new(
                        message,
                        msg!(
                            "At {place}, {mends}.",
                            "在 {place}：{mends}。",
                            mends = Text::list(mends)
                        ),
                    )
                    .at(place),
                )
            }))
        },
    },
];
