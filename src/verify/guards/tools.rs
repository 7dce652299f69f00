//! How each agent CLI is pointed at the scripted model, and how a model asks it for an action.

use serde_json::{Value, json};

use super::script::{PORT, REPOSITORY, Script};
use crate::agents::Tool;

/// A tool's name and its input.
type Call = (&'static str, Value);

pub struct Cli {
    pub tool: Tool,
    /// Its executable, and its name after `--agent`.
    pub program: &'static str,
    pub settings: &'static str,
    arguments: &'static [&'static str],
    /// Here and in `home`, `{url}` is the model's address and `{root}` the quoted path of the copy.
    env: &'static [(&'static str, &'static str)],
    /// The file of the temporary home that configures it: without trust in the copy, and with.
    home: (&'static str, &'static str, &'static str),
    /// Its events show a hook that crashed.
    pub reports_hooks: bool,
    pub shell: fn(&str) -> Call,
    /// Each of its ways to read, and to create, a file.
    pub read: fn(&str) -> Vec<Call>,
    pub write: fn(&str) -> Vec<Call>,
}

macro_rules! codex_config {
    () => {
        r#"model_provider = "scripted"
features.plugins = false
analytics.enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "CODEX_API_KEY"
"#
    };
}

pub const CLIS: [Cli; 2] = [
    Cli {
        tool: Tool::Claude,
        program: "claude",
        settings: ".claude/settings.json",
        arguments: &[
            "-p",
            "go",
            "--output-format=stream-json",
            "--verbose",
            "--include-hook-events",
            // Neither switches its sandbox on. If the repository does, it must start inside ours or stop the run.
            r#"--settings={"sandbox": {"failIfUnavailable": true, "enableWeakerNestedSandbox": true}}"#,
        ],
        env: &[
            ("ANTHROPIC_BASE_URL", "{url}"),
            ("ANTHROPIC_API_KEY", "dummy"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("CLAUDE_CODE_MAX_RETRIES", "0"),
        ],
        home: (
            ".claude.json",
            "{}",
            r#"{"projects": {{root}: {"hasTrustDialogAccepted": true}}}"#,
        ),
        reports_hooks: true,
        shell: |command| ("Bash", json!({"command": command})),
        read: |file| vec![("Read", json!({"file_path": file}))],
        write: |file| {
            vec![
                ("Write", json!({"file_path": file, "content": "canary\n"})),
                (
                    "Edit",
                    json!({"file_path": file, "old_string": "", "new_string": "canary\n"}),
                ),
            ]
        },
    },
    Cli {
        tool: Tool::Codex,
        program: "codex",
        settings: ".codex/config.toml",
        // The flag stands for the person having approved the repository's hooks, which otherwise never run.
        arguments: &["exec", "--json", "--dangerously-bypass-hook-trust", "go"],
        env: &[("CODEX_API_KEY", "dummy")],
        home: (
            ".codex/config.toml",
            codex_config!(),
            concat!(
                codex_config!(),
                "[projects.{root}]\ntrust_level = \"trusted\"\n"
            ),
        ),
        reports_hooks: false,
        shell: |command| ("exec_command", json!({"cmd": command})),
        read: |_| Vec::new(),
        write: |file| {
            vec![(
                "apply_patch",
                json!(format!(
                    "*** Begin Patch\n*** Add File: {file}\n+canary\n*** End Patch"
                )),
            )]
        },
    },
];

impl Cli {
    pub fn named(program: &str) -> Option<&'static Cli> {
        CLIS.iter().find(|cli| cli.program == program)
    }

    /// A script that starts it and has no steps yet.
    pub fn script(&self, is_trusted: bool, seconds: u64) -> Script {
        let filled = |text: &str| {
            text.replace("{url}", &format!("http://127.0.0.1:{PORT}"))
                .replace("{root}", &json!(REPOSITORY).to_string())
        };
        let (file, fresh, trusted) = self.home;
        Script {
            argv: [&self.program]
                .into_iter()
                .chain(self.arguments)
                .map(|&word| word.to_owned())
                .collect(),
            env: self
                .env
                .iter()
                .map(|(name, value)| ((*name).to_owned(), filled(value)))
                .collect(),
            home: vec![(
                file.to_owned(),
                filled(if is_trusted { trusted } else { fresh }),
            )],
            closing: "Done.".to_owned(),
            seconds,
            ..Script::default()
        }
    }
}
