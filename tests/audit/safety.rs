//! Nothing of the user's is lost, no secret is shown, and no option is dropped.

use crate::harness::Repo;

#[cfg(unix)]
const BINARY: &str = env!("CARGO_BIN_EXE_repo-audit");

fn token() -> String {
    ["gh", "p_Rk3vT9qLx2Wm7ZbN4cYh", "8JdF5sGa1PeU6oKi"].concat()
}

#[test]
fn a_token_is_redacted_before_a_command_is_cut_short() {
    let sheet = format!(
        "Goal: lower the fee.\nAcceptance: `GITHUB_ACCESS_TOKEN={} make e2e`\n",
        token()
    );
    let out = Repo::ready(&[])
        .run_with("task - --format json", &sheet)
        .out;
    assert!(out.contains("[redacted]"), "{out}");
    assert!(!out.contains(&token()[..12]), "{out}");
}

#[test]
fn no_rule_quotes_the_line_of_a_secret() {
    let line = format!(
        "Log in to `src/gone.py` with Vq81mzLp and {}\nSee `src/lost.py` too.\n",
        token()
    );
    let out = Repo::new(&[("AGENTS.md", &line), ("src/a.py", "")])
        .run("--format json")
        .out;
    assert!(!out.contains("Vq81mzLp"), "{out}");
    assert!(out.contains("See `src/lost.py` too."), "{out}");
}

#[cfg(unix)]
#[test]
fn output_adds_to_a_redirected_stream_and_replaces_a_file() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!(
        "echo earlier | tee ../out ../third > ../file
         '{BINARY}' --output /dev/stdout >> ../out; '{BINARY}' --output /dev/fd/3 3>> ../third; '{BINARY}' --output ../file"
    ));
    let report = repo.run("--output -").out;
    assert_eq!(repo.read("../file"), report);
    assert_eq!(repo.read("../out"), format!("earlier\n{report}"));
    assert_eq!(repo.read("../third"), format!("earlier\n{report}"));
    assert!(!repo.root.join("-").exists());
}

#[cfg(unix)]
#[test]
fn a_write_keeps_a_hard_link_and_leaves_no_draft() {
    let repo = Repo::ready(&[]);
    repo.sh("mkdir ../out; echo old > ../out/a; ln ../out/a ../out/b");
    repo.run("--output ../out/a");
    assert_eq!(repo.read("../out/b"), repo.run(".").out);
    assert_eq!(repo.root.join("../out").read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn fix_writes_neither_a_twin_nor_into_an_open_block() {
    let repo = Repo::new(&[("agents.md", "Lends books.\n"), ("src/a.py", "")]);
    repo.run("fix --area context --write");
    repo.sh("test $(ls | grep -ci agents.md) = 1");
    for (ending, is_extended) in [("", false), ("```\n", true)] {
        let page = format!(
            "# Loans\n\nLends books to the members of a club.\n\n```text\nA receipt\n{ending}"
        );
        let repo = Repo::ready(&[("AGENTS.md", &page)]);
        repo.run("fix --area context --write");
        assert_eq!(repo.read("AGENTS.md") != page, is_extended);
    }
}

#[test]
fn an_audit_option_before_a_subcommand_is_refused() {
    let repo = Repo::ready(&[]);
    for (line, named) in [
        ("--area task fix", "--area"),
        ("--staged baseline", "--staged"),
        ("loans --all fix", "PATH"),
    ] {
        let run = repo.run(line);
        assert_eq!(run.status, 2, "{line}");
        assert!(run.err.contains(named), "{}", run.err);
    }
    assert_eq!(repo.run("--lang zh fix --area task").status, 0);
}

#[test]
fn a_mistyped_subcommand_gets_a_suggestion_unless_it_is_a_folder() {
    let repo = Repo::ready(&[]);
    for line in [
        "verfy",
        "verfy --only commands",
        "--lang en verfy",
        ". verify",
    ] {
        let run = repo.run(line);
        assert_eq!(run.status, 2);
        assert!(run.err.contains("repo-audit verify"), "{line}: {}", run.err);
    }
    repo.write("verfy/notes.txt", "");
    assert_ne!(repo.run("verfy").status, 2);
}

#[test]
fn an_ignore_comment_may_have_a_colon_after_its_marker() {
    let page = "<!-- repo-audit-ignore: context/stale-path: lands next week -->\nTax is in `src/tax.py`.\n\nFees are in `src/fees.py`.\n";
    let repo = Repo::new(&[("AGENTS.md", page), ("src/a.py", "")]);
    assert_eq!(repo.places("context/stale-path"), ["AGENTS.md:4"]);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_link_whether_or_not_its_file_exists_yet() {
    let repo = Repo::plain(&[]);
    repo.sh("ln -s report.txt ../latest");
    for args in ["explain", "explain task"] {
        repo.run(&format!("{args} --output ../latest"));
        assert_eq!(repo.read("../report.txt"), repo.run(args).out);
        assert!(repo.root.join("../latest").is_symlink());
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions() {
    use std::os::unix::fs::MetadataExt;
    let repo = Repo::plain(&[("report.txt", "old\n")]);
    repo.sh("chmod 600 report.txt");
    let file = repo.root.join("report.txt");
    let reader = std::fs::File::open(&file).unwrap();
    repo.run("explain --output report.txt");
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old\n");
    assert_eq!(repo.read("report.txt"), repo.run("explain").out);
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
}
