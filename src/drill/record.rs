//! The drill record as a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::Text;
use crate::model::drill::{KIND, Notes, Record, SCHEMA_VERSION, TaskRun};
use crate::model::failure::{Context, cannot_read, cannot_write};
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
    let bytes = std::fs::read(file).with_context(|| cannot_read(file))?;
    let json: Value = serde_json::from_slice(&bytes)
        .with_context(|| msg!("{name} is not a drill record", "{name} 不是演练记录"))?;
    let version = json["schema_version"]
        .as_u64()
        .filter(|_| json["tasks"].is_array());
    let version =
        version.with_context(|| msg!("{name} is not a drill record", "{name} 不是演练记录"))?;
    ensure!(
        version <= SCHEMA_VERSION.into(),
        msg!(
            "{name} has schema version {version}: it needs a newer repo-audit",
            "{name} 的格式版本是 {version}，需要更新的 repo-audit"
        )
    );
    Ok((
        Record::deserialize(&json)
            .with_context(|| msg!("{name} is not a drill record", "{name} 不是演练记录"))?,
        json,
    ))
}

fn write(file: &Path, record: &impl Serialize) -> anyhow::Result<()> {
    write_atomically(file, pretty(record)?.as_bytes()).with_context(|| cannot_write(file))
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
    open(file).context(msg!(
        "--output would overwrite another file",
        "--output 会覆盖别的文件"
    ))?;
    let mut names = (1..u32::MAX).map(|number| file.with_added_extension(number.to_string()));
    let kept = names
        .find(|name| name.symlink_metadata().is_err())
        .context(msg!(
            "no free name for the earlier record",
            "没有可用的文件名来保存之前的记录"
        ))?;
    std::fs::rename(file, &kept).with_context(|| {
        msg!(
            "cannot move {file}",
            "无法移动 {file}",
            file = Text::path(file)
        )
    })?;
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
        let (count, held) = (meant.len(), held.join(", "));
        anyhow::bail!(msg!(
            "{count} runs match; name one of: {held}",
            "匹配到 {count} 次运行；请指定其中之一：{held}"
        ));
    };
    let task = json["tasks"][index].as_object_mut().context(msg!(
        "a task of the record is not an object",
        "记录中有一项任务不是对象"
    ))?;
    let stored = task
        .entry("notes")
        .or_insert(Value::Object(Default::default()));
    let stored = stored.as_object_mut().context(msg!(
        "the task's notes are not an object",
        "该任务的备注不是对象"
    ))?;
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
