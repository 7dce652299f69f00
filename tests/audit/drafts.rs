//! `pr --new` without `--run`: what a draft lists, and where in the template it stands.

use crate::harness::{Repo, assert_says};

const TEMPLATE: &str = ".github/pull_request_template.md";
const TOUCH: &str = "echo >> loans/fees.py";

fn draft(repo: &Repo, change: &str) -> String {
    repo.sh(&format!(
        "git checkout -qb work; {change}; git add -A; git commit -qm 'Change the fees'"
    ));
    repo.run("pr --new --base main").out
}

#[test]
fn each_file_is_listed_with_what_became_of_it() {
    let change = "echo 1,2 >> rates.csv; echo 'X = 1' > mail.py; rm CLAUDE.md; mv tasks/grace.md tasks/free.md";
    assert_says(
        &draft(&Repo::ready(&[]), change),
        &[
            "added mail.py",
            "removed CLAUDE.md",
            "changed rates.csv",
            "renamed tasks/grace.md -> tasks/free.md",
            "Off limits, yet edited: ```text rates.csv ```",
        ],
        &[
            "Test cases:",
            "Outside the task's scope",
            "A revert will not",
            " more",
        ],
    );
}

#[test]
fn each_test_is_listed_with_what_became_of_it() {
    for (edit, listed) in [
        (
            "/test_stops_at/,+2d",
            "removed tests/test_fees.py: test_stops_at_the_limit",
        ),
        (
            "s/assertEqual(fee(3), 60)/assertTrue(fee(3))/",
            "weakened tests/test_fees.py: test_charges_by_the_day",
        ),
        (
            "s/fee(3), 60)/&; self.assertEqual(fee(4), 80)/",
            "changed tests/test_fees.py: test_charges_by_the_day",
        ),
    ] {
        let change = format!("sed '{edit}' tests/test_fees.py > new; mv new tests/test_fees.py");
        assert_says(
            &draft(&Repo::ready(&[]), &change),
            &[listed],
            &["test_refuses", "Off limits"],
        );
    }
}

#[test]
fn a_long_list_is_cut_and_the_rest_counted() {
    for (files, end) in [(40, ".txt ```"), (41, ".txt and 1 more ```")] {
        let text = draft(
            &Repo::ready(&[]),
            &format!("for n in $(seq {files}); do echo $n > $n.txt; done"),
        );
        assert_eq!(text.matches("added ").count(), 40);
        assert_says(&text, &[end], &[]);
    }
}

#[test]
fn each_answer_stands_under_its_question_and_no_question_is_added_twice() {
    let answers = [
        "say why",
        "paste each command",
        "say what is left",
        "say what could go wrong",
    ];
    for questions in [
        [
            "## Why",
            "## How it was tested",
            "## What is left",
            "## Risk",
        ],
        [
            "Why is this change needed?",
            "How was it tested?",
            "What is left to do?",
            "What is the risk, and how do we roll back?",
        ],
    ] {
        let text = draft(
            &Repo::ready(&[(TEMPLATE, &(questions.join("\n\n") + "\n"))]),
            TOUCH,
        );
        for (question, answer) in questions.iter().zip(answers) {
            assert_says(&text, &[&format!("{question} <!-- TODO: {answer}")], &[]);
        }
        assert_says(
            &text,
            &[],
            &["## What changed", "## Commands run", "## Trade-offs"],
        );
    }
}

#[test]
fn a_hint_stays_with_its_heading_and_absent_parts_get_headings() {
    let template = "## Summary of changes\n\nKeep it short.\n\n## Testing\n\n<!-- What is the risk of flakiness? -->\n\n## Risk\n";
    assert_says(
        &draft(&Repo::ready(&[(TEMPLATE, template)]), TOUCH),
        &[
            "Keep it short.",
            "flakiness? --> <!-- TODO: paste each",
            "## Risk <!-- TODO: say what could go wrong",
            "left undone <!-- TODO: say what is left",
        ],
        &["## Changes", "## Commands run"],
    );
}

#[test]
fn paragraphs_stand_one_blank_line_apart() {
    let text = draft(&Repo::ready(&[]), TOUCH);
    assert!(
        !text.contains("\n\n\n") && text.ends_with("```\n"),
        "{text:?}"
    );
}

#[test]
fn a_question_that_is_asked_twice_is_answered_after_both() {
    let template = "Why is this change needed?\n\nHow was it tested?\n\nWhich commands did you run to test it?\n\nWhat is the risk, and how do we roll back?\n";
    assert_says(
        &draft(&Repo::ready(&[(TEMPLATE, template)]), TOUCH),
        &["to test it? <!-- TODO: paste each"],
        &[],
    );
}

#[test]
fn a_name_with_backticks_cannot_end_its_list() {
    let text = draft(&Repo::ready(&[]), "echo > 'a```b.txt'");
    assert_says(&text, &["Files: ````text added a```b.txt ````"], &[]);
}
