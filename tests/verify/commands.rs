use crate::shop::{RUN_TESTS, Shop, Verdict};

const TEST_ONLY: &str = "--only commands --job test";

fn after(step: &str) -> Shop {
    Shop::with_recipe(&format!("{step}\n\t{RUN_TESTS}"))
}

fn with_targets(targets: &str, commands: &str) -> Shop {
    let shop = Shop::new();
    shop.write("Makefile", targets);
    shop.write("README.md", &format!("# shop\n\n```sh\n{commands}\n```\n"));
    shop
}

#[test]
fn a_command_that_needs_an_ignored_file_fails() {
    let shop = after("python3 -c \"open('out/rates.txt')\"");
    shop.write("out/rates.txt", "1");
    let verdict = shop.verify(TEST_ONLY);
    verdict.assert_only("entry/command-fails", "out/rates.txt");
    assert_eq!(
        (verdict.status, &verdict.measured()[0]["path"]),
        (1, &"README.md".into())
    );
}

#[test]
fn uncommitted_work_is_in_the_copy() {
    let shop = after("cat rates.txt");
    shop.write("rates.txt", "1");
    shop.verify(TEST_ONLY).assert_clean();
}

#[test]
fn a_hang_is_a_failure() {
    let verdict = after("sleep 600").verify("--only commands --job test --timeout 1");
    verdict.assert_only("entry/command-fails", "does not finish within 1 s");
    assert!(verdict.list("runs")[0]["exit_code"].is_null());
}

#[test]
fn what_this_machine_lacks_is_skipped() {
    after("no-such-linter .")
        .verify(TEST_ONLY)
        .assert_skipped("`no-such-linter` is not on this machine");
    after("python3 -c 'import no_such_package'")
        .verify(TEST_ONLY)
        .assert_skipped("`no_such_package` is not on");
}

#[test]
fn a_script_that_the_repository_lacks_is_its_own_fault() {
    after("./scripts/prepare")
        .verify(TEST_ONLY)
        .assert_only("entry/command-fails", "scripts/prepare");
}

#[test]
fn a_second_run_must_pass_too() {
    after("mkdir out")
        .verify(TEST_ONLY)
        .assert_only("entry/not-repeatable", "passes once");
    after("mkdir -p out").verify(TEST_ONLY).assert_clean();
}

#[test]
fn only_changes_that_git_would_show_dirty_the_tree() {
    after("echo tested >> README.md")
        .verify(TEST_ONLY)
        .assert_only("entry/dirties-tree", "M README.md");
    after("mkdir -p out; date > out/log; touch README.md")
        .verify(TEST_ONLY)
        .assert_clean();
}

#[test]
fn a_formatter_may_change_files() {
    let shop = with_targets(
        "format:\n\tpython3 -c \"open('shop.py', 'a').write('#')\"\n",
        "make format",
    );
    shop.verify("--job format").assert_clean();
}

#[test]
fn passing_with_no_test_run_is_an_error() {
    let verdict =
        Shop::with_recipe(&format!("{RUN_TESTS} -p 'check_*.py' || true")).verify(TEST_ONLY);
    verdict.assert_only("feedback/no-tests", "having run no test");
    assert_eq!(verdict.status, 1);
}

#[test]
fn a_runner_that_prints_no_count_is_not_accused() {
    Shop::with_recipe("python3 -c 'import shop; assert shop.search([], 1) == []'")
        .verify(TEST_ONLY)
        .assert_clean();
}

#[test]
fn tests_may_not_write_development_data() {
    let creates = |file: &str| {
        let shop = Shop::new();
        shop.write("data/.gitkeep", "");
        shop.write(
            "tests/__init__.py",
            &format!("open('{file}', 'w').close()\n"),
        );
        shop.verify(TEST_ONLY)
    };
    creates("data/shop.db").assert_only("feedback/shared-test-data", "creates `data/shop.db`");
    creates("data/test.db").assert_clean();
}

#[test]
fn install_comes_first_and_its_work_stays() {
    let targets = format!(
        "install:\n\tpython3 -c \"open('rates.db', 'w')\"\ntest:\n\tcat rates.db\n\t{RUN_TESTS}\n"
    );
    let verdict = with_targets(&targets, "make test\nmake install")
        .verify("--only commands --job test,install");
    verdict.assert_clean();
    let jobs: Vec<_> = verdict.list("runs").iter().map(|run| &run["job"]).collect();
    assert_eq!(jobs, ["install", "install", "test", "test"]);
}

#[test]
fn further_documented_set_up_is_tried_before_blame() {
    let targets = format!("test:\n\tcat settings.ini\n\t{RUN_TESTS}\n");
    let shop = with_targets(&targets, "cp settings.example settings.ini\nmake test");
    shop.write("settings.example", "");
    shop.verify("--only commands --job install,test")
        .assert_clean();
}

#[test]
fn a_server_must_stay_up() {
    let serves = |code: &str, args: &str| -> Verdict {
        with_targets(&format!("run:\n\tpython3 -c '{code}'\n"), "make run").verify(args)
    };
    serves("import time; time.sleep(600)", "--job run --timeout 1").assert_clean();
    serves("1 / 0", "--job run").assert_only("entry/command-fails", "ZeroDivisionError");
}

#[test]
fn deploy_publish_and_sudo_never_run() {
    for step in ["./deploy.sh", "npm publish", "sudo -n true"] {
        let shop = Shop::with_recipe(&format!("exit 1\n\t{step}\n\t{RUN_TESTS}"));
        let verdict = shop.verify(TEST_ONLY);
        verdict.assert_skipped("was not run");
        assert!(verdict.list("runs").is_empty(), "{step}");
    }
}

#[test]
fn credentials_in_output_are_redacted() {
    let token = format!("ghp_{}", "Zq3mK8vT1xR7".repeat(3));
    let shop = after("cat note.txt; exit 1");
    shop.write("note.txt", &format!("error with {token}\n"));
    let verdict = shop.verify(TEST_ONLY);
    verdict.assert_only("entry/command-fails", "error with");
    assert!(!verdict.report.to_string().contains(&token));
}

#[test]
fn a_deploy_target_is_refused_whatever_it_runs() {
    let targets = |name: &str| format!("test: {name}\n\t{RUN_TESTS}\n{name}:\n\tpython3 -c pass\n");
    with_targets(&targets("deploy-preview"), "make test")
        .verify(TEST_ONLY)
        .assert_skipped("deploy-preview");
    with_targets(&targets("prepare"), "make test")
        .verify(TEST_ONLY)
        .assert_clean();
}

#[test]
fn a_folder_that_is_no_repository_works_too() {
    let shop = Shop::new();
    std::fs::remove_dir_all(shop.root().join(".git")).unwrap();
    shop.verify(TEST_ONLY).assert_clean();
}

#[test]
fn a_variable_excuses_a_failure_only_if_the_docs_set_it() {
    let targets =
        format!("test:\n\tpython3 -c \"import os; os.environ['SHOP_MODE']\"\n\t{RUN_TESTS}\n");
    with_targets(&targets, "export SHOP_MODE=dev\nmake test")
        .verify(TEST_ONLY)
        .assert_skipped("$SHOP_MODE");
    with_targets(&targets, "make test")
        .verify(TEST_ONLY)
        .assert_only("entry/command-fails", "SHOP_MODE");
}

#[test]
fn a_library_that_the_registry_lacks_is_skipped_in_any_command() {
    after("echo '[ERROR] Could not resolve dependencies for project a:shop:jar:1'; exit 1")
        .verify(TEST_ONLY)
        .assert_skipped("a package registry");
}

#[test]
fn a_command_that_does_two_jobs_is_run_for_the_first_alone() {
    let wears_out = "mkdir -p out; echo >> out/runs; test $$(wc -l < out/runs) -lt 3";
    let shop = after(wears_out);
    let settings = "[commands]\ntest = 'make test'\nlint = 'make test'\n";
    shop.write("repo-audit.toml", settings);
    let verdict = shop.verify("--only commands --job test,lint");
    verdict.assert_clean();
    let jobs: Vec<_> = verdict.list("runs").iter().map(|run| &run["job"]).collect();
    assert_eq!(jobs, ["test", "test", "lint", "lint"]);
}

#[test]
fn only_development_data_counts_as_shared() {
    let shop = after("sh step.sh");
    shop.write(
        ".gitignore",
        "*.json\n*.md\n*.db\n__pycache__/\n!README.md\n",
    );
    shop.write(
        "step.sh",
        "mkdir -p data/tmp .tool; touch data/tmp/a.json data/a.md a.json .tool/a.db",
    );
    shop.verify(TEST_ONLY).assert_clean();
    shop.write("step.sh", "mkdir -p .data; touch .data/orders.json");
    shop.verify(TEST_ONLY)
        .assert_only("feedback/shared-test-data", "creates `.data/orders.json`");
    shop.write("data/orders.csv", "1\n");
    for step in ["echo 2 >> data/orders.csv", "rm -f data/orders.csv"] {
        shop.write("step.sh", step);
        let measured = serde_json::json!(shop.verify(TEST_ONLY).measured()).to_string();
        assert!(measured.contains("changes `data/orders.csv`"), "{measured}");
    }
}

#[test]
fn only_the_tests_are_told_that_this_is_ci() {
    let settings = "[commands]\ntest = 'test \"$CI\" = true'\nlint = 'test -z \"$CI\"'\n";
    Shop::giving("", &[("repo-audit.toml", settings)])
        .verify("--only commands --job test,lint")
        .assert_clean();
}

#[test]
fn one_commands_leavings_are_gone_before_the_next() {
    let settings = "[commands]\ninstall = 'touch kept'\ntest = 'touch stray'\nlint = 'test -e kept -a ! -e stray'\n";
    let verdict = Shop::giving("", &[("repo-audit.toml", settings)])
        .verify("--only commands --job install,test,lint");
    assert_eq!(verdict.rules(), ["entry/dirties-tree"; 2]);
    assert!(verdict.list("runs").iter().all(|run| run["passed"] == true));
}

#[test]
fn a_command_runs_in_the_folder_that_has_its_target() {
    let verdict = Shop::giving(
        "make test",
        &[("api/Makefile", &format!("test:\n\tcd .. && {RUN_TESTS}\n"))],
    )
    .verify(TEST_ONLY);
    verdict.assert_clean();
    assert_eq!(verdict.list("runs")[0]["directory"], "api");
    assert!(verdict.stderr.contains("`make test` (in api)"));
}

#[test]
fn a_word_for_shipping_refuses_a_command_only_where_it_ships() {
    for (step, is_refused) in [
        ("echo deploy", false),
        ("grep -c release README.md", false),
        ("sh tidy.sh release", false),
        ("kubectl version --client", false),
        ("kubectl apply -f shop.yaml", true),
        ("twine upload dist/shop.whl", true),
        ("sh publish.sh", true),
    ] {
        // The step is never reached.
        let shop = after(&format!("python3 -c 'exit(1)'\n\t{step}"));
        assert_eq!(
            shop.verify(TEST_ONLY).list("runs").is_empty(),
            is_refused,
            "{step}"
        );
    }
}

#[test]
fn an_install_that_fails_the_second_time_does_not_excuse_the_tests() {
    let settings = "[commands]\ninstall = 'mkdir out'\ntest = 'false'\n";
    let verdict = Shop::giving("", &[("repo-audit.toml", settings)])
        .verify("--only commands --job install,test");
    let mut rules = verdict.rules();
    rules.sort();
    assert_eq!(rules, ["entry/command-fails", "entry/not-repeatable"]);
}

#[test]
fn the_run_command_is_started_once_even_if_it_also_does_another_job() {
    let settings = "[commands]\ntest = ':'\nlint = 'true'\nformat = 'true'\nrun = 'true'\n";
    let verdict = Shop::giving("", &[("repo-audit.toml", settings)]).verify("--only commands");
    let jobs: Vec<_> = verdict.list("runs").iter().map(|run| &run["job"]).collect();
    assert_eq!(jobs[2..], ["lint", "lint", "format", "format", "run"]);
    assert_eq!(verdict.list("runs")[4]["command"], "true");
}

#[test]
fn one_runner_that_finds_no_test_is_not_accused_beside_a_second() {
    let verdict = |recipe: &str| {
        let shop = Shop::with_recipe(recipe);
        shop.write("../bin/bats", "#!/bin/sh\necho all good\n");
        shop.verify_with("pytest", "echo no tests ran", TEST_ONLY)
    };
    verdict("pytest\n\tbats tests").assert_clean();
    verdict("mkdir -p out\n\tpytest").assert_only("feedback/no-tests", "no tests ran");
}

#[test]
fn only_the_tests_are_blamed_for_writing_data_and_only_the_projects_own() {
    let settings = "[commands]\ninstall = 'touch shop.db'\ntest = 'cat shop.db; mkdir -p fixtures; touch fixtures/a.db; ln -sf shop.db latest.db'\n";
    Shop::giving("", &[("repo-audit.toml", settings)])
        .verify("--only commands --job install,test")
        .assert_clean();
}

#[test]
fn a_changed_mode_or_link_dirties_the_tree_and_an_untouched_link_does_not() {
    for (step, change) in [
        ("test -L latest -a -x till.sh", None),
        ("chmod +x shop.py", Some("M shop.py")),
        ("ln -sf README.md latest", Some("M latest")),
        ("rm -f latest", Some("D latest")),
    ] {
        let shop = Shop::with_recipe(step);
        shop.write("README.rs", "");
        shop.write("till.sh", "#!/bin/sh\n");
        std::os::unix::fs::symlink("README.rs", shop.root().join("latest")).unwrap();
        let verdict = shop.verify(TEST_ONLY);
        match change {
            Some(change) => verdict.assert_only("entry/dirties-tree", change),
            None => verdict.assert_clean(),
        }
    }
}

#[test]
fn shipping_is_seen_behind_a_script_name_a_wrapper_or_the_settings() {
    let scripts = |name: &str| {
        format!(
            "{{\"scripts\": {{\n\"test\": \"npm run all\",\n\"all\": \"run-s d*\",\n\"{name}\": \"node shop.js\"\n}}}}"
        )
    };
    let command = |test: &str| format!("[commands]\ntest = 'exit 1; {test}'\n");
    for (file, text, is_refused) in [
        ("package.json", scripts("deploy:site"), true),
        ("package.json", scripts("data"), false),
        ("repo-audit.toml", command("sudo -n true"), true),
        ("repo-audit.toml", command("gh-pages -d site"), true),
        ("repo-audit.toml", command("make lint release"), true),
        ("repo-audit.toml", command("pytest deploy"), false),
    ] {
        let verdict = Shop::giving("", &[(file, &text)]).verify_with("npm", "", TEST_ONLY);
        assert_eq!(verdict.list("runs").is_empty(), is_refused, "{text}");
    }
}

#[test]
fn a_tracked_file_that_became_a_folder_is_copied_as_one() {
    let shop = Shop::with_recipe("cat shop.py/notes.txt");
    std::fs::remove_file(shop.root().join("shop.py")).unwrap();
    shop.write("shop.py/notes.txt", "");
    shop.verify(TEST_ONLY).assert_clean();
}
