//! Claude Code settings that look like guards and do nothing.

use super::permissions::{Permissions, bash_rule};
use crate::agents::answer::Rule;
use crate::agents::tool::Agent;
use crate::model::Label;
use crate::model::{Place, Text};
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
use crate::scanner::Limit;
use crate::scanner::Repo;

/// Each is held against all the others.
const DEAD_RULES: Limit = (100, Label::new("rules that do nothing", "条无效规则"));
const TOOLS: [&str; 5] = ["Bash", "Read", "Edit", "Write", "WebFetch"];
const OTHER_SHELL_NAMES: [&str; 7] = [
    "Shell",
    "shell",
    "Command",
    "Exec",
    "Run",
    "Terminal",
    "run_shell_command",
];
const SYSTEM_FOLDERS: [&str; 5] = ["/etc/", "/Users/", "/home/", "/root/", "/private/"];
/// Files that it never reads, whether the vendor says so, and where their content belongs.
const UNREAD_FILES: [(&str, bool, &str); 2] = [
    (".claudeignore", false, "permissions.deny, as Read(...)"),
    (".claude/hooks.json", true, "hooks"),
];

/// Why a deny or ask rule never matches, and the rule that was meant.
fn dead_form(rule: &Rule) -> Option<(Text, String)> {
    let (tool, argument) = rule.parts();
    if let Some(meant) = TOOLS
        .into_iter()
        .find(|known| *known != tool && known.eq_ignore_ascii_case(tool))
    {
        return Some((
            msg!("tool names are case-sensitive", "工具名区分大小写"),
            rule.text.replacen(tool, meant, 1),
        ));
    }
    let Some(argument) = argument else {
        return not_a_rule(tool);
    };
    match tool {
        _ if OTHER_SHELL_NAMES.contains(&tool) => Some((
            msg!(
                "its tool for commands is named `Bash`",
                "执行命令的工具名叫 `Bash`"
            ),
            format!("Bash({argument})"),
        )),
        "Write" | "MultiEdit" | "NotebookEdit" | "Glob" if argument != "*" => {
            let meant = if tool == "Glob" { "Read" } else { "Edit" };
            Some((
                msg!(
                    "only Read and Edit rules are consulted for paths",
                    "路径规则只看 Read 和 Edit"
                ),
                format!("{meant}({argument})"),
            ))
        }
        "Bash" if argument.starts_with("command:") && argument != "command:*" => Some((
            msg!(
                "`command:` is not part of the syntax",
                "语法里没有 `command:`"
            ),
            rule.text.replace("command:", ""),
        )),
        "Bash" if argument.contains(":* ") => Some((
            msg!("`:*` is special only at the end", "`:*` 只在末尾有特殊含义"),
            rule.text.replace(":* ", " * "),
        )),
        "Read" | "Edit" if starts_with_any(argument, &SYSTEM_FOLDERS) => Some((
            msg!(
                "one leading `/` means the project root",
                "开头单个 `/` 指的是项目根目录"
            ),
            format!("{tool}(/{argument})"),
        )),
        _ => None,
    }
}

/// An entry with no closed brackets is taken for a tool's name.
fn not_a_rule(text: &str) -> Option<(Text, String)> {
    if text
        .split_once('(')
        .is_some_and(|(tool, _)| TOOLS.contains(&tool))
    {
        return Some((
            msg!("its bracket is not closed", "括号没有闭合"),
            format!("{text})"),
        ));
    }
    let tool = match text.chars().next()? {
        _ if text.starts_with("mcp_") => return None,
        '.' => "Read",
        first if first.is_ascii_lowercase() && text.contains([' ', ':']) => "Bash",
        _ => return None,
    };
    Some((
        msg!("a rule starts with a tool's name", "规则要以工具名开头"),
        format!("{tool}({text})"),
    ))
}

/// False for a dead rule, and for a line of the list that serves as a comment.
pub fn is_live(rule: &Rule) -> bool {
    let is_a_name = rule
        .parts()
        .0
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c));
    is_a_name && dead_form(rule).is_none()
}

/// A working rule in `list` does what `meant` would.
fn is_covered(rules: &Permissions, list: &[Rule], meant: &str) -> bool {
    let has = |text: &str| list.iter().any(|other| other.text == text);
    let working = Rule {
        text: meant.to_owned(),
        place: Place::default(),
    };
    match working.parts() {
        _ if has(meant) => true,
        ("Bash", Some(command)) => bash_rule(list, command, false).is_some(),
        (_, Some(pattern)) => {
            let sample = pattern
                .trim_start_matches("./")
                .trim_start_matches('/')
                .replace("**", "x")
                .replace('*', "x");
            ["Edit", "Read"].iter().any(|tool| {
                has(&format!("{tool}({pattern})"))
                    || rules.path_rule(list, tool, &sample, false).is_some()
            })
        }
        _ => false,
    }
}

pub fn in_rules(repo: &Repo, agent: &mut Agent, rules: &Permissions) {
    let dead = rules
        .deny
        .iter()
        .chain(&rules.ask)
        .filter_map(|rule| Some((rule, dead_form(rule)?)));
    let restricting = rules.deny.iter().chain(&rules.ask);
    let live = Vec::from_iter(restricting.filter(|rule| is_live(rule)).cloned());
    for (count, (rule, (why, meant))) in dead.enumerate() {
        if !repo.is_within_limit(&rule.place.path, count, DEAD_RULES) {
            break;
        }
        let is_covered = is_covered(rules, &live, &meant);
        let text = &rule.text;
        let what = msg!(
            "`{text}` never matches: {why}",
            "`{text}` 永远不会匹配：{why}",
            why = why
        );
        // A folder such as `/home/` may really be in the project.
        let is_certain =
            !is_covered && !contains_any(&meant, &["(//home/", "(//root/", "(//private/"]);
        agent.defect(
            rule.place.clone(),
            is_certain,
            what,
            msg!("Write `{meant}` instead.", "改写为 `{meant}`。"),
        );
    }
}

pub fn in_keys(agent: &mut Agent, file: &str, root: &Node) {
    for (key, node) in root.entries().filter(|(key, node)| {
        matches!(
            *key,
            "deny" | "ask" | "defaultMode" | "ignorePatterns" | "disallowedTools"
        ) && !node.items().is_empty()
    }) {
        let meant = if matches!(key, "ask" | "defaultMode") {
            key
        } else {
            "deny"
        };
        let what = msg!(
            "a top-level `{key}` is not a setting that Claude Code reads",
            "Claude Code 不读取顶层的 `{key}`"
        );
        agent.defect(
            Place::line(file, node.line),
            key == "deny" || key == "ask",
            what,
            msg!(
                "Move it to `permissions.{meant}`.",
                "把它移到 `permissions.{meant}`。"
            ),
        );
    }
}

pub fn in_files(repo: &Repo, agent: &mut Agent, rules: &Permissions) {
    for (file, is_confirmed, key) in UNREAD_FILES
        .into_iter()
        .filter(|(file, ..)| repo.text(file).is_some_and(|text| !text.trim().is_empty()))
    {
        // A hook of the repository's own may read it.
        if agent
            .hooks
            .iter()
            .any(|hook| hook.mentions(path::name(file)))
        {
            continue;
        }
        let is_certain = is_confirmed && agent.hooks.is_empty() && rules.deny.is_empty();
        let fix = msg!(
            "Move its content into .claude/settings.json, under {key}.",
            "把其中的内容移到 .claude/settings.json 的 {key}。"
        );
        agent.defect(
            Place::file(file),
            is_certain,
            msg!(
                "Claude Code does not read {file}",
                "Claude Code 不会读取 {file}"
            ),
            fix,
        );
    }
}
