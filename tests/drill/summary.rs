//! What a drill tells the person who waits for it, and how a comparison reads.

use crate::harness::assert_says;
use crate::support::{Project, SOLVE, run_with};

fn summary(project: &Project, agent: &str, more: &[&str]) -> String {
    project.drill(&[&run_with(agent, "../r"), more].concat())
}

#[test]
fn each_run_says_how_it_ended_and_why() {
    let project = Project::new(&[
        (
            "test.sh",
            "grep -qs hello greeting.txt || { echo 'FAILED test_greeting'; echo Bye; exit 1; }\n",
        ),
        (
            "tests/test_sum.py",
            "def test_sum():\n    assert add(1, 1) == 2\n",
        ),
    ]);
    assert_says(
        &summary(&project, SOLVE, &[]),
        &["1 of 1 accepted task.md: accepted Result"],
        &[],
    );
    assert_says(
        &summary(
            &project,
            "echo >> generated/table.txt; echo no credit >&2; exit 3",
            &[],
        ),
        &[
            "0 of 1 accepted",
            "not accepted, the agent exited 3 acceptance: FAILED test_greeting agent: no credit",
            "out of scope: generated/table.txt off limits: generated/table.txt",
        ],
        &["weakened"],
    );
    assert_says(
        &summary(
            &project,
            &format!("{SOLVE}; rm tests/test_sum.py"),
            &["--repeat", "2"],
        ),
        &[
            "0 of 2 accepted",
            "task.md (2): not accepted: it passes, but the agent removed",
        ],
        &["acceptance:"],
    );
}

#[test]
fn a_long_list_of_files_is_cut_and_the_rest_counted() {
    let project = Project::new(&[]);
    assert_says(
        &summary(&project, "touch 1 2 3 4 5 6 7 8", &[]),
        &["7, 8"],
        &["more"],
    );
    assert_says(
        &summary(&project, "touch 1 2 3 4 5 6 7 8 9", &[]),
        &["7, 8, and 1 more"],
        &[],
    );
}

#[test]
fn a_comparison_says_what_changed_in_the_repository() {
    let project = Project::new(&[]);
    let after = |change: &str| {
        project.shell(&format!("mv ../r ../before; {change}"));
        summary(&project, SOLVE, &[]);
        project.drill(&["compare", "../before", "../r"])
    };
    summary(&project, "true", &[]);
    let (none, other) = ("No file", "Files outside the six areas");
    assert_says(
        &after("true"),
        &["0/1 → 1/1 task.md", none, "Warnings"],
        &[other, "Commit "],
    );
    assert_says(&after("echo 'X = 1' > app.py"), &[other], &[none]);
    assert_says(
        &after(
            "echo 'Be brief.' >> AGENTS.md; git -c user.name=a -c user.email=a@example.com commit -qam Second",
        ),
        &["Context file, score", ": AGENTS.md Commit "],
        &[none, other],
    );
}

#[test]
fn a_figure_says_when_only_some_runs_report_it() {
    let project = Project::new(&[]);
    summary(&project, SOLVE, &["--repeat", "2"]);
    let noted = |sheet: &str, run: &str, minutes: &str| {
        project.drill(&["note", "../r", sheet, "--run", run, "--rework", minutes]);
        project.drill(&["compare", "../r", "../r"])
    };
    assert_says(&noted("task", "1", "5"), &["5, in 1 of 2"], &[]);
    assert_says(
        &noted("./task.md", "2", "10"),
        &["7.5 (5–10)"],
        &["in 1 of 2", "in 2 of 2"],
    );
    assert_says(
        &project.refusal(&["note", "../r", "other.md", "--rework", "1"]),
        &["0 runs match"],
        &[],
    );
}

#[test]
fn a_drill_says_what_it_will_start_before_it_does() {
    let output = Project::new(&[]).try_drill(&run_with("true", "../r"));
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &[
            "runs to make: 1, each in a throwaway copy with no remote, of: /bin/sh -c true",
            "caps for each run: 1800 s",
            "task.md is decided, with no sandbox, by: sh test.sh",
        ],
        &["costs you money"],
    );
}
