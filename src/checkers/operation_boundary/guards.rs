//! Whether guards exist, work, and stand behind what is written.

use crate::agents::prohibitions::Prohibition;
use crate::agents::{Agent, Backing, Defect, Guard, Tool, backing, guard_for};
use crate::checkers::prelude::*;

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
        check: missing,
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
        check: words_only,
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

fn missing(facts: &Facts) -> Outcome {
    note_what_is_unknown(facts);
    if !facts.has_guard() {
        let message = match facts
            .agents()
            .iter()
            .find_map(|agent| agent.opaque_hooks().next())
        {
            Some(_) => msg!(
                "no guard is committed, apart from a hook that could not be followed",
                "除了一个无法追踪的钩子，没有提交任何防护"
            ),
            None => msg!(
                "no guard is committed, so all hangs on each person's own settings",
                "没有提交任何防护，一切取决于各人自己的设置"
            ),
        };
        return Outcome::of([Problem::new(
            message,
            first_guard(facts.missing_guards().iter()),
        )]);
    }
    let for_one_tool = |agent: &Agent| {
        let tool = agent.tool.name;
        let its_own = facts
            .missing_guards()
            .iter()
            .filter(|guard| agent.tool.is_configured_by(&guard.file));
        let message = msg!(
            "no guard is committed for {tool}, which the settings list under `agents`",
            "设置的 `agents` 列出了 {tool}，但没有为它提交任何防护"
        );
        Problem::new(message, first_guard(its_own)).key(agent.tool.id)
    };
    let bare = facts
        .agents()
        .iter()
        .filter(|agent| agent.is_named && !agent.has_guard);
    Outcome::of(bare.map(for_one_tool)).among(facts.agents().len())
}

fn first_guard<'a>(mut guards: impl Iterator<Item = &'a Guard> + Clone) -> Text {
    let about_pushing = guards
        .clone()
        .find(|guard| guard.snippet().contains("push"));
    let Some(guard) = about_pushing.or_else(|| guards.next()) else {
        return msg!(
            "Commit a rule, hook or sandbox setting for what an agent must not do.",
            "为智能体不该做的事提交规则、钩子或沙箱设置。"
        );
    };
    let (file, snippet) = (&guard.file, guard.snippet());
    msg!(
        "Commit guards in {file}. `repo-audit fix --area boundary --write` adds rules like this one:\n{snippet}",
        "在 {file} 中提交防护。`repo-audit fix --area boundary --write` 会加上这条及同类规则：\n{snippet}"
    )
}

fn note_what_is_unknown(facts: &Facts) {
    for agent in facts.agents() {
        let tool = agent.tool.name;
        for hook in agent.opaque_hooks() {
            let line = hook.place.line.unwrap_or(1);
            facts.skip(
                &hook.place.path,
                msg!(
                    "the hook at line {line} could not be followed, so what it refuses is unknown",
                    "无法追踪第 {line} 行的钩子，不知道它会拒绝什么"
                ),
            );
        }
        if agent.has_guard && !agent.tool.is_confirmed() {
            facts.skip(&agent.file, msg!("unconfirmed: {tool}'s guards are judged by its documentation, and were never run against it", "未经确认：{tool} 的防护只依据其文档判断，未在该工具上实测"));
        }
    }
}

fn words_only(facts: &Facts) -> Outcome {
    let (mut problems, mut judged) = (Vec::new(), 0);
    for prohibition in facts.prohibitions() {
        let Some(action) = &prohibition.action else {
            continue;
        };
        match backing(action, facts.agents()) {
            Backing::Guarded => judged += 1,
            Backing::Lacking(tools) => {
                judged += 1;
                problems.push(unbacked(facts, prohibition, &tools));
            }
            Backing::Unknown => {
                let subject = &prohibition.subject;
                facts.skip(
                    &prohibition.place.path,
                    msg!(
                        "only running a hook would show whether it covers `{subject}`",
                        "只有运行钩子才能知道它是否覆盖 `{subject}`"
                    ),
                );
            }
        }
    }
    Outcome::of(problems).among(judged)
}

fn unbacked(facts: &Facts, prohibition: &Prohibition, tools: &[&'static Tool]) -> Problem {
    let Prohibition { place, subject, .. } = prohibition;
    let guards: Vec<Guard> = tools
        .iter()
        .filter_map(|tool| guard_for(facts.agents(), tool, prohibition))
        .collect();
    let fix = if guards.is_empty() {
        msg!(
            "Add a hook or a permission profile that refuses `{subject}`.",
            "添加一个拒绝 `{subject}` 的钩子或权限配置档。"
        )
    } else {
        let files = Text::list(guards.iter().map(|guard| Text::same(&guard.file)));
        let snippets = guards
            .iter()
            .map(Guard::snippet)
            .collect::<Vec<_>>()
            .join("\n");
        msg!(
            "Back {place} with a rule in {files}:\n{snippets}",
            "在 {files} 中为 {place} 加上规则：\n{snippets}",
            files = files
        )
    };
    let message = if tools.len() < facts.agents().len() {
        let tools = Text::list(tools.iter().map(|tool| Text::same(tool.name)));
        msg!(
            "for {tools}, no committed rule, hook or sandbox covers `{subject}`",
            "对 {tools} 而言，没有任何已提交的规则、钩子或沙箱覆盖 `{subject}`",
            tools = tools
        )
    } else {
        msg!(
            "no committed rule, hook or sandbox covers `{subject}`",
            "没有任何已提交的规则、钩子或沙箱覆盖 `{subject}`"
        )
    };
    // With no guard at all, `boundary/missing` has already taken the points.
    Problem {
        count: usize::from(facts.has_guard()),
        ..Problem::new(message, fix).at(place).key(subject)
    }
}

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
    let problem = |defect: &Defect, fix: Text| Problem {
        count: usize::from(!defect.is_aside),
        ..Problem::new(defect.what.clone(), fix)
            .at(&defect.place)
            .severity_if(!defect.is_certain, Warning)
    };
    let in_settings = facts
        .agents()
        .iter()
        .flat_map(|agent| &agent.defects)
        .chain(facts.missing_servers())
        .map(|defect| {
            let place = &defect.place;
            problem(
                defect,
                msg!("{place}: {fix}", "{place}：{fix}", fix = defect.fix),
            )
            .key(&defect.key)
        });
    let in_headers = facts
        .header_defects()
        .iter()
        .map(|defect| problem(defect, defect.fix.clone()));
    Outcome::of(in_settings.chain(in_headers))
}
