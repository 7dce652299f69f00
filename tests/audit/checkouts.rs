//! Each state of a checkout gives the full clone's answer, or names the cause.

use crate::harness::{Repo, findings};

const DEAD_PATH: &str = "echo '\nTax is in `loans/tax.py`.' >> AGENTS.md";
const HARMLESS_COMMIT: &str =
    "echo '\nFees are whole pence.' >> README.md; git add -A; git commit -qm 'Say what fees are'";

/// Replaces the repository with a clone of itself.
fn reclone(repo: &Repo, options: &str) {
    repo.sh(&format!(
        "git config uploadpack.allowFilter true; cd ..; mv shop origin; git clone -q {options} \"file://$PWD/origin\" shop"
    ));
}

#[test]
fn a_sparse_checkout_reads_as_the_full_one_and_fix_leaves_the_rest_alone() {
    let repo = Repo::ready(&[(".github/pull_request_template.md", "## Why\n")]);
    let full = repo.json(".");
    repo.sh("git sparse-checkout set loans");
    assert_eq!(repo.json("."), full);
    assert_eq!(repo.run("--since HEAD --fail-on warning").status, 0);
    assert_eq!(repo.run("fix --area delivery --write").status, 0);
    assert!(!repo.root.join(".github").exists());
}

#[test]
fn a_file_marked_skip_worktree_is_still_read_from_the_disk() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!(
        "git update-index --skip-worktree AGENTS.md; {DEAD_PATH}"
    ));
    assert!(repo.fires("context/stale-path"));
}

#[test]
fn a_partial_clone_is_named_until_it_holds_the_earlier_files() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!("{DEAD_PATH}; git commit -qam 'Say where tax is'; echo Ask. >> AGENTS.md; git commit -qam 'Say more'"));
    reclone(&repo, "--filter=blob:none");
    let run = repo.run("--since HEAD~1");
    assert_eq!(run.status, 2);
    assert!(run.err.contains("partial clone"), "{}", run.err);
    repo.sh("GIT_NO_LAZY_FETCH=0 git diff HEAD~1 > /dev/null");
    assert_eq!(repo.run("--since HEAD~1").status, 0);
}

#[test]
fn a_shallow_clone_is_named_unless_the_base_is_the_parent() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!("git checkout -qb topic; {DEAD_PATH}; git commit -qam 'Say where tax is'; git branch parent main; git checkout -q main; {HARMLESS_COMMIT}"));
    reclone(&repo, "--depth 1 --no-single-branch --branch topic");
    let run = repo.run("--since origin/main");
    assert_eq!(run.status, 2);
    assert!(run.err.contains("shallow"), "{}", run.err);
    assert_eq!(repo.run("--since origin/parent").status, 1);
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!("git checkout -qb topic; {HARMLESS_COMMIT}; git checkout -q main; {DEAD_PATH}; git commit -qam 'Say where tax is'"));
    repo.sh("git checkout -q topic; git merge -q --no-commit --no-ff main");
    assert_eq!(repo.run("--staged").status, 0);
    repo.sh("echo '\nRates are in `loans/rates.py`.' >> AGENTS.md; git add -A");
    assert_eq!(
        findings(&repo.json("--staged"), "context/stale-path").len(),
        1
    );
}

#[test]
fn a_checkout_of_another_user_is_named() {
    let repo = Repo::ready(&[]);
    let done = repo
        .command("--since HEAD")
        .env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&done.stderr).contains("ownership"));
}

#[test]
fn a_secret_is_committed_unless_a_filter_really_hides_it() {
    let secret = ["token: gh", "p_Rk3vT9qLx2Wm7ZbN4cYh", "8JdF5sGa1PeU6oKi\n"].concat();
    let repo = Repo::new(&[
        ("prod.yml", &secret),
        (".gitattributes", "prod.yml filter=vault\n"),
    ]);
    assert!(repo.fires("boundary/secret-committed"));
    repo.sh("git config filter.vault.clean base64; git add --renormalize .");
    assert!(!repo.fires("boundary/secret-committed"));
}

#[test]
fn a_file_that_is_only_announced_is_not_in_the_commit() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!(
        "{DEAD_PATH}; git add -A; echo 'RATE = 1' > loans/tax.py; git add -N loans/tax.py"
    ));
    assert_eq!(repo.run("--staged").status, 1);
    repo.sh("git add -A");
    assert_eq!(repo.run("--staged").status, 0);
}

#[test]
fn an_old_finding_follows_a_move_that_is_not_staged() {
    let repo = Repo::ready(&[("web/AGENTS.md", "Tax is in `loans/tax.py`.\n")]);
    assert_eq!(repo.run(".").status, 1);
    repo.sh("mv web site");
    assert_eq!(repo.run("--since HEAD").status, 0);
}

#[test]
fn git_reads_no_rule_from_a_utf16_ignore_file() {
    let repo = Repo::new(&[(".env.example", "KEY=\n"), (".gitignore", ".env\n")]);
    assert!(!repo.fires("boundary/secret-not-ignored"));
    repo.write(".gitignore", b"\xff\xfe.\0e\0n\0v\0\n\0");
    assert!(repo.fires("boundary/secret-not-ignored"));
}

#[test]
fn pre_commit_outside_a_commit_audits_the_tree_or_the_range() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!(
        "{DEAD_PATH}; git commit -qam 'Say where tax is'; {HARMLESS_COMMIT}"
    ));
    let status = |variables: &[(&str, &str)]| {
        let mut command = repo.command("--staged");
        command
            .env_remove("GIT_INDEX_FILE")
            .env("PRE_COMMIT", "1")
            .envs(variables.iter().copied());
        command.output().unwrap().status.code().unwrap()
    };
    assert_eq!(status(&[]), 1);
    assert_eq!(status(&[("PRE_COMMIT_FROM_REF", "HEAD~2")]), 1);
    assert_eq!(status(&[("PRE_COMMIT_FROM_REF", "HEAD~1")]), 0);
    assert_eq!(status(&[("GIT_INDEX_FILE", ".git/index")]), 0);
    repo.sh("echo More. >> README.md; git add -A");
    assert_eq!(status(&[]), 1);
    assert_eq!(status(&[("GIT_INDEX_FILE", ".git/index")]), 0);
}

#[test]
fn a_commit_of_all_edits_is_judged_by_the_index_that_git_makes_for_it() {
    let repo = Repo::ready(&[]);
    repo.sh(
        "echo 1,2 >> rates.csv; cp .git/index ../index; GIT_INDEX_FILE=$PWD/../index git add -A",
    );
    let mut command = repo.command("--staged");
    command.env("GIT_INDEX_FILE", repo.root.with_file_name("index"));
    let out = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(out.contains("boundary/off-limits-edited"), "{out}");
}
