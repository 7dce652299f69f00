//! `pr --new` and `hook stop --run`: evidence that nobody types.

use crate::harness::{Repo, Run, assert_says, findings};
use crate::shop::HAS_SANDBOX;

const TEMPLATE: &str = ".github/pull_request_template.md";
const SHEET: &str =
    "Goal: charge a fee.\nScope: `fees.py`.\nNon-goals: `mail.py`.\nAcceptance: `make accept`\n";

/// A branch with one commit, in a repository with these rules in its Makefile.
fn branch(makefile: &str, template: &str) -> Repo {
    let repo = Repo::new(&[
        ("Makefile", makefile),
        (TEMPLATE, template),
        ("task.md", SHEET),
        ("fees.py", "FEE = 1\n"),
        ("mail.py", "FROM = 1\n"),
    ]);
    repo.sh("git checkout -qb work; echo 'FEE = 2' > fees.py; git commit -qam 'Raise the fee'");
    repo
}

fn run(repo: &Repo, args: &str, stdin: &str) -> Run {
    let sandbox = if *HAS_SANDBOX { "" } else { "--no-sandbox" };
    repo.run_with(&format!("{args} --run {sandbox}"), stdin)
}

fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part} at its place in:\n{text}"))
            .1;
    }
}

#[test]
fn a_draft_fills_the_template_and_leaves_the_reason() {
    let repo = branch(
        "test:\n\t@echo 4 passed\nlint:\n\t@true\n",
        "## Why\n\n## How was this tested?\n\n## Checklist\n\n- [ ] Docs\n",
    );
    for lang in ["en", "zh"] {
        let draft = run(&repo, &format!("pr --new --base main --lang {lang}"), "");
        assert_eq!(draft.status, 0, "{}", draft.err);
        assert_in_order(
            &draft.out,
            &[
                "## Why",
                "## How was",
                "$ make test\n4 passed",
                "## Checklist",
                "- [ ] Docs",
                "fees.py",
            ],
        );
        let report = repo.json_with("pr - --base main", &draft.out);
        let rules: Vec<_> = findings(&report, "delivery/")
            .iter()
            .map(|found| found["rule"].as_str().unwrap())
            .collect();
        assert_eq!(rules.len(), 3, "{rules:?}\n{}", draft.out);
        assert_eq!(findings(&report, "delivery/no-why")[0]["severity"], "error");
        assert!(!rules.contains(&"delivery/no-verification"));
    }
}

#[test]
fn a_draft_names_what_a_reviewer_must_see_and_runs_nothing_unasked() {
    let repo = branch("test:\n\t@echo 4 passed\n", "");
    repo.write("migrations/2.sql", "DROP TABLE fees;\n");
    repo.write("tests/test_fees.py", "def test_fee():\n    assert 2 == 2\n");
    repo.sh("echo 'FROM = 2' > mail.py; git add -A; git commit -qm 'Drop the table'");
    let draft = repo.run("pr --new --base main --task task.md").out;
    assert_in_order(
        &draft,
        &[
            "Files:",
            "scope:",
            "mail.py",
            "test_fees.py: test_fee",
            "A revert will not",
            "migrations/2.sql",
        ],
    );
    assert!(!draft.contains("4 passed"));
    assert_eq!(
        findings(&repo.json_with("pr -", &draft), "delivery/no-why")[0]["severity"],
        "error"
    );
    assert_eq!(repo.run("pr --new --base HEAD").status, 2);
    assert_eq!(repo.run("pr task.md --run").status, 2);
}

#[test]
fn a_failure_is_trimmed_and_redacted_and_fails_the_draft() {
    let token = format!("ghp_{}", "k3Jd8Qm2Xv7Lp5Rt9Wz4Bn6Hc1Fy0Gs8Ue2A");
    let repo = branch(
        &format!("test:\n\t@seq 500; echo 'error: bad {token} ```'; exit 3\n"),
        "",
    );
    let draft = run(&repo, "pr --new --base main", "");
    assert_eq!(draft.status, 1);
    assert_in_order(
        &draft.out,
        &["````console", "error: bad", "[exit status 2]"],
    );
    assert!(!draft.out.contains(&token) && !draft.out.contains("\n250\n"));
}

#[test]
fn what_cannot_run_here_is_marked_and_fails_nothing() {
    let draft = run(
        &branch("test:\n\tno-such-runner\n", ""),
        "pr --new --base main",
        "",
    );
    assert_eq!(draft.status, 0);
    assert!(
        draft.out.contains("Not run here: `make test`"),
        "{}",
        draft.out
    );
}

#[test]
fn the_hook_sends_an_agent_back_once_with_the_failure() {
    let repo = branch(
        "test:\n\t@true\naccept:\n\t@echo 'the fee is wrong'; false\n",
        "",
    );
    let event = serde_json::json!({"session_id": "a", "cwd": repo.root}).to_string();
    assert_eq!(run(&repo, "hook stop", &event).out, "");
    assert_eq!(repo.run_with("hook stop --task task.md", &event).out, "");
    let answer = run(&repo, "hook stop --task task.md", &event);
    assert_eq!(answer.status, 0);
    assert_in_order(&answer.out, &["block", "make accept", "the fee is wrong"]);
    assert_eq!(run(&repo, "hook stop --task task.md", &event).out, "");
}

#[test]
fn short_output_is_shown_whole_and_long_output_by_its_end() {
    for (lines, start) in [(14, "$ make test 1 2 "), (15, "$ make test [… 8/15] 8 9 ")] {
        let repo = branch(&format!("test:\n\t@seq {lines}\n"), "");
        let draft = run(&repo, "pr --new --base main", "");
        assert_says(
            &draft.out,
            &[start, &format!(" {lines} [exit status 0]")],
            &["uncommitted"],
        );
    }
}

#[test]
fn acceptance_replaces_the_tests_and_uncommitted_edits_are_named() {
    let repo = branch(
        "test:\n\t@echo tested\naccept:\n\t@echo accepted\nlint:\n\t@echo linted\n",
        "",
    );
    repo.write("mail.py", "FROM = 2\n");
    let draft = run(&repo, "pr --new --base main --task task.md", "");
    assert_says(
        &draft.out,
        &[
            "$ make accept accepted",
            "$ make lint linted",
            "uncommitted edits",
        ],
        &["make test"],
    );
}

#[test]
fn a_draft_says_why_it_ran_nothing() {
    for (makefile, why) in [
        ("", "nothing was run"),
        (
            "test:\n\texit 1\n\t./deploy.sh\n",
            "Not run here: `make test` (it leads to",
        ),
    ] {
        let draft = run(&branch(makefile, ""), "pr --new --base main", "");
        assert_eq!(draft.status, 0);
        assert_says(&draft.out, &[why], &["exit status"]);
    }
}

#[test]
fn the_hook_says_another_failure_and_not_the_same_one_with_other_figures() {
    let repo = branch("test:\n\t@cat failure; false\n", "");
    for (failure, is_said) in [
        ("wrong fee after 12 ms", true),
        ("wrong fee after 7 ms", false),
        ("wrong sender", true),
    ] {
        repo.write("failure", failure);
        assert_eq!(
            run(&repo, "hook stop", "{}").out.contains(failure),
            is_said,
            "{failure}"
        );
    }
}

#[test]
fn the_hook_stops_nothing_for_what_cannot_run_or_without_a_change() {
    let answer = run(&branch("test:\n\tno-such-runner\n", ""), "hook stop", "{}");
    assert_eq!(answer.out, "");
    assert_says(&answer.err, &["`make test` could not be run"], &[]);
    let unchanged = Repo::new(&[("Makefile", "test:\n\tfalse\n")]);
    assert_eq!(run(&unchanged, "hook stop", "{}").out, "");
}

#[test]
fn a_command_that_does_two_jobs_is_shown_once() {
    let repo = branch("test:\n\t@echo 4 passed\n", "");
    repo.write(
        "repo-audit.toml",
        "[commands]\ntest = 'make test'\nlint = 'make test'\n",
    );
    let draft = run(&repo, "pr --new --base main", "").out;
    assert_eq!(draft.matches("$ make test").count(), 1, "{draft}");
}

#[test]
fn a_draft_installs_first_and_tries_further_steps_before_it_shows_a_failure() {
    for (install, shown) in [
        ("touch rates", "cat rates copy FEE = 2 [exit status 0]"),
        ("false", "the install step did not succeed"),
    ] {
        let repo = branch("", "");
        repo.write("README.md", "```sh\ncp fees.py copy\n```\n");
        repo.write(
            "repo-audit.toml",
            format!("[commands]\ninstall = '{install}'\ntest = 'cat rates copy'\n"),
        );
        let draft = run(&repo, "pr --new --base main", "");
        assert_eq!(draft.status, 0);
        assert_says(&draft.out, &[shown], &["$ touch"]);
    }
}

#[test]
fn with_nothing_to_check_a_draft_installs_nothing() {
    let repo = branch("", "");
    repo.write("repo-audit.toml", "[commands]\ninstall = 'true'\n");
    assert_says(
        &run(&repo, "pr --new --base main", "").err,
        &[],
        &["install:"],
    );
}

#[test]
fn long_output_is_shown_by_its_complaint_only_if_the_command_failed() {
    for (status, shown) in [
        (0, "$ make test\n[… 8/21]\n13\n"),
        (1, "$ make test\n[… 3/22]\nerror: wrong fee\n19\n20\n"),
    ] {
        let recipe = format!("test:\n\t@echo 'error: wrong fee'; echo; seq 20; exit {status}\n");
        let draft = run(&branch(&recipe, ""), "pr --new --base main", "").out;
        assert!(draft.contains(shown), "{draft}");
    }
}
