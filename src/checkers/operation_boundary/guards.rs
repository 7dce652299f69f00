//! Whether guards exist, work, and stand behind what is written.

use crate::agents::prohibitions::Prohibition;
use crate::agents::{Guard, tools_in_use, unguarded};
use crate::checkers::prelude::*;
use crate::model::Access;

const SETTINGS: &str = ".claude/settings.json";

pub const RULES: &[Rule] = &[
    Rule {
        id: "boundary/missing",
        severity: Warning,
        evidence: Read,
        weight: 90,
        title: Label::new("A guard is committed", "仓库提交了防护"),
        why: Label::new(
            "With nothing committed, what an agent may do hangs on each person's own settings, which no audit can see.",
            "仓库里什么都没提交，智能体能做什么就全看各人自己的设置，而那是审计看不到的。",
        ),
        bad: &[(
            SETTINGS,
            "{\"permissions\": {\"allow\": [\"Bash(make test)\"]}}",
        )],
        good: &[(
            SETTINGS,
            "{\"permissions\": {\"ask\": [\"Bash(git push *)\"]}}",
        )],
        check: |facts| {
            Outcome::when(!facts.has_guard(), || {
                let first = facts
                    .missing_guards()
                    .iter()
                    .find(|guard| guard.entry.contains("push"));
                let (file, snippet) = first.map_or((SETTINGS, String::new()), |guard| {
                    (guard.file, guard.snippet())
                });
                let fix = msg!(
                    "Commit guards in {file}. `repo-audit fix --area boundary --write` adds rules like this one:\n{snippet}",
                    "在 {file} 中提交防护。`repo-audit fix --area boundary --write` 会加上这条及同类规则：\n{snippet}"
                );
                Problem::new(
                    msg!(
                        "no guard is committed, so all hangs on each person's own settings",
                        "没有提交任何防护，一切取决于各人自己的设置"
                    ),
                    fix,
                )
            })
        },
    },
    Rule {
        id: "boundary/words-only",
        severity: Warning,
        evidence: Read,
        weight: 30,
        title: Label::new("Each prohibition has a guard", "每条禁令背后都有防护"),
        why: Label::new(
            "\"Never touch X\" is a request. Only the agent's runtime can refuse.",
            "“不要动 X”只是请求。只有智能体的运行时才能真正拒绝。",
        ),
        bad: &[
            ("AGENTS.md", "Never edit `data/prices.csv`.\n"),
            ("data/prices.csv", ""),
        ],
        good: &[(
            SETTINGS,
            "{\"permissions\": {\"deny\": [\"Edit(/data/**)\"]}}",
        )],
        check: |facts| {
            let problems = unguarded(facts.prohibitions(), facts.agents()).map(
                |(Prohibition { place, subject, .. }, action)| {
                    let guards: Vec<Guard> = tools_in_use(facts.agents())
                        .into_iter()
                        .filter_map(|tool| (tool.guard)(action, subject, Access::Deny))
                        .collect();
                    let fix = match guards.as_slice() {
                        [] => msg!(
                            "Add a hook or a permission profile that refuses `{subject}`.",
                            "添加一个拒绝 `{subject}` 的钩子或权限配置档。"
                        ),
                        _ => {
                            let (files, snippets) = (
                                Text::list(guards.iter().map(|guard| Text::same(guard.file))),
                                guards
                                    .iter()
                                    .map(Guard::snippet)
                                    .collect::<Vec<_>>()
                                    .join("\n"),
                            );
                            msg!(
                                "Back {place} with a rule in {files}:\n{snippets}",
                                "在 {files} 中为 {place} 加上规则：\n{snippets}",
                                files = files
                            )
                        }
                    };
                    let message = msg!(
                        "no committed rule, hook or sandbox covers `{subject}`",
                        "没有任何已提交的规则、钩子或沙箱覆盖 `{subject}`"
                    );
                    // With no guard at all, `boundary/missing` has already taken the points.
                    Problem {
                        count: usize::from(facts.has_guard()),
                        ..Problem::new(message, fix).at(place).key(subject)
                    }
                },
            );
            Outcome::of(problems).among(
                facts
                    .prohibitions()
                    .iter()
                    .filter(|prohibition| prohibition.action.is_some())
                    .count(),
            )
        },
    },
    Rule {
        id: "boundary/bypass",
        severity: Error,
        evidence: Read,
        weight: 100,
        title: Label::new("Approval or a sandbox stays on", "审批和沙箱至少留一个"),
        why: Label::new(
            "With both off, anything that the agent reads can make it run anything, as you.",
            "两个都关掉，智能体读到的任何内容都能让它以你的身份执行任何命令。",
        ),
        bad: &[(
            ".codex/config.toml",
            "approval_policy = \"never\"\nsandbox_mode = \"danger-full-access\"\n",
        )],
        good: &[(
            ".codex/config.toml",
            "approval_policy = \"never\"\nsandbox_mode = \"workspace-write\"\n",
        )],
        check: bypass,
    },
    Rule {
        id: "boundary/broken-guard",
        severity: Error,
        evidence: Read,
        weight: 30,
        title: Label::new("Each guard works", "每条防护都真的生效"),
        why: Label::new(
            "Tools accept many settings that do nothing, and a guard that does nothing is trusted all the same.",
            "很多不起作用的设置工具也照单全收，而无效的防护照样会被人信任。",
        ),
        bad: &[(
            SETTINGS,
            "{\"permissions\": {\"deny\": [\"Write(/data/**)\"]}}",
        )],
        good: &[(
            SETTINGS,
            "{\"permissions\": {\"deny\": [\"Edit(/data/**)\"]}}",
        )],
        check: broken_guards,
    },
];

fn bypass(facts: &Facts) -> Outcome {
    let in_settings = facts.agents().iter().filter_map(|agent| {
        let (bypass, tool) = (agent.bypass.as_ref()?, agent.tool.name);
        let (text, place) = (&bypass.setting.text, &bypass.setting.place);
        let message = match bypass.is_certain {
            true => msg!(
                "`{text}` leaves {tool} with neither approval nor a sandbox",
                "`{text}` 让 {tool} 既不审批也没有沙箱"
            ),
            false => msg!(
                "`{text}` switches off {tool}'s approvals, in versions that honour it",
                "在认可这项设置的版本里，`{text}` 会关掉 {tool} 的审批"
            ),
        };
        let fix = msg!(
            "Remove `{text}` at {place}, and allow only the commands that tasks need.",
            "删掉 {place} 的 `{text}`，只放行任务需要的命令。"
        );
        Some(
            Problem::new(message, fix)
                .at(place)
                .key(text)
                .severity_if(!bypass.is_certain, Warning),
        )
    });
    let in_scripts = facts.launches().iter().filter_map(|launch| {
        let (flag, program, place) = (launch.bypass?, launch.program, &launch.place);
        let message = msg!(
            "{program} is started with `{flag}`, which is safe only in a throwaway container",
            "{program} 带着 `{flag}` 启动，这只有在一次性容器里才安全"
        );
        let fix = msg!(
            "At {place}, drop `{flag}` and name the tools that the job needs.",
            "删掉 {place} 的 `{flag}`，改为列出任务需要的工具。"
        );
        Some(Problem {
            count: 0,
            ..Problem::new(message, fix).at(place).severity(Warning)
        })
    });
    Outcome::of(in_settings.chain(in_scripts))
}

fn broken_guards(facts: &Facts) -> Outcome {
    let defects = facts
        .agents()
        .iter()
        .flat_map(|agent| &agent.defects)
        .map(|defect| {
            let place = &defect.place;
            Problem::new(
                defect.what.clone(),
                msg!("{place}: {fix}", "{place}：{fix}", fix = defect.fix),
            )
            .at(place)
            .key(&defect.what.en)
            .severity_if(!defect.is_certain, Warning)
        });
    let in_headers = facts.header_defects().iter().map(|defect| {
        Problem::new(defect.what.clone(), defect.fix.clone())
            .at(&defect.place)
            .severity(Warning)
    });
    Outcome::of(defects.chain(in_headers))
}
