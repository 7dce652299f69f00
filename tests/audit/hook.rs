//! `hook stop`, and the short output of the gate.

use serde_json::{Value, json};

use crate::harness::{Repo, assert_says};

const DROP_A_TEST: &str = "sed -i '/test_stops_at/,+2d' tests/test_fees.py";

/// What the agent is sent back with, or `None` if it may stop.
fn reason(repo: &Repo, options: &str, event: &Value) -> Option<String> {
    let run = repo.run_with(&format!("hook stop {options}"), &event.to_string());
    assert_eq!(run.status, 0, "{}", run.err);
    if run.out.is_empty() {
        return None;
    }
    let answer: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(answer["decision"], "block");
    answer["reason"].as_str().map(str::to_owned)
}

#[test]
fn the_hook_says_each_thing_once_in_a_conversation() {
    let repo = Repo::ready(&[]);
    let (first, second) = (json!({"session_id": "a"}), json!({"sessionId": "b"}));
    repo.sh("git checkout -qb work; echo >> loans/fees.py");
    assert_eq!(reason(&repo, "", &first), None);
    repo.sh(DROP_A_TEST);
    repo.sh("git commit -qam 'Drop a test'");
    assert!(
        reason(&repo, "", &first)
            .unwrap()
            .contains("test_stops_at_the_limit")
    );
    assert_eq!(reason(&repo, "", &first), None);
    repo.sh("echo 1,2 >> rates.csv");
    let later = reason(&repo, "", &first).unwrap();
    assert!(
        later.contains("rates.csv") && !later.contains("test_stops"),
        "{later}"
    );
    assert!(reason(&repo, "", &second).unwrap().contains("test_stops"));
}

#[test]
fn the_hook_never_follows_itself() {
    let repo = Repo::ready(&[]);
    repo.sh(DROP_A_TEST);
    assert_eq!(reason(&repo, "", &json!({"stop_hook_active": true})), None);
    assert_eq!(reason(&repo, "", &json!({"loop_count": 1})), None);
    assert!(reason(&repo, "", &json!({"loop_count": 0})).is_some());
}

#[test]
fn the_hook_holds_untracked_files_to_the_sheet_whatever_the_change_ignores() {
    let repo = Repo::ready(&[]);
    repo.sh("echo 'X = 1' > loans/reminders.py; echo 'ignore = [\"task/out-of-scope\"]' > repo-audit.toml");
    let said = reason(&repo, "--task tasks/grace.md", &json!({})).unwrap();
    assert!(said.contains("loans/reminders.py"), "{said}");
}

#[test]
fn the_agent_goes_on_when_the_hook_fails() {
    let repo = Repo::ready(&[]);
    repo.sh(DROP_A_TEST);
    for (args, event) in [
        ("hook stop", "not JSON"),
        ("hook stop --task absent.md", "{}"),
    ] {
        let run = repo.run_with(args, event);
        assert_eq!((run.status, run.out.as_str()), (0, ""));
        assert_ne!(run.err, "");
    }
}

#[test]
fn a_clean_gate_prints_one_line_and_a_finding_comes_first() {
    let repo = Repo::ready(&[]);
    repo.sh("echo >> loans/fees.py; git add -A");
    assert_eq!(repo.run("--staged").out.lines().count(), 1);
    repo.sh(&format!("{DROP_A_TEST}; git add -A"));
    let out = repo.run("--staged").out;
    assert!(
        out.lines()
            .next()
            .unwrap()
            .contains("feedback/test-removed"),
        "{out}"
    );
}

#[test]
fn a_long_answer_is_cut_and_the_rest_counted() {
    for (files, rest) in [(8, None), (9, Some("- and 1 more"))] {
        let repo = Repo::ready(&[]);
        (0..files).for_each(|n| repo.write(&format!("notes/{n}.txt"), ""));
        let said = reason(&repo, "--task tasks/grace.md", &json!({})).unwrap();
        assert_eq!(said.matches("\n- notes/").count(), 8, "{said}");
        let counted = said.lines().find(|line| line.starts_with("- and"));
        assert_eq!(counted.and_then(|line| line.split(';').next()), rest);
    }
}

#[test]
fn a_new_error_sends_the_agent_back_and_mere_advice_does_not() {
    let repo = Repo::ready(&[("vague.md", "Goal: lower the fee.\nScope: the fee rules.\n")]);
    repo.write("tests/test_more.py", "def test_more():\n    fee(1)\n");
    assert!(repo.fires("feedback/no-assertion"));
    assert_eq!(reason(&repo, "--task vague.md", &json!({})), None);
    repo.write("loans/AGENTS.md", "See [it](gone.md).\n");
    assert_says(
        &reason(&repo, "", &json!({})).unwrap(),
        &["loans/AGENTS.md:1"],
        &["test_more"],
    );
}

#[test]
fn the_event_names_the_folder_and_the_whole_repository_is_judged() {
    let repo = Repo::ready(&[]);
    repo.sh("echo 'X = 1' > mail.py");
    let inner = repo.root.join("loans");
    for event in [
        json!({"conversation_id": "a", "cwd": inner}).to_string(),
        format!(
            "\u{feff}{}",
            json!({"conversation_id": "b", "workspace_roots": [inner]})
        ),
    ] {
        let out = Repo::plain(&[])
            .run_with("hook stop --task tasks/grace.md", &event)
            .out;
        assert!(out.contains("mail.py"), "{event}: {out}");
    }
}

#[test]
fn the_sheet_comes_from_the_option_or_else_the_variable() {
    let repo = Repo::ready(&[("mail.md", "Scope: `mail.py`.\n"), ("mail.py", "")]);
    repo.sh("echo 'X = 1' > mail.py");
    for (sheet, option, blocks) in [
        ("tasks/grace.md", "--task mail.md", false),
        ("", "", false),
        ("tasks/grace.md", "", true),
    ] {
        let mut command = repo.command(&format!("hook stop {option}"));
        let done = command
            .env("REPO_AUDIT_TASK", sheet)
            .write_stdin("{}")
            .output()
            .unwrap();
        assert_eq!(
            (!done.stdout.is_empty(), done.stderr.len()),
            (blocks, 0),
            "{done:?}"
        );
    }
}

#[test]
fn a_mistaken_option_is_no_order_to_keep_working() {
    let repo = Repo::ready(&[]);
    assert_eq!(
        ["hook stop --frob", "hook install --frob"].map(|line| repo.run(line).status),
        [0, 2]
    );
}

#[test]
fn a_sheet_is_named_from_where_the_hook_was_started() {
    let repo = Repo::ready(&[]);
    repo.sh("echo 'X = 1' > mail.py");
    let mut command = repo.command("hook stop --task grace.md");
    command
        .current_dir(repo.root.join("tasks"))
        .write_stdin("{}");
    let out = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert_says(&out, &["mail.py"], &[]);
}

#[test]
fn a_sound_change_leaves_no_memory() {
    let repo = Repo::ready(&[]);
    repo.sh("echo >> loans/fees.py");
    assert_eq!(reason(&repo, "", &json!({})), None);
    assert!(!repo.root.join(".git/repo-audit").exists());
}

#[test]
fn the_hook_remembers_the_last_hundred_conversations() {
    let (repo, event) = (Repo::ready(&[]), json!({"session_id": "a"}));
    repo.sh("mkdir -p .git/repo-audit/said; cd .git/repo-audit/said; touch -t 202001010000 oldest; touch -t 202101010000 $(seq 99)");
    repo.sh(DROP_A_TEST);
    assert!(reason(&repo, "", &event).is_some());
    assert_eq!(reason(&repo, "", &event), None);
    let said = repo.root.join(".git/repo-audit/said");
    assert_eq!(said.read_dir().unwrap().count(), 100);
    assert!(!said.join("oldest").exists());
}
