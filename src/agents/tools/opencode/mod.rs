//! OpenCode.

mod cli;
mod settings;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{Instructions, Skills, Subagents};
use crate::agents::context::file::Purpose;
use crate::agents::guard::{Entry, Guard};
use crate::agents::tool::Tool;
use crate::model::Access;

pub static TOOL: Tool = Tool {
    id: "opencode",
    name: "OpenCode",
    instructions: Instructions {
        places: &[
            (".opencode/skills/**/SKILL.md", Purpose::Skill),
            (".opencode/agents/**/*.md", Purpose::Subagent),
        ],
        named_in_settings: |repo| {
            let settings = ["opencode.json", "opencode.jsonc"]
                .into_iter()
                .filter_map(|file| repo.data(file));
            settings
                .flat_map(|root| root["instructions"].texts())
                .map(str::to_owned)
                .collect()
        },
        skills: Some(Skills {
            folders: &[".opencode/skills", ".agents/skills", ".claude/skills"],
            finds_nested: true,
            drops: |_| None,
        }),
        subagents: Subagents::in_markdown(".opencode/agents/", "permission: {edit: deny}"),
        ..Instructions::NONE
    },
    settings: "opencode.json",
    configuration: &["**/.opencode/**", "**/opencode.json*"],
    read: settings::read,
    hooks: &[],
    end_of_turn: None,
    mcp_servers: &[("opencode.json", "mcp"), ("opencode.jsonc", "mcp")],
    guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: Some(cli::ADAPTER),
    probe: Some(cli::PROBE),
};

fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    // Its `*` spans folders, and `*/` would need at least one.
    let glob = || subject.replace("**/", "*").replace("**", "*");
    let (keys, entry) = match action {
        Action::Read(_) => (&["permission", "read"], glob()),
        Action::Write(_) => (&["permission", "edit"], glob()),
        Action::Shell(..) => (&["permission", "bash"], format!("{subject} *")),
        Action::Fetch(_) => return None,
    };
    let effect = if access == Access::Deny {
        "deny"
    } else {
        "ask"
    };
    Some(Guard::new(
        TOOL.settings,
        keys,
        Entry::Pair(entry, effect.into()),
    ))
}
