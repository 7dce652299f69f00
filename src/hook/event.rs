//! The event that an agent's tool sends when a turn ends, under each tool's own keys.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::failure::Context;

const CONVERSATION_KEYS: &[&str] = &["session_id", "sessionId", "conversation_id"];

pub struct Event {
    /// Empty if the tool does not say.
    pub conversation: String,
    /// Where the agent works.
    pub folder: PathBuf,
    /// This turn is one that a hook asked for.
    pub follows_a_hook: bool,
}

impl Event {
    pub fn parse(text: &str) -> anyhow::Result<Event> {
        let text = text.trim_start_matches('\u{feff}');
        let event: Value = serde_json::from_str(text).context(msg!(
            "the event on standard input is not JSON",
            "标准输入中的事件不是 JSON"
        ))?;
        let conversation = CONVERSATION_KEYS.iter().find_map(|key| event[key].as_str());
        let folder = event["cwd"]
            .as_str()
            .or(event["workspace_roots"][0].as_str());
        Ok(Event {
            conversation: conversation.unwrap_or("").to_owned(),
            folder: folder.unwrap_or(".").into(),
            follows_a_hook: event["stop_hook_active"] == true
                || event["loop_count"].as_u64() > Some(0),
        })
    }
}
