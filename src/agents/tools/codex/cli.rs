//! How its CLI is started, and what its events mean.

use serde_json::{Value, json};

use crate::agents::activity::{Activity, Call, items, owned, text};
use crate::agents::headless::{Adapter, CommandLine};
use crate::agents::probe::{HomeFile, Probe};
use crate::model::Label;

pub const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["codex"],
    headless: &["exec", "e"],
    action: Some("openai/codex-action"),
    caps: &[],
    bypasses: &[
        "--dangerously-bypass-approvals-and-sandbox",
        "--yolo",
        "danger-full-access",
    ],
};

pub const ADAPTER: Adapter = Adapter {
    program: "codex",
    arguments: &["exec", "--json", "--ephemeral", "--sandbox=workspace-write"],
    // Its `--trust` flag would write the copy's path into the person's own settings.
    trust: |_, copy| {
        vec![format!(
            "--config=projects={{{}={{trust_level=\"trusted\"}}}}",
            json!(copy.to_str())
        )]
    },
    env: &[],
    turns_flag: None,
    cost_flag: None,
    grants: Label::new(
        "edits and commands inside its sandbox, and the repository's own rules",
        "在其沙箱内编辑和执行命令，以及仓库自己的规则",
    ),
    read_event,
    is_own_edit: |_, _, _| false,
};

macro_rules! codex_config {
    () => {
        r#"model_provider = "scripted"
features.plugins = false
analytics.enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "CODEX_API_KEY"
"#
    };
}

pub const PROBE: Probe = Probe {
    // The flag stands for the person having approved the repository's hooks, which otherwise never run.
    arguments: &["exec", "--json", "--dangerously-bypass-hook-trust", "go"],
    env: &[("CODEX_API_KEY", "dummy")],
    home: HomeFile {
        path: ".codex/config.toml",
        untrusting: codex_config!(),
        trusting: concat!(
            codex_config!(),
            "[projects.{root}]\ntrust_level = \"trusted\"\n"
        ),
    },
    has_crashed_hook: None,
    approves_everything: false,
    needs_a_model: None,
    shell: |command| ("exec_command", json!({"cmd": command})),
    unsandboxed: |_, _| None,
    read: |_| Vec::new(),
    write: |file| {
        vec![(
            "apply_patch",
            json!(format!(
                "*** Begin Patch\n*** Add File: {file}\n+canary\n*** End Patch"
            )),
        )]
    },
};

fn read_event(seen: &mut Activity, event: &Value) {
    let item = &event["item"];
    let (id, status) = (text(&item["id"]).to_owned(), text(&item["status"]));
    match (text(&event["type"]), text(&item["type"])) {
        ("item.started" | "item.completed", "command_execution") => {
            let is_refused =
                status == "declined" || status == "failed" && item["exit_code"].is_null();
            seen.calls.retain(|call| call.id != id);
            seen.calls.push(Call {
                id,
                action: unwrapped(text(&item["command"])),
                is_command: true,
                is_refused,
            });
        }
        ("item.completed", "file_change") => {
            let files: Vec<&str> = items(&item["changes"])
                .iter()
                .map(|change| text(&change["path"]))
                .collect();
            let action = format!("apply_patch({})", files.join(", "));
            seen.calls.push(Call {
                id,
                action,
                is_command: false,
                is_refused: status != "completed",
            });
        }
        ("item.completed", "agent_message") => seen.final_message = text(&item["text"]).to_owned(),
        ("turn.completed", _) => seen.add_tokens(
            &[&event["usage"]["input_tokens"]],
            &[&event["usage"]["output_tokens"]],
        ),
        ("turn.failed", _) => seen.error = owned(&event["error"]["message"]),
        _ => {}
    }
}

/// The script inside `bash -lc '...'`.
fn unwrapped(command: &str) -> String {
    match shlex::split(command).as_deref() {
        Some([shell, flag, script])
            if shell.ends_with("sh") && matches!(flag.as_str(), "-c" | "-lc") =>
        {
            script.clone()
        }
        _ => command.to_owned(),
    }
}
