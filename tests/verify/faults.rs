use crate::shop::{RUN_TESTS, Shop};

const FAULTS: &str = "--only faults --job test";

#[test]
fn a_search_that_returns_everything_survives_a_weak_test() {
    let shop = Shop::new();
    shop.write_tests(&["self.assertTrue(search(['tea'], 'te'))"]);
    let verdict = shop.verify(&format!("{FAULTS} --min-caught 51"));
    verdict.assert_only(
        "feedback/fault-survived",
        "+ return [name for name in names if True]",
    );
    assert_eq!(
        (verdict.status, &verdict.measured()[0]["line"]),
        (1, &2.into())
    );
    assert_eq!(shop.verify(&format!("{FAULTS} --min-caught 50")).status, 0);
}

#[test]
fn a_strong_test_catches_every_fault() {
    let verdict = Shop::new().verify(&format!("{FAULTS} --min-caught 100"));
    verdict.assert_clean();
    assert_eq!(verdict.list("faults").len(), 2);
}

#[test]
fn a_fault_of_the_same_size_is_not_hidden_by_cached_bytecode() {
    let shop = Shop::new();
    shop.write(
        "shop.py",
        "def same(a, b): return a == b\ndef alike(a, b): return a == b\n",
    );
    shop.write_tests(&["self.assertTrue(same(1, 1))"]);
    let verdict = shop.verify(FAULTS);
    let caught: Vec<_> = verdict
        .list("faults")
        .iter()
        .map(|fault| &fault["caught"])
        .collect();
    assert_eq!(caught, [true, false]);
}

#[test]
fn a_fault_that_does_not_build_is_not_caught() {
    let compile = "if grep -q True shop.py; then echo 'error: could not compile'; exit 1; fi";
    let verdict = Shop::with_recipe(&format!("@{compile}\n\t{RUN_TESTS}")).verify(FAULTS);
    verdict.assert_skipped("does not build");
    assert_eq!(verdict.list("faults").len(), 1);
}

#[test]
fn tests_that_come_to_fail_by_themselves_catch_nothing() {
    let wears_out = "mkdir -p out; echo >> out/runs; test $$(wc -l < out/runs) -lt 3";
    let verdict = Shop::with_recipe(&format!("{wears_out}\n\t{RUN_TESTS}"))
        .verify(&format!("{FAULTS} --min-caught 1"));
    verdict.assert_skipped("failed without one");
    assert_eq!((verdict.status, verdict.list("faults").len()), (2, 0));
}

#[test]
fn nothing_is_planted_while_the_tests_fail() {
    let shop = Shop::new();
    shop.write_tests(&["self.assertEqual(search([], 'a'), ['a'])"]);
    let verdict = shop.verify(FAULTS);
    verdict.assert_only("entry/command-fails", "AssertionError");
    assert!(verdict.list("faults").is_empty());
}

#[test]
fn shards_add_up_to_the_whole_sample() {
    let shop = Shop::new();
    shop.write(
        "price.py",
        "def total(count):\n    if count < 1:\n        return 0\n    return count\n",
    );
    let planted = |args: &str| -> Vec<String> {
        shop.verify(&format!("{FAULTS} --faults 3{args}"))
            .list("faults")
            .iter()
            .map(ToString::to_string)
            .collect()
    };
    let (mut whole, mut parts) = (
        planted(""),
        [planted(" --shard 1/2"), planted(" --shard 2/2")].concat(),
    );
    whole.sort();
    parts.sort();
    assert_eq!((whole.len(), &whole), (3, &parts));
    assert!(whole.concat().contains("price.py") && whole.concat().contains("shop.py"));
}

#[test]
fn with_a_base_faults_go_on_changed_lines_only() {
    let shop = Shop::new();
    let old = std::fs::read_to_string(shop.root().join("shop.py")).unwrap();
    shop.write("shop.py", &format!("{old}def same(a, b): return a == b\n"));
    let verdict = shop.verify(&format!("{FAULTS} --base main"));
    verdict.assert_only("feedback/fault-survived", "a != b");
    assert_eq!(verdict.list("faults").len(), 1);
}

#[test]
fn flags_that_cannot_be_met_are_refused() {
    let shop = Shop::new();
    for args in [
        "--fault-in nothing.py",
        "--shard 3/2",
        "--only change",
        "--base nowhere",
        "--job lint --min-caught 1",
    ] {
        assert_eq!(shop.verify(args).status, 2, "{args}");
    }
}

#[test]
fn says_when_the_tests_never_load_the_file() {
    let shop = Shop::new();
    shop.write("spare.py", "def same(a, b): return a == b\n");
    let verdict = shop.verify(&format!("{FAULTS} --fault-in spare.py"));
    verdict.assert_only("feedback/fault-survived", "a != b");
    assert!(verdict.report["skipped"].to_string().contains("never load"));
}

#[test]
fn a_check_beside_the_tests_catches_no_fault() {
    let check = "python3 -c \"assert 'if Tr' + 'ue' not in open('shop.py').read()\"";
    let shop = Shop::with_recipe(&format!("@{check}\n\t{RUN_TESTS}"));
    shop.verify(FAULTS).assert_clean();
    shop.write_tests(&["self.assertTrue(search(['tea'], 'te'))"]);
    shop.verify(FAULTS)
        .assert_only("feedback/fault-survived", "if True");
}

#[test]
fn latin_1_source_with_crlf_takes_faults() {
    let shop = Shop::new();
    let source = b"# coding: latin-1\r\ndef same(a, b):\r\n    return a == b + '\xe9'\r\n";
    std::fs::write(shop.root().join("shop.py"), source).unwrap();
    shop.write_tests(&["self.assertTrue(same('\\xe9', ''))"]);
    let verdict = shop.verify(FAULTS);
    verdict.assert_clean();
    assert_eq!(verdict.list("faults").len(), 2);
    assert!(
        verdict.stderr.contains("caught; about"),
        "{}",
        verdict.stderr
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_reports_what_it_measured() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let shop = Shop::new();
    // The first fault drops the filter and the second returns early, which this test never gets over.
    shop.write_tests(&[
        "self.assertEqual(search(['a', 'b'], 'a') or __import__('time').sleep(600), ['a'])",
    ]);
    let mut command = shop.command(FAULTS);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("fault 2/")));
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    let verdict = crate::shop::Verdict::of(child.wait_with_output().unwrap());
    assert_eq!((verdict.status, verdict.list("faults").len()), (2, 1));
}

/// Its tests are run directly. The one far from `shop.py` comes first, and is slow enough to be worth leaving out.
fn with_far_test(body: &str) -> Shop {
    let shop = Shop::new();
    shop.write("README.md", &format!("# shop\n\n```sh\n{RUN_TESTS}\n```\n"));
    shop.git("rm -qf Makefile");
    let head =
        "import os, time, unittest, shop\nclass Far(unittest.TestCase):\n    def test_far(self):";
    shop.write(
        "tests/test_all.py",
        &format!("{head}\n        time.sleep(2)\n        {body}\n"),
    );
    shop
}

fn verdicts(shop: &Shop) -> Vec<bool> {
    let verdict = shop.verify(&format!("{FAULTS} --faults 1"));
    let faults = verdict.list("faults").iter();
    faults.map(|fault| fault["caught"] == true).collect()
}

#[test]
fn the_nearest_tests_come_first() {
    // Had the whole suite been run with the fault, this would have ended it as a pass.
    let shop = with_far_test("shop.search(['a'], 'b') and os._exit(0)");
    assert_eq!(verdicts(&shop), [true]);
}

#[test]
fn a_fault_that_the_nearest_tests_miss_meets_the_rest() {
    let shop = with_far_test("self.assertEqual(shop.search(['a'], 'b'), [])");
    shop.write_tests(&["self.assertTrue(search(['tea'], 'te'))"]);
    assert_eq!(verdicts(&shop), [true]);
}

#[test]
fn nearest_tests_that_fail_by_themselves_catch_nothing() {
    let shop = with_far_test("os.environ['WARM'] = '1'");
    shop.write_tests(&["self.assertIn('WARM', __import__('os').environ)"]);
    assert_eq!(verdicts(&shop), [false]);
}

#[test]
fn tests_that_cannot_be_told_to_stop_early_are_run_whole() {
    let shop = with_far_test("pass");
    shop.git("clean -qf tests");
    shop.write_tests(&["self.assertNotIn('-f', __import__('sys').argv)"]);
    let verdict = shop.verify(FAULTS);
    let caught = verdict.list("faults").iter().map(|fault| &fault["caught"]);
    assert_eq!(caught.collect::<Vec<_>>(), [false, false]);
}

#[test]
fn a_threshold_that_fails_after_the_tests_catches_no_fault() {
    let shop = Shop::new();
    let run = "import sys, unittest\nunittest.main('tests.test_shop', exit=False).result.wasSuccessful() or sys.exit(1)\n\
        sys.exit('if Tr' + 'ue' in open('shop.py').read())\n";
    shop.write("tests/run.py", run);
    shop.write("Makefile", "test:\n\tpython3 -m tests.run\n");
    shop.write_tests(&["self.assertTrue(search(['tea'], 'te'))"]);
    shop.verify(FAULTS).assert_skipped("no test did");
}

/// How many of two faults are caught where tox installs `shop.py` with `build`, and may do so `most` times.
#[cfg(unix)]
fn caught_under_tox(build: &str, most: usize) -> usize {
    let shop = Shop::new();
    shop.git("rm -qf Makefile README.md");
    shop.write(".gitignore", "__pycache__/\n.tox/\n");
    shop.write("tox.ini", "[testenv]\ncommands = python -m unittest\n");
    let tox = format!(
        r#"site=.tox/py/lib/python3/site-packages
        mkdir -p $site
        if test -z "$TOX_SKIP_PKG_INSTALL"; then
            echo >> .tox/installs; test $(wc -l < .tox/installs) -le {most} || exit
            rm -rf $site/*; cp -r tests shop.py $site; (cd $site; {build})
        fi
        cd $site && {RUN_TESTS}"#
    );
    let verdict = shop.verify_with("tox", &tox, FAULTS);
    verdict.assert_clean();
    verdict.list("faults").len()
}

#[cfg(unix)]
#[test]
fn tox_installs_again_for_a_fault_only_if_its_build_changes_the_code() {
    assert_eq!(caught_under_tox("true", 2), 2);
    assert_eq!(caught_under_tox("echo >> shop.py", 9), 2);
    let only_where_it_is_built = "site=../../../../.pkg/lib/python3/site-packages; \
        mkdir -p $site; cp shop.py $site; echo >> shop.py";
    assert_eq!(caught_under_tox(only_where_it_is_built, 9), 2);
    let compile = "cp shop.py fast.py; touch native.so; \
        sed -i.old 's/from shop/from fast/' tests/test_shop.py";
    assert_eq!(caught_under_tox(compile, 9), 2);
}

#[test]
fn a_file_that_the_install_rewrites_takes_no_fault() {
    let settings = format!("[commands]\ninstall = 'echo >> shop.py'\ntest = '{RUN_TESTS}'\n");
    let verdict = Shop::giving("", &[("repo-audit.toml", &settings)])
        .verify(&format!("{FAULTS},install --min-caught 1"));
    assert!(verdict.list("faults").is_empty());
    assert!(
        verdict.report["skipped"]
            .to_string()
            .contains("set-up rewrote it")
    );
}

#[test]
fn a_survivor_in_a_file_that_the_tests_load_raises_no_doubt() {
    let shop = Shop::new();
    shop.write_tests(&["self.assertTrue(search(['tea'], 'te'))"]);
    let verdict = shop.verify(&format!("{FAULTS} --faults 1"));
    verdict.assert_only("feedback/fault-survived", "`make test` still passes");
    assert!(!verdict.report["skipped"].to_string().contains("never load"));
    assert!(!verdict.stderr.contains("once more"), "{}", verdict.stderr);
}

#[test]
fn a_fault_that_makes_the_tests_hang_is_caught() {
    let verdict = Shop::giving("pytest", &[]).verify_with(
        "pytest",
        "grep -q True shop.py && sleep 600; echo 1 passed",
        &format!("{FAULTS} --faults 1 --timeout 3"),
    );
    assert_eq!(verdict.list("faults")[0]["caught"], true);
}

#[test]
fn a_compilers_words_in_a_green_run_are_no_sign_of_a_failed_build() {
    let pytest = "echo 'a.c: error: expected'; grep -q True shop.py && echo 1 failed && exit 1; echo 1 passed";
    let verdict =
        Shop::giving("pytest", &[]).verify_with("pytest", pytest, &format!("{FAULTS} --faults 1"));
    assert_eq!(verdict.list("faults")[0]["caught"], true);
}

#[test]
fn a_share_is_unknown_without_tests_that_pass_and_whole_with_nothing_to_plant() {
    let gate = format!("{FAULTS} --min-caught 50");
    let docs_only = Shop::giving("", &[]);
    docs_only.git("rm -qrf shop.py tests");
    assert_eq!(docs_only.verify(&gate).status, 2);
    docs_only.write("Makefile", "test:\n\tno-such-runner\n");
    let excused = docs_only.verify(&gate);
    excused.assert_skipped("no fault was planted and no change taken out");
    assert_eq!(excused.status, 2);
    let unasked = docs_only.verify("--only commands --job test").report["skipped"].to_string();
    assert!(!unasked.contains("no fault"), "{unasked}");
    docs_only.write("Makefile", "test:\n\t@echo 1 passed\n");
    assert_eq!(docs_only.verify(&gate).status, 0);
}

#[test]
fn a_timeout_too_short_to_tell_a_hang_catches_nothing() {
    let verdict = Shop::giving("pytest", &[]).verify_with(
        "pytest",
        "grep -q True shop.py && sleep 600; mkdir out && sleep 0.7; echo 1 passed",
        &format!("{FAULTS} --faults 1 --timeout 2"),
    );
    assert!(
        verdict.report["skipped"]
            .to_string()
            .contains("time ran out")
    );
}

#[test]
fn a_fault_keeps_the_files_line_ends() {
    for (end, lines_with_returns) in [("\r\n", 2), ("\n", 0)] {
        let source = format!("RATE = 1{end}def same(a, b): return a == b{end}");
        let pytest = format!("test $(grep -c '\r' shop.py) = {lines_with_returns}");
        Shop::giving("pytest", &[("shop.py", &source)])
            .verify_with("pytest", &pytest, FAULTS)
            .assert_only("feedback/fault-survived", "a != b");
    }
}

#[test]
fn a_command_that_runs_no_test_is_given_no_fault() {
    let verdict = Shop::giving("pytest", &[]).verify_with("pytest", "echo no tests ran", FAULTS);
    verdict.assert_only("feedback/no-tests", "having run no test");
    assert!(verdict.list("faults").is_empty());
}

#[test]
fn faults_meet_the_tests_and_not_the_command_that_ran_last() {
    let shop = Shop::new();
    shop.write("repo-audit.toml", "[commands]\nlint = 'true'\n");
    let verdict = shop.verify("--job test,lint --faults 1");
    assert_eq!(verdict.list("faults")[0]["caught"], true);
}
