//! The file of accepted findings.

use std::collections::HashSet;

use anyhow::bail;
use serde::{Deserialize, Serialize};

use super::options::Options;
use crate::facts::GATE_RULE;
use crate::model::failure::Context;
use crate::model::{Finding, Report};
use crate::scanner::Repo;

const VERSION: u64 = 1;
/// These find more in a clone that has all its history.
const NEED_HISTORY: &[&str] = &[
    "context/stale-path",
    "context/stale-symbol",
    "delivery/mixed-changes",
    "delivery/empty-messages",
    "feedback/untested-changes",
];

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    path: Option<String>,
    rule: String,
    fingerprint: String,
}

#[derive(Deserialize)]
pub struct Baseline {
    findings: Vec<Entry>,
    /// False in older files, which were written when fewer mentions of a dead name were seen. A mention
    /// that is seen now shifts the fingerprints of the later ones, so those files accept every mention.
    #[serde(default)]
    counts_mentions: bool,
    /// The folder whose audit it was written for.
    #[serde(skip)]
    folder: String,
}

impl Baseline {
    pub fn parse(text: &str, file: &str, folder: String) -> anyhow::Result<Baseline> {
        let damaged = || {
            msg!(
                "the baseline {file} is damaged; restore it, or write it again with `repo-audit baseline`",
                "基线 {file} 已损坏；请恢复它，或用 `repo-audit baseline` 重新生成"
            )
        };
        let value: serde_json::Value = serde_json::from_str(text).with_context(damaged)?;
        match value["version"].as_u64().with_context(damaged)? {
            VERSION => Ok(Baseline {
                folder,
                ..serde_json::from_value(value).with_context(damaged)?
            }),
            other => bail!(msg!(
                "the baseline {file} has version {other}; this release reads version {VERSION}",
                "基线 {file} 的版本是 {other}，而本版本只能读取版本 {VERSION}"
            )),
        }
    }

    /// One sorted entry a line, and no line numbers, so that a diff shows only real changes.
    pub fn render(report: &Report) -> anyhow::Result<String> {
        let entry = |finding: &Finding| Entry {
            path: finding.place.as_ref().map(|place| place.path.clone()),
            rule: finding.rule.to_owned(),
            fingerprint: finding.fingerprint.clone(),
        };
        let mut entries: Vec<Entry> = report.findings.iter().map(entry).collect();
        entries.sort();
        let lines = entries
            .iter()
            .map(|entry| Ok(format!("\n    {}", serde_json::to_string(entry)?)))
            .collect::<anyhow::Result<Vec<_>>>()?;
        Ok(format!(
            "{{\n  \"version\": {VERSION},\n  \"counts_mentions\": true,\n  \"findings\": [{}\n  ]\n}}\n",
            lines.join(",")
        ))
    }

    /// Hides what `baseline` accepts, if there is one, in an audit of `repo`.
    pub fn apply(baseline: Option<&Baseline>, report: &mut Report, repo: &Repo, options: &Options) {
        let Some(baseline) = baseline else { return };
        if options.areas.is_empty() && baseline.folder == repo.scope {
            baseline.note_fixed(report, repo.has_whole_history());
        }
        baseline.hide_accepted(report);
    }

    /// Lists the entries that no longer occur, of those that this audit could have found again.
    fn note_fixed(&self, report: &mut Report, has_history: bool) {
        let current: HashSet<&str> = report
            .findings
            .iter()
            .map(|finding| finding.fingerprint.as_str())
            .collect();
        let checked = self
            .findings
            .iter()
            .filter(|entry| has_history || !NEED_HISTORY.contains(&entry.rule.as_str()));
        let fixed = checked.filter(|entry| !current.contains(entry.fingerprint.as_str()));
        let describe = |entry: &Entry| match &entry.path {
            Some(path) => format!("{} {path}", entry.rule),
            None => entry.rule.clone(),
        };
        report.hidden.fixed_baseline_entries = fixed.map(describe).collect();
    }

    pub fn hide_accepted(&self, report: &mut Report) {
        let accepted: HashSet<&str> = self
            .findings
            .iter()
            .map(|entry| entry.fingerprint.as_str())
            .collect();
        report.hidden.baseline = report.hide(|finding| {
            let is_one_of_many = finding.grounds.is_some() && !self.counts_mentions;
            finding.rule != GATE_RULE
                && accepted.contains(
                    if is_one_of_many {
                        &finding.family
                    } else {
                        &finding.fingerprint
                    }
                    .as_str(),
                )
        });
    }
}
