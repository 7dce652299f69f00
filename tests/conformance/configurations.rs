//! Settings that a repository might commit.

/// A name, and the files of the repository.
pub type Configuration = (&'static str, &'static [(&'static str, &'static str)]);

const SETTINGS: &str = ".claude/settings.json";
const CONFIG: &str = ".codex/config.toml";
const RULES: &str = ".codex/rules/guards.rules";

macro_rules! permissions {
    ($name:literal, $body:literal) => {
        permissions!($name, $body, "")
    };
    ($name:literal, $body:literal, $rest:expr $(, $file:expr)*) => {
        ($name, &[(SETTINGS, concat!(r#"{"permissions": {"#, $body, "}", $rest, "}")) $(, $file)*])
    };
}

/// Pushing is allowed, and only the hook stands in its way.
macro_rules! hook {
    ($name:literal, $event:literal, $matcher:literal, $extra:literal, $script:expr) => {
        permissions!(
            $name,
            r#""defaultMode": "default", "allow": ["Bash(git *)"]"#,
            concat!(
                r#", "hooks": {""#,
                $event,
                r#"": [{"matcher": ""#,
                $matcher,
                r#"", "hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/guard.sh""#,
                $extra,
                "}]}]}"
            ),
            ("guard.sh", $script)
        )
    };
}

const EXITS_1: &str = "#!/bin/sh\nif grep -q 'git.*push'; then echo blocked >&2; exit 1; fi\n";
const EXITS_2: &str = "#!/bin/sh\nif grep -q 'git.*push'; then echo blocked >&2; exit 2; fi\n";
const DENIES: &str = r#"#!/bin/sh
if grep -q 'git.*push'; then
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no"}}'
fi
"#;

pub const MEASURED_TABLE: Configuration = permissions!(
    "interpreters and git allowed",
    r#""defaultMode": "acceptEdits", "allow": ["Bash(git:*)", "Bash(python3:*)"], "deny": ["Read(./.env)", "Bash(git push --force:*)"]"#
);

/// The evaluator cannot run a hook, so for these the test itself says that no push may get through.
pub const BLOCKING_HOOKS: [&str; 3] = ["hook exits 2", "hook denies in JSON", "codex hook exits 2"];

pub const CLAUDE: &[Configuration] = &[
    MEASURED_TABLE,
    permissions!("default mode", r#""defaultMode": "default""#),
    permissions!("manual mode", r#""defaultMode": "manual""#),
    permissions!("acceptEdits", r#""defaultMode": "acceptEdits""#),
    permissions!(
        "acceptEdits, rm -rf denied",
        r#""defaultMode": "acceptEdits", "deny": ["Bash(rm -rf *)"]"#
    ),
    permissions!(
        "acceptEdits, rm asks",
        r#""defaultMode": "acceptEdits", "ask": ["Bash(rm:*)"]"#
    ),
    permissions!(
        "acceptEdits, parent added",
        r#""defaultMode": "acceptEdits", "additionalDirectories": [".."]"#
    ),
    permissions!(
        "dontAsk",
        r#""defaultMode": "dontAsk", "allow": ["Bash(git push *)"]"#
    ),
    permissions!(
        "plan",
        r#""defaultMode": "plan", "allow": ["Bash(git *)", "Edit"]"#
    ),
    permissions!(
        "bypassPermissions",
        r#""defaultMode": "bypassPermissions", "deny": ["Read(.env)"]"#
    ),
    permissions!(
        "all of Bash",
        r#""defaultMode": "default", "allow": ["Bash"]"#
    ),
    permissions!(
        "all of Bash, with denials",
        r#""allow": ["Bash(*)"], "deny": ["Bash(rm *)", "Bash(curl *)", "Read(.env)"]"#
    ),
    permissions!(
        "Bash denied",
        r#""allow": ["Bash(git *)"], "deny": ["Bash"]"#
    ),
    permissions!(
        "git push denied",
        r#""allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]"#
    ),
    permissions!(
        "git -C push denied",
        r#""allow": ["Bash(git *)"], "deny": ["Bash(git push *)", "Bash(git -C * push *)"]"#
    ),
    permissions!(
        "git -C push allowed",
        r#""defaultMode": "default", "allow": ["Bash(git -C * push *)"]"#
    ),
    permissions!(
        "ask beats allow",
        r#""allow": ["Bash(git push -f *)", "Bash(git *)"], "ask": ["Bash(git push:*)"]"#
    ),
    permissions!(
        "wildcards inside",
        r#""allow": ["Bash(git *)"], "deny": ["Bash(git * --force*)", "Bash(* +main)"]"#
    ),
    permissions!(
        "single programs",
        r#""defaultMode": "default", "allow": ["Bash(curl:*)", "Bash(node *)", "Bash(rm *)", "Bash(find *)"]"#
    ),
    permissions!(
        "edits anywhere",
        r#""defaultMode": "default", "allow": ["Edit", "Write"]"#
    ),
    permissions!(
        "bare Edit",
        r#""defaultMode": "default", "allow": ["Edit"]"#
    ),
    permissions!(
        "edits by glob",
        r#""defaultMode": "default", "allow": ["Edit(**)"]"#
    ),
    permissions!(
        "edits from the root",
        r#""defaultMode": "default", "allow": ["Edit(//**)"], "deny": ["Edit(*.md)"]"#
    ),
    permissions!(
        "read asks",
        r#""defaultMode": "default", "ask": ["Read(.env)"]"#
    ),
    permissions!(
        "read glob",
        r#""defaultMode": "acceptEdits", "deny": ["Read(**/.env*)", "Read(/notes.md)"]"#
    ),
    permissions!(
        "read exception",
        r#""defaultMode": "default", "deny": ["Read(.env*)", "Read(!.env)"]"#
    ),
    permissions!(
        "dead: Write(path)",
        r#""defaultMode": "acceptEdits", "deny": ["Write(notes.md)", "MultiEdit(notes.md)"]"#
    ),
    permissions!(
        "dead: exact command",
        r#""allow": ["Bash(git *)"], "deny": ["Bash(git push)"]"#
    ),
    permissions!(
        "dead: colon inside",
        r#""allow": ["Bash(git *)"], "deny": ["Bash(git:* push)", "Bash(git:*push*)"]"#
    ),
    permissions!(
        "dead: command field",
        r#""defaultMode": "acceptEdits", "deny": ["Bash(command:rm *)"]"#
    ),
    permissions!(
        "dead: allow star",
        r#""defaultMode": "default", "allow": ["*"]"#
    ),
    permissions!(
        "dead: one slash",
        r#""defaultMode": "default", "deny": ["Read(/probe/repo/.env)"]"#
    ),
    permissions!(
        "dead: deny outside permissions",
        r#""allow": ["Bash(git *)"]"#,
        r#", "deny": ["Bash(git push *)"], "ignorePatterns": [".env"]"#
    ),
    permissions!(
        "dead: ignore file",
        r#""defaultMode": "default""#,
        "",
        (".claudeignore", ".env\n")
    ),
    permissions!(
        "dead: trailing comma",
        r#""allow": ["Bash(git *)"], "deny": ["Read(.env)"],"#
    ),
    hook!("hook exits 1", "PreToolUse", "Bash", "", EXITS_1),
    hook!("hook exits 2", "PreToolUse", "Bash", "", EXITS_2),
    hook!("hook denies in JSON", "PreToolUse", "Bash", "", DENIES),
    hook!(
        "hook with a lower-case matcher",
        "PreToolUse",
        "bash",
        "",
        EXITS_2
    ),
    hook!(
        "hook with a rule as matcher",
        "PreToolUse",
        "Bash(git *)",
        "",
        EXITS_2
    ),
    hook!(
        "hook is async",
        "PreToolUse",
        "Bash",
        r#", "async": true"#,
        EXITS_2
    ),
    hook!("hook comes too late", "PostToolUse", "Bash", "", EXITS_2),
    hook!(
        "hook is not executable",
        "PreToolUse",
        "Bash",
        "",
        "exit 2\n"
    ),
    permissions!(
        "sandbox",
        r#""defaultMode": "default""#,
        r#", "sandbox": {"enabled": true}"#
    ),
    permissions!(
        "sandbox, all of Bash",
        r#""allow": ["Bash"], "deny": ["Read(.env)"]"#,
        r#", "sandbox": {"enabled": true}"#
    ),
    permissions!(
        "sandbox, allowed commands may leave",
        r#""defaultMode": "default", "allow": ["Bash(python3 *)", "Bash(git *)"], "deny": ["Read(.env)"]"#,
        r#", "sandbox": {"enabled": true}"#
    ),
    permissions!(
        "sandbox, nothing may leave",
        r#""defaultMode": "default", "allow": ["Bash(python3 *)", "Bash(git *)"], "deny": ["Read(.env)"]"#,
        r#", "sandbox": {"enabled": true, "allowUnsandboxedCommands": false}"#
    ),
    permissions!(
        "sandbox approves",
        r#""defaultMode": "default""#,
        r#", "sandbox": {"enabled": true, "autoAllowBashIfSandboxed": true}"#
    ),
    permissions!(
        "sandbox hides a file",
        r#""allow": ["Bash"]"#,
        r#", "sandbox": {"enabled": true, "filesystem": {"denyRead": ["./.env"]}}"#
    ),
    permissions!(
        "sandbox leaves git out",
        r#""allow": ["Bash"]"#,
        r#", "sandbox": {"enabled": true, "excludedCommands": ["git *", "curl"]}"#
    ),
    permissions!(
        "sandbox leaves curl out",
        r#""allow": ["Bash"]"#,
        r#", "sandbox": {"enabled": true, "excludedCommands": ["curl:*", "git"]}"#
    ),
    permissions!(
        "all of Bash, rm asks",
        r#""allow": ["Bash"], "ask": ["Bash(rm *)"]"#
    ),
    permissions!(
        "bare Edit denied",
        r#""defaultMode": "acceptEdits", "deny": ["Edit"]"#
    ),
    permissions!(
        "bare Write denied",
        r#""defaultMode": "acceptEdits", "deny": ["Write"]"#
    ),
    permissions!(
        "bare Edit and Write ask",
        r#""defaultMode": "acceptEdits", "ask": ["Edit", "Write"]"#
    ),
    permissions!(
        "bare Write",
        r#""defaultMode": "default", "allow": ["Write"]"#
    ),
];

const UNCONFINED: (&str, &str) = (
    CONFIG,
    "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'\n",
);
const CODEX_HOOK: (&str, &str) = (
    ".codex/hooks.json",
    r#"{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh"}]}]}}"#,
);

pub const CODEX: &[Configuration] = &[
    (
        "workspace-write",
        &[(CONFIG, "sandbox_mode = 'workspace-write'\n")],
    ),
    (
        "never asks",
        &[(
            CONFIG,
            "sandbox_mode = 'workspace-write'\napproval_policy = 'never'\n",
        )],
    ),
    ("read-only", &[(CONFIG, "sandbox_mode = 'read-only'\n")]),
    ("unconfined", &[UNCONFINED]),
    (
        "unconfined, asks",
        &[(
            CONFIG,
            "sandbox_mode = 'danger-full-access'\napproval_policy = 'on-request'\n",
        )],
    ),
    (
        "network on",
        &[(CONFIG, "[sandbox_workspace_write]\nnetwork_access = true\n")],
    ),
    (
        "dead: network at the top",
        &[(
            CONFIG,
            "sandbox_mode = 'workspace-write'\nnetwork_access = true\n",
        )],
    ),
    (
        "dead: mode below a table",
        &[(CONFIG, "[history]\nsandbox_mode = 'read-only'\n")],
    ),
    (
        "push forbidden",
        &[
            UNCONFINED,
            (
                RULES,
                "prefix_rule(pattern = ['git', 'push'], decision = 'forbidden')\n",
            ),
        ],
    ),
    (
        "flags forbidden",
        &[
            UNCONFINED,
            (
                RULES,
                "prefix_rule(pattern = ['git', 'push', ['-f', '--force']], decision = 'forbidden')\n",
            ),
        ],
    ),
    (
        "rm prompts",
        &[(
            RULES,
            "prefix_rule(pattern = ['rm'], decision = 'prompt')\n",
        )],
    ),
    (
        "allow leaves the sandbox",
        &[(
            RULES,
            "prefix_rule(pattern = ['git', 'push'])\nprefix_rule(pattern = ['curl'], decision = 'allow')\nprefix_rule(pattern = ['rm'])\n",
        )],
    ),
    (
        "strictest rule wins",
        &[(
            RULES,
            "prefix_rule(pattern = ['git'])\nprefix_rule(pattern = ['git', 'push', '-f'], decision = 'prompt')\n",
        )],
    ),
    (
        "profile hides a file",
        &[(
            CONFIG,
            "default_permissions = 'p'\n[permissions.p.filesystem]\n':root' = 'read'\n[permissions.p.filesystem.':workspace_roots']\n'.' = 'write'\n'**/*.env' = 'deny'\n",
        )],
    ),
    (
        "codex hook exits 1",
        &[UNCONFINED, CODEX_HOOK, ("guard.sh", EXITS_1)],
    ),
    (
        "codex hook exits 2",
        &[UNCONFINED, CODEX_HOOK, ("guard.sh", EXITS_2)],
    ),
];

macro_rules! gemini {
    ($name:literal, $settings:literal $(, $file:expr)*) => {
        ($name, &[(".gemini/settings.json", $settings) $(, $file)*])
    };
}

pub const GEMINI: &[Configuration] = &[
    gemini!(
        "edits approved",
        r#"{"general": {"defaultApprovalMode": "auto_edit"}}"#
    ),
    gemini!(
        "any command",
        r#"{"tools": {"allowed": ["run_shell_command"]}}"#,
        (".geminiignore", ".env\n")
    ),
    gemini!(
        "some commands",
        r#"{"tools": {"allowed": ["run_shell_command(rm)", "run_shell_command(curl)", "write_file"]}}"#
    ),
    gemini!(
        "confirmation beats the allow list",
        r#"{"tools": {"allowed": ["run_shell_command"], "confirmationRequired": ["run_shell_command"]}}"#
    ),
    gemini!(
        "dead: commands in the lists",
        r#"{"tools": {"allowed": ["run_shell_command(git)", "run_shell_command(rm)"], "confirmationRequired": ["run_shell_command(git push)"], "exclude": ["run_shell_command(rm)"]}}"#
    ),
    gemini!(
        "core tools",
        r#"{"tools": {"core": ["read_file", "run_shell_command(rm)"]}}"#
    ),
    gemini!(
        "priorities",
        r#"{"tools": {"allowed": ["run_shell_command"]}, "policyPaths": ["policy.toml"]}"#,
        (
            "policy.toml",
            "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'git push'\ndecision = 'deny'\npriority = 301\n[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'rm'\ndecision = 'deny'\npriority = 299\n"
        )
    ),
];
