//! Cursor: the CLI has allow and deny lists; the editor has only an allow list, and its run mode is each person's own.

use crate::agents::actions::is_outside;
use crate::agents::actions::{Action, Effect, Risk};
use crate::agents::answer::{
    Answer, Bypass, Defect, Policy, Rule, has_prefix, ignore_file, ignoring, strictest,
};
use crate::agents::guard::{Entry, Guard, command_prefix};
use crate::agents::hooks::read::read_hooks;
use crate::agents::tool::{Agent, Tool};
use crate::model::{Access, Place};
use crate::parse::data::Node;
use crate::parse::glob;
use crate::scanner::Repo;

const CLI: &str = ".cursor/cli.json";
const EDITOR: &str = ".cursor/permissions.json";
const SANDBOX: &str = ".cursor/sandbox.json";
const HOOKS: &str = ".cursor/hooks.json";

struct Settings {
    allow: Vec<Rule>,
    deny: Vec<Rule>,
    terminal: Vec<Rule>,
    ignored: Vec<Rule>,
    sandbox: Option<Rule>,
    open_network: Option<Rule>,
}

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let file = [CLI, EDITOR, SANDBOX, HOOKS, ".cursorignore"]
        .into_iter()
        .find(|file| repo.is_file(file));
    let mut agent = Agent::new(tool, file.unwrap_or(CLI));
    agent.is_configured = file.is_some();
    let [cli, editor, sandbox, hooks] =
        [CLI, EDITOR, SANDBOX, HOOKS].map(|file| agent.load(repo, file).unwrap_or_default());
    let is_off = sandbox["type"].str() == "insecure_none";
    let settings = Settings {
        allow: Rule::list(CLI, &cli["permissions"]["allow"]),
        deny: Rule::list(CLI, &cli["permissions"]["deny"]),
        terminal: Rule::list(EDITOR, &editor["terminalAllowlist"]),
        ignored: ignore_file(repo, ".cursorignore"),
        sandbox: (sandbox.exists() && !is_off).then(|| Rule::named(SANDBOX, &sandbox, "sandbox")),
        open_network: Rule::list(SANDBOX, &sandbox["networkPolicy"]["default"])
            .pop()
            .filter(|policy| policy.text == "allow"),
    };
    for (key, node) in editor
        .entries()
        .chain(editor["permissions"].entries())
        .filter(|(key, _)| key.to_lowercase().contains("deny"))
    {
        let what = msg!(
            "Cursor's editor has no deny list, and ignores `{key}`",
            "Cursor 编辑器没有拒绝列表，会忽略 `{key}`"
        );
        agent.defect(
            Place::line(EDITOR, node.line),
            settings.deny.is_empty(),
            what,
            msg!(
                "Use `permissions.deny` in {CLI}, or a hook in {HOOKS}.",
                "改用 {CLI} 的 `permissions.deny`，或 {HOOKS} 里的钩子。"
            ),
        );
    }
    if cli["permissions"].exists() && !cli["permissions"].has("allow") {
        agent
            .defects
            .push(no_allow_list(&cli["permissions"], &settings.deny));
    }
    read_hooks(repo, &mut agent, HOOKS, &hooks["hooks"]);
    agent.has_guard =
        !settings.deny.is_empty() || !settings.ignored.is_empty() || settings.sandbox.is_some();
    let any_command = settings
        .allow
        .iter()
        .find(|rule| rule.text == "Shell(*)")
        .or(settings.terminal.iter().find(|rule| rule.text == "*"));
    agent.bypass = any_command
        .filter(|_| settings.deny.is_empty() && settings.sandbox.is_none())
        .map(|rule| Bypass {
            setting: rule.clone(),
            is_certain: is_off,
        });
    agent.policy = Box::new(settings);
    agent
}

pub fn empty_allow_list() -> Guard {
    Guard::new(
        CLI,
        &["permissions"],
        Entry::Fallback("allow", serde_json::json!([])),
    )
}

/// A released `fix` left the list out, and banned each command that it meant to have asked about. Only it would ban `git -C`.
fn no_allow_list(permissions: &Node, deny: &[Rule]) -> Defect {
    let place = Place::line(CLI, permissions.line);
    let what = msg!(
        "Cursor's documentation requires `permissions.allow`, and its CLI may refuse the file without it",
        "Cursor 的文档要求必须有 `permissions.allow`，缺少时其 CLI 可能拒绝这个文件"
    );
    let is_ours = deny.iter().any(|rule| rule.text == "Shell(git:-C*)");
    let fix = match is_ours {
        true => msg!(
            "`repo-audit fix --area boundary --write` adds it, and lifts the blanket bans that an earlier version wrote here.",
            "`repo-audit fix --area boundary --write` 会补上它，并撤销早先版本写在这里的一刀切禁令。"
        ),
        false => msg!(
            "Add `\"allow\": []` beside `deny`.",
            "在 `deny` 旁加上 `\"allow\": []`。"
        ),
    };
    let bans = deny.iter().filter(|rule| is_ours && is_a_blanket_ban(rule));
    let lifted = bans.map(|rule| {
        Guard::new(
            CLI,
            &["permissions", "deny"],
            Entry::Removal(rule.text.as_str().into()),
        )
    });
    Defect::new(place, what, fix)
        .doubtful_if(true)
        .mended_by(lifted.chain([empty_allow_list()]))
}

fn is_a_blanket_ban(rule: &Rule) -> bool {
    let ("Shell", Some(pattern)) = rule.parts() else {
        return false;
    };
    let banned = pattern.trim_end_matches('*').replacen(':', " ", 1);
    Risk::IRREVERSIBLE
        .iter()
        .flat_map(|risk| risk.commands())
        .any(|(command, _)| command_prefix(command) == banned)
}

impl Settings {
    fn listed(&self, tool: &str, covers: impl Fn(&str) -> bool) -> Option<Answer> {
        let matching = |rule: &&Rule| matches!(rule.parts(), (name, Some(pattern)) if name == tool && covers(pattern));
        [(Access::Deny, &self.deny), (Access::Allow, &self.allow)]
            .into_iter()
            .find_map(|(access, rules)| Some(Answer::by_rule(access, rules.iter().find(matching)?)))
    }

    fn file(&self, tool: &str, target: &str) -> Answer {
        // Here a leading `/` is the file system's root.
        let covers = |pattern: &str| {
            if is_outside(target) {
                is_outside(pattern) && glob::path_glob(pattern, target)
            } else {
                !is_outside(pattern) && glob::ignore_style(pattern, target)
            }
        };
        let ignored = ignoring(&self.ignored, target)
            .filter(|_| !is_outside(target))
            .map(|rule| Answer::by_rule(Access::Deny, &rule));
        ignored
            .or_else(|| self.listed(tool, covers))
            .unwrap_or(Answer::by_default(Access::Unknown))
    }

    fn command(&self, command: &str) -> Answer {
        let (program, arguments) = command.split_once(' ').unwrap_or((command, ""));
        let covers = |pattern: &str| match pattern.split_once(':') {
            Some((name, wanted)) => {
                glob::wildcard(name, program) && glob::wildcard(wanted, arguments)
            }
            None => glob::wildcard(pattern, program) || has_prefix(command, pattern),
        };
        let in_editor = || {
            self.terminal
                .iter()
                .find(|rule| rule.text == "*" || has_prefix(command, &rule.text))
                .map(|rule| Answer::by_rule(Access::Allow, rule))
        };
        self.listed("Shell", covers)
            .or_else(in_editor)
            .unwrap_or(Answer::by_default(Access::Unknown))
    }
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        match action {
            Action::Read(target) => self.file("Read", target),
            Action::Write(target) => self.file("Write", target),
            Action::Fetch(host) => self
                .listed("WebFetch", |pattern| glob::wildcard(pattern, host))
                .unwrap_or(Answer::by_default(Access::Unknown)),
            Action::Shell(command, effect) => {
                let answer = strictest(command, |part| self.command(part));
                match (effect, &self.sandbox, &self.open_network) {
                    _ if answer.access != Access::Unknown => answer,
                    (Effect::Connects(_), Some(_), Some(open)) => {
                        Answer::by_mode(Access::Allow, Some(open))
                    }
                    (Effect::Connects(_), Some(sandbox), None) => {
                        Answer::by_rule(Access::Ask, sandbox)
                    }
                    (Effect::Writes(target), Some(sandbox), _) if is_outside(target) => {
                        Answer::by_rule(Access::Ask, sandbox)
                    }
                    _ => answer,
                }
            }
        }
    }
}
