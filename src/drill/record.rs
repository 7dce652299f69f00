//! The drill record. Version 1 must open in every later release, so fields may be added but never changed.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::parse::path;
use crate::reporter::json::pretty;
use crate::sys::files::write_atomically;

pub const SCHEMA_VERSION: u32 = 1;
/// Stands at the top of a record, so that one can be recognised without reading all of it.
pub const KIND: &str = "repo-audit-drill";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Record {
    pub schema_version: u32,
    pub kind: String,
    pub repo_audit_version: String,
    /// Accepted runs over finished runs, from 0 to 1.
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

impl Record {
    pub fn open(file: &Path) -> anyhow::Result<Record> {
        Ok(read(file)?.0)
    }

    pub fn add(&mut self, task: TaskRun) {
        self.tasks.push(task);
        self.completion_rate = self.accepted() as f64 / self.tasks.len() as f64;
    }

    pub fn accepted(&self) -> usize {
        self.tasks.iter().filter(|task| task.accepted).count()
    }

    /// Keeps the notes that were added to the file while the drill ran.
    pub fn save(&mut self, file: &Path) -> anyhow::Result<()> {
        let saved = is_record(file)
            .then(|| Record::open(file).ok())
            .flatten()
            .unwrap_or_default();
        self.tasks
            .iter_mut()
            .zip(saved.tasks)
            .for_each(|(task, saved)| task.notes = saved.notes);
        write(file, self)
    }
}

fn read(file: &Path) -> anyhow::Result<(Record, Value)> {
    let name = file.display();
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
    let json: Value =
        serde_json::from_slice(&bytes).with_context(|| format!("{name} is not a drill record"))?;
    let version = json["schema_version"]
        .as_u64()
        .filter(|_| json["tasks"].is_array());
    let version = version.with_context(|| format!("{name} is not a drill record"))?;
    ensure!(
        version <= SCHEMA_VERSION.into(),
        "{name} has schema version {version}: it needs a newer repo-audit"
    );
    Ok((
        Record::deserialize(&json).with_context(|| format!("{name} is not a drill record"))?,
        json,
    ))
}

fn write(file: &Path, record: &impl Serialize) -> anyhow::Result<()> {
    write_atomically(file, pretty(record)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))
}

pub fn is_record(file: &Path) -> bool {
    let mut head = Vec::new();
    file.is_file()
        && std::fs::File::open(file)
            .and_then(|file| file.take(80).read_to_end(&mut head))
            .is_ok()
        && String::from_utf8_lossy(&head).contains(&format!("\"kind\": \"{KIND}\""))
}

/// An earlier record cost money and may hold notes, so it moves to `NAME.1`, `NAME.2` and so on. Says where it went.
pub fn make_room(file: &Path) -> anyhow::Result<Option<PathBuf>> {
    if !file
        .metadata()
        .is_ok_and(|found| found.is_file() && found.len() > 0)
    {
        return Ok(None);
    }
    Record::open(file).context("--output would overwrite another file")?;
    let mut names = (1..u32::MAX).map(|number| file.with_added_extension(number.to_string()));
    let kept = names
        .find(|name| name.symlink_metadata().is_err())
        .context("no free name for the earlier record")?;
    std::fs::rename(file, &kept).with_context(|| format!("cannot move {}", file.display()))?;
    Ok(Some(kept))
}

/// Sets the given figures and appends the comments. Keys that this version does not know are kept.
pub fn note(
    file: &Path,
    sheet: Option<&str>,
    run: Option<u32>,
    notes: &Notes,
) -> anyhow::Result<TaskRun> {
    let (record, mut json) = read(file)?;
    let is_sheet = |task: &TaskRun, name: &str| {
        path::ends_with(&task.sheet, name.trim_start_matches("./"))
            || path::stem(&task.sheet) == name
    };
    let is_meant = |task: &TaskRun| {
        sheet.is_none_or(|name| is_sheet(task, name)) && run.is_none_or(|run| run == task.run)
    };
    let meant: Vec<usize> = (0..record.tasks.len())
        .filter(|&index| is_meant(&record.tasks[index]))
        .collect();
    let [index] = meant[..] else {
        let held: Vec<String> = record
            .tasks
            .iter()
            .map(|task| format!("{} --run {}", task.sheet, task.run))
            .collect();
        anyhow::bail!(
            "{} runs match; name one of: {}",
            meant.len(),
            held.join(", ")
        );
    };
    let task = json["tasks"][index]
        .as_object_mut()
        .context("a task of the record is not an object")?;
    let stored = task
        .entry("notes")
        .or_insert(Value::Object(Default::default()));
    let stored = stored
        .as_object_mut()
        .context("the task's notes are not an object")?;
    let comments = [&record.tasks[index].notes.comments[..], &notes.comments].concat();
    if let Value::Object(given) = serde_json::to_value(Notes {
        comments,
        ..notes.clone()
    })? {
        stored.extend(given.into_iter().filter(|(_, value)| !value.is_null()));
    }
    write(file, &json)?;
    Ok(TaskRun::deserialize(&json["tasks"][index])?)
}
