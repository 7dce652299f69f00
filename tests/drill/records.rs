use serde_json::{Value, json};

use crate::support::{Project, SOLVE, each, fixture};

fn compared(project: &Project, before: &str, after: &str) -> Value {
    serde_json::from_str(&project.drill(&["compare", before, after, "--format", "json"])).unwrap()
}

fn metric<'a>(comparison: &'a Value, id: &str) -> &'a Value {
    comparison["metrics"]
        .as_array()
        .unwrap()
        .iter()
        .find(|metric| metric["id"] == id)
        .unwrap()
}

#[test]
fn a_version_1_record_still_opens_and_takes_a_note() {
    let project = Project::new(&[]);
    project.write(
        "../old",
        &fixture("record-v1.json").replacen("\"sheet\":", "\"later\": 1, \"sheet\":", 1),
    );
    project.drill(&["note", "../old", "--missed-faults", "3"]);
    let comparison = compared(&project, "../old", "../old");
    for (id, value) in [
        ("completion_rate", 1.0),
        ("command_use", 1.0),
        ("tokens", 440.0),
        ("interventions", 1.0),
        ("missed_faults", 3.0),
    ] {
        assert_eq!(metric(&comparison, id)["before"]["value"], value, "{id}");
    }
    assert_eq!(project.json("../old")["tasks"][0]["later"], 1);
}

#[test]
fn other_files_and_newer_records_are_refused() {
    let project = Project::new(&[]);
    project.write("../newer", r#"{"schema_version": 2, "tasks": []}"#);
    project.write("../audit", r#"{"schema_version": 1, "findings": []}"#);
    assert!(
        project
            .refusal(&["compare", "../newer", "../newer"])
            .contains("newer repo-audit")
    );
    assert!(
        project
            .refusal(&["note", "../audit", "--rework", "1"])
            .contains("not a drill record")
    );
}

#[test]
fn notes_name_one_run_and_survive_a_second_drill() {
    let project = Project::new(&[]);
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        SOLVE,
        "--repeat",
        "2",
        "--output",
        "../r",
    ]);
    assert!(
        project
            .refusal(&["note", "../r", "task.md", "--rework", "5"])
            .contains("task.md --run 2")
    );
    project.drill(&[
        "note",
        "../r",
        "task.md",
        "--run",
        "2",
        "--rework",
        "5",
        "--comment",
        "one",
    ]);
    project.drill(&[
        "note",
        "../r",
        "--run",
        "2",
        "--interventions",
        "1",
        "--comment",
        "two",
    ]);
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        SOLVE,
        "--output",
        "../r",
    ]);
    let notes = json!({"interventions": 1, "missed_faults": null, "rework_minutes": 5, "comments": ["one", "two"]});
    assert_eq!(project.json("../r.1")["tasks"][1]["notes"], notes);
    assert!(
        project
            .refusal(&["compare", "../r.1", "../r", "--output", "../r"])
            .contains("would overwrite")
    );
}

#[test]
fn a_comparison_names_the_fix_and_what_spoils_it() {
    let project = Project::new(&[]);
    let agent = format!("grep -q hello AGENTS.md && {SOLVE}");
    let run = |agent: &str, repeats: &str, output: &str| {
        project.drill(&[
            "run",
            "task.md",
            "--agent-command",
            agent,
            "--repeat",
            repeats,
            "--output",
            output,
        ])
    };
    run(&agent, "2", "../before");
    project.shell("echo 'The greeting is hello.' >> AGENTS.md");
    run(&agent, "2", "../after");
    let clean = compared(&project, "../before", "../after");
    assert_eq!(
        (each(&clean["changed_areas"], "area"), &clean["warnings"]),
        (vec!["context"], &json!([]))
    );
    assert_eq!(
        metric(&clean, "completion_rate")["after"],
        json!({"value": 1.0, "runs": 2, "spread": [1.0, 1.0]})
    );
    assert_eq!(metric(&clean, "interventions")["after"], json!(null));
    assert_eq!(
        each(
            &compared(&project, "../after", "../after")["warnings"],
            "id"
        ),
        ["within-spread"]
    );
    let markdown = project.drill(&[
        "compare",
        "../before",
        "../after",
        "--format",
        "markdown",
        "--lang",
        "zh",
    ]);
    assert!(
        markdown.contains("| 完成率 | 0% (0%–0%) | 100% (100%–100%) |"),
        "{markdown}"
    );

    project.shell("echo 'Be brief.' >> task.md; echo '* @owner' > CODEOWNERS");
    run("echo Not logged in >&2; exit 1", "1", "../muddled");
    let warnings = &compared(&project, "../before", "../muddled")["warnings"];
    assert_eq!(
        each(warnings, "id"),
        [
            "tasks-differ",
            "agent-differs",
            "several-areas",
            "agent-stopped",
            "no-repeats"
        ]
    );
}

#[test]
fn notes_added_at_once_are_all_kept() {
    let project = Project::new(&[]);
    project.write("../old", &fixture("record-v1.json"));
    let comments = ["north", "south", "east", "west"];
    std::thread::scope(|scope| {
        for comment in comments {
            let project = &project;
            scope.spawn(move || project.drill(&["note", "../old", "--comment", comment]));
        }
    });
    let kept = project.json("../old")["tasks"][0]["notes"].to_string();
    assert!(
        comments.iter().all(|comment| kept.contains(comment)),
        "{kept}"
    );
}

#[test]
fn an_empty_file_may_take_the_record() {
    let project = Project::new(&[]);
    project.write("../record", "");
    assert_eq!(project.task_after(SOLVE)["accepted"], true);
    assert!(!project.path("../record.1").exists());
}

#[test]
fn a_link_that_leads_elsewhere_changes_the_repository_and_an_earlier_record_does_not() {
    let project = Project::new(&[]);
    let state_after = |change: &str| {
        project.shell(change);
        project.task_after("true");
        project.json("../record")["repository"]["other_files"].clone()
    };
    let first = state_after("ln -s generated latest");
    assert_eq!(state_after("cp ../record earlier.json"), first);
    assert_ne!(state_after("rm latest; ln -s elsewhere latest"), first);
}
