//! Copilot's agent mode in VS Code. Its instruction files and hooks are Copilot's; its approvals are its own.

mod settings;

use crate::agents::actions::Action;
use crate::agents::guard::{Entry, Guard};
use crate::agents::tool::Tool;
use crate::model::Access;

pub static TOOL: Tool = Tool {
    id: "vscode",
    name: "VS Code",
    settings: ".vscode/settings.json",
    configuration: &[".vscode/{settings,mcp}.json"],
    read: settings::read,
    mcp_servers: &[(".vscode/mcp.json", "servers")],
    guard,
    ..Tool::BLANK
};

fn guard(action: &Action, subject: &str, _: Access) -> Option<Guard> {
    let Action::Shell(..) = action else {
        return None;
    };
    let asks = Entry::Pair(subject.to_owned(), false.into());
    Some(Guard::new(
        TOOL.settings,
        &["chat.tools.terminal.autoApprove"],
        asks,
    ))
}
