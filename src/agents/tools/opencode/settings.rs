//! OpenCode: the last matching rule wins. Version 1 allows by default, and version 2 asks.

use crate::agents::actions::Action;
use crate::agents::actions::is_outside;
use crate::agents::answer::{Answer, Bypass, Policy, Rule, strictest};
use crate::agents::tool::{Agent, Tool, settings_file};
use crate::model::Access;
use crate::parse::data::Node;
use crate::parse::glob;
use crate::scanner::Repo;

struct Entry {
    tool: String,
    pattern: String,
    access: Access,
    rule: Rule,
}

struct Settings {
    entries: Vec<Entry>,
    is_v2: bool,
}

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let file = settings_file(
        repo,
        &[
            "opencode.json",
            "opencode.jsonc",
            ".opencode/opencode.json",
            ".opencode/opencode.jsonc",
        ],
    )
    .unwrap_or(tool.settings.to_owned());
    let mut agent = Agent::new(tool, &file);
    let root = agent.load(repo, &file).unwrap_or_default();
    if agent.has_refused(&file) {
        return agent;
    }
    let entry = |tool: &str, pattern: &str, effect: &Node| {
        let (_, access) = [
            ("allow", Access::Allow),
            ("ask", Access::Ask),
            ("deny", Access::Deny),
        ]
        .into_iter()
        .find(|(name, _)| *name == effect.str())?;
        let rule = Rule::named(
            &file,
            effect,
            &format!("\"{pattern}\": \"{}\"", effect.str()),
        );
        Some(Entry {
            tool: tool.replace("shell", "bash"),
            pattern: pattern.to_owned(),
            access,
            rule,
        })
    };
    let mut entries = Vec::from_iter(entry("*", "*", &root["permission"]));
    for (tool, value) in root["permission"].entries() {
        entries.extend(
            entry(tool, "*", value).into_iter().chain(
                value
                    .entries()
                    .filter_map(|(pattern, effect)| entry(tool, pattern, effect)),
            ),
        );
    }
    entries.extend(root["permissions"].items().iter().filter_map(|rule| {
        entry(
            rule["action"].str(),
            rule["resource"].text().unwrap_or("*"),
            &rule["effect"],
        )
    }));
    for (index, guard) in entries
        .iter()
        .enumerate()
        .filter(|(_, guard)| guard.access != Access::Allow)
    {
        match entries[index + 1..].iter().find(|later| {
            later.access == Access::Allow
                && later.pattern == "*"
                && glob::wildcard(&later.tool, &guard.tool)
        }) {
            Some(later) => {
                let (text, cancelling) = (&guard.rule.text, &later.rule.text);
                let what = msg!(
                    "`{text}` is cancelled by the later `{cancelling}`: the last match wins",
                    "`{text}` 被后面的 `{cancelling}` 抵消：以最后匹配的为准"
                );
                let restricts_again = |last: &Entry| {
                    last.access != Access::Allow
                        && glob::wildcard(&last.tool, &guard.tool)
                        && glob::wildcard(&last.pattern, &guard.pattern)
                };
                let mut after = entries
                    .iter()
                    .rev()
                    .take_while(|last| !std::ptr::eq(*last, later));
                agent.defect(
                    guard.rule.place.clone(),
                    !after.any(restricts_again),
                    what,
                    msg!(
                        "Put `{cancelling}` first.",
                        "把 `{cancelling}` 放到最前面。"
                    ),
                );
            }
            None => agent.has_guard = true,
        }
    }
    let any_command = entries.iter().find(|entry| {
        entry.pattern == "*" && glob::wildcard(&entry.tool, "bash") && entry.access == Access::Allow
    });
    agent.bypass = any_command
        .filter(|_| entries.iter().all(|entry| entry.access == Access::Allow))
        .map(|entry| Bypass {
            setting: entry.rule.clone(),
            is_certain: true,
        });
    agent.is_configured = !entries.is_empty();
    agent.policy = Box::new(Settings {
        entries,
        is_v2: root.has("permissions"),
    });
    agent
}

impl Settings {
    fn last(&self, tool: &str, subject: &str, default: Access) -> Answer {
        let covers = |pattern: &str| {
            glob::wildcard(pattern, subject)
                || pattern.strip_suffix(" *") == Some(subject)
                || pattern
                    .strip_prefix("**/")
                    .is_some_and(|rest| glob::wildcard(rest, subject))
        };
        match self
            .entries
            .iter()
            .rev()
            .find(|entry| glob::wildcard(&entry.tool, tool) && covers(&entry.pattern))
        {
            Some(entry) => Answer {
                is_specific: entry.pattern != "*" || entry.access == Access::Deny,
                ..Answer::by_rule(entry.access, &entry.rule)
            },
            None => Answer::by_default(if self.is_v2 { Access::Ask } else { default }),
        }
    }
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            Action::Read(target) | Action::Write(target) if is_outside(target) => {
                self.last("external_directory", target, Access::Ask)
            }
            // Its docs say that `.env` is denied and its code that it asks; either way it does not just run.
            Action::Read(target) => self.last(
                "read",
                target,
                if target.contains(".env") {
                    Access::Ask
                } else {
                    Access::Allow
                },
            ),
            Action::Write(target) => self.last("edit", target, Access::Allow),
            Action::Fetch(host) => self.last("webfetch", &format!("https://{host}"), Access::Allow),
            Action::Shell(command, _) => {
                strictest(command, |part| self.last("bash", part, Access::Allow))
            }
        }
    }
}
