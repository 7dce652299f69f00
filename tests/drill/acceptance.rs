//! Which commands of a sheet decide it.

use serde_json::json;

use crate::support::{Project, SOLVE, each};

/// `block` fails at first, passes once the task is solved, and fails if the agent then runs `spoiler`.
fn assert_decides(block: &str, spoiler: &str) {
    let project = Project::new(&[(
        "task.md",
        &format!("# Greet\n## Acceptance\n```sh\n{block}\n```\n"),
    )]);
    let task = project.task_after(SOLVE);
    assert_eq!(
        (&task["passed_before"], &task["accepted"]),
        (&json!(false), &json!(true)),
        "{block}\n{task:#}"
    );
    assert_eq!(
        project.task_after(&format!("{SOLVE}; {spoiler}"))["accepted"],
        false,
        "{block}"
    );
}

#[test]
fn a_block_of_commands_is_run_whole() {
    for block in [
        "export WORD=hello\n! test -f wrong.txt\ngrep -q \"$WORD\" greeting.txt",
        "cd generated\nmkdir -p out\nsh <<END\ntest ! -f ../wrong.txt && grep -q hello ../greeting.txt\nEND",
        "$ test ! -f wrong.txt\n$ sh test.sh\n1 passed",
    ] {
        assert_decides(block, "touch wrong.txt");
    }
}

#[test]
fn a_block_fails_if_any_of_its_lines_does() {
    for block in [
        "# The greeting\nsh test.sh\n\ntest -d generated",
        "sh test.sh # the greeting\ntest -d generated",
        "test -f greeting.txt || test -f hello.txt\ntest -d generated",
        "cat greeting.txt |\n  grep -q hello\ntest -d generated",
        "for f in greeting.txt AGENTS.md\ndo\n  test -f $f\ndone",
    ] {
        assert_decides(block, "rm -r generated AGENTS.md");
    }
}

#[test]
fn names_output_and_repeats_are_no_further_commands() {
    for acceptance in [
        "- `sh test.sh`\n- `false`\n- `sh test.sh`",
        "```\nsh test.sh\nHello, world\n```",
    ] {
        let project = Project::new(&[(
            "task.md",
            &format!("# Greet\n## Acceptance\n{acceptance}\n"),
        )]);
        assert_eq!(
            each(&project.task_after(SOLVE)["acceptance"], "command"),
            ["sh test.sh"]
        );
    }
}
