//! The set-up that `verify` adds. Every installer is a stand-in, so nothing is downloaded.

use crate::harness::{Files, assert_says};
use crate::shop::{Shop, Verdict};

const WITH_INSTALL: &str = "--only commands --job install,test";
const STAND_INS: [&str; 11] = [
    "python3", "pip", "uv", "uvx", "poetry", "tox", "nox", "cargo", "go", "npm", "ruff",
];

fn verified(shop: &Shop, pytest: &str, args: &str) -> Verdict {
    for name in STAND_INS {
        shop.write(&format!("../bin/{name}"), "#!/bin/sh\n");
    }
    shop.verify_with("pytest", pytest, args)
}

/// Every step that is run to prepare the copy, a line each.
fn set_up(commands: &str, files: Files) -> String {
    let said = verified(
        &Shop::giving(commands, files),
        "echo 1 passed",
        WITH_INSTALL,
    )
    .stderr;
    let steps = said
        .lines()
        .filter_map(|line| line.strip_prefix("set-up: "));
    steps.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_python_tool_is_installed_from_where_the_project_declares_it() {
    for (file, text, install) in [
        (
            "pyproject.toml",
            "[project.optional-dependencies]\ndev = ['pytest', 'ruff']\nqa = ['PyTest>=8']\n",
            "pip install -e '.[qa]'",
        ),
        (
            "pyproject.toml",
            "[dependency-groups]\nbase = ['httpx']\nqa = ['pytest', {include-group = 'base'}]\n",
            "pip install httpx pytest",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.group.qa.dependencies]\npytest = '^8'\nhttpx = '*'\n",
            "pip install pytest httpx",
        ),
        (
            "pyproject.toml",
            "[dependency-groups]\nqa = ['pytest-mock', 'pytest_httpx', 'pytest2']\n",
            "pip install pytest",
        ),
        (
            "requirements/qa.txt",
            "httpx\n  pytest==8.0\n",
            "pip install -r requirements/qa.txt",
        ),
        ("tests/words.txt", "pytest\n", "pip install pytest"),
        (
            "setup.cfg",
            "[options.extras_require]\ntesting =\n  pytest\ndev =\n  ruff\n",
            "pip install -e '.[testing]'",
        ),
    ] {
        assert_eq!(
            set_up("pytest", &[(file, text)]),
            format!("`{install}`"),
            "{text}"
        );
    }
}

#[test]
fn coverage_brings_its_plugin() {
    for (option, plugin) in [
        ("--cov", " pytest-cov"),
        ("--cov=shop", " pytest-cov"),
        ("-q", ""),
    ] {
        assert_eq!(
            set_up(&format!("pytest {option}"), &[]),
            format!("`pip install pytest{plugin}`")
        );
    }
}

#[test]
fn a_launcher_adds_the_group_that_it_would_not_install_unasked() {
    for (command, declared, steps) in [
        (
            "uv run pytest",
            "[dependency-groups]\nqa",
            "`uv run true`\n`uv sync --inexact --group qa`",
        ),
        ("uv run pytest", "[dependency-groups]\ndev", "`uv run true`"),
        (
            "uv run pytest",
            "[project.optional-dependencies]\ndev",
            "`uv run true`\n`uv sync --inexact --extra dev`",
        ),
    ] {
        let project = format!("{declared} = ['pytest']\n");
        assert_eq!(set_up(command, &[("pyproject.toml", &project)]), steps);
    }
}

#[test]
fn a_launcher_is_prepared_only_for_the_recipes_that_run() {
    let tox = ("tox.ini", "[testenv]\ncommands = pytest\n");
    for makefile in [
        "test: # Runs every test, as CI does\n\t@tox -e py\nlint:\n\tuv run ruff check --select ALL --output-format concise\n",
        "lint:\n\tuv run ruff check\n\ntest:\n\techo Testing\n\ttox -e py\n",
    ] {
        assert_eq!(
            set_up("make test", &[("Makefile", makefile), tox]),
            "`tox -e py --notest`"
        );
    }
    let in_a_prerequisite = (
        "Makefile",
        "test: unit\nunit:\n\tuv run --with httpx pytest\n",
    );
    assert_eq!(
        set_up("make test", &[in_a_prerequisite]),
        "`uv run --with httpx true`"
    );
}

#[test]
fn build_tools_download_before_the_network_goes() {
    assert_eq!(
        set_up(
            "cargo test",
            &[("Cargo.toml", "[package]\nname = 'shop'\n")]
        ),
        "`cargo fetch`"
    );
    assert_eq!(
        set_up("go test ./...", &[("go.mod", "module shop\n")]),
        "`go mod download`"
    );
}

#[test]
fn an_install_inside_a_recipe_is_done_first_and_its_wheels_are_kept() {
    let makefile = "test:\n\tpip install -r requirements.txt\n\tpip list\n\tpytest\n";
    assert_says(
        &set_up(
            "make test",
            &[("Makefile", makefile), ("requirements.txt", "pytest\n")],
        ),
        &["`pip install -r requirements.txt`", "$pip wheel"],
        &["pip list"],
    );
    let by_name = [("Makefile", "test:\n\tpip install httpx\n\tpytest\n")];
    assert_says(
        &set_up("make test", &by_name),
        &["`pip install httpx`", "$pip wheel"],
        &[],
    );
}

#[test]
fn nothing_is_added_to_an_install_that_the_repository_gives_or_without_the_job() {
    let requirements = ("requirements.txt", "httpx\n");
    assert_eq!(
        set_up("pip install -r requirements.txt\npytest", &[requirements]),
        ""
    );
    let said = verified(
        &Shop::giving("pytest", &[]),
        "echo 1 passed",
        "--only commands --job test",
    )
    .stderr;
    assert_says(&said, &["test: `pytest`"], &["pip install"]);
}

#[test]
fn the_install_for_the_documentation_is_passed_over() {
    let files = [
        ("docs/requirements.txt", "sphinx\n"),
        ("requirements.txt", "pytest\n"),
        ("pyproject.toml", "[project]\nname = 'shop'\n"),
    ];
    for other in [
        "pip install -r docs/requirements.txt",
        "pip install -e '.[docs]'",
    ] {
        let shop = Shop::giving(
            &format!("{other}\npip install -r requirements.txt\npytest"),
            &files,
        );
        let verdict = verified(&shop, "echo 1 passed", WITH_INSTALL);
        assert_eq!(
            verdict.list("runs")[0]["command"],
            "pip install -r requirements.txt"
        );
        assert_says(&verdict.stderr, &[], &["docs"]);
    }
}

#[test]
fn at_most_four_further_steps_are_run_and_only_after_a_failure() {
    let copies: String = (1..=5)
        .map(|n| format!("cp example.ini {n}.ini\n"))
        .collect();
    let shop = Shop::giving(&format!("{copies}pytest"), &[("example.ini", "")]);
    assert_says(
        &verified(&shop, "echo 1 passed", WITH_INSTALL).stderr,
        &["4.ini`, only if a command fails"],
        &["set-up: `cp", "5.ini"],
    );
    verified(&shop, "cat 4.ini", WITH_INSTALL).assert_clean();
    verified(&shop, "cat 5.ini", WITH_INSTALL).assert_only("entry/command-fails", "5.ini");
}

#[test]
fn a_package_manager_is_installed_only_if_it_is_called_and_missing() {
    let plan = |command: &str, at_hand: &[&str]| {
        let settings = format!("[commands]\ntest = '{command}'\n");
        let shop = Shop::giving("", &[("repo-audit.toml", &settings)]);
        for name in at_hand {
            shop.write(&format!("../bin/{name}"), "#!/bin/sh\n");
        }
        shop.verify_on_a_bare_machine(WITH_INSTALL).stderr
    };
    for (command, at_hand, said, unsaid) in [
        ("tox", &[][..], "--no-compile tox &&", "corepack"),
        ("tox", &["tox"], "`tox --notest`", "pip install"),
        ("uvx pytest", &[], "--no-compile uv &&", "compile tox"),
        ("pdm run pytest", &[], "'pdm[locked]'", "compile uv"),
        ("pnpm exec vitest", &[], "~/.local/bin pnpm`", "yarn"),
        ("python3 -m nox", &[], "`pip install nox`", "install tox"),
        ("ls -d nox", &[], "test: `ls", "install"),
    ] {
        assert_says(&plan(command, at_hand), &[said], &[unsaid]);
    }
}

#[test]
fn each_launcher_builds_its_environment_without_running_the_tests() {
    for (command, first_step) in [
        ("uvx pytest -q", "`uvx pytest --version`"),
        ("uv run -m pytest", "`uv run true`"),
        ("uv run nox -s unit", "`uv run nox -s unit --install-only`"),
        ("./mvnw test", "`./mvnw test '-Dtest=*#noSuchTest'"),
        ("./gradlew test", "`echo 'allprojects {"),
    ] {
        let settings = format!("[commands]\ntest = '{command}'\n");
        let steps = set_up("", &[("repo-audit.toml", &settings)]);
        assert!(steps.starts_with(first_step), "{steps}");
        assert_eq!(steps.contains(".nox/*/bin/pip"), command.contains("nox"));
    }
}

#[test]
fn a_step_that_two_commands_need_is_run_once_in_each_folder() {
    let files = [("pyproject.toml", ""), ("api/pyproject.toml", "")];
    let steps = |lint: &str| {
        let shop = Shop::giving(&format!("uv run pytest\n{lint}"), &files);
        let said = verified(&shop, "", &format!("{WITH_INSTALL},lint")).stderr;
        said.matches("set-up: `uv run true`").count()
    };
    assert_eq!(steps("uv run ruff check"), 1);
    assert_eq!(steps("cd api\nuv run ruff check"), 2);
}

#[test]
fn tests_that_make_their_own_environment_need_no_pip_install_unless_the_docs_give_one() {
    let files = [
        ("tox.ini", "[testenv]\ncommands = pytest\n"),
        ("requirements.txt", "pytest\n"),
    ];
    for (commands, first_job) in [
        ("tox -e py", "test"),
        ("pytest", "install"),
        ("pip install -r requirements.txt\ntox -e py", "install"),
    ] {
        let verdict = verified(&Shop::giving(commands, &files), "", WITH_INSTALL);
        assert_eq!(verdict.list("runs")[0]["job"], first_job, "{commands}");
    }
}

#[test]
fn a_runner_outside_the_managers_environment_is_given_the_project_too() {
    for (install, declared, step) in [
        ("uv sync", "", "`pip install pytest -e .`"),
        ("make install", "", "`pip install pytest`"),
        (
            "uv sync",
            "[project.optional-dependencies]\nqa = ['pytest']\n",
            "`pip install -e '.[qa]'`",
        ),
    ] {
        let files = [
            (
                "pyproject.toml",
                &*format!("[tool.pytest.ini_options]\n{declared}"),
            ),
            ("Makefile", "install:\n\tpip install .\n"),
        ];
        assert_eq!(set_up(install, &files), step, "{install}");
    }
}

#[test]
fn further_steps_are_builds_copies_and_installs_by_the_same_tool() {
    let scripts = r#"{"scripts": {"test": "pytest", "build": "tsc", "build:watch": "tsc -w",
        "build:site": "tsc && gh-pages -d site", "start": "node shop.js"}}"#;
    let files = [
        ("package.json", scripts),
        ("web/package.json", scripts),
        ("a.ini", ""),
        ("Dockerfile", "FROM node\n"),
    ];
    for (step, times) in [
        ("npm run build", 1),
        ("npm run build\nnpm run build", 1),
        ("npm install --include=dev", 1),
        ("npm ci", 0),
        ("yarn install", 0),
        ("npm run build:watch", 0),
        ("npm run build:site", 0),
        ("docker build .", 0),
        ("npm run build && npm start", 0),
        ("cp a.ini b.ini && npm test", 0),
        ("cp <example> b.ini", 0),
        ("cd web\nnpm run build", 0),
    ] {
        let shop = Shop::giving(&format!("npm ci\nnpm test\n{step}"), &files);
        let said = verified(&shop, "", WITH_INSTALL).stderr;
        assert_eq!(said.matches("only if a command").count(), times, "{said}");
        let has_network = said.contains("with the network, only if");
        assert_eq!(has_network, step.starts_with("npm install"), "{said}");
    }
}

#[test]
fn further_steps_are_not_tried_after_a_hang_or_a_failed_install() {
    for (install, test) in [("true", "sleep 600"), ("false", "false")] {
        let settings = format!("[commands]\ninstall = '{install}'\ntest = '{test}'\n");
        let files = [("repo-audit.toml", &*settings), ("a.ini", "")];
        let verdict =
            Shop::giving("cp a.ini b.ini", &files).verify(&format!("{WITH_INSTALL} --timeout 1"));
        assert_says(&verdict.stderr, &["only if a command"], &["tried again"]);
    }
}

#[test]
fn only_a_step_of_the_set_up_that_fails_is_listed() {
    let shop = Shop::giving(
        "cargo test",
        &[("Cargo.toml", "[package]\nname = 'shop'\n")],
    );
    for (status, is_listed) in [(0, false), (1, true)] {
        let cargo = format!("test $1 = test || {{ echo 'error: no index'; exit {status}; }}");
        let verdict = shop.verify_with("cargo", &cargo, WITH_INSTALL);
        verdict.assert_clean();
        let skipped = verdict.report["skipped"].to_string();
        assert_eq!(skipped.contains("failed: error: no index"), is_listed);
    }
}

#[test]
fn only_a_bare_pip_install_gets_an_environment_and_only_one() {
    let python = "echo >> ~/made; mkdir -p ~/.venv";
    for (install, check) in [
        (
            "pip install httpx",
            "test $(wc -l < ~/made) = 1 -a $VIRTUAL_ENV = ~/.venv",
        ),
        (
            "make install",
            "test $(wc -l < ~/made) = 1 -a $VIRTUAL_ENV = ~/.venv",
        ),
        ("true", "test ! -e ~/made -a \"$VIRTUAL_ENV\" != ~/.venv"),
    ] {
        let settings = format!("[commands]\ninstall = '{install}'\ntest = 'make test'\n");
        let inner = if install == "true" {
            ""
        } else {
            "\tpip install rich\n"
        };
        let makefile = format!("install:\n\tpip install httpx\ntest:\n{inner}\tsh check.sh\n");
        let files = [
            ("repo-audit.toml", &*settings),
            ("Makefile", &makefile),
            ("check.sh", check),
            ("../bin/pip", "#!/bin/sh\n"),
        ];
        Shop::giving("", &files)
            .verify_with("python3", python, WITH_INSTALL)
            .assert_clean();
    }
}

#[test]
fn a_step_with_a_variable_in_it_is_not_run_apart_from_its_recipe() {
    for step in [
        "uv run --python $(PYTHON) pytest",
        "pip install $$PLUGIN\n\tpytest",
    ] {
        let makefile = format!("test:\n\t{step}\n");
        assert_says(
            &set_up("make test", &[("Makefile", &makefile)]),
            &[],
            &["$"],
        );
    }
}

#[test]
fn only_the_tool_that_does_the_job_is_looked_for_among_the_extras() {
    let files = [
        ("Makefile", "test:\n\truff check\n\tpytest\n"),
        (
            "pyproject.toml",
            "[project.optional-dependencies]\nlint = ['ruff']\nqa = ['pytest']\n",
        ),
    ];
    assert_eq!(set_up("make test", &files), "`pip install -e '.[qa]'`");
}
