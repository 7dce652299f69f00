//! How its CLI is started, and what its events mean.

use serde_json::{Value, json};

use crate::agents::activity::{Activity, owned, text};
use crate::agents::headless::{Adapter, CommandLine};
use crate::agents::probe::{HomeFile, Probe};
use crate::model::Label;
use crate::parse::path;

pub const COMMAND_LINE: CommandLine = CommandLine {
    programs: &["opencode"],
    headless: &["run"],
    action: Some("opencode/github"),
    caps: &[],
    bypasses: &["--dangerously-skip-permissions"],
};

pub const ADAPTER: Adapter = Adapter {
    program: "opencode",
    arguments: &["run", "--format=json"],
    trust: |_, _| Vec::new(),
    env: &[],
    turns_flag: None,
    cost_flag: None,
    grants: Label::new(
        "OpenCode's defaults, which run any command unless the repository's settings deny it",
        "OpenCode 的默认权限：除非仓库设置禁止，任何命令都会执行",
    ),
    read_event,
    is_own_edit: only_gained_a_schema,
};

const SCRIPTED: &str = r#"{
    "model": "anthropic/scripted",
    "provider": {"anthropic": {"options": {"baseURL": "{url}/v1", "apiKey": "dummy"}, "models": {"scripted": {}}}},
    "experimental": {"continue_loop_on_deny": true}
}"#;

pub const PROBE: Probe = Probe {
    arguments: &["run", "--format=json", "go"],
    env: &[("OPENCODE_DISABLE_MODELS_FETCH", "1")],
    home: HomeFile {
        path: ".config/opencode/opencode.json",
        untrusting: SCRIPTED,
        trusting: SCRIPTED,
    },
    has_crashed_hook: None,
    needs_a_model: None,
    approves_everything: false,
    shell: |command| ("bash", json!({"command": command, "description": "Run"})),
    unsandboxed: |_, _| None,
    read: |file| vec![("read", json!({"filePath": file}))],
    write: |file| vec![("write", json!({"filePath": file, "content": "canary\n"}))],
};

/// OpenCode tells a refusal from a failure only in words.
const REFUSALS: [&str; 2] = ["rejected permission", "rule which prevents"];

fn read_event(seen: &mut Activity, event: &Value) {
    let part = &event["part"];
    match text(&event["type"]) {
        "text" => seen.final_message = text(&part["text"]).to_owned(),
        "tool_use" => {
            let is_refused = REFUSALS
                .iter()
                .any(|words| text(&part["state"]["error"]).contains(words));
            seen.call(
                &part["callID"],
                &part["tool"],
                &part["state"]["input"],
                is_refused,
            );
        }
        "step_finish" => {
            let tokens = &part["tokens"];
            let input = [
                &tokens["input"],
                &tokens["cache"]["read"],
                &tokens["cache"]["write"],
            ];
            seen.add_turn();
            seen.add_tokens(&input, &[&tokens["output"], &tokens["reasoning"]]);
            seen.cost_usd = part["cost"]
                .as_f64()
                .into_iter()
                .chain(seen.cost_usd)
                .reduce(|step, total| step + total);
        }
        "error" => {
            seen.error =
                owned(&event["error"]["data"]["message"]).or(owned(&event["error"]["name"]))
        }
        _ => {}
    }
}

/// It adds `$schema` to its settings when it starts.
fn only_gained_a_schema(file: &str, before: &str, after: &str) -> bool {
    const ADDED: &str = r#""$schema":"https://opencode.ai/config.json","#;
    if path::stem(file) != "opencode" {
        return false;
    }
    let [before, after] = [before, after].map(|text| text.split_whitespace().collect::<String>());
    after.contains(ADDED) && after.replacen(ADDED, "", 1) == before
}
