use repo_audit::engine::{Options, Session};
use repo_audit::facts::{Facts, Trial};
use repo_audit::prose::document::Document;

use crate::harness::{Repo, findings};

fn rules(repo: &Repo, args: &str, text: &str) -> Vec<String> {
    let report = repo.json_with(args, text);
    findings(&report, "")
        .iter()
        .filter(|found| found["severity"] != "note")
        .map(|found| found["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_blank_sheet_has_the_real_command_and_does_not_pass() {
    let repo = Repo::ready(&[]);
    for lang in ["en", "zh"] {
        let blank = repo.run(&format!("task --new --lang {lang}")).out;
        assert!(blank.contains("`make test`"));
        assert_eq!(
            rules(&repo, "task -", &blank),
            ["task/no-goal", "task/no-non-goals", "task/no-scope"]
        );
    }
}

#[cfg(unix)]
#[test]
fn bots_and_a_shallow_clone_show_no_habit() {
    let repo = Repo::ready(&[]);
    repo.sh("for n in 1 2 3 4 5 6 7 8 9; do echo $n > n.txt; git add .; git commit -qm update --author 'helper[bot] <bot@example.invalid>'; done");
    assert!(!repo.fires("delivery/empty-messages"));
    repo.sh("git clone -q --depth 1 \"file://$PWD\" ../shallow");
    assert_eq!(repo.json("../shallow")["skipped"][0]["path"], ".git");
}

#[test]
fn only_a_repository_has_a_score() {
    let everything =
        r#"disable = ["task", "context", "entry", "feedback", "boundary", "delivery"]"#;
    let repo = Repo::plain(&[("repo-audit.toml", everything)]);
    assert_eq!(repo.json(".")["score"], 0);
    assert!(
        repo.json_with("task -", "Renew loans.")
            .get("score")
            .is_none()
    );
}

const PLAIN_SHEET: &str =
    "Make the first late day free.\nOnly change loans/fees.py.\nDo not touch the reminders.\n";

#[test]
fn task_shows_what_it_took_for_each_part() {
    let repo = Repo::ready(&[]);
    let shown = repo.run_with("task -", PLAIN_SHEET).out;
    assert!(
        shown.contains("given   2: Only change loans/fees.py."),
        "{shown}"
    );
    assert!(shown.contains("Acceptance  absent"), "{shown}");
    let parts = &repo.json_with("task -", PLAIN_SHEET)["parts"];
    assert_eq!(parts[2]["id"], "non-goals");
    assert_eq!(parts[2]["statements"][0]["line"], 3);
    assert_eq!(parts[3]["given"], false);
}

#[test]
fn a_quoted_statement_shows_no_credential() {
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let sheet = format!("Goal: stop using {token} for the export.\n");
    for format in ["text", "json", "markdown"] {
        let shown = Repo::ready(&[])
            .run_with(&format!("task - --format {format}"), &sheet)
            .out;
        assert!(
            shown.contains("stop using") && !shown.contains("aB3dE6gH9"),
            "{shown}"
        );
    }
}

#[test]
fn why_explains_sheets_and_descriptions() {
    let description = "## Why\nReaders paid for closed days.\n## Tests\n`make test`: 4 passed\n";
    let repo = Repo::ready(&[("tasks/free.md", PLAIN_SHEET), ("change.md", description)]);
    let line = repo.json("why tasks/free.md:2");
    assert_eq!(line["parts"][0]["id"], "scope");
    assert_eq!(line["parts"][0]["statements"][0]["basis"], "by its wording");
    let shown = repo.run("why change.md").out;
    assert!(shown.contains("sure: under the label \"Why\""), "{shown}");
    assert_eq!(repo.run("why loans/fees.py").status, 2);
}

#[test]
fn scope_and_non_goals_become_paths() {
    let repo = Repo::ready(&[]);
    let session = Session::open(&repo.root, &Options::default()).unwrap();
    let bounds = |sheet: &str| {
        let trial = Trial::Sheet(Document::new("sheet", "", sheet));
        let facts = Facts::new(&session.repo, &session.settings, Some(&trial));
        let bounds = &facts.sheets()[0].tasks[0].bounds;
        format!(
            "{} | {}",
            bounds.allowed.join(" "),
            bounds.ruled_out.join(" ")
        )
    };
    for sheet in [
        "Scope: `loans/`\nNon-goals: `rates.csv`\n",
        "Scope: `loans/`, but not `rates.csv`.\n",
        "Scope: `loans/` except `rates.csv`\n",
        "Keep your changes inside loans/. Don't touch rates.csv.\n",
        "Don't touch anything except `loans/`. `rates.csv` must not be modified.\n",
        "只改 loans/，rates.csv 不要动。\n",
    ] {
        assert_eq!(bounds(sheet), "loans/ | rates.csv", "{sheet}");
    }
}

#[test]
fn why_reads_a_loose_file_as_whichever_it_gives_more_parts_of() {
    let repo = Repo::loans(&[]);
    let run = "## Tests\n`make test`: 4 passed\n";
    for (file, text, first_part) in [
        ("notes.md", repo.read("tasks/grace.md"), "goal"),
        (
            "notes.md",
            format!("## Why\nReaders paid for closed days.\n{run}"),
            "why",
        ),
        (
            "notes.md",
            "## Why\nReaders paid for closed days.\n".into(),
            "why",
        ),
        (
            "tasks/free.md",
            format!("## Why\nReaders paid for closed days.\n{run}"),
            "goal",
        ),
    ] {
        repo.write(file, &text);
        let parts = &repo.json(&format!("why {file}"))["parts"];
        assert_eq!(parts[0]["id"], first_part, "{text}: {parts}");
    }
}

#[test]
fn why_lists_the_names_of_one_page_and_what_was_looked_up() {
    let page = "Call `assertRaises()` first.\n\nThen call `TestFee.early_fee()`.\n";
    let report = Repo::loans(&[("loans/AGENTS.md", page)]).json("why loans/AGENTS.md");
    let names = report["names"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(names.map(|name| name["looked_up"].as_str().unwrap())),
        ["assertRaises", "early_fee"]
            .map(|name| format!("`{name}` in every file that is not prose"))
    );
}

#[test]
fn a_sheets_command_starts_in_its_own_package_or_where_it_is_checked_from() {
    let sheet = "Goal: show the fee.\nScope: `web/app.js`.\nNon-goals: reminders.\nAcceptance: `npm test`\n";
    let repo = Repo::new(&[
        ("web/package.json", r#"{"scripts": {"test": "vitest run"}}"#),
        ("package.json", r#"{"scripts": {"test": "echo no tests"}}"#),
        ("web/app.js", ""),
        ("web/task.md", sheet),
        ("task.md", sheet),
    ]);
    let is_doubted = |folder: &str, sheet: &str| {
        let mut command = repo.command(&format!("task {sheet} --all"));
        let done = command
            .current_dir(repo.root.join(folder))
            .output()
            .unwrap();
        String::from_utf8(done.stdout)
            .unwrap()
            .contains("task/acceptance-not-runnable")
    };
    assert!(is_doubted(".", "task.md"));
    assert!(!is_doubted(".", "web/task.md") && !is_doubted("web", "../task.md"));
}

#[test]
fn a_finding_in_the_branch_quotes_its_own_file_and_not_the_description() {
    let repo = Repo::ready(&[]);
    let tests = repo.read("tests/test_fees.py");
    repo.git(&["checkout", "-qb", "work"]);
    repo.write(
        "tests/test_fees.py",
        tests.replace("assertEqual(fee(3), 60)", "assertTrue(fee(3))"),
    );
    repo.git(&["commit", "-qam", "Check less of the fee"]);
    let report = repo.json_with(
        "pr - --base main",
        &"Readers paid for closed days.\n".repeat(12),
    );
    let quoted = findings(&report, "feedback/test-weakened")[0]["excerpt"].to_string();
    assert!(
        quoted.contains("test_charges") || quoted.contains("fee(3)"),
        "{quoted}"
    );
}

#[test]
fn a_description_cannot_silence_its_own_findings() {
    let rule = "delivery/untrue-report";
    let text = format!(
        "## Tests\n\n<!-- repo-audit-ignore {rule}: it runs here -->\n`make check`: 4 passed\n"
    );
    let report = Repo::loans(&[]).json_with("pr -", &text);
    assert_eq!(findings(&report, rule).len(), 1);
}

#[test]
fn the_parts_of_each_task_stand_together() {
    let sheet = "## 1. Free the first day\n\nGoal: the first late day is free.\n\n## 2. Raise the limit\n\nGoal: the limit is 600.\n";
    let out = Repo::loans(&[]).run_with("task -", sheet).out;
    let groups = out.split("\n\n").filter(|group| group.starts_with(" Goal"));
    assert_eq!(
        Vec::from_iter(groups.map(|group| group.lines().count())),
        [4, 4],
        "{out}"
    );
}
