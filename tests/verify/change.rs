use crate::shop::{STRONG_CHECK, Shop};

const CHANGE: &str = "--only change --job test --base main";
const TRIMMING: &str =
    "def search(names, query):\n    return [name for name in names if query.strip() in name]\n";

fn branch_with(check: &str) -> Shop {
    let shop = Shop::new();
    shop.git("checkout -q -b trim");
    shop.write("shop.py", TRIMMING);
    shop.git("commit -q -a -m Trim");
    shop.write_tests(&[STRONG_CHECK, check]);
    shop
}

#[test]
fn a_new_test_that_the_old_code_passes_proves_nothing() {
    let verdict = branch_with("self.assertEqual(search(['tea'], 'tea'), ['tea'])").verify(CHANGE);
    verdict.assert_only("feedback/passes-without-change", "test_1");
    assert_eq!(verdict.measured()[0]["line"], 7);
}

#[test]
fn a_new_test_that_needs_the_change_is_fine() {
    let verdict = branch_with("self.assertEqual(search(['tea'], ' tea '), ['tea'])").verify(CHANGE);
    verdict.assert_clean();
    assert_eq!(verdict.report["needs_change"], true);
}

#[test]
fn a_branch_of_tests_alone_has_nothing_to_take_out() {
    let shop = Shop::new();
    shop.write_tests(&[STRONG_CHECK, "self.assertEqual(search([], 'a'), [])"]);
    shop.verify(CHANGE).assert_skipped("changes no source code");
}

#[test]
fn a_branch_with_no_new_test_is_skipped() {
    let shop = Shop::new();
    shop.write("shop.py", TRIMMING);
    let verdict = shop.verify(CHANGE);
    verdict.assert_skipped("adds or changes no test");
    assert!(verdict.report["needs_change"].is_null());
}

#[test]
fn new_source_goes_and_tooling_and_fixtures_stay() {
    for (file, is_taken_out) in [
        ("rates.py", true),
        ("rates.csv", true),
        ("templates/mail.md", true),
        ("tests/fixtures/rates.csv", false),
        ("setup.cfg", false),
        ("shop.lock", false),
        (".shoprc", false),
        ("docs/rates.md", false),
    ] {
        let shop = branch_with(&format!("self.assertEqual(open('{file}').read(), '')"));
        shop.write(file, "");
        assert_eq!(
            shop.verify(CHANGE).report["needs_change"],
            is_taken_out,
            "{file}"
        );
    }
}

#[test]
fn tests_that_go_away_with_the_change_prove_nothing_either_way() {
    let shop = branch_with("self.assertEqual(search([], 'a'), [])");
    let script = "if grep -q strip shop.py; then echo 2 passed; else echo 1 passed; fi";
    shop.write("Makefile", &format!("test:\n\t@{script}\n"));
    shop.verify(CHANGE).assert_skipped("some tests go away");
}

#[test]
fn a_renamed_file_goes_back_to_its_old_name() {
    let shop = Shop::new();
    shop.git("mv shop.py till.py");
    shop.write_tests(&["self.assertEqual(search([], 'a'), [])"]);
    let tests = std::fs::read_to_string(shop.root().join("tests/test_shop.py")).unwrap();
    shop.write(
        "tests/test_shop.py",
        &tests.replace("from shop", "from till"),
    );
    assert_eq!(shop.verify(CHANGE).report["needs_change"], true);
}

#[test]
fn a_change_of_data_or_of_a_mode_alone_is_no_source_change() {
    let shop = Shop::new();
    shop.write_tests(&[STRONG_CHECK, "self.assertEqual(search([], 'a'), [])"]);
    shop.write("rates.csv", "20\n");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(shop.root().join("shop.py"), executable).unwrap();
    shop.verify(CHANGE).assert_skipped("changes no source code");
}

#[test]
fn a_link_that_the_branch_replaces_cannot_be_put_back() {
    let shop = Shop::new();
    std::os::unix::fs::symlink("shop.py", shop.root().join("till.py")).unwrap();
    shop.git("add -A");
    shop.git("commit -qm Link");
    shop.git("rm -q till.py");
    shop.write("till.py", TRIMMING);
    shop.write_tests(&[STRONG_CHECK, "self.assertEqual(search([], 'a'), [])"]);
    shop.verify(CHANGE)
        .assert_skipped("`till.py` cannot be put back");
}

#[test]
fn only_new_tests_of_the_audited_folder_count() {
    let shop = branch_with("self.assertEqual(search([], 'a'), [])");
    shop.write("api/Makefile", "test:\n\t@echo 1 passed\n");
    shop.write("api/README.md", "```sh\nmake test\n```\n");
    shop.verify(&format!("api {CHANGE}"))
        .assert_skipped("adds or changes no test");
}

#[test]
fn the_change_is_taken_out_only_if_that_stage_is_asked_for() {
    let verdict = branch_with("self.assertEqual(search([], 'a'), [])")
        .verify("--only commands --job test --base main");
    verdict.assert_clean();
    assert!(verdict.report["needs_change"].is_null());
}
