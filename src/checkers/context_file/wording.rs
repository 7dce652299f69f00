//! Sentences that cost tokens and say nothing, repeat the README, or promise too much.

use crate::checkers::prelude::*;
use crate::parse::sentences::Sentence;
use crate::prose::absolutes;
use crate::prose::copies::Readmes;
use crate::prose::document::{Document, is_blank};
use crate::prose::filler::is_filler;

pub const RULES: &[Rule] = &[
    Rule {
        id: "context/filler",
        severity: Warning,
        evidence: Advice,
        weight: 10,
        title: Label::new(
            "Every sentence is about this repository",
            "每句话都只对这个仓库成立",
        ),
        why: Label::new(
            "A sentence that holds anywhere changes nothing, and thins out those that matter.",
            "放在哪里都成立的话改变不了任何行为，只会冲淡真正重要的内容。",
        ),
        bad: &[("AGENTS.md", "Write clean, maintainable code.\n")],
        good: &[(
            "AGENTS.md",
            "Clean the till's export with `tidy()` before pricing it.\n",
        )],
        check: |facts| {
            each_sentence(facts, |_, sentence| {
                let message = if is_blank(&sentence.text) {
                    msg!("an unfilled placeholder", "这是没有填写的占位内容")
                } else {
                    msg!("this holds for any repository", "这句话对任何仓库都成立")
                };
                is_filler(sentence).then(|| {
                    (
                        message,
                        msg!(
                            "Delete it, or say what this project does differently.",
                            "删掉它，或改写成本项目特有的做法。"
                        ),
                    )
                })
            })
        },
    },
    Rule {
        id: "context/readme-copy",
        severity: Warning,
        evidence: Read,
        weight: 5,
        title: Label::new("It does not repeat the README", "不重复 README"),
        why: Label::new(
            "Two copies drift apart, and the agent pays for this one in every task.",
            "两份内容迟早不一致，而智能体每个任务都要为这一份付费。",
        ),
        bad: &[("README.md", COPIED), ("AGENTS.md", COPIED)],
        good: &[(
            "AGENTS.md",
            "The shop prices each order from the catalogue that the till exports. See README.md for more.\n",
        )],
        check: readme_copy,
    },
    Rule {
        id: "context/unverified-claim",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("Absolute claims are backed", "绝对化的说法有依据"),
        why: Label::new(
            "An agent acts on \"always safe\" without looking. If nothing checks it, it stops being true unnoticed.",
            "智能体看到“绝对安全”就不再检查。没有东西验证它，它哪天不成立了也没人知道。",
        ),
        bad: &[
            ("AGENTS.md", "Tests are fully isolated from real data.\n"),
            ("tests/test_data.py", ""),
        ],
        good: &[(
            "AGENTS.md",
            "Tests are fully isolated from real data; `tests/test_data.py` checks that.\n",
        )],
        check: |facts| {
            each_sentence(facts, |doc, sentence| {
                let claim = absolutes::claimed_by(sentence)?;
                let fix = msg!(
                    "Keep it only with the name of the test or guard that proves it; otherwise say what is really so.",
                    "写出能证明它的测试或防护才保留；否则改成实际情况。"
                );
                (!facts.backs(claim, doc, sentence)).then(|| {
                    (
                        msg!(
                            "no test or guard is seen to back \"{claim}\"",
                            "看不到任何测试或防护能证明“{claim}”"
                        ),
                        fix,
                    )
                })
            })
        },
    },
];

const COPIED: &str = "The shop prices each order from the catalogue that the till exports. Orders of ten or more items get a discount, rounded down to a cent.\n";

fn each_sentence(
    facts: &Facts,
    judge: impl Fn(&Document, &Sentence) -> Option<(Text, Text)>,
) -> Outcome {
    let docs = facts
        .context()
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| facts.can_judge(doc));
    let sentences = docs.flat_map(|doc| doc.prose().map(move |sentence| (doc, sentence)));
    Outcome::of(sentences.filter_map(|(doc, sentence)| {
        let ((message, fix), place) = (judge(doc, sentence)?, doc.place(sentence));
        Some(
            Problem::new(message, msg!("{place}: {fix}", "{place}：{fix}", fix = fix))
                .at(&place)
                .key(&sentence.text),
        )
    }))
}

fn readme_copy(facts: &Facts) -> Outcome {
    let readmes = Readmes::among(facts.guides());
    let is_a_guide = |doc: &Document| facts.guides().iter().any(|guide| guide.path == doc.path);
    let docs = facts.context().instructions().map(|file| &file.doc);
    let mut problems = Vec::new();
    for doc in docs.filter(|doc| !is_a_guide(doc)) {
        for (sentence, readme) in readmes.repeated_in(doc) {
            let place = doc.place(sentence);
            let message = msg!("this repeats {readme}", "这句话与 {readme} 重复");
            let fix = msg!(
                "Delete the passage at {place}, and point to {readme} instead.",
                "删掉 {place} 这段话，改为指向 {readme}。"
            );
            problems.push(Problem::new(message, fix).at(&place).key(&sentence.text));
        }
    }
    Outcome::of(problems)
}
