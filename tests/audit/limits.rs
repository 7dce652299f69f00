//! Past each limit in docs/limits.md, the file is listed under `skipped` and the audit goes on.

use serde_json::Value;

use crate::harness::{Repo, findings};

fn numbered(unit: &str, count: usize) -> String {
    (0..count)
        .map(|n| unit.replace("{n}", &n.to_string()))
        .collect()
}

fn reason<'a>(report: &'a Value, file: &str) -> &'a str {
    let entry = report["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .find(|skipped| skipped["path"] == file);
    entry.map_or("", |entry| entry["reason"].as_str().unwrap())
}

#[test]
fn a_file_past_a_limit_is_skipped_and_the_audit_goes_on() {
    let deep =
        |open: &str, close: &str| format!("{}1{}", open.repeat(50_000), close.repeat(50_000));
    let odd = [
        ("package.json", deep("[", "]")),
        (".github/workflows/deep.yml", deep("[", "]")),
        ("pyproject.toml", format!("a = {}", deep("[", "]"))),
        (
            "tests/test_deep.py",
            format!("def test_deep():\n    assert {}\n", deep("(", ")")),
        ),
        ("tests/test_huge.py", "#".repeat(3 << 20)),
    ];
    for (file, text) in odd {
        let report = Repo::ready(&[
            (file, &text),
            ("CLAUDE.md", "@AGENTS.md\n\nSee [it](gone.md).\n"),
        ])
        .json(".");
        assert!(
            report["skipped"]
                .as_array()
                .unwrap()
                .iter()
                .any(|skipped| skipped["path"] == file),
            "{file}"
        );
        assert_eq!(findings(&report, "context/stale-path").len(), 1, "{file}");
    }
}

#[test]
fn a_skipped_context_file_is_no_error() {
    let repo = Repo::new(&[("AGENTS.md", &"Fees are whole pence.\n".repeat(120_000))]);
    assert_eq!(
        findings(&repo.json("."), "context/missing")[0]["severity"],
        "warning"
    );
}

#[test]
fn each_count_has_a_limit_that_is_named_only_once_it_is_passed() {
    let limits = [
        (
            "README.md",
            "",
            "Run `git show {n}`.\n\n",
            1000,
            "1000 commands",
        ),
        (
            "AGENTS.md",
            "",
            "Never push {n} to production.\n\n",
            499,
            "500 prohibitions",
        ),
        (
            "TASKS.md",
            "",
            "## {n}. Trim the query\n\nSpaces are ignored.\n\n",
            300,
            "300 tasks",
        ),
        (
            ".github/workflows/a.yml",
            "on: push\njobs:\n  a:\n    steps:\n",
            "    - uses: a/b\n",
            5000,
            "5000 CI steps",
        ),
        (".gitignore", "", "*.{n}\n", 1999, "2000 ignore rules"),
        (
            "app.py",
            "import os\n",
            "a{n} = os.environ['A']\n",
            500,
            "500 lines to examine",
        ),
        (
            ".gitlab-ci.yml",
            "include:\n",
            "- template: Security/{n}.yml\n",
            50,
            "50 files in one pipeline",
        ),
        (
            "TASKS.md",
            "# Trim the query\n\n",
            "- [x] Add `trim_{n}()`\n",
            100,
            "100 finished requirements",
        ),
        (
            ".github/workflows/m.yml",
            "on: push\njobs:\n  a:\n    steps: [{run: '${{ matrix.c }}'}]\n    strategy:\n      matrix:\n        c:\n",
            "        - make t{n}\n",
            32,
            "32 values",
        ),
        ("opencode.json", "{}", " ", (256 << 10) - 3, "256 KiB"),
    ];
    for (file, start, unit, most, limit) in limits {
        let audit = |count| {
            let text = format!("{start}{}", numbered(unit, count));
            Repo::plain(&[("AGENTS.md", "See [it](gone.md).\n"), (file, &text)]).json(".")
        };
        assert_eq!(reason(&audit(most), file), "", "{file}");
        assert!(reason(&audit(most + 2), file).contains(limit), "{file}");
    }
}

#[test]
fn settings_that_nest_too_deep_are_unknown_and_not_broken() {
    let deep = format!("{}1{}", "[".repeat(600), "]".repeat(600));
    for (file, text) in [
        (".claude/settings.json", format!("{{\"a\": {deep}}}")),
        (".codex/config.toml", format!("a = {deep}")),
    ] {
        let report = Repo::plain(&[(file, &text)]).json(".");
        assert!(
            !reason(&report, file).is_empty()
                && findings(&report, "boundary/broken-guard").is_empty(),
            "{file}"
        );
    }
}

#[test]
fn a_local_action_that_uses_itself_ends() {
    let action = format!("runs:\n  steps:\n{}", "  - uses: ./\n".repeat(200));
    let workflow = "on: push\njobs:\n  a:\n    steps:\n    - uses: ./\n";
    let report = Repo::plain(&[
        ("action.yml", &action),
        (".github/workflows/a.yml", workflow),
    ])
    .json(".");
    assert!(report["skipped"].to_string().contains("5000 CI steps"));
    assert!(reason(&report, "action.yml").contains("3 nested local actions"));
}

#[test]
fn a_script_that_is_not_read_to_its_end_may_still_run_the_tests() {
    for (lines, cannot_fail) in [(10, true), (700, false), (20_000, false)] {
        let script = numbered("echo {n}\n", lines);
        let repo = Repo::plain(&[
            ("README.md", "Test with `sh test.sh`.\n"),
            ("test.sh", &script),
            ("app.py", ""),
        ]);
        assert_eq!(
            repo.fires("entry/swallowed-failure"),
            cannot_fail,
            "{lines}"
        );
    }
}

#[test]
fn a_test_file_of_unclosed_strings_is_skipped() {
    for unit in ["`${'", "'\\"] {
        let report = Repo::plain(&[("a.test.ts", &unit.repeat(3000))]).json(".");
        assert!(
            reason(&report, "a.test.ts").contains("do not pair up"),
            "{unit}"
        );
    }
}

#[test]
fn the_end_of_a_very_long_paragraph_is_read_on_its_own_line() {
    let text = format!(
        "{}and see `src/gone.py`\n",
        "more *words* with no stop\n".repeat(2000)
    );
    let repo = Repo::plain(&[("AGENTS.md", &text), ("src/here.py", "")]);
    assert_eq!(repo.places("context/stale-path"), ["AGENTS.md:2001"]);
}

#[test]
fn a_limit_that_narrows_a_search_is_listed_only_once_it_is_passed() {
    for (lines, is_listed) in [(400, false), (401, true)] {
        let page = format!("```sh\n{}```\n", numbered("echo {n}\n", lines));
        let report = Repo::new(&[("AGENTS.md", &page)]).json(".");
        assert_eq!(
            reason(&report, "AGENTS.md").contains("400 lines"),
            is_listed
        );
    }
    for (targets, is_listed) in [(5, false), (20, true)] {
        let chain: String = (0..targets)
            .map(|n| format!("t{n}: t{}\n", n + 1))
            .collect();
        let makefile = format!("test: t0\n{chain}t{targets}:\n\tpytest\n");
        let report = Repo::new(&[
            ("AGENTS.md", "Test with `make test`.\n"),
            ("Makefile", &makefile),
        ])
        .json(".");
        assert_eq!(
            report["skipped"].to_string().contains("12 nested"),
            is_listed
        );
    }
}

#[test]
fn the_limits_of_the_runners_are_listed_only_once_they_are_passed() {
    let workspace = r#"{"workspaces": ["p/*"]}"#;
    let member = r#"{"scripts": {"test": "jest"}}"#;
    let includes = |count| format!("test:\n\tpytest\n{}", numbered("include {n}.mk\n", count));
    for (extra, is_listed) in [(0, false), (1, true)] {
        let repo = Repo::plain(&[
            (
                "AGENTS.md",
                "Run `npm test --workspaces` and `make test`.\n",
            ),
            ("package.json", workspace),
            ("Makefile", &includes(63 + extra)),
        ]);
        for n in 0..12 + extra {
            repo.write(&format!("p/{n}/package.json"), member);
        }
        for n in 0..63 + extra {
            repo.write(&format!("{n}.mk"), "");
        }
        let report = repo.json(".");
        assert_eq!(reason(&report, ".").contains("12 workspace"), is_listed);
        assert_eq!(reason(&report, "Makefile").contains("64 files"), is_listed);
    }
}

#[test]
fn no_alias_is_called_absent_however_many_there_are() {
    let tasks = format!(
        "tasks:\n  a:\n    cmd: x\n    aliases: [{}]\n",
        numbered("a{n},", 30)
    );
    let repo = Repo::plain(&[("AGENTS.md", "Run `task a29`.\n"), ("Taskfile.yml", &tasks)]);
    assert!(!repo.fires("entry/unknown-command"));
}

#[test]
fn a_file_of_exactly_the_greatest_size_is_read() {
    for (size, is_listed) in [(2 << 20, false), ((2 << 20) + 1, true)] {
        let report = Repo::plain(&[("tests/test_a.py", &"#".repeat(size))]).json("--area feedback");
        assert_eq!(
            reason(&report, "tests/test_a.py").contains("2 MiB"),
            is_listed
        );
    }
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let nested =
        |depth: usize, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    let workflow = ".github/workflows/a.yml";
    for extra in [0, 1] {
        let test = format!(
            "def test_a():\n    assert a() == {}\n",
            nested(200 + extra, "1")
        );
        for (file, text) in [
            (
                workflow,
                format!("on: push\na: {}\n", nested(127 + extra, "1")),
            ),
            ("tests/test_a.py", test),
        ] {
            let report = Repo::plain(&[(file, &text)]).json(".");
            assert_eq!(reason(&report, file).is_empty(), extra == 0, "{text}");
        }
    }
}

#[test]
fn a_test_file_is_judged_up_to_its_limit_of_unclosed_quotes() {
    for (quotes, is_listed) in [(300, false), (301, true)] {
        let text = format!(
            "it('shows', () => {{ render(<p>\n{}</p>) }})\n",
            "a reader 's fee\n".repeat(quotes)
        );
        let report = Repo::plain(&[("a.test.jsx", &text)]).json(".");
        assert_eq!(!reason(&report, "a.test.jsx").is_empty(), is_listed);
    }
}

#[test]
fn the_other_counts_have_limits_that_are_exact() {
    let hook = r#"{"type": "command", "command": "echo {n}"},"#;
    let limits = [
        (
            "Makefile",
            "test:\n\tpytest\n{}",
            "%.o{n}: %.c\n\tcc $<\n",
            200,
            "200 pattern rules",
        ),
        (
            "AGENTS.md",
            "```text\n{}```\n",
            "├── part{n}/\n",
            600,
            "600 lines",
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {"PreToolUse": [{"hooks": [{}{"type": "command", "command": "date"}]}]}}"#,
            hook,
            199,
            "200 hooks",
        ),
        (
            ".claude/settings.json",
            r#"{"permissions": {"deny": [{}"Read(.env)"]}}"#,
            r#""Shell(tool{n})","#,
            100,
            "100 rules",
        ),
        (
            ".github/workflows/a.yml",
            "on: push\njobs:\n  a:\n    steps:\n    - run: echo{}\n",
            " ${{ env.A{n} }}",
            200,
            "200 expressions",
        ),
        (
            "TASKS.md",
            "Goal: lower the fee.\n\n## Scope\n\n{}",
            "- `shop/a{n}.py` (existing)\n",
            50,
            "50 absent files",
        ),
    ];
    for (file, frame, unit, most, limit) in limits {
        for (count, is_listed) in [(most, false), (most + 1, true)] {
            let text = frame.replacen("{}", &numbered(unit, count), 1);
            let guide = ("AGENTS.md", "Test with `make test`.\n");
            let report = Repo::plain(&[guide, ("shop/b.py", ""), (file, &text)]).json(".");
            let skipped = report["skipped"].to_string();
            assert_eq!(
                skipped.contains(limit),
                is_listed,
                "{limit}, {count}: {skipped}"
            );
        }
    }
}

#[test]
fn the_counts_of_files_have_limits_that_are_exact() {
    let limits = [
        (
            "See [it](docs/p{n}.md).\n",
            "docs/p{n}.md",
            "Fees are whole pence.\n",
            50,
            "50 linked pages",
        ),
        (
            "@docs/p{n}.md\n",
            "docs/p{n}.md",
            "Fees are whole pence.\n",
            100,
            "100 imported files",
        ),
        ("", "app{n}/.env.example", "KEY=\n", 8, "8 secret files"),
        (
            "",
            "tasks/done/t{n}.md",
            "Goal: lower the fee.\n\n- [x] Add `fee()`\n",
            10,
            "10 finished task sheets",
        ),
    ];
    for (mention, file, text, most, limit) in limits {
        for (count, is_listed) in [(most, false), (most + 1, true)] {
            let guide = format!(
                "Prices orders for a small shop.\n\n{}",
                numbered(mention, count)
            );
            let repo = Repo::plain(&[("CLAUDE.md", &guide)]);
            (0..count).for_each(|n| repo.write(&file.replace("{n}", &n.to_string()), text));
            let skipped = repo.json(".")["skipped"].to_string();
            assert_eq!(
                skipped.contains(limit),
                is_listed,
                "{limit}, {count}: {skipped}"
            );
        }
    }
}

#[test]
fn a_helper_past_the_sixth_call_counts_as_a_real_check() {
    for (depth, is_hollow) in [(6, true), (7, false)] {
        let chain: String = (1..depth)
            .map(|n| format!("def step_{n}(fee):\n    step_{}(fee)\n", n + 1))
            .collect();
        let tests = format!(
            "{chain}def step_{depth}(fee):\n    print(fee)\ndef test_fee():\n    step_1(20)\n"
        );
        let repo = Repo::plain(&[("tests/test_fees.py", &tests)]);
        assert_eq!(repo.fires("feedback/no-assertion"), is_hollow, "{depth}");
    }
}

#[test]
fn twenty_ignore_comments_above_a_line_are_read() {
    for (others, is_silenced) in [(19, true), (20, false)] {
        let page = format!(
            "<!-- repo-audit-ignore context/stale-path: lands soon -->\n{}See [it](gone.md).\n",
            numbered(
                "<!-- repo-audit-ignore context/filler: motto {n} -->\n",
                others
            )
        );
        let repo = Repo::plain(&[("AGENTS.md", &page)]);
        assert_eq!(repo.fires("context/stale-path"), !is_silenced);
    }
}

#[test]
fn a_yaml_alias_adds_its_depth_to_that_of_its_place() {
    let file = ".github/workflows/a.yml";
    let nested =
        |depth: usize, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    for (depth, is_read) in [(63, true), (64, false)] {
        let text = format!("a: &a {}\nb: {}\n", nested(depth, "1"), nested(depth, "*a"));
        let report = Repo::plain(&[(file, &text)]).json(".");
        assert_eq!(reason(&report, file).is_empty(), is_read);
    }
}

#[test]
fn three_commands_that_could_not_be_checked_are_named() {
    for (count, end) in [(3, "`make t2`"), (4, "`make t2`, …")] {
        let report = Repo::plain(&[
            ("AGENTS.md", &numbered("Run `make t{n}`.\n\n", count)),
            ("Makefile", "include $(RULES)\ntest:\n\tpytest\n"),
        ])
        .json(".");
        assert!(
            reason(&report, "AGENTS.md").ends_with(end),
            "{}",
            report["skipped"]
        );
    }
}

#[test]
fn an_include_with_too_many_names_leaves_any_task_possible() {
    for (aliases, is_absent) in [(7, true), (8, false)] {
        let tasks = format!(
            "includes:\n  web:\n    taskfile: web.yml\n    aliases: [{}]\ntasks:\n  test: pytest\n",
            numbered("w{n},", aliases)
        );
        let repo = Repo::plain(&[
            ("AGENTS.md", "Run `task lint`.\n"),
            ("Taskfile.yml", &tasks),
            ("web.yml", "tasks:\n  test: jest\n"),
        ]);
        assert_eq!(repo.fires("entry/unknown-command"), is_absent, "{aliases}");
    }
}
