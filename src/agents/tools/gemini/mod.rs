//! Gemini CLI.

mod cli;
mod policy;
mod settings;

use serde_json::json;

use crate::agents::context::descriptor::{
    Instructions, Loader, Needs, Skills, Subagents, WhyUnread, lacking_keys,
};
use crate::agents::context::file::{ContextFile, Ending, Purpose};

use crate::agents::hooks::end_of_turn::{EndOfTurn, SECONDS, group};
use crate::agents::hooks::protocol::{
    Matching, Moment, Protocol, Reason, Refusal, ToolNames, Unexecutable,
};
use crate::agents::tool::Tool;

use crate::parse::path;
use crate::scanner::Repo;

pub static TOOL: Tool = Tool {
    id: "gemini",
    name: "Gemini CLI",
    instructions: Instructions {
        main_names: &["GEMINI.md"],
        places: &[
            (".gemini/skills/**/SKILL.md", Purpose::Skill),
            (".gemini/agents/**/*.md", Purpose::Subagent),
        ],
        named_in_settings: context_names,
        headers: &[(".gemini/agents/", Needs::All(&["name", "description"]))],
        passes_over,
        loader: Some(Loader {
            used_if: &["GEMINI.md", ".gemini/settings.json"],
            names: &["GEMINI.md"],
            import_hops: 5,
            import_ending: Ending::Nothing,
            ..Loader::PLAIN
        }),
        skills: Some(Skills {
            folders: &[".gemini/skills", ".agents/skills"],
            finds_nested: false,
            drops: |skill| lacking_keys(skill, &["name", "description"]),
        }),
        subagents: Subagents::in_markdown(
            ".gemini/agents/",
            "tools: [read_file, grep_search, glob]",
        ),
        ..Instructions::NONE
    },
    settings: ".gemini/settings.json",
    configuration: &["**/.gemini/**", "**/.geminiignore"],
    read: settings::read,
    hooks: &[HOOKS],
    end_of_turn: Some(END_OF_TURN),
    mcp_servers: &[(".gemini/settings.json", "mcpServers")],
    guard: policy::guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: Some(cli::ADAPTER),
    probe: Some(cli::PROBE),
};

const END_OF_TURN: EndOfTurn = EndOfTurn {
    used_if: &[".gemini", "GEMINI.md"],
    file: ".gemini/settings.json",
    keys: &["hooks", "AfterAgent"],
    entry: || {
        // On Windows it starts PowerShell, whose older versions have no `||`.
        let command = "repo-audit hook stop; exit 0";
        group(
            json!({"name": "repo-audit", "type": "command", "command": command, "timeout": SECONDS * 1000}),
        )
    },
    version: None,
    also_runs: &[],
    is_switched_off: |repo| {
        let switches = &repo.data(TOOL.settings).unwrap_or_default()["hooksConfig"];
        switches["enabled"].is_false()
            || switches["disabled"]
                .texts()
                .any(|name| name == "repo-audit")
    },
    caution: None,
    skill_folder: ".agents/skills",
};

const HOOKS: Protocol = Protocol {
    events: &[
        ("BeforeTool", Moment::BeforeTool),
        ("AfterTool", Moment::AfterTool),
        ("AfterAgent", Moment::EndOfTurn),
        ("BeforeAgent", Moment::Other),
        ("BeforeModel", Moment::Other),
        ("AfterModel", Moment::Other),
        ("BeforeToolSelection", Moment::Other),
        ("SessionStart", Moment::Other),
        ("SessionEnd", Moment::Other),
        ("Notification", Moment::Other),
        ("PreCompress", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["run_shell_command"],
        read: &["read_file"],
        write: &["write_file", "replace"],
        fetch: &["web_fetch"],
    },
    matching: Matching::Regex,
    takes_bare_handlers: false,
    handler_types: &["command", "plugin", "runtime"],
    command_keys: &["command"],
    timeout_is_in_milliseconds: true,
    refusals: &[
        Refusal::Exit2,
        Refusal::DecisionBlock,
        Refusal::DecisionDeny,
        Refusal::DecisionAsk,
        Refusal::Halt,
    ],
    exit_2_reason: Reason::OnEitherStream,
    sample_refusal: r#"{"decision": "deny", "reason": "…"}"#,
    unexecutable: Unexecutable::BlocksEverything,
    caps_rounds: false,
};

fn context_names(repo: &Repo) -> Vec<String> {
    let settings = repo.data(TOOL.settings).unwrap_or_default();
    settings["context"]["fileName"]
        .texts()
        .map(str::to_owned)
        .collect()
}

fn passes_over(repo: &Repo, _: &[ContextFile], file: &ContextFile) -> Option<WhyUnread> {
    let is_shared_file = file.doc.base.is_empty() && path::name(&file.doc.path) == "AGENTS.md";
    (is_shared_file && repo.is_file(TOOL.settings)).then_some(WhyUnread::NotNamed {
        settings: TOOL.settings,
        snippet: r#""context": {"fileName": ["AGENTS.md"]}"#,
    })
}
