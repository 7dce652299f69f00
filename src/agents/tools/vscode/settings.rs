//! Reads `.vscode/settings.json`, where `false` means ask, not block.

use regex::Regex;

use crate::agents::actions::{Action, Effect};
use crate::agents::answer::{Answer, Bypass, Policy, Rule, has_prefix, strictest};

use crate::agents::tool::{Agent, Tool, is_small_enough};
use crate::model::Access;
use crate::parse::data::Node;
use crate::scanner::Repo;

const SETTINGS: &str = ".vscode/settings.json";
/// VS Code's own list asks before these, whatever else matches.
const ASKS_ANYWAY: [&str; 4] = ["rm", "curl", "wget", "rmdir"];

/// A command or a `/regex/`.
struct Entry {
    rule: Rule,
    is_approved: bool,
    /// `None` for a command.
    regex: Option<Result<Regex, regex::Error>>,
}

impl Entry {
    fn new((pattern, value): (&str, &Node)) -> Entry {
        let regex = pattern
            .strip_prefix('/')
            .and_then(|rest| rest.rsplit_once('/'))
            .map(|(regex, _)| Regex::new(regex));
        Entry {
            rule: Rule::named(SETTINGS, value, pattern),
            is_approved: value.is_true() || value["approve"].is_true(),
            regex,
        }
    }

    fn covers(&self, command: &str) -> bool {
        match &self.regex {
            Some(regex) => regex.as_ref().is_ok_and(|regex| regex.is_match(command)),
            None => has_prefix(command, &self.rule.text),
        }
    }
}

struct Settings {
    terminal: Vec<Entry>,
    sandbox: Option<Rule>,
}

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let mut agent = Agent::new(tool, SETTINGS);
    let root = repo
        .text(SETTINGS)
        .filter(|text| text.contains("\"chat.") && is_small_enough(repo, SETTINGS, text))
        .and_then(|_| repo.data(SETTINGS))
        .unwrap_or_default();
    let entries = root["chat.tools.terminal.autoApprove"]
        .entries()
        .filter(|(_, value)| value.exists());
    let terminal: Vec<Entry> = entries.map(Entry::new).collect();
    let sandbox = Rule::list(SETTINGS, &root["chat.agent.sandbox.enabled"])
        .pop()
        .filter(|setting| setting.text == "on");
    // Which of these a workspace may set is unconfirmed.
    let approves_all = ["chat.tools.global.autoApprove", "chat.tools.autoApprove"]
        .into_iter()
        .find(|key| root[*key].is_true() && sandbox.is_none());
    agent.bypass = approves_all.map(|key| Bypass {
        setting: Rule::named(SETTINGS, &root[key], key),
        is_certain: false,
    });
    agent.has_guard = sandbox.is_some() || terminal.iter().any(|entry| !entry.is_approved);
    agent.is_configured = !terminal.is_empty() || agent.bypass.is_some();
    agent.policy = Box::new(Settings { terminal, sandbox });
    agent
}

impl Settings {
    fn command(&self, command: &str) -> Answer {
        let deciding = self
            .terminal
            .iter()
            .filter(|entry| entry.covers(command))
            .min_by_key(|entry| entry.is_approved);
        match deciding.map(|entry| (&entry.rule, entry.is_approved)) {
            Some((rule, false)) => Answer::by_rule(Access::Ask, rule),
            Some((rule, true))
                if ASKS_ANYWAY
                    .iter()
                    .all(|program| !has_prefix(command, program) || rule.text == *program) =>
            {
                Answer::by_rule(Access::Allow, rule)
            }
            _ => Answer::by_default(Access::Ask),
        }
    }
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match (action, &self.sandbox) {
            (Action::Shell(_, Effect::Connects(_) | Effect::Writes(_)), Some(sandbox)) => {
                Answer::by_rule(Access::Deny, sandbox)
            }
            (Action::Shell(command, _), _) => strictest(command, |part| self.command(part)),
            _ => Answer::by_default(Access::Unknown),
        }
    }
}
