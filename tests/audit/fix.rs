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
    assert_eq!(area_score(&repo.json("."), "context"), 40);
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
