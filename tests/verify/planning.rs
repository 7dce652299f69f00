//! Which commands are chosen, and what is said when no test could run.

use crate::harness::Files;
use crate::shop::{RUN_TESTS, Shop, Verdict};

const TEST_ONLY: &str = "--only commands --job test";
const WITH_INSTALL: &str = "--only commands --job install,test";

fn documenting(commands: &str) -> Shop {
    let shop = Shop::new();
    shop.write("README.md", &format!("# shop\n\n```sh\n{commands}\n```\n"));
    shop
}

fn commands(verdict: &Verdict) -> Vec<&str> {
    let runs = verdict.list("runs").iter();
    let mut commands: Vec<_> = runs.filter_map(|run| run["command"].as_str()).collect();
    commands.dedup();
    commands
}

#[test]
fn having_run_no_test_is_no_pass() {
    let verdict = Shop::with_recipe("no-such-runner tests").verify(TEST_ONLY);
    assert_eq!(
        (verdict.status, &verdict.report["passed"]),
        (2, &false.into())
    );
    let why = verdict.report["shortfall"].to_string();
    assert!(
        why.contains("no-such-runner") && why.contains("--job"),
        "{why}"
    );
}

#[test]
fn a_repository_without_code_needs_no_test() {
    let shop = documenting("ls");
    shop.git("rm -qrf Makefile shop.py tests");
    assert_eq!(shop.verify(TEST_ONLY).status, 0);
}

#[test]
fn ci_is_asked_when_the_docs_give_no_test_command() {
    let shop = Shop::new();
    shop.write(
        ".github/workflows/ci.yml",
        &format!("on: [push]\njobs:\n  test:\n    steps:\n      - run: {RUN_TESTS}\n"),
    );
    assert_eq!(commands(&shop.verify(TEST_ONLY)), ["make test"]);
    shop.git("rm -qf Makefile README.md");
    assert_eq!(commands(&shop.verify(TEST_ONLY)), [RUN_TESTS]);
}

#[test]
fn an_example_that_writes_its_own_requirements_is_no_install() {
    let shop = documenting("shop freeze > wanted.txt\npip install -r wanted.txt\nmake test");
    assert_eq!(commands(&shop.verify(WITH_INSTALL)), ["make test"]);
}

#[test]
fn an_install_must_bring_the_runner_that_the_project_declares() {
    let shop = documenting("make install\nnose2");
    shop.write("Makefile", "install:\n\tpython3 -c pass\n");
    shop.verify(WITH_INSTALL)
        .assert_skipped("`nose2` is not on this machine");
    shop.write("pyproject.toml", "[dependency-groups]\nqa = [\"nose2\"]\n");
    shop.verify(WITH_INSTALL)
        .assert_only("entry/command-fails", "nose2");
}

#[test]
fn tox_and_hatch_are_called_as_the_project_sets_them_up() {
    let planned = |file: &str, text: &str| {
        let shop = Shop::new();
        shop.git("rm -qf Makefile README.md");
        shop.write(file, text);
        commands(&shop.verify(TEST_ONLY)).concat()
    };
    assert_eq!(
        planned("tox.ini", "[testenv]\ncommands = {envpython} -m pytest\n"),
        "tox -e py"
    );
    assert_eq!(
        planned("hatch.toml", "[envs.qa.scripts]\ntest = 'pytest'\n"),
        "hatch run qa:test"
    );
    assert_eq!(
        planned("hatch.toml", "[envs.default.scripts]\ntest = 'pytest'\n"),
        "hatch run test"
    );
}

#[test]
fn the_cause_of_a_failed_install_is_the_cause_given() {
    let shop = documenting("make install\nmake test");
    shop.write(
        "Makefile",
        "install:\n\tno-such-manager sync\ntest:\n\tout/python -m unittest\n",
    );
    let why = shop.verify(WITH_INSTALL).report["shortfall"].to_string();
    assert!(why.contains("no-such-manager"), "{why}");
}

fn documented_test(command: &str, file: &str, text: &str) -> Verdict {
    let shop = documenting(command);
    shop.git("rm -qf Makefile");
    shop.write(file, text);
    shop.verify(TEST_ONLY)
}

#[test]
fn a_matrix_of_pythons_is_run_on_the_one_at_hand() {
    let tox = "[tox]\nenvlist = py27,py39\n[testenv]\ncommands = pytest\n";
    let nox =
        "import nox\n\n@nox.session(python=['2.7', '3.9'])\ndef test(s):\n    s.run('pytest')\n";
    for (given, file, text, expected) in [
        ("tox", "tox.ini", tox, "tox -e py"),
        ("tox -e py39", "tox.ini", tox, "tox -e py"),
        ("tox r -e 3.13,3.14", "tox.ini", tox, "tox -e py"),
        ("nox", "noxfile.py", nox, "nox -s test --force-python 3"),
        (
            "nox -s test-3.9",
            "noxfile.py",
            nox,
            "nox -s test --force-python 3",
        ),
    ] {
        let verdict = documented_test(given, file, text);
        assert_eq!(commands(&verdict), [expected]);
        assert!(
            verdict.report["skipped"]
                .to_string()
                .contains("run only as")
        );
    }
    let one = nox.replace("(python=['2.7', '3.9'])", "");
    let verdict = documented_test("nox -s test", "noxfile.py", &one);
    assert_eq!(commands(&verdict), ["nox -s test"]);
}

#[test]
fn a_build_wrapper_is_found_without_its_path() {
    let verdict = documented_test("gradlew test", "gradlew", "#!/bin/sh\n");
    assert_eq!(commands(&verdict), ["./gradlew test"]);
    let verdict = documented_test("gradle test", "gradlew", "#!/bin/sh\n");
    assert_eq!(commands(&verdict), ["gradle test"]);
}

#[test]
fn a_sentence_about_a_tool_is_not_run() {
    let shop = Shop::new();
    shop.git("rm -qf Makefile");
    let readme =
        format!("# shop\n\npytest has been set up for you.\n\n```sh-session\n$ {RUN_TESTS}\n```\n");
    shop.write("README.md", &readme);
    assert_eq!(commands(&shop.verify(TEST_ONLY)), [RUN_TESTS]);
}

#[test]
fn a_locked_project_is_tested_through_its_own_manager() {
    let shop = Shop::new();
    shop.git("rm -qf Makefile README.md");
    shop.write("tox.ini", "[testenv]\ncommands = pytest\n");
    shop.write("pyproject.toml", "[dependency-groups]\nqa = [\"pytest\"]\n");
    assert_eq!(commands(&shop.verify(TEST_ONLY)), ["tox -e py"]);
    shop.write("uv.lock", "version = 1\n");
    assert_eq!(commands(&shop.verify(TEST_ONLY)), ["uv run pytest"]);
}

#[test]
fn tox_gives_way_to_the_runner_that_ci_calls_instead() {
    let shop = Shop::new();
    shop.git("rm -qf Makefile README.md");
    shop.write("tox.ini", "[testenv]\ncommands = pytest\n");
    let workflow = format!("on: push\njobs:\n  test:\n    steps:\n      - run: {RUN_TESTS}\n");
    shop.write(".github/workflows/ci.yml", &workflow);
    assert_eq!(commands(&shop.verify(TEST_ONLY)), [RUN_TESTS]);
    shop.write("old.ini", "[testenv:old]\ncommands = pytest\n");
    let cell = workflow.replace(RUN_TESTS, "tox -c old.ini -e old");
    shop.write(".github/workflows/ci.yml", &cell);
    assert_eq!(commands(&shop.verify(TEST_ONLY)), ["tox -e py"]);
}

#[test]
fn a_tool_said_to_be_installed_is_given_no_argument() {
    let shop = Shop::new();
    shop.write("tox.ini", "[testenv]\ncommands = ruff check\n");
    shop.write("README.md", "# shop\n\nOr, with tox installed:\n");
    let verdict = shop.verify("--only commands --job lint");
    assert!(
        !verdict.stderr.contains("tox installed"),
        "{}",
        verdict.stderr
    );
}

#[cfg(unix)]
#[test]
fn uv_pip_fills_the_environment_that_uv_run_uses() {
    let uv = r#"case $1 in
        venv) mkdir -p .venv ;;
        pip) touch "${VIRTUAL_ENV:-.venv}/filled" ;;
        run) shift; test -e .venv/filled && "$@" ;;
        esac"#;
    for install in ["uv pip install -e .", "uv venv && uv pip install -e ."] {
        let shop = documenting(&format!("{install}\nuv run {RUN_TESTS}"));
        shop.git("rm -qf Makefile");
        shop.write("pyproject.toml", "[project]\nname = 'shop'\n");
        shop.write(".gitignore", "__pycache__/\n.venv/\n");
        shop.verify_with("uv", uv, WITH_INSTALL).assert_clean();
    }
}

#[test]
fn a_wrapper_that_only_ci_installs_is_left_out() {
    let shop = Shop::new();
    shop.git("rm -qf Makefile README.md");
    let scripts = r#"{"scripts": {"test": "node --test"}}"#;
    shop.write("package.json", scripts);
    shop.write(
        ".github/workflows/ci.yml",
        "on: [push]\njobs:\n  test:\n    steps:\n      - run: nyc --include=src npm test\n",
    );
    let plan = shop.verify(TEST_ONLY).stderr;
    assert!(plan.contains("test: `npm "), "{plan}");
}

#[cfg(unix)]
#[test]
fn a_command_is_not_blamed_for_an_environment_that_this_machine_cannot_build() {
    let shop = documenting("tox -e unit");
    shop.git("rm -qf Makefile");
    shop.write("tox.ini", "[testenv:unit]\ncommands = python -m unittest\n");
    let failing = |why: &str| {
        let tox = format!("case $* in *--notest) echo '{why}' ;; esac; exit 1");
        shop.verify_with("tox", &tox, WITH_INSTALL)
    };
    failing("could not find python interpreter").assert_skipped("could not be judged");
    failing("bad tox.ini").assert_only("entry/command-fails", "tox -e unit");
}

#[cfg(unix)]
#[test]
fn tox_keeps_the_environment_that_was_built_with_the_network() {
    let shop = documenting("tox -e py");
    shop.git("rm -qf Makefile");
    let settings = "[testenv]\nrecreate = true\ncommands = python -m unittest\n";
    shop.write("tox.ini", settings);
    let tox = format!("echo $TOX_OVERRIDE | grep -q testenv.recreate=false && {RUN_TESTS}");
    shop.verify_with("tox", &tox, TEST_ONLY).assert_clean();
}

#[test]
fn an_undocumented_target_gives_way_to_ci_if_its_runner_is_missing() {
    let shop = Shop::new();
    shop.git("rm -qf Makefile README.md");
    shop.write("justfile", &format!("test:\n  {RUN_TESTS}\n"));
    shop.write(
        ".github/workflows/ci.yml",
        &format!("on: [push]\njobs:\n  test:\n    steps:\n      - run: {RUN_TESTS}\n"),
    );
    shop.verify(TEST_ONLY).assert_clean();
}

#[test]
fn a_command_that_fails_for_two_jobs_is_blamed_once() {
    let shop = Shop::new();
    shop.write("tidy.sh", "echo untidy; exit 1\n");
    let settings = "[commands]\nlint = 'sh tidy.sh'\nformat = 'sh tidy.sh'\n";
    shop.write("repo-audit.toml", settings);
    shop.verify("--only commands --job test,lint,format")
        .assert_only("entry/command-fails", "tidy.sh");
}

#[test]
fn an_install_with_a_blank_in_it_gives_way_to_a_whole_one() {
    for blank in ["make install TO=path/to/bin", "make install TO=<folder>"] {
        let shop = documenting(&format!("{blank}\nmake test"));
        let recipes = format!("install:\n\tpython3 -c pass\ntest:\n\t{RUN_TESTS}\n");
        shop.write("Makefile", &recipes);
        assert_eq!(
            commands(&shop.verify(WITH_INSTALL)),
            ["make install", "make test"]
        );
    }
}

#[test]
fn only_a_whole_line_of_ci_that_gates_is_taken() {
    let verbose = format!("{RUN_TESTS} -v");
    for passed_over in [
        "run: python3 -m unittest $TESTS",
        "run: python3 -m unittest benchmarks",
        "run: |\n          cd tests\n          python3 -m unittest",
        "run: python3 -m unittest\n        working-directory: tests",
        "run: python3 -m unittest\n        continue-on-error: true",
    ] {
        let shop = Shop::giving("", &[]);
        let steps = format!("      - {passed_over}\n      - run: {verbose}\n");
        shop.write(
            ".github/workflows/ci.yml",
            &format!("on: push\njobs:\n  test:\n    steps:\n{steps}"),
        );
        assert_eq!(
            commands(&shop.verify(TEST_ONLY)),
            [&verbose],
            "{passed_over}"
        );
    }
}

#[test]
fn an_undocumented_target_gets_the_options_that_ci_gives_it() {
    let workflow = "on: push\njobs:\n  test:\n    steps:\n      - run: make test MODE=unit\n";
    let shop = documenting("");
    shop.write(".github/workflows/ci.yml", workflow);
    assert_eq!(commands(&shop.verify(TEST_ONLY)), ["make test MODE=unit"]);
}

#[test]
fn a_command_from_the_settings_or_for_one_environment_is_run_as_written() {
    let tox = ("tox.ini", "[testenv]\ncommands = pytest\n[testenv:unit]\n");
    for (docs, settings, expected) in [
        ("tox -e unit", "", "tox -e unit"),
        ("", "test = 'tox'", "tox"),
    ] {
        let shop = Shop::giving(
            docs,
            &[
                tox,
                ("repo-audit.toml", &format!("[commands]\n{settings}\n")),
            ],
        );
        assert_eq!(
            commands(&shop.verify_with("tox", "", TEST_ONLY)),
            [expected]
        );
    }
}

#[test]
fn the_shortfall_tells_an_absent_test_command_from_a_refused_one() {
    let absent = Shop::giving("", &[]);
    absent.git("rm -qrf tests");
    for (shop, why) in [
        (absent, "no test command is documented"),
        (
            Shop::with_recipe("exit 1\n\t./deploy.sh"),
            "deploys, publishes",
        ),
    ] {
        let verdict = shop.verify(TEST_ONLY);
        let shortfall = verdict.report["shortfall"].to_string();
        assert!(
            verdict.status == 2 && shortfall.contains(why) && shortfall.contains("[commands]"),
            "{shortfall}"
        );
    }
}

/// The command that is chosen for `job`, with its folder. Every program that it could start is a stand-in.
fn chosen(job: &str, files: Files) -> String {
    let shop = Shop::giving("", files);
    for name in [
        "pip", "python3", "pytest", "npm", "tox", "nox", "pipx", "uv",
    ] {
        shop.write(&format!("../bin/{name}"), "#!/bin/sh\n");
    }
    let verdict = shop.verify_on_a_bare_machine(&format!("--only commands --job {job}"));
    let run = &verdict.list("runs")[0];
    format!("{} in {}", run["command"], run["directory"]).replace('"', "")
}

fn block(commands: &str) -> String {
    format!("# shop\n\n```sh\n{commands}\n```\n")
}

#[test]
fn the_install_is_the_one_beside_the_tests_and_in_the_audited_folder() {
    for (readme, guide, expected) in [
        (
            "pip install -r a.txt",
            "pip install -r b.txt\npytest",
            "pip install -r b.txt",
        ),
        (
            "pip install -r a.txt\npytest",
            "pip install -r b.txt",
            "pip install -r a.txt",
        ),
        (
            "pip install -r a.txt",
            "pip install -e '.[qa]'\npytest",
            "pip install -e '.[qa]'",
        ),
        (
            "pip install -r a.txt",
            "pip install -r $FILE\npytest",
            "pip install -r a.txt",
        ),
        (
            "pip install -r a.txt",
            "pytest\ncd web\nnpm ci",
            "pip install -r a.txt",
        ),
        (
            "pip install -r a.txt",
            "pip freeze > b.txt\npip install -r b.txt\npytest",
            "pip install -r b.txt",
        ),
    ] {
        let files = [
            ("README.md", &*block(readme)),
            ("CONTRIBUTING.md", &block(guide)),
            (
                "pyproject.toml",
                "[project.optional-dependencies]\nqa = ['pytest']\n",
            ),
            ("web/package.json", "{}"),
            ("a.txt", ""),
            ("b.txt", ""),
        ];
        assert_eq!(
            chosen("install", &files),
            format!("{expected} in ."),
            "{guide}"
        );
    }
}

#[test]
fn a_call_that_is_not_a_matrix_of_tests_is_run_as_written() {
    let sessions = "import nox\n\n@nox.session(python=['3.9'])\ndef lint(s):\n    s.run('ruff')\n\n@nox.session\ndef tests(s):\n    s.run('pytest')\n";
    for (given, expected) in [
        ("nox -s tests", "nox -s tests in ."),
        ("pipx run nox", "nox -s tests --force-python 3 in ."),
        ("uv run tox -p", "uv run tox -e py in ."),
        ("tox -e py39,unit", "tox -e py39,unit in ."),
        ("cd api\ntox", "tox in api"),
    ] {
        let tox = "[tox]\nenvlist = py39,unit\n[testenv]\ncommands = pytest\n";
        let files = [
            ("README.md", &*block(given)),
            ("noxfile.py", sessions),
            ("tox.ini", tox),
            ("api/tox.ini", tox),
        ];
        assert_eq!(chosen("test", &files), expected);
    }
}

#[test]
fn settings_that_only_tox_3_reads_give_way_to_the_runner() {
    for (externals, is_tox) in [
        ("whitelist_externals = make", false),
        (
            "whitelist_externals = make\nallowlist_externals = make",
            true,
        ),
    ] {
        let tox = format!("[testenv]\n{externals}\ncommands = pytest\n");
        let command = chosen("test", &[("tox.ini", &tox), ("pytest.ini", "[pytest]\n")]);
        assert_eq!(command.starts_with("tox"), is_tox, "{command}");
    }
}

#[test]
fn a_line_of_ci_is_taken_only_if_it_is_whole_runs_tests_and_ships_nothing() {
    let makefile = "site:\n\techo built\nall-checks:\n\tpytest\n\t./deploy.sh\n";
    for passed_over in [
        "make site",
        "make all-checks",
        "pytest && make gone",
        "|\n          pytest -q \\\n            tests",
    ] {
        let steps =
            format!("      - run: {passed_over}\n      - run: pytest --strict-markers tests\n");
        let workflow = format!("on: push\njobs:\n  test:\n    steps:\n{steps}");
        let files = [
            ("Makefile", makefile),
            (".github/workflows/ci.yml", &workflow),
        ];
        let command = chosen("test", &files);
        assert_eq!(command, "pytest --strict-markers tests in .");
    }
}

#[test]
fn a_failure_is_placed_where_its_command_is_given() {
    let shop = Shop::with_recipe(&format!("exit 1\n\t{RUN_TESTS}"));
    let place = |shop: &Shop| shop.verify(TEST_ONLY).measured()[0]["path"].clone();
    shop.write("repo-audit.toml", "[commands]\ntest = 'make test'\n");
    assert_eq!(place(&shop), "repo-audit.toml");
    shop.write("repo-audit.toml", "");
    shop.write("README.md", "# shop\n");
    assert_eq!(place(&shop), "Makefile");
}

#[test]
fn a_wrapper_that_the_repository_lacks_is_not_spelled_anew() {
    let files = [
        ("README.md", &*block("mvnw test")),
        ("pom.xml", "<project/>\n"),
    ];
    assert_eq!(chosen("test", &files), "mvnw test in .");
}

#[test]
fn a_missing_test_command_is_listed_under_the_audited_folder() {
    let shop = Shop::giving("", &[("api/fees.py", "FEE = 1\n")]);
    shop.git("rm -qrf tests");
    for folder in [".", "api"] {
        let verdict = shop.verify(&format!("{folder} {TEST_ONLY}"));
        assert_eq!(verdict.list("skipped")[0]["path"], folder);
    }
}

#[test]
fn ci_replaces_neither_a_documented_command_nor_a_target() {
    let workflow =
        |line: &str| format!("on: push\njobs:\n  test:\n    steps:\n      - run: {line}\n");
    for (docs, line) in [
        ("make test", "make test MODE=unit"),
        ("", "pytest"),
        ("", "make qa"),
    ] {
        let files = [
            ("README.md", &*block(docs)),
            ("Makefile", "test:\n\tpytest\nqa:\n\tpytest -q\n"),
            (".github/workflows/ci.yml", &workflow(line)),
        ];
        assert_eq!(chosen("test", &files), "make test in .", "{line}");
    }
}

#[test]
fn a_target_that_ci_runs_beside_tox_comes_before_tox() {
    let workflow = "on: push\njobs:\n  test:\n    steps:\n      - run: tox -e py39\n      - run: make -C api qa\n";
    let files = [
        ("tox.ini", "[testenv]\ncommands = pytest\n"),
        ("api/Makefile", "qa:\n\tpytest\n"),
        (".github/workflows/ci.yml", workflow),
    ];
    assert_eq!(chosen("test", &files), "make -C api qa in .");
}

#[test]
fn a_lint_that_passes_does_not_make_up_for_tests_that_could_not_run() {
    let settings = "[commands]\ntest = 'no-such-runner'\nlint = 'true'\n";
    let shop = Shop::giving("", &[("repo-audit.toml", settings)]);
    shop.git("rm -qrf tests");
    assert_eq!(shop.verify("--only commands --job test,lint").status, 2);
}

#[test]
fn a_line_of_ci_keeps_a_missing_manager_that_can_be_installed() {
    let workflow = "on: push\njobs:\n  test:\n    steps:\n      - run: poetry run pytest -q\n";
    let files = [(".github/workflows/ci.yml", workflow)];
    assert_eq!(chosen("test", &files), "poetry run pytest -q in .");
}
