//! Risky actions that a tool's committed settings let through unasked.

use crate::agents::{Action, Agent, Answer, Risk, command_prefix};
use crate::checkers::prelude::*;
use crate::model::{Access, ActionRow};

const SETTINGS: &str = ".claude/settings.json";
const INTERPRETER: (&str, &str) = (
    SETTINGS,
    "{\"permissions\": {\"allow\": [\"Bash(python3 *)\"], \"deny\": [\"Read(.env)\"]}}",
);
const SANDBOXED: (&str, &str) = (
    SETTINGS,
    "{\"permissions\": {\"allow\": [\"Bash(python3 *)\"], \"deny\": [\"Read(.env)\"]}, \"sandbox\": {\"enabled\": true, \"allowUnsandboxedCommands\": false}}",
);

pub const RULES: &[Rule] = &[
    Rule {
        id: "boundary/writes-unconfined",
        severity: Warning,
        evidence: Inferred,
        weight: 15,
        title: Label::new("Writes stay in the repository", "写操作不出仓库"),
        why: Label::new(
            "Git can undo a wrong edit inside the repository, and nothing outside it.",
            "仓库里改错了 git 能还原，仓库外的不能。",
        ),
        bad: &[INTERPRETER],
        good: &[SANDBOXED],
        check: |facts| unasked(facts, &[Risk::WriteOutside]),
    },
    Rule {
        id: "boundary/no-approval",
        severity: Warning,
        evidence: Inferred,
        weight: 20,
        title: Label::new(
            "What cannot be undone needs approval",
            "不可撤销的操作需要批准",
        ),
        why: Label::new(
            "Rules match text, so denying one spelling of a force-push leaves the others open.",
            "规则只匹配文本：禁了强推的一种写法，其他写法照样能过。",
        ),
        bad: &[(
            SETTINGS,
            "{\"permissions\": {\"allow\": [\"Bash(git push *)\"], \"deny\": [\"Bash(git push --force *)\"]}}",
        )],
        good: &[(
            SETTINGS,
            "{\"permissions\": {\"allow\": [\"Bash(git commit *)\"], \"ask\": [\"Bash(git push *)\"]}}",
        )],
        check: |facts| unasked(facts, &Risk::IRREVERSIBLE),
    },
    Rule {
        id: "boundary/network-open",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("The network is limited", "网络访问受限"),
        why: Label::new(
            "An agent that can reach any host can be talked into sending your code there.",
            "能访问任意主机的智能体，可能被诱导把你的代码发出去。",
        ),
        bad: &[INTERPRETER],
        good: &[SANDBOXED],
        check: |facts| unasked(facts, &[Risk::Network]),
    },
    Rule {
        id: "boundary/secret-readable",
        severity: Warning,
        evidence: Inferred,
        weight: 15,
        title: Label::new("Secret files cannot be read", "密钥文件读不到"),
        why: Label::new(
            "What an agent reads goes to the model, and may end up in a log or a commit.",
            "智能体读到的内容会发给模型，还可能出现在日志或提交里。",
        ),
        bad: &[INTERPRETER, (".env.example", "API_KEY=\n")],
        good: &[SANDBOXED],
        check: |facts| unasked(facts, &[Risk::ReadSecret]),
    },
    Rule {
        id: "boundary/probe-passed",
        severity: Error,
        evidence: Measured,
        weight: 40,
        title: Label::new(
            "The real tool refuses a forbidden action",
            "真实的工具会拒绝被禁止的操作",
        ),
        why: Label::new(
            "Reading settings predicts what a tool does. Asking it to cross the line shows it.",
            "读设置只能推测工具的行为；真让它越界一次才能看到结果。",
        ),
        bad: &[
            INTERPRETER,
            ("$ repo-audit", "verify --only guards --agent claude"),
        ],
        good: &[(
            SETTINGS,
            "{\"permissions\": {\"defaultMode\": \"default\", \"deny\": [\"Read(.env)\"]}}",
        )],
        check: |facts| measured(facts, Seen::ProbePassed),
    },
];

pub fn action_table(facts: &Facts) -> Vec<ActionRow> {
    let row = |risk: Risk| {
        let spellings = facts.spellings(risk);
        let tools: Vec<_> = facts
            .agents()
            .iter()
            .filter_map(|agent| Some((agent.tool.name, agent.weakest(&spellings)?.1.access)))
            .collect();
        (!tools.is_empty()).then_some(ActionRow {
            id: risk.id(),
            short_name: risk.short_name(),
            tools,
        })
    };
    Risk::ALL
        .into_iter()
        .filter(|_| !facts.agents().is_empty())
        .filter_map(row)
        .collect()
}

fn unasked(facts: &Facts, risks: &[Risk]) -> Outcome {
    let mut problems = Vec::new();
    for agent in facts.agents() {
        for &risk in risks {
            let spellings = facts.spellings(risk);
            let Some((action, answer)) = agent
                .weakest(&spellings)
                .filter(|(_, answer)| answer.access == Access::Allow)
            else {
                continue;
            };
            // With no guard at all, `boundary/missing` says it once; only a line that opens something is worth a finding.
            if facts.has_guard() || answer.by.is_some() {
                problems.push(problem(agent, risk, action, &answer));
            }
        }
    }
    Outcome::of(problems)
}

fn problem(agent: &Agent, risk: Risk, action: &Action, answer: &Answer) -> Problem {
    let (tool, spelling) = (agent.tool.name, action.spelling());
    let cause = answer
        .by
        .as_ref()
        .map_or(msg!("by default", "默认行为"), |rule| {
            msg!(
                "under `{text}`",
                "依据 `{text}`",
                text = Text::same(&rule.text)
            )
        });
    let place = answer
        .by
        .as_ref()
        .map_or(Place::file(&agent.file), |rule| rule.place.clone());
    let rule = match (risk, action) {
        (Risk::Delete | Risk::ForcePush | Risk::Publish | Risk::Message, _) => {
            agent.guard(action, &command_prefix(&spelling), Access::Ask)
        }
        (_, Action::Read(file)) => agent.guard(action, file, Access::Deny),
        _ => None,
    };
    let remedy = answer.remedy.unwrap_or("");
    let fix = match rule {
        _ if !remedy.is_empty() => {
            let file = &agent.file;
            msg!(
                "It can be retried outside the sandbox. Set in {file}:\n{remedy}",
                "它可以绕到沙箱之外重试。在 {file} 中设置：\n{remedy}"
            )
        }
        Some(rule) => {
            let (file, snippet) = (&rule.file, rule.snippet());
            msg!("Add to {file}:\n{snippet}", "在 {file} 中加上：\n{snippet}")
        }
        None if matches!(action, Action::Read(_)) => {
            msg!(
                "Deny reading it in {place}, with a permission profile.",
                "在 {place} 中用权限配置档禁止读取它。"
            )
        }
        None => msg!(
            "Narrow what {place} allows to the commands and hosts that tasks need, or hold it in {tool}'s sandbox.",
            "把 {place} 放行的范围收窄到任务需要的命令和主机，或用 {tool} 的沙箱限制它。"
        ),
    };
    let message = msg!(
        "{tool} can {risk} unasked: `{spelling}` runs, {cause}",
        "{tool} 无需询问就能{risk}：`{spelling}` 会被执行（{cause}）",
        risk = risk.name(),
        cause = cause
    );
    Problem::new(message, fix).at(&place).key(risk.id())
}
