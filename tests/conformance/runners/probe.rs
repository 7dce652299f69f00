//! A generated repository with one command line, and the parts that all generators share.

use std::collections::BTreeMap;
use std::fmt;

/// SplitMix64, so that a seed gives the same probe everywhere.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Half of the time nothing.
    pub fn maybe(&mut self, choices: &[&'static str]) -> &'static str {
        if self.one_in(2) {
            ""
        } else {
            self.pick(choices)
        }
    }

    /// What a target runs, for a runner with a shell of its own that knows only lists and pipes.
    pub fn simple_body(&mut self) -> &'static str {
        if self.one_in(3) {
            "pytest"
        } else {
            self.pick(SIMPLE_BODIES)
        }
    }

    pub fn body(&mut self) -> &'static str {
        if self.one_in(3) {
            self.pick(SHELL_BODIES)
        } else {
            self.simple_body()
        }
    }
}

const SIMPLE_BODIES: &[&str] = &[
    "pytest -q && echo ok",
    "pytest || true",
    "pytest || exit 1",
    "pytest | tee log",
    "pytest; echo end",
    "cd web && pytest",
    "echo skipped",
    "./scripts/strict.sh",
    "./scripts/loose.sh",
    "sh scripts/strict.sh",
    "./scripts/gone.sh",
    "python3 scripts/gone.py",
    "cd web && ../scripts/strict.sh",
    "cp scripts/strict.sh made.sh && sh -e made.sh",
    "bash -o pipefail -c 'pytest | tee log'",
];
const SHELL_BODIES: &[&str] = &[
    "set -e; pytest; echo done",
    "set -e; pytest && echo ok; echo done",
    "set +e; pytest; echo done",
    "pytest || { echo no; exit 1; }",
    "(pytest) || echo failed",
    "pytest & wait",
    "check() { pytest || exit 1; }; check; echo done",
    "pytest; exit",
    "exec pytest; echo done",
    "if pytest; then echo ok; else echo no; fi",
    "if ! pytest; then exit 1; fi",
    "test -f scripts/gone.sh && ./scripts/gone.sh; pytest",
    "if [ -x scripts/gone.sh ]; then ./scripts/gone.sh; fi; pytest",
    "./scripts/gone.sh || pytest",
    "for part in a b; do pytest || exit 1; done",
];
const SHARED_FILES: &[(&str, &str)] = &[
    ("scripts/strict.sh", "#!/bin/sh -e\npytest\necho done\n"),
    ("scripts/loose.sh", "#!/bin/sh\npytest\necho done\n"),
    ("web/notes.txt", "\n"),
];

pub struct Probe {
    pub files: BTreeMap<String, String>,
    pub command: String,
    /// Run before the real program, and never seen by repo-audit.
    pub set_up: &'static str,
    /// A folder of the installation that comes first on the PATH.
    pub programs: &'static str,
    /// The target that the generator defines, and the one that the command asks for.
    pub defined: &'static str,
    pub asked: &'static str,
}

impl Probe {
    pub fn new(dice: &mut Dice) -> Probe {
        let defined = dice.pick(&["test-api", "test-db"]);
        let asked = if dice.one_in(4) {
            dice.pick(&["test-ui", "test-apis"])
        } else {
            defined
        };
        Probe {
            files: BTreeMap::new(),
            command: String::new(),
            set_up: "",
            programs: "",
            defined,
            asked,
        }
    }

    /// Appends to a file. In the text, `NAME` is the defined target and `PART` what follows its `test-`.
    pub fn add(&mut self, path: &str, text: &str) {
        let fill = |text: &str| {
            text.replace("NAME", self.defined)
                .replace("PART", &self.defined["test-".len()..])
        };
        let (path, text) = (fill(path), fill(text));
        self.files.entry(path).or_default().push_str(&text);
    }

    /// Sets the command, in which `NAME` is the target that is asked for.
    pub fn ask(&mut self, command: &str) {
        self.command = command
            .replace("NAME", self.asked)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
    }

    pub fn all_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self
            .files
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str()));
        own.chain(SHARED_FILES.iter().copied())
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files
            .iter()
            .try_for_each(|(path, text)| writeln!(out, "files.{path:?} = {text:?}"))
    }
}

/// As a string in JSON, TOML or YAML.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}
