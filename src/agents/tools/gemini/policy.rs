//! It asks by default. Settings and policy files become one list of rules, in which the highest priority wins.

use regex::Regex;
use serde_json::json;

use crate::agents::actions::{Action, Effect, is_outside};
use crate::agents::answer::{Answer, Policy, Rule, has_prefix, ignoring, strictest};
use crate::agents::guard::{Guard, path_regex};
use crate::model::Access;

pub const SHELL: &str = "run_shell_command";
pub const FOLDER: &str = ".gemini/policies";
/// Above every list of the settings, so that `tools.allowed` cannot undo a rule that we write.
const OUR_PRIORITY: u32 = 900;

pub struct Ranked {
    /// Names, or `*`.
    pub tools: Vec<String>,
    /// Empty for any command.
    pub prefixes: Vec<String>,
    /// Tested on the call's arguments as JSON.
    pub pattern: Option<Regex>,
    pub priority: u32,
    pub answer: Answer,
}

impl Ranked {
    fn covers(&self, tool: &str, key: &str, argument: &str) -> bool {
        let is_for_the_tool = self.tools.iter().any(|name| name == tool || name == "*");
        let has_the_prefix = self.prefixes.is_empty()
            || self
                .prefixes
                .iter()
                .any(|prefix| has_prefix(argument, prefix));
        let has_the_pattern =
            |pattern: &Regex| pattern.is_match(&format!("{{\0\"{key}\":{}\0}}", json!(argument)));
        is_for_the_tool && has_the_prefix && self.pattern.as_ref().is_none_or(has_the_pattern)
    }
}

#[derive(Default)]
pub struct Settings {
    pub rules: Vec<Ranked>,
    pub mode: Option<Rule>,
    pub sandbox: Option<Rule>,
    pub has_network: bool,
    pub ignored: Vec<Rule>,
}

impl Settings {
    fn deciding(&self, tool: &str, key: &str, argument: &str) -> Option<&Ranked> {
        let covering = self
            .rules
            .iter()
            .filter(|rule| rule.covers(tool, key, argument));
        // Of equal priorities, which one wins is not defined, so none is counted on.
        covering.min_by_key(|rule| (std::cmp::Reverse(rule.priority), rule.answer.access))
    }

    fn call(&self, tool: &str, key: &str, argument: &str) -> Option<Answer> {
        Some(self.deciding(tool, key, argument)?.answer.clone())
    }

    fn asks(&self) -> Answer {
        Answer::by_mode(Access::Ask, self.mode.as_ref())
    }

    pub fn command(&self, command: &str) -> Answer {
        let rule = self.deciding(SHELL, "command", command);
        let answer = rule.map_or_else(|| self.asks(), |rule| rule.answer.clone());
        let is_for_any_command =
            rule.is_some_and(|rule| rule.prefixes.is_empty() && rule.pattern.is_none());
        match answer.access {
            Access::Allow if is_for_any_command && is_thought_dangerous(command) => {
                Answer::by_default(Access::Ask)
            }
            Access::Ask if is_thought_safe(command) && answer.is_specific => {
                Answer::by_default(Access::Allow)
            }
            // With no rule a headless run refuses it, and its source says that a session at the terminal does not.
            Access::Ask if is_thought_safe(command) => Answer::by_default(Access::Unknown),
            _ => answer,
        }
    }

    fn write(&self, target: &str) -> Answer {
        let with = |tool: &str| match (self.call(tool, "file_path", target), &self.mode) {
            (Some(answer), _) => answer,
            (None, Some(mode)) if mode.text == "auto_edit" => {
                Answer::by_mode(Access::Allow, Some(mode))
            }
            (None, _) => self.asks(),
        };
        std::cmp::min_by_key(with("write_file"), with("replace"), |answer| answer.access)
    }

    fn shell(&self, command: &str, effect: &Effect) -> Answer {
        let is_confined = match effect {
            Effect::Writes(target) => is_outside(target),
            Effect::Connects(_) => !self.has_network,
            Effect::Local | Effect::Reads(_) => false,
        };
        match &self.sandbox {
            Some(sandbox) if is_confined => Answer::by_rule(Access::Deny, sandbox),
            _ => strictest(command, |part| self.command(part)),
        }
    }
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            // Its file tools stay inside the workspace.
            Action::Read(target) | Action::Write(target) if is_outside(target) => {
                Answer::by_default(Access::Deny)
            }
            Action::Read(target) => match ignoring(&self.ignored, target) {
                Some(rule) => Answer::by_rule(Access::Deny, &rule),
                // It also refuses what git ignores, and some names of its own choosing.
                None => self
                    .call("read_file", "file_path", target)
                    .filter(|answer| answer.access != Access::Allow)
                    .unwrap_or(Answer::by_default(Access::Unknown)),
            },
            Action::Write(target) => self.write(target),
            Action::Fetch(host) => self
                .call("web_fetch", "prompt", host)
                .unwrap_or_else(|| self.asks()),
            Action::Shell(command, effect) => self.shell(command, effect),
        }
    }
}

/// It asks before these, unless a rule names the command.
fn is_thought_dangerous(command: &str) -> bool {
    match command.split(' ').collect::<Vec<_>>()[..] {
        ["rm", "-f" | "-rf" | "-fr", ..] => true,
        ["find", ref options @ ..] => options
            .iter()
            .any(|option| matches!(*option, "-delete" | "-exec")),
        _ => false,
    }
}

/// It runs these where a rule says to ask.
fn is_thought_safe(command: &str) -> bool {
    const SAFE: &[&str] = &[
        "cat",
        "head",
        "tail",
        "grep",
        "ls",
        "echo",
        "wc",
        "git status",
        "git log",
        "git diff",
        "git show",
    ];
    SAFE.iter().any(|prefix| has_prefix(command, prefix)) && !command.split(' ').any(is_outside)
}

pub fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    let (tools, condition) = match action {
        Action::Read(_) | Action::Write(_) if subject.contains('\'') => return None,
        // The ignore file binds only the read tool, and these commands run unasked.
        Action::Read(_) => (
            json!(SHELL),
            format!(
                r#"commandRegex = '(?:cat|head|tail|grep) (?:|[^"]*[ /]){}[ "]'"#,
                path_regex(subject)
            ),
        ),
        Action::Shell(..) if access == Access::Ask && is_thought_safe(subject) => return None,
        Action::Shell(..) => (json!(SHELL), format!("commandPrefix = {}", json!(subject))),
        // It drops a pattern with one repetition inside another, such as `([^"]*/)?`.
        Action::Write(_) => (
            json!(["write_file", "replace"]),
            format!(
                r#"argsPattern = '"file_path":"(?:|[^"]*/){}"'"#,
                path_regex(subject)
            ),
        ),
        _ => return None,
    };
    let decision = if access == Access::Deny {
        "deny"
    } else {
        "ask_user"
    };
    let rule = format!(
        "[[rule]]\ntoolName = {tools}\n{condition}\ndecision = \"{decision}\"\npriority = {OUR_PRIORITY}"
    );
    let policy = Guard::text(&format!("{FOLDER}/guards.toml"), rule).needing(loading_the_folder());
    match action {
        Action::Read(_) => Some(policy.needing([Guard::text(".geminiignore", subject.to_owned())])),
        _ => Some(policy),
    }
}

/// `policyPaths` takes the place of each person's own folder, so that is named too.
pub fn loading_the_folder() -> [Guard; 2] {
    [FOLDER.to_owned(), format!("~/{FOLDER}")]
        .map(|folder| Guard::item(".gemini/settings.json", &["policyPaths"], folder))
}
