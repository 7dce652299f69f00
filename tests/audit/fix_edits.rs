//! The text that `fix` writes, where it puts it, and what it says afterwards.

use crate::harness::{Files, Repo, assert_says};

const PR_TEMPLATE: &str = ".github/pull_request_template.md";
pub const WORKFLOW: &str = ".github/workflows/test.yml";
pub const PYTHON: [(&str, &str); 3] = [
    ("shop/price.py", "def total(n):\n    return n\n"),
    (
        "tests/test_price.py",
        "def test_total():\n    assert total(2) == 2\n",
    ),
    ("requirements.txt", "pytest\n"),
];

/// `file` after the fix; empty if it is not there.
pub fn fixed(files: Files, options: &str, file: &str) -> String {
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
