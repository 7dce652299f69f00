//! Rules for people to read: in the terminal, and as the reference in docs/.

use super::terminal::{BOLD, CYAN, DIM, PLAIN, Page, padded, severity_style, widest};
use crate::model::{Area, Example, Lang, RuleInfo};

fn of_area(rules: &[RuleInfo], area: Area) -> impl Iterator<Item = &RuleInfo> {
    rules
        .iter()
        .filter(move |rule| rule.id.split('/').next() == Some(area.id()))
}

pub fn list(rules: &[RuleInfo], areas: &[Area], lang: Lang, width: usize) -> String {
    let mut page = Page::new(width);
    let id_width = widest(rules.iter().map(|rule| rule.id)) + 1;
    for &area in areas {
        page.blank();
        let symptom = msg!(
            "  \"{complaint}\"",
            "  “{complaint}”",
            complaint = area.symptom().complaint()
        );
        page.line(&[(BOLD, area.name().get(lang)), (DIM, symptom.get(lang))]);
        for rule in of_area(rules, area) {
            let letter = format!(" {} ", rule.severity.name().en[..1].to_uppercase());
            page.wrapped(
                &[
                    (severity_style(rule.severity), &letter),
                    (PLAIN, &padded(rule.id, id_width)),
                ],
                PLAIN,
                rule.title.get(lang),
            );
        }
    }
    page.blank();
    page.wrapped(
        &[],
        DIM,
        lang.pick(
            "E error, W warning, N note. `repo-audit explain RULE` gives the reason and examples.",
            "E 错误，W 警告，N 提示。`repo-audit explain 规则` 可查看原因和示例。",
        ),
    );
    page.out
}

/// Each file's name and lines; commands are shown as typed.
fn example_parts(example: Example) -> impl Iterator<Item = (String, Vec<String>)> {
    example
        .iter()
        .map(|&(name, content)| match name.strip_prefix('$') {
            Some(program) => (
                String::new(),
                content
                    .lines()
                    .map(|line| format!("${program} {line}"))
                    .collect(),
            ),
            None => (
                name.to_owned(),
                content
                    .lines()
                    .map(|line| line.replace('\t', "    "))
                    .collect(),
            ),
        })
}

pub fn rule(rule: &RuleInfo, lang: Lang, width: usize) -> String {
    let mut page = Page::new(width);
    let tags = format!("  [{}]", rule.evidence.name().get(lang));
    page.line(&[
        (BOLD, rule.id),
        (PLAIN, "  "),
        (
            severity_style(rule.severity),
            rule.severity.name().get(lang),
        ),
        (DIM, &tags),
    ]);
    page.wrapped(&[], BOLD, rule.title.get(lang));
    page.blank();
    page.wrapped(&[], PLAIN, rule.why.get(lang));
    for (title, example) in [
        (lang.pick("Bad:", "反例："), rule.bad),
        (
            lang.pick("Good, with this changed:", "正例（只列出不同之处）："),
            rule.good,
        ),
    ] {
        page.blank();
        page.line(&[(BOLD, title)]);
        for (name, lines) in example_parts(example) {
            if !name.is_empty() {
                page.line(&[
                    (PLAIN, "  "),
                    (PLAIN, &name),
                    (
                        DIM,
                        if lines.is_empty() {
                            lang.pick(" (empty)", "（空文件）")
                        } else {
                            ""
                        },
                    ),
                ]);
            }
            lines
                .iter()
                .for_each(|line| page.line(&[(PLAIN, "    "), (CYAN, line)]));
        }
    }
    page.out
}

/// docs/rules.md.
pub fn reference(rules: &[RuleInfo]) -> String {
    let mut out = "# Rules\n\nGenerated from the rules by `make docs`. `repo-audit explain RULE` adds a bad and a good example, in English or\n\
        Chinese. The weight is the most points that a rule takes from its area; see [scoring](scoring.md).\n"
        .to_owned();
    for area in Area::ALL {
        out.push_str(&format!("\n## {} (`{}`)\n\nSymptom: \"{}\".\n\n| Rule | Severity | Evidence | Weight | Holds when, and why |\n|---|---|---|---|---|\n", area.name().en, area.id(), area.symptom().complaint().en));
        for RuleInfo {
            id,
            severity,
            evidence,
            weight,
            title,
            why,
            ..
        } in of_area(rules, area)
        {
            out.push_str(&format!(
                "| `{id}` | {} | {} | {weight} | **{}.** {} |\n",
                severity.name().en,
                evidence.name().en,
                title.en,
                why.en
            ));
        }
    }
    out
}
