//! An OS sandbox by default, prefix rules of which the strictest wins, and optional permission profiles.

use super::rules::Prefix;
use crate::agents::actions::{Action, Effect, is_outside};
use crate::agents::answer::{Answer, Policy, Rule};
use crate::model::Access;
use crate::parse::text::starts_with_any;
use crate::parse::{glob, path, shell};

pub struct Settings {
    pub sandbox: Option<Rule>,
    pub approval: Option<Rule>,
    pub network: Option<Rule>,
    pub writable: Vec<Rule>,
    /// Patterns of the active permission profile, each with `read`, `write` or `deny`.
    pub profile: Vec<(Rule, String)>,
    pub prefixes: Vec<Prefix>,
}

impl Settings {
    fn mode(&self) -> &str {
        self.sandbox
            .as_ref()
            .map_or("workspace-write", |mode| &mode.text)
    }

    pub fn is_unconfined(&self) -> bool {
        self.mode() == "danger-full-access"
    }

    pub fn never_asks(&self) -> bool {
        self.approval
            .as_ref()
            .is_some_and(|policy| policy.text == "never")
    }

    /// The sandbox stops it, and the agent may then ask to go outside.
    fn stopped(&self) -> Answer {
        let access = if self.never_asks() {
            Access::Deny
        } else {
            Access::Ask
        };
        Answer {
            is_specific: true,
            ..Answer::by_mode(access, self.sandbox.as_ref())
        }
    }

    fn shell(&self, command: &str, effect: &Effect) -> Answer {
        let mut argvs = shell::argvs(command);
        // A rule for `rm` also holds for `/bin/rm`.
        let by_path = argvs.iter().filter(|argv| argv[0].starts_with('/'));
        let by_name: Vec<_> = by_path
            .map(|argv| [&[path::name(&argv[0]).to_owned()], &argv[1..]].concat())
            .collect();
        argvs.extend(by_name);
        let matching = self
            .prefixes
            .iter()
            .filter(|prefix| argvs.iter().any(|argv| prefix.matches(argv)));
        match matching.max_by_key(|prefix| prefix.access) {
            // An allow rule runs the command outside the sandbox.
            Some(prefix) => Answer::by_rule(prefix.access, &prefix.rule),
            None if argvs.iter().any(|argv| is_forced_removal(argv)) => {
                Answer::by_default(self.stopped().access)
            }
            None => self.effect(effect),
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
    let forces = |word: &String| match word.strip_prefix("--") {
        Some(long) => long == "force",
        None => word.starts_with('-') && word.contains('f'),
    };
    path::name(&argv[0]) == "rm" && argv.iter().any(forces)
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            Action::Read(target) => self.effect(&Effect::Reads(target.clone())),
            Action::Write(target) => self.effect(&Effect::Writes(target.clone())),
            Action::Fetch(host) => self.effect(&Effect::Connects(host)),
            Action::Shell(command, effect) => self.shell(command, effect),
        }
    }
}
