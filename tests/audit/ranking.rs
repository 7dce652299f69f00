//! The order of fixes, what each one sums up, and the arithmetic of scores, as docs/scoring.md gives them.

use serde_json::{Value, json};

use crate::harness::{Repo, area_score, assert_says};

const PR_TEMPLATE: &str = ".github/pull_request_template.md";
const SKIPPED_TEST: (&str, &str) = (
    "tests/test_more.py",
    "@skip\ndef test_more():\n    assert fee(1) == 20\n",
);

fn order(repo: &Repo) -> String {
    let report = repo.json(".");
    let fixes = report["fixes"].as_array().unwrap().iter();
    Vec::from_iter(fixes.map(|fix| fix["area"].as_str().unwrap())).join(" ")
}

fn drop_line(repo: &Repo, file: &str, line: &str) {
    repo.write(file, repo.read(file).replace(line, ""));
}

#[test]
fn a_line_comes_before_a_gap_then_a_file_then_what_is_absent() {
    let repo = Repo::loans(&[SKIPPED_TEST, (PR_TEMPLATE, "")]);
    drop_line(&repo, "AGENTS.md", "- Format: `make format`\n");
    drop_line(
        &repo,
        "tasks/grace.md",
        "Non-goals: reminders, and the limit.\n",
    );
    assert_eq!(order(&repo), "feedback entry task delivery");
    repo.write(PR_TEMPLATE, "## Why\n\n## How it was tested\n");
    repo.write("tasks/grace.md", "");
    assert_eq!(order(&repo), "feedback entry delivery task");
}

#[test]
fn an_error_comes_before_what_is_not_in_place() {
    let repo = Repo::loans(&[
        (".github/workflows/ci.yml", "on: push\n"),
        (".claude/settings.json", "{\"permissions\": "),
    ]);
    assert_eq!(order(&repo), "boundary feedback delivery");
}

#[test]
fn a_note_on_a_line_comes_after_a_gap() {
    let settings = "[severity]\n'feedback/disabled-test' = 'note'\n";
    let repo = Repo::loans(&[SKIPPED_TEST, ("repo-audit.toml", settings)]);
    drop_line(&repo, "AGENTS.md", "- Format: `make format`\n");
    assert_eq!(order(&repo), "entry feedback");
}

#[test]
fn a_note_about_no_file_comes_after_what_is_absent() {
    let settings = "[severity]\n'entry/no-format' = 'note'\n";
    let repo = Repo::loans(&[("tasks/grace.md", ""), ("repo-audit.toml", settings)]);
    drop_line(&repo, "AGENTS.md", "- Format: `make format`\n");
    assert_eq!(order(&repo), "task entry");
}

#[test]
fn an_agent_with_no_tests_is_stuck_before_it_can_correct_anything() {
    let repo = Repo::loans(&[]);
    std::fs::remove_file(repo.root.join("tests/test_fees.py")).unwrap();
    assert_eq!(repo.json(".")["stuck_at"], "verify");
}

#[test]
fn a_fix_names_two_more_places_of_its_rule_and_counts_the_rest() {
    let places = "loans/AGENTS.md:2, loans/AGENTS.md:3.";
    for (count, end) in [
        (1, "said about it.".to_owned()),
        (3, format!("it. The same goes for {places}")),
        (4, format!("it. There are 3 more, such as {places}")),
    ] {
        let links: String = (0..count)
            .map(|n| format!("- See [it](gone{n}.md).\n"))
            .collect();
        let page = format!("{links}- See [the rules](../AGENTS.md#rules).\n");
        let report = Repo::loans(&[("loans/AGENTS.md", &page)]).json(".");
        let fix = &report["fixes"][0];
        assert!(fix["summary"].as_str().unwrap().ends_with(&end), "{fix}");
        assert_eq!(
            fix["rules"],
            json!(["context/stale-path", "context/stale-anchor"])
        );
    }
}

#[test]
fn a_fix_gathers_only_the_lines_that_go_to_the_same_place() {
    let page = "Works out what a lending library's readers owe for late books.\n";
    let report = Repo::loans(&[("AGENTS.md", page)]).json(".");
    let list = "\n- test: `make test`\n- lint: `make lint`\n- format: `make format`";
    assert_eq!(
        [0, 1].map(|at| report["fixes"][at]["summary"].clone()),
        [
            "Say in AGENTS.md which commands to run:",
            "Add to AGENTS.md:"
        ]
        .map(|lead| Value::from(format!("{lead}{list}")))
    );
}

#[test]
fn an_area_that_is_off_has_no_findings_and_no_part_in_the_total() {
    let report = Repo::loans(&[
        (PR_TEMPLATE, ""),
        ("repo-audit.toml", "disable = ['delivery']\n"),
    ])
    .json(".");
    assert_eq!(
        (&report["score"], &report["findings"]),
        (&json!(100), &json!([]))
    );
}

#[test]
fn an_area_that_is_not_shown_to_hold_is_capped_and_never_raised() {
    let template = ".github/ISSUE_TEMPLATE/task.md";
    let score = |text: &str| area_score(&Repo::plain(&[(template, text)]).json("."), "task");
    assert_eq!(
        score("## Goal\n\n## Scope\n\n## Non-goals\n\n## Acceptance command\n"),
        70
    );
    assert!(score("## Goal\n\n## Acceptance command\n") <= 65);
}

#[test]
fn advice_is_never_an_error_whatever_the_settings_say() {
    let settings = "[severity]\n'context/filler' = 'error'\n";
    let repo = Repo::loans(&[("repo-audit.toml", settings)]);
    repo.write(
        "AGENTS.md",
        repo.read("AGENTS.md") + "\nWrite clean code.\n",
    );
    let run = repo.run("--all");
    assert_eq!(run.status, 0);
    assert_says(&run.out, &["warning AGENTS.md:24 context/filler"], &[]);
}

#[test]
fn among_equals_the_task_comes_last() {
    let repo = Repo::loans(&[("tasks/grace.md", ""), (PR_TEMPLATE, "")]);
    assert_eq!(order(&repo), "delivery task");
}

#[test]
fn a_finding_on_a_line_leads_its_area_only_once_that_is_in_place() {
    let first_rule = |repo: &Repo| repo.json("--area context")["fixes"][0]["rules"][0].clone();
    let (repo, filler) = (Repo::loans(&[]), "\nWrite clean code.\n");
    let page = repo.read("AGENTS.md");
    let without = |heading: &str| page.split_once(heading).unwrap().0.to_owned();
    repo.write("AGENTS.md", without("## Off limits") + filler);
    assert_eq!(first_rule(&repo), "context/filler");
    repo.write("AGENTS.md", without("## Layout") + filler);
    assert_eq!(first_rule(&repo), "context/no-commands");
}
