//! What each agent tool would do with a concrete action, given only what the repository commits.
//!
//! The tools give the same text different meanings, so each has its own evaluator.
//! docs/agent-tools.md lists the source and date of every fact used here.

mod actions;
mod claude;
mod claude_defects;
mod codex;
pub mod context;
mod copilot;
mod cursor;
mod gemini;
mod guards;
mod hooks;
mod launches;
mod opencode;
pub mod prohibitions;
mod secret_files;

pub use self::actions::{Action, Effect, Risk};
pub use self::guards::{Guard, command_prefix, guard};
pub use self::launches::{Launch, launches, may_be_started_by};
pub use self::secret_files::{secret_files, unignored_secret_files};

use self::hooks::Hook;
use crate::model::{Access, Label, Place, Text};
use crate::parse::data::{Node, SyntaxError};
use crate::parse::{data, glob, path, shell};
use crate::scanner::{Limit, Repo};

/// Every action is put to every rule.
const SETTINGS_SIZE: Limit = (256, Label::new("KiB of agent settings", "KiB 智能体设置"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Claude,
    Codex,
    Gemini,
    Cursor,
    OpenCode,
    Copilot,
}

impl Tool {
    pub fn name(self) -> &'static str {
        [
            "Claude Code",
            "Codex",
            "Gemini CLI",
            "Cursor",
            "OpenCode",
            "Copilot",
        ][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub access: Access,
    /// The rule, hook or setting that decided; `None` for a tool's default.
    pub by: Option<Rule>,
    /// It is aimed at this very action, unlike a mode's general prompt.
    pub is_specific: bool,
}

impl Answer {
    fn by_default(access: Access) -> Answer {
        Answer {
            access,
            by: None,
            is_specific: false,
        }
    }

    fn by_mode(access: Access, mode: Option<&Rule>) -> Answer {
        Answer {
            access,
            by: mode.cloned(),
            is_specific: false,
        }
    }

    fn by_rule(access: Access, rule: &Rule) -> Answer {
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
    fn at(file: &str, node: &Node) -> Rule {
        Rule {
            text: node.str().to_owned(),
            place: Place::line(file, node.line),
        }
    }

    fn named(file: &str, node: &Node, text: &str) -> Rule {
        Rule {
            text: text.to_owned(),
            place: Place::line(file, node.line),
        }
    }

    fn list(file: &str, node: &Node) -> Vec<Rule> {
        node.items()
            .iter()
            .filter(|item| item.text().is_some())
            .map(|item| Rule::at(file, item))
            .collect()
    }

    /// `Tool(argument)` as its two halves; the argument is `None` for a bare name.
    fn parts(&self) -> (&str, Option<&str>) {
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

trait Policy: Send + Sync {
    fn answer(&self, action: &Action) -> Answer;
}

/// For a tool whose settings do not load, or say nothing about permissions.
struct NoPolicy;

impl Policy for NoPolicy {
    fn answer(&self, _: &Action) -> Answer {
        Answer::by_default(Access::Unknown)
    }
}

pub struct Agent {
    pub tool: Tool,
    /// Its main settings file.
    pub file: String,
    /// Something committed restricts it.
    pub has_guard: bool,
    pub bypass: Option<Bypass>,
    pub defects: Vec<Defect>,
    hooks: Vec<Hook>,
    policy: Box<dyn Policy>,
}

impl Agent {
    fn new(tool: Tool, file: &str) -> Agent {
        Agent {
            tool,
            file: file.to_owned(),
            has_guard: false,
            bypass: None,
            defects: Vec::new(),
            hooks: Vec::new(),
            policy: Box::new(NoPolicy),
        }
    }

    /// A hook is a program, so one that may cover an action makes the answer unknown at best.
    pub fn answer(&self, action: &Action) -> Answer {
        let answer = self.policy.answer(action);
        match self.hooks.iter().find(|hook| hook.may_block(action)) {
            Some(hook) if !answer.is_guarded() => {
                Answer::by_rule(answer.access.max(Access::Unknown), &hook.command)
            }
            _ => answer,
        }
    }

    /// The spelling of a risk that fares best.
    pub fn weakest<'a>(&self, spellings: &'a [Action]) -> Option<(&'a Action, Answer)> {
        spellings
            .iter()
            .map(|action| (action, self.answer(action)))
            .min_by_key(|(_, answer)| answer.access)
    }

    fn defect(&mut self, place: Place, is_certain: bool, what: Text, fix: Text) {
        self.defects.push(Defect {
            place,
            what,
            fix,
            is_certain,
        });
    }

    /// Parses one of its files; one that does not parse is a defect.
    fn load(&mut self, repo: &Repo, file: &str) -> Option<Node> {
        let text = repo
            .text(file)
            .filter(|text| is_small_enough(repo, file, text))?;
        let parsed = if self.tool == Tool::Claude {
            data::json(text, true)
        } else {
            data::parse(file, text)
        };
        let tool = self.tool.name();
        let report = |error: SyntaxError| {
            if error.is_past_a_limit() {
                return repo.skip_unparsed(file, &error);
            }
            let SyntaxError { line, cause } = error;
            let what = msg!(
                "{tool} cannot parse this file ({cause}), so none of its rules apply",
                "{tool} 无法解析此文件（{cause}），其中的规则全部失效"
            );
            self.defect(
                Place::line(file, line),
                true,
                what,
                msg!(
                    "Correct the syntax at {file}:{line}.",
                    "修正 {file}:{line} 的语法。"
                ),
            );
        };
        parsed.map_err(report).ok()
    }
}

fn is_small_enough(repo: &Repo, file: &str, text: &str) -> bool {
    repo.is_within_limit(file, text.len() >> 10, SETTINGS_SIZE)
}

/// The tools for which the repository commits settings.
pub fn configured(repo: &Repo) -> Vec<Agent> {
    let readers: [fn(&Repo) -> Option<Agent>; 6] = [
        claude::read,
        codex::read,
        gemini::read,
        cursor::read,
        opencode::read,
        copilot::read,
    ];
    let mut agents: Vec<Agent> = readers.iter().filter_map(|read| read(repo)).collect();
    agents
        .iter_mut()
        .for_each(|agent| agent.has_guard |= agent.hooks.iter().any(Hook::can_block));
    agents
}

/// The nearest committed file among `names`. An untracked `*.local.*` file is one person's own.
fn settings_file(repo: &Repo, names: &str) -> Option<String> {
    repo.nearest(&repo.scope, &names.split(' ').collect::<Vec<_>>())
        .filter(|file| {
            !path::name(file).contains(".local.")
                || repo.git.is_some() && repo.file(file).is_some_and(|file| file.tracked)
        })
}

/// A line of several commands gets the strictest of their answers.
fn strictest(line: &str, answer: impl Fn(&str) -> Answer) -> Answer {
    let answers = shell::argvs(line)
        .into_iter()
        .map(|argv| answer(&argv.join(" ")));
    answers
        .max_by_key(|answer| answer.access)
        .unwrap_or(Answer::by_default(Access::Unknown))
}

fn has_prefix(command: &str, prefix: &str) -> bool {
    command
        .strip_prefix(prefix.trim())
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The line of a gitignore-style file that covers `target`.
fn ignoring(rules: &[Rule], target: &str) -> Option<Rule> {
    let last = rules
        .iter()
        .rev()
        .find(|rule| glob::ignore_style(rule.text.trim_start_matches('!'), target));
    last.filter(|rule| !rule.text.starts_with('!')).cloned()
}

fn ignore_file(repo: &Repo, name: &str) -> Vec<Rule> {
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
