//! Our own settings, baseline and inline ignores.

use std::collections::HashSet;

use crate::change::revisions::{Edited, Revisions};
use crate::config::{BASELINE_FILE_NAME, Settings, inline_ignore};
use crate::model::change::Loosening;
use crate::model::{Place, Severity, Text};
use crate::parse::text::starts_with_any;
use crate::parse::{data, path};
use crate::scanner::role;

const COMMENT_MARKS: &[&str] = &["<!--", "#", "//", "/*", "--", ";", "%", "*"];

/// The settings on both sides of a change.
pub struct Policies<'a> {
    /// The base's own, whichever settings its facts were given.
    pub old: &'a Settings,
    pub new: &'a Settings,
    /// What a rule has where the settings give it none.
    pub own_severity: fn(&str) -> Option<Severity>,
}

pub fn loosened(revisions: &Revisions, policies: &Policies) -> Vec<Loosening> {
    let mut found = in_settings(policies);
    for file in revisions.edited(|file| path::name(file) == BASELINE_FILE_NAME) {
        found.extend(in_baseline(&file));
    }
    for file in revisions.edited(|file| !role::is_binary(file) && role::Role::of(file).is_own()) {
        found.extend(in_comments(&file));
    }
    found
        .into_iter()
        .map(|found| Loosening {
            silences_findings: true,
            ..found
        })
        .collect()
}

fn in_settings(policies: &Policies) -> Vec<Loosening> {
    let (old, new) = (policies.old, policies.new);
    let file = if new.path.is_empty() {
        &old.path
    } else {
        &new.path
    };
    let mut found = Vec::new();
    let mut add = |key: &str, what: Text| found.push(Loosening::new(Place::file(file), key, what));
    for rule in gained(&old.ignore, &new.ignore) {
        add(
            rule,
            msg!(
                "the settings now ignore `{rule}`",
                "设置里新增了对 `{rule}` 的忽略"
            ),
        );
    }
    for (rule, glob) in gained(&old.overridden(), &new.overridden()) {
        add(
            &format!("{rule} {glob}"),
            msg!(
                "the settings now ignore `{rule}` in `{glob}`",
                "设置里新增了在 `{glob}` 中对 `{rule}` 的忽略"
            ),
        );
    }
    for area in gained(&old.disable, &new.disable).map(|area| area.id()) {
        add(
            area,
            msg!(
                "the settings now switch off the area `{area}`",
                "设置里关闭了 `{area}` 这一项"
            ),
        );
    }
    for glob in gained(&old.exclude, &new.exclude) {
        add(
            glob,
            msg!(
                "the settings now exclude `{glob}`",
                "设置里新增了对 `{glob}` 的排除"
            ),
        );
    }
    for agent in gained(&new.agents, &old.agents) {
        add(
            agent,
            msg!(
                "the settings no longer name the agent `{agent}`",
                "设置里不再列出智能体 `{agent}`"
            ),
        );
    }
    for rule in old
        .severity
        .keys()
        .chain(new.severity.keys())
        .collect::<std::collections::BTreeSet<_>>()
    {
        let under = |settings: &Settings| {
            let given = settings.severity.get(rule).copied();
            given.or_else(|| (policies.own_severity)(rule))
        };
        if under(old)
            .zip(under(new))
            .is_some_and(|(then, now)| now > then)
        {
            add(
                rule,
                msg!(
                    "the settings give `{rule}` a milder severity",
                    "设置里降低了 `{rule}` 的级别"
                ),
            );
        }
    }
    found
}

fn gained<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> impl Iterator<Item = &'a T> {
    new.iter().filter(move |item| !old.contains(item))
}

fn in_baseline(file: &Edited) -> Option<Loosening> {
    let fingerprints = |text: &str| -> HashSet<String> {
        let root = data::json(text, false).unwrap_or_default();
        root["findings"]
            .items()
            .iter()
            .map(|entry| entry["fingerprint"].str().to_owned())
            .collect()
    };
    let count = fingerprints(file.new)
        .difference(&fingerprints(file.old))
        .count();
    let what = msg!(
        "the baseline accepts {count} more finding(s)",
        "基线多接受了 {count} 条问题"
    );
    (count > 0).then(|| Loosening::new(Place::file(file.path), "baseline", what))
}

fn in_comments(file: &Edited) -> Vec<Loosening> {
    let count = |text: &str| {
        text.lines()
            .filter(|line| is_an_ignore(line.trim()))
            .count()
    };
    if !file.new.contains("repo-audit-ignore") {
        return Vec::new();
    }
    let mut added: Vec<(usize, &str)> = file
        .added_lines()
        .filter(|(_, line)| is_an_ignore(line))
        .collect();
    // A copy of a comment that the file already had silences another line.
    if added.is_empty() && count(file.new) > count(file.old) {
        added.extend(
            (1..)
                .zip(file.new.lines().map(str::trim))
                .filter(|(_, line)| is_an_ignore(line))
                .last(),
        );
    }
    let loosening = |(number, line): (usize, &str)| {
        let rules = inline_ignore(line).unwrap_or_default().0.join(", ");
        let what = msg!(
            "a new comment silences `{rules}`",
            "新增的注释屏蔽了 `{rules}`"
        );
        Loosening::new(Place::line(file.path, number), &rules, what)
    };
    added.into_iter().map(loosening).collect()
}

/// A page that only explains the syntax has it in the middle of a line.
fn is_an_ignore(line: &str) -> bool {
    starts_with_any(line, COMMENT_MARKS)
        && inline_ignore(line).is_some_and(|(rules, _)| rules.iter().all(|rule| rule.contains('/')))
}
