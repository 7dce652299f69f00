//! Reads its settings, and the policy files that they name.

use regex::Regex;

use super::policy::{FOLDER, Ranked, SHELL, Settings, loading_the_folder};
use crate::agents::actions::{Action, Effect};
use crate::agents::answer::{Answer, Bypass, Defect, Rule, ignore_file};
use crate::agents::guard::{Entry, Guard};
use crate::agents::hooks::read::read_enabled_hooks;
use crate::agents::schema::{Kind, Schema};
use crate::agents::tool::{Agent, DOES_NOT_START, DROPS_THE_FILE, Tool};
use crate::model::{Access, Place};
use crate::parse::data::{self, Node};
use crate::parse::path;
use crate::scanner::Repo;

const SCHEMA: Schema = &[(
    "general.defaultApprovalMode",
    Kind::OneOf(&["default", "auto_edit", "plan", "yolo"]),
)];
/// Where the lists under `tools` rank among the priorities of policy files.
const EXCLUDED: u32 = 400;
const CONFIRMED: u32 = 350;
const ALLOWED: u32 = 300;
const CORE: u32 = 250;
/// How far below an allow list the denial of everything else ranks.
const REST: u32 = 10;

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let mut agent = Agent::nearest(repo, tool);
    let file = agent.file.clone();
    let root = agent
        .load_with(repo, &file, data::json_with_comments)
        .unwrap_or_default();
    agent.check(&file, &root, SCHEMA, DOES_NOT_START);
    if agent.has_refused(&file) {
        return agent;
    }
    let tools = &root["tools"];
    let has_sandbox = tools["sandbox"].exists() && !tools["sandbox"].is_false();
    let mut settings = Settings {
        rules: listed_rules(&file, tools),
        mode: Rule::list(&file, &root["general"]["defaultApprovalMode"]).pop(),
        sandbox: has_sandbox.then(|| Rule::named(&file, &tools["sandbox"], "tools.sandbox")),
        has_network: tools["sandboxNetworkAccess"].is_true(),
        ignored: ignore_file(repo, &path::child(agent.folder(), ".geminiignore")),
    };
    for policy in policy_files(repo, &mut agent, &root) {
        settings
            .rules
            .extend(policy_rules(repo, &mut agent, &policy));
    }
    dead_entries(&mut agent, &settings, tools);
    outranked_rules(&mut agent, &settings);
    let switches = &root["hooksConfig"];
    if !switches["enabled"].is_false() {
        let is_enabled = |handler: &Node| {
            switches["disabled"]
                .texts()
                .all(|name| name != handler["name"].str() && name != handler["command"].str())
        };
        read_enabled_hooks(repo, &mut agent, &file, &root["hooks"], is_enabled);
    }

    let restricts = settings.rules.iter().any(|rule| rule.answer.is_guarded());
    agent.has_guard = restricts || has_sandbox || !settings.ignored.is_empty();
    let is_open = !agent.has_guard && !agent.may_be_held_by_a_hook();
    let any_command = Rule::list(&file, &tools["allowed"])
        .into_iter()
        .find(|rule| is_open && rule.text == SHELL);
    let yolo = settings.mode.clone().filter(|mode| mode.text == "yolo");
    let is_certain = any_command.is_some();
    agent.bypass = any_command.or(yolo).map(|setting| Bypass {
        setting,
        is_certain,
    });
    agent.is_configured =
        !settings.rules.is_empty() || settings.mode.is_some() || !agent.hooks.is_empty();
    agent.policy = Box::new(settings);
    agent
}

fn ranked(tool: &str, prefix: Option<&str>, priority: u32, answer: Answer) -> Ranked {
    let tool = if tool == "ShellTool" { SHELL } else { tool };
    let prefixes = prefix.filter(|_| tool == SHELL).map(str::to_owned);
    Ranked {
        tools: vec![tool.to_owned()],
        prefixes: prefixes.into_iter().collect(),
        pattern: None,
        priority,
        answer,
    }
}

fn listed_rules(file: &str, tools: &Node) -> Vec<Ranked> {
    let list = |key: &str| Rule::list(file, &tools[key]);
    let mut rules = Vec::new();
    for (key, priority, access) in [
        ("exclude", EXCLUDED, Access::Deny),
        ("confirmationRequired", CONFIRMED, Access::Ask),
    ] {
        let whole_names = list(key)
            .into_iter()
            .filter(|rule| rule.parts().1.is_none());
        rules.extend(
            whole_names
                .map(|rule| ranked(&rule.text, None, priority, Answer::by_rule(access, &rule))),
        );
    }
    for (key, priority) in [("allowed", ALLOWED), ("core", CORE)] {
        for rule in list(key) {
            let (tool, prefix) = rule.parts();
            rules.push(ranked(
                tool,
                prefix,
                priority,
                Answer::by_rule(Access::Allow, &rule),
            ));
        }
    }
    // Allowing some commands denies the others, and a core list denies every tool that it leaves out.
    if let Some(rule) = list("allowed")
        .iter()
        .find(|rule| matches!(rule.parts(), (SHELL | "ShellTool", Some(_))))
    {
        rules.push(ranked(
            SHELL,
            None,
            ALLOWED - REST,
            Answer::by_mode(Access::Deny, Some(rule)),
        ));
    }
    if let Some(rule) = list("core").first() {
        rules.push(ranked(
            "*",
            None,
            CORE - REST,
            Answer::by_rule(Access::Deny, rule),
        ));
    }
    rules
}

/// The files that `policyPaths` names. One in the usual folder that it does not name is a defect.
fn policy_files(repo: &Repo, agent: &mut Agent, root: &Node) -> Vec<String> {
    let toml_in = |place: &str| {
        let files = repo.children(place).chain(repo.file(place));
        files
            .map(|file| file.path.clone())
            .filter(|file| file.ends_with(".toml"))
            .collect::<Vec<_>>()
    };
    let places = root["policyPaths"]
        .texts()
        .filter_map(|place| path::join(agent.folder(), place));
    let named: Vec<String> = places.flat_map(|place| toml_in(&place)).collect();
    for policy in toml_in(&path::child(agent.folder(), FOLDER))
        .iter()
        .filter(|policy| !named.contains(policy))
    {
        let file = &agent.file;
        let what = msg!(
            "Gemini CLI does not load a repository's policy folder unless a setting or flag names it",
            "除非设置或参数指定，Gemini CLI 不会加载仓库里的策略目录"
        );
        let fix = msg!(
            "Add `\"policyPaths\": [\"{FOLDER}\", \"~/{FOLDER}\"]` to {file}.",
            "在 {file} 中加入 `\"policyPaths\": [\"{FOLDER}\", \"~/{FOLDER}\"]`。"
        );
        let mut workflows = repo
            .under(".github/workflows")
            .filter_map(|workflow| repo.text(&workflow.path));
        let is_named_by_a_flag = workflows.any(|text| text.contains("--policy"));
        let mends = loading_the_folder().map(|mend| Guard {
            file: file.clone(),
            ..mend
        });
        let defect = Defect::new(Place::file(policy), what, fix).doubtful_if(is_named_by_a_flag);
        // Rules that are meant for one workflow must not start to hold for everyone.
        agent
            .defects
            .push(defect.mended_by(mends.into_iter().filter(|_| !is_named_by_a_flag)));
    }
    named
}

fn policy_rules(repo: &Repo, agent: &mut Agent, file: &str) -> Vec<Ranked> {
    let root = agent.load(repo, file).unwrap_or_default();
    let mut rules = Vec::new();
    for rule in root["rule"].items() {
        let Some(mut ranked) = policy_rule(file, rule) else {
            agent.refuse(Defect::new(
Place::line(file, rule.line),
msg!("Gemini CLI rejects this rule, and so {outcome}", "Gemini CLI 不接受这条规则，因此{outcome}", outcome = DROPS_THE_FILE),
msg!("Give it a `toolName`, a `priority` from 0 to 999, and a `decision` of \"allow\", \"deny\" or \"ask_user\".", "为它写上 `toolName`、0 到 999 的 `priority`，以及取值为 \"allow\"、\"deny\" 或 \"ask_user\" 的 `decision`。"),
));
            return Vec::new();
        };
        let by_command = rule["commandRegex"]
            .text()
            .map(|regex| format!("\0\"command\":\"(?:{regex})"));
        let Ok(pattern) = by_command
            .as_deref()
            .or(rule["argsPattern"].text())
            .map(Regex::new)
            .transpose()
        else {
            continue;
        };
        ranked.pattern = pattern;
        let is_for_other_calls = rule.has("mcpName") || rule.has("subagent");
        let holds_by_default =
            !rule.has("modes") || rule["modes"].texts().any(|mode| mode == "default");
        if holds_by_default && !is_for_other_calls {
            rules.push(ranked);
        }
    }
    rules
}

/// `None` for a rule that fails the tool's own validation.
fn policy_rule(file: &str, rule: &Node) -> Option<Ranked> {
    let access = match rule["decision"].str() {
        "allow" => Access::Allow,
        "deny" => Access::Deny,
        "ask_user" => Access::Ask,
        _ => return None,
    };
    let priority = rule["priority"]
        .str()
        .parse()
        .ok()
        .filter(|priority| *priority < 1000)?;
    let texts = |key: &str| rule[key].texts().map(str::to_owned).collect();
    (rule.has("toolName") && Kind::Number(0).accepts(&rule["priority"])).then(|| Ranked {
        tools: texts("toolName"),
        prefixes: texts("commandPrefix"),
        pattern: None,
        priority,
        answer: Answer::by_rule(access, &Rule::at(file, &rule["decision"])),
    })
}

/// These two lists take whole tool names, so an entry with a command never matches.
fn dead_entries(agent: &mut Agent, settings: &Settings, tools: &Node) {
    const LISTS: [(&[&str], Access); 2] = [
        (&["tools", "exclude"], Access::Deny),
        (&["tools", "confirmationRequired"], Access::Ask),
    ];
    for (keys, access) in LISTS {
        let key = keys[1];
        for rule in Rule::list(&agent.file, &tools[key]) {
            let (text, (tool, Some(command))) = (&rule.text, rule.parts()) else {
                continue;
            };
            let what = msg!(
                "`tools.{key}` takes whole tool names only, so `{text}` never matches",
                "`tools.{key}` 只接受完整的工具名，`{text}` 永远不会匹配"
            );
            let fix = msg!(
                "Make it a rule of a policy file. `repo-audit fix --area boundary --write` does that.",
                "把它改为策略文件里的规则；`repo-audit fix --area boundary --write` 可以完成。"
            );
            let mut defect = Defect::new(rule.place.clone(), what, fix)
                .doubtful_if(settings.command(command).is_guarded());
            if access == Access::Deny {
                defect = defect.known_as("`tools.exclude` appears to match whole tool names only");
            }
            let working = agent.guard(&Action::shell(command, Effect::Local), command, access);
            if let (SHELL | "ShellTool", Some(working)) = (tool, working) {
                defect = defect.mended_by([working.needing([Guard::new(
                    &agent.file,
                    keys,
                    Entry::Removal(text.as_str().into()),
                )])]);
            }
            agent.defects.push(defect);
        }
    }
}

fn outranked_rules(agent: &mut Agent, settings: &Settings) {
    for rule in settings
        .rules
        .iter()
        .filter(|rule| rule.answer.is_guarded())
    {
        let mut answers = rule
            .prefixes
            .iter()
            .map(|prefix| (prefix, settings.command(prefix)));
        let Some((prefix, winning)) = answers.find(|(_, answer)| answer.access == Access::Allow)
        else {
            continue;
        };
        let (Some(loser), Some(winner)) = (&rule.answer.by, winning.by) else {
            continue;
        };
        let place = winner.place;
        agent.defect(
loser.place.clone(),
false,
msg!("the rule for `{prefix}` is outranked by one that allows it", "针对 `{prefix}` 的规则被另一条放行它的规则压过"),
msg!("Give it a higher `priority` than the rule at {place}. `tools.allowed` counts as {ALLOWED}.", "让它的 `priority` 高于 {place} 的规则；`tools.allowed` 相当于 {ALLOWED}。"),
);
    }
}
