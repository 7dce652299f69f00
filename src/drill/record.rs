//! The drill record as a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::drill::{KIND, Notes, Record, SCHEMA_VERSION, TaskRun};
use crate::parse::path;
use crate::reporter::json::pretty;
use crate::sys::files::write_atomically;

pub fn open(file: &Path) -> anyhow::Result<Record> {
    Ok(read(file)?.0)
}

/// Keeps the notes that were added to the file while the drill ran.
pub fn save(record: &mut Record, file: &Path) -> anyhow::Result<()> {
    let _turn = wait_for_turn(file);
    if is_record(file)
        && let Ok(saved) = open(file)
    {
        for (task, saved) in record.tasks.iter_mut().zip(saved.tasks) {
            task.notes = saved.notes;
        }
    }
    write(file, record)
}

/// Keeps other writers out until it is dropped. The lock is on the folder, since each write replaces the file.
/// `None` where the file system has no locks.
fn wait_for_turn(file: &Path) -> Option<std::fs::File> {
    let folder = std::fs::File::open(file.canonicalize().ok()?.parent()?).ok()?;
    folder.lock().ok()?;
    Some(folder)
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
    if !file.is_file() {
        return false;
    }
    let mut head = Vec::new();
    let read = std::fs::File::open(file).and_then(|file| file.take(80).read_to_end(&mut head));
    read.is_ok() && String::from_utf8_lossy(&head).contains(&format!("\"kind\": \"{KIND}\""))
}

/// An earlier record cost money and may hold notes, so it moves to `NAME.1`, `NAME.2` and so on. Says where it went.
pub fn make_room(file: &Path) -> anyhow::Result<Option<PathBuf>> {
    if !file
        .metadata()
        .is_ok_and(|found| found.is_file() && found.len() > 0)
    {
        return Ok(None);
    }
    open(file).context("--output would overwrite another file")?;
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
    let _turn = wait_for_turn(file);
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
