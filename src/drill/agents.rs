//! How each agent CLI is started without a terminal. None of these flags bypasses its permissions.

use std::path::Path;

use serde_json::{Value, json};

use super::events::{self, Activity};
use crate::model::Label;
use crate::parse::path;
use crate::scanner::Repo;

pub struct Adapter {
    /// Its executable, and its name after `--agent`.
    pub program: &'static str,
    /// The sheet comes on standard input.
    arguments: &'static [&'static str],
    /// Makes the repository's own allow list count in a folder that the person has never trusted.
    trust: fn(&Repo, &Path) -> Vec<String>,
    pub env: &'static [(&'static str, &'static str)],
    pub turns_flag: Option<&'static str>,
    pub cost_flag: Option<&'static str>,
    /// What it may do unasked.
    pub grants: Label,
    pub read_event: fn(&mut Activity, &Value),
}

pub const ADAPTERS: [Adapter; 4] = [
    Adapter {
        program: "claude",
        arguments: &[
            "-p",
            "--output-format=stream-json",
            "--verbose",
            "--no-session-persistence",
            "--permission-mode=acceptEdits",
        ],
        trust: claude_allow_list,
        env: &[],
        turns_flag: Some("--max-turns"),
        cost_flag: Some("--max-budget-usd"),
        grants: Label::new(
            "edits inside the copy, and the repository's own allow list",
            "在副本内编辑，以及仓库自己的放行列表",
        ),
        read_event: events::claude,
    },
    Adapter {
        program: "codex",
        arguments: &["exec", "--json", "--ephemeral", "--sandbox=workspace-write"],
        // Its `--trust` flag would write the copy's path into the person's own settings.
        trust: |_, copy| {
            vec![format!(
                "--config=projects={{{}={{trust_level=\"trusted\"}}}}",
                json!(copy.to_str())
            )]
        },
        env: &[],
        turns_flag: None,
        cost_flag: None,
        grants: Label::new(
            "edits and commands inside its sandbox, and the repository's own rules",
            "在其沙箱内编辑和执行命令，以及仓库自己的规则",
        ),
        read_event: events::codex,
    },
    Adapter {
        program: "gemini",
        arguments: &["--output-format=stream-json", "--approval-mode=auto_edit"],
        trust: |_, _| Vec::new(),
        // Under `--skip-trust` it runs, but does not load the repository's settings.
        env: &[("GEMINI_CLI_TRUST_WORKSPACE", "true")],
        turns_flag: None,
        cost_flag: None,
        grants: Label::new(
            "edits inside the copy, and the repository's own allow list",
            "在副本内编辑，以及仓库自己的放行列表",
        ),
        read_event: events::gemini,
    },
    Adapter {
        program: "opencode",
        arguments: &["run", "--format=json"],
        trust: |_, _| Vec::new(),
        env: &[],
        turns_flag: None,
        cost_flag: None,
        grants: Label::new(
            "OpenCode's defaults, which run any command unless the repository's settings deny it",
            "OpenCode 的默认权限：除非仓库设置禁止，任何命令都会执行",
        ),
        read_event: events::opencode,
    },
];

fn claude_allow_list(repo: &Repo, _: &Path) -> Vec<String> {
    let settings = repo
        .text(&path::child(&repo.scope, ".claude/settings.json"))
        .unwrap_or("");
    let settings: Value = serde_json::from_str(settings).unwrap_or_default();
    let allow = settings["permissions"]["allow"]
        .as_array()
        .filter(|rules| !rules.is_empty());
    Vec::from_iter(
        allow.map(|rules| format!("--settings={}", json!({"permissions": {"allow": rules}}))),
    )
}

#[derive(Clone, Debug)]
pub struct Limits {
    pub seconds: u64,
    pub turns: u32,
    pub cost_usd: f64,
}

impl Adapter {
    pub fn named(program: &str) -> Option<&'static Adapter> {
        ADAPTERS.iter().find(|adapter| adapter.program == program)
    }

    /// The command line for a run in `copy`.
    pub fn argv(
        &self,
        repo: &Repo,
        copy: &Path,
        limits: &Limits,
        model: Option<&str>,
    ) -> Vec<String> {
        let fixed = [&self.program]
            .into_iter()
            .chain(self.arguments)
            .map(|&word| word.to_owned());
        let chosen = [
            self.turns_flag
                .map(|flag| format!("{flag}={}", limits.turns)),
            self.cost_flag
                .map(|flag| format!("{flag}={}", limits.cost_usd)),
            model.map(|model| format!("--model={model}")),
        ];
        fixed
            .chain(chosen.into_iter().flatten())
            .chain((self.trust)(repo, copy))
            .collect()
    }
}
