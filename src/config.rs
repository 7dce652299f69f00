//! `repo-audit.toml`, parsed from text.

use std::collections::BTreeMap;

use anyhow::bail;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::{Area, Job, Label, Severity, Text};
use crate::parse::lines::line_at;
use crate::parse::names::closest;
use crate::parse::{data, path};

pub const FILE_NAME: &str = "repo-audit.toml";
pub const BASELINE_FILE_NAME: &str = ".repo-audit-baseline.json";
pub const IGNORE_MARKER: &str = "repo-audit-ignore";
const VERSION: u32 = 1;
const OVERRIDE_KEYS: [&str; 2] = ["paths", "ignore"];
const KEYS: [&str; 8] = [
    "version", "ignore", "exclude", "disable", "severity", "commands", "agents", "override",
];

const KEY: Label = Label::new("key", "配置项");
const JOB: Label = Label::new("job", "命令类别");
const AREA: Label = Label::new("area", "方面");
pub const RULE: Label = Label::new("rule", "规则");
pub const AGENT: Label = Label::new("agent", "智能体");

/// Settings of repo-audit.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this format. Absent means 1.
    version: Option<u32>,
    /// Rule ids whose findings are left out of the report and the score.
    pub ignore: Vec<String>,
    /// Gitignore-style globs, from this file's folder, of files that feed no rule.
    pub exclude: Vec<String>,
    /// Areas to switch off. They count as not applicable.
    pub disable: Vec<Area>,
    /// A severity for a rule id. Inferred findings and advice never become errors.
    pub severity: BTreeMap<String, Severity>,
    /// The command for a job (install, run, test, lint, format), run from this file's folder.
    pub commands: BTreeMap<String, String>,
    /// The agent tools to judge for, such as "claude" and "codex". Absent means those that the repository configures.
    pub agents: Vec<String>,
    /// Rules to ignore for some paths only.
    #[serde(rename = "override")]
    pub overrides: Vec<Override>,
    /// The file's path and folder, from the repository root.
    #[serde(skip)]
    pub path: String,
    #[serde(skip)]
    pub folder: String,
    #[serde(skip)]
    excluded: GlobSet,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Globs, as in `exclude`.
    pub paths: Vec<String>,
    /// Rule ids whose findings in those paths are left out of the report and the score.
    pub ignore: Vec<String>,
    #[serde(skip)]
    matcher: GlobSet,
}

impl Settings {
    pub fn parse(
        text: &str,
        file: &str,
        folder: &str,
        rule_ids: &[&str],
        tool_ids: &[&str],
    ) -> anyhow::Result<Settings> {
        let root =
            data::toml(text).map_err(|error| at(file, error.line, &Text::same(error.cause)))?;
        if root["version"]
            .text()
            .is_some_and(|version| version != VERSION.to_string())
        {
            let given = root["version"].str();
            bail!(msg!(
                "{file}: this release reads version {VERSION} of the settings, not {given}",
                "{file}：本版本只能读取版本 {VERSION} 的配置，而不是 {given}"
            ));
        }
        let check =
            |kind: Label, name: &str, line: usize, known: &[&str]| match known.contains(&name) {
                true => Ok(()),
                false => Err(at(file, line, &unknown(kind, name, known))),
            };
        root.entries()
            .try_for_each(|(key, node)| check(KEY, key, node.line, &KEYS))?;
        root["commands"].entries().try_for_each(|(job, node)| {
            check(JOB, job, node.line, &Job::DOCUMENTED.map(Job::id))
        })?;
        root["severity"]
            .entries()
            .try_for_each(|(rule, node)| check(RULE, rule, node.line, rule_ids))?;
        root["ignore"]
            .items()
            .iter()
            .try_for_each(|rule| check(RULE, rule.str(), rule.line, rule_ids))?;
        root["disable"]
            .items()
            .iter()
            .try_for_each(|area| check(AREA, area.str(), area.line, &Area::ALL.map(Area::id)))?;
        root["agents"]
            .items()
            .iter()
            .try_for_each(|tool| check(AGENT, tool.str(), tool.line, tool_ids))?;
        for table in root["override"].items() {
            table
                .entries()
                .try_for_each(|(key, node)| check(KEY, key, node.line, &OVERRIDE_KEYS))?;
            table["ignore"]
                .items()
                .iter()
                .try_for_each(|rule| check(RULE, rule.str(), rule.line, rule_ids))?;
        }
        let mut settings: Settings = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| line_at(text, span.start));
            at(file, line, &Text::same(error.message()))
        })?;
        for table in &mut settings.overrides {
            table.matcher = glob_set(&table.paths)
                .map_err(|cause| Text::same(format!("{file}: override {cause}")))?;
        }
        Ok(Settings {
            path: file.to_owned(),
            folder: folder.to_owned(),
            excluded: glob_set(&settings.exclude)
                .map_err(|cause| Text::same(format!("{file}: exclude {cause}")))?,
            ..settings
        })
    }

    /// Each rule that an `[[override]]` ignores, with each of that table's globs.
    pub fn overridden(&self) -> Vec<(&String, &String)> {
        let mut pairs = Vec::new();
        for table in &self.overrides {
            for rule in &table.ignore {
                pairs.extend(table.paths.iter().map(|glob| (rule, glob)));
            }
        }
        pairs
    }

    /// Whether an `[[override]]` turns `rule` off for `file`.
    pub fn is_overridden(&self, rule: &str, file: &str) -> bool {
        let mut of_rule = self
            .overrides
            .iter()
            .filter(|table| table.ignore.iter().any(|id| id == rule));
        of_rule.any(|table| {
            path::below(file, &self.folder).is_some_and(|rest| table.matcher.is_match(rest))
        })
    }

    pub fn excludes(&self, file: &str) -> bool {
        !self.excluded.is_empty()
            && path::below(file, &self.folder).is_some_and(|rest| self.excluded.is_match(rest))
    }
}

/// Gitignore-style globs, each of which also matches all that lies below it.
fn glob_set(patterns: &[String]) -> anyhow::Result<GlobSet> {
    let mut globs = GlobSetBuilder::new();
    for written in patterns {
        let pattern = written.trim_start_matches("./").trim_end_matches('/');
        let anchored = if pattern.contains('/') {
            pattern.trim_start_matches('/').to_owned()
        } else {
            format!("**/{pattern}")
        };
        for pattern in [format!("{anchored}/**"), anchored] {
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            globs.add(glob.map_err(|error| Text::same(format!("`{written}`: {}", error.kind())))?);
        }
    }
    Ok(globs.build()?)
}

/// The rule ids and the reason of an inline ignore.
pub fn inline_ignore(line: &str) -> Option<(Vec<&str>, &str)> {
    let rest = line
        .split_once(IGNORE_MARKER)?
        .1
        .trim_end()
        .trim_end_matches("-->")
        .trim_end_matches("*/");
    if !rest.starts_with([' ', ':', '：']) {
        return None;
    }
    // A colon may follow the marker too, if a rule id comes next.
    let starts_with_a_rule = |text: &&str| {
        text.split_whitespace()
            .next()
            .is_some_and(|word| word.contains('/'))
    };
    let rest = rest
        .strip_prefix([':', '：'])
        .filter(starts_with_a_rule)
        .unwrap_or(rest);
    let (rules, reason) = rest.split_once([':', '：']).unwrap_or((rest, ""));
    Some((
        rules
            .split([',', ' '])
            .filter(|rule| !rule.is_empty())
            .collect(),
        reason.trim(),
    ))
}

/// A message about one line of a file.
pub fn at(file: &str, line: usize, what: &Text) -> Text {
    what.map(|what| format!("{file}:{line}: {what}"))
}

/// "unknown rule `x`; did you mean `y`?"
pub fn unknown(kind: Label, name: &str, known: &[&str]) -> Text {
    let in_full = || {
        known
            .iter()
            .copied()
            .find(|known| path::name(known) == name)
    };
    let all = known.join(", ");
    let help = match closest(name, known.iter().copied()).or_else(in_full) {
        Some(meant) => msg!("did you mean `{meant}`?", "是不是 `{meant}`？"),
        None if kind == RULE => msg!(
            "`repo-audit explain` lists them",
            "`repo-audit explain` 会列出全部规则"
        ),
        None => msg!("expected one of {all}", "可选值：{all}"),
    };
    msg!(
        "unknown {kind} `{name}`; {help}",
        "未知的{kind} `{name}`；{help}",
        kind = kind,
        help = help
    )
}
