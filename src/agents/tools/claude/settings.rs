//! Reads its settings files.

use super::defects;
use super::permissions::Permissions;
use crate::agents::answer::{Bypass, Rule};
use crate::agents::hooks::hook::{Hook, Protocol};
use crate::agents::hooks::read::read_hooks;
use crate::agents::tool::{Agent, Tool, settings_file};
use crate::parse::path;
use crate::scanner::Repo;

const PROTOCOL: Protocol = Protocol {
    has_exact_matchers: true,
    ..Protocol::USUAL
};

pub fn read(repo: &Repo, tool: &'static Tool) -> Option<Agent> {
    let files: Vec<String> = [".claude/settings.json", ".claude/settings.local.json"]
        .iter()
        .filter_map(|name| settings_file(repo, &[name]))
        .collect();
    let mut agent = Agent::new(
        tool,
        files
            .first()
            .map_or(".claude/settings.json", String::as_str),
    );
    let mut rules = Permissions {
        project: path::parent(path::parent(&agent.file)).to_owned(),
        ..Permissions::default()
    };
    for file in &files {
        let Some(root) = agent.load_strict(repo, file) else {
            continue;
        };
        let permissions = &root["permissions"];
        for (list, key) in [
            (&mut rules.allow, "allow"),
            (&mut rules.ask, "ask"),
            (&mut rules.deny, "deny"),
            (&mut rules.extra_folders, "additionalDirectories"),
        ] {
            list.extend(Rule::list(file, &permissions[key]));
        }
        rules.mode = Rule::list(file, &permissions["defaultMode"])
            .pop()
            .or(rules.mode);
        if root["sandbox"]["enabled"].is_true() {
            rules.sandbox = Some((
                Rule::named(file, &root["sandbox"], "sandbox"),
                root["sandbox"].clone(),
            ));
        }
        if !root["disableAllHooks"].is_true() {
            read_hooks(
                repo,
                &mut agent,
                &PROTOCOL,
                file,
                &root["hooks"],
                &rules.project,
            );
        }
        defects::in_keys(&mut agent, file, &root);
    }
    defects::in_rules(&mut agent, &rules);
    defects::in_files(repo, &mut agent, &rules);
    let restricts = rules
        .deny
        .iter()
        .chain(&rules.ask)
        .any(|rule| defects::dead_form(rule).is_none())
        || rules.sandbox.is_some();
    agent.has_guard =
        restricts || matches!(rules.mode(), "default" | "manual" | "plan" | "dontAsk");
    let any_command = rules
        .allow
        .iter()
        .find(|rule| matches!(rule.parts(), ("Bash", None | Some("*" | ":*"))));
    let is_open = !restricts && !agent.hooks.iter().any(Hook::can_block);
    agent.bypass = match (any_command.filter(|_| is_open), &rules.mode) {
        (Some(rule), _) => Some(Bypass {
            setting: rule.clone(),
            is_certain: true,
        }),
        (None, Some(mode)) if mode.text == "bypassPermissions" && rules.sandbox.is_none() => {
            Some(Bypass {
                setting: mode.clone(),
                is_certain: false,
            })
        }
        _ => None,
    };
    agent.has_guard &= any_command.is_none() || !is_open;
    agent.policy = Box::new(rules);
    (!files.is_empty() || !agent.defects.is_empty()).then_some(agent)
}
