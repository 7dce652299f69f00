//! A change to a tool's settings.

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Lines for the end of a text file.
    Text(String),
    /// An item of a list.
    Item(Value),
    /// A key and its value, put last in a map.
    Pair(String, Value),
    /// A key and the value to give it if it has none.
    Fallback(&'static str, Value),
    /// An item to take out of a list.
    Removal(Value),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub file: String,
    /// The JSON keys that lead to its list or map.
    pub keys: &'static [&'static str],
    pub entry: Entry,
    /// What else the settings must hold for it to work.
    pub needs: Vec<Guard>,
}

impl Guard {
    pub(super) fn new(file: &str, keys: &'static [&'static str], entry: Entry) -> Guard {
        Guard {
            file: file.to_owned(),
            keys,
            entry,
            needs: Vec::new(),
        }
    }

    pub(super) fn text(file: &str, text: String) -> Guard {
        Guard::new(file, &[], Entry::Text(text))
    }

    pub(super) fn item(file: &str, keys: &'static [&'static str], item: impl Into<Value>) -> Guard {
        Guard::new(file, keys, Entry::Item(item.into()))
    }

    pub(super) fn needing(mut self, needs: impl IntoIterator<Item = Guard>) -> Guard {
        self.needs.extend(needs);
        self
    }

    /// As it would stand in an otherwise empty file, followed by what other files need.
    pub fn snippet(&self) -> String {
        let all = || self.needs.iter().chain([self]);
        let of_file = |file: &str| {
            let guards = all().filter(move |guard| guard.file == file);
            match guards.clone().next().map(|guard| &guard.entry) {
                Some(Entry::Text(text)) => text.clone(),
                _ => merged(guards),
            }
        };
        let mut others: Vec<&str> = self
            .needs
            .iter()
            .map(|need| need.file.as_str())
            .filter(|file| *file != self.file)
            .collect();
        others.dedup();
        let notes = others
            .iter()
            .map(|file| format!("\n# {file}: {}", of_file(file)));
        of_file(&self.file) + &notes.collect::<String>()
    }
}

fn merged<'a>(guards: impl Iterator<Item = &'a Guard>) -> String {
    let mut root = json!({});
    for guard in guards {
        let place = guard
            .keys
            .iter()
            .fold(&mut root, |node, key| &mut node[key]);
        match (&guard.entry, place) {
            (Entry::Item(item), Value::Array(items)) => items.push(item.clone()),
            (Entry::Item(item), place) => *place = json!([item]),
            (Entry::Pair(key, value), place) => place[key] = value.clone(),
            (Entry::Fallback(key, value), place) => place[key] = value.clone(),
            (Entry::Text(_) | Entry::Removal(_), _) => {}
        }
    }
    on_one_line(&root)
}

/// JSON with a space after each comma and colon.
fn on_one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, value)| format!("{}: {}", json!(key), on_one_line(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// The words of a risky command that a rule should match, so that it holds however the rest is spelt.
pub fn command_prefix(command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let length = match words[..] {
        ["gh", ..] => 3,
        ["rm" | "/bin/rm" | "curl" | "wget", ..] => 1,
        _ => 2,
    };
    words[..length.min(words.len())].join(" ")
}

/// A regex for the end of a path that `glob` covers, in the syntax that `grep -E` and RE2 share.
pub(super) fn path_regex(glob: &str) -> String {
    let in_a_name = |piece: &str| {
        piece
            .split('*')
            .map(literal_regex)
            .collect::<Vec<_>>()
            .join("[^\"/]*")
    };
    glob.replace("**/", "**")
        .split("**")
        .map(in_a_name)
        .collect::<Vec<_>>()
        .join("[^\"]*")
}

pub(super) fn literal_regex(text: &str) -> String {
    let mut regex = String::new();
    for c in text.chars() {
        if r".+*?()[]{}|^$\".contains(c) {
            regex.push('\\');
        }
        regex.push(c);
    }
    regex
}
