use crate::harness::{Files, Repo, expect};

const RUNNERS: Files = &[
    ("app.py", ""),
    (
        "Makefile",
        "include mk/*.mk\nNAMES = alpha beta\n$(NAMES):\n\techo $@\ndocs-%:\n\tmkdocs $*\n",
    ),
    ("mk/check.mk", "unit:\n\tpytest\n"),
    (
        "package.json",
        r#"{"scripts": {"unit": "vitest run"}, "workspaces": ["web"]}"#,
    ),
    (
        "web/package.json",
        r#"{"name": "@shop/web", "scripts": {"e2e": "playwright test"}}"#,
    ),
    (
        "justfile",
        "alias u := unit\nunit *args:\n    pytest {{args}}\n",
    ),
    (
        "Taskfile.yml",
        "version: '3'\nincludes:\n  db: ./db\ntasks:\n  unit:\n    cmds: [pytest]\n",
    ),
    ("mise.toml", "[tasks.unit]\nrun = 'pytest'\n"),
    (
        "mise-tasks/all",
        "#!/bin/sh\n#MISE depends=[\"unit\"]\necho done\n",
    ),
    ("mise-tasks/db/seed", "#!/bin/sh\npsql -f seed.sql\n"),
    (
        "composer.json",
        r#"{"scripts": {"unit": ["@php vendor/bin/phpunit"]}}"#,
    ),
    ("deno.json", r#"{"tasks": {"unit": "deno test"}}"#),
    (
        "pyproject.toml",
        "[tool.poe.tasks]\nunit = 'pytest'\n[tool.hatch.envs.default.scripts]\nunit = 'pytest'\n[tool.pixi.tasks]\nunit = 'pytest'\n",
    ),
    ("tox.ini", "[testenv]\ncommands =\n    pytest {posargs}\n"),
    (
        "noxfile.py",
        "@nox.session\ndef unit(session):\n    session.run(\"pytest\")\n",
    ),
    ("Rakefile", "Rake::TestTask.new\n"),
    (".cargo/config.toml", "[alias]\nunit = 'test --lib'\n"),
    (
        "scripts/unit.sh",
        "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/..\"\npytest\necho done\n",
    ),
    ("bin/tool.js", ""),
];

fn as_docs(commands: &str) -> Vec<String> {
    commands
        .split(", ")
        .map(|command| format!("Run `{command}`."))
        .collect()
}

#[track_caller]
fn expect_commands(fires: bool, rule: &str, commands: &str) {
    expect(
        fires,
        rule,
        RUNNERS,
        "AGENTS.md",
        &as_docs(commands)
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn every_runner_is_followed_to_the_test_tool() {
    let commands = "make unit, npm run unit, pnpm unit, yarn unit, bun run unit, deno task unit, just u -k x, task unit, mise run unit, mise run all, nr unit, composer unit, \
        rake test, cargo unit, tox, nox -s unit, poe unit, pixi run unit, hatch run unit, uv run --frozen pytest, poetry run python -m pytest, \
        ./scripts/unit.sh, cd web && npm run e2e, pnpm --filter @shop/web e2e, npm run e2e -w web, turbo run e2e, go test ./..., mvn verify";
    expect_commands(false, "entry/no-test", commands);
    expect_commands(
        true,
        "entry/no-test",
        "make alpha, pytest --collect-only, mvn package -DskipTests",
    );
}

#[test]
fn absent_targets_and_scripts() {
    let commands = "make gone, npm run gone, pnpm test:gone, npm test, just gone, task gone, mise run gone, composer run gone, poe gone, \
        ./scripts/gone.sh, python scripts/gone.py, pnpm --filter @shop/web run gone";
    expect_commands(true, "entry/unknown-command", commands);
}

#[test]
fn commands_that_may_well_exist() {
    let commands = "make beta, make docs-serve, make <target>, pnpm vitest, npm ci, bun test, task db:reset, mise run db:seed, mise install, rake db:migrate, \
        tox -e py312, node bin/tool, cd my-app && npm run dev, just --list";
    expect_commands(false, "entry/unknown-command", commands);
    let prose = [
        "Never run `make gone`.",
        "Use `make unit`, not `make gone`.",
        "```sh\ncurl -O https://example.com/get.sh && ./get.sh\n```",
        "You just need it, so make sure.",
    ];
    expect(false, "entry/unknown-command", RUNNERS, "AGENTS.md", &prose);
    expect(
        false,
        "entry/unknown-command",
        &[("main.rs", "")],
        "README.md",
        &["It shortens the output of `npm test`."],
    );
}

#[test]
fn a_far_negation_does_not_excuse_a_command() {
    expect(
        true,
        "entry/unknown-command",
        RUNNERS,
        "AGENTS.md",
        &[
            "If the page doesn't show your change, then it may well be that you must run `npm run gone`.",
        ],
    );
}

#[test]
fn ways_to_swallow_a_failure() {
    let recipes = [
        "pytest || true",
        "-pytest",
        "pytest; echo done",
        "pytest 2>&1 | tee log",
        "echo no tests",
        "(cd . && pytest) || echo failed",
        "pytest || exit 0",
    ];
    expect(
        true,
        "entry/swallowed-failure",
        &[],
        "Makefile",
        &recipes
            .map(|recipe| format!("test:\n\t{recipe}\n"))
            .each_ref()
            .map(String::as_str),
    );
}

#[test]
fn failures_that_do_count() {
    let makefiles = [
        "test:\n\tpytest || { echo failed; exit 1; }\n",
        "test:\n\tpytest; status=$$?; rm -f log; exit $$status\n",
        "SHELL = bash -o pipefail\ntest:\n\tpytest | tee log\n",
        "test:\n\tpytest a || true\n\tpytest b\n",
        "test:\n\tif pytest; then echo ok; else exit 1; fi\n",
        "test: unit\nunit:\n\t./run-them\n",
        "lint:\n\truff check .\n\tmypy . || true\n",
    ];
    expect(
        false,
        "entry/swallowed-failure",
        &[],
        "Makefile",
        &makefiles,
    );
}

#[test]
fn an_older_toolchain_than_the_manifest_allows() {
    let others = &[("pyproject.toml", "[project]\nrequires-python = '>=3.11'\n")];
    expect(
        true,
        "entry/tool-mismatch",
        others,
        "README.md",
        &["Requires Python 3.9 or later."],
    );
    expect(
        false,
        "entry/tool-mismatch",
        others,
        "README.md",
        &[
            "Requires Python 3.12.",
            "The parser also reads Python 2 files.",
        ],
    );
}

#[test]
fn a_users_install_is_not_the_developers() {
    let others = &[("app.py", ""), ("requirements.txt", "")];
    expect(
        true,
        "entry/no-install",
        others,
        "README.md",
        &["Run `go get example.com/shop`.", "Run `npm install shop`."],
    );
}

#[test]
fn a_service_that_the_docs_never_mention() {
    let others = &[("compose.yaml", "services:\n  db:\n    image: postgres:16\n")];
    expect(
        true,
        "entry/undocumented-prerequisite",
        others,
        "README.md",
        &["Test with `pytest -q`."],
    );
    expect(
        false,
        "entry/undocumented-prerequisite",
        others,
        "README.md",
        &[
            "The tests need PostgreSQL.",
            "Run `docker compose up -d` first.",
        ],
    );
}

#[test]
fn a_subfolder_is_offered_its_own_command_and_sees_its_parents() {
    let repo = Repo::new(&[
        ("README.md", "Lint with `ruff check .`.\n"),
        ("unit2/Makefile", "test:\n\tpytest\n"),
        ("unit2/app.py", ""),
    ]);
    let out = repo.run("unit2 --area entry --all").out;
    assert!(
        out.contains("`make test`, run in `unit2/`") && !out.contains("entry/no-lint"),
        "{out}"
    );
}
