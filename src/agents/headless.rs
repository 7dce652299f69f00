//! How an agent CLI is started without a terminal: by a repository, and by `drill`.

use std::path::Path;

use serde_json::Value;

use super::activity::Activity;
use crate::model::Label;
use crate::scanner::Repo;

/// How to recognise it in a workflow or script.
pub struct CommandLine {
    /// The first is the one to name it by.
    pub programs: &'static [&'static str],
    /// One of these arguments makes a run headless.
    pub headless: &'static [&'static str],
    /// Part of the name of its GitHub Action.
    pub action: Option<&'static str>,
    /// Ways to cap turns or cost; empty if the tool has none.
    pub caps: &'static [&'static str],
    pub bypasses: &'static [&'static str],
}

/// None of its flags bypasses the tool's permissions.
pub struct Adapter {
    /// Its executable, and its name after `--agent`.
    pub program: &'static str,
    /// The sheet comes on standard input.
    pub(super) arguments: &'static [&'static str],
    /// Makes the repository's own allow list count in a folder that the person has never trusted.
    pub(super) trust: fn(&Repo, &Path) -> Vec<String>,
    pub env: &'static [(&'static str, &'static str)],
    pub turns_flag: Option<&'static str>,
    pub cost_flag: Option<&'static str>,
    /// What it may do unasked.
    pub grants: Label,
    pub read_event: fn(&mut Activity, &Value),
    /// Whether a change to a file, from one text to another, is the tool's own and not the agent's.
    pub is_own_edit: fn(&str, &str, &str) -> bool,
}

#[derive(Clone, Debug)]
pub struct Limits {
    pub seconds: u64,
    pub turns: u32,
    pub cost_usd: f64,
}

impl Adapter {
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
