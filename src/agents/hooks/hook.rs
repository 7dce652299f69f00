//! One hook, and how its tool treats hooks.

use std::sync::OnceLock;

use regex::Regex;

use crate::agents::actions::{Action, Effect, is_outside};
use crate::agents::answer::Rule;
use crate::parse::path;
use crate::parse::words::{Words, has_word};

/// Each tool's names for running a command, reading and writing.
const SHELL_TOOLS: &[&str] = &["Bash", "run_shell_command", "Shell", "bash"];
const READ_TOOLS: &[&str] = &["Read", "read_file", "view"];
const WRITE_TOOLS: &[&str] = &[
    "Edit",
    "Write",
    "apply_patch",
    "write_file",
    "replace",
    "edit",
    "create",
];

pub static BLOCKS: Words = Words::new(&[
    "exit 2",
    "exit(2",
    "exit (2",
    "return 2",
    "exitcode = 2",
    "\"deny\"",
    "'deny'",
    "\\\"deny\\\"",
    "\"ask\"",
    "'ask'",
    "\"block\"",
    "'block'",
    "\\\"block\\\"",
    "exit $*",
    "exit \"$*",
    "exit(code",
    "exit(exit*",
    "exit(result*",
    "exit(status",
    "exit(rc",
]);
pub static FAILS: Words = Words::new(&["exit 1", "exit(1"]);

pub struct Protocol {
    /// A hook that fails blocks the call.
    pub fails_closed: bool,
    pub has_exact_matchers: bool,
    /// The vendor says that the call goes ahead on exit 1.
    pub documents_exit_1: bool,
}

impl Protocol {
    pub const USUAL: Protocol = Protocol {
        fails_closed: false,
        has_exact_matchers: false,
        documents_exit_1: true,
    };
}

pub struct Hook {
    pub command: Rule,
    pub(super) event: String,
    pub(super) matcher: String,
    pub(super) compiled_matcher: OnceLock<Option<Regex>>,
    /// Its script, or else its command; `None` when the decision is made out of sight.
    pub(super) source: Option<String>,
    pub(super) blocks: bool,
}

impl Hook {
    pub fn can_block(&self) -> bool {
        self.blocks
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.source
            .as_ref()
            .is_some_and(|source| has_word(source, text))
    }

    /// It fires for the action, and either names it or cannot be read.
    pub fn may_block(&self, action: &Action) -> bool {
        let file_words = |target: &str| {
            if is_outside(target) {
                Vec::new()
            } else {
                target
                    .split('/')
                    .map(|name| path::stem(name.trim_start_matches('.')).to_owned())
                    .collect()
            }
        };
        let (tools, words) = match action {
            Action::Read(target) => (READ_TOOLS, file_words(target)),
            Action::Write(target) => (WRITE_TOOLS, file_words(target)),
            Action::Shell(_, Effect::Reads(target)) => (SHELL_TOOLS, file_words(target)),
            Action::Shell(command, _) => (
                SHELL_TOOLS,
                command
                    .split(' ')
                    .filter(|word| {
                        word.len() > 1
                            && !word.starts_with('-')
                            && !matches!(*word, "git" | "src" | "origin" | "main")
                    })
                    .take(2)
                    .map(|word| path::name(word).to_owned())
                    .collect(),
            ),
            Action::Fetch(_) => (&["WebFetch", "web_fetch"][..], Vec::new()),
        };
        let fires = || match self.event.as_str() {
            "beforeShellExecution" => tools == SHELL_TOOLS,
            "beforeReadFile" => tools == READ_TOOLS,
            _ => {
                matches!(self.matcher.as_str(), "" | "*")
                    || self
                        .compiled_matcher
                        .get_or_init(|| Regex::new(&self.matcher).ok())
                        .as_ref()
                        .is_some_and(|matcher| tools.iter().any(|tool| matcher.is_match(tool)))
            }
        };
        self.blocks
            && fires()
            && (words.is_empty()
                || self.source.is_none()
                || words
                    .iter()
                    .any(|word| !word.is_empty() && self.mentions(word)))
    }
}
