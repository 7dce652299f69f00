//! What `drill compare` works out from two stored records.

use serde_json::{Value, json};

use crate::harness::{Repo, assert_says};

/// One run for each of `accepted`, as repeats of one sheet.
fn record(accepted: &[bool]) -> Value {
    let run = |(run, accepted): (u32, &bool)| json!({"sheet": "grace.md", "run": run, "accepted": accepted, "agent_exit_code": 0});
    json!({"schema_version": 1, "kind": "repo-audit-drill", "planned_runs": accepted.len(),
        "tasks": (1..).zip(accepted).map(run).collect::<Value>()})
}

fn compared(before: &Value, after: &Value) -> String {
    let run = Repo::plain(&[
        ("a.json", &before.to_string()),
        ("b.json", &after.to_string()),
    ])
    .run("drill compare a.json b.json");
    assert_eq!(run.status, 0, "{}", run.err);
    run.out
}

#[test]
fn a_second_changed_area_spoils_the_comparison() {
    let with = |context: &str, entry: &str| {
        let mut record = record(&[true]);
        record["repository"]["areas"] = json!({
            "context": {"score": 50, "files": {"AGENTS.md": context, "CLAUDE.md": "a"}},
            "entry": {"score": 50, "files": {"Makefile": entry}},
        });
        record
    };
    let (warning, before) = ("More than one area changed", with("a", "a"));
    assert_says(
        &compared(&before, &with("b", "a")),
        &["50: AGENTS.md"],
        &[warning, "CLAUDE.md", "Makefile", "The tasks differ"],
    );
    assert_says(&compared(&before, &with("b", "b")), &[warning], &[]);
}

#[test]
fn repeats_give_a_range_and_ranges_that_touch_overlap() {
    let [never, once, always] =
        [[false, false], [false, true], [true, true]].map(|runs| record(&runs));
    let (overlap, hint) = ("overlap", "a hint, not proof");
    assert_says(
        &compared(&never, &always),
        &["0% (0%–0%) 100% (100%–100%)"],
        &[overlap, hint, "Warnings"],
    );
    assert_says(&compared(&always, &never), &[], &[overlap]);
    assert_says(&compared(&once, &always), &["1/2 → 2/2", overlap], &[]);
    assert_says(&compared(&always, &once), &[overlap], &[]);
    assert_says(
        &compared(&record(&[true]), &always),
        &["rate 100% 100% (", hint],
        &[],
    );
}

#[test]
fn documented_commands_are_counted_among_those_that_were_a_choice() {
    let mut after = record(&[true]);
    after["tasks"][0]["commands"] = json!([
        {"command": "make test", "job": "test", "documented": true, "from_sheet": true},
        {"command": "ruff check", "job": "lint"},
        {"command": "pytest -k grace", "job": "test", "from_sheet": true},
        {"command": "ls"},
    ]);
    assert_says(
        &compared(&record(&[true]), &after),
        &["Documented commands – 50%"],
        &[],
    );
}

#[test]
fn each_sheet_has_its_own_count_and_only_another_commit_is_named() {
    let mut before = record(&[true, false]);
    before["tasks"][1]["sheet"] = json!("limit.md");
    before["repository"]["commit"] = json!("aaaaaaaaaaaa");
    let mut after = before.clone();
    after["tasks"][1]["accepted"] = json!(true);
    let out = compared(&before, &after);
    assert!(
        out.contains("\n  1/1 → 1/1  grace.md\n  0/1 → 1/1  limit.md\n"),
        "{out}"
    );
    assert_says(&out, &["No file"], &["Commit"]);
    after["repository"]["commit"] = json!("bbbbbbbbbbbb");
    assert_says(
        &compared(&before, &after),
        &["Commit aaaaaaaaaa → bbbbbbbbbb"],
        &[],
    );
}

#[test]
fn each_difference_of_the_agent_is_named_alone() {
    for (key, value, aspect) in [
        ("name", json!("codex"), "tool or command"),
        ("command", json!("./agent.sh"), "tool or command"),
        ("version", json!("2"), "version"),
        ("model", json!("large"), "model"),
        ("set_up", json!("make install"), "set-up"),
        ("max_turns", json!(9), "caps"),
    ] {
        let mut after = record(&[true]);
        after["agent"] = json!({key: value});
        let said = format!("The agent differs: {aspect}.");
        assert_says(&compared(&record(&[true]), &after), &[&said], &[]);
    }
}

#[test]
fn a_run_that_was_spoilt_gets_a_warning_or_no_credit() {
    let before = record(&[true]);
    for (key, value, said) in [
        ("agent_exit_code", Value::Null, "hit a cap or an error"),
        ("agent_error", json!("no credit"), "hit a cap or an error"),
        ("sheet_digest", json!("b"), "The tasks differ: grace.md."),
        ("lost_tests", json!(["test_limit"]), "1/1 → 0/1"),
    ] {
        let mut after = before.clone();
        after["tasks"][0][key] = value;
        assert_says(&compared(&before, &after), &[said], &["cut off"]);
    }
    let mut after = before.clone();
    after["planned_runs"] = json!(2);
    assert_says(&compared(&before, &after), &["cut off"], &["hit a cap"]);
}
