//! The reports for other programs and for pages: SARIF, GitHub, GitLab, Markdown and HTML.

use serde_json::{Value, json};

use crate::harness::{Repo, assert_says};

const DEAD_LINK: (&str, &str) = ("loans/AGENTS.md", "# Fees\n\nSee [it](gone.md).\n");

/// It has errors, warnings and a note.
fn troubled() -> Repo {
    Repo::ready(&[DEAD_LINK, (".github/workflows/ci.yml", "on: push\n")])
}

fn parsed(repo: &Repo, args: &str) -> Value {
    serde_json::from_str(&repo.run(args).out).unwrap()
}

#[test]
fn each_severity_has_its_level_in_each_format() {
    let repo = troubled();
    let (sarif, gitlab) = (
        parsed(&repo, "--format sarif"),
        parsed(&repo, "--format gitlab"),
    );
    let github = repo.run("--format github").out;
    let entry = |list: &Value, key: &str, rule: &str| {
        list.as_array()
            .unwrap()
            .iter()
            .find(|entry| entry[key] == rule)
            .unwrap()
            .clone()
    };
    for (rule, in_sarif, in_gitlab, in_github) in [
        ("context/stale-path", "error", "major", "::error "),
        ("feedback/not-in-ci", "warning", "minor", "::warning "),
        ("delivery/unenforced", "note", "info", "::notice "),
    ] {
        assert_eq!(
            entry(&sarif["runs"][0]["results"], "ruleId", rule)["level"],
            in_sarif
        );
        assert_eq!(entry(&gitlab, "check_name", rule)["severity"], in_gitlab);
        let line = github.lines().find(|line| line.contains(rule)).unwrap();
        assert!(line.starts_with(in_github), "{line}");
    }
}

#[test]
fn sarif_marks_the_whole_line_and_encodes_its_path() {
    let repo = Repo::ready(&[("late fees/AGENTS.md", DEAD_LINK.1)]);
    assert_eq!(
        parsed(&repo, "--format sarif")["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "late%20fees/AGENTS.md"},
            "region": {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 19}})
    );
}

#[test]
fn several_repositories_keep_their_runs_and_fingerprints_apart() {
    let repo = Repo::plain(&[("a/app.py", ""), ("b/app.py", "")]);
    let run_id = |paths: &str, at: usize| {
        parsed(&repo, &format!("{paths} --format sarif"))["runs"][at]["automationDetails"]["id"]
            .clone()
    };
    assert_eq!(run_id("a", 0), "repo-audit/");
    assert_ne!(run_id("a b", 0), run_id("a b", 1));

    let issues = parsed(&repo, "a b --format gitlab");
    let issues = issues.as_array().unwrap();
    let distinct: std::collections::HashSet<_> = issues
        .iter()
        .map(|issue| issue["fingerprint"].as_str())
        .collect();
    assert_eq!(distinct.len(), issues.len());
    assert_eq!(
        parsed(&repo, "a --format gitlab")[0]["fingerprint"],
        repo.json("a")["findings"][0]["fingerprint"]
    );
}

#[test]
fn markdown_lists_errors_in_the_open_and_folds_the_rest() {
    let out = troubled().run("--format markdown").out;
    let (open, folded) = out.split_once("<details>").unwrap();
    assert_says(
        open,
        &[
            "| Area | State | Score | Why |",
            "| Claude Code |",
            "### Errors - **loans/AGENTS.md:3**",
        ],
        &["`feedback/not-in-ci`", "Measured"],
    );
    assert_says(folded, &["`feedback/not-in-ci`"], &["`context/stale-path`"]);
    assert_says(
        &Repo::ready(&[])
            .run("task tasks/grace.md --format markdown")
            .out,
        &["| Part | State | Line |", "| Goal | given | 3:"],
        &["| Area |", "### Errors", "If an agent tries it"],
    );
}

#[test]
fn markdown_is_cut_to_fit_a_comment() {
    let links: String = (0..400)
        .map(|n| format!("- See [it]({}{n}.md).\n", "gone_".repeat(25)))
        .collect();
    let out = Repo::plain(&[("AGENTS.md", &links)])
        .run("--area context --format markdown")
        .out;
    let left = 400 - out.matches("(`context/stale-path`").count();
    assert!((55_000..65_536).contains(&out.len()), "{}", out.len());
    assert!(out.contains(&format!("and {left} more; `--format json` has them all")));
}

#[test]
fn html_marks_the_step_where_an_agent_gets_stuck() {
    let steps = |repo: Repo| {
        let page = repo.run("--format html").out;
        let classes = page
            .lines()
            .filter_map(|line| line.strip_prefix("<li class=\"")?.split('"').next());
        classes.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(steps(Repo::ready(&[])), "done done done done done");
    assert_eq!(steps(troubled()), "stuck done later later later");
}

#[test]
fn a_report_in_a_file_has_no_colour_and_is_not_printed() {
    let repo = troubled();
    let done = repo
        .command("--output ../report.txt")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    assert_eq!((done.status.code(), done.stdout.len()), (Some(1), 0));
    assert_eq!(repo.read("../report.txt"), repo.run(".").out);
}

#[test]
fn sarif_describes_the_rules_that_fired_and_no_others() {
    let sarif = parsed(&Repo::loans(&[DEAD_LINK]), "--format sarif");
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array();
    let ids = Vec::from_iter(rules.unwrap().iter().map(|rule| &rule["id"]));
    assert_eq!(ids, ["context/stale-path"]);
}

#[test]
fn markdown_indents_what_is_to_be_pasted_and_a_repository_has_no_parts() {
    let repo = Repo::loans(&[DEAD_LINK, (".github/pull_request_template.md", "")]);
    let out = repo.run("--format markdown").out;
    assert!(out.contains(":\n\n    ## What changed, and why\n"), "{out}");
    assert!(
        !out.contains("\n\n\n") && !out.contains("| Part |"),
        "{out}"
    );
}

#[test]
fn html_gives_the_commit_the_notes_the_code_and_the_lines_to_paste() {
    let repo = troubled();
    assert_says(
        &repo.run("--format html").out,
        &[
            &format!("<code>{}</code>", repo.short_id("HEAD")),
            "<b>Fails: 1 error,",
            "Start-up context: ",
            "<code>loans/AGENTS.md:3</code>",
            "<code>gone.md</code>",
            "<pre>- run: make test</pre>",
        ],
        &[],
    );
}

#[test]
fn markdown_keeps_a_code_span_from_breaking_its_table() {
    let sheet = "Goal: accept `book|map` as a kind.\n";
    let out = Repo::loans(&[])
        .run_with("task - --format markdown", sheet)
        .out;
    assert_says(&out, &["book\\|map"], &["book|map"]);
}
