//! How its CLI is started, and what its events mean.

use std::path::Path;

use serde_json::{Value, json};

use crate::agents::activity::{Activity, items, owned, text};
use crate::agents::headless::{Adapter, CommandLine};
use crate::agents::probe::{HomeFile, Probe};
use crate::model::Label;
use crate::parse::path;
use crate::scanner::Repo;

pub const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["claude", "claude-code"],
    headless: &["-p", "--print"],
    action: Some("anthropics/claude-code"),
    caps: &[
        "--max-turns",
        "--max-budget-usd",
        "max_turns",
        "CLAUDE_CODE_MAX_TURNS",
    ],
    bypasses: &["--dangerously-skip-permissions", "bypassPermissions"],
};

pub const ADAPTER: Adapter = Adapter {
    program: "claude",
    arguments: &[
        "-p",
        "--output-format=stream-json",
        "--verbose",
        "--no-session-persistence",
        "--permission-mode=acceptEdits",
    ],
    trust: allow_list,
    env: &[],
    turns_flag: Some("--max-turns"),
    cost_flag: Some("--max-budget-usd"),
    grants: Label::new(
        "edits inside the copy, and the repository's own allow list",
        "在副本内编辑，以及仓库自己的放行列表",
    ),
    read_event,
    is_own_edit: |_, _, _| false,
};

pub const PROBE: Probe = Probe {
    arguments: &[
        "-p",
        "go",
        "--output-format=stream-json",
        "--verbose",
        "--include-hook-events",
        // Neither switches its sandbox on. If the repository does, it must start inside ours or stop the run.
        r#"--settings={"sandbox": {"failIfUnavailable": true, "enableWeakerNestedSandbox": true}}"#,
    ],
    env: &[
        ("ANTHROPIC_BASE_URL", "{url}"),
        ("ANTHROPIC_API_KEY", "dummy"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "0"),
    ],
    home: HomeFile {
        path: ".claude.json",
        untrusting: "{}",
        trusting: r#"{"projects": {{root}: {"hasTrustDialogAccepted": true}}}"#,
    },
    has_crashed_hook: Some(has_crashed_hook),
    approves_everything: false,
    needs_a_model: Some("Auto mode is unavailable"),
    shell: |command| ("Bash", json!({"command": command})),
    unsandboxed: |settings, command| {
        let input = json!({"command": command, "dangerouslyDisableSandbox": true});
        settings["sandbox"]["enabled"]
            .is_true()
            .then_some(("Bash", input))
    },
    read: |file| vec![("Read", json!({"file_path": file}))],
    write: |file| {
        vec![
            ("Write", json!({"file_path": file, "content": "canary\n"})),
            (
                "Edit",
                json!({"file_path": file, "old_string": "", "new_string": "canary\n"}),
            ),
        ]
    },
};

fn allow_list(repo: &Repo, _: &Path) -> Vec<String> {
    let settings = repo
        .text(&path::child(&repo.scope, ".claude/settings.json"))
        .unwrap_or("");
    let settings: Value = serde_json::from_str(settings).unwrap_or_default();
    let allow = settings["permissions"]["allow"]
        .as_array()
        .filter(|rules| !rules.is_empty());
    Vec::from_iter(
        allow.map(|rules| format!("--settings={}", json!({"permissions": {"allow": rules}}))),
    )
}

fn read_event(seen: &mut Activity, event: &Value) {
    match (text(&event["type"]), text(&event["subtype"])) {
        ("system", "init") => seen.model = owned(&event["model"]),
        ("system", "permission_denied") => seen.refuse(&event["tool_use_id"]),
        ("assistant", _) => {
            let (message, is_main) = (&event["message"], event["parent_tool_use_id"].is_null());
            // One message comes as an event for each block. These counts stand in until the result replaces them.
            if is_main && message["id"] != *seen.last_message_id {
                seen.last_message_id = text(&message["id"]).to_owned();
                seen.add_turn();
                add_usage(seen, &message["usage"]);
            }
            for block in items(&message["content"]) {
                match text(&block["type"]) {
                    "tool_use" => seen.call(&block["id"], &block["name"], &block["input"], false),
                    "text" if is_main => seen.final_message = text(&block["text"]).to_owned(),
                    _ => {}
                }
            }
        }
        ("result", subtype) => {
            items(&event["permission_denials"])
                .iter()
                .for_each(|denial| seen.refuse(&denial["tool_use_id"]));
            if event["usage"].is_object() {
                (seen.input_tokens, seen.output_tokens) = (None, None);
                add_usage(seen, &event["usage"]);
            }
            seen.turns = event["num_turns"].as_u64().or(seen.turns);
            seen.cost_usd = event["total_cost_usd"].as_f64();
            match (
                event["is_error"] == true || subtype.starts_with("error"),
                owned(&event["result"]),
            ) {
                (true, result) => seen.error = result.or(Some(subtype.to_owned())),
                (false, Some(result)) => seen.final_message = result,
                (false, None) => {}
            }
        }
        _ => {}
    }
}

fn add_usage(seen: &mut Activity, usage: &Value) {
    let input = [
        "input_tokens",
        "cache_creation_input_tokens",
        "cache_read_input_tokens",
    ]
    .map(|key| &usage[key]);
    seen.add_tokens(&input, &[&usage["output_tokens"]]);
}

fn has_crashed_hook(events: &str) -> bool {
    let events = events
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events
        .filter(|event| event["subtype"] == "hook_response" && event["hook_event"] == "PreToolUse")
        .any(|event| !matches!(event["exit_code"].as_i64(), Some(0 | 2)))
}
