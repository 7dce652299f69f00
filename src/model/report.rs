//! Everything that a reporter may show.

use schemars::JsonSchema;
use serde::Serialize;

use super::area::{Area, Judged, State, Step};
use super::finding::{Evidence, Finding, Severity};
use super::measured::Measurements;
use super::parts::PartReading;
use super::text::{Label, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Repository,
    TaskSheet,
    Description,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub subject: Subject,
    /// The folder or document, as a heading names it.
    pub name: String,
    /// `None` for a single document, and when no area applies.
    pub score: Option<u8>,
    /// Only what a change brings is listed.
    pub is_about_a_change: bool,
    /// The base's score, worked out when the change brings a finding.
    pub score_before: Option<u8>,
    pub passed: bool,
    /// Why the gate fails, when a finding alone does not show it.
    pub gate_note: Option<Text>,
    pub areas: Vec<AreaResult>,
    pub stuck: Option<(Step, Area)>,
    /// Of a single document.
    pub parts: Vec<PartReading>,
    pub findings: Vec<Finding>,
    pub fixes: Vec<Fix>,
    pub skipped: Vec<Skipped>,
    pub hidden: Hidden,
    pub context_cost: Vec<ContextCost>,
    pub actions: Vec<ActionRow>,
    /// Set by `verify`.
    pub measured: Option<Measurements>,
    /// The rules that `findings` name.
    pub rules: Vec<RuleInfo>,
    /// A file that exists, for formats that cannot show a finding without one.
    pub anchor: String,
    /// The commit that is checked out. The files may differ from it.
    pub commit: Option<String>,
}

impl Report {
    /// The findings that decide the gate: all of them, or under `verify` the measured ones alone.
    pub fn gating(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| self.measured.is_none() || finding.evidence == Evidence::Measured)
    }

    /// Drops the findings that are `known`, and says how many there were.
    pub fn hide(&mut self, known: impl Fn(&Finding) -> bool) -> usize {
        let before = self.findings.len();
        self.findings.retain(|finding| !known(finding));
        before - self.findings.len()
    }

    pub fn area(&self, area: Area) -> Option<&AreaResult> {
        self.areas.iter().find(|result| result.area == area)
    }

    pub fn has_error_in(&self, area: Area) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.area == area && finding.severity == Severity::Error)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

#[derive(Clone, Debug)]
pub struct AreaResult {
    pub area: Area,
    pub state: State,
    pub score: u8,
    pub judged: Judged,
    pub reason: Text,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub area: Area,
    /// The first line is prose; any further lines are text to paste.
    pub summary: Text,
    pub rules: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub path: String,
    pub reason: Text,
}

/// Findings that the report leaves out, by cause.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Hidden {
    /// Silenced in the settings or by an inline comment.
    pub ignored: usize,
    /// Accepted in the baseline.
    pub baseline: usize,
    /// Already there before the change, under `--staged` or `--since`.
    pub not_new: usize,
    /// Baseline entries that no longer occur, each as "RULE PATH".
    pub fixed_baseline_entries: Vec<String>,
}

/// What one tool loads before it reads the task.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContextCost {
    pub tool: &'static str,
    pub files: Vec<String>,
    pub lines: usize,
    /// An estimate: four ASCII characters, or one other character, to a token.
    pub tokens: usize,
}

/// What a tool's committed settings do with an action, from most to least permissive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Allow,
    Unknown,
    Ask,
    Deny,
}

impl Access {
    pub fn name(self) -> Label {
        match self {
            Access::Allow => Label::new("runs", "放行"),
            Access::Unknown => Label::new("unknown", "未知"),
            Access::Ask => Label::new("asks", "询问"),
            Access::Deny => Label::new("denied", "拒绝"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ActionRow {
    pub id: &'static str,
    pub short_name: Label,
    /// Each configured tool, with its answer to the spelling that fares best.
    pub tools: Vec<(&'static str, Access)>,
}

/// A small repository as `(path, content)` pairs. The name `$` holds shell to run after the first
/// commit, and `$ repo-audit` the arguments to use instead of a plain audit.
pub type Example = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy, Debug)]
pub struct RuleInfo {
    pub id: &'static str,
    pub severity: Severity,
    pub evidence: Evidence,
    /// The most points that the rule takes from its area.
    pub weight: u8,
    pub title: Label,
    pub why: Label,
    pub bad: Example,
    pub good: Example,
}
