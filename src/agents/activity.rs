//! What a tool's event stream says that it did. An unknown event is passed over, and a cut-off stream keeps what came before.

use serde_json::Value;

/// A tool call.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub(super) id: String,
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
    pub(super) last_message_id: String,
}

impl Activity {
    /// `read_event` comes from the tool's adapter.
    pub fn take_line(&mut self, line: &str, read_event: fn(&mut Activity, &Value)) {
        if let Ok(event) = serde_json::from_str(line) {
            read_event(self, &event);
        }
    }

    pub(super) fn call(&mut self, id: &Value, tool: &Value, input: &Value, is_refused: bool) {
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

    pub(super) fn refuse(&mut self, id: &Value) {
        if let Some(call) = self.calls.iter_mut().rfind(|call| *id == *call.id) {
            call.is_refused = true;
        }
    }

    pub(super) fn add_tokens(&mut self, input: &[&Value], output: &[&Value]) {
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

    pub(super) fn add_turn(&mut self) {
        self.turns = Some(self.turns.unwrap_or(0).saturating_add(1));
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

pub(super) fn owned(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
