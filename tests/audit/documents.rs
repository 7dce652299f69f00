use crate::harness::{Repo, expect, findings};

fn rules(repo: &Repo, args: &str, text: &str) -> Vec<String> {
    let report = repo.json_with(args, text);
    findings(&report, "")
        .iter()
        .filter(|found| found["severity"] != "note")
        .map(|found| found["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_sheet_may_use_headings_labels_or_prose() {
    let repo = Repo::ready(&[]);
    let sheets = [
        "## Goal\nThe first late day is free.\n## Scope\n`loans/`\n## Out of scope\nReminders.\n## Done when\n```\nmake test\n```\n",
        "**Goal**\n\nThe first late day is free.\n\n**Scope:** the fee module\n\n**Non-goals:** reminders\n\n**Acceptance:** `make test`\n",
        "Make the first late day free for every reader. Only change loans/fees.py. Do not touch reminders. It is done when `make test` passes.\n",
        "目标：逾期第一天免费。\n范围：只改 loans/fees.py。\n不做：提醒。\n验收：执行 make test。\n",
    ];
    for sheet in sheets {
        assert_eq!(rules(&repo, "task -", sheet), [""; 0], "{sheet}");
    }
}

#[test]
fn a_heading_over_a_placeholder_is_an_absent_part() {
    let (repo, sheet) = (
        Repo::ready(&[]),
        "## Goal\nThe first late day is free.\n## Scope\nTBD\n## Non-goals\n待定\n## Acceptance\n`echo done`\n",
    );
    assert_eq!(
        rules(&repo, "task -", sheet),
        [
            "task/no-non-goals",
            "task/no-scope",
            "task/acceptance-not-runnable"
        ]
    );
    assert_eq!(repo.run_with("task -", sheet).status, 1);
}

#[test]
fn a_blank_sheet_has_the_real_command_and_does_not_pass() {
    let repo = Repo::ready(&[]);
    for lang in ["en", "zh"] {
        let blank = repo.run(&format!("task --new --lang {lang}")).out;
        assert!(blank.contains("`make test`"));
        assert_eq!(
            rules(&repo, "task -", &blank),
            ["task/no-goal", "task/no-non-goals", "task/no-scope"]
        );
    }
}

#[test]
fn a_file_of_tasks_gets_one_finding_a_rule() {
    let tasks = "# Work\n\n## 1. Add renewals\n\nReaders renew online.\nAcceptance: `pytest`\n\n## 2. Add holds\n\nReaders reserve a book.\n\n## 3. Add fines\n\nReaders pay online.\n";
    let report = Repo::plain(&[("TASKS.md", tasks)]).json(".");
    assert_eq!(
        findings(&report, "task/no-acceptance")
            .iter()
            .map(|found| &found["message"])
            .collect::<Vec<_>>(),
        ["2 of 3 tasks give no acceptance command"]
    );
}

#[test]
fn spec_tools_are_sources_and_a_frameworks_prompts_are_not() {
    let sheet = "## Requirements\n\nReaders renew their loans online.\n";
    for file in [
        "specs/001-renew/spec.md",
        "openspec/changes/renew/proposal.md",
        ".kiro/specs/renew/requirements.md",
        "backlog/tasks/task-1.md",
    ] {
        expect(false, "task/missing", &[], file, &[sheet]);
    }
    expect(
        false,
        "task/missing",
        &[],
        ".taskmaster/tasks/tasks.json",
        &[r#"{"master": {"tasks": [{"title": "Renew", "description": "Readers renew online."}]}}"#],
    );
    expect(
        true,
        "task/missing",
        &[],
        ".some-method/tasks/document.md",
        &[sheet],
    );
}

#[test]
fn templates_on_every_host() {
    for file in [
        "docs/pull_request_template.md",
        ".gitlab/merge_request_templates/a.md",
        ".gitea/PULL_REQUEST_TEMPLATE.md",
        ".gitee/PULL_REQUEST_TEMPLATE.zh-CN.md",
    ] {
        expect(
            false,
            "delivery/no-pr-template",
            &[],
            file,
            &["## 为什么改\n"],
        );
    }
}

#[test]
fn a_description_needs_output_and_not_ticks() {
    let repo = Repo::ready(&[]);
    let rest = "Readers paid for a day that the library was shut, so that day is now free.\n\nNot done: bank holidays. To undo it, revert the commit.\n\n";
    for proof in [
        "```\n$ make test\nRan 4 tests\nOK\n```",
        "`make test`: 4 passed.",
        "执行 make test，4 个测试通过。",
        "```sh\nmake test\n```\n\n```\nOK\n```",
    ] {
        assert_eq!(
            rules(&repo, "pr -", &format!("{rest}{proof}")),
            [""; 0],
            "{proof}"
        );
    }
    for claim in [
        "Tests pass.",
        "- [x] I ran `make test`",
        "```\nmake test\n```",
    ] {
        assert_eq!(
            rules(&repo, "pr -", &format!("{rest}{claim}")),
            ["delivery/no-verification"],
            "{claim}"
        );
    }
    assert!(
        rules(
            &repo,
            "pr -",
            &format!("{rest}```\n$ make e2e\n9 passed\n```")
        )
        .contains(&"delivery/untrue-report".to_owned())
    );
    assert_eq!(repo.run("pr .github/pull_request_template.md").status, 1);
}

#[test]
fn bots_and_a_shallow_clone_show_no_habit() {
    let repo = Repo::ready(&[]);
    repo.sh("for n in 1 2 3 4 5 6 7 8 9; do echo $n > n.txt; git add .; git commit -qm update --author 'helper[bot] <bot@example.invalid>'; done");
    assert!(!repo.fires("delivery/empty-messages"));
    repo.sh("git clone -q --depth 1 \"file://$PWD\" ../shallow");
    assert_eq!(repo.json("../shallow")["skipped"][0]["path"], ".git");
}

#[test]
fn a_title_names_the_work_and_gives_no_part_of_it() {
    let sheet = "# Widen the scope of late fees\n\nReaders pay for magazines too.\n";
    assert!(rules(&Repo::ready(&[]), "task -", sheet).contains(&"task/no-scope".to_owned()));
}

#[test]
fn tasks_are_told_apart_by_a_heading_in_any_letter_case() {
    let sheet = "## Task one: renew loans online\n\nAcceptance: `make test`\n\n## TASK two: hold books online\n\nReaders reserve.\n";
    let report = Repo::ready(&[]).json_with("task -", sheet);
    assert_eq!(
        findings(&report, "task/no-acceptance")[0]["message"],
        "1 of 2 tasks give no acceptance command"
    );
}

#[test]
fn an_acceptance_command_that_does_more_than_print_can_fail() {
    let fires = |command: &str| {
        let sheet = format!("Goal: the rates are exported.\nAcceptance: `{command}`\n");
        rules(&Repo::ready(&[]), "task -", &sheet)
            .contains(&"task/acceptance-not-runnable".to_owned())
    };
    assert!(fires("echo rates.csv") && !fires("cp rates.csv copy.csv"));
}

#[test]
fn only_a_repository_has_a_score() {
    let everything =
        r#"disable = ["task", "context", "entry", "feedback", "boundary", "delivery"]"#;
    let repo = Repo::plain(&[("repo-audit.toml", everything)]);
    assert_eq!(repo.json(".")["score"], 0);
    assert!(
        repo.json_with("task -", "Renew loans.")
            .get("score")
            .is_none()
    );
}
