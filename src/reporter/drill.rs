//! A record, or a comparison of two, as text, Markdown or JSON.

use std::collections::BTreeSet;

use anyhow::bail;
use serde_json::{Value, json};

use super::blocks::{Block, laid_out};
use super::json::pretty;
use super::view::{Format, View};
use crate::model::drill::{
    Comparison, Figure, METRICS, Metric, Record, SCHEMA_VERSION, TaskRun, Unit,
};
use crate::model::{Lang, Text};
use crate::parse::failures::failure_line;

const MAX_FILES_SHOWN: usize = 8;
const UNKNOWN: &str = "–";

/// Call it before any work, so that a wrong flag costs nothing.
pub fn check_format(format: Format) -> anyhow::Result<()> {
    if !matches!(format, Format::Text | Format::Json | Format::Markdown) {
        bail!(msg!(
            "--format: `drill` writes text, markdown or json",
            "--format：`drill` 只能输出 text、markdown 或 json"
        ));
    }
    Ok(())
}

pub fn outcome(task: &TaskRun) -> Text {
    let verdict = if task.is_completed() {
        msg!("accepted", "验收通过")
    } else if task.accepted {
        msg!(
            "not accepted: it passes, but the agent removed or weakened a test",
            "验收未通过：命令虽然通过，但智能体删除或放宽了测试"
        )
    } else {
        msg!("not accepted", "验收未通过")
    };
    let stop = match task.agent_exit_code {
        Some(0) => None,
        Some(code) => Some(msg!("the agent exited {code}", "智能体的退出码为 {code}")),
        None => Some(msg!("the agent ran out of time", "智能体超时")),
    };
    Text::list([verdict].into_iter().chain(stop))
}

pub fn record(record: &Record, view: View) -> anyhow::Result<String> {
    if view.format == Format::Json {
        return pretty(record);
    }
    let (accepted, runs) = (record.completed(), record.tasks.len());
    let is_repeated = record.tasks.iter().any(|task| task.run > 1);
    let blocks = [
        Block::Heading(msg!(
            "Drill: {accepted} of {runs} accepted",
            "演练：{runs} 次运行，{accepted} 次验收通过"
        )),
        Block::Lines(
            record
                .tasks
                .iter()
                .flat_map(|task| task_lines(task, is_repeated))
                .collect(),
        ),
        figures(&[record], &[msg!("Result", "结果")]),
        legend(),
    ];
    Ok(laid_out(&blocks, view))
}

fn task_lines(task: &TaskRun, is_repeated: bool) -> Vec<Text> {
    let name = if is_repeated {
        format!("{} ({})", task.sheet, task.run)
    } else {
        task.sheet.clone()
    };
    let failed = task
        .acceptance
        .iter()
        .filter(|check| check.exit_code != Some(0));
    let failures: Vec<String> = failed
        .map(|check| failure_line(&check.output).unwrap_or(&check.command).into())
        .collect();
    let lists = [
        (msg!("acceptance", "验收"), &failures[..]),
        (msg!("agent", "智能体"), task.agent_error.as_slice()),
        (msg!("out of scope", "超出范围"), &task.out_of_scope),
        (msg!("off limits", "触及禁区"), &task.off_limits),
        (
            msg!("refused", "被拒绝"),
            task.refused.as_deref().unwrap_or_default(),
        ),
    ];
    let lists = lists
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| (name, some_of(items)));
    let flagged = task.flags.iter().map(|flag| {
        (
            flag.meaning()
                .map_or(Text::same(&flag.kind), |meaning| meaning.owned()),
            Text::same(&flag.subject),
        )
    });
    let details = lists.chain(flagged).map(|(name, what)| {
        msg!(
            "  {name}: {what}",
            "  {name}：{what}",
            name = name,
            what = what
        )
    });
    [msg!(
        "{name}: {outcome}",
        "{name}：{outcome}",
        outcome = outcome(task)
    )]
    .into_iter()
    .chain(details)
    .collect()
}

fn some_of(items: &[String]) -> Text {
    let more = items.len().saturating_sub(MAX_FILES_SHOWN);
    let rest = (more > 0).then(|| msg!("and {more} more", "另有 {more} 项"));
    Text::list(
        items
            .iter()
            .take(MAX_FILES_SHOWN)
            .map(Text::same)
            .chain(rest),
    )
}

pub fn comparison(comparison: &Comparison, view: View) -> anyhow::Result<String> {
    if view.format == Format::Json {
        return pretty(&comparison_json(comparison, view.lang));
    }
    let records = comparison.records;
    let sheets: BTreeSet<&str> = records
        .iter()
        .flat_map(|record| &record.tasks)
        .map(|task| &*task.sheet)
        .collect();
    let by_sheet = sheets.into_iter().map(|sheet| {
        let [before, after] = records.map(|record| {
            let runs = record.tasks.iter().filter(|task| task.sheet == sheet);
            format!(
                "{}/{}",
                runs.clone().filter(|task| task.is_completed()).count(),
                runs.count()
            )
        });
        Text::same(format!("{before} → {after}  {sheet}"))
    });
    let mut blocks = vec![
        Block::Heading(msg!("Drill: before and after", "演练：前后对比")),
        figures(&records, &[msg!("Before", "之前"), msg!("After", "之后")]),
        legend(),
        Block::Heading(msg!("Accepted runs", "验收通过的次数")),
        Block::Lines(by_sheet.collect()),
        Block::Heading(msg!("What changed in the repository", "仓库里改了什么")),
        Block::Lines(changes(comparison)),
    ];
    let warnings: Vec<Text> = comparison
        .warnings()
        .into_iter()
        .map(|(_, warning)| warning)
        .collect();
    if !warnings.is_empty() {
        blocks.extend([
            Block::Heading(msg!("Warnings", "警告")),
            Block::Lines(warnings),
        ]);
    }
    Ok(laid_out(&blocks, view))
}

fn changes(comparison: &Comparison) -> Vec<Text> {
    let [from, to] = comparison.records.map(|record| {
        record
            .repository
            .commit
            .as_deref()
            .unwrap_or(UNKNOWN)
            .chars()
            .take(10)
            .collect::<String>()
    });
    let areas = comparison.areas.iter().map(|change| {
        let [old, new] = change.scores;
        msg!(
            "{area}, score {old} → {new}: {files}",
            "{area}，得分 {old} → {new}：{files}",
            area = change.area.name(),
            files = some_of(&change.files)
        )
    });
    let rest = match (comparison.other_files_changed, comparison.areas.is_empty()) {
        (true, _) => Some(msg!(
            "Files outside the six areas, such as source code",
            "六个方面以外的文件，如源代码"
        )),
        (false, true) => Some(msg!("No file", "没有文件变化")),
        (false, false) => None,
    };
    let mut lines: Vec<Text> = areas.chain(rest).collect();
    if from != to {
        lines.push(msg!("Commit {from} → {to}", "提交 {from} → {to}"));
    }
    lines
}

fn comparison_json(comparison: &Comparison, lang: Lang) -> Value {
    let [before, after] = comparison.records.map(|record| {
        json!({
            "completion_rate": record.completion_rate,
            "runs": record.tasks.len(),
            "commit": record.repository.commit,
            "agent": record.agent,
        })
    });
    let metrics = METRICS.iter().map(|metric| {
        let [before, after] = comparison.records.map(|record| metric.figure(record));
        json!({"id": metric.id, "unit": metric.unit, "before": before, "after": after})
    });
    let areas = comparison.areas.iter().map(|change| {
        let [before, after] = change.scores;
        json!({"area": change.area.id(), "score_before": before, "score_after": after, "files": change.files})
    });
    let warnings = comparison
        .warnings()
        .into_iter()
        .map(|(id, text)| json!({"id": id, "message": text.get(lang)}));
    json!({
        "schema_version": SCHEMA_VERSION,
        "before": before,
        "after": after,
        "metrics": metrics.collect::<Value>(),
        "changed_areas": areas.collect::<Value>(),
        "other_files_changed": comparison.other_files_changed,
        "warnings": warnings.collect::<Value>(),
    })
}

fn figures(records: &[&Record], titles: &[Text]) -> Block {
    let row = |metric: &Metric| {
        let cells = records.iter().map(|record| match metric.figure(record) {
            Some(figure) => cell(figure, metric.unit, record.tasks.len()),
            None => Text::same(UNKNOWN),
        });
        [metric.name.owned()].into_iter().chain(cells).collect()
    };
    Block::Table(
        [[&[Text::default()], titles].concat()]
            .into_iter()
            .chain(METRICS.iter().map(row))
            .collect(),
    )
}

fn cell(
    Figure {
        value,
        runs,
        spread,
    }: Figure,
    unit: Unit,
    all: usize,
) -> Text {
    let number = |value: f64| match unit {
        Unit::Share => format!("{:.0}%", value * 100.0),
        Unit::PerRun => format!("{value:.1}").trim_end_matches(".0").to_owned(),
        Unit::UsdPerRun => format!("${value:.2}"),
    };
    let spread = spread.map_or(String::new(), |(low, high)| {
        format!(" ({}–{})", number(low), number(high))
    });
    let figure = number(value) + &spread;
    if runs < all {
        msg!(
            "{figure}, in {runs} of {all}",
            "{figure}，{all} 次中的 {runs} 次"
        )
    } else {
        Text::same(figure)
    }
}

fn legend() -> Block {
    Block::Sentence(msg!(
        "Counts are means per run. Brackets span the repeats. {UNKNOWN} was not reported, or not noted with `drill note`.",
        "数量为每次运行的平均值，括号内是各次重复的范围。{UNKNOWN} 表示未报告，或未用 `drill note` 记录。"
    ))
}
