//! A rule to add to a tool's settings.

/// One entry to add to a tool's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub file: &'static str,
    /// The JSON keys that lead to its list or map; empty for a line of a text file.
    pub keys: &'static [&'static str],
    pub entry: String,
    /// Set when the entry is a map's key rather than a list's item.
    pub value: Option<&'static str>,
    /// The tool refuses the file if it has a comment or a trailing comma.
    pub is_strict_json: bool,
}

impl Guard {
    pub(super) fn line(file: &'static str, entry: String) -> Guard {
        Guard::item(file, &[], entry)
    }

    pub(super) fn item(file: &'static str, keys: &'static [&'static str], entry: String) -> Guard {
        Guard {
            file,
            keys,
            entry,
            value: None,
            is_strict_json: false,
        }
    }

    pub(super) fn pair(
        file: &'static str,
        keys: &'static [&'static str],
        entry: String,
        value: &'static str,
    ) -> Guard {
        Guard {
            value: Some(value),
            ..Guard::item(file, keys, entry)
        }
    }

    /// As it would stand in an otherwise empty file.
    pub fn snippet(&self) -> String {
        let entry = serde_json::Value::from(self.entry.as_str());
        let inner = match self.value {
            _ if self.keys.is_empty() => return self.entry.clone(),
            Some("false") => format!("{{{entry}: false}}"),
            Some(value) => format!("{{{entry}: \"{value}\"}}"),
            None => format!("[{entry}]"),
        };
        self.keys
            .iter()
            .rev()
            .fold(inner, |inner, key| format!("{{\"{key}\": {inner}}}"))
    }
}

/// The words of a risky command that a rule should match, so that it holds however the rest is spelt.
pub fn command_prefix(command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let length = match words[..] {
        ["git", "-C", ..] => return "git -C".to_owned(),
        ["gh", ..] => 3,
        ["rm" | "/bin/rm" | "curl" | "wget", ..] => 1,
        _ => 2,
    };
    words[..length.min(words.len())].join(" ")
}
