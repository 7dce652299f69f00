use crate::harness::{Repo, findings};

#[test]
fn nested_files_alone_are_a_warning_and_earn_nothing() {
    let report = Repo::plain(&[(
        "web/AGENTS.md",
        "Draws the readers' pages in the browser.\n",
    )])
    .json(".");
    assert_eq!(
        (
            &findings(&report, "context/missing")[0]["severity"],
            &report["areas"][1]["score"]
        ),
        (&"warning".into(), &0.into())
    );
}

#[test]
fn the_cut_off_is_reported_where_it_falls() {
    let repo = Repo::plain(&[("AGENTS.md", &format!("{}\n", "x".repeat(1023)).repeat(40))]);
    assert_eq!(repo.places("context/too-long"), ["AGENTS.md:33"]);
}

#[test]
fn the_newest_move_wins_in_a_long_history() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Fees are in `src/fees.py`.\n"),
        ("src/fees.py", "old = 1\n"),
    ]);
    repo.sh("git mv src/fees.py src/first.py; git commit -qm Move
        for n in $(seq 350); do git commit -q --allow-empty -m Wait; done");
    let message = || repo.json(".")["findings"][0]["message"].clone();
    let moved = |to: &str, commit: &str| {
        format!(
            "`src/fees.py` was moved to `{to}` in {}",
            repo.short_id(commit)
        )
    };
    assert_eq!(message(), moved("src/first.py", "HEAD~350"));
    repo.sh("echo 'new = 2' > src/fees.py; git add .; git commit -qm Add; git mv src/fees.py src/last.py; git commit -qm Move");
    assert_eq!(message(), moved("src/last.py", "HEAD"));
}

/// Only history can tell that this path was ever a file.
fn with_a_removed_script() -> Repo {
    let repo = Repo::new(&[
        ("AGENTS.md", "Start it with `launch.cmd`.\n"),
        ("launch.cmd", "python app.py\n"),
    ]);
    repo.sh("git rm -q launch.cmd; git commit -qm 'Drop the launcher'");
    repo
}

#[test]
fn a_shallow_clone_says_what_it_cannot_check_and_calls_nothing_fixed() {
    let repo = with_a_removed_script();
    assert_eq!(repo.run(".").status, 1);
    repo.run("baseline");
    repo.sh("git add .; git commit -qm Accept; git clone -q --depth 1 \"file://$PWD\" ../shallow");
    let report = repo.json("../shallow");
    assert!(
        report["skipped"]
            .to_string()
            .contains("this clone is shallow")
    );
    assert_eq!(
        report["hidden"]["fixed_baseline_entries"],
        serde_json::json!([])
    );
    assert!(!repo.json(".")["skipped"].to_string().contains("shallow"));
}

#[test]
fn the_base_of_a_change_is_proof_in_a_shallow_clone() {
    let repo = with_a_removed_script();
    repo.sh("git clone -q --depth 2 \"file://$PWD\" ../shallow");
    let report = repo.json("../shallow --since HEAD~1");
    let found = findings(&report, "context/stale-path")[0];
    assert_eq!(
        (&found["confidence"], &found["signals"][0]),
        (&"proven".into(), &"resolved-at-base".into())
    );
}

#[test]
fn a_released_baseline_accepts_every_mention_and_a_new_one_counts_them() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Tax lives in `src/tax.py`.\n"),
        ("src/fees.py", ""),
    ]);
    repo.run("baseline");
    repo.write(
        "AGENTS.md",
        "Rates come from `src/tax.py`.\n\nTax lives in `src/tax.py`.\n",
    );
    assert!(repo.fires("context/stale-path"));
    let written = repo.read(".repo-audit-baseline.json");
    repo.write(
        ".repo-audit-baseline.json",
        written.replace("\"counts_mentions\": true,", ""),
    );
    assert!(!repo.fires("context/stale-path"));
}

#[test]
fn an_excerpt_shows_the_name_however_far_along_its_line() {
    for filler in ["Fees are worked out per day, ", "费用按天计算，"] {
        let line = format!("{} and tax lives in `src/tax.py`.\n", filler.repeat(40));
        let repo = Repo::plain(&[("AGENTS.md", &line), ("src/fees.py", "")]);
        let report = repo.json(".");
        assert!(
            findings(&report, "context/stale-path")[0]["excerpt"]
                .as_str()
                .unwrap()
                .contains("src/tax.py")
        );
        let text = repo.run(".").out;
        assert!(
            text.lines()
                .any(|line| line.starts_with("  | …") && line.contains("src/tax.py")),
            "{text}"
        );
    }
}

#[test]
fn why_shows_silent_names_too() {
    let repo = with_a_removed_script();
    repo.write(".gitignore", "out/\n");
    repo.write(
        "AGENTS.md",
        "Start it with `launch.cmd`.\n\nThe wheel is `out/shop.whl`; see `AGENTS.md`.\n",
    );
    let all = repo.run("why AGENTS.md").out;
    for said in [
        &repo.short_id("HEAD"),
        "error (proven)",
        "ignored: git ignores it",
        "resolves",
    ] {
        assert!(all.contains(said), "{said}: {all}");
    }
    let names = &repo.json("why AGENTS.md:3")["names"];
    assert_eq!(
        (&names[0]["signals"][0], &names[1]["resolves"]),
        (&"ignored".into(), &true.into())
    );
    assert_eq!(names.as_array().unwrap().len(), 2);
    assert_eq!(repo.run("why absent.md").status, 2);
}

#[test]
fn a_folder_called_why_is_still_audited() {
    let repo = Repo::plain(&[
        ("why/app.py", "print(1)\n"),
        ("AGENTS.md", "See `why/app.py`.\n"),
    ]);
    assert!(repo.json("why")["score"].is_number());
    assert_eq!(repo.json("why AGENTS.md")["names"][0]["resolves"], true);
}

#[test]
fn a_path_may_start_with_the_name_of_the_repository() {
    let page = "See `shop/docs/fees.md`.\n\nSee `shop/docs/tax.md`.\n";
    let repo = Repo::plain(&[
        ("shop/AGENTS.md", page),
        ("shop/docs/fees.md", ""),
        ("shop/src/shop/docs/index.md", ""),
    ]);
    let report = repo.json("shop");
    let dead = findings(&report, "context/stale-path");
    assert_eq!(Vec::from_iter(dead.iter().map(|one| &one["line"])), [3]);
}

#[test]
fn the_advice_for_a_link_is_relative_to_its_page() {
    let repo = Repo::new(&[
        ("docs/AGENTS.md", "See [the fees](../fees.md).\n"),
        ("fees.md", "# Fees\n"),
    ]);
    repo.sh("git mv fees.md docs/charges.md; git commit -qm Move");
    let report = repo.json(".");
    let fix = findings(&report, "context/stale-path")[0]["fix"].to_string();
    assert!(fix.contains("with `charges.md`"), "{fix}");
}

#[test]
fn a_namesake_is_offered_only_if_it_may_be_meant() {
    let offers = |name: &str| {
        let page = format!("See `{name}`.\n");
        let repo = Repo::plain(&[
            ("AGENTS.md", &page),
            ("src/main/till/index.ts", ""),
            ("src/main/till/fees.ts", ""),
        ]);
        let report = repo.json(".");
        let message = findings(&report, "context/stale-path")[0]["message"].to_string();
        message.contains("there is")
    };
    assert!(offers("src/old/till/fees.ts"));
    assert!(!offers("src/test/till/fees.ts"));
    assert!(!offers("src/old/till/index.ts"));
}

#[test]
fn the_summary_does_not_deny_a_dead_link_on_another_page() {
    let repo = Repo::plain(&[
        ("AGENTS.md", "Fees are in `src/fees.py`.\n"),
        ("README.md", "See [the rates](docs/rates.md).\n"),
        ("src/fees.py", ""),
    ]);
    let area = repo.json(".")["areas"][1].to_string();
    assert!(area.contains("dead references on other pages"), "{area}");
}
