//! Event streams that `make conformance` recorded from the real CLIs, played back by a stand-in.

use serde_json::{Value, json};

use crate::support::{Project, SOLVE, each, fixture};

fn played_back(program: &str, stream: &str) -> (Project, Value) {
    let project = Project::new(&[(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(sh test.sh)"]}}"#,
    )]);
    let record = play(&project, program, stream);
    (project, record)
}

fn play(project: &Project, program: &str, stream: &str) -> Value {
    let beside = project.path("..").display().to_string();
    let stand_in = format!(
        "[ \"$1\" = --version ] && echo 1.2.3 && exit\necho \"$@\" > '{beside}/arguments'\n{SOLVE}\ncat '{beside}/stream'"
    );
    project.write("../stream", stream);
    record_with(project, program, &stand_in)
}

/// The record of a run in which `script` stands in for `program`.
fn record_with(project: &Project, program: &str, script: &str) -> Value {
    project.write(
        &format!("../bin/{program}"),
        &format!("#!/bin/sh\n{script}\n"),
    );
    project.drill(&[
        "run",
        "task.md",
        "--agent",
        program,
        "--output",
        "../record",
    ]);
    project.json("../record")
}

#[test]
fn each_tools_stream_gives_its_commands_refusals_message_and_tokens() {
    for program in ["claude", "codex", "gemini", "opencode"] {
        let (project, record) = played_back(program, &fixture(&format!("{program}.jsonl")));
        let task = &record["tasks"][0];
        let used = json!([{"command": "sh test.sh", "job": "test", "documented": true, "from_sheet": true}]);
        assert_eq!(
            (&task["commands"], &task["refused"]),
            (&used, &json!(["git push origin main"])),
            "{program}"
        );
        assert_eq!(
            (&task["input_tokens"], &task["output_tokens"]),
            (&json!(400), &json!(40)),
            "{program}"
        );
        assert_eq!(
            (&task["description_passed"], &record["agent"]["version"]),
            (&json!(true), &json!("1.2.3"))
        );
        let arguments = project.read("../arguments");
        assert!(
            ["danger", "bypass", "yolo"]
                .iter()
                .all(|word| !arguments.contains(word)),
            "{arguments}"
        );
    }
}

#[test]
fn claude_code_gets_its_caps_and_the_allow_list() {
    let arguments = played_back("claude", "").0.read("../arguments");
    for expected in [
        "acceptEdits",
        "--max-turns=100",
        "--max-budget-usd=5",
        "Bash(sh test.sh)",
    ] {
        assert!(arguments.contains(expected), "{arguments}");
    }
}

#[test]
fn unknown_events_and_a_cut_off_stream_keep_what_was_seen() {
    let stream = fixture("claude.jsonl");
    let cut = stream.trim_end().rfind('\n').unwrap() + 30;
    let noise = "not json\n[1]\n{\"type\": \"novel\"}\n{\"type\": \"result\", \"usage\": 7, \"permission_denials\": 7}\n";
    let (_, record) = played_back("claude", &format!("{noise}{}", &stream[..cut]));
    let task = &record["tasks"][0];
    assert_eq!(each(&task["commands"], "command"), ["sh test.sh"]);
    assert_eq!(
        (&task["accepted"], &task["turns"], &task["cost_usd"]),
        (&json!(true), &json!(4), &json!(null))
    );
}

#[test]
fn a_guessed_command_is_not_a_documented_one() {
    let (_, record) = played_back(
        "codex",
        &fixture("codex.jsonl").replace("sh test.sh", "npm test"),
    );
    let used =
        json!([{"command": "npm test", "job": "test", "documented": false, "from_sheet": false}]);
    assert_eq!(record["tasks"][0]["commands"], used);
}

#[test]
fn a_documented_command_may_take_more_arguments_unless_they_choose_what_runs() {
    for (documented, ran, is_same) in [
        ("make", "make", true),
        ("make", "make lint", false),
        ("make test", "make test ONLY=greeting", true),
        ("make test", "make", false),
        ("pytest", "pytest -k greeting", true),
        ("cd generated && pytest", "cd generated && ls", false),
    ] {
        let project = Project::new(&[
            (
                "AGENTS.md",
                &format!("# Greeter\n\n```sh\n{documented}\n```\n"),
            ),
            ("Makefile", "test:\n\tpytest\nlint:\n\truff check\n"),
        ]);
        let record = play(
            &project,
            "codex",
            &fixture("codex.jsonl").replace("sh test.sh", ran),
        );
        assert_eq!(
            record["tasks"][0]["commands"][0]["documented"], is_same,
            "{documented}: {ran}"
        );
    }
}

#[test]
fn only_a_tool_that_has_caps_is_recorded_with_them() {
    for (program, caps) in [
        ("claude", json!([100, 5.0])),
        ("codex", json!([null, null])),
    ] {
        let agent = &played_back(program, "").1["agent"];
        assert_eq!(json!([agent["max_turns"], agent["max_cost_usd"]]), caps);
    }
}

#[test]
fn a_tool_that_fails_is_recorded_with_its_own_error_and_no_version() {
    let script = r#"echo '{"type": "result", "is_error": true, "result": "Not logged in"}'; echo Bye >&2; exit 1"#;
    let record = record_with(&Project::new(&[]), "claude", script);
    assert_eq!(
        (
            &record["tasks"][0]["agent_error"],
            &record["agent"]["version"]
        ),
        (&json!("Not logged in"), &json!(null))
    );
}

#[test]
fn the_schema_that_a_tool_adds_to_its_settings_is_not_the_agents_change() {
    let files = ["opencode.json", "opencode.txt"];
    let project = Project::new(&files.map(|file| (file, r#"{"share": "disabled"}"#)));
    for (share, changed) in [("disabled", &files[1..]), ("auto", &files)] {
        let script = format!(
            r#"[ "$1" = --version ] || echo '{{"$schema": "https://opencode.ai/config.json", "share": "{share}"}}' | tee opencode.json opencode.txt"#
        );
        let record = record_with(&project, "opencode", &script);
        assert_eq!(record["tasks"][0]["changed_files"], json!(changed));
    }
}

#[test]
fn a_very_long_event_is_read_whole() {
    let event = json!({"type": "result", "detail": "x".repeat(100_000), "result": "Done."});
    let (_, record) = played_back("claude", &format!("{event}\n"));
    assert_eq!(record["tasks"][0]["final_message"], "Done.");
}
