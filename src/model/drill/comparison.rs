//! Two records side by side, with the reasons not to read too much into the difference.

use std::collections::BTreeSet;

use super::metrics::METRICS;
use super::record::{AgentUsed, AreaSnapshot, Record};
use crate::model::{Area, Label, Text};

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
        let all = [
            ("tasks-differ", self.tasks_differ()),
            ("agent-differs", self.agent_differs()),
            ("several-areas", self.several_areas()),
            ("unfinished", self.unfinished()),
            ("agent-stopped", self.agent_stopped()),
            ("within-spread", self.within_spread()),
            ("no-repeats", self.no_repeats()),
        ];
        all.into_iter()
            .filter_map(|(id, warning)| Some((id, warning?)))
            .collect()
    }

    fn tasks_differ(&self) -> Option<Text> {
        let [old, new] = self.records.map(|record| {
            let tasks = record.tasks.iter();
            tasks
                .map(|task| (&task.sheet, &task.sheet_digest))
                .collect::<BTreeSet<_>>()
        });
        let sheets: BTreeSet<&String> = old
            .symmetric_difference(&new)
            .map(|&(sheet, _)| sheet)
            .collect();
        if sheets.is_empty() {
            return None;
        }
        Some(msg!(
            "The tasks differ: {sheets}.",
            "两次的任务不同：{sheets}。",
            sheets = Text::list(sheets.into_iter().map(Text::same))
        ))
    }

    fn agent_differs(&self) -> Option<Text> {
        let [old, new] = self.records.map(|record| &record.agent);
        if old == new {
            return None;
        }
        let caps = |agent: &AgentUsed| (agent.timeout_seconds, agent.max_turns, agent.max_cost_usd);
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
        let differing = aspects
            .into_iter()
            .filter_map(|(differs, name)| differs.then_some(name));
        Some(msg!(
            "The agent differs: {aspects}.",
            "两次的智能体不同：{aspects}。",
            aspects = Text::list(differing)
        ))
    }

    fn several_areas(&self) -> Option<Text> {
        if self.areas.len() < 2 {
            return None;
        }
        Some(msg!(
            "More than one area changed ({areas}), so no single fix can take the credit.",
            "改动了不止一个方面（{areas}），无法把效果归于某一项修复。",
            areas = Text::list(self.areas.iter().map(|change| change.area.name()))
        ))
    }

    fn unfinished(&self) -> Option<Text> {
        let is_cut_off = |record: &Record| record.tasks.len() < record.planned_runs;
        self.records.into_iter().any(is_cut_off).then(|| {
            msg!(
                "A drill was cut off before its last run.",
                "有一次演练没有跑完。"
            )
        })
    }

    fn agent_stopped(&self) -> Option<Text> {
        let tasks = self.records.iter().flat_map(|record| &record.tasks);
        let stopped = tasks
            .filter(|task| task.agent_exit_code.is_none() || task.agent_error.is_some())
            .count();
        if stopped == 0 {
            return None;
        }
        Some(msg!(
            "Runs in which the agent hit a cap or an error, which may not be the repository's doing: {stopped}.",
            "有 {stopped} 次运行中智能体触及上限或出错，原因未必在仓库。"
        ))
    }

    /// The lowest and highest completion rate of each record, if both have repeats.
    fn spreads(&self) -> Option<[(f64, f64); 2]> {
        let [old, new] = self.records.map(|record| METRICS[0].figure(record)?.spread);
        Some([old?, new?])
    }

    fn within_spread(&self) -> Option<Text> {
        let [(old_low, old_high), (new_low, new_high)] = self.spreads()?;
        if old_low > new_high || new_low > old_high {
            return None;
        }
        Some(msg!(
            "The completion rates of the repeats overlap, so the difference may be chance.",
            "各次重复的完成率范围有重叠，差异可能只是偶然。"
        ))
    }

    fn no_repeats(&self) -> Option<Text> {
        if self.spreads().is_some() {
            return None;
        }
        Some(msg!(
            "One run of each task is a hint, not proof: agents vary. Use --repeat to see by how much.",
            "每个任务只跑一次只能算线索，不是证明：智能体的表现会波动。用 --repeat 查看波动范围。"
        ))
    }
}
