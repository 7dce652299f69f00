//! Which failures are the repository's, and which are only listed under `skipped`.

use crate::shop::{HAS_SANDBOX, RUN_TESTS, Shop, Verdict};

const TEST_ONLY: &str = "--only commands --job test";

/// The command of `job` prints `output` and fails.
fn failing(job: &str, output: &str, more: &str) -> Verdict {
    let settings = format!("[commands]\n{job} = 'sh step.sh'\n");
    let files = [
        ("repo-audit.toml", &*settings),
        ("step.sh", "cat output; exit 1\n"),
        ("output", output),
    ];
    Shop::giving("", &files).verify(&format!("--only commands --job {job}{more}"))
}

#[test]
fn a_cause_outside_the_repository_is_skipped() {
    for (job, output, why) in [
        ("install", "npm error 403 Forbidden", "a package registry"),
        (
            "install",
            "Could not resolve host: mirror.invalid",
            "a host could not be reached",
        ),
        ("run", "usage: shop FILE", "wants arguments"),
        ("test", "Connection refused", "needs a service"),
        ("test", "Read-only file system", "the sandbox stopped it"),
        ("test", "KeyError: 'SHOP_API_KEY'", "needs a credential"),
        ("test", "No space left on device", "memory or space"),
        (
            "test",
            "Cannot find module './node_modules/left/index.js'",
            "is not on this machine",
        ),
    ] {
        let verdict = failing(job, output, "");
        verdict.assert_skipped(why);
        assert_eq!(verdict.list("runs")[0]["excused"], true, "{output}");
    }
}

#[test]
fn the_same_words_in_another_job_and_a_missing_file_of_its_own_are_findings() {
    for output in [
        "403 Forbidden",
        "usage: shop FILE",
        "No module named 'shop'",
        "No module named 'shop.fees'",
        "Cannot find module './fees'",
        "sh: 1: prepare.py: not found",
    ] {
        let verdict = failing("test", output, "");
        verdict.assert_only("entry/command-fails", output);
        assert_eq!(verdict.list("runs")[0]["excused"], false);
    }
}

#[test]
fn what_the_install_would_bring_is_excused_only_if_it_was_left_out() {
    for output in [
        "No module named 'shop'",
        "sh: 1: out/runner: not found",
        "sh: 1: env/bin/runner: not found",
    ] {
        let settings = "[commands]\ninstall = 'true'\ntest = 'cat output; exit 1'\n";
        let shop = Shop::giving("", &[("repo-audit.toml", settings), ("output", output)]);
        let verdict = shop.verify(TEST_ONLY);
        verdict.assert_skipped("the install step was not run");
        assert!(
            verdict.report["shortfall"]
                .to_string()
                .contains("`install` in --job")
        );
        shop.verify(&format!("{TEST_ONLY},install"))
            .assert_only("entry/command-fails", output);
    }
}

#[test]
fn the_network_is_suggested_only_where_it_was_withheld() {
    let advice = |more| {
        failing("test", "Could not resolve host: mirror.invalid", more).report["shortfall"]
            .to_string()
    };
    assert_eq!(
        advice("").contains("again with --allow-network"),
        *HAS_SANDBOX
    );
    assert!(!advice(" --allow-network").contains("--allow-network"));
}

#[test]
fn a_variable_that_is_not_passed_on_and_a_killed_command_are_skipped() {
    let shop = Shop::with_recipe("@echo 'no SHOP_MODE here'; exit 1");
    let output = shop.command(TEST_ONLY).env("SHOP_MODE", "dev").output();
    Verdict::of(output.unwrap()).assert_skipped("$SHOP_MODE, which is not passed on");
    shop.write("repo-audit.toml", "[commands]\ntest = 'exit 137'\n");
    shop.verify(TEST_ONLY)
        .assert_skipped("the system killed it");
}

#[test]
fn after_a_failed_install_only_the_install_is_blamed() {
    let settings = "[commands]\ninstall = 'echo broken; false'\ntest = 'false'\n";
    let verdict =
        Shop::giving("", &[("repo-audit.toml", settings)]).verify(&format!("{TEST_ONLY},install"));
    verdict.assert_only("entry/command-fails", "broken");
    assert_eq!(
        (verdict.status, verdict.report["shortfall"].is_null()),
        (1, true)
    );
}

#[test]
fn a_command_that_only_convention_suggests_is_run_once_and_never_blamed() {
    let shop = Shop::giving(RUN_TESTS, &[("pyproject.toml", "[tool.ruff]\n")]);
    let lint = |ruff: &str| shop.verify_with("ruff", ruff, "--only commands --job lint");
    lint("exit 1").assert_skipped("only the usual one");
    let passed = lint("touch stray");
    passed.assert_clean();
    assert_eq!(passed.list("runs").len(), 1);
}

#[test]
fn a_build_tools_own_test_command_is_blamed_though_no_page_gives_it() {
    Shop::giving(
        "",
        &[
            ("go.mod", "module shop\n"),
            ("shop_test.go", "package shop\n"),
        ],
    )
    .verify_with("go", "echo FAIL; exit 1", TEST_ONLY)
    .assert_only("entry/command-fails", "go test");
}

#[test]
fn a_launcher_that_skips_every_session_is_no_pass() {
    let shop = Shop::giving(
        "tox -e py",
        &[("tox.ini", "[testenv]\ncommands = pytest\n")],
    );
    let verdict = shop.verify_with("tox", "echo '  py: SKIP (0.1 seconds)'", TEST_ONLY);
    verdict.assert_skipped("skipped every session");
    assert_eq!(verdict.status, 2);
}
