//! Several reports at once: `compare`, several paths and `--packages`; and settings for one path.

use crate::harness::{Repo, assert_says, findings};

const DEAD_LINK: &str = "See [the guide](gone.md).\n";

#[test]
fn compare_shows_what_came_and_went_and_not_what_moved() {
    let repo = Repo::new(&[("AGENTS.md", "See [one](old.md).\n\nSee [two](kept.md).\n")]);
    repo.run("--format json --output ../before.json");
    repo.write(
        "AGENTS.md",
        "See [two](kept.md).\n\nSee [three](rates.md).\n",
    );
    repo.run("--format json --output ../after.json");
    let run = repo.run("compare ../before.json ../after.json");
    let (came, went) = run.out.split_once("Went: 1").unwrap();
    assert!(
        run.status == 0
            && came.contains("rates.md")
            && went.contains("old.md")
            && !run.out.contains("kept.md"),
        "{}",
        run.out
    );
    assert_eq!(
        repo.json("compare ../before.json ../before.json")["came"],
        serde_json::json!([])
    );
    let refused = repo.run("compare AGENTS.md ../after.json");
    assert!(refused.status == 2 && refused.err.contains("AGENTS.md is not"));
}

#[test]
fn a_folder_called_compare_is_still_a_path() {
    assert!(Repo::new(&[("compare/a.py", "")]).json("compare")["score"].is_u64());
}

#[test]
fn an_override_silences_one_rule_in_its_paths_and_loosens_the_gate() {
    let repo = Repo::new(&[("AGENTS.md", DEAD_LINK), ("old/AGENTS.md", DEAD_LINK)]);
    let settings =
        |rule: &str| format!("[[override]]\npaths = [\"old/\"]\nignore = [\"{rule}\"]\n");
    repo.write("repo-audit.toml", settings("context/stale-path"));
    assert_eq!(repo.places("context/stale-path"), ["AGENTS.md:1"]);
    assert_eq!(
        findings(&repo.json("--since HEAD"), "boundary/gate-loosened").len(),
        1
    );
    repo.write("repo-audit.toml", settings("context/stale-paht"));
    assert!(
        repo.run(".")
            .err
            .contains("did you mean `context/stale-path`")
    );
}

#[test]
fn members_are_those_that_the_workspace_declares() {
    for (file, text, manifest) in [
        (
            "package.json",
            r#"{"workspaces": ["libs/*", "!libs/old"]}"#,
            "package.json",
        ),
        (
            "pnpm-workspace.yaml",
            "packages:\n  - libs/new\n",
            "package.json",
        ),
        (
            "Cargo.toml",
            "[workspace]\nmembers = [\"libs/*\"]\nexclude = [\"libs/old\"]\n",
            "Cargo.toml",
        ),
        ("go.work", "go 1.22\n\nuse (\n\t./libs/new\n)\n", "go.mod"),
        (
            "pom.xml",
            "<modules>\n  <module>libs/new</module>\n</modules>\n",
            "pom.xml",
        ),
        ("settings.gradle", "include ':libs:new'\n", "build.gradle"),
    ] {
        let (new, old) = (
            format!("libs/new/{manifest}"),
            format!("libs/old/{manifest}"),
        );
        let report = Repo::new(&[(file, text), (&new, ""), (&old, "")]).json("--packages");
        let paths: Vec<_> = report["repositories"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| &entry["path"])
            .collect();
        assert_eq!(paths, [".", "libs/new"], "{file}");
    }
    assert_eq!(Repo::new(&[("a.py", "")]).run("--packages").status, 2);
}

#[test]
fn each_finding_of_a_workspace_stands_once() {
    let report = Repo::new(&[
        ("package.json", r#"{"workspaces": ["a", "b"]}"#),
        ("AGENTS.md", DEAD_LINK),
        ("a/package.json", "{}"),
        ("a/AGENTS.md", DEAD_LINK),
        ("b/package.json", "{}"),
    ])
    .json("--packages");
    let dead = |at: usize| {
        let found = findings(&report["repositories"][at]["report"], "context/stale-path");
        found
            .iter()
            .map(|finding| finding["path"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [dead(0), dead(1), dead(2)],
        [vec!["AGENTS.md"], vec!["a/AGENTS.md"], vec![]]
    );
}

#[test]
fn a_member_is_scored_on_its_own_tests() {
    let report = Repo::new(&[
        ("package.json", r#"{"workspaces": ["*"]}"#),
        (
            ".github/workflows/ci.yml",
            "on: push\njobs:\n  a:\n    steps:\n      - run: npx vitest\n",
        ),
        ("hollow/package.json", "{}"),
        ("hollow/a.test.js", "it('adds', () => { add(1) })\n"),
        ("sound/package.json", "{}"),
        (
            "sound/a.test.js",
            "it('adds', () => { expect(add(1)).toBe(2) })\n",
        ),
        ("untested/package.json", "{}"),
    ])
    .json("--packages");
    let feedback = |at: usize| &report["repositories"][at]["report"]["areas"][3];
    assert_eq!(
        [1, 2, 3].map(|at| feedback(at)["state"].as_str().unwrap()),
        ["words-only", "in-place", "not-applicable"]
    );
    assert_eq!(feedback(2)["score"], 100);
}

#[test]
fn the_table_starts_with_the_lowest_score_and_opens_each_report() {
    let repo = Repo::new(&[
        (
            "good/README.md",
            "Test with `pytest`. Lint with `ruff check`.\n",
        ),
        ("good/a.py", ""),
        ("good/test_a.py", "def test_a():\n    assert a() == 1\n"),
        ("poor/a.py", ""),
    ]);
    let out = repo.run("good poor").out;
    assert!(
        out.find("poor") < out.find("good")
            && out.contains("Create ")
            && out.contains("context/missing (2/2)"),
        "{out}"
    );
    let page = repo.run("good poor --format html").out;
    assert!(
        page.contains(r##"<a href="#report-2">good</a>"##) && page.contains(r#"id="report-2""#)
    );
}

#[test]
fn several_paths_pass_only_if_each_is_read_and_passes() {
    let repo = Repo::ready(&[]);
    repo.write("../poor/a.py", "");
    for (paths, status) in [
        (". .", 0),
        (". ../poor", 1),
        (". ../absent", 2),
        ("../poor ../absent", 2),
    ] {
        assert_eq!(repo.run(paths).status, status, "{paths}");
        assert_eq!(repo.json(paths)["passed"], status == 0, "{paths}");
    }
}

#[test]
fn a_rule_is_among_the_commonest_only_if_two_reports_share_it() {
    let repo = Repo::ready(&[]);
    repo.write("../poor/a.py", "");
    for format in ["text", "markdown"] {
        let out = |paths: &str| repo.run(&format!("{paths} --format {format}")).out;
        assert_says(&out(". ../poor"), &["Create "], &["Commonest"]);
        assert_says(&out(". ../poor ../poor"), &["context/missing (2/3)"], &[]);
    }
}

#[test]
fn a_member_is_words_only_when_most_of_its_tests_cannot_fail_and_not_at_half() {
    let tests = "it('adds', () => { add(1) })\nit('sums', () => { expect(sum(1)).toBe(2) })\n";
    let report = Repo::plain(&[
        ("package.json", r#"{"workspaces": ["*"]}"#),
        (
            ".github/workflows/ci.yml",
            "on: push\njobs:\n  a:\n    steps:\n      - run: npx vitest\n",
        ),
        ("half/package.json", "{}"),
        ("half/a.test.js", tests),
    ])
    .json("--packages --area feedback");
    let areas = report["repositories"][1]["report"]["areas"].as_array();
    let states = Vec::from_iter(areas.unwrap().iter().map(|area| &area["state"]));
    assert_eq!(states, ["in-place"]);
}

#[test]
fn a_member_shares_the_roots_states_and_losses() {
    let repo = Repo::loans(&[
        ("package.json", r#"{"workspaces": ["tests", "web"]}"#),
        ("tests/package.json", "{}"),
        ("web/package.json", "{}"),
    ]);
    repo.write("AGENTS.md", repo.read("AGENTS.md") + "\n" + DEAD_LINK);
    let report = repo.json("--packages");
    let context = |at: usize| &report["repositories"][at]["report"]["areas"][1];
    assert!(context(0)["score"].as_u64() < Some(100));
    assert_eq!([context(1), context(2)], [context(0); 2]);
}

#[test]
fn the_table_counts_errors_alone_and_keeps_a_name_that_just_fits() {
    let repo = Repo::loans(&[
        ("loans/AGENTS.md", DEAD_LINK),
        (".github/pull_request_template.md", ""),
    ]);
    let out = repo.run("../shop ../shop/../shop").out;
    let rows = Vec::from_iter(out.lines().skip(1).take(2));
    assert!(rows[1].starts_with("../shop/../shop "), "{out}");
    assert!(rows.iter().all(|row| row.ends_with(" 1")), "{out}");
}

#[test]
fn a_long_path_in_the_table_gives_way_to_its_last_folder() {
    let repo = Repo::plain(&[]);
    // With every column shown, a name has 20 of the 80.
    for (path, shown) in [
        ("lending/branches/fee", "lending/branches/fee "),
        ("lending/branches/fees", "fees "),
    ] {
        repo.write(&format!("{path}/a.py"), "");
        let out = repo.run(&format!("{path} {path}")).out;
        assert!(out.lines().nth(1).unwrap().starts_with(shown), "{out}");
    }
}

#[test]
fn a_page_is_titled_by_its_report_only_if_it_has_one() {
    let repo = Repo::plain(&[("web/a.py", "")]);
    for (paths, title) in [("web", "repo-audit: web"), ("web .", "repo-audit")] {
        let page = repo.run(&format!("{paths} --format html")).out;
        assert_says(&page, &[&format!("<title>{title}</title>")], &[]);
    }
}

#[test]
fn a_folder_of_a_repository_is_named_from_its_root() {
    let repo = Repo::new(&[("web/a.py", "")]);
    assert_says(&repo.run("web").out, &["repo-audit shop/web score"], &[]);
    assert_says(&repo.run(".").out, &["repo-audit shop score"], &[]);
}

#[test]
fn a_finding_about_the_whole_suite_costs_a_member_its_whole_weight() {
    let tests: String = (1..=12)
        .map(|n| format!("def test_day_{n}():\n    assert fee({n}) == {n}0\n"))
        .collect();
    let report = Repo::loans(&[
        ("package.json", r#"{"workspaces": ["tests"]}"#),
        ("tests/package.json", "{}"),
        ("tests/test_fees.py", &tests),
    ])
    .json("--packages");
    let [root, member] = [0, 1].map(|at| &report["repositories"][at]["report"]);
    assert_eq!(findings(root, "feedback/no-negative-tests").len(), 1);
    assert_eq!(member["areas"][3]["score"], root["areas"][3]["score"]);
}

#[test]
fn a_finding_costs_only_the_innermost_member_round_it() {
    let report = Repo::loans(&[
        ("package.json", r#"{"workspaces": ["web", "web/admin"]}"#),
        ("web/package.json", "{}"),
        ("web/admin/package.json", "{}"),
        ("web/admin/AGENTS.md", DEAD_LINK),
    ])
    .json("--packages");
    let outcome = |at: usize| {
        let member = &report["repositories"][at]["report"];
        (
            findings(member, "context/stale-path").len(),
            member["areas"][1]["score"] == 100,
        )
    };
    assert_eq!([1, 2].map(outcome), [(0, true), (1, false)]);
}

#[test]
fn each_score_stands_under_its_own_area() {
    let out = Repo::loans(&[("tasks/grace.md", "")]).run(". .").out;
    assert_says(&out, &["errors . 83 0 100 100 100 100 100 0"], &[]);
}

#[test]
fn a_folder_is_no_member_without_a_manifest_or_an_include() {
    for files in [
        [
            ("package.json", r#"{"workspaces": ["docs"]}"#),
            ("docs/guide.md", "# Guide\n"),
        ],
        [
            ("settings.gradle", "rootProject.name = 'till'\n"),
            ("till/build.gradle", ""),
        ],
    ] {
        let run = Repo::plain(&files).run("--packages");
        assert_eq!(run.status, 2);
        assert_says(&run.err, &["declares no workspace"], &[]);
    }
}
