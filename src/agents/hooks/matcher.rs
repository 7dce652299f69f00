//! Which tool calls a hook fires for.

use regex::Regex;

use super::protocol::{Matching, Protocol};

/// Names that get carried over from one tool to another. Any other unknown name may be a plugin's.
const BORROWED_NAMES: &[&str] = &[
    "bash",
    "shell",
    "terminal",
    "exec_command",
    "local_shell",
    "run_shell_command",
    "read",
    "read_file",
    "view",
    "edit",
    "multiedit",
    "write",
    "write_file",
    "replace",
    "create",
    "apply_patch",
];

pub enum Matcher {
    Any,
    Names(Vec<String>),
    Regex(Regex),
    Invalid,
}

impl Matcher {
    pub fn new(text: &str, matching: Matching) -> Matcher {
        let source = match matching {
            _ if matches!(text, "" | "*") => return Matcher::Any,
            Matching::NamesOrRegex(separators) if is_a_list(text, separators) => {
                return Matcher::Names(text.split(separators).map(str::to_owned).collect());
            }
            Matching::WholeRegex => format!("^(?:{text})$"),
            _ => text.to_owned(),
        };
        match Regex::new(&source) {
            Ok(regex) => Matcher::Regex(regex),
            // Look-arounds are valid for the tools, and not for us.
            Err(_) if text.contains("(?") => Matcher::Any,
            Err(_) => Matcher::Invalid,
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Matcher::Any => true,
            Matcher::Names(names) => names.iter().any(|known| known == name),
            Matcher::Regex(regex) => regex.is_match(name),
            Matcher::Invalid => false,
        }
    }

    /// It is plainly meant for a built-in tool, and matches none.
    pub fn is_a_slip(&self, text: &str, protocol: &Protocol) -> bool {
        if protocol.tools.all().any(|name| self.matches(name)) {
            return false;
        }
        let is_borrowed = |name: &str| {
            let bare = name.trim_matches([' ', '^', '$', '(', ')']);
            BORROWED_NAMES.contains(&bare.to_lowercase().as_str())
        };
        let is_a_permission_rule = text
            .split_once('(')
            .is_some_and(|(name, rest)| is_borrowed(name) && !rest.starts_with(char::is_uppercase));
        is_a_permission_rule || text.split(['|', ',']).all(is_borrowed)
    }
}

fn is_a_list(text: &str, separators: &[char]) -> bool {
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    text.split(separators).all(is_name)
}
