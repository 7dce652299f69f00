//! The set-up that `verify` adds. Every installer is a stand-in, so nothing is downloaded.

use crate::harness::{Files, assert_says};
use crate::shop::{Shop, Verdict};

const WITH_INSTALL: &str = "--only commands --job install,test";
const STAND_INS: [&str; 10] = [
    "python3", "pip", "uv", "poetry", "tox", "nox", "cargo", "go", "npm", "ruff",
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
