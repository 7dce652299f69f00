//! Reads its settings files.

use super::defects;
use super::permissions::Permissions;
use crate::agents::answer::{Bypass, Defect, Rule};
use crate::agents::hooks::read::{BAD_MATCHER_KEY, read_hooks};
use crate::agents::schema::{Kind, Schema};
use crate::agents::tool::{Agent, DROPS_THE_FILE, Tool, settings_file};
use crate::model::Place;
use crate::parse::data::Node;
use crate::scanner::Repo;

const FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];
const MODES: &[&str] = &[
    "default",
    "manual",
    "acceptEdits",
    "plan",
    "dontAsk",
    "auto",
    "bypassPermissions",
];
/// Only keys for which a wrong value was seen to cost the file. For some others it is passed over.
const SCHEMA: Schema = &[
    ("permissions.allow", Kind::List),
    ("permissions.ask", Kind::List),
    ("permissions.deny", Kind::List),
    ("permissions.additionalDirectories", Kind::List),
    ("permissions.defaultMode", Kind::OneOf(MODES)),
    (
        "permissions.disableBypassPermissionsMode",
        Kind::OneOf(&["disable"]),
    ),
    ("permissions.disableAutoMode", Kind::OneOf(&["disable"])),
    ("sandbox", Kind::Table),
    ("sandbox.enabled", Kind::Flag),
    ("sandbox.allowUnsandboxedCommands", Kind::Flag),
    ("sandbox.autoAllowBashIfSandboxed", Kind::Flag),
    ("sandbox.excludedCommands", Kind::List),
    ("sandbox.network", Kind::Table),
    ("sandbox.network.allowedDomains", Kind::List),
    ("sandbox.filesystem.denyRead", Kind::List),
    ("alwaysThinkingEnabled", Kind::Flag),
    ("claudeMdExcludes", Kind::List),
    ("cleanupPeriodDays", Kind::Number(1)),
    ("disableAllHooks", Kind::Flag),
    ("enableAllProjectMcpServers", Kind::Flag),
    ("enabledPlugins", Kind::Table),
    ("env", Kind::Table),
    ("includeCoAuthoredBy", Kind::Flag),
    ("model", Kind::Text),
    ("outputStyle", Kind::Text),
    ("respectGitignore", Kind::Flag),
    ("statusLine", Kind::Table),
];
/// A malformed hook of these events costs the file. One of any other event is only skipped.
const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let files: Vec<String> = FILES
        .iter()
        .filter_map(|name| settings_file(repo, &[name]))
        .collect();
    let mut agent = Agent::new(tool, files.first().map_or(tool.settings, String::as_str));
    let mut rules = Permissions {
        project: agent.folder().to_owned(),
        ..Permissions::default()
    };
    for file in &files {
        let Some(root) = agent.load_strict(repo, file) else {
            continue;
        };
        agent.check(file, &root, SCHEMA, DROPS_THE_FILE);
        check_hooks(&mut agent, file, &root["hooks"]);
        if agent.has_refused(file) {
            continue;
        }
        add_rules(&mut rules, file, &root);
        if !root["disableAllHooks"].is_true() {
            read_hooks(repo, &mut agent, file, &root["hooks"]);
        }
        defects::in_keys(&mut agent, file, &root);
    }
    defects::in_rules(repo, &mut agent, &rules);
    defects::in_files(repo, &mut agent, &rules);

    let mut limits = rules.deny.iter().chain(&rules.ask);
    let restricts = rules.sandbox.is_some() || limits.any(defects::is_live);
    let is_open = !restricts && !agent.may_be_held_by_a_hook();
    let any_command = rules
        .allow
        .iter()
        .find(|rule| is_open && rule.is_for_all_of("Bash"));
    let mode_asks = matches!(rules.mode(), "default" | "manual" | "plan" | "dontAsk");
    let skips_prompts = rules.mode() == "bypassPermissions" && rules.sandbox.is_none();
    let bypass = any_command.or(rules.mode.as_ref().filter(|_| skips_prompts));
    agent.bypass = bypass.map(|setting| Bypass {
        setting: setting.clone(),
        is_certain: any_command.is_some(),
    });
    agent.has_guard =
        restricts || mode_asks && !rules.allow.iter().any(|rule| rule.is_for_all_of("Bash"));
    agent.is_configured = !files.is_empty();
    agent.policy = Box::new(rules);
    agent
}

fn add_rules(rules: &mut Permissions, file: &str, root: &Node) {
    let list = |key: &str| Rule::list(file, &root["permissions"][key]);
    rules.allow.extend(list("allow"));
    rules.ask.extend(list("ask"));
    rules.deny.extend(list("deny"));
    rules.extra_folders.extend(list("additionalDirectories"));
    if let Some(mode) = list("defaultMode").pop() {
        rules.mode = Some(mode);
    }
    let sandbox = &root["sandbox"];
    if sandbox["enabled"].is_true() {
        rules.sandbox = Some((Rule::named(file, sandbox, "sandbox"), sandbox.clone()));
    }
}

fn check_hooks(agent: &mut Agent, file: &str, events: &Node) {
    let defect = |node: &Node| {
        Defect::new(
            Place::line(file, node.line),
            msg!(
                "Claude Code rejects the shape of this hook, and so {outcome}",
                "Claude Code 不接受这个钩子的写法，因此{outcome}",
                outcome = DROPS_THE_FILE
            ),
            msg!(
                "Give it this shape:\n\"hooks\": {{\"PreToolUse\": [{{\"matcher\": \"Bash\", \"hooks\": [{{\"type\": \"command\", \"command\": \"…\"}}]}}]}}",
                "改成这种结构：\n\"hooks\": {{\"PreToolUse\": [{{\"matcher\": \"Bash\", \"hooks\": [{{\"type\": \"command\", \"command\": \"…\"}}]}}]}}"
            ),
        )
    };
    if events.is_list() && events.items().iter().any(|group| group.has("hooks")) {
        agent.refuse(defect(events));
    }
    for groups in STRICT_EVENTS.map(|event| &events[event]) {
        for group in groups.items() {
            if group["matcher"].is_list() {
                agent.refuse(defect(group).known_as(BAD_MATCHER_KEY));
            } else if !groups.is_list() || !is_well_formed(agent.tool, group) {
                agent.refuse(defect(group));
            }
        }
    }
}

fn is_well_formed(tool: &Tool, group: &Node) -> bool {
    let is_sound = |handler: &Node| {
        let kind = handler["type"].str();
        let has_its_command = kind != "command" || Kind::Text.accepts(&handler["command"]);
        let has_a_sound_timeout =
            !handler.has("timeout") || Kind::Number(0).accepts(&handler["timeout"]);
        tool.hooks[0].handler_types.contains(&kind) && has_its_command && has_a_sound_timeout
    };
    group["hooks"].is_list() && group["hooks"].items().iter().all(is_sound)
}
