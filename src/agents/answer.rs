//! What a tool does with an action, and the piece of configuration that decides it.

use super::actions::Action;
use super::guard::Guard;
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
    /// A hook fires that may refuse the action.
    pub is_up_to_a_hook: bool,
    /// The setting that would close the way by which the action gets through.
    pub remedy: Option<&'static str>,
}

impl Answer {
    pub(super) fn by_default(access: Access) -> Answer {
        Answer::by_mode(access, None)
    }

    pub(super) fn by_mode(access: Access, mode: Option<&Rule>) -> Answer {
        Answer {
            access,
            by: mode.cloned(),
            is_specific: false,
            is_up_to_a_hook: false,
            remedy: None,
        }
    }

    pub(super) fn by_rule(access: Access, rule: &Rule) -> Answer {
        Answer {
            is_specific: true,
            ..Answer::by_mode(access, Some(rule))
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

    /// It names the tool with no narrower pattern.
    pub(super) fn is_for_all_of(&self, tool: &str) -> bool {
        matches!(self.parts(), (name, None | Some("*" | ":*")) if name == tool)
    }

    /// `Tool(argument)` as its two halves; the argument is `None` for a bare name. An unclosed rule is all name.
    pub(super) fn parts(&self) -> (&str, Option<&str>) {
        match self.text.trim().split_once('(') {
            Some((tool, rest)) if rest.ends_with(')') => (tool, rest.strip_suffix(')')),
            _ => (self.text.trim(), None),
        }
    }
}

/// A setting that does not do what it is written to do.
#[derive(Clone, Debug)]
pub struct Defect {
    pub place: Place,
    pub what: Text,
    pub fix: Text,
    /// What baselines know it by.
    pub key: String,
    /// It was run or is documented, and nothing else covers the same action.
    pub is_certain: bool,
    /// It concerns a feedback hook or a server, and so leaves the guards as they are.
    pub is_aside: bool,
    /// The edits that `fix` makes for it.
    pub mends: Vec<Guard>,
}

impl Defect {
    pub(super) fn new(place: Place, what: Text, fix: Text) -> Defect {
        Defect {
            key: what.en.clone(),
            place,
            what,
            fix,
            is_certain: true,
            is_aside: false,
            mends: Vec::new(),
        }
    }

    pub(super) fn doubtful_if(self, is_doubtful: bool) -> Defect {
        Defect {
            is_certain: self.is_certain && !is_doubtful,
            ..self
        }
    }

    pub(super) fn aside_if(self, is_aside: bool) -> Defect {
        Defect {
            is_aside,
            ..self.doubtful_if(is_aside)
        }
    }

    /// Keeps the key that a released wording gave it.
    pub(super) fn known_as(self, key: impl Into<String>) -> Defect {
        Defect {
            key: key.into(),
            ..self
        }
    }

    pub(super) fn mended_by(self, mends: impl IntoIterator<Item = Guard>) -> Defect {
        Defect {
            mends: mends.into_iter().collect(),
            ..self
        }
    }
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
