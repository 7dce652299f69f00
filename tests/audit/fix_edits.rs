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
fn a_command_of_another_folder_starts_by_going_there() {
    let web = ("web/package.json", r#"{"scripts": {"test": "vitest run"}}"#);
    let text = fixed(&[web, ("web/app.js", "")], "context", "AGENTS.md");
    assert_says(&text, &["`cd web && npm "], &[]);
}

#[test]
fn a_layout_names_the_projects_own_code_by_folder_or_package() {
    let files = [
        "main.py",
        "shop/price.py",
        "shop/tax/rates.py",
        "packages/mail/send.js",
        "vite.config.js",
        "setup.sh",
        "docs/guide.md",
        "vendor/lib.py",
        ".storybook/main.js",
    ];
    assert_says(
        &fixed(&files.map(|file| (file, "x = 1\n")), "context", "AGENTS.md"),
        &["each of these holds: main.py, packages/mail/, shop/ -->"],
        &[],
    );
}

#[test]
fn a_manifest_gives_the_overview_only_if_it_says_something() {
    for (description, is_taken) in [
        ("Prices orders for shops", true),
        ("Prices some orders", false),
        ("Add your description here", false),
        ("Prices orders for <shop name>", false),
    ] {
        let manifest = format!("[project]\ndescription = '{description}'\n");
        let files = [PYTHON[0], ("pyproject.toml", &manifest)];
        let text = fixed(&files, "context", "AGENTS.md");
        assert_eq!(text.contains(description), is_taken, "{text}");
    }
}

#[test]
fn a_new_context_file_is_imported_by_an_empty_claude_md() {
    let files = [PYTHON[0], ("CLAUDE.md", "")];
    assert_eq!(fixed(&files, "context", "CLAUDE.md"), "@AGENTS.md\n");
    let text = fixed(&[PYTHON[0], ("AGENTS.md", "")], "context", "AGENTS.md");
    assert!(text.starts_with("# AGENTS.md\n"), "{text}");
}

#[test]
fn what_the_settings_ignore_is_not_fixed() {
    let page = (
        "AGENTS.md",
        "# Shop\n\nPrices orders for a small shop. See `shop/Price.py`.\n",
    );
    for (rules, area, other, file) in [
        (
            "'context/not-loaded'",
            "context",
            ("CLAUDE.md", "Prices are whole pence.\n"),
            "CLAUDE.md",
        ),
        (
            "'context/stale-path', 'context/no-commands'",
            "context",
            page,
            "AGENTS.md",
        ),
        (
            "'boundary/secret-not-ignored'",
            "boundary",
            (".env.example", "KEY=\n"),
            ".gitignore",
        ),
        (
            "'boundary/missing', 'boundary/no-approval', 'boundary/secret-readable'",
            "boundary",
            (".env.example", "KEY=\n"),
            ".claude/settings.json",
        ),
        (
            "'feedback/not-in-ci'",
            "feedback",
            ("tests/test_b.py", "def test_b():\n    total(1)\n"),
            WORKFLOW,
        ),
    ] {
        let repo = Repo::new(&[&PYTHON[..], &[page, other]].concat());
        let text = || std::fs::read_to_string(repo.root.join(file)).ok();
        let before = text();
        for (rules, stays) in [(rules, true), ("", false)] {
            repo.write("repo-audit.toml", format!("ignore = [{rules}]\n"));
            repo.run(&format!("fix --write --area {area}"));
            assert_eq!(text() == before, stays, "{file}, ignoring {rules}");
        }
    }
}

#[test]
fn a_layout_is_added_only_to_a_context_file_that_has_none() {
    let manifest = (
        "web/package.json",
        r#"{"description": "The pages that readers see"}"#,
    );
    let layout = "- `web/`: The pages that readers see";
    for (more, is_added) in [
        ("", true),
        (
            "\n## Layout\n\n- `web/`: pages.\n- `shop/`: prices.\n",
            false,
        ),
    ] {
        let page = format!("# Shop\n\nPrices orders for a small shop.\n{more}");
        let files = [
            PYTHON[0],
            manifest,
            ("web/app.js", ""),
            ("AGENTS.md", &page),
        ];
        let text = fixed(&files, "context", "AGENTS.md");
        assert_eq!(text.contains(layout), is_added, "{text}");
    }
}

#[test]
fn a_layout_leaves_out_a_folder_that_was_deleted() {
    let repo = Repo::new(&[PYTHON[0], ("old/price.py", "")]);
    std::fs::remove_dir_all(repo.root.join("old")).unwrap();
    repo.run("fix --write --area context");
    assert_says(&repo.read("AGENTS.md"), &["holds: shop/ -->"], &[]);
}

#[test]
fn a_form_is_not_extended_with_markdown() {
    let form = (
        ".github/ISSUE_TEMPLATE/work.yml",
        "name: Task\nbody:\n  - type: textarea\n    attributes:\n      label: Goal\n",
    );
    assert_eq!(fixed(&[form], "task", form.0), form.1);
    assert_ne!(fixed(&[form], "task", ".github/ISSUE_TEMPLATE/task.md"), "");
}

#[test]
fn a_diff_says_which_files_are_new() {
    let repo = Repo::plain(&[(PR_TEMPLATE, "## Why\n")]);
    let start = |area: &str| repo.run(&format!("fix --area {area}")).out;
    assert_says(&start("task"), &["--- /dev/null"], &["git ignores"]);
    assert_says(&start("delivery"), &["--- a/.github/pull"], &[]);
}

#[test]
fn only_a_tool_whose_unconfirmed_rules_were_written_gets_a_caution() {
    let repo = Repo::plain(&[
        ("AGENTS.md", "Never force-push.\n"),
        (".cursorignore", "dist\n"),
    ]);
    assert_says(&repo.run("fix --area task").out, &["+++"], &["Unconfirmed"]);
    let repo = Repo::plain(&[("AGENTS.md", "Never force-push.\n")]);
    assert_says(
        &repo.run("fix --area boundary").out,
        &["+++"],
        &["Unconfirmed"],
    );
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
fn a_file_shows_its_language_from_its_eighth_word_and_by_most_of_its_text() {
    for (hint, added) in [
        ("Say why the shop needs this.", "## 验证"),
        ("Say why the shop needs this change.", "## Commands run"),
        (
            "Say why the shop (商店) needs this change, in a line or two.",
            "## Commands run",
        ),
    ] {
        let template = format!("## Why\n\n{hint}\n");
        assert_says(
            &fixed(
                &[(PR_TEMPLATE, &template)],
                "delivery --lang zh",
                PR_TEMPLATE,
            ),
            &[added],
            &[],
        );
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
fn agents_md_gets_no_import_in_place_of_a_lost_link() {
    let files = [
        ("AGENTS.md", "CLAUDE.md"),
        ("CLAUDE.md", "# Shop\n\nPrices orders for a small shop.\n"),
    ];
    assert_says(
        &fixed(&files, "context", "AGENTS.md"),
        &["CLAUDE.md"],
        &["@"],
    );
}

#[test]
fn a_moved_file_is_not_rewritten_inside_a_drawn_tree() {
    let page = "# Shop\n\n```text\nshop/\n├── price.py\n└── tax.py\nmain.py\n```\n";
    let repo = Repo::new(&[
        PYTHON[0],
        ("shop/tax.py", "RATE = 1\n"),
        ("main.py", "PORT = 1\n"),
        ("AGENTS.md", page),
    ]);
    repo.git(&["mv", "main.py", "shop/app.py"]);
    repo.git(&["commit", "-qm", "Move the entry point"]);
    assert!(repo.fires("context/stale-path"));
    repo.run("fix --area context --write");
    assert!(repo.read("AGENTS.md").starts_with(page));
}

#[test]
fn no_line_is_lost_from_a_file_whose_lines_end_in_a_carriage_return() {
    let text = fixed(
        &[(PR_TEMPLATE, "## Why\r\rBe brief.\n\n## Risk\n")],
        "delivery",
        PR_TEMPLATE,
    );
    assert_says(&text, &["## Why Be brief. ## Risk ## Commands run"], &[]);
}

#[test]
fn a_rule_of_one_line_follows_the_last_and_a_longer_one_follows_a_gap() {
    let files = [
        ("AGENTS.md", "Never run `git clean`.\n"),
        (".env.example", "KEY=\n"),
        (".cursorignore", "dist\n"),
        ("repo-audit.toml", "agents = ['cursor', 'gemini']\n"),
    ];
    let ignored = fixed(&files, "boundary", ".cursorignore");
    assert!(
        ignored.starts_with("dist\n") && ignored.contains(".env") && !ignored.contains("\n\n"),
        "{ignored:?}"
    );
    let policy = fixed(&files, "boundary", ".gemini/policies/guards.toml");
    assert_eq!(
        policy.matches("\n\n[[rule]]").count() + 1,
        policy.matches("[[rule]]").count(),
        "{policy}"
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

#[test]
fn a_gitlab_folder_shows_the_host_unless_github_has_one_too() {
    let gitlab = (".gitlab/CODEOWNERS", "* @acme/core\n");
    let github = (".github/CODEOWNERS", gitlab.1);
    assert_ne!(
        fixed(&[gitlab], "task", ".gitlab/issue_templates/task.md"),
        ""
    );
    assert_ne!(
        fixed(&[gitlab, github], "task", ".github/ISSUE_TEMPLATE/task.md"),
        ""
    );
}
