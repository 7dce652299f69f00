//! Which commands of a sheet decide it.

use serde_json::json;

use crate::support::{Project, SOLVE, each};

#[test]
fn a_block_fails_if_any_of_its_lines_does() {
    for block in [
        "# The greeting\nsh test.sh\n\ntest -d generated",
        "sh test.sh # the greeting\ntest -d generated",
        "test -f greeting.txt || test -f hello.txt\ntest -d generated",
        "cat greeting.txt |\n  grep -q hello\ntest -d generated",
        "for f in greeting.txt AGENTS.md\ndo\n  test -f $f\ndone",
    ] {
        let project = Project::new(&[(
            "task.md",
            &format!("# Greet\n## Acceptance\n```sh\n{block}\n```\n"),
        )]);
        let task = project.task_after(SOLVE);
        assert_eq!(
            (&task["passed_before"], &task["accepted"]),
            (&json!(false), &json!(true)),
            "{block}"
        );
        assert_eq!(
            project.task_after(&format!("{SOLVE}; rm -r generated AGENTS.md"))["accepted"],
            false,
            "{block}"
        );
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
