//! A GitHub workflow that runs the tests, written only where every step of it is known.

use super::edit::Plan;
use crate::commands::Suggestion;
use crate::commands::ci::TestRun;
use crate::drafts;
use crate::facts::Facts;
use crate::model::Job;

const FILE: &str = ".github/workflows/test.yml";
const OPENING: &str = "name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
";

/// What a new runner needs before a test program works.
struct SetUp {
    /// Every program that the test command runs must be one of these. Empty where `launcher` brings them.
    programs: &'static [&'static str],
    /// What the test command starts with.
    launcher: &'static str,
    /// A file that the steps read.
    needs: &'static str,
    steps: &'static [&'static str],
}

const PYTHON: &str =
    "uses: actions/setup-python@v5\n        with:\n          python-version: \"3.x\"";
const SET_UPS: &[SetUp] = &[
    SetUp {
        programs: &["cargo"],
        launcher: "",
        needs: "Cargo.toml",
        steps: &[],
    },
    SetUp {
        programs: &["go"],
        launcher: "",
        needs: "go.mod",
        steps: &["uses: actions/setup-go@v5\n        with:\n          go-version-file: go.mod"],
    },
    SetUp {
        programs: &[],
        launcher: "npm ",
        needs: "package-lock.json",
        steps: &["uses: actions/setup-node@v4", "run: npm ci"],
    },
    SetUp {
        programs: &[],
        launcher: "uv run ",
        needs: "uv.lock",
        steps: &["uses: astral-sh/setup-uv@v6", "run: uv sync --all-extras"],
    },
    SetUp {
        programs: &["pytest"],
        launcher: "pytest",
        needs: "requirements-dev.txt",
        steps: &[PYTHON, "run: {install} pytest"],
    },
    SetUp {
        programs: &["pytest"],
        launcher: "pytest",
        needs: "requirements.txt",
        steps: &[PYTHON, "run: {install} pytest"],
    },
];

impl SetUp {
    fn suits(&self, facts: &Facts, test: &Suggestion) -> bool {
        let mut steps = test.resolution.steps.iter().filter(|step| !step.inert);
        let has_programs =
            self.programs.is_empty() || steps.all(|step| self.programs.contains(&step.program()));
        has_programs && test.command.starts_with(self.launcher) && facts.repo.is_file(self.needs)
    }
}

pub fn add(plan: &mut Plan, facts: &Facts) {
    if let Some(text) = workflow(facts) {
        plan.change(FILE, |old| old.is_empty().then_some(text));
    }
}

fn workflow(facts: &Facts) -> Option<String> {
    let is_on_github = drafts::template_paths(facts).0.starts_with(".github")
        && facts
            .ci()
            .steps
            .iter()
            .all(|step| step.place.path.starts_with(".github/"));
    let needs_services = !facts.services_in_compose().is_empty();
    if !is_on_github || needs_services || !matches!(facts.test_run(), TestRun::Never) {
        return None;
    }
    // A colon or a hash would need quoting in YAML.
    let test = drafts::command(facts, Job::Test).filter(|test| {
        test.folder.is_empty() && !test.command.contains(": ") && !test.command.contains('#')
    })?;
    let set_up = SET_UPS.iter().find(|set_up| set_up.suits(facts, &test))?;
    let mut text = OPENING.to_owned();
    for step in set_up.steps {
        let step = match step.split_once("{install}") {
            Some((start, end)) => {
                let install = facts
                    .suggestion(Job::Install)
                    .filter(|found| found.command.starts_with("pip install"))?;
                format!("{start}{}{end}", install.command)
            }
            None => (*step).to_owned(),
        };
        text += &format!("      - {step}\n");
    }
    Some(format!("{text}      - run: {}\n", test.command))
}
