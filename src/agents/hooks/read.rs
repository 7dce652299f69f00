//! Hooks that run before a tool call: whether they can block, and what they may cover.

use std::sync::OnceLock;

use super::defects::{bad_matcher, bad_script, cannot_block, is_bare_check, is_too_late};
use super::hook::{BLOCKS, FAILS, Hook, Protocol};
use crate::agents::answer::Rule;
use crate::agents::tool::Agent;
use crate::parse::data::Node;
use crate::parse::text::contains_any;
use crate::parse::{path, shell};
use crate::scanner::Repo;

const BEFORE_TOOL: &[&str] = &[
    "PreToolUse",
    "preToolUse",
    "BeforeTool",
    "beforeShellExecution",
    "beforeReadFile",
];
const PROJECT_FOLDER: [&str; 6] = [
    "${CLAUDE_PROJECT_DIR}",
    "$CLAUDE_PROJECT_DIR",
    "${GEMINI_PROJECT_DIR}",
    "$GEMINI_PROJECT_DIR",
    "$(git rev-parse --show-toplevel)",
    "$CURSOR_PROJECT_DIR",
];
const INTERPRETERS: &[&str] = &[
    "bash", "sh", "zsh", "python", "python3", "node", "bun", "deno", "tsx", "ruby", "pwsh", "uv",
    "npx",
];
/// Programs that a hook can use without handing the decision to something unseen.
const PLAIN_PROGRAMS: &[&str] = &[
    "echo", "printf", "true", ":", "exit", "grep", "jq", "cat", "test", "[", "[[", "sed", "awk",
    "tr", "cut", "head", "tail", "date", "tee", "mkdir", "set", "read", "basename", "dirname",
    "cd", "local", "return",
];
/// Reads `{event: [{matcher, hooks: [handler]}]}`, and the flat `{event: [handler]}` of Cursor and Copilot.
pub fn read_hooks(
    repo: &Repo,
    agent: &mut Agent,
    protocol: &Protocol,
    file: &str,
    events: &Node,
    project: &str,
) {
    for (event, group) in events
        .entries()
        .flat_map(|(event, groups)| groups.items().iter().map(move |group| (event, group)))
    {
        for handler in if group.has("hooks") {
            group["hooks"].items()
        } else {
            std::slice::from_ref(group)
        } {
            let command = Rule::at(
                file,
                if handler.has("bash") {
                    &handler["bash"]
                } else {
                    &handler["command"]
                },
            );
            let script = script_of(&command.text, project);
            let source = source(
                repo,
                &command.text,
                script.as_ref().map(|(file, _)| file.as_str()),
            );
            let hook = Hook {
                event: event.to_owned(),
                matcher: group["matcher"].str().to_owned(),
                compiled_matcher: OnceLock::new(),
                blocks: false,
                source,
                command,
            };
            let problem = bad_script(repo, script)
                .or_else(|| bad_matcher(protocol, &group["matcher"]))
                .or_else(|| cannot_block(protocol, &hook, handler));
            let is_before = BEFORE_TOOL.contains(&event);
            match problem {
                Some((what, fix, is_certain)) if is_before || is_too_late(&hook) => {
                    agent.defect(hook.command.place, is_certain, what, fix)
                }
                None if event == "Stop" && is_bare_check(&hook.command.text) => {
                    let what = msg!(
                        "only exit 2 keeps the agent working, so a failure here gates nothing",
                        "只有退出码 2 才会让智能体继续工作，这里失败了也拦不住"
                    );
                    agent.defect(
                        hook.command.place,
                        false,
                        what,
                        msg!(
                            "End the command with `>&2 || exit 2`.",
                            "在命令末尾加上 `>&2 || exit 2`。"
                        ),
                    );
                }
                None if is_before => {
                    let fails_closed = protocol.fails_closed || handler["failClosed"].is_true();
                    let blocks = hook.source.as_ref().is_some_and(|source| {
                        BLOCKS.is_in(source) || fails_closed && FAILS.is_in(source)
                    }) || hook.source.is_none()
                        && is_named_as_a_guard(&hook.command.text);
                    agent.hooks.push(Hook { blocks, ..hook });
                }
                _ => {}
            }
        }
    }
}

/// Most hooks that hand over to an installed program only log or index.
fn is_named_as_a_guard(command: &str) -> bool {
    command.is_empty()
        || command.contains('/')
        || contains_any(
            command,
            &[
                "guard", "safe", "secur", "protect", "block", "deny", "policy", "check", "valid",
            ],
        )
}

/// The repository script that a command starts, and whether it is run directly.
fn script_of(command: &str, project: &str) -> Option<(String, bool)> {
    let argvs = shell::argvs(command);
    let [argv] = argvs.as_slice() else {
        return None;
    };
    let is_direct = !INTERPRETERS.contains(&path::name(&argv[0]));
    let word = argv
        .iter()
        .skip(usize::from(!is_direct))
        .take(if is_direct { 1 } else { 3 })
        .find(|word| word.contains('/'))?;
    let relative = PROJECT_FOLDER
        .iter()
        .find_map(|folder| word.strip_prefix(folder)?.strip_prefix('/'))
        .unwrap_or(word);
    Some((
        path::join(project, relative)
            .filter(|file| !shell::is_dynamic(file) && !file.starts_with('@'))?,
        is_direct,
    ))
}

fn source(repo: &Repo, command: &str, script: Option<&str>) -> Option<String> {
    let text = script
        .map_or(Some(command), |script| repo.text(script))
        .filter(|text| !text.is_empty())?;
    let is_shell = script.is_none_or(|script| {
        matches!(path::extension(script), "sh" | "bash")
            || text.lines().next().is_some_and(|line| line.ends_with("sh"))
    });
    let delegates = match is_shell {
        true => {
            shell::argvs(text).iter().any(|argv| {
                !PLAIN_PROGRAMS.contains(&argv[0].as_str())
                    && !text.contains(&format!("{}()", argv[0]))
            }) && !BLOCKS.is_in(text)
                && !FAILS.is_in(text)
        }
        false => contains_any(
            text,
            &[
                "from .",
                "from lib",
                "from utils",
                "require('.",
                "require(\".",
                "from '.",
                "from \".",
                "sys.path",
            ],
        ),
    };
    (!delegates).then(|| {
        text.lines()
            .filter(|line| !line.starts_with("#!"))
            .collect::<Vec<_>>()
            .join("\n")
    })
}
