//! What `verify` tells a person: the plan, the progress and the measured rows.

use crate::harness::{Repo, Run, assert_says, findings};
use crate::shop::{HAS_SANDBOX, RUN_TESTS, Shop};

fn verify(repo: &Repo, args: &str) -> Run {
    let sandbox = if *HAS_SANDBOX { "" } else { "--no-sandbox" };
    repo.run(&format!("verify {args} {sandbox}"))
}

fn with_commands(commands: &str) -> Repo {
    Repo::ready(&[
        ("repo-audit.toml", &format!("[commands]\n{commands}\n")),
        (".gitignore", "__pycache__/\n"),
    ])
}

#[test]
fn each_run_has_a_row_and_only_measured_findings_are_listed() {
    let repo =
        with_commands("install = 'touch stray'\nlint = 'exit 3'\nformat = 'no-such-formatter'");
    repo.write("loans/AGENTS.md", "See [it](gone.md).\n");
    let run = verify(&repo, "--only commands");
    assert_says(
        &run.out,
        &[
            "measured by verify",
            "passed test: make test (",
            "exit 3 lint: exit 3 (",
            "skipped format: no-such-formatter",
            "`no-such-formatter` is not on this machine",
            "entry/dirties-tree [measured]",
            "Fails: 1 error, 1 warning. --all adds what was only read.",
        ],
        &["context/stale-path [", "./,", "If an agent tries it"],
    );
    assert_says(
        &run.err,
        &[
            "install: `touch stray`, with the network test: `make test` lint:",
            "`make test`, again passed in",
            "lint: `exit 3` did not pass",
        ],
        &["planted"],
    );
}

#[test]
fn an_error_that_was_only_read_does_not_fail_it() {
    let repo = with_commands("");
    repo.write("loans/AGENTS.md", "See [it](gone.md).\n");
    let run = verify(&repo, "--only commands --job test --all");
    assert_eq!(run.status, 0);
    assert_says(&run.out, &["context/stale-path [read]"], &[]);
}

#[test]
fn faults_and_the_change_have_rows_of_their_own() {
    let repo = with_commands("");
    for (file, old, new) in [
        ("loans/fees.py", "20", "30"),
        ("tests/test_fees.py", "60", "90"),
    ] {
        repo.write(file, repo.read(file).replace(old, new));
    }
    let run = verify(&repo, "--job test --base main --faults 1 --format markdown");
    assert_says(
        &run.out,
        &[
            "caught 1 of 1 planted faults | 100% |",
            "as they should | holds |",
        ],
        &["unproven"],
    );
    assert_says(&run.err, &["up to 1 planted faults"], &["with the network"]);
}

#[test]
fn stages_follow_the_options() {
    let shop = Shop::new();
    for (args, why) in [
        ("--only faults --job lint", "need `test` in --job"),
        (
            "--only change --base main --job lint",
            "need `test` in --job",
        ),
        ("--faults 0 --min-caught 1", "--min-caught needs"),
        ("--only commands --agent nobody", "needs `guards`"),
        ("--shard 0/2", "K from 1 to N"),
    ] {
        let verdict = shop.verify(args);
        assert!(
            verdict.status == 2 && verdict.stderr.contains(why),
            "{args}: {}",
            verdict.stderr
        );
    }
    shop.write("repo-audit.toml", "[commands]\nlint = 'true'\n");
    for (args, jobs, faults) in [
        ("--job test,lint --faults 0", 4, 0),
        ("--job test,lint --only faults", 2, 2),
        ("--job lint --base main", 2, 0),
    ] {
        let verdict = shop.verify(args);
        assert_eq!(
            (verdict.list("runs").len(), verdict.list("faults").len()),
            (jobs, faults),
            "{args}"
        );
    }
}

#[test]
fn the_advice_fits_what_was_left_behind() {
    for (step, fix) in [
        ("touch new", "Add these files to .gitignore"),
        ("touch new; echo >> shop.py", "Have it write to a temporary"),
    ] {
        let verdict = Shop::with_recipe(&format!("{step}\n\t{RUN_TESTS}"))
            .verify("--only commands --job test");
        assert_says(verdict.measured()[0]["fix"].as_str().unwrap(), &[fix], &[]);
    }
}

#[test]
fn what_was_read_stands_until_a_run_says_otherwise() {
    let settings = "[commands]\ntest = 'echo 1 passed'\nlint = 'true'\n";
    let shop = Shop::giving(
        "",
        &[
            ("repo-audit.toml", settings),
            ("fees.py", &"FEE = 1\n".repeat(200)),
        ],
    );
    shop.git("rm -qrf tests");
    for (job, is_found) in [("lint", true), ("test", false)] {
        let verdict = shop.verify(&format!("--only commands --job {job} --all"));
        assert_eq!(
            !findings(&verdict.report, "feedback/no-tests").is_empty(),
            is_found,
            "{job}"
        );
    }
}
