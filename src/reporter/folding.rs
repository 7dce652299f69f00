//! Many findings of one rule, shown as one item.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{Finding, Report, Severity, Text};

/// Up to this many findings of a rule are shown one by one.
const MAX_UNFOLDED: usize = 3;
const MAX_COMMONEST: usize = 3;

pub struct Item<'a> {
    pub first: &'a Finding,
    /// Those that are folded under it.
    pub alike: Vec<&'a Finding>,
}

impl Item<'_> {
    pub fn more(&self) -> Text {
        let count = self.alike.len();
        msg!("and {count} more like it", "另有 {count} 条同类问题")
    }
}

/// In the order of each rule's first finding. An error is never folded.
pub fn folded<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Item<'a>> {
    let mut groups: Vec<Item> = Vec::new();
    let mut items = Vec::new();
    for finding in findings {
        let is_alike = |group: &&mut Item| {
            (group.first.rule, group.first.severity) == (finding.rule, finding.severity)
        };
        if finding.severity == Severity::Error {
            items.push(alone(finding));
        } else if let Some(group) = groups.iter_mut().find(is_alike) {
            group.alike.push(finding);
        } else {
            groups.push(alone(finding));
        }
    }
    for group in groups {
        if group.alike.len() < MAX_UNFOLDED {
            items.push(alone(group.first));
            items.extend(group.alike.into_iter().map(alone));
        } else {
            items.push(group);
        }
    }
    items
}

pub fn alone(first: &Finding) -> Item<'_> {
    Item {
        first,
        alike: Vec::new(),
    }
}

/// The rules that account for most of a long list.
pub fn commonest(report: &Report) -> Option<Text> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    // A rule's warnings and its notes are folded apart.
    for item in folded(report.gating())
        .iter()
        .filter(|item| !item.alike.is_empty())
    {
        *counts.entry(item.first.rule).or_default() += item.alike.len() + 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let counted = counts
        .iter()
        .take(MAX_COMMONEST)
        .map(|(rule, count)| Text::same(format!("{rule} ({count})")));
    (!counts.is_empty()).then(|| {
        msg!(
            "Commonest: {rules}.",
            "最常见：{rules}。",
            rules = Text::list(counted)
        )
    })
}
