use crate::harness::{Repo, area_score, findings};

fn bare() -> Repo {
    Repo::new(&[
        ("Makefile", "test:\n\tpytest\nlint:\n\truff check .\n"),
        ("loans/fees.py", "FEE = 20\n"),
        (
            "tests/test_fees.py",
            "def test_fee():\n    assert FEE == 20\n",
        ),
        (".env.example", "KEY=\n"),
    ])
}

#[test]
fn each_fix_raises_its_score_writes_nothing_false_and_is_done_once() {
    for (area, lang) in ["task", "context", "entry", "boundary", "delivery"]
        .into_iter()
        .flat_map(|area| [(area, "en"), (area, "zh")])
    {
        let repo = bare();
        let before = area_score(&repo.json("."), area);
        assert!(
            repo.run(&format!("fix --area {area}"))
                .out
                .contains("+++ b/"),
            "{area}"
        );
        repo.sh("test -z \"$(git status --porcelain)\"");
        repo.run(&format!("fix --area {area} --write --lang {lang}"));
        repo.sh("git add -A; git commit -qm 'Apply the fix'");
        let report = repo.json(".");
        assert!(area_score(&report, area) > before, "{area} {lang}");
        assert!(
            findings(&report, area)
                .iter()
                .all(|found| found["severity"] != "error"),
            "{area} {lang}"
        );
        repo.run(&format!("fix --area {area} --write"));
        repo.sh("test -z \"$(git status --porcelain)\"");
    }
}

#[test]
fn blanks_earn_no_points() {
    let repo = bare();
    repo.run("fix --area context --write");
    assert!(repo.read("AGENTS.md").contains("TODO"));
    assert_eq!(area_score(&repo.json("."), "context"), 20);
}

#[test]
fn a_moved_path_is_mended_in_the_files_own_encoding() {
    let repo = bare();
    let saved = |path: &str| {
        encoding_rs::GBK
            .encode(&format!(
                "# 指南\r\n\r\n费用规则在 `{path}`，测试在 `tests/`。用 `make test` 测试。\r\n"
            ))
            .0
            .into_owned()
    };
    repo.write("AGENTS.md", saved("loans/fees.py"));
    repo.sh("git add -A; git mv loans/fees.py loans/charges.py; git commit -qm 'Rename the fees'");
    repo.run("fix --area context --write");
    let written = std::fs::read(repo.root.join("AGENTS.md")).unwrap();
    assert!(written.starts_with(&saved("loans/charges.py")) && written.ends_with(b"\r\n"));
}

#[test]
fn settings_keep_their_comments_and_key_order() {
    let repo = Repo::new(&[(
        "opencode.jsonc",
        "{\n  // ours\n  \"theme\": \"dark\",\n  \"permission\": {\"bash\": \"allow\"}\n}\n",
    )]);
    repo.run("fix --area boundary --write");
    let text = repo.read("opencode.jsonc");
    assert!(
        text.starts_with("{\n  // ours\n  \"theme\": \"dark\",")
            && text.find("\"*\"") < text.find("git push"),
        "{text}"
    );
    assert!(!repo.fires("boundary/broken-guard"));
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_repository() {
    let repo = bare();
    repo.sh("mkdir ../outside; ln -s ../outside .github; echo mine > ../notes.md; ln -s ../notes.md AGENTS.md");
    for area in ["delivery", "task", "context"] {
        assert!(
            !repo
                .run(&format!("fix --area {area} --write"))
                .out
                .contains("Written")
        );
    }
    repo.sh("test -z \"$(ls ../outside)\"; test \"$(cat ../notes.md)\" = mine");
}

#[test]
fn settings_that_the_tool_cannot_parse_are_left_alone() {
    for text in ["{\"permissions\": [1,", "{\"permissions\": {},}"] {
        let repo = Repo::new(&[(".claude/settings.json", text)]);
        repo.run("fix --area boundary --write");
        assert_eq!(repo.read(".claude/settings.json"), text);
    }
}

#[test]
fn rules_that_an_earlier_fix_wrote_wrongly_are_mended() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Never run `git clean`.\n"),
        (
            ".gemini/settings.json",
            r#"{"tools": {"confirmationRequired": ["run_shell_command(git push)", "web_fetch"]}}"#,
        ),
        (
            ".cursor/cli.json",
            r#"{"permissions": {"deny": ["Shell(rm)", "Shell(git:clean*)", "Shell(git:-C*)", "Shell(sudo)"]}}"#,
        ),
    ]);
    let said = repo.run("fix --area boundary --write").out;
    assert!(said.contains("Unconfirmed: the rules for Cursor"), "{said}");
    assert!(!repo.fires("boundary/broken-guard"));
    let json = |file: &str| serde_json::from_str::<serde_json::Value>(&repo.read(file)).unwrap();
    assert_eq!(
        json(".cursor/cli.json"),
        serde_json::json!({"permissions": {"allow": [], "deny": ["Shell(git:clean*)", "Shell(sudo)"]}})
    );
    assert_eq!(
        json(".gemini/settings.json")["tools"]["confirmationRequired"],
        serde_json::json!(["web_fetch"])
    );
    assert!(
        repo.read(".gemini/policies/guards.toml")
            .contains("commandPrefix = \"git push\"")
    );
}

#[test]
fn a_tool_that_cannot_ask_bans_only_what_is_prohibited() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Never force-push.\n"),
        (".cursorignore", "dist\n"),
    ]);
    repo.run("fix --area boundary --write");
    let written: serde_json::Value = serde_json::from_str(&repo.read(".cursor/cli.json")).unwrap();
    assert_eq!(
        written["permissions"]["deny"],
        serde_json::json!(["Shell(git:push --force*)"])
    );
}

#[test]
fn what_is_written_for_each_named_tool_satisfies_the_audit() {
    let repo = Repo::new(&[
        ("AGENTS.md", "Never run `git clean`.\n"),
        (
            "repo-audit.toml",
            r#"agents = ["claude", "codex", "gemini", "copilot", "opencode"]"#,
        ),
    ]);
    repo.run("fix --area boundary --write");
    for rule in [
        "boundary/missing",
        "boundary/words-only",
        "boundary/broken-guard",
    ] {
        assert!(!repo.fires(rule), "{rule}");
    }
    assert!(
        !repo
            .run("fix --area boundary --write")
            .out
            .contains("Written")
    );
}
