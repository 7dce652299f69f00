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

#[test]
fn a_submodule_is_copied_if_it_is_checked_out_and_excuses_a_failure_if_not() {
    let shop = Shop::with_recipe("cat rates/vat.txt rates/draft.txt");
    shop.write("rates/vat.txt", "20\n");
    for args in ["init -q", "add -A", "commit -qm Rates"] {
        shop.git(&format!("-C rates {args}"));
    }
    shop.git("-c advice.addEmbeddedRepo=false add rates");
    shop.write("rates/draft.txt", "21\n");
    shop.verify(TEST_ONLY).assert_clean();
    std::fs::remove_dir_all(shop.root().join("rates")).unwrap();
    std::fs::create_dir(shop.root().join("rates")).unwrap();
    shop.verify(TEST_ONLY)
        .assert_skipped("`rates` is not checked out here");
}

#[test]
fn a_variable_that_is_passed_on_or_only_tunes_rust_excuses_nothing() {
    for name in ["RUST_LOG", "PIP_INDEX_URL", "MAVEN_OPTS"] {
        let shop = Shop::with_recipe(&format!("@echo 'wrong fee; see {name} for more'; exit 1"));
        let output = shop.command(TEST_ONLY).env(name, "dev").output();
        Verdict::of(output.unwrap()).assert_only("entry/command-fails", name);
    }
}

#[test]
fn a_denied_permission_is_excused_only_by_a_sandbox_that_denies_them() {
    let shop = Shop::with_recipe("@echo './check: Permission denied'; exit 1");
    for verdict in [
        shop.verify(TEST_ONLY),
        shop.verify_with("bwrap", "exit 1", TEST_ONLY),
    ] {
        let denies = ["sandbox: Landlock", "sandbox: sandbox-exec"];
        assert_eq!(
            verdict.report["runs"][0]["excused"] == true,
            denies.iter().any(|name| verdict.stderr.contains(name))
        );
    }
    failing("test", "./check: Permission denied", " --no-sandbox")
        .assert_only("entry/command-fails", "Permission denied");
}

#[test]
fn a_tool_that_uv_runs_must_be_declared() {
    let verdict = |command: &str, missing: &str| {
        let uv = format!(
            "test \"$2\" = true || {{ echo 'error: Failed to spawn: `{missing}`'; exit 2; }}"
        );
        Shop::giving(command, &[]).verify_with("uv", &uv, TEST_ONLY)
    };
    let undeclared = verdict("uv run pytest", "pytest");
    undeclared.assert_only("entry/command-fails", "Failed to spawn");
    let fix = undeclared.measured()[0]["fix"].as_str().unwrap();
    assert!(fix.contains("`uv add --dev pytest`"), "{fix}");
    verdict("uv run pytest", "psql").assert_skipped("`psql` is not on this machine");
    verdict("uv run cargo test", "cargo").assert_skipped("`cargo` is not on this machine");
}

#[test]
fn a_test_command_that_only_convention_suggests_may_find_no_test_or_leave_files() {
    let shop = Shop::giving("", &[("pytest.ini", "[pytest]\n")]);
    shop.verify_with("pytest", "echo no tests ran", TEST_ONLY)
        .assert_skipped("it found no test");
    let passed = shop.verify_with("pytest", "touch stray; echo 1 passed", TEST_ONLY);
    passed.assert_clean();
    assert_eq!(passed.list("runs").len(), 2);
}

#[test]
fn an_excused_install_or_lint_is_no_shortfall_of_the_tests() {
    let settings = "[commands]\ninstall = 'no-such-manager'\ntest = 'no-such-runner'\nlint = 'no-such-linter'\n";
    let shop = Shop::giving("", &[("repo-audit.toml", settings)]);
    let shortfall = |jobs: &str| {
        shop.verify(&format!("--only commands --job {jobs}")).report["shortfall"].clone()
    };
    assert!(shortfall("install,lint").is_null());
    let why = shortfall("test,lint").to_string();
    assert!(why.contains("no-such-runner"), "{why}");
    shop.write(
        "repo-audit.toml",
        &settings.replace("no-such-runner", "true"),
    );
    assert!(shortfall("install,test").is_null());
}

#[test]
fn a_missing_file_of_the_repository_is_blamed_even_without_the_install() {
    for output in [
        "sh: 1: scripts/prepare: not found",
        "No module named 'shop.fees'",
    ] {
        let settings = "[commands]\ninstall = 'true'\ntest = 'cat output; exit 1'\n";
        Shop::giving("", &[("repo-audit.toml", settings), ("output", output)])
            .verify(TEST_ONLY)
            .assert_only("entry/command-fails", output);
    }
}

#[test]
fn a_missing_part_of_another_package_is_this_machines_lack() {
    for output in [
        "No module named 'google.cloud'",
        "Cannot find module 'lodash/fp'",
    ] {
        failing("test", output, "").assert_skipped("is not on this machine");
    }
}

#[test]
fn a_declared_tool_is_this_machines_lack_if_the_install_is_into_an_environment_apart() {
    let files = [("pyproject.toml", "[dependency-groups]\nqa = ['nose2']\n")];
    Shop::giving("uv sync\nnose2", &files)
        .verify_with("uv", "", &format!("{TEST_ONLY},install"))
        .assert_skipped("`nose2` is not on this machine");
}

#[test]
fn an_install_that_only_convention_suggests_is_not_blamed_for_a_missing_tool() {
    let files = [
        ("requirements.txt", "nose2\n"),
        ("../bin/pip", "#!/bin/sh\n"),
    ];
    Shop::giving("nose2", &files)
        .verify_with("python3", "", &format!("{TEST_ONLY},install"))
        .assert_skipped("`nose2` is not on this machine");
}

#[test]
fn a_file_that_a_sparse_checkout_leaves_out_excuses_a_failure_and_takes_no_fault() {
    let shop = Shop::giving(
        "pytest",
        &[("rates/vat.py", "def same(a, b): return a == b\n")],
    );
    shop.git("add -A");
    shop.git("commit -qm Rates");
    shop.git("sparse-checkout set tests");
    shop.verify_with("pytest", "cat rates/vat.py", TEST_ONLY)
        .assert_skipped("`rates/vat.py` is not checked out here");
    let verdict = shop.verify_with("pytest", "", "--only faults --job test");
    assert_eq!(verdict.list("faults").len(), 2);
    assert!(!verdict.report["skipped"].to_string().contains("vat.py"));
}

#[test]
fn where_there_is_no_install_its_absence_is_not_given_as_a_cause() {
    let verdict = failing("test", "sh: 1: shop-check: not found", "");
    verdict.assert_skipped("`shop-check` is not on this machine\"");
}

#[test]
fn a_file_on_the_path_that_cannot_be_run_is_no_program() {
    let shop = Shop::giving(
        "tox",
        &[
            ("tox.ini", "[testenv]\ncommands = pytest\n"),
            ("../bin/tox", ""),
        ],
    );
    let said = shop
        .verify_on_a_bare_machine(&format!("{TEST_ONLY},install"))
        .stderr;
    assert!(said.contains("pip install --no-compile tox"), "{said}");
}
