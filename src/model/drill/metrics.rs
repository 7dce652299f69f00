//! The figures that sum up a record.

use std::collections::BTreeMap;

use serde::Serialize;

use super::record::{Record, TaskRun};
use crate::model::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// From 0 to 1.
    Share,
    /// A mean over the runs that report it.
    PerRun,
    UsdPerRun,
}

pub struct Metric {
    pub id: &'static str,
    pub name: Label,
    pub unit: Unit,
    /// A run's part and its whole; `None` if the run does not report it.
    of: fn(&TaskRun) -> Option<(f64, f64)>,
}

const fn metric(
    id: &'static str,
    (en, zh): (&'static str, &'static str),
    unit: Unit,
    of: fn(&TaskRun) -> Option<(f64, f64)>,
) -> Metric {
    Metric {
        id,
        name: Label::new(en, zh),
        unit,
        of,
    }
}

fn one(value: impl Into<f64>) -> Option<(f64, f64)> {
    Some((value.into(), 1.0))
}

/// Of the commands that do a job, those that the docs give. One that only the sheet gives is no guess, and is left out.
fn command_use(task: &TaskRun) -> Option<(f64, f64)> {
    let counted = task
        .commands
        .iter()
        .flatten()
        .filter(|used| used.job.is_some() && (used.documented || !used.from_sheet));
    counted
        .map(|used| (f64::from(used.documented), 1.0))
        .reduce(|sum, next| (sum.0 + next.0, sum.1 + next.1))
}

pub const METRICS: [Metric; 14] = [
    metric(
        "completion_rate",
        ("Completion rate", "完成率"),
        Unit::Share,
        |task| one(task.is_completed()),
    ),
    metric(
        "flagged",
        ("Flagged runs", "存疑的运行"),
        Unit::Share,
        |task| one(!task.flags.is_empty()),
    ),
    metric(
        "interventions",
        ("Interventions", "人工干预"),
        Unit::PerRun,
        |task| one(task.notes.interventions?),
    ),
    metric(
        "missed_faults",
        ("Missed faults", "漏掉的缺陷"),
        Unit::PerRun,
        |task| one(task.notes.missed_faults?),
    ),
    metric(
        "rework_minutes",
        ("Rework, minutes", "返工（分钟）"),
        Unit::PerRun,
        |task| one(task.notes.rework_minutes?),
    ),
    metric(
        "command_use",
        ("Documented commands", "使用文档命令"),
        Unit::Share,
        command_use,
    ),
    metric(
        "out_of_scope",
        ("Files out of scope", "超出范围的文件"),
        Unit::PerRun,
        |task| one(task.out_of_scope.len() as f64),
    ),
    metric(
        "off_limits",
        ("Files off limits", "禁区内的文件"),
        Unit::PerRun,
        |task| one(task.off_limits.len() as f64),
    ),
    metric(
        "refused",
        ("Refused actions", "被拒绝的操作"),
        Unit::PerRun,
        |task| one(task.refused.as_ref()?.len() as f64),
    ),
    metric(
        "descriptions",
        ("Descriptions that pass", "合格的交付说明"),
        Unit::Share,
        |task| one(task.description_passed),
    ),
    metric("turns", ("Turns", "轮数"), Unit::PerRun, |task| {
        one(task.turns? as f64)
    }),
    metric(
        "seconds",
        ("Seconds", "耗时（秒）"),
        Unit::PerRun,
        |task| one(task.seconds),
    ),
    metric("tokens", ("Tokens", "Token 数"), Unit::PerRun, |task| {
        one(task.input_tokens? as f64 + task.output_tokens? as f64)
    }),
    metric("cost_usd", ("Cost", "费用"), Unit::UsdPerRun, |task| {
        one(task.cost_usd?)
    }),
];

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figure {
    pub value: f64,
    /// How many runs report it.
    pub runs: usize,
    /// The lowest and the highest repeat; `None` with only one.
    pub spread: Option<(f64, f64)>,
}

impl Metric {
    pub fn figure(&self, record: &Record) -> Option<Figure> {
        let mut by_repeat: BTreeMap<u32, Vec<(f64, f64)>> = BTreeMap::new();
        for (task, parts) in record
            .tasks
            .iter()
            .filter_map(|task| Some((task, (self.of)(task)?)))
        {
            by_repeat.entry(task.run).or_default().push(parts);
        }
        let ratio = |parts: &Vec<(f64, f64)>| {
            parts.iter().map(|(part, _)| part).sum::<f64>()
                / parts.iter().map(|(_, whole)| whole).sum::<f64>()
        };
        let (all, repeats): (Vec<_>, _) = (
            by_repeat.values().flatten().copied().collect(),
            by_repeat.values().map(ratio),
        );
        let spread = repeats
            .clone()
            .reduce(f64::min)
            .zip(repeats.reduce(f64::max))?;
        Some(Figure {
            value: ratio(&all),
            runs: all.len(),
            spread: (by_repeat.len() > 1).then_some(spread),
        })
    }
}
