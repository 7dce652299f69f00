//! What the terminal shows by default, and what it keeps for `--all`.

use crate::harness::{Repo, assert_says};

const NO_TEMPLATE: (&str, &str) = (".github/pull_request_template.md", "");
const DEAD_LINK: (&str, &str) = ("loans/AGENTS.md", "See [the guide](gone.md).\n");

#[test]
fn warnings_are_listed_only_when_they_are_what_fails_the_gate() {
    let (warning, error) = ("delivery/no-pr-template [", "context/stale-path [");
    let repo = Repo::ready(&[NO_TEMPLATE]);
    assert_says(
        &repo.run(".").out,
        &["Passes: 0 errors, 2 warnings", "--all shows them."],
        &[warning],
    );
    assert_says(
        &repo.run("--fail-on warning").out,
        &[warning, "Fails:"],
        &[],
    );
    assert_says(&repo.run("--min-score 100").out, &["Fails:"], &[warning]);
    assert_says(&repo.run("--all").out, &[warning], &["--all shows"]);
    repo.write(DEAD_LINK.0, DEAD_LINK.1);
    assert_says(&repo.run("--fail-on warning").out, &[error], &[warning]);
}

#[test]
fn a_report_with_nothing_left_out_offers_no_more() {
    let out = Repo::ready(&[]).run(".").out;
    assert!(out.ends_with("\nPasses: 0 errors.\n"), "{out}");
    assert_says(&out, &[], &["Not shown", "Commonest", "Fixed since"]);
    let out = Repo::ready(&[DEAD_LINK]).run(".").out;
    assert!(out.ends_with("\nFails: 1 error.\n"), "{out}");
}

#[test]
fn a_finding_has_its_own_fix_under_all_and_in_a_document() {
    let repo = Repo::ready(&[DEAD_LINK]);
    let fix = repo.json(".")["findings"][0]["fix"]
        .as_str()
        .unwrap()
        .to_owned();
    let under_the_line = format!("| See [the guide](gone.md). {fix}");
    assert_says(&repo.run("--all").out, &[&under_the_line], &[]);
    assert_says(
        &repo.run(".").out,
        &["| See [the guide](gone.md). Fix 1:"],
        &[&under_the_line],
    );

    let sheet = "Goal: the first late day is free.\n";
    let report = repo.json_with("task -", sheet);
    let fix = report["findings"][0]["fix"].as_str().unwrap();
    assert_says(
        &repo.run_with("task -", sheet).out,
        &[fix.lines().next().unwrap()],
        &["score"],
    );
}

#[test]
fn three_fixes_are_shown_unless_all_are_asked_for() {
    let repo = Repo::new(&[("app.py", "FEE = 1\n")]);
    for (options, third, fourth) in [
        ("", "Fix 3:", "Fix 4:"),
        ("--format markdown", "### 3.", "### 4."),
    ] {
        assert_says(&repo.run(options).out, &[third], &[fourth]);
        assert_says(&repo.run(&format!("{options} --all")).out, &[fourth], &[]);
    }
}

#[test]
fn a_fourth_like_warning_folds_them_and_errors_never_fold() {
    let repo = Repo::ready(&[]);
    for n in 0..4 {
        repo.write(
            &format!("tests/test_{n}.py"),
            format!("@skip\ndef test_{n}():\n    assert fee({n}) == 1\n"),
        );
    }
    let (folded, last) = ("and 3 more like it", "`test_3` is skipped");
    assert_says(&repo.run("--all").out, &[folded, last], &[]);
    assert_says(&repo.run("--fail-on warning").out, &[folded], &[last]);
    assert_says(&repo.run("--format markdown").out, &[folded], &[last]);
    assert_says(&repo.run("--format markdown --all").out, &[last], &[folded]);

    let links: String = (0..5)
        .map(|n| format!("- See [it](gone{n}.md).\n"))
        .collect();
    let out = Repo::ready(&[(DEAD_LINK.0, &links)]).run(".").out;
    assert_eq!(out.matches("context/stale-path [").count(), 5, "{out}");
}

#[test]
fn what_was_skipped_is_counted_and_named_under_all() {
    let repo = Repo::ready(&[("tests/fees.feature", "Feature: fees\n  Scenario: late\n")]);
    assert_says(
        &repo.run(".").out,
        &["1 skipped. --all shows them."],
        &["fees.feature"],
    );
    assert_says(
        &repo.run("--all").out,
        &["skipped tests/fees.feature:"],
        &["1 skipped"],
    );
}

#[test]
fn a_baseline_is_accounted_for() {
    let links = |count| {
        (0..count)
            .map(|n| format!("- See [it](gone{n}.md).\n"))
            .collect::<String>()
    };
    let repo = Repo::ready(&[(DEAD_LINK.0, &links(4))]);
    assert_says(
        &repo.run("baseline").out,
        &["Accepted 4 finding(s) in .repo-audit-baseline.json"],
        &[],
    );
    assert_says(
        &repo.run(".").out,
        &["Not shown: 4 in the baseline."],
        &["An agent could", "Fixed since"],
    );
    repo.write(DEAD_LINK.0, links(1));
    assert_says(
        &repo.run(".").out,
        &["Fixed since the baseline (3)"],
        &["…"],
    );
    repo.write(DEAD_LINK.0, "Fees are whole pence.\n");
    assert_says(
        &repo.run(".").out,
        &["Fixed since the baseline (4)", "…"],
        &["Not shown"],
    );
    assert_says(
        &repo.run("--all").out,
        &["Fixed since the baseline (4)"],
        &["…"],
    );
}

#[test]
fn the_gate_says_how_the_score_moved_and_all_gives_the_whole_report() {
    let repo = Repo::ready(&[]);
    assert_eq!(
        repo.run("--since HEAD").out,
        "repo-audit: Score 100. Nothing new in this change.\n"
    );
    repo.write(NO_TEMPLATE.0, NO_TEMPLATE.1);
    assert_says(
        &repo.run("--since HEAD").out,
        &[
            "delivery/no-pr-template",
            "Score 100 -> 83. Passes: 0 errors, 2 warnings",
        ],
        &["Nothing new", "Task spec"],
    );
    assert_says(
        &repo.run("--since HEAD --all").out,
        &["Task spec in place 100"],
        &[],
    );
}

#[test]
fn a_sound_sheet_is_ready_and_an_area_that_is_off_has_no_score() {
    let repo = Repo::ready(&[("repo-audit.toml", "disable = [\"boundary\"]\n")]);
    assert_says(
        &repo.run("task tasks/grace.md").out,
        &["Ready for an agent: 0 errors"],
        &[],
    );
    let out = repo.run(".").out;
    let row = out
        .lines()
        .find(|line| line.starts_with(" Operation boundary"))
        .unwrap();
    assert_says(row, &[" - "], &[" 0 "]);
}

#[test]
fn explain_lists_one_area_or_shows_one_rule() {
    let repo = Repo::plain(&[]);
    assert_says(
        &repo.run("explain").out,
        &[
            "W task/missing",
            "E context/missing",
            "N delivery/unenforced",
        ],
        &[],
    );
    for area in ["context", "context/"] {
        assert_says(
            &repo.run(&format!("explain {area}")).out,
            &["context/missing"],
            &["task/missing"],
        );
    }
    assert_says(
        &repo.run("explain context/stale-path").out,
        &["context/stale-path error [read]", "Bad: AGENTS.md", "Good,"],
        &[],
    );
    let unknown = repo.run("explain context/stale-pat");
    assert_eq!(unknown.status, 2);
    assert_says(&unknown.err, &["`context/stale-path`"], &[]);
}

#[test]
fn why_gives_each_name_its_verdict() {
    let page =
        "Fees are in `loans/fees.py`.\n\nSee [it](gone.md).\n\nWe like `zebra.cfg`.\n\nBe brief.\n";
    let repo = Repo::ready(&[("AGENTS.md", page)]);
    let no_signal = "no signal shows";
    for (line, said, unsaid) in [
        (1, "loans/fees.py resolves", no_signal),
        (3, "gone.md error (likely)", no_signal),
        (5, "zebra.cfg not found, and not reported", "resolves"),
        (7, "No path, symbol or heading is named there.", "looked up"),
    ] {
        assert_says(
            &repo.run(&format!("why AGENTS.md:{line}")).out,
            &[said],
            &[unsaid, "taken for no part"],
        );
    }
    assert_says(
        &repo.run("why tasks/grace.md:2").out,
        &["taken for no part"],
        &[],
    );
    assert_eq!(repo.run("why AGENTS.md --format sarif").status, 2);
}

#[test]
fn a_long_name_is_shortened_to_fit() {
    let folder = format!("{}fees", "lending-".repeat(12));
    let repo = Repo::plain(&[(&format!("{folder}/a.py"), ""), ("b/a.py", "")]);
    let line = |args: &str, at: usize| repo.run(args).out.lines().nth(at).unwrap().to_owned();
    let (heading, row) = (line(&folder, 0), line(&format!("{folder} b"), 1));
    assert_says(&heading, &["repo-audit …", "-fees score "], &[]);
    assert!(
        heading.chars().count() <= 80 && row.chars().count() <= 80,
        "{heading}\n{row}"
    );
}

#[test]
fn the_gate_counts_a_note_without_listing_it_and_names_a_steady_score_once() {
    let settings = "[severity]\n'boundary/off-limits-edited' = 'note'\n";
    let repo = Repo::ready(&[("repo-audit.toml", settings)]);
    repo.write("rates.csv", "kind,pence\nbook,25\n");
    assert_eq!(
        repo.run("--since HEAD").out,
        "repo-audit: Score 100. Passes: 0 errors, 1 note.\n"
    );
}

#[test]
fn an_area_that_is_only_words_is_not_in_place_though_nobody_is_stuck() {
    let repo = Repo::loans(&[("tasks/grace.md", "Make the first late day free.\n")]);
    assert_says(&repo.run(".").out, &["Not in place yet: Task spec."], &[]);
}

#[test]
fn nothing_is_promised_of_areas_that_were_not_audited() {
    let out = Repo::ready(&[]).run("--area context").out;
    assert_says(&out, &["Context file in place"], &["An agent could"]);
}

#[test]
fn why_says_when_nothing_speaks_for_a_name_and_lists_parts_without_excuse() {
    let page = "Fees are in `loans/fees.py`, much as in `zebra/stripes.cfg`.\n";
    let repo = Repo::loans(&[("AGENTS.md", page)]);
    let report = repo.json("why AGENTS.md");
    assert_eq!(report["names"][1]["signals"], serde_json::json!([]));
    assert_says(
        &repo.run("why AGENTS.md").out,
        &["no signal shows"],
        &["No path, symbol"],
    );
    assert_says(
        &repo.run("why tasks/grace.md").out,
        &["Goal given"],
        &["taken for no part"],
    );
}

#[test]
fn like_findings_of_one_document_are_not_folded() {
    let sheet =
        "Goal: lower the fee.\nScope: edit `a.py`, edit `b.py`, edit `c.py`, edit `d.py`.\n";
    let out = Repo::loans(&[]).run_with("task -", sheet).out;
    assert_eq!(out.matches("warning stdin:2").count(), 4, "{out}");
}
