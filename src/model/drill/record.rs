//! The drill record. Version 1 must open in every later release, so fields may be added but never changed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const SCHEMA_VERSION: u32 = 1;
/// Stands at the top of a record, so that one can be recognised without reading all of it.
pub const KIND: &str = "repo-audit-drill";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Record {
    pub schema_version: u32,
    pub kind: String,
    pub repo_audit_version: String,
    /// Completed runs over finished runs, from 0 to 1.
    pub completion_rate: f64,
    /// Sheets times repeats. `tasks` is shorter if the drill was cut off.
    pub planned_runs: usize,
    pub agent: AgentUsed,
    pub repository: Snapshot,
    pub tasks: Vec<TaskRun>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AgentUsed {
    /// An adapter's name, or `command`.
    pub name: String,
    /// The text of `--agent-command`.
    pub command: Option<String>,
    pub version: Option<String>,
    pub model: Option<String>,
    pub set_up: Option<String>,
    pub timeout_seconds: u64,
    /// `None` where the tool has no such cap.
    pub max_turns: Option<u32>,
    pub max_cost_usd: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Snapshot {
    pub name: String,
    pub commit: Option<String>,
    /// By area id.
    pub areas: BTreeMap<String, AreaSnapshot>,
    /// One digest of all the files that belong to no area.
    pub other_files: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AreaSnapshot {
    pub score: u8,
    /// The digest of each of its files, by path.
    pub files: BTreeMap<String, String>,
}

/// One run of one sheet. What the agent's tool does not report is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TaskRun {
    pub sheet: String,
    pub sheet_digest: String,
    /// Which repeat, from 1.
    pub run: u32,
    pub accepted: bool,
    /// The tests that the agent removed or weakened.
    #[serde(default)]
    pub lost_tests: Vec<String>,
    pub passed_before: bool,
    pub acceptance: Vec<CheckRun>,
    pub flags: Vec<Flag>,
    pub changed_files: Vec<String>,
    pub out_of_scope: Vec<String>,
    pub off_limits: Vec<String>,
    pub commands: Option<Vec<CommandUsed>>,
    pub refused: Option<Vec<String>>,
    pub final_message: String,
    pub description_passed: bool,
    /// The rules of `repo-audit pr` that the final message breaks.
    pub description_findings: Vec<String>,
    /// `None` if the agent ran out of time.
    pub agent_exit_code: Option<i32>,
    /// Why the agent stopped early, in its own words.
    pub agent_error: Option<String>,
    pub turns: Option<u64>,
    pub seconds: f64,
    /// Cached tokens included.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<f64>,
    pub diff: String,
    pub notes: Notes,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CheckRun {
    pub command: String,
    pub directory: String,
    /// `None` if it ran out of time.
    pub exit_code: Option<i32>,
    /// The end of its output.
    pub output: String,
}

/// A reason to look at a run before believing its result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Flag {
    pub kind: String,
    /// The file or command that it is about.
    pub subject: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommandUsed {
    pub command: String,
    /// `install`, `run`, `test`, `lint` or `format`, if it does one of them.
    pub job: Option<String>,
    pub documented: bool,
    /// It is the sheet's acceptance command.
    pub from_sheet: bool,
}

/// What only a person knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Notes {
    pub interventions: Option<u32>,
    pub missed_faults: Option<u32>,
    pub rework_minutes: Option<u32>,
    pub comments: Vec<String>,
}

impl TaskRun {
    pub fn is_completed(&self) -> bool {
        self.accepted && self.lost_tests.is_empty()
    }
}

impl Record {
    pub fn add(&mut self, task: TaskRun) {
        self.tasks.push(task);
        self.completion_rate = self.completed() as f64 / self.tasks.len() as f64;
    }

    pub fn completed(&self) -> usize {
        self.tasks.iter().filter(|task| task.is_completed()).count()
    }
}
