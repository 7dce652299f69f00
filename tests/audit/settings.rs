//! Which settings and ignore comments are read, and what each of them silences.

use crate::harness::{Repo, assert_says, findings};

const RULE: &str = "context/stale-path";
const DEAD_LINK: &str = "See [the guide](gone.md).\n";

#[test]
fn a_glob_without_a_slash_matches_at_any_depth_and_one_with_a_slash_from_the_top() {
    let [top, deep] = ["web/old/AGENTS.md:1", "apps/web/old/AGENTS.md:1"];
    let repo = Repo::plain(&[
        ("web/old/AGENTS.md", DEAD_LINK),
        ("apps/web/old/AGENTS.md", DEAD_LINK),
    ]);
    for (glob, left) in [
        ("old", &[][..]),
        ("old/", &[]),
        ("web/old", &[deep]),
        ("/web", &[deep]),
        ("apps/*/old", &[top]),
        ("apps/*.md", &[deep, top]),
    ] {
        repo.write("repo-audit.toml", format!("exclude = ['{glob}']\n"));
        assert_eq!(repo.places(RULE), left, "{glob}");
    }
}

#[test]
fn an_override_leaves_other_rules_on_in_its_paths() {
    let settings = "[[override]]\npaths = ['web/']\nignore = ['context/filler']\n";
    let repo = Repo::plain(&[("web/AGENTS.md", DEAD_LINK), ("repo-audit.toml", settings)]);
    assert_eq!(repo.places(RULE), ["web/AGENTS.md:1"]);
}

#[test]
fn a_name_like_no_known_one_gets_the_choices_or_where_to_find_them() {
    for (settings, said) in [
        ("ignore = ['everything']", "`repo-audit explain` lists them"),
        ("disable = ['everything']", "expected one of task, context,"),
    ] {
        let run = Repo::plain(&[("repo-audit.toml", settings)]).run(".");
        assert_eq!(run.status, 2);
        assert_says(&run.err, &["repo-audit.toml:1:", said], &[]);
    }
}

#[test]
fn an_ignore_comment_that_silences_nothing_says_why() {
    for (comment, why) in [
        ("repo-audit-ignore: lands next week", Some("names no rule")),
        (
            "repo-audit-ignore-next-line context/stale-path: lands next week",
            Some("names no rule"),
        ),
        ("repo-audit-ignore context/stale-path", Some("no reason")),
        ("A note for those who edit this page", None),
    ] {
        let page = format!("<!-- {comment} -->\n{DEAD_LINK}");
        let report = Repo::plain(&[("AGENTS.md", &page)]).json("--area context");
        assert_eq!(findings(&report, RULE).len(), 1, "{comment}");
        let skipped = report["skipped"].to_string();
        match why {
            Some(why) => assert_says(&skipped, &["ignore comment at line 1", why], &[]),
            None => assert_says(&skipped, &[], &["ignore comment"]),
        }
    }
}

#[test]
fn an_ignore_comment_reaches_over_blank_lines_and_other_ignore_comments_only() {
    let comment = "<!-- repo-audit-ignore context/stale-path: lands next week -->\n";
    for (between, is_silenced) in [
        ("\n\n", true),
        ("<!-- repo-audit-ignore context/filler: a motto -->\n", true),
        ("Fees are whole pence.\n", false),
    ] {
        let page = format!("{comment}{between}{DEAD_LINK}");
        let repo = Repo::plain(&[("AGENTS.md", &page)]);
        let report = repo.json("--area context");
        assert_eq!(findings(&report, RULE).is_empty(), is_silenced, "{between}");
        assert_says(&report["skipped"].to_string(), &[], &["ignore comment"]);
    }
}

#[test]
fn a_change_may_mend_a_misspelt_ignore_comment() {
    let page = |rule: &str, more: &str| {
        format!("<!-- repo-audit-ignore {rule}: lands next week -->\n{DEAD_LINK}{more}")
    };
    let repo = Repo::new(&[("AGENTS.md", &page("context/stale-pth", ""))]);
    repo.write("AGENTS.md", page(RULE, "\nSee [the rates](rates.md).\n"));
    assert_eq!(findings(&repo.json("--since HEAD"), RULE).len(), 1);
}

#[test]
fn settings_on_disk_count_though_git_ignores_them_but_not_for_a_commit() {
    let repo = Repo::ready(&[(".gitignore", "repo-audit.toml\n")]);
    repo.write("repo-audit.toml", format!("ignore = ['{RULE}']\n"));
    repo.write("loans/AGENTS.md", DEAD_LINK);
    repo.git(&["add", "-A"]);
    assert_eq!([".", "--staged"].map(|args| repo.run(args).status), [0, 1]);
}

#[test]
fn a_commit_is_held_to_the_settings_that_are_staged() {
    let repo = Repo::ready(&[("repo-audit.toml", "version = 1\n")]);
    repo.write("loans/AGENTS.md", DEAD_LINK);
    repo.git(&["add", "-A"]);
    repo.write("repo-audit.toml", format!("ignore = ['{RULE}']\n"));
    assert_eq!(repo.run("--staged").status, 1);
}

#[test]
fn named_settings_have_an_earlier_version_too() {
    let repo = Repo::ready(&[("ci/audit.toml", "version = 1\n")]);
    repo.write("loans/AGENTS.md", DEAD_LINK);
    repo.write("ci/audit.toml", format!("ignore = ['{RULE}']\n"));
    let status = |policy: &str| {
        let args = format!("--since HEAD --config ci/audit.toml --policy {policy}");
        repo.run(&args).status
    };
    assert_eq!(["change", "base"].map(status), [0, 1]);
}

#[test]
fn a_new_ignore_names_only_the_findings_that_it_hides() {
    let repo = Repo::ready(&[]);
    repo.write("loans/AGENTS.md", DEAD_LINK);
    repo.write("tests/test_more.py", "def test_more():\n    fee(1)\n");
    let said = |settings: &str, options: &str| {
        repo.write("repo-audit.toml", settings);
        let report = repo.json(&format!("--since HEAD {options}"));
        let messages = findings(&report, "boundary/gate-loosened").into_iter();
        let hidden = messages.map(|found| {
            let message = found["message"].as_str().unwrap();
            message.split_once("which hides ").unwrap_or_default().1
        });
        let mut hidden = Vec::from_iter(hidden.map(str::to_owned));
        hidden.sort();
        hidden
    };
    let path = "1 new finding(s): error context/stale-path loans/AGENTS.md:1";
    let test = "1 new finding(s): warning feedback/no-assertion tests/test_more.py:1";
    let both = "ignore = ['context/stale-path', 'feedback/no-assertion', 'task/missing']\n";
    assert_eq!(said(both, ""), ["", path, test]);
    assert_eq!(said(both, "--policy base"), ["", "", ""]);
    assert_eq!(said("disable = ['context']\n", ""), [path]);
    assert_eq!(said("exclude = ['loans/AGENTS.md']\n", ""), [path]);
}

#[test]
fn a_baseline_entry_is_called_fixed_only_by_an_audit_that_could_have_found_it() {
    let repo = Repo::ready(&[
        ("tests/AGENTS.md", DEAD_LINK),
        ("loans/AGENTS.md", DEAD_LINK),
    ]);
    repo.run("baseline");
    let fixed = |args: &str| repo.json(args)["hidden"]["fixed_baseline_entries"].to_string();
    repo.write("tests/AGENTS.md", "One file for each module.\n");
    assert_eq!(fixed("."), r#"["context/stale-path tests/AGENTS.md"]"#);
    assert_eq!(fixed("--area entry"), "[]");
    assert_eq!(fixed("loans"), "[]");
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Drop a dead link"]);
    repo.git(&["clone", "-q", "--no-local", "--depth=1", ".", "../shallow"]);
    assert_eq!(fixed("../shallow"), "[]");
}

#[test]
fn the_score_must_reach_the_minimum_and_need_not_pass_it() {
    let repo = Repo::ready(&[(".github/pull_request_template.md", "")]);
    let status = |least: u8| repo.run(&format!("--min-score {least}")).status;
    assert_eq!([83, 84].map(status), [0, 1]);
}

#[test]
fn one_area_is_audited_alone() {
    let repo = Repo::ready(&[("loans/AGENTS.md", DEAD_LINK)]);
    let filled = |area: &str| {
        let report = repo.json(&format!("--area {area}"));
        ["areas", "findings", "context_cost", "actions"]
            .map(|key| report[key].as_array().unwrap().len().min(2))
    };
    assert_eq!(filled("entry"), [1, 0, 0, 0]);
    assert_eq!(filled("boundary"), [1, 0, 0, 2]);
    assert!(matches!(filled("context"), [1, 1, 1 | 2, 0]));
}
