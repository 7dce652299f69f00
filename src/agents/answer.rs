//! What a tool does with an action, and the piece of configuration that decides it.

use super::actions::Action;
use crate::model::{Access, Place, Text};
use crate::parse::data::Node;
use crate::parse::{glob, shell};
use crate::scanner::Repo;

#[derive(Clone, Debug)]
pub struct Answer {
    pub access: Access,
    /// The rule, hook or setting that decided; `None` for a tool's default.
    pub by: Option<Rule>,
    /// It is aimed at this very action, unlike a mode's general prompt.
    pub is_specific: bool,
}

impl Answer {
    pub(super) fn by_default(access: Access) -> Answer {
        Answer {
            access,
            by: None,
            is_specific: false,
        }
    }

    pub(super) fn by_mode(access: Access, mode: Option<&Rule>) -> Answer {
        Answer {
            access,
            by: mode.cloned(),
            is_specific: false,
        }
    }

    pub(super) fn by_rule(access: Access, rule: &Rule) -> Answer {
        Answer {
            access,
            by: Some(rule.clone()),
            is_specific: true,
        }
    }

    /// Something aimed at the action stops it, or may.
    pub fn is_guarded(&self) -> bool {
        self.is_specific && self.access != Access::Allow
    }
}

/// A piece of configuration, as written and where.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub text: String,
    pub place: Place,
}

impl Rule {
    pub(super) fn at(file: &str, node: &Node) -> Rule {
        Rule {
            text: node.str().to_owned(),
            place: Place::line(file, node.line),
        }
    }

    pub(super) fn named(file: &str, node: &Node, text: &str) -> Rule {
        Rule {
            text: text.to_owned(),
            place: Place::line(file, node.line),
        }
    }

    pub(super) fn list(file: &str, node: &Node) -> Vec<Rule> {
        node.items()
            .iter()
            .filter(|item| item.text().is_some())
            .map(|item| Rule::at(file, item))
            .collect()
    }

    /// `Tool(argument)` as its two halves; the argument is `None` for a bare name.
    pub(super) fn parts(&self) -> (&str, Option<&str>) {
        match self.text.trim().split_once('(') {
            Some((tool, rest)) => (tool, Some(rest.strip_suffix(')').unwrap_or(rest))),
            None => (self.text.trim(), None),
        }
    }
}

/// A guard that does nothing.
#[derive(Clone, Debug)]
pub struct Defect {
    pub place: Place,
    pub what: Text,
    pub fix: Text,
    /// The vendor documents it, and nothing else covers the same action.
    pub is_certain: bool,
}

/// A setting that leaves neither approval nor a sandbox.
#[derive(Clone, Debug)]
pub struct Bypass {
    pub setting: Rule,
    /// Current versions honour it.
    pub is_certain: bool,
}

pub(super) trait Policy: Send + Sync {
    fn answer(&self, action: &Action) -> Answer;
}

/// For a tool whose settings do not load, or say nothing about permissions.
pub(super) struct NoPolicy;

impl Policy for NoPolicy {
    fn answer(&self, _: &Action) -> Answer {
        Answer::by_default(Access::Unknown)
    }
}

/// A line of several commands gets the strictest of their answers.
pub(super) fn strictest(line: &str, answer: impl Fn(&str) -> Answer) -> Answer {
    let answers = shell::argvs(line)
        .into_iter()
        .map(|argv| answer(&argv.join(" ")));
    answers
        .max_by_key(|answer| answer.access)
        .unwrap_or(Answer::by_default(Access::Unknown))
}

pub(super) fn has_prefix(command: &str, prefix: &str) -> bool {
    command
        .strip_prefix(prefix.trim())
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The line of a gitignore-style file that covers `target`.
pub(super) fn ignoring(rules: &[Rule], target: &str) -> Option<Rule> {
    let last = rules
        .iter()
        .rev()
        .find(|rule| glob::ignore_style(rule.text.trim_start_matches('!'), target));
    last.filter(|rule| !rule.text.starts_with('!')).cloned()
}

pub(super) fn ignore_file(repo: &Repo, name: &str) -> Vec<Rule> {
    let lines = repo
        .text(name)
        .unwrap_or("")
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    lines
        .map(|(index, line)| Rule {
            text: line.trim().to_owned(),
            place: Place::line(name, index + 1),
        })
        .collect()
}
