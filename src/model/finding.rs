//! One thing that is wrong, and where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::text::{Label, Text};

/// Ordered from gravest to mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> Label {
        match self {
            Severity::Error => Label::new("error", "错误"),
            Severity::Warning => Label::new("warning", "警告"),
            Severity::Note => Label::new("note", "提示"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Measured,
    Read,
    Inferred,
    Advice,
}

impl Evidence {
    pub fn name(self) -> Label {
        match self {
            Evidence::Measured => Label::new("measured", "实测"),
            Evidence::Read => Label::new("read", "读码"),
            Evidence::Inferred => Label::new("inferred", "推断"),
            Evidence::Advice => Label::new("advice", "建议"),
        }
    }

    pub fn supports_an_error(self) -> bool {
        matches!(self, Evidence::Measured | Evidence::Read)
    }
}

/// A file, by its path from the repository root, and perhaps a line counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: String,
    pub line: Option<usize>,
}

impl Place {
    pub fn file(path: &str) -> Place {
        Place {
            path: path.to_owned(),
            line: None,
        }
    }

    pub fn line(path: &str, line: usize) -> Place {
        Place {
            path: path.to_owned(),
            line: Some(line),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}", self.path),
            None => out.write_str(&self.path),
        }
    }
}

/// How sure a finding about a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// The repository shows that the name was here.
    Proven,
    Likely,
}

/// What a finding about a name rests on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Grounds {
    pub confidence: Confidence,
    /// The ids of the signals that were seen.
    pub signals: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub area: Area,
    pub severity: Severity,
    pub evidence: Evidence,
    pub place: Option<Place>,
    /// What the excerpt must show, however it is cut; empty if nothing in particular.
    pub focus: String,
    /// The offending line, unless it holds a credential. Dummies and passwords in URLs are redacted.
    pub excerpt: Option<String>,
    pub message: Text,
    /// The first line is prose; any further lines are text to paste.
    pub fix: Text,
    /// Stays the same when lines move.
    pub fingerprint: String,
    /// The fingerprint of the first finding in its file that is about the same thing.
    pub family: String,
    /// The points that all of its rule's findings take from the area.
    pub rule_cost: usize,
    /// Set for a finding about a name.
    pub grounds: Option<Grounds>,
}
