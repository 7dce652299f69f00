//! The file of accepted findings.

use std::collections::HashSet;

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use crate::model::{Finding, Report};

pub const FILE_NAME: &str = ".repo-audit-baseline.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    path: Option<String>,
    rule: String,
    fingerprint: String,
}

#[derive(Deserialize)]
pub struct Baseline {
    findings: Vec<Entry>,
    /// The folder whose audit it was written for.
    #[serde(skip)]
    pub folder: String,
}

impl Baseline {
    pub fn parse(text: &str, file: &str, folder: String) -> anyhow::Result<Baseline> {
        let damaged = || {
            format!(
                "the baseline {file} is damaged; restore it, or write it again with `repo-audit baseline`"
            )
        };
        let value: serde_json::Value = serde_json::from_str(text).with_context(damaged)?;
        match value["version"].as_u64().with_context(damaged)? {
            VERSION => Ok(Baseline {
                folder,
                ..serde_json::from_value(value).with_context(damaged)?
            }),
            other => bail!(
                "the baseline {file} has version {other}; this release reads version {VERSION}"
            ),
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
            "{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n",
            lines.join(",")
        ))
    }

    /// Hides what is accepted. An entry counts as fixed only if this audit could have found it again.
    pub fn apply(&self, report: &mut Report, covers_everything: bool) {
        let current: HashSet<&str> = report
            .findings
            .iter()
            .map(|finding| finding.fingerprint.as_str())
            .collect();
        let fixed = self
            .findings
            .iter()
            .filter(|entry| covers_everything && !current.contains(entry.fingerprint.as_str()));
        report.hidden.fixed_baseline_entries = fixed
            .map(|entry| {
                format!("{} {}", entry.rule, entry.path.as_deref().unwrap_or(""))
                    .trim_end()
                    .to_owned()
            })
            .collect();
        let accepted: HashSet<&str> = self
            .findings
            .iter()
            .map(|entry| entry.fingerprint.as_str())
            .collect();
        report.hidden.baseline =
            report.hide(|finding| accepted.contains(finding.fingerprint.as_str()));
    }
}
