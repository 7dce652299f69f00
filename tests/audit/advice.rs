//! Scores that agree with states, the order of fixes, and what `fix` takes for true.

use serde_json::Value;

use crate::harness::{Repo, area_score};

const WORKFLOW: &str = ".github/workflows/ci.yml";
const TEMPLATE: &str = ".github/ISSUE_TEMPLATE/task.md";
const SOURCE: (&str, &str) = ("shop/price.py", "def total(n):\n    return n\n");
const TEST: (&str, &str) = (
    "tests/test_price.py",
    "def test_total():\n    assert total(2) == 2\n",
);

fn area<'a>(report: &'a Value, id: &str) -> &'a Value {
    report["areas"]
        .as_array()
        .unwrap()
        .iter()
        .find(|area| area["id"] == id)
        .unwrap()
}

fn written(files: &[(&str, &str)], area: &str, file: &str) -> String {
    let repo = Repo::new(files);
    repo.run(&format!("fix --area {area} --write"));
    std::fs::read_to_string(repo.root.join(file)).unwrap_or_default()
}

#[test]
fn a_template_earns_full_marks_only_beside_a_sheet_that_uses_it() {
    let repo = Repo::new(&[SOURCE, TEST, ("Makefile", "test:\n\tpytest\n")]);
    repo.run("fix --area task --write");
    let report = repo.json(".");
    assert_eq!(
        (
            area_score(&report, "task"),
            &area(&report, "task")["judged"]
        ),
        (70, &"partly".into())
    );
    repo.write(
        "tasks/zero.md",
        "Goal: a total of nothing is 0.\n\nAcceptance: `make test`\n",
    );
    assert_eq!(area_score(&repo.json("."), "task"), 100);
}

#[test]
fn a_job_that_checks_nothing_out_earns_no_full_marks() {
    let score = |first_step: &str| {
        let text = format!(
            "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: {first_step}\n      - run: pytest\n"
        );
        area_score(
            &Repo::new(&[SOURCE, TEST, (WORKFLOW, &text)]).json("."),
            "feedback",
        )
    };
    assert_eq!(
        (
            score("actions/setup-python@v5"),
            score("actions/checkout@v4")
        ),
        (70, 100)
    );
}

#[cfg(unix)]
#[test]
fn an_absent_task_template_is_not_where_an_agent_gets_stuck() {
    let repo = Repo::ready(&[]);
    repo.sh("git rm -rq tasks; sed -i.old '/tasks\\//d' AGENTS.md; rm AGENTS.md.old");
    let report = repo.json(".");
    assert_eq!(
        (&report["fixes"][0]["area"], &report["stuck_at"]),
        (&"task".into(), &Value::Null)
    );
    assert!(repo.run(".").out.contains("Not in place yet: Task spec."));
    repo.write(WORKFLOW, "on: push\n");
    let report = repo.json("--symptom wrong-result");
    assert_eq!(
        (&report["fixes"][1]["area"], &report["stuck_at"]),
        (&"feedback".into(), &"correct".into())
    );
}

#[test]
fn nothing_is_promised_with_an_area_switched_off() {
    assert!(Repo::ready(&[]).run(".").out.contains("An agent could"));
    let repo = Repo::ready(&[("repo-audit.toml", "disable = [\"boundary\"]\n")]);
    assert!(
        repo.run(".")
            .out
            .contains("Not judged in full: Operation boundary.")
    );
    assert_eq!(area(&repo.json("."), "boundary")["judged"], "not");
}

#[test]
fn a_report_names_its_commit() {
    let repo = Repo::new(&[SOURCE]);
    assert!(
        repo.json(".")["commit"]
            .as_str()
            .unwrap()
            .starts_with(&repo.short_id("HEAD"))
    );
    assert!(Repo::plain(&[SOURCE]).json(".")["commit"].is_null());
}

#[test]
fn many_like_warnings_are_one_item() {
    let out = |count: usize, args: &str| {
        let test = |n| {
            (
                format!("tests/test_{n}.py"),
                format!("@skip\ndef test_{n}():\n    assert total({n}) == 1\n"),
            )
        };
        let tests: Vec<(String, String)> = (0..count).map(test).collect();
        let mut files = vec![SOURCE];
        files.extend(
            tests
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_str())),
        );
        Repo::new(&files).run(args).out
    };
    for args in ["--all", "--format markdown", "--format html"] {
        assert!(out(9, args).contains("and 8 more like it"), "{args}");
        assert!(!out(3, args).contains("more like it"), "{args}");
    }
}

#[test]
fn forms_for_bug_reports_and_pages_of_a_manual_are_no_tasks() {
    let form = "## Goal\n\n## Scope\n";
    let is_missing = |file: &str, text: &str| Repo::new(&[(file, text)]).fires("task/missing");
    assert!(is_missing(".github/ISSUE_TEMPLATE/1-bug.md", form));
    assert!(!is_missing(TEMPLATE, form));
    let page = "The scheduler wakes every minute and starts what is due.\n";
    assert!(is_missing(
        "docs/tasks/cron.md",
        &format!("---\ntitle: Cron\n---\n\n{page}")
    ));
    assert!(!is_missing("docs/tasks/cron.md", page));
}

#[test]
fn a_blank_owner_reviews_nothing_and_a_link_check_checks_no_evidence() {
    let template = (
        ".github/pull_request_template.md",
        "## Why\n\n## How it was tested\n",
    );
    let lacks_review =
        |owners: &str| Repo::new(&[template, ("CODEOWNERS", owners)]).fires("delivery/no-review");
    assert!(
        lacks_review("* @<owner>\n")
            && lacks_review("* @your-org/core\n")
            && !lacks_review("* @acme/core\n")
    );
    let is_unenforced = |wanted: &str| {
        let text = format!(
            "on: pull_request\njobs:\n  a:\n    steps:\n      - env:\n          B: ${{{{ github.event.pull_request.body }}}}\n        run: echo \"$B\" | grep -q '{wanted}'\n"
        );
        Repo::new(&[template, (WORKFLOW, &text)]).fires("delivery/unenforced")
    };
    assert!(is_unenforced("Fixes") && !is_unenforced("How it was tested"));
}

#[test]
fn a_check_whose_program_nothing_installs_enforces_nothing() {
    let repo = Repo::ready(&[]);
    assert!(!repo.fires("delivery/unenforced"));
    repo.write(WORKFLOW, repo.read(WORKFLOW).replace("repo_audit", "other"));
    assert!(repo.fires("delivery/unenforced"));
}

#[test]
fn only_commands_that_are_meant_for_the_job_are_written() {
    let context = |files: &[(&str, &str)]| written(files, "context", "AGENTS.md");
    let scripts = (
        "package.json",
        r#"{"scripts": {"watch": "tsc -w", "lint": "eslint ."}}"#,
    );
    assert!(
        context(&[
            scripts,
            ("a.ts", ""),
            ("README.md", "Run `npm run watch`.\n")
        ])
        .contains("lint: `npm run lint`")
    );
    let ruff = ("pyproject.toml", "[tool.ruff] # replaces black\n");
    let python = context(&[SOURCE, ruff]);
    assert!(
        python.contains("`ruff format .`") && !python.contains("source code"),
        "{python}"
    );
    assert!(!context(&[("src/a.c", ""), ruff]).contains("ruff"));
    let install = |dev: &str| {
        context(&[
            SOURCE,
            ("requirements.txt", "flask\n"),
            ("requirements-dev.txt", dev),
        ])
    };
    assert!(
        install("mypy\n").contains("`pip install -r requirements.txt -r requirements-dev.txt`")
    );
    assert!(install("-r requirements.txt\n").contains("`pip install -r requirements-dev.txt`"));
    let ci = (
        WORKFLOW,
        "on: push\njobs:\n  a:\n    steps:\n      - run: cargo test --workspace\n",
    );
    assert!(
        context(&[("Cargo.toml", "[workspace]\n"), ("src/lib.rs", ""), ci])
            .contains("`cargo test --workspace`")
    );
}

#[test]
fn what_the_docs_tell_users_is_not_the_set_up() {
    let manifest = (
        "pyproject.toml",
        "[project]\nname = \"shop\"\n[project.optional-dependencies]\ntest = [\"pytest\"]\n",
    );
    let readme = ("README.md", "```sh\npip install shop\nmkdocs serve\n```\n");
    let text = written(&[SOURCE, manifest, readme], "context", "AGENTS.md");
    assert!(
        text.contains("install: `pip install -e '.[test]'`") && !text.contains("mkdocs"),
        "{text}"
    );
}

#[test]
fn a_target_that_installs_the_product_is_not_the_set_up() {
    let is_written = |recipe: &str| {
        let makefile = format!("install:\n\t{recipe}\n");
        written(&[SOURCE, ("Makefile", &makefile)], "context", "AGENTS.md").contains("make install")
    };
    assert!(is_written("uv sync") && !is_written("./copy-to /usr/local/bin"));
}

#[test]
fn a_template_is_extended_in_place() {
    let text = written(&[(TEMPLATE, "## Goal\n\n## Scope\n")], "task", TEMPLATE);
    assert!(
        text.starts_with("## Goal\n\n## Scope\n\n## Non-goals") && text.contains("## Acceptance"),
        "{text}"
    );
}

#[test]
fn a_workflow_is_written_only_where_its_set_up_is_known() {
    let workflow =
        |files: &[(&str, &str)]| written(files, "feedback", ".github/workflows/test.yml");
    let text = workflow(&[SOURCE, TEST, ("requirements.txt", "pytest\n")]);
    assert!(
        text.contains("actions/checkout")
            && text.ends_with("-r requirements.txt pytest\n      - run: pytest\n"),
        "{text}"
    );
    assert_eq!(
        workflow(&[SOURCE, TEST, ("Makefile", "test:\n\tour-runner\n")]),
        ""
    );
}

#[test]
fn fix_says_when_git_ignores_what_it_would_write() {
    let said = Repo::new(&[SOURCE, (".gitignore", ".github/\n")])
        .run("fix --area task --write")
        .out;
    assert!(said.contains("git ignores it"), "{said}");
}

#[test]
fn a_misnamed_context_file_is_to_be_renamed_and_not_written_again() {
    let report = Repo::new(&[("claude.md", "Prices orders for a small shop.\n"), SOURCE]).json(".");
    let missing = &report["findings"][0];
    assert_eq!(missing["rule"], "context/missing");
    assert_eq!(missing["fix"], "Rename claude.md to `CLAUDE.md`.");
}

#[test]
fn the_commonest_rule_is_named_once_for_its_warnings_and_notes() {
    let test = |n: usize| {
        let body = if n < 6 {
            "assert total(1) == 1"
        } else {
            "total(1)"
        };
        (
            format!("tests/test_{n}.py"),
            format!("@skip\ndef test_{n}():\n    {body}\n"),
        )
    };
    let tests: Vec<(String, String)> = (0..12).map(test).collect();
    let mut files = vec![SOURCE];
    files.extend(
        tests
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str())),
    );
    let out = Repo::new(&files).run("--area feedback").out;
    assert!(
        out.contains("Commonest: feedback/disabled-test (12)."),
        "{out}"
    );
}

#[test]
fn an_area_is_partly_judged_only_if_its_own_rules_lacked_history() {
    let judged = |repo: &Repo| [1, 5].map(|at| repo.json(".")["areas"][at]["judged"].clone());
    let repo = Repo::loans(&[]);
    assert_eq!(judged(&repo), ["fully", "partly"]);
    let agents = repo.read("AGENTS.md") + "\nTax is in `loans/tax.py`.\n";
    repo.write("AGENTS.md", agents);
    assert_eq!(judged(&repo), ["partly", "partly"]);
    assert_eq!(judged(&repo.committed()), ["fully", "fully"]);
}
