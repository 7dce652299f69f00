//! Two records side by side, with the reasons not to read too much into the difference.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::record::{AreaSnapshot, Record, TaskRun};
use crate::model::{Area, Label, Text};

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
        |task| one(task.accepted),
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

pub struct AreaChange {
    pub area: Area,
    pub scores: [u8; 2],
    /// Added, changed or deleted.
    pub files: Vec<String>,
}

pub struct Comparison<'a> {
    /// Before, then after.
    pub records: [&'a Record; 2],
    pub areas: Vec<AreaChange>,
    pub other_files_changed: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Record, after: &'a Record) -> Comparison<'a> {
        let change = |area: Area| {
            let (old, new) = (
                before.repository.areas.get(area.id())?,
                after.repository.areas.get(area.id())?,
            );
            let paths: BTreeSet<&String> = old.files.keys().chain(new.files.keys()).collect();
            let differs = |file: &&String| old.files.get(*file) != new.files.get(*file);
            let files: Vec<String> = paths.into_iter().filter(differs).cloned().collect();
            (!files.is_empty()).then(|| AreaChange {
                area,
                scores: [old, new].map(|side: &AreaSnapshot| side.score),
                files,
            })
        };
        Comparison {
            records: [before, after],
            areas: Area::ALL.into_iter().filter_map(change).collect(),
            other_files_changed: before.repository.other_files != after.repository.other_files,
        }
    }

    /// Each with an id for programs.
    pub fn warnings(&self) -> Vec<(&'static str, Text)> {
        let [before, after] = self.records;
        let mut warnings = Vec::new();
        let [old, new] = self.records.map(|record| {
            record
                .tasks
                .iter()
                .map(|task| (&task.sheet, &task.sheet_digest))
                .collect::<BTreeSet<_>>()
        });
        let sheets: BTreeSet<&String> = old
            .symmetric_difference(&new)
            .map(|&(sheet, _)| sheet)
            .collect();
        if !sheets.is_empty() {
            let sheets = Text::list(sheets.into_iter().map(Text::same));
            warnings.push((
                "tasks-differ",
                msg!(
                    "The tasks differ: {sheets}.",
                    "两次的任务不同：{sheets}。",
                    sheets = sheets
                ),
            ));
        }
        let (old, new) = (&before.agent, &after.agent);
        let caps = |agent: &super::record::AgentUsed| {
            (agent.timeout_seconds, agent.max_turns, agent.max_cost_usd)
        };
        let aspects = [
            (
                old.name != new.name || old.command != new.command,
                Label::new("tool or command", "工具或命令"),
            ),
            (old.version != new.version, Label::new("version", "版本")),
            (old.model != new.model, Label::new("model", "模型")),
            (old.set_up != new.set_up, Label::new("set-up", "准备命令")),
            (caps(old) != caps(new), Label::new("caps", "上限")),
        ];
        if old != new {
            let aspects = Text::list(
                aspects
                    .into_iter()
                    .filter_map(|(differs, name)| differs.then_some(name)),
            );
            warnings.push((
                "agent-differs",
                msg!(
                    "The agent differs: {aspects}.",
                    "两次的智能体不同：{aspects}。",
                    aspects = aspects
                ),
            ));
        }
        if self.areas.len() > 1 {
            let warning = msg!(
                "More than one area changed ({areas}), so no single fix can take the credit.",
                "改动了不止一个方面（{areas}），无法把效果归于某一项修复。",
                areas = Text::list(self.areas.iter().map(|change| change.area.name()))
            );
            warnings.push(("several-areas", warning));
        }
        if self
            .records
            .iter()
            .any(|record| record.tasks.len() < record.planned_runs)
        {
            warnings.push((
                "unfinished",
                msg!(
                    "A drill was cut off before its last run.",
                    "有一次演练没有跑完。"
                ),
            ));
        }
        let stopped = self.records.iter().flat_map(|record| &record.tasks);
        let stopped = stopped
            .filter(|task| task.agent_exit_code.is_none() || task.agent_error.is_some())
            .count();
        if stopped > 0 {
            let warning = msg!(
                "Runs in which the agent hit a cap or an error, which may not be the repository's doing: {stopped}.",
                "有 {stopped} 次运行中智能体触及上限或出错，原因未必在仓库。"
            );
            warnings.push(("agent-stopped", warning));
        }
        let spreads = self
            .records
            .map(|record| METRICS[0].figure(record).and_then(|figure| figure.spread));
        warnings.extend(match spreads {
            [Some(old), Some(new)] if old.0 > new.1 || new.0 > old.1 => None,
            [Some(_), Some(_)] => Some((
                "within-spread",
                msg!(
                    "The completion rates of the repeats overlap, so the difference may be chance.",
                    "各次重复的完成率范围有重叠，差异可能只是偶然。"
                ),
            )),
            _ => Some((
                "no-repeats",
                msg!(
                    "One run of each task is a hint, not proof: agents vary. Use --repeat to see by how much.",
                    "每个任务只跑一次只能算线索，不是证明：智能体的表现会波动。用 --repeat 查看波动范围。"
                ),
            )),
        });
        warnings
    }
}
