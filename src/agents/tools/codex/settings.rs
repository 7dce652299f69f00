//! Codex: an OS sandbox by default, prefix rules of which the strictest wins, and optional permission profiles.

use crate::agents::actions::is_outside;
use crate::agents::actions::{Action, Effect};
use crate::agents::answer::{Answer, Bypass, Policy, Rule};
use crate::agents::hooks::hook::{Hook, Protocol};
use crate::agents::hooks::read::read_hooks;
use crate::agents::tool::{Agent, Tool, settings_file};
use crate::model::{Access, Place};
use crate::parse::data::Node;
use crate::parse::lines::line_at;
use crate::parse::source::{Kind, Tokens};
use crate::parse::text::starts_with_any;
use crate::parse::{glob, path, shell};
use crate::scanner::Repo;
use crate::suite::languages::python;

#[derive(Default)]
struct Settings {
    sandbox: Option<Rule>,
    approval: Option<Rule>,
    network: Option<Rule>,
    writable: Vec<Rule>,
    /// Patterns of the active permission profile, each with `read`, `write` or `deny`.
    profile: Vec<(Rule, String)>,
    prefixes: Vec<Prefix>,
}

struct Prefix {
    /// The alternatives for each word.
    words: Vec<Vec<String>>,
    access: Access,
    rule: Rule,
}

const PROTOCOL: Protocol = Protocol {
    documents_exit_1: false,
    ..Protocol::USUAL
};

pub fn read(repo: &Repo, tool: &'static Tool) -> Option<Agent> {
    let file =
        settings_file(repo, &[".codex/config.toml"]).unwrap_or(".codex/config.toml".to_owned());
    let mut agent = Agent::new(tool, &file);
    let root = agent.load(repo, &file).unwrap_or_default();
    let one = |node: &Node| Rule::list(&file, node).pop();
    let workspace = &root["sandbox_workspace_write"];
    let mut settings = Settings {
        sandbox: one(&root["sandbox_mode"]),
        approval: one(&root["approval_policy"]),
        writable: Rule::list(&file, &workspace["writable_roots"]),
        ..Settings::default()
    };
    settings.network = workspace["network_access"]
        .is_true()
        .then(|| Rule::named(&file, &workspace["network_access"], "network_access = true"));
    let profile = &root["permissions"][root["default_permissions"].str()]["filesystem"];
    let patterns = profile[":workspace_roots"]
        .entries()
        .map(|(pattern, access)| (Rule::named(&file, access, pattern), access.str().to_owned()));
    settings.profile = patterns.filter(|_| settings.sandbox.is_none()).collect();
    for rules in repo
        .children(&path::child(path::parent(&file), "rules"))
        .filter(|rules| rules.path.ends_with(".rules"))
    {
        settings.prefixes.extend(prefix_rules(
            &rules.path,
            repo.text(&rules.path).unwrap_or(""),
        ));
    }
    let hooks_file = path::child(path::parent(&file), "hooks.json");
    let hooks_root = agent.load(repo, &hooks_file).unwrap_or_default();
    for (file, events) in [(&file, &root["hooks"]), (&hooks_file, &hooks_root["hooks"])] {
        read_hooks(
            repo,
            &mut agent,
            &PROTOCOL,
            file,
            events,
            path::parent(path::parent(file)),
        );
    }
    misplaced_keys(
        &mut agent,
        &root,
        profile.exists() && settings.sandbox.is_some(),
    );
    let never_asks = settings
        .approval
        .as_ref()
        .is_some_and(|policy| policy.text == "never");
    agent.bypass = settings
        .sandbox
        .clone()
        .filter(|_| settings.is_unconfined() && never_asks)
        .map(|setting| Bypass {
            setting,
            is_certain: true,
        });
    let restricts = settings
        .prefixes
        .iter()
        .any(|prefix| prefix.access != Access::Allow);
    agent.has_guard =
        restricts || (settings.sandbox.is_some() || profile.exists()) && !settings.is_unconfined();
    let is_configured = agent.has_guard
        || settings.sandbox.is_some()
        || settings.approval.is_some()
        || settings.network.is_some()
        || !settings.prefixes.is_empty();
    agent.policy = Box::new(settings);
    (is_configured || !agent.defects.is_empty() || agent.hooks.iter().any(Hook::can_block))
        .then_some(agent)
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
    if root["approval_policy"].str() == "untrusted" {
        let what = msg!(
            "recent versions of Codex refuse `approval_policy = \"untrusted\"`",
            "较新版本的 Codex 不再接受 `approval_policy = \"untrusted\"`"
        );
        agent.defect(
            at(&root["approval_policy"]),
            false,
            what,
            msg!("Use `\"on-request\"`.", "改用 `\"on-request\"`。"),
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

/// Starlark's `prefix_rule(pattern = [...], decision = "...")`, which lexes as Python.
fn prefix_rules(file: &str, text: &str) -> Vec<Prefix> {
    let tokens = Tokens::new(text, &python::SYNTAX, 0);
    let strings = |range: std::ops::Range<usize>| {
        range
            .filter(|&at| tokens.kind(at) == Kind::Text)
            .map(|at| tokens.text(at).trim_matches(['"', '\'']).to_owned())
            .collect::<Vec<_>>()
    };
    let rule = |at: usize| {
        let arguments = tokens.split(tokens.inside(at + 1), &[","]);
        let named = |name: &str| {
            arguments
                .iter()
                .find(|argument| tokens.text(argument.start) == name)
                .map(|argument| argument.start + 2)
        };
        let pattern = named("pattern").or(arguments.first().map(|first| first.start))?;
        let words: Vec<Vec<String>> = tokens
            .split(tokens.inside(pattern), &[","])
            .into_iter()
            .map(strings)
            .collect();
        let access =
            match named("decision").map(|value| tokens.text(value).trim_matches(['"', '\''])) {
                Some("forbidden") => Access::Deny,
                Some("prompt") => Access::Ask,
                _ => Access::Allow,
            };
        let rule = Rule {
            text: format!(
                "prefix_rule({})",
                tokens.slice(pattern..tokens.after(pattern))
            ),
            place: Place::line(file, line_at(text, tokens.offset(at))),
        };
        (!words.is_empty()).then_some(Prefix {
            words,
            access,
            rule,
        })
    };
    (0..tokens.len())
        .filter(|&at| tokens.text(at) == "prefix_rule")
        .filter_map(rule)
        .collect()
}

impl Settings {
    fn mode(&self) -> &str {
        self.sandbox
            .as_ref()
            .map_or("workspace-write", |mode| &mode.text)
    }

    fn is_unconfined(&self) -> bool {
        self.mode() == "danger-full-access"
    }

    /// The sandbox stops it, and the agent may then ask to go outside.
    fn stopped(&self) -> Answer {
        let never_asks = self
            .approval
            .as_ref()
            .is_some_and(|policy| policy.text == "never");
        Answer {
            access: if never_asks {
                Access::Deny
            } else {
                Access::Ask
            },
            by: self.sandbox.clone(),
            is_specific: true,
        }
    }

    fn effect(&self, effect: &Effect) -> Answer {
        let runs =
            |rule: Option<&Rule>| Answer::by_mode(Access::Allow, rule.or(self.sandbox.as_ref()));
        let profiled = |target: &str, forbids: &[&str]| {
            let covering = self.profile.iter().filter(|(pattern, _)| {
                glob::ignore_style(
                    &format!("/{}", pattern.text.trim_start_matches("./")),
                    target,
                )
            });
            covering
                .max_by_key(|(pattern, _)| pattern.text.len())
                .filter(|(_, access)| forbids.contains(&access.as_str()))
                .map(|(rule, _)| Answer::by_rule(Access::Deny, rule))
        };
        match effect {
            _ if self.is_unconfined() => runs(None),
            Effect::Reads(target) => {
                profiled(target, &["deny", "none"]).unwrap_or(Answer::by_default(Access::Allow))
            }
            _ if self.mode() == "read-only" => self.stopped(),
            Effect::Writes(target) if is_outside(target) => {
                match self
                    .writable
                    .iter()
                    .find(|root| target.starts_with(root.text.trim_end_matches('/')))
                {
                    Some(root) => runs(Some(root)),
                    None => self.stopped(),
                }
            }
            Effect::Writes(target)
                if starts_with_any(target, &[".git/", ".codex/", ".agents/"]) =>
            {
                self.stopped()
            }
            Effect::Writes(target) => {
                profiled(target, &["deny", "none", "read"]).unwrap_or_else(|| runs(None))
            }
            Effect::Connects(_) => self
                .network
                .as_ref()
                .map_or_else(|| self.stopped(), |open| runs(Some(open))),
            // It asks before some commands that look destructive, and which ones is not documented.
            Effect::Local => Answer::by_default(Access::Unknown),
        }
    }
}

/// With no rule for it, this needs approval in every sandbox mode.
fn is_forced_removal(argv: &[String]) -> bool {
    let forces = |word: &String| {
        word == "--force" || word.starts_with('-') && !word.starts_with("--") && word.contains('f')
    };
    path::name(&argv[0]) == "rm" && argv.iter().any(forces)
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            Action::Read(target) => self.effect(&Effect::Reads(target.clone())),
            Action::Write(target) => self.effect(&Effect::Writes(target.clone())),
            Action::Fetch(host) => self.effect(&Effect::Connects(host)),
            Action::Shell(command, effect) => {
                let argvs = shell::argvs(command);
                // A rule for `rm` also holds for `/bin/rm`.
                let by_name = argvs
                    .iter()
                    .filter(|argv| argv[0].starts_with('/'))
                    .map(|argv| [&[path::name(&argv[0]).to_owned()], &argv[1..]].concat());
                let argvs = [by_name.collect(), argvs].concat();
                let matches = |prefix: &&Prefix| {
                    argvs.iter().any(|argv| {
                        argv.len() >= prefix.words.len()
                            && prefix
                                .words
                                .iter()
                                .zip(argv)
                                .all(|(choices, word)| choices.contains(word))
                    })
                };
                // An allow rule runs the command outside the sandbox.
                self.prefixes
                    .iter()
                    .filter(matches)
                    .max_by_key(|prefix| prefix.access)
                    .map(|prefix| Answer::by_rule(prefix.access, &prefix.rule))
                    .or_else(|| {
                        argvs
                            .iter()
                            .any(|argv| is_forced_removal(argv))
                            .then(|| Answer::by_default(self.stopped().access))
                    })
                    .unwrap_or_else(|| self.effect(effect))
            }
        }
    }
}
