//! The four things that a template must ask for, and a description must give.

use super::examples::TEMPLATE;
use crate::checkers::prelude::*;
use crate::documents::delivery::Part;
use crate::drafts;
use crate::model::Basis;
use crate::parse::text::clipped;
use crate::prose::document::Document;

const ASKS_LITTLE: (&str, &str) = (
    TEMPLATE,
    "## Description\n\n## Checklist\n\n- [ ] Tests pass\n",
);

pub const RULES: &[Rule] = &[
    Rule {
        id: "delivery/no-pr-template",
        severity: Warning,
        evidence: Read,
        weight: 75,
        title: Label::new("There is a pull request template", "有合并请求模板"),
        why: Label::new(
            "An agent fills in the template that it finds. With none, it writes \"Done, tests pass\".",
            "有模板，智能体就照着填；没有，它只会写“已完成，测试通过”。",
        ),
        bad: &[(TEMPLATE, "TODO\n")],
        good: &[(TEMPLATE, "<!-- Say what you changed, and why. -->\n")],
        check: |facts| {
            Outcome::when(
                facts.trial.is_none() && facts.delivery().template.is_none(),
                || {
                    let file = drafts::template_paths(facts).1;
                    let headings = Part::ALL.into_iter().fold(Text::default(), |all, part| {
                        msg!(
                            "{all}\n{one}",
                            "{all}\n{one}",
                            all = all,
                            one = drafts::description_heading(part)
                        )
                    });
                    Problem::new(
                        msg!(
                            "there is no pull request template with content",
                            "没有任何有内容的合并请求模板"
                        ),
                        msg!(
                            "Create {file}:{headings}",
                            "创建 {file}：{headings}",
                            headings = headings
                        ),
                    )
                },
            )
        },
    },
    Rule {
        id: "delivery/no-why",
        severity: Warning,
        evidence: Read,
        weight: 20,
        title: Label::new("What changed, and why", "改了什么，为什么"),
        why: Label::new(
            "The diff shows what changed. The reason is only in the chat, which the reviewer does not have.",
            "差异只能看出改了什么；原因只在对话里，而评审者看不到对话。",
        ),
        bad: &[ASKS_LITTLE],
        good: &[(TEMPLATE, "## What changed, and why\n")],
        check: |facts| {
            absent(
                facts,
                Part::Why,
                Label::new("what changed and why", "改了什么以及为什么"),
            )
        },
    },
    Rule {
        id: "delivery/no-verification",
        severity: Warning,
        evidence: Read,
        weight: 25,
        title: Label::new(
            "The commands that were run, with their output",
            "执行了哪些命令，输出是什么",
        ),
        why: Label::new(
            "\"Tests pass\" and a ticked box cost nothing to write. Pasted output can be checked.",
            "写一句“测试通过”或打个勾毫无成本；贴出来的输出才能核对。",
        ),
        bad: &[ASKS_LITTLE],
        good: &[(TEMPLATE, "## How was this tested?\n")],
        check: |facts| {
            absent(
                facts,
                Part::Verification,
                Label::new(
                    "the commands that were run, with their output",
                    "执行的命令及其输出",
                ),
            )
        },
    },
    Rule {
        id: "delivery/no-limits",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("Trade-offs, and what is left", "取舍与遗留问题"),
        why: Label::new(
            "An agent reports what it did. It mentions what it skipped only when asked.",
            "智能体只汇报做了什么；没做的，不问就不说。",
        ),
        bad: &[ASKS_LITTLE],
        good: &[(TEMPLATE, "## Known limitations\n")],
        check: |facts| {
            absent(
                facts,
                Part::Limits,
                Label::new("trade-offs and what is left", "取舍和遗留问题"),
            )
        },
    },
    Rule {
        id: "delivery/no-rollback",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("The risk, and how to undo it", "风险与回滚方法"),
        why: Label::new(
            "A change that is easy to undo is easy to approve.",
            "容易撤销的改动才容易批准。",
        ),
        bad: &[ASKS_LITTLE],
        good: &[(TEMPLATE, "## Risk, and how to roll back\n")],
        check: |facts| {
            absent(
                facts,
                Part::Rollback,
                Label::new("the risk and how to undo it", "风险和回滚方法"),
            )
        },
    },
];

fn absent(facts: &Facts, part: Part, name: Label) -> Outcome {
    match (facts.description(), &facts.delivery().template) {
        (Some((doc, _)), _) => Outcome::of(not_given(facts, doc, part, name)),
        (None, Some(template)) => {
            let is_absent = !facts.delivery().asked[part as usize] && facts.can_judge(template);
            Outcome::when(is_absent, || not_asked(&template.path, part, name))
        }
        (None, None) => Outcome::default(),
    }
}

fn not_asked(file: &str, part: Part, name: Label) -> Problem {
    let message = msg!(
        "the template does not ask for {name}",
        "模板没有要求写{name}",
        name = name
    );
    let fix = msg!(
        "Add to {file}:\n{heading}",
        "在 {file} 中加上：\n{heading}",
        heading = drafts::description_heading(part)
    );
    Problem::new(message, fix).at(&Place::file(file))
}

/// An error only when nothing in the description could be the part.
fn not_given(facts: &Facts, doc: &Document, part: Part, name: Label) -> Option<Problem> {
    let statements = &facts.description_parts()[part as usize].statements;
    // A command and its output look the same in every language.
    if statements.is_given() || part != Part::Verification && !facts.can_judge(doc) {
        return None;
    }
    let add = msg!(
        "Add this section, and fill it in:\n{heading}",
        "加上这一节并填写内容：\n{heading}",
        heading = drafts::description_heading(part)
    );
    let problem = match statements.best() {
        None => Problem::new(
            msg!(
                "the description does not give {name}",
                "说明里没有写{name}",
                name = name
            ),
            add,
        )
        .severity_if(matches!(part, Part::Why | Part::Verification), Error),
        Some(taken) => {
            let (quote, line) = (clipped(&taken.text, 60), taken.line);
            if taken.basis == Basis::BareClaim {
                Problem::new(
                    msg!(
                        "\"{quote}\" (line {line}) does not show a command with its output",
                        "“{quote}”（第 {line} 行）没有同时给出命令及其输出"
                    ),
                    msg!(
                        "Paste the command as it was run, and the last lines that it printed.",
                        "贴上实际执行的命令，以及它输出的最后几行。"
                    ),
                )
            } else {
                Problem::new(
                    msg!(
                        "unsure whether \"{quote}\" (line {line}) gives {name}",
                        "无法确定“{quote}”（第 {line} 行）是否说明了{name}",
                        name = name
                    ),
                    msg!(
                        "If it does, put \"{label}:\" before it. If not: {add}",
                        "如果是，在它前面写上“{label}：”。如果不是：{add}",
                        label = part.label(),
                        add = add
                    ),
                )
            }
        }
    };
    Some(problem.at(&Place::file(&doc.path)))
}
