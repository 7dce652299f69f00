//! Copilot, as a CLI and in the cloud.

mod cli;
mod settings;

use serde_json::json;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{
    Instructions, Loader, Needs, Skills, Subagents, WhyUnread,
};
use crate::agents::context::file::Purpose;
use crate::agents::guard::{Entry, Guard, literal_regex, path_regex};
use crate::agents::hooks::end_of_turn::{COMMAND, EndOfTurn, SECONDS};
use crate::agents::hooks::protocol::{
    Matching, Moment, Protocol, Reason, Refusal, ToolNames, Unexecutable,
};
use crate::agents::tool::Tool;
use crate::model::{Access, Label};
use crate::prose::document::Document;

pub static TOOL: Tool = Tool {
    id: "copilot",
    name: "Copilot",
    instructions: Instructions {
        places: &[
            (".github/copilot-instructions.md", Purpose::Main),
            (".github/instructions/**/*.instructions.md", Purpose::Rule),
            (".github/skills/**/SKILL.md", Purpose::Skill),
            (".github/agents/*.md", Purpose::Subagent),
        ],
        misplaced: &[
            (
                ".github/{copilot_instructions,copilot-instruction,Copilot-Instructions}.md",
                "copilot-instructions.md",
            ),
            (".github/instructions/*.md", "{stem}.instructions.md"),
        ],
        headers: &[(".github/agents/", Needs::All(&["description"]))],
        loader: Some(Loader {
            used_if: &[".github/copilot-instructions.md", ".github/instructions"],
            names: &[
                ".github/copilot-instructions.md",
                "AGENTS.md",
                "CLAUDE.md",
                "GEMINI.md",
            ],
            rules: &[
                (".github/instructions", applies_everywhere),
                (".claude/rules", |rule| rule.header("paths").is_none()),
            ],
            import_hops: 8,
            ignores_imports_of: &["GEMINI.md"],
            drops_copies: true,
            ..Loader::PLAIN
        }),
        skills: Some(Skills {
            folders: &[".github/skills", ".agents/skills", ".claude/skills"],
            finds_nested: true,
            drops: dropped_skill,
        }),
        subagents: Subagents::in_markdown(".github/agents/", "tools: [read, search]"),
        ..Instructions::NONE
    },
    settings: ".github/hooks/guards.json",
    configuration: &[".github/{hooks,copilot}/**"],
    read: settings::read,
    hooks: &[HOOKS, CLAUDE_STYLE_HOOKS],
    end_of_turn: Some(END_OF_TURN),
    mcp_servers: &[(".github/mcp.json", "mcpServers")],
    guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: None,
    probe: Some(cli::PROBE),
};

const END_OF_TURN: EndOfTurn = EndOfTurn {
    used_if: &[
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/copilot",
        ".github/hooks",
    ],
    file: ".github/hooks/repo-audit.json",
    keys: &["hooks", "agentStop"],
    entry: || json!({"type": "command", "bash": COMMAND, "powershell": "repo-audit hook stop", "timeoutSec": SECONDS}),
    version: Some(1),
    also_runs: &[
        (".github/hooks/*.json", "agentStop"),
        (".github/hooks/*.json", "Stop"),
        (settings::SETTINGS, "agentStop"),
        (settings::SETTINGS, "Stop"),
        (settings::CLAUDE_SETTINGS, "Stop"),
    ],
    is_switched_off: |repo| {
        repo.data(settings::SETTINGS).unwrap_or_default()["disableAllHooks"].is_true()
    },
    caution: Some(Label::new(
        "That holds for its CLI. In the cloud it needs the hook under .github/hooks, and repo-audit in its set-up steps.",
        "这适用于它的 CLI。在云端，钩子必须放在 .github/hooks 下，并且要在准备步骤里安装 repo-audit。",
    )),
    skill_folder: ".agents/skills",
};

const HOOKS: Protocol = Protocol {
    events: &[
        ("preToolUse", Moment::BeforeTool),
        ("postToolUse", Moment::AfterTool),
        ("agentStop", Moment::EndOfTurn),
        ("subagentStop", Moment::EndOfTurn),
        ("sessionStart", Moment::Other),
        ("sessionEnd", Moment::Other),
        ("userPromptSubmitted", Moment::Other),
        ("errorOccurred", Moment::Other),
        ("permissionRequest", Moment::Other),
        ("preCompact", Moment::Other),
        ("notification", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["bash", "powershell"],
        read: &["view"],
        write: &["create", "edit", "apply_patch"],
        fetch: &["web_fetch"],
    },
    matching: Matching::WholeRegex,
    takes_bare_handlers: true,
    handler_types: &["command", "http", "prompt"],
    command_keys: &["bash", "command", "powershell"],
    timeout_is_in_milliseconds: false,
    refusals: &[Refusal::Exit1, Refusal::Exit2, Refusal::TopLevel],
    exit_2_reason: Reason::Optional,
    sample_refusal: r#"{"permissionDecision": "deny", "permissionDecisionReason": "…"}"#,
    unexecutable: Unexecutable::RunsAnyway,
    caps_rounds: true,
};

/// Under Claude Code's event names it also takes that tool's names and answers.
const CLAUDE_STYLE_HOOKS: Protocol = Protocol {
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("PostToolUse", Moment::AfterTool),
        ("Stop", Moment::EndOfTurn),
        ("SubagentStop", Moment::EndOfTurn),
        ("SessionStart", Moment::Other),
        ("SessionEnd", Moment::Other),
        ("PermissionRequest", Moment::Other),
        ("PreCompact", Moment::Other),
        ("Notification", Moment::Other),
        ("ErrorOccurred", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["Bash", "bash"],
        read: &["Read", "view"],
        write: &["Edit", "Write", "create", "edit"],
        fetch: &["WebFetch"],
    },
    refusals: &[
        Refusal::Exit1,
        Refusal::Exit2,
        Refusal::TopLevel,
        Refusal::NestedDeny,
        Refusal::NestedAsk,
        Refusal::NestedUnnamed,
    ],
    ..HOOKS
};

/// A repository has no permission rules for the CLI or the cloud, so each guard is a hook that searches the call's JSON.
fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    if subject.contains(['\'', '"', '\\']) {
        return None;
    }
    // In the cloud the arguments are a string within the JSON, so their quotes are escaped.
    let file = || {
        format!(
            r#"(path\\?":\\?"|File: )([^"]*/)?{}["\\]"#,
            path_regex(subject)
        )
    };
    let (tools, pattern) = match action {
        Action::Shell(..) => (
            "bash",
            format!(
                r#"command\\?":\\?"(([^"]|\\")*([ ;&|(/]|\\n))?{}[ ;&|)"\\]"#,
                literal_regex(subject)
            ),
        ),
        Action::Read(_) => ("view", file()),
        Action::Write(_) => ("create|edit|apply_patch", file()),
        Action::Fetch(_) => return None,
    };
    let decision = if access == Access::Deny {
        "deny"
    } else {
        "ask"
    };
    let answer = json!({"permissionDecision": decision, "permissionDecisionReason": format!("This repository guards {subject}")});
    let hook = json!({"type": "command", "matcher": tools, "bash": format!("if grep -qE '{pattern}'; then echo '{answer}'; fi")});
    let version = Guard::new(TOOL.settings, &[], Entry::Fallback("version", json!(1)));
    Some(Guard::item(TOOL.settings, &["hooks", "preToolUse"], hook).needing([version]))
}

fn applies_everywhere(rule: &Document) -> bool {
    rule.header("applyTo")
        .is_none_or(|globs| matches!(globs.as_str(), "**" | "**/*"))
}

/// Unlike the other tools, it reads the header as strict YAML and holds it to the format's limits.
fn dropped_skill(skill: &Document) -> Option<WhyUnread> {
    const MAX_DESCRIPTION: usize = 1024;
    let Some(header) = &skill.markdown.front_matter else {
        return Some(WhyUnread::HeaderLacks {
            keys: "name, description".to_owned(),
        });
    };
    let written = header
        .lines()
        .find_map(|line| line.strip_prefix("description:"))?
        .trim();
    let is_plain = !written.starts_with(['"', '\'', '>', '|', '[', '{']);
    if is_plain && written.contains(": ") {
        return Some(WhyUnread::UnquotedColon);
    }
    let length = skill
        .header("description")?
        .trim_start_matches(['>', '|', '-', ' '])
        .chars()
        .count();
    (length > MAX_DESCRIPTION).then_some(WhyUnread::DescriptionTooLong {
        most: MAX_DESCRIPTION,
    })
}
