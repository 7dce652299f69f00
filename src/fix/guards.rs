//! Edits to agents' settings and to `.gitignore`.

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::edit::Plan;
use crate::agents::{self, Entry, Guard};
use crate::facts::Facts;
use crate::model::Text;
use crate::parse::path;

const RULES: [&str; 4] = [
    "boundary/missing",
    "boundary/words-only",
    "boundary/no-approval",
    "boundary/secret-readable",
];

pub fn add(plan: &mut Plan, facts: &Facts, fired: &dyn Fn(&str) -> bool) {
    let mut guards: Vec<&Guard> = Vec::new();
    if fired("boundary/broken-guard") {
        guards.extend(agents::mends(facts.agents(), facts.prohibitions()));
    }
    if RULES.iter().any(|rule| fired(rule)) {
        guards.extend(facts.missing_guards());
    }
    // A rule would do nothing in a file that its tool refuses.
    let is_refused = |guard: &Guard| {
        facts
            .agents()
            .iter()
            .any(|agent| agent.refused_files.contains(&guard.file))
    };
    for guard in guards {
        let edits = || guard.needs.iter().chain([guard]);
        if !edits().any(is_refused) {
            edits().for_each(|edit| apply(plan, edit));
        }
    }
    if fired("boundary/secret-not-ignored") {
        for file in facts.unignored_secret_files() {
            plan.append_line(".gitignore", path::name(file));
        }
    }
}

/// A word of caution for each tool whose settings are among `files` and that could not be run.
pub fn cautions<'a>(facts: &Facts, files: impl Iterator<Item = &'a str>) -> Vec<Text> {
    let files: Vec<String> = files.map(str::to_lowercase).collect();
    let tools = facts.agents().iter().map(|agent| agent.tool);
    tools
        .filter(|tool| !tool.is_confirmed() && files.iter().any(|file| tool.is_configured_by(file)))
        .map(|tool| {
            let tool = tool.name;
            msg!(
                "Unconfirmed: the rules for {tool} follow its documentation, and were never run against it. Try one before you rely on them.",
                "未经确认：{tool} 的规则依据其文档编写，未在该工具上实测。请先试一条再依赖它们。"
            )
        })
        .collect()
}

pub fn apply(plan: &mut Plan, guard: &Guard) {
    match &guard.entry {
        Entry::Text(text) if text.contains('\n') => plan.append(&guard.file, text),
        Entry::Text(line) => plan.append_line(&guard.file, line),
        _ => plan.change(&guard.file, |text| with_entry(text, guard)),
    }
}

/// Comments, key order and layout stay as they are. `None` if the file is not in the expected shape.
fn with_entry(text: &str, guard: &Guard) -> Option<String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let root = CstRootNode::parse(text, &Default::default()).ok()?;
    let object_at = |keys: &[&str]| {
        keys.iter()
            .try_fold(root.object_value()?, |object, key| map_at(&object, key))
    };
    let list = || {
        let (last, parents) = guard.keys.split_last()?;
        object_at(parents)?.array_value_or_create(last)
    };
    let parsed = |text: String| serde_json::from_str::<Value>(&text).ok();
    match &guard.entry {
        Entry::Item(item) => {
            let list = list()?;
            if !list
                .elements()
                .iter()
                .any(|known| parsed(known.to_string()).as_ref() == Some(item))
            {
                list.ensure_multiline();
                list.append(input(item));
            }
        }
        Entry::Removal(item) => {
            for known in list()?.elements() {
                if parsed(known.to_string()).is_some_and(|value| value == *item) {
                    known.remove();
                }
            }
        }
        Entry::Pair(key, value) => {
            let map = object_at(guard.keys)?;
            // The last match wins, so an entry that is already there moves to the end.
            if let Some(known) = map.get(key) {
                known.remove();
            }
            map.append(key, input(value));
        }
        Entry::Fallback(key, value) => {
            let map = object_at(guard.keys)?;
            if map.get(key).is_none() {
                map.insert(0, key, input(value));
            }
        }
        Entry::Text(_) => return None,
    }
    Some(root.to_string())
}

/// `"bash": "allow"` is short for a map with one catch-all, and becomes that map.
fn map_at(parent: &CstObject, key: &str) -> Option<CstObject> {
    let short_form = parent
        .get(key)
        .and_then(|entry| entry.value()?.as_string_lit()?.decoded_value().ok());
    let Some(action) = short_form else {
        return parent.object_value_or_create(key);
    };
    let map = parent.object_value_or_set(key);
    map.append("*", CstInputValue::String(action));
    Some(map)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
