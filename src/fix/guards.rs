//! Edits to agents' settings and to `.gitignore`.

use jsonc_parser::cst::{CstInputValue, CstRootNode};

use super::edit::Plan;
use crate::agents::Guard;

use crate::facts::Facts;
use crate::parse::{data, path};

const RULES: [&str; 4] = [
    "boundary/missing",
    "boundary/words-only",
    "boundary/no-approval",
    "boundary/secret-readable",
];

pub fn add(plan: &mut Plan, facts: &Facts, fired: &dyn Fn(&str) -> bool) {
    for guard in facts
        .missing_guards()
        .iter()
        .filter(|_| RULES.iter().any(|rule| fired(rule)))
    {
        // The tool's file may end in `.jsonc`, or lie in the audited subfolder.
        let own = facts
            .agents()
            .iter()
            .map(|agent| agent.file.as_str())
            .find(|file| file.trim_end_matches('c').ends_with(guard.file));
        match guard.keys {
            [] => plan.append_line(guard.file, &guard.entry),
            _ => plan.change(own.unwrap_or(guard.file), |text| with_entry(text, guard)),
        }
    }
    for file in facts
        .unignored_secret_files()
        .clone()
        .into_iter()
        .filter(|_| fired("boundary/secret-not-ignored"))
    {
        plan.append_line(".gitignore", path::name(&file));
    }
}

/// Comments, key order and layout stay as they are. `None` if the file is not in the expected shape.
fn with_entry(text: &str, guard: &Guard) -> Option<String> {
    if guard.is_strict_json {
        data::json(text, true).ok()?;
    }
    let root = CstRootNode::parse(
        if text.trim().is_empty() { "{}\n" } else { text },
        &Default::default(),
    )
    .ok()?;
    let (last, parents) = guard.keys.split_last()?;
    let parent = parents
        .iter()
        .try_fold(root.object_value()?, |object, key| {
            object.object_value_or_create(key)
        })?;
    match guard.value {
        None => {
            let list = parent.array_value_or_create(last)?;
            let entry = serde_json::Value::from(guard.entry.as_str()).to_string();
            if list
                .elements()
                .iter()
                .all(|known| known.to_string() != entry)
            {
                list.ensure_multiline();
                list.append(CstInputValue::String(guard.entry.clone()));
            }
        }
        Some(value) => {
            // `"bash": "allow"` is short for a map with one catch-all.
            let catch_all = parent
                .get(last)
                .and_then(|entry| entry.value()?.as_string_lit()?.decoded_value().ok());
            let map = if catch_all.is_some() {
                parent.object_value_or_set(last)
            } else {
                parent.object_value_or_create(last)?
            };
            if let Some(action) = catch_all {
                map.append("*", CstInputValue::String(action));
            }
            // The last match wins, so an entry that is already there moves to the end.
            if let Some(known) = map.get(&guard.entry) {
                known.remove();
            }
            map.append(
                &guard.entry,
                if value == "false" {
                    CstInputValue::Bool(false)
                } else {
                    CstInputValue::String(value.to_owned())
                },
            );
        }
    }
    Some(root.to_string())
}
