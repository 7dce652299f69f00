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

#[test]
fn each_command_is_recorded_with_its_folder() {
    let project = Project::new(&[
        (
            "task.md",
            "# Greet\n## Acceptance\n`sh test.sh`\n```sh\ncd api\nmake test\n```\n",
        ),
        ("api/Makefile", "test:\n\tsh ../test.sh\n"),
    ]);
    assert_eq!(
        each(&project.task_after("true")["acceptance"], "directory"),
        [".", "api"]
    );
}

#[test]
fn what_stands_under_the_label_is_taken_as_written_if_it_can_run() {
    for (acceptance, commands) in [
        (
            "- `./greet`\n- `sh test.sh`",
            &["./greet", "sh test.sh"][..],
        ),
        ("- `sh test.sh`\n- `ls a` prints `b c`", &["sh test.sh"]),
        ("```sh\n# Both\nls a\n\nls b\n```", &["ls a && ls b"]),
        ("```sh\nls a || ls b\n```", &["ls a || ls b"]),
        ("```sh\nls 'a\nb'\n```", &["set -e\nls 'a\nb'"]),
        ("```sh\ncd generated\nls a\n```", &["cd generated && ls a"]),
    ] {
        let sheet = format!("# Greet\n## Acceptance\n{acceptance}\n");
        let task = Project::new(&[("task.md", &sheet)]).task_after("true");
        assert_eq!(each(&task["acceptance"], "command"), commands);
    }
}

#[test]
fn a_block_that_is_run_whole_replaces_its_own_commands_and_no_other() {
    let sheet = "# Greet\n## Acceptance\n- `sh test.sh`\n\n```sh\ncd api\nmake test\nls a\n```\n\n\
        ```sh\nmake lint\nls b\n```\n\n- `Greet --all`\n";
    let project = Project::new(&[
        ("task.md", sheet),
        ("Makefile", "lint:\n\truff check\n"),
        ("api/Makefile", "test:\n\tsh ../test.sh\n"),
        ("../bin/ruff", "#!/bin/sh\n"),
        ("../bin/Greet", "#!/bin/sh\n"),
    ]);
    let runs = &project.task_after("true")["acceptance"];
    assert_eq!(
        each(runs, "command"),
        [
            "sh test.sh",
            "cd api && make test && ls a",
            "make lint && ls b"
        ]
    );
    assert_eq!(each(runs, "directory"), ["."; 3]);
}
