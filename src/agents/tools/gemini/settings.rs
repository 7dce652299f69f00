//! Gemini CLI: it asks by default, and among policy rules the highest priority wins.

use crate::agents::actions::is_outside;
use crate::agents::actions::{Action, Effect};
use crate::agents::answer::{
    Answer, Bypass, Policy, Rule, has_prefix, ignore_file, ignoring, strictest,
};
use crate::agents::hooks::hook::Protocol;
use crate::agents::hooks::read::read_hooks;
use crate::agents::tool::{Agent, Tool, settings_file};
use crate::model::{Access, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

const SHELL: &str = "run_shell_command";

#[derive(Default)]
struct Settings {
    allowed: Vec<Rule>,
    confirmed: Vec<Rule>,
    excluded: Vec<Rule>,
    core: Vec<Rule>,
    mode: Option<Rule>,
    sandbox: Option<Rule>,
    has_network: bool,
    ignored: Vec<Rule>,
    policies: Vec<(String, Node)>,
}

const PROTOCOL: Protocol = Protocol::USUAL;

pub fn read(repo: &Repo, tool: &'static Tool) -> Option<Agent> {
    let file = settings_file(repo, &[".gemini/settings.json"])
        .unwrap_or(".gemini/settings.json".to_owned());
    let mut agent = Agent::new(tool, &file);
    let root = agent.load(repo, &file).unwrap_or_default();
    let (tools, list) = (&root["tools"], |node: &Node| Rule::list(&file, node));
    let mut settings = Settings {
        allowed: list(&tools["allowed"]),
        confirmed: list(&tools["confirmationRequired"]),
        excluded: list(&tools["exclude"]),
        core: list(&tools["core"]),
        mode: list(&root["general"]["defaultApprovalMode"]).pop(),
        sandbox: (tools["sandbox"].exists() && !tools["sandbox"].is_false())
            .then(|| Rule::named(&file, &tools["sandbox"], "tools.sandbox")),
        has_network: tools["sandboxNetworkAccess"].is_true(),
        ignored: ignore_file(repo, ".geminiignore"),
        policies: Vec::new(),
    };
    let named: Vec<String> = root["policyPaths"]
        .texts()
        .filter_map(|named| path::join("", named))
        .collect();
    for policy in repo
        .under("")
        .filter(|policy| policy.path.ends_with(".toml"))
    {
        if named
            .iter()
            .any(|named| path::is_within(&policy.path, named))
        {
            let rules = agent.load(repo, &policy.path).unwrap_or_default();
            settings.policies.extend(
                rules["rule"]
                    .items()
                    .iter()
                    .map(|rule| (policy.path.clone(), rule.clone())),
            );
        } else if policy.folder() == ".gemini/policies" {
            let what = msg!(
                "Gemini CLI does not load a repository's policy folder unless a setting or flag names it",
                "除非设置或参数指定，Gemini CLI 不会加载仓库里的策略目录"
            );
            let is_named_by_flag = repo.under(".github/workflows").any(|workflow| {
                repo.text(&workflow.path)
                    .is_some_and(|text| text.contains("--policy"))
            });
            agent.defect(
                Place::file(&policy.path),
                !is_named_by_flag,
                what,
                msg!(
                    "Add `\"policyPaths\": [\".gemini/policies\"]` to {file}.",
                    "在 {file} 中加入 `\"policyPaths\": [\".gemini/policies\"]`。"
                ),
            );
        }
    }
    for rule in settings
        .excluded
        .iter()
        .filter(|rule| rule.parts().1.is_some())
    {
        let what = msg!(
            "`tools.exclude` appears to match whole tool names only",
            "`tools.exclude` 看来只匹配完整的工具名"
        );
        agent.defect(
            rule.place.clone(),
            false,
            what,
            msg!(
                "Put the command in `tools.confirmationRequired`, or in a policy file.",
                "把这条命令放进 `tools.confirmationRequired` 或策略文件。"
            ),
        );
    }
    read_hooks(repo, &mut agent, &PROTOCOL, &file, &root["hooks"], "");
    agent.has_guard = settings.sandbox.is_some()
        || !settings.policies.is_empty()
        || [&settings.confirmed, &settings.core, &settings.ignored]
            .iter()
            .any(|rules| !rules.is_empty())
        || settings
            .excluded
            .iter()
            .any(|rule| rule.parts().1.is_none());
    let any_command = settings
        .allowed
        .iter()
        .find(|rule| rule.text == SHELL && !agent.has_guard && agent.hooks.is_empty());
    let yolo = settings
        .mode
        .clone()
        .filter(|mode| mode.text == "yolo")
        .map(|setting| Bypass {
            setting,
            is_certain: false,
        });
    agent.bypass = any_command
        .map(|rule| Bypass {
            setting: rule.clone(),
            is_certain: true,
        })
        .or(yolo);
    let is_configured = agent.has_guard
        || !settings.allowed.is_empty()
        || settings.mode.is_some()
        || !agent.hooks.is_empty()
        || !agent.defects.is_empty();
    agent.policy = Box::new(settings);
    is_configured.then_some(agent)
}

impl Settings {
    fn call(&self, tool: &str, argument: &str) -> Option<Answer> {
        let covers = |rule: &&Rule| matches!(rule.parts(), (name, prefix) if (name == tool || name == "ShellTool" && tool == SHELL) && prefix.is_none_or(|prefix| has_prefix(argument, prefix)));
        if let Some(rule) = self.excluded.iter().find(|rule| rule.text == tool).or(self
            .core
            .first()
            .filter(|_| !self.core.iter().any(|rule| covers(&rule))))
        {
            return Some(Answer::by_rule(Access::Deny, rule));
        }
        let applies = |(_, rule): &&(String, Node)| {
            let finds = |key: &str| {
                rule[key].text().is_none_or(|pattern| {
                    regex::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(argument))
                })
            };
            let by_prefix = !rule.has("commandPrefix")
                || rule["commandPrefix"]
                    .texts()
                    .any(|prefix| has_prefix(argument, prefix));
            rule["toolName"]
                .texts()
                .any(|name| name == tool || name == "*")
                && by_prefix
                && finds("commandRegex")
                && finds("argsPattern")
        };
        let policy = self
            .policies
            .iter()
            .filter(applies)
            .max_by_key(|(_, rule)| rule["priority"].str().parse::<u32>().unwrap_or(0))
            .map(|(file, rule)| {
                let access = [("allow", Access::Allow), ("deny", Access::Deny)]
                    .into_iter()
                    .find(|(name, _)| *name == rule["decision"].str());
                Answer::by_rule(
                    access.map_or(Access::Ask, |(_, access)| access),
                    &Rule::at(file, &rule["decision"]),
                )
            });
        let listed = || {
            [
                (Access::Ask, &self.confirmed),
                (Access::Allow, &self.allowed),
            ]
            .into_iter()
            .find_map(|(access, rules)| Some(Answer::by_rule(access, rules.iter().find(covers)?)))
        };
        policy.or_else(listed)
    }
}

impl Policy for Settings {
    fn answer(&self, action: &Action) -> Answer {
        let asks = || Answer::by_mode(Access::Ask, self.mode.as_ref());
        match action {
            // Its file tools stay inside the workspace, and pass over what git ignores.
            Action::Read(target) | Action::Write(target) if is_outside(target) => {
                Answer::by_default(Access::Deny)
            }
            Action::Read(target) => ignoring(&self.ignored, target)
                .map(|rule| Answer::by_rule(Access::Deny, &rule))
                .or_else(|| self.call("read_file", target))
                .unwrap_or(Answer::by_default(Access::Unknown)),
            Action::Write(target) => self
                .call("write_file", target)
                .unwrap_or_else(|| match &self.mode {
                    Some(mode) if mode.text == "auto_edit" => {
                        Answer::by_mode(Access::Allow, Some(mode))
                    }
                    _ => asks(),
                }),
            Action::Fetch(host) => self.call("web_fetch", host).unwrap_or_else(asks),
            Action::Shell(command, effect) => {
                let answer = strictest(command, |part| self.call(SHELL, part).unwrap_or_else(asks));
                let is_confined = matches!(effect, Effect::Writes(target) if is_outside(target))
                    || matches!(effect, Effect::Connects(_)) && !self.has_network;
                self.sandbox
                    .as_ref()
                    .filter(|_| is_confined)
                    .map_or(answer, |sandbox| Answer::by_rule(Access::Deny, sandbox))
            }
        }
    }
}
