//! How each tool spells the rule that would stop an action.

use super::Tool;
use super::actions::Action;
use crate::model::Access;

/// One entry to add to a tool's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub file: &'static str,
    /// The JSON keys that lead to its list or map; empty for a line of a text file.
    pub keys: &'static [&'static str],
    pub entry: String,
    /// Set when the entry is a map's key rather than a list's item.
    pub value: Option<&'static str>,
}

impl Guard {
    /// As it would stand in an otherwise empty file.
    pub fn snippet(&self) -> String {
        let entry = serde_json::Value::from(self.entry.as_str());
        let inner = match self.value {
            _ if self.keys.is_empty() => return self.entry.clone(),
            Some("false") => format!("{{{entry}: false}}"),
            Some(value) => format!("{{{entry}: \"{value}\"}}"),
            None => format!("[{entry}]"),
        };
        self.keys
            .iter()
            .rev()
            .fold(inner, |inner, key| format!("{{\"{key}\": {inner}}}"))
    }
}

/// The words of a risky command that a rule should match, so that it holds however the rest is spelt.
pub fn command_prefix(command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let length = match words[..] {
        ["git", "-C", ..] => return "git -C".to_owned(),
        ["gh", ..] => 3,
        ["rm" | "/bin/rm" | "curl" | "wget", ..] => 1,
        _ => 2,
    };
    words[..length.min(words.len())].join(" ")
}

/// `subject` is a command's prefix, or a path or glob from the repository root. `None` where the tool has no such rule.
pub fn guard(tool: Tool, action: &Action, subject: &str, access: Access) -> Option<Guard> {
    let denies = access == Access::Deny;
    let listed = |file, keys, entry: String| {
        Some(Guard {
            file,
            keys,
            entry,
            value: None,
        })
    };
    let mapped = |file, keys, entry: String, value| {
        Some(Guard {
            file,
            keys,
            entry,
            value: Some(value),
        })
    };
    let claude = |entry: String| {
        listed(
            ".claude/settings.json",
            if denies {
                &["permissions", "deny"]
            } else {
                &["permissions", "ask"]
            },
            entry,
        )
    };
    let cursor = |entry: String| listed(".cursor/cli.json", &["permissions", "deny"], entry);
    let opencode = |keys, entry: String| {
        mapped(
            "opencode.json",
            keys,
            entry,
            if denies { "deny" } else { "ask" },
        )
    };
    let anchor = if subject.contains('/') { "/" } else { "" };
    match (tool, action) {
        (Tool::Claude, Action::Read(_)) => claude(format!("Read({anchor}{subject})")),
        (Tool::Claude, Action::Write(_)) => claude(format!(
            "Edit({}{subject})",
            if subject.starts_with('*') { "" } else { "/" }
        )),
        (Tool::Claude, Action::Shell(..)) if subject == "git -C" => {
            claude("Bash(git -C * push *)".to_owned())
        }
        (Tool::Claude, Action::Shell(..)) => claude(format!("Bash({subject} *)")),
        (Tool::Codex, Action::Shell(..)) => {
            let pattern = serde_json::Value::from(subject.split(' ').collect::<Vec<_>>());
            listed(
                ".codex/rules/guards.rules",
                &[],
                format!(
                    "prefix_rule(pattern = {pattern}, decision = \"{}\")",
                    if denies { "forbidden" } else { "prompt" }
                ),
            )
        }
        (Tool::Gemini, Action::Read(_)) => listed(".geminiignore", &[], subject.to_owned()),
        (Tool::Gemini, Action::Shell(..)) => listed(
            ".gemini/settings.json",
            &["tools", "confirmationRequired"],
            format!("run_shell_command({subject})"),
        ),
        (Tool::Cursor, Action::Read(_)) => listed(".cursorignore", &[], subject.to_owned()),
        (Tool::Cursor, Action::Write(_)) => cursor(format!("Write({subject})")),
        (Tool::Cursor, Action::Shell(..)) => cursor(
            subject
                .split_once(' ')
                .map_or(format!("Shell({subject})"), |(program, rest)| {
                    format!("Shell({program}:{rest}*)")
                }),
        ),
        (Tool::OpenCode, Action::Read(_)) => {
            opencode(&["permission", "read"], subject.replace("**", "*"))
        }
        (Tool::OpenCode, Action::Write(_)) => {
            opencode(&["permission", "edit"], subject.replace("**", "*"))
        }
        (Tool::OpenCode, Action::Shell(..)) => {
            opencode(&["permission", "bash"], format!("{subject} *"))
        }
        (Tool::Copilot, Action::Shell(..)) => mapped(
            ".vscode/settings.json",
            &["chat.tools.terminal.autoApprove"],
            subject.to_owned(),
            "false",
        ),
        _ => None,
    }
}
