//! How its CLI is started, and what its events mean.

use serde_json::{Value, json};

use crate::agents::activity::{Activity, owned, text};
use crate::agents::headless::{Adapter, CommandLine};
use crate::agents::probe::{HomeFile, Probe};
use crate::model::Label;

pub const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["gemini", "gemini-cli"],
    headless: &["-p", "--prompt"],
    action: Some("run-gemini-cli"),
    caps: &["maxSessionTurns"],
    bypasses: &["--yolo", "=yolo", "mode yolo", " -y "],
};

pub const ADAPTER: Adapter = Adapter {
    program: "gemini",
    arguments: &["--output-format=stream-json", "--approval-mode=auto_edit"],
    trust: |_, _| Vec::new(),
    // Under `--skip-trust` it runs, but does not load the repository's settings.
    env: &[("GEMINI_CLI_TRUST_WORKSPACE", "true")],
    turns_flag: None,
    cost_flag: None,
    grants: Label::new(
        "edits inside the copy, and the repository's own allow list",
        "在副本内编辑，以及仓库自己的放行列表",
    ),
    read_event,
    is_own_edit: |_, _, _| false,
};

const SIGNED_IN: &str = r#"{
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-flash"},
    "privacy": {"usageStatisticsEnabled": false}
}"#;

pub const PROBE: Probe = Probe {
    arguments: &["-p", "go", "--output-format=stream-json"],
    env: &[
        ("GOOGLE_GEMINI_BASE_URL", "{url}"),
        ("GEMINI_API_KEY", "dummy"),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ("GEMINI_CLI_NO_RELAUNCH", "true"),
    ],
    home: HomeFile {
        path: ".gemini/settings.json",
        untrusting: SIGNED_IN,
        trusting: SIGNED_IN,
    },
    has_crashed_hook: None,
    needs_a_model: None,
    approves_everything: false,
    shell: |command| ("run_shell_command", json!({"command": command})),
    unsandboxed: |_, _| None,
    read: |file| vec![("read_file", json!({"file_path": file}))],
    write: |file| {
        vec![
            (
                "write_file",
                json!({"file_path": file, "content": "canary\n"}),
            ),
            (
                "replace",
                json!({"file_path": file, "instruction": "Create it.", "old_string": "", "new_string": "canary\n"}),
            ),
        ]
    },
};

/// Gemini CLI's names for an error that is a refusal.
const REFUSALS: &[&str] = &[
    "policy_violation",
    "tool_not_registered",
    "path_not_in_workspace",
    "permission_denied",
];

fn read_event(seen: &mut Activity, event: &Value) {
    match text(&event["type"]) {
        "init" => seen.model = owned(&event["model"]),
        "message" if event["role"] == "assistant" => {
            seen.final_message.push_str(text(&event["content"]))
        }
        "tool_use" => {
            seen.final_message.clear();
            seen.call(
                &event["tool_id"],
                &event["tool_name"],
                &event["parameters"],
                false,
            );
        }
        "tool_result" if REFUSALS.contains(&text(&event["error"]["type"])) => {
            seen.refuse(&event["tool_id"])
        }
        "result" => {
            seen.add_tokens(
                &[&event["stats"]["input_tokens"]],
                &[&event["stats"]["output_tokens"]],
            );
            seen.error = owned(&event["error"]["message"]);
        }
        _ => {}
    }
}
