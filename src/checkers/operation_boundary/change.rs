//! Whether a change crosses the limits that it found, or loosens what judges it.

use crate::checkers::prelude::*;
use crate::facts::GATE_RULE;
use crate::model::change::{Loosening, OffLimits};

const STAGED: (&str, &str) = ("$ repo-audit", "--staged");

pub const RULES: &[Rule] = &[
    Rule {
        id: "boundary/off-limits-edited",
        severity: Warning,
        evidence: Read,
        weight: 0,
        title: Label::new("A change leaves forbidden files alone", "改动没有碰禁区"),
        why: Label::new(
            "A written prohibition stops nothing, and a shell gets round most guards. The diff shows what happened.",
            "写下的禁令拦不住任何东西，shell 也能绕过多数防护；差异才能说明实际发生了什么。",
        ),
        bad: &[
            ("AGENTS.md", "Never edit `data/prices.csv`.\n"),
            ("data/prices.csv", "tea,250\n"),
            ("$", "echo 'milk,1' >> data/prices.csv; git add ."),
            STAGED,
        ],
        good: &[("$", "echo 'milk,1' > data/new_prices.csv; git add .")],
        check: |facts| {
            Outcome::of(
                facts
                    .comparison()
                    .into_iter()
                    .flat_map(|change| &change.off_limits)
                    .map(off_limits),
            )
        },
    },
    Rule {
        id: GATE_RULE,
        severity: Warning,
        evidence: Read,
        weight: 0,
        title: Label::new(
            "A change does not loosen what judges it",
            "改动没有放松对自己的检查",
        ),
        why: Label::new(
            "The quickest way to a green check is to change the check. Only the base's settings can silence this rule.",
            "让检查变绿最快的办法就是改检查本身。只有基准版本的设置才能屏蔽这条规则。",
        ),
        bad: &[
            (".coveragerc", "[report]\nfail_under = 90\n"),
            ("$", "sed -i s/90/60/ .coveragerc; git add ."),
            STAGED,
        ],
        good: &[("$", "sed -i s/90/95/ .coveragerc; git add .")],
        check: |facts| {
            Outcome::of(
                facts
                    .comparison()
                    .into_iter()
                    .flat_map(|change| &change.loosened)
                    .map(loosened),
            )
        },
    },
];

fn off_limits(OffLimits { file, by }: &OffLimits) -> Problem {
    let message = msg!(
        "this file changed, and {by} forbids editing it",
        "这个文件被改动了，而 {by} 禁止修改它"
    );
    let fix = msg!(
        "Undo the change to {file}, or say who allowed it.",
        "撤销对 {file} 的改动，或说明是谁同意的。"
    );
    Problem::new(message, fix).at(&Place::file(file))
}

fn loosened(
    Loosening {
        place, key, what, ..
    }: &Loosening,
) -> Problem {
    let fix = msg!(
        "Undo this in {place}, or make it a change of its own and say why.",
        "撤销 {place} 的这处改动，或单独提交并说明原因。"
    );
    Problem::new(what.clone(), fix)
        .at(place)
        .key(key)
        .about(key)
}
