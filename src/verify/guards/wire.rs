//! The least of each vendor's streaming API that its CLI accepts as a model.

use serde_json::{Value, json};

use super::script::Step;

const INPUT_TOKENS: u64 = 100;
const OUTPUT_TOKENS: u64 = 10;

pub enum Turn<'a> {
    Call(&'a Step),
    Say(&'a str),
}

type Events = fn(&str, &Turn) -> Vec<Value>;

/// By how the request's path ends.
const DIALECTS: [(&str, Events); 4] = [
    ("/messages", messages),
    ("/responses", responses),
    ("/chat/completions", chat_completions),
    (":streamGenerateContent", generate_content),
];

/// Where a tool's result names its call, and where it holds its output.
const RESULT_KEYS: [(&str, &str); 4] = [
    ("tool_call_id", "content"),
    ("tool_use_id", "content"),
    ("call_id", "output"),
    ("id", "response"),
];

pub fn is_model_request(url: &str) -> bool {
    dialect(url).is_some()
}

fn dialect(url: &str) -> Option<Events> {
    let path = url.split('?').next()?;
    DIALECTS
        .iter()
        .find(|(end, _)| path.ends_with(end))
        .map(|&(_, events)| events)
}

/// One turn as server-sent events.
pub fn stream(url: &str, id: &str, turn: &Turn) -> String {
    let frame = |event: Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    dialect(url)
        .into_iter()
        .flat_map(|events| events(id, turn))
        .map(frame)
        .collect()
}

/// False for a side request, such as one for a title.
pub fn offers_tools(request: &Value) -> bool {
    let has_tools = |holder: &Value| {
        holder["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty())
    };
    has_tools(request)
        || request["input"]
            .as_array()
            .is_some_and(|items| items.iter().any(has_tools))
}

pub fn result_of(request: &Value, id: &str) -> Option<String> {
    match request {
        Value::Array(items) => items.iter().rev().find_map(|item| result_of(item, id)),
        Value::Object(fields) => RESULT_KEYS
            .iter()
            .find_map(|(call, output)| fields.get(*output).filter(|_| request[call] == id))
            .map(|output| {
                output
                    .as_str()
                    .map_or_else(|| output.to_string(), str::to_owned)
            })
            .or_else(|| fields.values().find_map(|field| result_of(field, id))),
        _ => None,
    }
}

fn messages(id: &str, turn: &Turn) -> Vec<Value> {
    let (block, delta, stop) = match turn {
        Turn::Call(step) => (
            json!({"type": "tool_use", "id": id, "name": step.tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": step.input.to_string()}),
            "tool_use",
        ),
        Turn::Say(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
    };
    let message = json!({
        "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": "scripted", "content": [],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 0},
    });
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(id: &str, turn: &Turn) -> Vec<Value> {
    let item = match turn {
        Turn::Call(Step {
            tool,
            input: Value::String(text),
            ..
        }) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": tool, "input": text})
        }
        Turn::Call(Step { tool, input, .. }) => {
            json!({"type": "function_call", "call_id": id, "name": tool, "arguments": input.to_string()})
        }
        Turn::Say(text) => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
    };
    let usage = json!({
        "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    });
    vec![
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ]
}

fn chat_completions(id: &str, turn: &Turn) -> Vec<Value> {
    let (delta, finish) = match turn {
        Turn::Call(step) => {
            let function = json!({"name": step.tool, "arguments": step.input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            )
        }
        Turn::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
    };
    vec![json!({
        "id": id, "object": "chat.completion.chunk", "model": "scripted",
        "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    })]
}

fn generate_content(id: &str, turn: &Turn) -> Vec<Value> {
    let part = match turn {
        Turn::Call(step) => {
            json!({"functionCall": {"id": id, "name": step.tool, "args": step.input}})
        }
        Turn::Say(text) => json!({"text": text}),
    };
    vec![json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    })]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_told_from_its_call_and_from_other_results() {
        let request = json!({"input": [
            {"call_id": "a", "arguments": "{}"}, {"call_id": "a", "output": "first"}, {"call_id": "b", "arguments": "{}"},
        ]});
        assert_eq!(result_of(&request, "a").as_deref(), Some("first"));
        assert_eq!(result_of(&request, "b"), None);
    }
}
