//! How its CLI is started.

use serde_json::json;

use crate::agents::headless::CommandLine;
use crate::agents::probe::{HomeFile, Probe};

pub const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["copilot"],
    headless: &["-p", "--prompt"],
    action: None,
    caps: &["--max-ai-credits"],
    bypasses: &["--yolo", "--allow-all-tools", "--allow-all "],
};

pub const PROBE: Probe = Probe {
    // Every call is approved in the cloud too. Without the flag all would be refused, and no hook would be tried.
    arguments: &["-p", "go", "--allow-all-tools", "--output-format=json"],
    env: &[
        ("COPILOT_OFFLINE", "true"),
        ("COPILOT_PROVIDER_BASE_URL", "{url}/v1"),
        ("COPILOT_MODEL", "scripted"),
    ],
    home: HomeFile {
        path: ".copilot/config.json",
        untrusting: "{}",
        trusting: r#"{"trustedFolders": [{root}]}"#,
    },
    // A hook that crashes refuses the call, so none can let an action through.
    has_crashed_hook: Some(|_| false),
    needs_a_model: None,
    approves_everything: true,
    shell: |command| ("bash", json!({"command": command, "description": "Run"})),
    unsandboxed: |_, _| None,
    read: |file| vec![("view", json!({"path": file}))],
    write: |file| vec![("create", json!({"path": file, "file_text": "canary\n"}))],
};
