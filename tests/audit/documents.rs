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
