//! What `compare` shows of two stored reports.

use serde_json::{Value, json};

use crate::harness::{Repo, Run, assert_says};

fn report(findings: usize) -> Value {
    let finding = |n| {
        json!({"rule": "context/filler", "severity": "warning", "path": "AGENTS.md", "line": n,
            "message": "says nothing\nsecond line", "fingerprint": format!("f{n}")})
    };
    json!({"schema_version": 1, "tool_version": "0.1.0", "findings": (1..=findings).map(finding).collect::<Value>()})
}

fn compared(before: &Value, after: &Value, options: &str) -> Run {
    Repo::plain(&[
        ("a.json", &before.to_string()),
        ("b.json", &after.to_string()),
    ])
    .run(&format!("compare a.json b.json {options}"))
}

#[test]
fn a_long_list_is_cut_and_the_rest_counted() {
    for (count, options, listed, rest) in [
        (20, "", 20, None),
        (21, "", 20, Some("and 1 more")),
        (23, "--format markdown", 20, Some("and 3 more")),
        (23, "--all", 23, None),
    ] {
        let out = compared(&report(0), &report(count), options).out;
        assert_eq!(out.matches("says nothing").count(), listed, "{out}");
        assert_says(
            &out,
            &[&format!("Came: {count}"), "Went: 0"],
            &["second line"],
        );
        match rest {
            Some(rest) => assert_says(&out, &[rest], &[]),
            None => assert_says(&out, &[], &["more"]),
        }
    }
}

#[test]
fn scores_show_their_change_and_an_area_that_does_not_apply_has_none() {
    let scored = |commit: &str, total: u8, context: u8, task: &str| {
        let area = |id, state, score| json!({"id": id, "state": state, "score": score});
        json!({"schema_version": 1, "commit": commit, "score": total, "findings": [],
            "areas": [area("task", task, 0), area("context", "in-place", context), area("entry", "in-place", 90)]})
    };
    let before = scored("aaaaaaaaaa", 40, 80, "missing");
    let after = scored("bbbbbbbbbb", 55, 60, "not-applicable");
    assert_says(
        &compared(&before, &after, "").out,
        &[
            "before (aaaaaaa) after (bbbbbbb) Score 40 55 +15 Task spec 0 - Context file 80 60 -20 Execution entry 90 90 Quality",
        ],
        &[],
    );
    assert_says(
        &compared(&before, &after, "--format markdown").out,
        &["| Score | 40 | 55 | +15 |"],
        &[],
    );
    let json: Value =
        serde_json::from_str(&compared(&before, &after, "--format json").out).unwrap();
    assert_eq!(
        json["areas"][0],
        json!({"id": "task", "before": 0, "after": null})
    );
}

#[test]
fn reports_of_two_releases_come_with_a_caution() {
    let mut newer = report(0);
    newer["tool_version"] = json!("0.2.0");
    for options in ["", "--format markdown"] {
        assert_says(
            &compared(&report(0), &newer, options).out,
            &["different versions"],
            &[],
        );
        assert_says(
            &compared(&newer, &newer, options).out,
            &["Came: 0"],
            &["different versions"],
        );
    }
}

#[test]
fn a_later_schema_and_a_format_for_ci_are_refused() {
    let mut later = report(0);
    later["schema_version"] = json!(2);
    assert_eq!(compared(&report(0), &later, "").status, 2);
    assert_eq!(compared(&report(0), &report(0), "--format sarif").status, 2);
}

#[test]
fn a_report_that_a_shell_saved_as_utf_16_is_read() {
    let text = format!("\u{feff}{}", report(1));
    let repo = Repo::plain(&[("a.json", &report(0).to_string())]);
    repo.write(
        "b.json",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_says(
        &repo.run("compare a.json b.json").out,
        &["Came: 1 - warning context/filler AGENTS.md:1: says nothing"],
        &[],
    );
}
