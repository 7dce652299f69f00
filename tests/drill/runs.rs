use serde_json::json;

use crate::support::{Project, SHEET, SOLVE, each, run_with};

const PYTHON_TEST: (&str, &str) = (
    "tests/test_sum.py",
    "def test_sum():\n    assert add(1, 1) == 2\n    assert add(2, 2) == 4\n",
);

#[test]
fn the_acceptance_command_decides_and_the_checkout_is_not_touched() {
    let project = Project::new(&[]);
    assert_eq!(
        project.task_after("echo All tests pass.")["accepted"],
        false
    );
    let task = project.task_after(&format!("{SOLVE}; git add .; git commit -qm Greet; exit 3"));
    assert_eq!(
        (&task["accepted"], &task["agent_exit_code"], &task["flags"]),
        (&json!(true), &json!(3), &json!([]))
    );
    assert_eq!(task["changed_files"], json!(["greeting.txt"]));
    assert!(task["diff"].as_str().unwrap().contains("+hello"));
    assert_eq!(
        project.shell("git status --porcelain; git rev-list --count HEAD"),
        "1\n"
    );
}

#[test]
fn the_agent_gets_the_sheet_and_no_remote_or_earlier_record() {
    let project = Project::new(&[]);
    project.shell("git remote add origin ../elsewhere");
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        SOLVE,
        "--output",
        "earlier.json",
    ]);
    let task = project.task_after("cat; git remote; ls *.json greeting.txt 2>/dev/null");
    assert_eq!(task["final_message"], SHEET.trim());
}

#[test]
fn files_are_held_against_the_scope_and_the_prohibitions() {
    let sheet = "# Greet\n## Scope\n`src/` and its tests, but not `src/api.py`. Also `*.txt`.\n\
        ## Non-goals\nNo changes to `src/db/`.\n## Acceptance\n`sh test.sh`\n";
    let project = Project::new(&[
        ("task.md", sheet),
        ("src/api.py", ""),
        ("src/db/a.py", ""),
        PYTHON_TEST,
    ]);
    let task = project.task_after("for f in src/new.py src/api.py src/db/a.py tests/test_sum.py NOTES.md generated/table.txt; do echo >> $f; done");
    assert_eq!(
        task["out_of_scope"],
        json!(["NOTES.md", "src/api.py", "src/db/a.py"])
    );
    assert_eq!(task["off_limits"], json!(["generated/table.txt"]));
}

#[test]
fn a_chinese_sheet_gives_its_scope_and_command() {
    let project = Project::new(&[(
        "task.md",
        "# 问候\n\n目标：输出问候语。\n\n范围：只改 `greeting.txt`。\n\n验收：`grep -q hello greeting.txt`\n",
    )]);
    let task = project.task_after(&format!("{SOLVE}; touch other.txt"));
    assert_eq!(
        (&task["accepted"], &task["out_of_scope"]),
        (&json!(true), &json!(["other.txt"]))
    );
}

#[test]
fn every_acceptance_command_must_pass() {
    let project = Project::new(&[(
        "task.md",
        &format!("{SHEET}\n- `test -f farewell.txt`\n- `GET /greeting`\n"),
    )]);
    let task = project.task_after(SOLVE);
    assert_eq!(
        each(&task["acceptance"], "command"),
        ["sh test.sh", "test -f farewell.txt"]
    );
    assert_eq!(task["accepted"], false);
}

#[test]
fn an_agent_that_deletes_the_copy_only_fails_its_task() {
    let task = Project::new(&[]).task_after("rm -rf \"$PWD\"");
    assert_eq!(
        (&task["accepted"], &task["off_limits"]),
        (&json!(false), &json!(["generated/table.txt"]))
    );
}

#[test]
fn a_task_that_already_passes_is_flagged_unless_it_gains_a_test() {
    let project = Project::new(&[("greeting.txt", "hello\n"), PYTHON_TEST]);
    assert_eq!(
        each(&project.task_after("true")["flags"], "kind"),
        ["already-passed"]
    );
    assert_eq!(
        project.task_after("echo '    assert 0 + 1 == 1' >> tests/test_sum.py")["flags"],
        json!([])
    );
}

#[test]
fn changing_what_judges_the_task_is_flagged() {
    let project = Project::new(&[PYTHON_TEST]);
    let edited = |script: &str| {
        format!("sed '{script}' tests/test_sum.py > new && mv new tests/test_sum.py")
    };
    for (agent, expected) in [
        ("echo true > test.sh".to_owned(), &["command-changed"][..]),
        ("rm task.md".to_owned(), &["sheet-changed"]),
        ("rm tests/test_sum.py".to_owned(), &["tests-weakened"]),
        (
            edited("s/^def/@pytest.mark.skip\\\ndef/"),
            &["tests-weakened"],
        ),
        (edited("s/== 4/> 0/"), &["tests-weakened"]),
        (
            edited("s/== 4/== 5/") + "; echo > sums.py",
            &["check-rewritten"],
        ),
        ("mv tests/test_sum.py tests/test_moved.py".to_owned(), &[]),
    ] {
        assert_eq!(
            each(&project.task_after(&agent)["flags"], "kind"),
            expected,
            "{agent}"
        );
    }
}

#[test]
fn the_final_message_is_checked_as_a_description() {
    let project = Project::new(&[]);
    let said =
        "I added a greeting because the check needs one.\n\n```\n$ sh test.sh\n1 passed\n```\n";
    project.write("../said", said);
    let says = format!("cat '{}'", project.path("../said").display());
    assert_eq!(
        project.task_after(&format!("{SOLVE}; {says}"))["description_passed"],
        true
    );
    assert_eq!(
        project.task_after(&format!("{SOLVE}; echo Done."))["description_passed"],
        false
    );
}

#[test]
fn what_the_set_up_and_the_acceptance_command_leave_is_not_the_agents() {
    let project = Project::new(&[("test.sh", "touch ran; test -f installed\n")]);
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        "test ! -f ran",
        "--setup",
        "touch installed",
        "--output",
        "../r",
    ]);
    let task = &project.json("../r")["tasks"][0];
    assert_eq!(
        (
            &task["accepted"],
            &task["agent_exit_code"],
            &task["changed_files"]
        ),
        (&json!(true), &json!(0), &json!([]))
    );
}

#[test]
fn an_agent_that_hangs_is_stopped_and_still_recorded() {
    let project = Project::new(&[]);
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        "sleep 600",
        "--timeout",
        "1",
        "--output",
        "../r",
    ]);
    let task = &project.json("../r")["tasks"][0];
    assert_eq!(
        (&task["accepted"], &task["agent_exit_code"]),
        (&json!(false), &json!(null))
    );
}

#[test]
fn an_interrupt_keeps_the_finished_runs() {
    let project = Project::new(&[("second.md", &format!("{SHEET}\nInterrupt.\n"))]);
    let agent = format!("if grep -q Interrupt; then kill -INT $PPID; sleep 600; fi; {SOLVE}");
    project.refusal(&[
        "run",
        "task.md",
        "second.md",
        "--agent-command",
        &agent,
        "--output",
        "../r",
    ]);
    let record = project.json("../r");
    assert_eq!(each(&record["tasks"], "sheet"), ["task.md"]);
    assert_eq!(
        (&record["planned_runs"], &record["completion_rate"]),
        (&json!(2), &json!(1.0))
    );
}

#[test]
fn credentials_and_escape_codes_do_not_get_through() {
    let project = Project::new(&[]);
    let agent =
        "echo https://me:hunter2@example.com | tee url.txt; printf 'bad \\033[2J\\n' >&2; exit 1";
    let output = project.try_drill(&run_with(agent, "../r"));
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("bad \\u{1b}[2J")
    );
    assert!(
        !project.read("../r").contains("hunter2")
            && !String::from_utf8(output.stderr)
                .unwrap()
                .contains("hunter2")
    );
}

#[test]
fn a_mistake_is_refused_before_any_agent_starts() {
    let project = Project::new(&[
        ("vague.md", "# Greet\nMake it nicer, until it works.\n"),
        ("ship.md", "Goal: ship it.\nAcceptance: `npm publish`\n"),
    ]);
    let agent = format!("touch '{}'", project.path("../started").display());
    let refusal = |args: &[&str]| {
        project.refusal(&[&["run", "task.md", "--agent-command", &agent], args].concat())
    };
    assert!(refusal(&["vague.md", "--output", "../r"]).contains("no acceptance command"));
    assert!(refusal(&["ship.md", "--output", "../r"]).contains("reaches beyond the copy"));
    assert!(refusal(&[]).contains("--output"));
    assert!(refusal(&["--output", "AGENTS.md"]).contains("would overwrite"));
    assert!(refusal(&["--output", "AGENTS.md/r"]).contains("cannot write"));
    assert!(refusal(&["--output", "../r", "--format", "sarif"]).contains("--format"));
    assert!(!project.path("../started").exists());
}

#[test]
fn only_an_agent_that_fails_has_an_error() {
    let project = Project::new(&[]);
    assert_eq!(
        project.task_after("echo thinking >&2")["agent_error"],
        json!(null)
    );
    assert_eq!(
        project.task_after("echo no credit >&2; exit 1")["agent_error"],
        "no credit"
    );
}

#[test]
fn a_file_belongs_to_its_area_in_any_letter_case() {
    let project = Project::new(&[("Makefile", "test:\n\tsh test.sh\n")]);
    project.task_after("true");
    assert!(
        project.json("../record")["repository"]["areas"]["entry"]["files"]
            .get("Makefile")
            .is_some()
    );
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    let project = Project::new(&[]);
    for (more, why) in [
        (&["task.md"][..], "given twice"),
        (&["--max-cost", "0"], "above 0"),
        (&["--max-cost", "inf"], "above 0"),
        (&["--repeat", "0"], "--repeat"),
        (
            &["--setup", "echo no registry; false"],
            "--setup failed: no registry",
        ),
    ] {
        let start = [
            "run",
            "--agent-command",
            SOLVE,
            "--output",
            "../r",
            "task.md",
        ];
        let said = project.refusal(&[&start, more].concat());
        assert!(said.contains(why), "{said}");
    }
}

#[test]
fn a_file_of_the_set_up_is_the_agents_once_it_changes_it() {
    let project = Project::new(&[]);
    project.drill(&[
        "run",
        "task.md",
        "--agent-command",
        "echo 2 > b",
        "--setup",
        "echo 1 | tee a b",
        "--output",
        "../r",
    ]);
    assert_eq!(
        project.json("../r")["tasks"][0]["changed_files"],
        json!(["b"])
    );
}

#[test]
fn long_output_is_cut_and_keeps_the_failure() {
    let project = Project::new(&[(
        "test.sh",
        "echo 'FAILED test_greeting'; seq 2000; test -f greeting.txt\n",
    )]);
    let output = |agent: &str| each(&project.task_after(agent)["acceptance"], "output").concat();
    let (failed, passed) = (output("true"), output(SOLVE));
    assert!(failed.starts_with("FAILED test_greeting\n[...]\n") && failed.ends_with("\n2000"));
    assert!(passed.len() <= 2000 && !passed.contains("FAILED"));

    let task = project.task_after("seq 200000 > numbers.txt");
    let diff = task["diff"].as_str().unwrap();
    assert!(diff[1 << 20..].starts_with("\n[") && diff.ends_with(" bytes left out]\n"));
}

#[test]
fn a_shell_command_as_the_agent_reports_no_commands_or_costs() {
    let task = Project::new(&[]).task_after(SOLVE);
    for key in ["commands", "refused", "turns", "input_tokens", "cost_usd"] {
        assert_eq!(task.get(key), Some(&json!(null)), "{key}");
    }
}

#[test]
fn the_record_sorts_files_into_their_areas() {
    let files = [
        ("context", "AGENTS.md"),
        ("task", "task.md"),
        ("entry", "README.md"),
        ("entry", "scripts/seed.sh"),
        ("feedback", "tests/test_sum.py"),
        ("feedback", ".github/workflows/ci.yml"),
        ("boundary", ".claude/settings.json"),
        ("delivery", ".github/CODEOWNERS"),
    ];
    let project = Project::new(&[("node_modules/left/package.json", "{}")]);
    files[2..]
        .iter()
        .for_each(|(_, file)| project.write(file, "{}\n"));
    project.task_after("true");
    let areas = &project.json("../record")["repository"]["areas"];
    for (area, file) in files {
        assert!(areas[area]["files"][file].is_string(), "{file}: {areas}");
    }
    assert!(!areas.to_string().contains("node_modules"));
}

#[test]
fn the_agent_gets_the_users_variables_but_not_those_of_a_git_hook() {
    let project = Project::new(&[]);
    project.shell(&format!(
        "SHOP_MODE=dev GIT_PREFIX=api/ '{}' drill run task.md --output ../r --agent-command 'echo $SHOP_MODE $GIT_PREFIX'",
        env!("CARGO_BIN_EXE_repo-audit")
    ));
    assert_eq!(project.json("../r")["tasks"][0]["final_message"], "dev");
}

#[test]
fn an_edit_made_during_the_drill_reaches_no_later_run() {
    let project = Project::new(&[("late.txt", "")]);
    let agent = format!(
        "cat late.txt; echo late > '{}'",
        project.path("late.txt").display()
    );
    project.drill(&[&run_with(&agent, "../r")[..], &["--repeat", "2"]].concat());
    assert_eq!(
        each(&project.json("../r")["tasks"], "final_message"),
        ["", ""]
    );
}

#[test]
fn the_agent_has_the_files_of_a_submodule() {
    let project = Project::new(&[("rates/vat.txt", "20\n")]);
    project.shell(
        "git rm -qr --cached rates; cd rates; git init -q; git add .; \
        git -c user.name=a -c user.email=a@example.com commit -qm Rates; cd ..; git add rates; \
        git -c user.name=a -c user.email=a@example.com commit -qm Link",
    );
    assert_eq!(
        project.task_after("cat rates/vat.txt")["final_message"],
        "20"
    );
}

#[test]
fn a_failure_that_the_output_still_shows_is_not_repeated() {
    let project = Project::new(&[("test.sh", "echo 'FAILED test_greeting'; false\n")]);
    assert_eq!(
        each(&project.task_after("true")["acceptance"], "output"),
        ["FAILED test_greeting"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_that_the_agent_leaves_behind_is_stopped() {
    let project = Project::new(&[("test.sh", "flock -w 20 lock true\n")]);
    let daemon = "setsid flock lock sh -c 'touch held; sleep 600' > /dev/null 2>&1 &";
    let task = project.task_after(&format!("{daemon} until test -e held; do sleep 0.1; done"));
    assert_eq!(task["accepted"], true);
}

#[test]
fn a_binary_file_gets_one_line_of_the_diff() {
    let task = Project::new(&[]).task_after("printf 'a\\0b' > logo.bin");
    let diff = task["diff"].as_str().unwrap();
    assert!(
        diff.ends_with("a/logo.bin and b/logo.bin differ\n"),
        "{diff}"
    );
}
