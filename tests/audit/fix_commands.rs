//! The commands that `fix` writes down, in a context file or in a workflow.

use crate::fix_edits::{PYTHON, WORKFLOW, fixed};
use crate::harness::{Files, Repo, assert_says};

#[test]
fn each_ecosystems_workflow_sets_up_what_its_tests_need() {
    let node = [
        ("package.json", r#"{"scripts": {"test": "vitest run"}}"#),
        ("package-lock.json", "{}"),
        (
            "a.test.js",
            "it('adds', () => { expect(add(1)).toBe(2) })\n",
        ),
    ];
    let cases: [(Files, &str); 4] = [
        (
            &[
                ("Cargo.toml", "[package]\nname = \"shop\"\n"),
                (
                    "src/lib.rs",
                    "#[test]\nfn adds() { assert_eq!(add(1), 2); }\n",
                ),
            ],
            "checkout@v4 - run: cargo test",
        ),
        (
            &[
                ("go.mod", "module shop\n"),
                (
                    "a_test.go",
                    "func TestAdd(t *testing.T) { assert.Equal(t, 2, add(1)) }\n",
                ),
            ],
            "go-version-file: go.mod - run: go test ./...",
        ),
        (&node, "- run: npm ci - run: npm "),
        (
            &[
                PYTHON[0],
                PYTHON[1],
                (
                    "pyproject.toml",
                    "[dependency-groups]\ndev = [\"pytest\"]\n",
                ),
                ("uv.lock", ""),
            ],
            "uv sync --all-extras - run: uv run pytest",
        ),
    ];
    for (files, steps) in cases {
        assert_says(&fixed(files, "feedback", WORKFLOW), &[steps], &[]);
    }
    assert_eq!(
        fixed(&[node[0], node[2]], "feedback", WORKFLOW),
        "",
        "`npm ci` needs a lock file"
    );
}

#[test]
fn no_workflow_is_written_where_it_would_be_wrong() {
    for obstacle in [
        ("compose.yaml", "services:\n  db:\n    image: postgres\n"),
        (".gitlab-ci.yml", "lint:\n  script: ruff check\n"),
        (
            ".circleci/config.yml",
            "jobs:\n  lint:\n    steps:\n      - run: ruff check\n",
        ),
        (
            ".github/workflows/ci.yml",
            "on: push\njobs:\n  a:\n    steps:\n      - run: pytest || true\n",
        ),
        (
            "repo-audit.toml",
            "[commands]\ntest = 'pytest && our-checker'\n",
        ),
    ] {
        assert_eq!(
            fixed(&[&PYTHON[..], &[obstacle]].concat(), "feedback", WORKFLOW),
            "",
            "{obstacle:?}"
        );
    }
    let ours = (WORKFLOW, "on: push\n");
    assert_eq!(
        fixed(&[&PYTHON[..], &[ours]].concat(), "feedback", WORKFLOW),
        ours.1
    );
}

/// The commands in a new AGENTS.md, beside `PYTHON`.
fn commands(files: Files) -> String {
    let repo = Repo::plain(&[&PYTHON[..], files].concat());
    repo.run("fix --write --area context");
    let text = repo.read("AGENTS.md");
    text.split_once("## Commands").unwrap().1.to_owned()
}

#[test]
fn a_line_of_ci_is_written_down_only_if_it_is_plain_sound_and_counts() {
    for (step, test) in [
        ("run: pytest -q", "pytest -q"),
        ("run: pytest -q $FLAGS", "pytest"),
        ("run: pytest -q && ./gone.sh", "pytest"),
        ("{run: pytest -q, continue-on-error: true}", "pytest"),
        ("{run: pytest -q, working-directory: tests}", "pytest"),
        ("run: python -m doctest shop/price.py", "pytest"),
    ] {
        let ci = format!("on: push\njobs:\n  a:\n    steps:\n      - {step}\n");
        let text = commands(&[(".github/workflows/ci.yml", &ci)]);
        assert!(text.contains(&format!("test: `{test}`")), "{step}: {text}");
    }
}

#[test]
fn a_test_command_comes_from_the_settings_then_a_target_then_ci() {
    let ci = (
        ".github/workflows/ci.yml",
        "on: push\njobs:\n  a:\n    steps:\n      - run: pytest -q\n",
    );
    let target = ("Makefile", "test:\n\tpytest\n");
    let settings = ("repo-audit.toml", "[commands]\ntest = 'pytest -x'\n");
    assert_says(&commands(&[ci, target, settings]), &["`pytest -x`"], &[]);
    assert_says(&commands(&[ci, target]), &["test: `make test`"], &[]);
    let readme = ("README.md", "Test with `pytest -x`.\n");
    assert_says(&commands(&[readme]), &["test: `pytest -x`"], &[]);
}

#[test]
fn a_command_that_cannot_fail_or_does_other_work_is_not_written_down() {
    for (file, text, unsaid) in [
        (
            "repo-audit.toml",
            "[commands]\ntest = 'pytest || true'\n",
            "true",
        ),
        ("README.md", "Test with `pytest || true`.\n", "true"),
        ("Makefile", "test:\n\tpytest || true\n", "make test"),
        ("Makefile", "dev:\n\tpytest --looponfail\n", "run:"),
        ("Makefile", "serve:\n\tmkdocs serve\n", "run:"),
        (
            "Makefile",
            "check:\n\truff check\n\tpytest\n",
            "lint: `make",
        ),
    ] {
        assert_says(&commands(&[(file, text)]), &["install:"], &[unsaid]);
    }
}

#[test]
fn a_workflow_takes_a_command_that_talks_but_none_that_yaml_would_misread() {
    let with = |command: &str| {
        let settings = format!("[commands]\ntest = '{command}'\n");
        let files = [&PYTHON[..], &[("repo-audit.toml", &settings)]].concat();
        fixed(&files, "feedback", WORKFLOW)
    };
    assert!(with("pytest && echo passed").ends_with("- run: pytest && echo passed\n"));
    assert_eq!(with("pytest -k \"fee: late\""), "");
    assert_eq!(with("pytest -k \"fee #1\""), "");
}

#[test]
fn a_command_that_the_docs_omit_is_named_with_its_folder() {
    for (folder, reason) in [
        ("", "the docs omit `make test`"),
        ("web/", "the docs omit `make test`, run in `web/`"),
    ] {
        let (makefile, code) = (format!("{folder}Makefile"), format!("{folder}app.py"));
        let report = Repo::plain(&[(&makefile, "test:\n\tpytest\n"), (&code, "")]).json(".");
        assert_eq!(report["areas"][2]["reason"], reason);
    }
}

#[test]
fn a_line_of_ci_that_lints_with_another_tool_is_not_the_lint_command() {
    let ci = "on: push\njobs:\n  a:\n    steps:\n      - run: ruff format . && mypy shop\n";
    let files = [
        ("pyproject.toml", "[tool.ruff]\n"),
        (".github/workflows/ci.yml", ci),
    ];
    assert_says(
        &commands(&files),
        &["lint: `ruff check .`", "format: `ruff format .`"],
        &[],
    );
}

#[test]
fn pytest_is_added_to_no_install_command_but_pips() {
    let makefile = ("Makefile", "install:\n\tpip install -r requirements.txt\n");
    let text = fixed(&[&PYTHON[..], &[makefile]].concat(), "feedback", WORKFLOW);
    assert_says(&text, &[], &["make install pytest"]);
}

#[test]
fn a_target_is_written_down_when_its_recipe_bears_out_its_name() {
    for (makefile, line, is_written) in [
        ("check:\n\truff check\n", "lint: `make check`", true),
        (
            "lint:\n\truff check\n\tpytest --doctest-modules\n",
            "lint: `make lint`",
            true,
        ),
        ("setup:\n\tour-installer\n", "install: `make setup`", true),
        ("test:\n\techo soon\n", "make test", false),
        ("lint:\n\techo soon\n", "make lint", false),
    ] {
        let text = commands(&[("Makefile", makefile)]);
        assert_eq!(text.contains(line), is_written, "{makefile}{text}");
    }
}

#[test]
fn a_linter_that_the_docs_name_gives_way_to_one_that_is_set_up() {
    let readme = ("README.md", "Lint with `flake8 shop`.\n");
    let ruff = ("pyproject.toml", "[tool.ruff]\n");
    assert_says(&commands(&[readme]), &["lint: `flake8 shop`"], &[]);
    assert_says(&commands(&[readme, ruff]), &["lint: `ruff check .`"], &[]);
}
