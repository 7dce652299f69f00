//! How the test command is cut down for a fault. The runner is a stand-in.

use crate::harness::{Files, assert_says};
use crate::shop::{Shop, Verdict};

const ONE_FAULT: &str = "--only faults --job test --faults 1 --fault-in shop.py";
const HAS_FAULT: &str = "grep -q True shop.py";

/// The stand-in fails on the fault only if it was given `option`, so a catch shows that it was.
fn is_given(option: &str, runner: &str, command: &str, files: Files) -> bool {
    let script = format!(
        "case \" $* $PYTEST_ADDOPTS $GOFLAGS \" in *' {option} '*) {HAS_FAULT} && echo 1 failed && exit 1 ;; esac; exit 0"
    );
    let verdict = Shop::giving(command, files).verify_with(runner, &script, ONE_FAULT);
    verdict.list("faults")[0]["caught"] == true
}

#[test]
fn each_runner_is_told_to_stop_early_where_the_option_reaches_it() {
    let recipe = |line: &str| format!("test:\n\t{line}\n");
    let (pytest, mocha) = (recipe("pytest"), recipe("mocha"));
    let cases: [(&str, &str, &str, Files, bool); 7] = [
        ("-x", "pytest", "make test", &[("Makefile", &pytest)], true),
        (
            "-failfast",
            "go",
            "go test ./...",
            &[("go.mod", "module shop\n")],
            true,
        ),
        ("--bail=1", "vitest", "vitest run", &[], true),
        ("--bail", "mocha", "mocha", &[], true),
        ("--bail", "mocha", "mocha -- spec", &[], false),
        (
            "--bail",
            "mocha",
            "make test",
            &[("Makefile", &mocha)],
            false,
        ),
        ("--bail", "jest", "jest", &[], false),
    ];
    for (option, runner, command, files, expected) in cases {
        assert_eq!(
            is_given(option, runner, command, files),
            expected,
            "{command}"
        );
    }
}

fn linted(recipe: &str, pytest: &str) -> Verdict {
    let shop = Shop::with_recipe(recipe);
    shop.write("../bin/ruff", &format!("#!/bin/sh\n! {HAS_FAULT}\n"));
    shop.verify_with("pytest", pytest, ONE_FAULT)
}

#[test]
fn a_linter_in_the_test_command_catches_no_fault() {
    for recipe in [
        "ruff check\n\tpytest",
        "pytest\n\truff check",
        "mkdir -p out\n\truff check\n\tpytest",
    ] {
        linted(recipe, "echo 1 passed").assert_only("feedback/fault-survived", "if True");
    }
    let needs_its_variable = "test $MODE = unit && echo 1 passed";
    linted("ruff check\n\tMODE=unit pytest", needs_its_variable)
        .assert_only("feedback/fault-survived", "`pytest` still passes");
}

#[test]
fn a_failure_that_names_no_test_counts_only_if_no_linter_could_have_caused_it() {
    let quiet = linted("pytest", &format!("! {HAS_FAULT}"));
    assert_eq!(quiet.list("faults")[0]["caught"], true);
    assert_says(
        &quiet.stderr,
        &["once more, with none planted"],
        &["load these files"],
    );
    let needs_make = "test -n \"$MAKELEVEL\" && echo 1 passed";
    let verdict = linted("ruff check\n\tpytest", needs_make);
    assert_says(
        &verdict.report["skipped"].to_string(),
        &["no test did"],
        &[],
    );
    assert_eq!(verdict.list("faults")[0]["caught"], false);
}

#[test]
fn an_option_goes_through_a_package_script_only_if_that_ends_with_the_runner() {
    for (command, script, expected) in [
        ("npm test", "mocha", true),
        ("npm test", "mocha && node report.js", false),
        ("npm test", "npm run unit", false),
        ("npm test --silent", "mocha", false),
        ("mocha > /dev/null", "mocha", false),
    ] {
        let scripts =
            format!("{{\"scripts\": {{\n\"test\": \"{script}\",\n\"unit\": \"mocha\"\n}}}}");
        let settings = format!("[commands]\ntest = '{command}'\n");
        let files = [("package.json", &*scripts), ("repo-audit.toml", &settings)];
        let runner = command.split(' ').next().unwrap();
        let option = if runner == "npm" {
            "-- --bail"
        } else {
            "--bail"
        };
        assert_eq!(
            is_given(option, runner, command, &files),
            expected,
            "{command}: {script}"
        );
    }
}

#[test]
fn nox_keeps_its_environment_between_faults() {
    let sessions = "import nox\n\n@nox.session\ndef unit(s):\n    s.run('pytest')\n";
    for (command, expected) in [("nox -s unit", true), ("nox -s unit -- -q", false)] {
        let files = [("noxfile.py", sessions)];
        assert_eq!(
            is_given("--reuse-existing-virtualenvs", "nox", command, &files),
            expected
        );
    }
}

#[test]
fn a_compiler_before_the_tests_is_left_out_only_if_it_writes_nothing() {
    for (step, is_caught) in [("tsc", true), ("tsc --noEmit", false)] {
        let shop = Shop::with_recipe(&format!("{step}\n\tpytest"));
        shop.write("../bin/tsc", "#!/bin/sh\nmkdir -p out; cp shop.py out\n");
        let pytest = "grep -q True out/shop.py && echo 1 failed && exit 1; echo 1 passed";
        let verdict = shop.verify_with("pytest", pytest, ONE_FAULT);
        assert_eq!(verdict.list("faults")[0]["caught"], is_caught, "{step}");
    }
}

const PYTHON: Files = &[
    (
        "tests/test_loans.py",
        "def test_loan():\n    assert loan() == 1\n",
    ),
    ("fees.py", "def same(a, b): return a == b\n"),
];
const PYTHON_TEST: &str = "def test_same():\n    assert same(1, 1)\n";

/// What the runner is first given for a fault in `file`. Its second run is slow enough to be worth cutting down.
fn first_words(command: &str, prints: &str, file: &str, files: &[Files]) -> String {
    let shop = Shop::giving(command, &files.concat());
    let (runner, words) = (command.split(' ').next().unwrap(), shop.beside("words"));
    let script = format!(
        r#"#!/bin/sh
        test "$1" = env && exit
        mkdir -p out; echo >> out/runs; echo '{prints}'
        case $(($(wc -l < out/runs))) in
        2) sleep 2 ;;
        3) echo "$* $PYTEST_ADDOPTS $GOFLAGS" "${{MAVEN_OPTS#-Duser.home=$HOME}}" > '{}' ;;
        esac"#,
        words.display()
    );
    shop.write(&format!("../bin/{runner}"), &script);
    let path = std::env::var("PATH").unwrap();
    let output = shop
        .bare_command(&format!(
            "--only faults --job test --faults 1 --fault-in {file} --no-sandbox"
        ))
        .env("PATH", format!("{}:{path}", shop.beside("bin").display()))
        .output();
    std::fs::read_to_string(words).unwrap_or_else(|_| panic!("{output:?}"))
}

/// A test command, what it prints, further files, and words that the runner gets and does not get.
type Selection<'a> = (&'a str, &'a str, Files<'a>, &'a str, &'a str);

fn assert_selections(file: &str, files: Files, cases: &[Selection]) {
    std::thread::scope(|scope| {
        for &(command, prints, more, said, unsaid) in cases {
            scope.spawn(move || {
                assert_says(
                    &first_words(command, prints, file, &[files, more]),
                    &[said],
                    &[unsaid],
                );
            });
        }
    });
}

#[test]
fn the_nearest_tests_are_named_after_the_file_or_else_name_the_function() {
    let (named, naming) = (
        ("tests/test_fees.py", PYTHON_TEST),
        ("tests/test_till.py", PYTHON_TEST),
    );
    let strangers = [
        naming,
        ("tests/fees_test.py", ""),
        ("tests/fees.test.js", "test('same', () => {})\n"),
    ];
    assert_selections(
        "fees.py",
        PYTHON,
        &[
            ("pytest", "", &[named, naming], "-x -k 'test_fees'", "till"),
            ("pytest", "", &strangers, "-k 'test_till'", "--no-cov"),
            ("pytest", "", &[], "-x", "-k"),
            (
                "pytest",
                "",
                &[
                    named,
                    ("tests/test_loans.py", ""),
                    ("tests/test_shop.py", ""),
                ],
                "-x",
                "-k",
            ),
        ],
    );
}

#[test]
fn pytest_is_cut_down_unless_that_would_override_a_filter_or_save_little() {
    let named = ("tests/test_fees.py", PYTHON_TEST);
    let filter = ("pytest.ini", "[pytest]\naddopts = -k unit\n");
    assert_selections(
        "fees.py",
        PYTHON,
        &[
            (
                "pytest",
                "-- coverage: platform linux",
                &[named],
                "'test_fees' --no-cov",
                "loans",
            ),
            ("pytest", "", &[named, filter], "-x", "-k"),
            ("pytest", "3 passed in 0.01s", &[named], "-x", "-k"),
            (
                "pytest",
                "",
                &[("tests/test-fees.py", PYTHON_TEST)],
                "-x",
                "-k",
            ),
            (
                "python3 -m unittest -k unit",
                "",
                &[named],
                "-k unit -f",
                "test_fees",
            ),
        ],
    );
}

#[test]
fn a_javascript_runner_gets_paths_only_where_they_narrow_the_run() {
    let test = "test('same', () => { expect(same(1, 1)).toBe(true) })\n";
    let files = [
        ("fees/index.js", "function same(a, b) { return a === b }\n"),
        ("tests/fees.test.js", test),
        ("tests/loans.test.js", test),
    ];
    assert_selections(
        "index.js",
        &files,
        &[
            (
                "vitest run",
                "",
                &[],
                "run --bail=1 tests/fees.test.js",
                "loans",
            ),
            (
                "jest --maxWorkers=2",
                "",
                &[],
                "=2 tests/fees.test.js",
                "loans",
            ),
            ("jest tests --ci", "", &[], "tests --ci", "fees"),
            ("jest --bail", "", &[], "--bail", "fees"),
        ],
    );
}

#[test]
fn cargo_is_given_only_targets_that_the_whole_run_started() {
    let source = "fn same(a: u8, b: u8) -> bool { a == b }\n";
    let test = "#[test]\nfn same_fee() { assert!(same(1, 1)); }\n";
    let files = [
        ("Cargo.toml", "[package]\nname = 'shop'\n"),
        ("src/fees.rs", source),
        ("tests/fees.rs", test),
        ("tests/loans.rs", test),
    ];
    let inline = format!("{source}#[cfg(test)]\nmod tests {{\n{test}}}\n");
    let started = "Running unittests src/lib.rs (a)\nRunning tests/fees.rs (b)";
    assert_selections(
        "fees.rs",
        &files,
        &[
            ("cargo test", started, &[], "test --test fees", "--lib"),
            (
                "cargo test",
                started,
                &[("src/fees.rs", &inline)],
                "test --lib",
                "--test",
            ),
            ("cargo test", "", &[], "test", "--test"),
            ("cargo test --tests", started, &[], "test --tests", "fees"),
        ],
    );
}

#[test]
fn go_and_maven_are_given_the_nearest_tests_by_name() {
    let go = |name: &str| format!("package shop\nfunc Test{name}(t *testing.T) {{ t.Fail() }}\n");
    let java = |name: &str| {
        format!("class {name} {{\n  @Test\n  void works() {{ assertTrue(f()); }}\n}}\n")
    };
    let go_files = [
        ("go.mod", "module shop\n"),
        (
            "fees.go",
            "package shop\nfunc same(a, b int) bool { return a == b }\n",
        ),
        ("fees_test.go", &go("Fee")),
        ("loans_test.go", &go("Loan")),
    ];
    let java_files = [
        ("pom.xml", "<project/>\n"),
        (
            "src/main/java/Fees.java",
            "class Fees {\n  boolean same(int a) { return a == 1; }\n}\n",
        ),
        ("src/test/java/FeesTest.java", &java("FeesTest")),
        ("src/test/java/LoansTest.java", &java("LoansTest")),
    ];
    assert_selections(
        "fees.go",
        &go_files,
        &[("go test ./...", "", &[], "-run=^(TestFee)$", "Loan")],
    );
    assert_selections(
        "Fees.java",
        &java_files,
        &[
            (
                "mvn test",
                "Running shop.FeesTest",
                &[],
                "-Dtest=FeesTest ",
                "Loans",
            ),
            (
                "mvn test",
                "Running shop.LoansTest\nSkipping shop.FeesTest",
                &[],
                "test",
                "-Dtest",
            ),
        ],
    );
}

#[test]
fn tests_in_two_folders_each_stay_in_their_own() {
    let shop = Shop::with_recipe("mkdir -p out\n\tpytest\n\tcd tests && pytest");
    let pytest = "! grep -qs True ../shop.py";
    let verdict = shop.verify_with("pytest", pytest, ONE_FAULT);
    assert_eq!(verdict.list("faults")[0]["caught"], true);
}
