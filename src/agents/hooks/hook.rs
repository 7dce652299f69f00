//! One hook, and the actions that it covers.

use super::matcher::Matcher;
use super::protocol::{Moment, Protocol, Refusal};
use super::script::Script;
use crate::agents::actions::{Action, Effect, is_outside};
use crate::agents::answer::Rule;
use crate::parse::text::contains_any;
use crate::parse::words::has_word;
use crate::parse::{glob, path, shell};

/// Most hooks that hand over to an installed program only log or index, and are not named so.
const GUARD_NAMES: &[&str] = &[
    "/", "guard", "safe", "secur", "protect", "block", "deny", "policy", "check", "valid",
];

pub struct Hook {
    pub command: Rule,
    pub(super) protocol: &'static Protocol,
    pub(super) moment: Moment,
    pub(super) matcher: Matcher,
    /// A permission rule that a call must also match.
    pub(super) condition: Option<Rule>,
    pub(super) script: Script,
    pub(super) is_named_as_a_guard: bool,
    /// Those of the script's ways to refuse that its tool honours.
    pub(super) refusals: Vec<Refusal>,
}

/// Ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    None,
    /// It fires, and reading it does not tell what it does.
    Unknown,
    /// It can refuse, and names the command or path.
    Aimed,
}

impl Hook {
    pub fn can_block(&self) -> bool {
        !self.refusals.is_empty()
    }

    /// It may be a guard, but its decision is made out of sight.
    pub fn is_opaque(&self) -> bool {
        if self.can_block() {
            return false;
        }
        let script = &self.script;
        let hides_its_answer =
            script.is_partial || script.may_refuse_unseen() && !script.returns_its_status();
        hides_its_answer && self.is_named_as_a_guard
    }

    pub fn mentions(&self, word: &str) -> bool {
        let in_condition = |rule: &Rule| has_word(&rule.text, word);
        self.script.mentions(word) || self.condition.as_ref().is_some_and(in_condition)
    }

    pub fn coverage(&self, action: &Action) -> Coverage {
        if !self.fires_for(action) {
            return Coverage::None;
        }
        if !self.can_block() {
            return if self.is_opaque() {
                Coverage::Unknown
            } else {
                Coverage::None
            };
        }
        if self.script.is_unconditional() {
            return Coverage::Aimed;
        }
        let named = match action {
            Action::Read(file) | Action::Write(file) | Action::Shell(_, Effect::Reads(file)) => {
                self.names_path(file)
            }
            Action::Shell(command, _) => self.names_command(command),
            Action::Fetch(_) => Coverage::Unknown,
        };
        let unread = if self.script.is_partial {
            Coverage::Unknown
        } else {
            Coverage::None
        };
        named.max(unread)
    }

    fn fires_for(&self, action: &Action) -> bool {
        let is_matched = match (self.moment, action) {
            (Moment::BeforeShell, Action::Shell(command, _)) => self.matcher.matches(command),
            (Moment::BeforeRead, Action::Read(_)) => true,
            (Moment::BeforeTool, _) => self
                .protocol
                .tools
                .of(action)
                .iter()
                .any(|name| self.matcher.matches(name)),
            _ => false,
        };
        is_matched && self.meets_condition(action)
    }

    fn meets_condition(&self, action: &Action) -> bool {
        let Some((tool, pattern)) = self.condition.as_ref().map(Rule::parts) else {
            return true;
        };
        let is_covered = |pattern: &str| match action {
            Action::Shell(command, _) => {
                glob::wildcard(&pattern.replace(":*", " *"), &format!("{command} "))
                    || pattern == command
            }
            Action::Read(file) | Action::Write(file) => glob::ignore_style(pattern, file),
            Action::Fetch(_) => true,
        };
        self.protocol.tools.of(action).contains(&tool) && pattern.is_none_or(is_covered)
    }

    fn names_path(&self, file: &str) -> Coverage {
        if is_outside(file) {
            return Coverage::Unknown;
        }
        let extension = path::extension(file);
        let by_kind = [format!("*.{extension}"), format!("*\\.{extension}")];
        let names_its_kind =
            !extension.is_empty() && by_kind.iter().any(|glob| self.script.contains(glob));
        let mut stems = file
            .split('/')
            .map(|name| path::stem(name.trim_start_matches('.')));
        match names_its_kind || stems.any(|stem| !stem.is_empty() && self.mentions(stem)) {
            true => Coverage::Aimed,
            false => Coverage::None,
        }
    }

    /// A hook that names `make` and not `deploy` may be about any other target.
    fn names_command(&self, command: &str) -> Coverage {
        let words = key_words(command);
        match words.iter().filter(|word| self.mentions(word)).count() {
            0 => Coverage::None,
            named if named == words.len() => Coverage::Aimed,
            _ => Coverage::Unknown,
        }
    }
}

pub fn is_named_as_a_guard(command: &str) -> bool {
    let argvs = shell::argvs(command);
    argvs.is_empty()
        || argvs
            .iter()
            .flatten()
            .any(|word| contains_any(word, GUARD_NAMES))
}

/// The program and its subcommands. Nearly every hook names `git`, so there only the subcommand counts.
fn key_words(command: &str) -> Vec<&str> {
    let mut words = command.split(' ');
    let program = path::name(words.next().unwrap_or(""));
    let is_subcommand =
        |word: &&str| word.starts_with(char::is_alphabetic) && !word.contains(['/', '.']);
    match program {
        "git" => words.filter(is_subcommand).take(1).collect(),
        "gh" => words.take_while(is_subcommand).take(2).collect(),
        _ => [program]
            .into_iter()
            .chain(words.take_while(is_subcommand).take(1))
            .collect(),
    }
}
