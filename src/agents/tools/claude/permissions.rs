//! Claude Code: deny, then ask, then allow, then the mode; a sandbox holds Bash and its children.

use crate::agents::actions::{Action, Effect, is_outside};
use crate::agents::answer::{Answer, Policy, Rule};
use crate::model::Access;
use crate::parse::data::Node;
use crate::parse::{glob, path, shell};

const CLOSED_SANDBOX: &str = r#""sandbox": {"allowUnsandboxedCommands": false}"#;
const STRIPPED: &[&str] = &[
    "timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob", "xargs",
];
const NEVER_PROMPTS: &[&str] = &[
    "ls", "cat", "echo", "pwd", "head", "tail", "grep", "find", "wc", "which", "diff", "stat",
    "du", "cd",
];
const READ_ONLY_GIT: &[&str] = &["status", "log", "diff", "show"];
/// Commands whose file arguments are held against `Read` rules.
const READERS: &[&str] = &["cat", "head", "tail", "sed"];
/// What `acceptEdits` also approves, inside the project.
const FILE_COMMANDS: &[&str] = &["mkdir", "touch", "rm", "rmdir", "mv", "cp", "sed"];

#[derive(Clone, Default)]
pub(super) struct Permissions {
    pub allow: Vec<Rule>,
    pub ask: Vec<Rule>,
    pub deny: Vec<Rule>,
    /// The folder that holds `.claude/`.
    pub project: String,
    pub mode: Option<Rule>,
    pub extra_folders: Vec<Rule>,
    pub sandbox: Option<(Rule, Node)>,
}

impl Policy for Permissions {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            Action::Shell(command, effect) => self.shell(command, effect),
            Action::Read(target) => self
                .restriction(|rules| self.path_rule(rules, "Read", target, false))
                .unwrap_or(Answer::by_default(if is_outside(target) {
                    Access::Ask
                } else {
                    Access::Allow
                })),
            Action::Write(target) => self.write(target),
            Action::Fetch(host) => {
                let covers = |rule: &&Rule| match rule.parts() {
                    ("WebFetch", Some(domain)) => {
                        glob::wildcard(domain.trim_start_matches("domain:"), host)
                    }
                    (name, _) => name == "WebFetch",
                };
                let allowed = || {
                    self.allow
                        .iter()
                        .find(covers)
                        .map(|rule| Answer::by_rule(Access::Allow, rule))
                };
                self.restriction(|rules| rules.iter().find(covers))
                    .or_else(allowed)
                    .unwrap_or_else(|| self.prompt())
            }
        }
    }
}

impl Permissions {
    pub fn mode(&self) -> &str {
        self.mode.as_ref().map_or("", |mode| &mode.text)
    }

    /// With no mode set, in `plan`, and in those that a repository cannot set, a model or the person's own settings decide.
    fn prompt(&self) -> Answer {
        let access = match self.mode() {
            "default" | "manual" | "acceptEdits" => Access::Ask,
            "dontAsk" => Access::Deny,
            _ => Access::Unknown,
        };
        Answer::by_mode(access, self.mode.as_ref())
    }

    fn restriction<'a>(&'a self, find: impl Fn(&'a [Rule]) -> Option<&'a Rule>) -> Option<Answer> {
        [(Access::Deny, &self.deny), (Access::Ask, &self.ask)]
            .into_iter()
            .find_map(|(access, rules)| Some(Answer::by_rule(access, find(rules)?)))
    }

    /// Two tools can create a file. A rule with a path binds both, and a bare name only its own.
    fn write(&self, target: &str) -> Answer {
        let [by_edit, by_write] = ["Edit", "Write"].map(|tool| self.write_with(tool, target));
        if by_write.access < by_edit.access {
            by_write
        } else {
            by_edit
        }
    }

    fn edit_rule<'a>(
        &self,
        rules: &'a [Rule],
        tool: &str,
        target: &str,
        is_allow: bool,
    ) -> Option<&'a Rule> {
        let by_path = self
            .path_rule(rules, "Edit", target, is_allow)
            .filter(|rule| rule.text != "Edit");
        by_path.or_else(|| rules.iter().find(|rule| rule.text == tool))
    }

    fn write_with(&self, tool: &str, target: &str) -> Answer {
        let restricted = self.restriction(|rules| self.edit_rule(rules, tool, target, false));
        let unreadable = || {
            self.path_rule(&self.deny, "Read", target, false)
                .map(|rule| Answer::by_rule(Access::Deny, rule))
        };
        let allowed = || {
            self.edit_rule(&self.allow, tool, target, true)
                .map(|rule| Answer::by_rule(Access::Allow, rule))
        };
        let added = self.extra_folders.iter().find(|folder| {
            target.starts_with(folder.text.trim_end_matches('/'))
                && is_outside(&format!("{}/", folder.text))
        });
        let planning =
            || (self.mode() == "plan").then(|| Answer::by_mode(Access::Ask, self.mode.as_ref()));
        restricted
            .or_else(unreadable)
            .or_else(planning)
            .or_else(allowed)
            .unwrap_or_else(|| match self.mode() {
                "acceptEdits" if !is_outside(target) || added.is_some() => {
                    Answer::by_mode(Access::Allow, added.or(self.mode.as_ref()))
                }
                _ => self.prompt(),
            })
    }

    /// The last rule for `tool` that covers the path, unless it is a `!` exception.
    pub(super) fn path_rule<'a>(
        &self,
        rules: &'a [Rule],
        tool: &str,
        target: &str,
        is_allow: bool,
    ) -> Option<&'a Rule> {
        let inside = path::below(target, &self.project).filter(|_| !is_outside(target));
        let covers = |pattern: &str| match inside {
            _ if pattern == "//**" => true,
            None => {
                let pattern = pattern
                    .strip_prefix('/')
                    .filter(|rest| rest.starts_with('/'))
                    .or(pattern.starts_with(['~', '.']).then_some(pattern));
                pattern.is_some_and(|pattern| {
                    is_outside(pattern) && glob::path_glob(&format!("{pattern}/**"), target)
                })
            }
            Some(_) if pattern.starts_with("//") || pattern.starts_with('~') => false,
            Some(inside) => {
                let one_folder = pattern
                    .strip_suffix("/**")
                    .filter(|folder| !folder.contains('/') && !is_allow);
                glob::ignore_style(one_folder.unwrap_or(pattern), inside)
            }
        };
        let last = rules.iter().rev().find(|rule| match rule.parts() {
            (name, None) => name == tool || name == "*" && !is_allow,
            (name, Some(pattern)) => name == tool && covers(pattern.trim_start_matches('!')),
        });
        last.filter(|rule| !rule.text.contains("(!"))
    }

    fn shell(&self, command: &str, effect: &Effect) -> Answer {
        let argvs = shell::argvs(command);
        let parts: Vec<&[String]> = argvs.iter().filter_map(|argv| unwrapped(argv)).collect();
        if let Some(answer) = self.shell_restriction(&parts) {
            return answer;
        }
        let approvals: Option<Vec<Option<&Rule>>> =
            parts.iter().map(|argv| self.approval(argv)).collect();
        let approved = approvals.map(|rules| match rules.into_iter().flatten().next() {
            Some(rule) => Answer::by_rule(Access::Allow, rule),
            None => Answer::by_default(Access::Allow),
        });
        let sandbox = self
            .sandbox
            .as_ref()
            .filter(|(_, settings)| !is_excluded(settings, &parts));
        let Some((sandbox, settings)) = sandbox else {
            return approved.unwrap_or_else(|| self.prompt());
        };
        match (self.confinement(effect, sandbox, settings), approved) {
            (Some(_), Some(approved)) if may_retry_outside(settings, &approved) => Answer {
                remedy: Some(CLOSED_SANDBOX),
                ..approved
            },
            (Some(answer), _) | (None, Some(answer)) => answer,
            _ if settings["autoAllowBashIfSandboxed"].is_true()
                && !parts.iter().any(|argv| is_acting_find(argv)) =>
            {
                Answer::by_mode(Access::Allow, Some(sandbox))
            }
            _ => self.prompt(),
        }
    }

    fn shell_restriction(&self, parts: &[&[String]]) -> Option<Answer> {
        let readers = parts
            .iter()
            .filter(|argv| READERS.contains(&argv[0].as_str()));
        let mut files = readers.flat_map(|argv| &argv[1..]);
        if let Some(rule) = files.find_map(|file| self.path_rule(&self.deny, "Read", file, false)) {
            return Some(Answer::by_rule(Access::Deny, rule));
        }
        // A deny or ask rule also sees through the program's folder.
        let mut spellings = Vec::new();
        for argv in parts {
            spellings.push(argv.join(" "));
            spellings.push(
                [&[path::name(&argv[0]).to_owned()], &argv[1..]]
                    .concat()
                    .join(" "),
            );
        }
        self.restriction(|rules| {
            spellings
                .iter()
                .find_map(|command| bash_rule(rules, command, false))
        })
    }

    /// `Some` if the command needs no prompt, with the rule that says so unless it never does.
    fn approval(&self, argv: &[String]) -> Option<Option<&Rule>> {
        let is_read_only = NEVER_PROMPTS.contains(&argv[0].as_str()) && !is_acting_find(argv)
            || argv[0] == "git"
                && argv
                    .get(1)
                    .is_some_and(|word| READ_ONLY_GIT.contains(&word.as_str()));
        let is_edit = self.mode() == "acceptEdits"
            && FILE_COMMANDS.contains(&argv[0].as_str())
            && !argv.iter().any(|word| is_outside(word));
        bash_rule(&self.allow, &argv.join(" "), true)
            .filter(|rule| {
                !is_acting_find(argv) || !matches!(rule.parts().1, Some("find *" | "find:*"))
            })
            .or(self.mode.as_ref().filter(|_| is_edit))
            .map(Some)
            .or(is_read_only.then_some(None))
    }

    /// What the sandbox does to an effect that it does not let through.
    fn confinement(&self, effect: &Effect, sandbox: &Rule, settings: &Node) -> Option<Answer> {
        let lists = |key: &str, target: &str| {
            settings["filesystem"][key].texts().any(|pattern| {
                target.starts_with(pattern.trim_end_matches(['/', '*']))
                    || glob::ignore_style(pattern, target)
            })
        };
        let lists_host = |key: &str, host: &str| {
            settings["network"][key]
                .texts()
                .any(|pattern| glob::wildcard(pattern, host))
        };
        let access = match effect {
            Effect::Local => None,
            Effect::Reads(target) => (self.path_rule(&self.deny, "Read", target, false).is_some()
                || lists("denyRead", target))
            .then_some(Access::Deny),
            Effect::Writes(target) if is_outside(target) => {
                (!lists("allowWrite", target)).then_some(Access::Deny)
            }
            Effect::Writes(target) => (self.path_rule(&self.deny, "Edit", target, false).is_some()
                || lists("denyWrite", target))
            .then_some(Access::Deny),
            Effect::Connects(host) if lists_host("deniedDomains", host) => Some(Access::Deny),
            Effect::Connects(host) => (!lists_host("allowedDomains", host)).then_some(Access::Ask),
        };
        access.map(|access| Answer::by_rule(access, sandbox))
    }
}

/// The command without the wrappers that rules see through.
fn unwrapped(argv: &[String]) -> Option<&[String]> {
    let is_wrapper =
        |word: &String| STRIPPED.contains(&word.as_str()) || word.parse::<u32>().is_ok();
    Some(&argv[argv.iter().position(|word| !is_wrapper(word))?..])
}

fn is_excluded(sandbox: &Node, parts: &[&[String]]) -> bool {
    let is_listed = |command: &str| {
        sandbox["excludedCommands"]
            .texts()
            .any(|pattern| matches_command(pattern, command))
    };
    // `git -C` stays inside, whatever the list says.
    parts
        .iter()
        .map(|argv| argv.join(" "))
        .any(|command| !command.starts_with("git -C ") && is_listed(&command))
}

/// The model may ask to run a command outside the sandbox, and a rule for that command approves this too. One for all of Bash does not.
fn may_retry_outside(sandbox: &Node, approved: &Answer) -> bool {
    let has_its_own_rule = approved
        .by
        .as_ref()
        .is_some_and(|rule| rule.parts().0 == "Bash" && !rule.is_for_all_of("Bash"));
    has_its_own_rule && !sandbox["allowUnsandboxedCommands"].is_false()
}

/// A `find` that deletes or runs something, which a general rule for `find` does not cover.
fn is_acting_find(argv: &[String]) -> bool {
    argv[0] == "find"
        && argv
            .iter()
            .any(|word| matches!(word.as_str(), "-delete" | "-exec"))
}

pub(super) fn bash_rule<'a>(rules: &'a [Rule], command: &str, is_allow: bool) -> Option<&'a Rule> {
    rules.iter().find(|rule| match rule.parts() {
        (name, None) => name == "Bash" || name == "*" && !is_allow,
        (name, Some(pattern)) => name == "Bash" && matches_command(pattern, command),
    })
}

/// `git push:*` and `git push *` also match a bare `git push`.
fn matches_command(pattern: &str, command: &str) -> bool {
    match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *")) {
        Some(prefix) => {
            prefix.is_empty()
                || glob::wildcard(prefix, command)
                || glob::wildcard(&format!("{prefix} *"), command)
        }
        None => glob::wildcard(pattern, command),
    }
}
