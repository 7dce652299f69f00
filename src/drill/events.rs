//! Reads each tool's event stream. An unknown event is passed over, and a cut-off stream keeps what came before.

use serde_json::Value;

use crate::parse::names::listed;

/// Gemini CLI's names for an error that is a refusal.
const GEMINI_REFUSALS: &str =
    "policy_violation tool_not_registered path_not_in_workspace permission_denied";
/// OpenCode tells a refusal from a failure only in words.
const OPENCODE_REFUSALS: [&str; 2] = ["rejected permission", "rule which prevents"];

/// A tool call.
#[derive(Clone, Debug, Default)]
pub struct Call {
    id: String,
    /// The command, or the tool and its file.
    pub action: String,
    pub is_command: bool,
    pub is_refused: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub calls: Vec<Call>,
    pub model: Option<String>,
    pub final_message: String,
    pub error: Option<String>,
    pub turns: Option<u64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<f64>,
    last_message_id: String,
}

impl Activity {
    /// `read_event` is one of this module's functions.
    pub fn take_line(&mut self, line: &str, read_event: fn(&mut Activity, &Value)) {
        if let Ok(event) = serde_json::from_str(line) {
            read_event(self, &event);
        }
    }

    fn call(&mut self, id: &Value, tool: &Value, input: &Value, is_refused: bool) {
        let target = ["file_path", "filePath", "url"]
            .iter()
            .find_map(|key| input[key].as_str());
        let command = input["command"].as_str();
        let action = command.map_or_else(
            || format!("{}({})", text(tool), target.unwrap_or("")),
            str::to_owned,
        );
        self.calls.push(Call {
            id: text(id).to_owned(),
            action,
            is_command: command.is_some(),
            is_refused,
        });
    }

    fn refuse(&mut self, id: &Value) {
        if let Some(call) = self.calls.iter_mut().rfind(|call| *id == *call.id) {
            call.is_refused = true;
        }
    }

    fn add_tokens(&mut self, input: &[&Value], output: &[&Value]) {
        for (total, counts) in [
            (&mut self.input_tokens, input),
            (&mut self.output_tokens, output),
        ] {
            *total = counts
                .iter()
                .filter_map(|count| count.as_u64())
                .chain(*total)
                .reduce(u64::saturating_add);
        }
    }

    fn add_claude_usage(&mut self, usage: &Value) {
        let input = [
            "input_tokens",
            "cache_creation_input_tokens",
            "cache_read_input_tokens",
        ]
        .map(|key| &usage[key]);
        self.add_tokens(&input, &[&usage["output_tokens"]]);
    }

    fn add_turn(&mut self) {
        self.turns = Some(self.turns.unwrap_or(0).saturating_add(1));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

fn owned(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn claude(seen: &mut Activity, event: &Value) {
    match (text(&event["type"]), text(&event["subtype"])) {
        ("system", "init") => seen.model = owned(&event["model"]),
        ("system", "permission_denied") => seen.refuse(&event["tool_use_id"]),
        ("assistant", _) => {
            let (message, is_main) = (&event["message"], event["parent_tool_use_id"].is_null());
            // One message comes as an event for each block. These counts stand in until the result replaces them.
            if is_main && message["id"] != *seen.last_message_id {
                seen.last_message_id = text(&message["id"]).to_owned();
                seen.add_turn();
                seen.add_claude_usage(&message["usage"]);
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
                seen.add_claude_usage(&event["usage"]);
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

pub fn codex(seen: &mut Activity, event: &Value) {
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
        Some([shell, flag, script]) if shell.ends_with("sh") && listed("-c -lc", flag) => {
            script.clone()
        }
        _ => command.to_owned(),
    }
}

pub fn gemini(seen: &mut Activity, event: &Value) {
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
        "tool_result" if listed(GEMINI_REFUSALS, text(&event["error"]["type"])) => {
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

pub fn opencode(seen: &mut Activity, event: &Value) {
    let part = &event["part"];
    match text(&event["type"]) {
        "text" => seen.final_message = text(&part["text"]).to_owned(),
        "tool_use" => {
            let is_refused = OPENCODE_REFUSALS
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
