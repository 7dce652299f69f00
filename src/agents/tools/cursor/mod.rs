//! Cursor.

mod settings;

use serde_json::json;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{Instructions, Loader, Needs, Skills, Subagents};
use crate::agents::context::file::Purpose;
use crate::agents::guard::Guard;
use crate::agents::headless::CommandLine;
use crate::agents::hooks::end_of_turn::{COMMAND, EndOfTurn, SECONDS};
use crate::agents::hooks::protocol::{
    Matching, Moment, Protocol, Reason, Refusal, ToolNames, Unexecutable,
};
use crate::agents::tool::Tool;
use crate::model::{Access, Label};

pub static TOOL: Tool = Tool {
    id: "cursor",
    name: "Cursor",
    instructions: Instructions {
        main_names: &["AGENTS.md", ".cursorrules"],
        places: &[
            (".cursor/rules/**/*.mdc", Purpose::Rule),
            (".cursor/skills/**/SKILL.md", Purpose::Skill),
            (".cursor/agents/**/*.md", Purpose::Subagent),
        ],
        misplaced: &[(".cursor/rules/**/*.md", "{stem}.mdc")],
        headers: &[(
            ".cursor/rules/",
            Needs::OneOf(&["alwaysApply", "globs", "description"]),
        )],
        loader: Some(Loader {
            used_if: &[".cursor", ".cursorrules"],
            names: &["AGENTS.md", ".cursorrules"],
            rules: &[(".cursor/rules", |rule| {
                rule.header("alwaysApply").as_deref() == Some("true")
            })],
            ..Loader::PLAIN
        }),
        skills: Some(Skills {
            folders: &[
                ".cursor/skills",
                ".agents/skills",
                ".claude/skills",
                ".codex/skills",
            ],
            finds_nested: true,
            drops: |_| None,
        }),
        subagents: Subagents::in_markdown(".cursor/agents/", "readonly: true"),
        ..Instructions::NONE
    },
    settings: ".cursor/cli.json",
    configuration: &["**/.cursor/**", "**/.cursorignore"],
    read: settings::read,
    hooks: &[HOOKS],
    end_of_turn: Some(END_OF_TURN),
    mcp_servers: &[(".cursor/mcp.json", "mcpServers")],
    guard,
    command_line: Some(COMMAND_LINE),
    ..Tool::BLANK
};

const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["cursor-agent"],
    headless: &["-p", "--print"],
    action: Some("cursor/agent-action"),
    caps: &[],
    bypasses: &["--force", "--yolo"],
};

const END_OF_TURN: EndOfTurn = EndOfTurn {
    used_if: &[".cursor", ".cursorrules"],
    file: ".cursor/hooks.json",
    keys: &["hooks", "stop"],
    entry: || json!({"command": COMMAND, "timeout": SECONDS}),
    version: Some(1),
    also_runs: &[(".claude/settings.json", "Stop")],
    is_switched_off: |_| false,
    caution: Some(Label::new(
        "Unconfirmed: this follows Cursor's documentation, and was never run against it. It reads .claude/ only while third-party configuration is on in its settings.",
        "未经确认：这依据 Cursor 的文档编写，未经实测。只有在设置里启用第三方配置时，它才会读取 .claude/。",
    )),
    skill_folder: ".agents/skills",
};

const HOOKS: Protocol = Protocol {
    events: &[
        ("preToolUse", Moment::BeforeTool),
        ("beforeShellExecution", Moment::BeforeShell),
        ("beforeReadFile", Moment::BeforeRead),
        ("postToolUse", Moment::AfterTool),
        ("stop", Moment::EndOfTurn),
        ("afterFileEdit", Moment::Other),
        ("afterShellExecution", Moment::Other),
        ("beforeMCPExecution", Moment::Other),
        ("beforeSubmitPrompt", Moment::Other),
        ("sessionStart", Moment::Other),
        ("sessionEnd", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["Shell"],
        read: &["Read"],
        write: &["Write"],
        fetch: &[],
    },
    matching: Matching::Regex,
    takes_bare_handlers: true,
    handler_types: &["command", "prompt"],
    command_keys: &["command"],
    timeout_is_in_milliseconds: false,
    refusals: &[
        Refusal::Exit2,
        Refusal::Permission,
        Refusal::NestedDeny,
        Refusal::NestedUnnamed,
        Refusal::TopLevel,
        Refusal::DecisionDeny,
    ],
    exit_2_reason: Reason::Optional,
    sample_refusal: r#"{"permission": "deny"}"#,
    unexecutable: Unexecutable::LetsItThrough,
    caps_rounds: true,
};

/// It can allow and deny, and has no rule that asks.
fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    let entry = match (action, subject.split_once(' ')) {
        _ if access != Access::Deny => return None,
        (Action::Read(_), _) => return Some(Guard::text(".cursorignore", subject.to_owned())),
        (Action::Write(_), _) => format!("Write({subject})"),
        (Action::Shell(..), Some((program, rest))) => format!("Shell({program}:{rest}*)"),
        (Action::Shell(..), None) => format!("Shell({subject})"),
        (Action::Fetch(_), _) => return None,
    };
    Some(
        Guard::item(TOOL.settings, &["permissions", "deny"], entry)
            .needing([settings::empty_allow_list()]),
    )
}
