//! Reads `.codex/`.

use super::policy::Settings;
use super::rules;
use crate::agents::answer::{Bypass, Defect, Rule};
use crate::agents::hooks::read::read_hooks;
use crate::agents::schema::{Kind, Schema};
use crate::agents::tool::{Agent, DOES_NOT_START, DROPS_THE_FILE, Tool};
use crate::model::{Access, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

const SCHEMA: Schema = &[
    (
        "sandbox_mode",
        Kind::OneOf(&["read-only", "workspace-write", "danger-full-access"]),
    ),
    (
        "approval_policy",
        Kind::WordOrTable(&["on-request", "never", "on-failure"]),
    ),
    ("sandbox_workspace_write.network_access", Kind::Flag),
    ("sandbox_workspace_write.writable_roots", Kind::List),
    ("project_doc_max_bytes", Kind::Number(0)),
];

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let mut agent = Agent::nearest(repo, tool);
    let file = agent.file.clone();
    let root = agent.load(repo, &file).unwrap_or_default();
    if root["approval_policy"].str() == "untrusted" {
        let what = msg!(
            "recent versions of Codex refuse `approval_policy = \"untrusted\"`",
            "较新版本的 Codex 不再接受 `approval_policy = \"untrusted\"`"
        );
        let fix = msg!("Use `\"on-request\"`.", "改用 `\"on-request\"`。");
        agent.refuse(Defect::new(
            Place::line(&file, root["approval_policy"].line),
            what,
            fix,
        ));
    } else {
        agent.check(&file, &root, SCHEMA, DOES_NOT_START);
    }
    let profile = &root["permissions"][root["default_permissions"].str()]["filesystem"];
    let mut settings = settings(&file, &root, profile);
    let folder = path::child(path::parent(&file), "rules");
    for rules in repo
        .children(&folder)
        .filter(|rules| rules.path.ends_with(".rules"))
    {
        let text = repo.text(&rules.path).unwrap_or("");
        settings
            .prefixes
            .extend(rules::read(&mut agent, &rules.path, text));
    }
    misplaced_keys(
        &mut agent,
        &root,
        profile.exists() && settings.sandbox.is_some(),
    );
    if !agent.refused_files.is_empty() {
        // It does not start, so nothing else takes effect.
        return agent;
    }
    hooks(repo, &mut agent, &root);

    let is_bypassed = settings.is_unconfined() && settings.never_asks();
    let bypass = settings.sandbox.clone().filter(|_| is_bypassed);
    agent.bypass = bypass.map(|setting| Bypass {
        setting,
        is_certain: true,
    });
    let is_confined = (settings.sandbox.is_some() || profile.exists()) && !settings.is_unconfined();
    agent.has_guard = is_confined
        || settings
            .prefixes
            .iter()
            .any(|prefix| prefix.access != Access::Allow);
    let modes = [&settings.sandbox, &settings.approval, &settings.network];
    agent.is_configured = modes.iter().any(|mode| mode.is_some()) || !settings.prefixes.is_empty();
    agent.policy = Box::new(settings);
    agent
}

fn settings(file: &str, root: &Node, profile: &Node) -> Settings {
    let workspace = &root["sandbox_workspace_write"];
    let network = &workspace["network_access"];
    let sandbox = Rule::list(file, &root["sandbox_mode"]).pop();
    let patterns = profile[":workspace_roots"]
        .entries()
        .filter(|_| sandbox.is_none());
    Settings {
        profile: patterns
            .map(|(pattern, access)| (Rule::named(file, access, pattern), access.str().to_owned()))
            .collect(),
        approval: Rule::list(file, &root["approval_policy"]).pop(),
        network: network
            .is_true()
            .then(|| Rule::named(file, network, "network_access = true")),
        writable: Rule::list(file, &workspace["writable_roots"]),
        prefixes: Vec::new(),
        sandbox,
    }
}

pub fn switches_hooks_off(features: &Node) -> bool {
    ["hooks", "codex_hooks"]
        .iter()
        .any(|feature| features[feature].is_false())
}

fn hooks(repo: &Repo, agent: &mut Agent, config: &Node) {
    if switches_hooks_off(&config["features"]) {
        return;
    }
    let config_file = agent.file.clone();
    read_hooks(repo, agent, &config_file, &config["hooks"]);
    let file = path::child(path::parent(&config_file), "hooks.json");
    let root = agent.load_strict(repo, &file).unwrap_or_default();
    match hooks_file_error(&file, &root) {
        Some(defect) => {
            let holds_a_guard = root["hooks"].has("PreToolUse") || root.has("PreToolUse");
            agent.refuse(defect.aside_if(!holds_a_guard));
        }
        None => read_hooks(repo, agent, &file, &root["hooks"]),
    }
}

fn hooks_file_error(file: &str, root: &Node) -> Option<Defect> {
    if let Some((key, node)) = root
        .entries()
        .find(|(key, _)| !matches!(*key, "hooks" | "description"))
    {
        return Some(Defect::new(
            Place::line(file, node.line),
            msg!(
                "Codex rejects the key `{key}`, and so {outcome}",
                "Codex 不接受 `{key}` 这个键，因此{outcome}",
                outcome = DROPS_THE_FILE
            ),
            msg!(
                "Keep only `hooks` and `description` at the top level.",
                "顶层只保留 `hooks` 和 `description`。"
            ),
        ));
    }
    let groups = root["hooks"]
        .entries()
        .flat_map(|(_, groups)| groups.items());
    let untyped = groups
        .flat_map(|group| group["hooks"].items())
        .find(|handler| !handler.has("type"))?;
    Some(Defect::new(
        Place::line(file, untyped.line),
        msg!(
            "Codex rejects a hook with no `type`, and so {outcome}",
            "Codex 不接受没有 `type` 的钩子，因此{outcome}",
            outcome = DROPS_THE_FILE
        ),
        msg!(
            "Add `\"type\": \"command\"`.",
            "加上 `\"type\": \"command\"`。"
        ),
    ))
}

fn misplaced_keys(agent: &mut Agent, root: &Node, profile_is_off: bool) {
    let file = agent.file.clone();
    let at = |node: &Node| Place::line(&file, node.line);
    if root.has("network_access") {
        let what = msg!(
            "`network_access` does nothing at the top level",
            "顶层的 `network_access` 不起作用"
        );
        agent.defect(
            at(&root["network_access"]),
            false,
            what,
            msg!(
                "Move it under `[sandbox_workspace_write]`.",
                "把它移到 `[sandbox_workspace_write]` 之下。"
            ),
        );
    }
    let tables = root
        .entries()
        .filter(|(name, _)| !matches!(*name, "profiles" | "agents" | "apps"))
        .flat_map(|(_, table)| table.descendants());
    for (key, node) in tables
        .flat_map(Node::entries)
        .filter(|(key, _)| matches!(*key, "sandbox_mode" | "approval_policy") && !root.has(key))
    {
        let what = msg!(
            "`{key}` stands below a table header, so it is not that setting",
            "`{key}` 写在了某个表头之下，不再是这项设置"
        );
        agent.defect(
            at(node),
            true,
            what,
            msg!(
                "Move `{key}` above the first `[table]` header.",
                "把 `{key}` 移到第一个 `[table]` 表头之前。"
            ),
        );
    }
    if profile_is_off {
        let what = msg!(
            "`sandbox_mode` switches the permission profile off",
            "`sandbox_mode` 会让权限配置档失效"
        );
        agent.defect(
            at(&root["sandbox_mode"]),
            false,
            what,
            msg!("Remove `sandbox_mode`.", "删掉 `sandbox_mode`。"),
        );
    }
}
