//! Copilot: in VS Code, as a CLI and in the cloud.

mod settings;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{Instructions, Loader, Needs, Subagents};
use crate::agents::context::file::Purpose;
use crate::agents::guard::Guard;
use crate::agents::tool::Tool;
use crate::model::Access;

pub static TOOL: Tool = Tool {
    id: "copilot",
    name: "Copilot",
    instructions: Instructions {
        places: &[
            (".github/copilot-instructions.md", Purpose::Main),
            (".github/instructions/**/*.instructions.md", Purpose::Rule),
            (".github/skills/*/SKILL.md", Purpose::Skill),
            (".github/agents/**/*.md", Purpose::Subagent),
        ],
        misplaced: &[
            (
                ".github/{copilot_instructions,copilot-instruction,Copilot-Instructions}.md",
                "copilot-instructions.md",
            ),
            (".github/instructions/*.md", "{stem}.instructions.md"),
        ],
        headers: &[
            (".github/agents/", Needs::All(&["description"])),
            (
                ".github/instructions/",
                Needs::OneOf(&["applyTo", "description"]),
            ),
        ],
        loader: Some(Loader {
            used_if: &[".github/copilot-instructions.md", ".github/instructions"],
            names: &[".github/copilot-instructions.md", "AGENTS.md"],
            rules: &[(".github/instructions", |rule| {
                rule.header("applyTo").as_deref() == Some("**")
            })],
            ..Loader::PLAIN
        }),
        subagents: Subagents::in_markdown(".github/agents/", "tools: [read, search]"),
        ..Instructions::NONE
    },
    settings: ".vscode/settings.json",
    configuration: &[".github/hooks/**"],
    read: settings::read,
    guard,
    ..Tool::BLANK
};

fn guard(action: &Action, subject: &str, _: Access) -> Option<Guard> {
    let Action::Shell(..) = action else {
        return None;
    };
    let keys = &["chat.tools.terminal.autoApprove"];
    Some(Guard::pair(
        TOOL.settings,
        keys,
        subject.to_owned(),
        "false",
    ))
}
