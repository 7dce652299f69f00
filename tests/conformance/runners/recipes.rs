//! Probes of make, just, Task, mise and Cargo.

use crate::probe::{Dice, Probe, quoted};

pub fn make(dice: &mut Dice, probe: &mut Probe) {
    let file = dice.pick(&["Makefile", "Makefile", "makefile", "GNUmakefile"]);
    for _ in 0..2 {
        probe.add(
            file,
            dice.maybe(&[
                "SHELL := bash\n",
                "SHELL := bash -o pipefail\n",
                "SHELL = /usr/bin/env bash\n.SHELLFLAGS := -eu -o pipefail -c\n",
                ".SHELLFLAGS = -ec\n",
                ".ONESHELL:\n",
                ".IGNORE:\n",
                "MAKEFLAGS += -i\n",
                "MAKEFLAGS += --no-print-directory\n",
                ".PHONY: NAME\n",
                ".PHONY: NAME docs\n",
                "-include .env\n",
                "VERSION := $(shell echo 1)\n",
                "define HELP\nusage: test-ui\nendef\n",
                "export PATH\n",
                "docs: export A = b\n",
                "OBJECTS = $(patsubst %.c,%.o,$(wildcard src/*.c))\n$(OBJECTS): ; true\n",
                "ifeq ($(OS),Windows_NT)\nSHELL := cmd\nendif\n",
            ]),
        );
    }
    let lines = dice.pick(&[
        "\tBODY\n",
        "\tBODY\n",
        "\t@BODY\n",
        "\t-BODY\n",
        "\t@echo start\n\tBODY\n",
        "\tBODY\n\t@echo end\n",
        "\ttrue && \\\n\t  BODY\n",
    ]);
    let recipe = lines.replace("BODY", dice.body());
    let rule = dice
        .pick(&[
            "NAME:\nRECIPE",
            "NAME: docs ## Runs them\nRECIPE",
            "NAME::\nRECIPE",
            "other NAME: | docs\nRECIPE",
            "NAME: inner\ninner:\nRECIPE",
            "NAME: gone\nRECIPE",
            "NAME:\n\t$(MAKE) inner\ninner:\nRECIPE",
            "NAME:\n\t$(MAKE) gone\n",
            "GOALS = NAME other\n$(GOALS):\nRECIPE",
            "test-%:\nRECIPE",
            "KINDS := PART cli\n$(addprefix test-,$(KINDS)):\nRECIPE",
            "KINDS := PART cli\n$(KINDS:%=test-%): test-%:\nRECIPE",
            "$(foreach p,PART cli,test-$(p)):\nRECIPE",
            "$(patsubst parts/%.txt,test-%,$(wildcard parts/*.txt)):\nRECIPE",
            "define rule\ntest-$(1):\nRECIPEendef\n$(eval $(call rule,PART))\n",
            "ifndef NOT_SET\nGOAL = NAME\nelse\nGOAL = other\nendif\n$(GOAL):\nRECIPE",
            "ifdef NOT_SET\nNAME:\n\t./scripts/gone.sh\nelse\nNAME:\nRECIPEendif\n",
            "NAME: SHELL := bash -o pipefail\nNAME:\nRECIPE",
            "NAME:\n    pytest -q\n",
            "NAME:\nRECIPE",
            "NAME:\nRECIPE",
        ])
        .replace("RECIPE", &recipe);
    probe.add("parts/PART.txt", "\n");
    probe.add(file, "docs:\n\t@true\n");
    if dice.one_in(4) {
        probe.add(
            file,
            dice.pick(&[
                "include mk/rules.mk\n",
                "include mk/*.mk\n",
                "DIR = mk\n-include $(DIR)/rules.mk\n",
            ]),
        );
        probe.add("mk/rules.mk", &rule);
    } else {
        probe.add(file, &rule);
    }
    if dice.one_in(10) {
        probe.add("NAME/data.txt", "\n");
    }
    let options = dice.maybe(&[
        "-s",
        "-j4",
        "-j 2",
        "-k",
        "--no-print-directory",
        "-sk",
        "-C .",
        "-i",
        "-B",
        "--warn-undefined-variables",
        "-I mk",
        "--jobs=2",
    ]);
    let after = dice.maybe(&["V=1", "CFLAGS+=-g", "V:=1", "only-name=x", "docs", "-s"]);
    match dice.below(8) {
        0 => probe.ask(&format!("make -f{file} {options} NAME {after}")),
        1 => probe.ask(&format!("cd web && make -C .. {options} NAME {after}")),
        _ => probe.ask(&format!("make {options} NAME {after}")),
    }
}

pub fn just(dice: &mut Dice, probe: &mut Probe) {
    let file = dice.pick(&["justfile", "Justfile", ".justfile", "JUSTFILE"]);
    probe.add(file, "set unstable\nmode := 'debug'\n");
    let settings = dice.maybe(&[
        "set shell := [\"bash\", \"-euo\", \"pipefail\", \"-c\"]\n",
        "set shell := ['bash', '-ce']\n",
        "set shell := [\n  'bash',\n  '-o', 'pipefail',\n  '-c',\n]\n",
        "set shell := ['bash', '-cu']\n",
        "set dotenv-load\n",
        "set positional-arguments := true\n",
        "set windows-shell := ['pwsh', '-c']\n",
    ]);
    probe.add(file, settings);
    probe.add(
        file,
        dice.maybe(&[
            "usage := '''\ntest-ui: not a recipe\n'''\n",
            "# in C:\\\n",
            "set key value:\n    @echo {{key}}\n",
            "kind := if mode == 'a' {\n  'b'\n} else { 'c' }\n",
            "export A := `echo b`\n",
        ]),
    );
    probe.add(file, "docs:\n    @true\n");
    let recipe = dice
        .pick(&[
            "NAME:\n    BODY\n",
            "NAME:\n    BODY\n",
            "@NAME: docs # uses x := 1\n    BODY\n",
            "NAME *args:\n    BODY\n",
            "NAME url='a:=b':\n    @BODY\n",
            "NAME:\n    -BODY\n",
            "NAME:\n    BODY\n    echo end\n",
            "NAME:\n    #!/usr/bin/env bash\n    BODY\n    echo end\n",
            "NAME:\n    #!/usr/bin/env bash\n    set -euo pipefail\n\n    BODY\n    echo end\n",
            "[script('bash')]\nNAME:\n    BODY\n    echo end\n",
            "[script]\nNAME:\n    BODY\n    echo end\n",
            "[private, group('a')]\nNAME:\n    BODY\n",
            "alias NAME := inner\ninner:\n    BODY\n",
            "NAME: (inner 'a b')\ninner word:\n    BODY\n",
            "NAME: && inner\n    echo start\ninner:\n    BODY\n",
            "NAME:\n    just inner\ninner:\n    BODY\n",
            "NAME:\n    just gone\n",
            "[windows]\nNAME:\n    ./scripts/gone.sh\n[unix]\nNAME:\n    BODY\n",
        ])
        .replace("BODY", dice.body());
    let options = dice.maybe(&[
        "-q",
        "--color never",
        "--set mode release",
        "mode=release",
        "--yes",
        "--dotenv-filename .env.test",
        "--no-highlight",
        "--timestamp-format %H",
        "docs",
    ]);
    probe.add(".env.test", "A=1\n");
    match dice.below(8) {
        0 => {
            probe.add(file, "import 'more.just' # shared\n");
            probe.add("more.just", &recipe);
        }
        1 => {
            probe.add(file, "mod ci\n");
            probe.add(
                "ci.just",
                &format!("set unstable\ndocs:\n    @true\n{recipe}"),
            );
            return probe.ask(dice.pick(&["just ci::NAME", "just ci NAME"]));
        }
        _ => probe.add(file, &recipe),
    }
    match dice.below(8) {
        0 => probe.ask("cd web && just NAME"),
        1 => probe.ask(&format!("just -f {file} {options} NAME")),
        2 => probe.ask("just ./NAME"),
        _ => probe.ask(&format!("just {options} NAME")),
    }
}

pub fn task(dice: &mut Dice, probe: &mut Probe) {
    let file = dice.pick(&[
        "Taskfile.yml",
        "Taskfile.yml",
        "taskfile.yaml",
        "taskfile.dist.yml",
    ]);
    let tasks = dice
        .pick(&[
            "NAME: BODY",
            "NAME: [BODY, echo end]",
            "NAME: {cmds: [BODY]}",
            "NAME: {cmd: BODY}",
            "NAME: {set: [pipefail], cmds: [BODY]}",
            "NAME: {cmds: [{cmd: BODY, set: [pipefail]}]}",
            "NAME: {ignore_error: true, cmds: [BODY]}",
            "NAME: {cmds: [{cmd: BODY, ignore_error: true}]}",
            "NAME: {internal: true, cmds: [BODY]}",
            "inner: {aliases: [NAME], cmds: [BODY]}",
            "NAME: {deps: [inner]}\n  inner: {internal: true, cmds: [BODY]}",
            "NAME: {cmds: [echo start, {task: inner}]}\n  inner: BODY",
            "NAME: {deps: [gone], cmds: [BODY]}",
            "NAME: {preconditions: [{sh: BODY}], cmds: [echo ok]}",
            "test-*: {cmds: [BODY]}",
            "NAME: {cmds: [{cmd: ./scripts/gone.sh, platforms: [windows]}, BODY]}",
            "NAME: {cmds: [{defer: echo end}, BODY]}",
        ])
        .replace("BODY", &quoted(dice.body()));
    probe.add(
        file,
        &format!(
            "version: '3'\n{}",
            dice.maybe(&["set: [pipefail]\n", "silent: true\n", "vars: {A: b}\n"])
        ),
    );
    let options = dice.maybe(&[
        "-s",
        "--interval 500ms",
        "-o prefixed",
        "-C 2",
        "--output group --output-group-begin start",
        "-d .",
        "A=c",
        "docs",
        "--disable-fuzzy",
    ]);
    let (includes, prefix) = dice.pick(&[
        ("", ""),
        ("", ""),
        ("", ""),
        ("{ci: ./ci}", "ci:"),
        ("{ci: {taskfile: ci/Taskfile.yml, aliases: [c]}}", "c:"),
        ("{ci: {taskfile: ci, flatten: true}}", ""),
    ]);
    if includes.is_empty() {
        probe.add(file, &format!("tasks:\n  docs: 'true'\n  {tasks}\n"));
    } else {
        probe.add(
            file,
            &format!("includes: {includes}\ntasks:\n  docs: 'true'\n"),
        );
        probe.add(
            "ci/Taskfile.yml",
            &format!("version: '3'\ntasks:\n  {tasks}\n"),
        );
    }
    match dice.below(8) {
        0 => probe.ask(&format!("cd web && task {prefix}NAME")),
        1 => probe.ask(&format!("task -t {file} {prefix}NAME -- -k fast")),
        _ => probe.ask(&format!("task {options} {prefix}NAME")),
    }
}

pub fn mise(dice: &mut Dice, probe: &mut Probe) {
    let main = dice.pick(&["mise.toml", ".mise.toml", ".config/mise.toml"]);
    probe.add(main, "[tasks.docs]\nrun = 'true'\n");
    let body = dice.body();
    let tasks = dice.pick(&[
        "[tasks.NAME]\nrun = BODY\n", "[tasks.NAME]\nrun = [BODY, 'echo end']\n", "[tasks.inner]\nalias = 'NAME'\nrun = BODY\n", "[tasks.NAME]\ndepends = ['inner']\n[tasks.inner]\nrun = BODY\n",
        "[tasks.NAME]\ndepends_post = ['inner']\nrun = 'echo start'\n[tasks.inner]\nrun = BODY\n", "[tasks.NAME]\ndepends = ['gone']\nrun = BODY\n",
        "[tasks.NAME]\nshell = 'bash -o pipefail -c'\nrun = BODY\n", "[tasks.NAME]\nrun = [{task = 'inner'}]\n[tasks.inner]\nrun = BODY\n",
    ]).replace("BODY", &quoted(body));
    match dice.below(7) {
        0 => probe.add("mise-tasks/NAME", &format!("#!/bin/sh\n{body}\n")),
        1 => probe.add(".config/mise/conf.d/more.toml", &tasks),
        2 => {
            probe.add("mise.ci.toml", &tasks);
            return probe.ask(dice.pick(&["mise -E ci run NAME", "MISE_ENV=ci mise run NAME"]));
        }
        _ => probe.add(main, &tasks),
    }
    probe.ask(dice.pick(&[
        "mise run NAME",
        "mise run NAME",
        "mise r NAME",
        "mise run -o prefix NAME",
        "mise run -j 2 NAME",
        "mise run docs ::: NAME",
        "cd web && mise run NAME",
        "mise run --no-cache NAME",
    ]));
}

pub fn cargo(dice: &mut Dice, probe: &mut Probe) {
    probe.add(
        "Cargo.toml",
        "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n",
    );
    probe.add(
        "crates/till/Cargo.toml",
        "[package]\nname = 'shop-till'\nversion = '0.1.0'\nedition = '2021'\n",
    );
    probe.add("crates/till/src/lib.rs", "");
    let (program, table) = dice.pick(&[
        ("src/bin/seed.rs", ""),
        ("src/bin/seed/main.rs", ""),
        (
            "tools/a.rs",
            "[[bin]]\nname = 'seed'\npath = 'tools/a.rs'\n",
        ),
        ("src/main.rs", ""),
    ]);
    probe.add(&format!("crates/till/{program}"), "fn main() {}\n");
    probe.add("crates/till/Cargo.toml", table);
    probe.add(
        ".cargo/config.toml",
        dice.maybe(&[
            "[alias]\nxtask = 'check -p shop-till'\n",
            "[alias]\nxtask = ['check', '--package', 'gone']\n",
        ]),
    );
    let selection = dice.pick(&[
        "-p shop-till",
        "-p till",
        "--package=shop-till",
        "-pshop-till",
        "--bin seed",
        "--bin shop-till",
        "-p 'shop-*'",
        "--lib --package shop-tills",
    ]);
    if dice.one_in(5) {
        probe.ask("cargo xtask");
    } else {
        probe.ask(&format!(
            "cargo {} check {selection}",
            dice.maybe(&["-q", "--offline", "--color never"])
        ));
    }
}
