//! Hooks that look like guards and cannot block.

use super::hook::{BLOCKS, FAILS, Hook, Protocol};
use crate::model::Text;
use crate::parse::data::Node;
use crate::parse::words::Words;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::sys::git::Mode;

static REFUSER: Words = Words::new(&["guard*", "block*", "protect*", "deny*"]);
static MEANS_TO_BLOCK: Words = Words::new(&[
    "block",
    "blocked",
    "blocking",
    "denied",
    "forbid*",
    "not allowed",
    "refus*",
    "prohibit*",
    "reject*",
    "dangerous",
    "protected",
    "禁止",
    "拒绝",
    "阻止",
    "拦截",
]);

/// What is wrong, its fix, and whether that is certain.
type Problem = (Text, Text, bool);

/// These exit with their own status on a failure. Make is not among them, since its status is 2.
pub fn is_bare_check(command: &str) -> bool {
    matches!(shell::argvs(command).as_slice(), [argv] if argv[0] == "pytest" || matches!(argv[0].as_str(), "npm" | "pnpm" | "yarn" | "bun" | "cargo" | "go" | "uv") && argv.iter().any(|word| matches!(word.as_str(), "test" | "pytest")))
}

pub fn bad_script(repo: &Repo, script: Option<(String, bool)>) -> Option<Problem> {
    let (file, is_direct) = script.filter(|(file, _)| {
        !repo.is_ignored(file) && !repo.is_out_of_sight(file) && !file.contains("node_modules")
    })?;
    if !repo.exists(&file) {
        let fix = msg!(
            "Commit {file}, or remove the hook.",
            "提交 {file}，或删掉这个钩子。"
        );
        return Some((
            msg!(
                "the hook's script {file} does not exist",
                "钩子脚本 {file} 不存在"
            ),
            fix,
            true,
        ));
    }
    let fix = msg!(
        "Run `git update-index --chmod=+x {file}`.",
        "执行 `git update-index --chmod=+x {file}`。"
    );
    let what = msg!(
        "the hook's script {file} is not executable, so the action goes ahead",
        "钩子脚本 {file} 不可执行，操作会照常进行"
    );
    (is_direct
        && repo.file(&file)?.mode == Mode::File
        && !matches!(path::extension(&file), "cmd" | "bat" | "ps1"))
    .then_some((what, fix, repo.git.is_some()))
}

pub fn bad_matcher(protocol: &Protocol, matcher: &Node) -> Option<Problem> {
    let text = matcher.str();
    let never_fires = matcher.is_list()
        || text.starts_with("Bash(")
        || !text.is_empty()
            && text
                .split('|')
                .all(|name| matches!(name, "bash" | "edit" | "write" | "read"));
    let fix = msg!(
        "Use exact tool names in one string, such as \"Bash\" or \"Edit|Write\".",
        "用一个字符串写出准确的工具名，如 \"Bash\" 或 \"Edit|Write\"。"
    );
    (protocol.has_exact_matchers && never_fires).then(|| {
        (
            msg!(
                "the hook's matcher names no tool, so it never fires",
                "钩子的 matcher 匹配不到任何工具，永远不会触发"
            ),
            fix,
            true,
        )
    })
}

pub fn cannot_block(protocol: &Protocol, hook: &Hook, handler: &Node) -> Option<Problem> {
    let source = hook.source.as_ref()?;
    let blocks = BLOCKS.is_in(source);
    if is_too_late(hook) {
        Some((
            msg!(
                "the hook denies on PostToolUse, after the action has run",
                "钩子在 PostToolUse 才拒绝，操作已经执行"
            ),
            msg!("Move it to PreToolUse.", "把它移到 PreToolUse。"),
            true,
        ))
    } else if blocks && handler["async"].is_true() {
        Some((
            msg!("an async hook cannot block", "异步钩子无法拦截操作"),
            msg!("Remove `\"async\": true`.", "删掉 `\"async\": true`。"),
            true,
        ))
    } else if !blocks
        && FAILS.is_in(source)
        && MEANS_TO_BLOCK.is_in(source)
        && !protocol.fails_closed
        && !handler["failClosed"].is_true()
    {
        let what = msg!(
            "the hook exits 1 to refuse, but only exit 2 blocks: the action goes ahead",
            "钩子用退出码 1 表示拒绝，但只有 2 才会拦截：操作会照常进行"
        );
        // A status held in a variable or constant may still be 2.
        let has_other_exit = source
            .match_indices("exit(")
            .any(|(at, _)| source[at + 5..].starts_with(char::is_alphabetic));
        Some((
            what,
            msg!(
                "Make the hook's script exit 2 where it refuses.",
                "让钩子脚本在拒绝时以退出码 2 结束。"
            ),
            protocol.documents_exit_1 && !has_other_exit,
        ))
    } else {
        let fix = msg!(
            "Make it exit 2 for what it should refuse, or remove it.",
            "让它对应当拒绝的操作返回 2，或删掉它。"
        );
        matches!(hook.command.text.trim(), "true" | ":" | "exit 0").then(|| {
            (
                msg!("the hook does nothing", "这个钩子什么也不做"),
                fix,
                false,
            )
        })
    }
}

/// It means to refuse an action, but runs after it. One that reports a lint failure there is right.
pub fn is_too_late(hook: &Hook) -> bool {
    let refuses = hook.source.as_ref().is_some_and(|source| {
        BLOCKS.is_in(source)
            && (source.contains("permissionDecision")
                || MEANS_TO_BLOCK.is_in(source) && REFUSER.is_in(&hook.command.text))
    });
    hook.event == "PostToolUse" && refuses
}
