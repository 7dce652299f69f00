//! Probes of Poe, Nox, tox and Invoke.

use crate::probe::{Dice, Probe, quoted};

pub fn poe(dice: &mut Dice, probe: &mut Probe) {
    let tasks = dice
        .pick(&[
            "NAME = 'pytest -q'",
            "NAME = {shell = BODY}",
            "NAME = {shell = BODY}",
            "NAME = {cmd = './scripts/loose.sh'}",
            "NAME = ['inner']\ninner = {shell = BODY}",
            "NAME = {sequence = ['inner'], ignore_fail = true}\ninner = 'pytest'",
            "NAME = {sequence = ['inner'], ignore_fail = 'return_non_zero'}\ninner = 'pytest'",
            "NAME = {ref = 'inner'}\ninner = {shell = BODY}",
            "NAME = {cmd = 'echo end', deps = ['inner']}\ninner = {shell = BODY}",
            "NAME = ['gone']",
            "NAME = {shell = BODY, interpreter = 'bash'}",
        ])
        .replace("BODY", &quoted(dice.body()));
    probe.add(
        "pyproject.toml",
        "[project]\nname = 'shop'\nversion = '0'\n",
    );
    match dice.below(7) {
        0 => probe.add("poe_tasks.toml", &format!("[tasks]\n{tasks}\n")),
        1 => {
            probe.add("pyproject.toml", "[tool.poe]\ninclude = 'more.toml'\n");
            probe.add("more.toml", &format!("[tool.poe.tasks]\n{tasks}\n"));
        }
        2 => probe.add(
            "pyproject.toml",
            &format!("[tool.poe.groups.checks.tasks]\n{tasks}\n"),
        ),
        _ => probe.add("pyproject.toml", &format!("[tool.poe.tasks]\n{tasks}\n")),
    }
    probe.ask(dice.pick(&[
        "poe NAME",
        "poe NAME",
        "poe -q NAME",
        "poe --executor simple NAME",
        "poe -C . NAME",
        "cd web && poe NAME",
    ]));
}

pub fn nox(dice: &mut Dice, probe: &mut Probe) {
    probe.add("noxfile.py", "import sys\nimport nox\nnox.options.default_venv_backend = 'none'\n\n@nox.session\ndef docs(session):\n    pass\n\n");
    let session = dice.pick(&[
        "@nox.session(name='NAME')\ndef run(session):\n    session.run('pytest')\n",
        "@nox.session(\n    name=\"NAME\",\n    tags=['a'],\n)\ndef run(session):\n    session.run('pytest')\n",
        "if sys.platform != 'win32':\n    @nox.session(name='NAME')\n    def run(session):\n        session.run('pytest')\n",
        "@nox.session(name='NAME')\n@nox.parametrize('size', [1, 2])\ndef run(session, size):\n    session.run('pytest')\n",
        "def run(session):\n    session.run('pytest')\nnox.session(name='NAME')(run)\n",
        "sys.path.insert(0, '.')\nimport more\n",
    ]);
    probe.add("noxfile.py", session);
    probe.add(
        "more.py",
        "import nox\n@nox.session(name='NAME')\ndef run(session):\n    session.run('pytest')\n",
    );
    probe.ask(dice.pick(&[
        "nox -s NAME",
        "nox -s docs NAME",
        "nox --session=NAME",
        "nox -r -e NAME",
        "nox --noxfile noxfile.py -s NAME",
        "nox -s NAME -- -k fast",
        "nox --no-color -s NAME",
    ]));
}

pub fn tox(dice: &mut Dice, probe: &mut Probe) {
    let section = dice.pick(&[
        "[testenv:NAME]\ncommands = pytest {posargs}\n",
        "[testenv:NAME]\ncommands =\n    - pytest\n",
        "[testenv:NAME]\nignore_outcome = true\ncommands = pytest\n",
        "[testenv:test-{PART,cli}]\ncommands = pytest\n",
        "[testenv:NAME]\ncommands = ./scripts/loose.sh\n",
        "[testenv:NAME]\ncommands = pytest || true\n",
    ]);
    let (file, head) = dice.pick(&[
        ("tox.ini", "[tox]"),
        ("tox.ini", "[tox]"),
        ("setup.cfg", "[tox:tox]"),
    ]);
    probe.add(
        file,
        &format!("{head}\nskipsdist = true\n[testenv]\nallowlist_externals = *\n{section}"),
    );
    probe.ask(dice.pick(&[
        "tox -e NAME",
        "tox run -e NAME",
        "tox -q -e NAME -- -k fast",
    ]));
}

pub fn invoke(dice: &mut Dice, probe: &mut Probe) {
    let task = dice.pick(&[
        "@task\ndef test_PART(c):\n",
        "@task(name='NAME')\ndef run(c):\n",
        "@task(aliases=['NAME'])\ndef run(c):\n",
        "@task(\n    help={'fast': 'Fewer'},\n)\ndef test_PART(c, fast=False):\n",
    ]);
    probe.add(
        "tasks.py",
        &format!("from invoke import task\n\n{task}    c.run('pytest', in_stream=False)\n"),
    );
    probe.ask(dice.pick(&[
        "inv NAME",
        "invoke NAME",
        "inv -e NAME",
        "cd web && inv NAME",
    ]));
}
