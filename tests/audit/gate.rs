use crate::harness::{Repo, area_score, findings};

const ADD_DEAD_PATH: &str = "echo '\nTax is in `loans/tax.py`.' >> AGENTS.md";

#[test]
fn a_ready_repository_passes_and_a_hollow_one_scores_below_an_honest_start() {
    let ready = Repo::ready(&[]).json(".");
    assert_eq!(
        (
            &ready["score"],
            &ready["passed"],
            findings(&ready, "").len()
        ),
        (&100.into(), &true.into(), 0)
    );
    let code = ("loans/fees.py", "FEE = 20\n");
    let hollow = [
        code,
        (
            "AGENTS.md",
            "Write clean code. The core is in `loans/core.py`. Test with `make check`.\n",
        ),
        (".github/pull_request_template.md", ""),
        (".claude/settings.json", "{}"),
    ];
    assert!(
        Repo::new(&hollow).json(".")["score"].as_u64()
            <= Repo::new(&[code]).json(".")["score"].as_u64()
    );
}

#[test]
fn exit_status_follows_the_gate() {
    let repo = Repo::ready(&[(".github/pull_request_template.md", "")]);
    let statuses = [
        ".",
        "--fail-on warning",
        "--min-score 100",
        "absent",
        "--area nonsense",
        "--since nonsense",
    ]
    .map(|args| repo.run(args).status);
    assert_eq!(statuses, [0, 1, 1, 2, 2, 2]);
}

#[test]
fn fixes_rank_the_symptom_then_errors_then_what_is_missing() {
    let repo = Repo::ready(&[
        ("tasks/grace.md", ""),
        (".github/pull_request_template.md", "## Why\n"),
        (
            "Makefile",
            "test:\n\tpytest || true\nlint:\n\truff check\nformat:\n\truff format\n",
        ),
    ]);
    let order = |args: &str| {
        repo.json(args)["fixes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fix| fix["area"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(order("."), ["entry", "feedback", "delivery", "task"]);
    assert_eq!(order("--symptom cannot-review")[0], "delivery");
}

#[test]
fn staged_reads_the_index_and_reports_only_what_is_new() {
    let repo = Repo::ready(&[]);
    repo.sh(ADD_DEAD_PATH);
    assert_eq!(repo.run("--staged").status, 0);
    repo.sh("git add -A; git show HEAD:AGENTS.md > AGENTS.md");
    assert_eq!(repo.run("--staged").status, 1);
    repo.sh("git commit -qm 'Name the tax module'; git checkout -q .; git mv AGENTS.md GEMINI.md; git rm -q CLAUDE.md");
    let report = repo.json("--staged");
    assert_eq!(
        (&report["passed"], &report["hidden"]["not_new"]),
        (&true.into(), &1.into())
    );
}

#[test]
fn since_reports_a_line_that_the_change_made_false() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!("{ADD_DEAD_PATH}; git commit -qam 'Name the tax module'; git checkout -qb work; git mv loans/fees.py loans/charges.py; git commit -qm 'Rename the fees'"));
    let report = repo.json("--since main");
    assert_eq!(
        findings(&report, "context/")
            .iter()
            .map(|found| &found["line"])
            .collect::<Vec<_>>(),
        [7]
    );
}

#[test]
fn a_baseline_survives_moved_lines_and_names_what_was_fixed() {
    let repo = Repo::ready(&[]);
    repo.sh(ADD_DEAD_PATH);
    assert_eq!(repo.run("baseline").status, 0);
    let released = include_str!("../../fixtures/stored/baseline-v1.json");
    let written = repo.read(".repo-audit-baseline.json");
    assert_eq!(
        written.replace("  \"counts_mentions\": true,\n", ""),
        released
    );
    repo.write(".repo-audit-baseline.json", released);
    repo.sh("(echo; cat AGENTS.md) > moved; mv moved AGENTS.md");
    let report = repo.json(".");
    assert_eq!(
        (&report["passed"], &report["hidden"]["baseline"]),
        (&true.into(), &1.into())
    );
    assert!(area_score(&report, "context") < 100);
    repo.sh("git checkout -q AGENTS.md");
    assert_eq!(
        repo.json(".")["hidden"]["fixed_baseline_entries"][0],
        "context/stale-path AGENTS.md"
    );
}

#[test]
fn a_damaged_baseline_is_never_a_pass() {
    for text in [
        "",
        "{\"version\": 1, \"findings\": [",
        "{\"version\": 1}",
        "{\"version\": 2, \"findings\": []}",
    ] {
        let run = Repo::plain(&[(".repo-audit-baseline.json", text)]).run("--fail-on never");
        assert!(
            run.status == 2 && run.err.contains(".repo-audit-baseline.json"),
            "{text}"
        );
    }
}

#[test]
fn version_1_settings_apply() {
    let repo = Repo::ready(&[
        (
            "repo-audit.toml",
            include_str!("../../fixtures/stored/settings-v1.toml"),
        ),
        ("legacy/AGENTS.md", "See [it](gone.md).\n"),
    ]);
    repo.sh(&format!(
        "{ADD_DEAD_PATH}; echo 'Call `early_fee()` first.' >> AGENTS.md"
    ));
    let report = repo.json(".");
    let found: Vec<_> = findings(&report, "")
        .iter()
        .map(|found| (found["path"].clone(), found["severity"].clone()))
        .collect();
    assert_eq!(found, [("AGENTS.md".into(), "warning".into())]);
    assert_eq!(
        (&report["areas"][5]["state"], &report["hidden"]["ignored"]),
        (&"not-applicable".into(), &1.into())
    );
}

#[test]
fn misspelt_settings_are_refused_with_a_suggestion() {
    for (text, meant) in [
        ("exclued = []", "`exclude`"),
        ("ignore = ['stale-path']", "`context/stale-path`"),
        ("[commands]\ntests = 'x'", "`test`"),
        ("version = 2", "version 1"),
    ] {
        let run = Repo::plain(&[("repo-audit.toml", text)]).run(".");
        assert!(
            run.status == 2 && run.err.contains(meant),
            "{text}: {}",
            run.err
        );
    }
}

#[test]
fn an_inline_ignore_needs_the_right_rule_and_a_reason() {
    let status = |comment: &str| {
        let repo = Repo::ready(&[]);
        repo.sh(&format!(
            "echo '\n<!-- repo-audit-ignore {comment} -->' >> AGENTS.md; {ADD_DEAD_PATH}"
        ));
        repo.run(".").status
    };
    assert_eq!(
        [
            "context/stale-path: lands soon",
            "context/stale-path",
            "context/filler: why not",
            "context/stale-pth: typo"
        ]
        .map(status),
        [0, 1, 1, 2]
    );
}

#[test]
fn one_unreadable_repository_does_not_stop_the_rest() {
    let run = Repo::ready(&[]).run("absent . loans");
    assert_eq!(
        (
            run.status,
            run.out.lines().take_while(|line| !line.is_empty()).count()
        ),
        (2, 4)
    );
    assert!(run.out.contains("100") && run.err.contains("absent"));
}

#[test]
fn the_policy_chooses_whose_baseline_counts() {
    let repo = Repo::ready(&[]);
    repo.sh(ADD_DEAD_PATH);
    repo.run("baseline");
    let status = |policy: &str| repo.run(&format!("--since HEAD --policy {policy}")).status;
    assert_eq!(["change", "base"].map(status), [0, 1]);
}

#[test]
fn the_earlier_score_is_given_only_beside_something_new() {
    let repo = Repo::ready(&[("loans/AGENTS.md", "See [it](gone.md).\n")]);
    let before = repo.json(".")["score"].clone();
    assert!(repo.json("--since HEAD")["score_before"].is_null());
    repo.sh(ADD_DEAD_PATH);
    assert_eq!(repo.json("--since HEAD")["score_before"], before);
}

#[test]
fn an_edit_that_is_not_staged_is_no_part_of_the_commits_scope() {
    let repo = Repo::ready(&[]);
    repo.sh("echo >> loans/fees.py; git add -A; echo 'X = 1' > mail.py; git add -N mail.py; echo >> Makefile");
    let status = |way: &str| repo.run(&format!("{way} --task tasks/grace.md")).status;
    assert_eq!(["--staged", "--since HEAD"].map(status), [0, 1]);
}

#[test]
fn only_what_silences_findings_is_said_to_hide_them() {
    let repo = Repo::ready(&[]);
    repo.sh("echo 'See [it](gone.md).' > loans/AGENTS.md; echo '{}' > .claude/settings.json");
    repo.write("repo-audit.toml", "exclude = ['loans/AGENTS.md']\n");
    let report = repo.json("--since HEAD");
    let mut loosened = findings(&report, "boundary/gate-loosened");
    assert!(loosened.len() > 1);
    loosened.retain(|found| found["message"].to_string().contains("which hides"));
    assert_eq!(
        Vec::from_iter(loosened.iter().map(|found| &found["path"])),
        ["repo-audit.toml"]
    );
}

#[test]
fn a_staged_deletion_is_held_against_the_scope() {
    let repo = Repo::ready(&[("mail.py", "X = 1\n")]);
    repo.git(&["rm", "-q", "mail.py"]);
    let report = repo.json("--staged --task tasks/grace.md");
    assert_eq!(findings(&report, "task/out-of-scope").len(), 1);
}
