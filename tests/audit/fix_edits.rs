//! The text that `fix` writes, where it puts it, and what it says afterwards.

use crate::harness::{Files, Repo, assert_says};

const PR_TEMPLATE: &str = ".github/pull_request_template.md";
const WORKFLOW: &str = ".github/workflows/test.yml";
const PYTHON: [(&str, &str); 3] = [
    ("shop/price.py", "def total(n):\n    return n\n"),
    (
        "tests/test_price.py",
        "def test_total():\n    assert total(2) == 2\n",
    ),
    ("requirements.txt", "pytest\n"),
];

/// `file` after the fix; empty if it is not there.
fn fixed(files: Files, options: &str, file: &str) -> String {
    let repo = Repo::new(files);
    let run = repo.run(&format!("fix --write --area {options}"));
    assert_eq!(run.status, 0, "{}", run.err);
    std::fs::read_to_string(repo.root.join(file)).unwrap_or_default()
}

#[test]
fn the_closing_words_say_what_was_done_and_a_patch_has_none() {
    assert_eq!(Repo::ready(&[]).run("fix").out, "Nothing to fix.\n");
    let repo = Repo::ready(&[(
        PR_TEMPLATE,
        "## Why\n\n## How it was tested\n\nA maintainer reviews it.\n",
    )]);
    assert_says(
        &repo.run("fix").out,
        &["-> 100. Apply it with `repo-audit fix --area delivery --write`"],
        &["Written", "Unconfirmed"],
    );
    repo.run("fix --output ../fix.patch");
    assert_says(
        &repo.read("../fix.patch"),
        &["--- a/.github"],
        &["Apply it"],
    );
    repo.git(&["apply", "--check", "../fix.patch"]);
    repo.run("fix --write --output ../said");
    assert_says(
        &repo.read("../said"),
        &["Written.", "-> 100."],
        &["Apply it"],
    );
}

#[test]
fn an_area_that_needs_a_person_is_passed_over_unless_it_is_asked_for() {
    let repo = Repo::ready(&[
        ("loans/AGENTS.md", "See [it](gone.md).\n"),
        (PR_TEMPLATE, ""),
    ]);
    assert_says(
        &repo.run("fix").out,
        &["--area delivery --write"],
        &["needs a person"],
    );
    assert_says(
        &repo.run("fix --area context").out,
        &["needs a person", "gone.md"],
        &["+++"],
    );
}

#[test]
fn a_section_follows_one_blank_line_in_the_files_own_line_ends() {
    for (template, start) in [
        ("## Why", "## Why\n\n## Commands"),
        ("## Why\n", "## Why\n\n## Commands"),
        ("## Why\n\n", "## Why\n\n## Commands"),
        ("## Why\r\n", "## Why\r\n\r\n## Commands"),
        (
            "## Why\r\n\n",
            "## Why\r\n\n## Commands run, with their output\n",
        ),
    ] {
        let text = fixed(&[(PR_TEMPLATE, template)], "delivery", PR_TEMPLATE);
        assert!(
            text.starts_with(start) && !text.contains("What changed"),
            "{text:?}"
        );
    }
}

#[test]
fn nothing_is_added_inside_an_open_code_block_or_comment() {
    for template in ["## Why\n\n```\n", "## Why\n\n<!-- say why\n"] {
        assert_eq!(
            fixed(&[(PR_TEMPLATE, template)], "delivery", PR_TEMPLATE),
            template
        );
    }
}

#[test]
fn a_file_is_extended_in_its_own_language() {
    let english = "## Why\n\nSay why the shop needs this change, in a line or two.\n";
    let chinese = "## 为什么\n\n请用一两句话写明商店为什么需要这个改动。\n";
    for (template, lang, added) in [
        (english, "zh", "## Commands run"),
        (chinese, "en", "## 验证"),
        ("## Why\n", "zh", "## 验证"),
    ] {
        assert_says(
            &fixed(
                &[(PR_TEMPLATE, template)],
                &format!("delivery --lang {lang}"),
                PR_TEMPLATE,
            ),
            &[added],
            &[],
        );
    }
}

#[test]
fn templates_go_where_the_host_reads_them() {
    let gitlab = [(".gitlab-ci.yml", "test:\n  script: pytest\n")];
    assert!(
        fixed(&PYTHON, "task", ".github/ISSUE_TEMPLATE/task.md").starts_with("---\nname: Task\n")
    );
    assert!(fixed(&gitlab, "task", ".gitlab/issue_templates/task.md").starts_with('#'));
    assert_ne!(
        fixed(
            &gitlab,
            "delivery",
            ".gitlab/merge_request_templates/Default.md"
        ),
        ""
    );
    let shouted = ".github/PULL_REQUEST_TEMPLATE.md";
    assert_ne!(fixed(&[(shouted, "")], "delivery", shouted), "");
}

#[test]
fn an_unfinished_sheet_is_left_to_a_person() {
    let repo = Repo::ready(&[("tasks/grace.md", "Make the first late day free.\n")]);
    assert_says(
        &repo.run("fix --area task --write").out,
        &["needs a person"],
        &[],
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_moved_path_is_replaced_only_where_it_stands_whole() {
    let page = |moved: &str| format!("See `{moved}`, `websrc/fees.py` and `src/fees.pyi`.\n");
    let repo = Repo::new(&[
        ("AGENTS.md", &page("src/fees.py")),
        ("src/fees.py", "FEE = 20\n"),
        ("src/fees.pyi", ""),
        ("websrc/fees.py", ""),
    ]);
    repo.git(&["mv", "src/fees.py", "src/charges.py"]);
    repo.git(&["commit", "-qm", "Rename the fees"]);
    repo.run("fix --area context --write");
    let text = repo.read("AGENTS.md");
    assert!(text.starts_with(&page("src/charges.py")), "{text}");
}

#[test]
fn a_context_file_gains_only_what_it_lacks() {
    let makefile = ("Makefile", "test:\n\tpytest\nlint:\n\truff check .\n");
    let with = |page: &str, area: &str| {
        fixed(
            &[&PYTHON[..], &[makefile, ("AGENTS.md", page)]].concat(),
            area,
            "AGENTS.md",
        )
    };
    let page = "# Shop\n\nPrices orders for a small shop.\n";
    assert_says(
        &with(page, "context"),
        &["## Commands", "`make test`"],
        &["TODO", "# AGENTS.md"],
    );
    let text = with(&format!("{page}\nTest with `make test`.\n"), "entry");
    assert!(
        text.contains("`make lint`") && text.matches("make test").count() == 1,
        "{text}"
    );
    assert_says(
        &with("# Shop\n", "context"),
        &["# Shop <!-- TODO", "## Off limits"],
        &["# AGENTS.md"],
    );
}

#[test]
fn claude_md_is_made_to_load_agents_md() {
    let agents = ("AGENTS.md", "# Shop\n\nPrices orders for a small shop.\n");
    for (before, after) in [
        ("AGENTS.md", "@AGENTS.md\n"),
        (
            "Prices are whole pence.\n",
            "Prices are whole pence.\n\n@AGENTS.md\n",
        ),
    ] {
        assert_eq!(
            fixed(&[agents, ("CLAUDE.md", before)], "context", "CLAUDE.md"),
            after
        );
    }
    assert_eq!(fixed(&PYTHON, "context", "CLAUDE.md"), "");
}

#[test]
fn a_secret_file_gets_a_line_of_its_own_in_gitignore() {
    for before in ["dist", "dist\n"] {
        let files = [(".env.example", "KEY=\n"), (".gitignore", before)];
        assert_eq!(fixed(&files, "boundary", ".gitignore"), "dist\n.env\n");
    }
}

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
