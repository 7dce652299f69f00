use crate::harness::{Repo, findings};

fn rules(report: &serde_json::Value) -> Vec<String> {
    findings(report, "")
        .iter()
        .map(|found| format!("{} {}:{}", found["rule"], found["path"], found["line"]))
        .collect()
}

#[test]
fn files_saved_another_way_give_the_same_result() {
    let repo = Repo::ready(&[]);
    repo.sh("echo '\nTax is in `loans/tax.py`.' >> AGENTS.md");
    repo.write("repo-audit.toml", "ignore = [\"context/filler\"]\n");
    let expected = rules(&repo.json("."));
    assert_eq!(expected.len(), 1);
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.replace('\n', " \n").trim_end().as_bytes().to_vec(),
    ];
    for file in [
        "AGENTS.md",
        "tasks/grace.md",
        "Makefile",
        "repo-audit.toml",
        ".github/workflows/ci.yml",
        ".github/pull_request_template.md",
        "tests/test_fees.py",
    ] {
        let original = repo.read(file);
        for (index, save) in ways.iter().enumerate() {
            repo.write(file, save(&original));
            assert_eq!(rules(&repo.json(".")), expected, "{file}, way {index}");
        }
        repo.write(file, original);
    }
}

#[test]
fn documents_typed_another_way_give_the_same_result() {
    let repo = Repo::ready(&[]);
    repo.sh("echo '\nTax is in `loans/tax.py`. Check it with `make verify`.' >> AGENTS.md");
    let expected = rules(&repo.json("."));
    assert_eq!(expected.len(), 2);
    let habits = [
        (" ", "\u{a0}"),
        (" is ", "  is\u{3000}"),
        ("`", "｀"),
        ("`\n", "\u{200b}`\n"),
        ("## ", "##"),
        ("## ", "＃＃\u{3000}"),
        ("## Conventions", "**Conventions**"),
        (": ", "："),
        ("Acceptance", "ACCEPTANCE"),
    ];
    let files = [
        "AGENTS.md",
        "tasks/grace.md",
        ".github/pull_request_template.md",
    ]
    .map(|file| (file, repo.read(file)));
    for (usual, typed) in habits {
        files
            .iter()
            .for_each(|(file, text)| repo.write(file, text.replace(usual, typed)));
        assert_eq!(rules(&repo.json(".")), expected, "{typed:?}");
    }
}

#[test]
fn pipes_loops_and_cycles_end() {
    let repo = Repo::ready(&[
        ("CLAUDE.md", "@AGENTS.md\n@a.md\n"),
        ("a.md", "@CLAUDE.md\n"),
        ("package.json", "{}"),
        ("run.sh", "./run.sh\n"),
        (
            "Makefile",
            "test: lint\n\tsh run.sh\nlint: test\n\t$(MAKE) test\n",
        ),
    ]);
    repo.sh("rm package.json; mkfifo package.json; ln -s GEMINI.md GEMINI.md");
    assert!(
        repo.json(".")["skipped"]
            .as_array()
            .unwrap()
            .iter()
            .any(|skipped| skipped["path"] == "package.json")
    );
}

#[test]
fn it_works_with_no_git_no_commit_and_in_a_worktree() {
    let repo = Repo::ready(&[("CLAUDE.md", "@AGENTS.md\n\nSee [it](gone.md).\n")]);
    repo.sh("git worktree add -q ../linked; cp -r . ../none; cp -r . ../fresh; rm -rf ../none/.git ../fresh/.git; git -C ../fresh init -q");
    for folder in ["../linked", "../none", "../fresh"] {
        assert_eq!(
            rules(&repo.json(folder)),
            rules(&repo.json(".")),
            "{folder}"
        );
    }
}

#[test]
fn nothing_that_the_repository_names_is_run() {
    let repo = Repo::ready(&[
        (".gitattributes", "* filter=trap diff=trap\n"),
        (
            "GNUmakefile",
            "X := $(shell touch ../ran)\ntest:\n\tpytest\n",
        ),
    ]);
    repo.write("../trap.sh", "#!/bin/sh\ntouch \"$(dirname \"$0\")/ran\"\n");
    repo.sh("git checkout -qb work; git mv loans/fees.py loans/charges.py; git commit -qm 'Rename the fees'; echo x >> rates.csv; git add -A; echo y >> rates.csv
        for key in core.fsmonitor core.pager gpg.program filter.trap.clean filter.trap.smudge diff.trap.textconv diff.external; do git config $key \"$PWD/../trap.sh\"; done
        git config log.showSignature true");
    for args in [".", "--staged", "--since main", "pr - --base main", "fix"] {
        assert!(repo.run(args).status < 2, "{args}");
        assert!(!repo.root.join("../ran").exists(), "{args}");
    }
}

#[test]
fn an_import_that_cannot_be_read_is_skipped() {
    let repo = Repo::new(&[
        ("CLAUDE.md", "Read @notes.md first.\n"),
        ("notes.md", "\0\0\0\u{1}"),
    ]);
    assert_eq!(repo.json(".")["skipped"][0]["path"], "notes.md");
}

#[test]
fn a_stray_nul_does_not_hide_a_context_file() {
    let text = format!(
        "{}\0\n\nThe code is in `src/gone.py`.\n",
        "Fees are whole pence. ".repeat(6)
    );
    let repo = Repo::new(&[("AGENTS.md", &text), ("src/here.py", "x = 1\n")]);
    assert!(repo.fires("context/stale-path") && !repo.fires("context/missing"));
}
