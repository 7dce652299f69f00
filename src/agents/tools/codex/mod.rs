//! Codex.

mod cli;
mod policy;
mod rules;
mod settings;

use serde_json::json;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{
    Instructions, Loader, Skills, Subagent, Subagents, WhyUnread, lacking_keys,
};
use crate::agents::context::file::{ContextFile, Purpose};
use crate::agents::guard::Guard;
use crate::agents::hooks::end_of_turn::{COMMAND, EndOfTurn, group};
use crate::agents::hooks::protocol::{
    Matching, Moment, Protocol, Reason, Refusal, ToolNames, Unexecutable,
};
use crate::agents::tool::Tool;
use crate::model::{Access, Label};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub static TOOL: Tool = Tool {
    id: "codex",
    name: "Codex",
    instructions: Instructions {
        main_names: &["AGENTS.md", OVERRIDE],
        places: &[(".{agents,codex}/skills/**/SKILL.md", Purpose::Skill)],
        named_in_settings: |repo| {
            setting(repo, "project_doc_fallback_filenames")
                .texts()
                .map(str::to_owned)
                .collect()
        },
        misplaced: &[(".{agents,codex}/skills/*/{skill,Skill}.md", "SKILL.md")],

        passes_over,
        loader: Some(Loader {
            names: &[OVERRIDE, "AGENTS.md"],
            first_only: true,
            max_bytes: |repo| {
                setting(repo, "project_doc_max_bytes")
                    .str()
                    .parse()
                    .unwrap_or(32 << 10)
            },
            ..Loader::PLAIN
        }),
        skills: Some(Skills {
            folders: &[".codex/skills", ".agents/skills"],
            finds_nested: true,
            drops: |skill| lacking_keys(skill, &["description"]),
        }),
        subagents: Some(Subagents {
            folder: SUBAGENTS,
            read_only: "sandbox_mode = \"read-only\"",
            in_other_formats: subagents,
        }),
        ..Instructions::NONE
    },
    settings: ".codex/config.toml",
    configuration: &["**/.codex/**"],
    read: settings::read,
    hooks: &[HOOKS],
    end_of_turn: Some(END_OF_TURN),
    mcp_servers: &[(".codex/config.toml", "mcp_servers")],
    guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: Some(cli::ADAPTER),
    probe: Some(cli::PROBE),
};

const OVERRIDE: &str = "AGENTS.override.md";
const SUBAGENTS: &str = ".codex/agents";

const END_OF_TURN: EndOfTurn = EndOfTurn {
    used_if: &[".codex"],
    file: ".codex/hooks.json",
    keys: &["hooks", "Stop"],
    entry: || group(json!({"type": "command", "command": COMMAND})),
    version: None,
    also_runs: &[(".codex/config.toml", "Stop")],
    is_switched_off: |repo| settings::switches_hooks_off(setting(repo, "features")),
    caution: Some(Label::new(
        "Codex runs it only after each person has approved it in /hooks.",
        "每个人都要先在 /hooks 里批准，Codex 才会运行它。",
    )),
    skill_folder: ".agents/skills",
};

const HOOKS: Protocol = Protocol {
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("PostToolUse", Moment::AfterTool),
        ("Stop", Moment::EndOfTurn),
        ("PermissionRequest", Moment::Other),
        ("UserPromptSubmit", Moment::Other),
        ("SessionStart", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["Bash"],
        read: &[],
        write: &["apply_patch", "Edit", "Write"],
        fetch: &[],
    },
    matching: Matching::NamesOrRegex(&['|']),
    takes_bare_handlers: false,
    handler_types: &["command"],
    command_keys: &["command"],
    timeout_is_in_milliseconds: false,
    refusals: &[Refusal::Exit2, Refusal::DecisionBlock, Refusal::NestedDeny],
    exit_2_reason: Reason::OnStderr,
    sample_refusal: r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…"}}"#,
    unexecutable: Unexecutable::LetsItThrough,
    caps_rounds: false,
};

fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    let Action::Shell(..) = action else {
        return None;
    };
    let pattern = serde_json::Value::from_iter(subject.split(' '));
    let decision = if access == Access::Deny {
        "forbidden"
    } else {
        "prompt"
    };
    let rule = format!("prefix_rule(pattern = {pattern}, decision = \"{decision}\")");
    Some(Guard::text(".codex/rules/guards.rules", rule))
}

fn setting<'a>(repo: &'a Repo, key: &str) -> &'a Node {
    &repo.data(TOOL.settings).unwrap_or_default()[key]
}

fn passes_over(repo: &Repo, _: &[ContextFile], file: &ContextFile) -> Option<WhyUnread> {
    if path::name(&file.doc.path) != "AGENTS.md" {
        return None;
    }
    let overriding = repo.text(&path::child(&file.doc.base, OVERRIDE))?;
    (!overriding.trim().is_empty()).then_some(WhyUnread::Overridden { by: OVERRIDE })
}

fn subagents(repo: &Repo) -> Vec<Subagent> {
    let files = repo
        .children(SUBAGENTS)
        .filter(|file| file.path.ends_with(".toml"));
    files
        .filter_map(|file| {
            let root = repo.data(&file.path)?;
            Some(Subagent {
                file: file.path.clone(),
                name: root["name"].str().to_owned(),
                description: root["description"].str().to_owned(),
                can_write: root["sandbox_mode"].str() != "read-only",
            })
        })
        .collect()
}
