//! Claude Code.

mod cli;
mod defects;
mod permissions;
mod settings;

use std::collections::HashSet;

use serde_json::json;

use crate::agents::actions::Action;
use crate::agents::answer::Defect;
use crate::agents::context::descriptor::{
    Instructions, Loader, Needs, READ_ONLY, Skills, Subagents, WhyUnread,
};
use crate::agents::context::file::{ContextFile, Purpose, file_at};
use crate::agents::guard::Guard;
use crate::agents::hooks::end_of_turn::{COMMAND, EndOfTurn, group};
use crate::agents::hooks::protocol::{
    Matching, Moment, Protocol, Reason, Refusal, ToolNames, Unexecutable,
};
use crate::agents::tool::Tool;
use crate::model::Access;
use crate::model::Place;
use crate::parse::{glob, path};
use crate::scanner::Repo;

pub static TOOL: Tool = Tool {
    id: "claude",
    name: "Claude Code",
    instructions: Instructions {
        main_names: &["CLAUDE.md", "CLAUDE.local.md"],
        places: &[
            (".claude/{CLAUDE,AGENTS}.md", Purpose::Main),
            (".claude/rules/**/*.md", Purpose::Rule),
            (".claude/skills/**/SKILL.md", Purpose::Skill),
            (".claude/commands/**/*.md", Purpose::Skill),
            (".claude/agents/**/*.md", Purpose::Subagent),
        ],
        misplaced: &[
            (".claude/skills/*.md", "{stem}/SKILL.md"),
            (".claude/skills/*/{skill,Skill}.md", "SKILL.md"),
        ],
        headers: &[(".claude/agents/", Needs::All(&["name", "description"]))],
        header_defect,
        passes_over,
        loader: Some(Loader {
            names: &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
            fallback: &["AGENTS.md", ".claude/AGENTS.md"],
            rules: &[(".claude/rules", |rule| rule.header("paths").is_none())],
            import_hops: IMPORT_HOPS,
            drops_comments: true,
            excludes,
            ..Loader::PLAIN
        }),
        skills: Some(Skills {
            folders: &[".claude/skills"],
            finds_nested: false,
            drops: |_| None,
        }),
        subagents: Subagents::in_markdown(".claude/agents/", "tools: Read, Grep, Glob"),
        ..Instructions::NONE
    },
    settings: ".claude/settings.json",
    configuration: &["**/.claude/**"],
    read: settings::read,
    hooks: &[HOOKS],
    end_of_turn: Some(END_OF_TURN),
    mcp_servers: &[(".mcp.json", "mcpServers")],
    guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: Some(cli::ADAPTER),
    probe: Some(cli::PROBE),
};

const IMPORT_HOPS: usize = 4;

const END_OF_TURN: EndOfTurn = EndOfTurn {
    used_if: &[".claude", "CLAUDE.md"],
    file: ".claude/settings.json",
    keys: &["hooks", "Stop"],
    entry: || group(json!({"type": "command", "command": COMMAND})),
    version: None,
    also_runs: &[],
    is_switched_off: |repo| {
        repo.data(TOOL.settings).unwrap_or_default()["disableAllHooks"].is_true()
    },
    caution: None,
    skill_folder: ".claude/skills",
};

const HOOKS: Protocol = Protocol {
    events: &[
        ("PreToolUse", Moment::BeforeTool),
        ("PostToolUse", Moment::AfterTool),
        ("Stop", Moment::EndOfTurn),
        ("SubagentStop", Moment::EndOfTurn),
        ("PermissionRequest", Moment::Other),
        ("UserPromptSubmit", Moment::Other),
        ("SessionStart", Moment::Other),
        ("SessionEnd", Moment::Other),
        ("Notification", Moment::Other),
        ("PreCompact", Moment::Other),
    ],
    tools: ToolNames {
        shell: &["Bash"],
        read: &["Read"],
        write: &["Edit", "Write", "MultiEdit"],
        fetch: &["WebFetch"],
    },
    matching: Matching::NamesOrRegex(&['|', ',', ' ']),
    takes_bare_handlers: false,
    handler_types: &["command", "http", "mcp_tool", "prompt", "agent"],
    command_keys: &["command"],
    timeout_is_in_milliseconds: false,
    refusals: &[
        Refusal::Exit2,
        Refusal::DecisionBlock,
        Refusal::NestedDeny,
        Refusal::NestedAsk,
        Refusal::Halt,
    ],
    exit_2_reason: Reason::Optional,
    sample_refusal: r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…"}}"#,
    unexecutable: Unexecutable::LetsItThrough,
    caps_rounds: true,
};

fn guard(action: &Action, subject: &str, access: Access) -> Option<Guard> {
    let entry = match action {
        Action::Read(_) if subject.contains('/') => format!("Read(/{subject})"),
        Action::Read(_) => format!("Read({subject})"),
        Action::Write(_) if subject.starts_with('*') => format!("Edit({subject})"),
        Action::Write(_) => format!("Edit(/{subject})"),
        Action::Shell(..) if subject == "git -C" => "Bash(git -C * push *)".to_owned(),
        Action::Shell(..) => format!("Bash({subject} *)"),
        Action::Fetch(_) => return None,
    };
    let keys = match access {
        Access::Deny => &["permissions", "deny"],
        _ => &["permissions", "ask"],
    };
    Some(Guard::item(TOOL.settings, keys, entry))
}

/// The patterns are matched against absolute paths, so only those that start with `**/` can be judged.
fn excludes(repo: &Repo, file: &str) -> bool {
    let mut patterns = repo.data(TOOL.settings).unwrap_or_default()["claudeMdExcludes"].texts();
    patterns.any(|pattern| pattern.starts_with("**/") && glob::path_glob(pattern, file))
}

/// With a CLAUDE.md, it reads the AGENTS.md beside that only through an import.
fn passes_over(repo: &Repo, files: &[ContextFile], file: &ContextFile) -> Option<WhyUnread> {
    let doc = &file.doc;
    if path::name(&doc.path) != "CLAUDE.md" {
        return None;
    }
    let beside = |name: &str| file_at(repo, files, &path::child(&doc.base, name));
    let shared = &beside("AGENTS.md")
        .filter(|shared| shared.has_content())?
        .doc
        .path;
    let mut own_files = ["CLAUDE.md", ".claude/CLAUDE.md"]
        .into_iter()
        .filter_map(beside);
    if *shared == doc.path || own_files.any(|own| reaches(files, own, shared, IMPORT_HOPS)) {
        return None;
    }
    let line = if doc.path.contains(".claude/") {
        "@../AGENTS.md"
    } else {
        "@AGENTS.md"
    };
    adds_something(repo.text(shared)?, repo.text(&doc.path)?)
        .then_some(WhyUnread::NotImported { line })
}

/// False when AGENTS.md is mostly a copy of CLAUDE.md, or only points to it.
fn adds_something(shared: &str, own: &str) -> bool {
    let own_lines: HashSet<&str> = own.lines().collect();
    let long_lines = shared.lines().filter(|line| line.len() > 20);
    let (copied, added): (Vec<&str>, Vec<&str>) =
        long_lines.partition(|line| own_lines.contains(line));
    let is_pointer = shared.contains("CLAUDE.md") && added.len() < 6;
    copied.len() <= added.len() && !is_pointer
}

fn reaches(files: &[ContextFile], from: &ContextFile, wanted: &str, hops: usize) -> bool {
    let mut reached = HashSet::from([from.doc.path.as_str()]);
    for _ in 0..hops {
        let importing = files
            .iter()
            .filter(|file| reached.contains(file.doc.path.as_str()));
        let imports = importing.flat_map(|file| &file.imports);
        let next: Vec<&str> = imports
            .filter_map(|import| import.target.as_deref())
            .collect();
        reached.extend(next);
    }
    reached.contains(wanted)
}

/// `allowed-tools` looks like a limit. In a skill it grants tools, and in a subagent it is not read.
fn header_defect(file: &ContextFile) -> Option<Defect> {
    let (doc, path) = (&file.doc, &file.doc.path);
    let allowed = doc
        .header("allowed-tools")
        .filter(|_| path.contains(".claude/"))?;
    let lacks = |key: &str| doc.header(key).is_none();
    let (what, fix) = match file.purpose {
        Purpose::Skill
            if lacks("disallowed-tools") && READ_ONLY.is_in(&doc.header("description")?) =>
        {
            (
                msg!(
                    "`allowed-tools` grants those tools, and limits nothing",
                    "`allowed-tools` 只是放行这些工具，并不起限制作用"
                ),
                msg!(
                    "Add to the header of {path}:\ndisallowed-tools: Edit, Write",
                    "在 {path} 的文件头加上：\ndisallowed-tools: Edit, Write"
                ),
            )
        }
        Purpose::Subagent if lacks("tools") && !lacks("name") => (
            msg!(
                "a subagent's header has no `allowed-tools` key, so this one gets every tool",
                "子智能体的文件头没有 `allowed-tools` 这个键，它会拥有全部工具"
            ),
            msg!(
                "In the header of {path}, write instead:\ntools: {allowed}",
                "在 {path} 的文件头改写为：\ntools: {allowed}"
            ),
        ),
        _ => return None,
    };
    Some(Defect::new(Place::file(path), what, fix).doubtful_if(true))
}
