//! What a file of cases may hold.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Texts by path.
pub type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    #[serde(default)]
    pub rules: Vec<String>,
    #[serde(default)]
    pub shared: BTreeMap<String, Files>,
    #[serde(rename = "case")]
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub rules: Option<Vec<String>>,
    #[serde(default)]
    pub base: Vec<String>,
    #[serde(default)]
    pub files: Files,
    pub setup: Option<String>,
    #[serde(default)]
    pub args: String,
    #[serde(default)]
    pub stdin: String,
    pub each: Option<Each>,
    pub findings: Vec<String>,
    pub skipped: Option<Vec<String>>,
    pub status: Option<i32>,
}

/// Texts that take turns in one file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Each {
    /// `-` is standard input.
    pub file: String,
    /// Surrounds each text, which replaces its `{}`.
    pub frame: Option<String>,
    pub texts: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a string, or a table of `text` and `findings`"
)]
pub enum Text {
    Plain(String),
    WithFindings { text: String, findings: Vec<String> },
}
