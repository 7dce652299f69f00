//! All that the docs and CI run.

use crate::commands::ci::{Ci, CiStep};
use crate::commands::{Documented, Resolution, Resolver, Step};
use crate::model::Job;
use crate::parse::data::Node;
use crate::parse::shell;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, spaced};

static SAYS_TESTS: Words = Words::new(&[
    "test*", "pytest", "nextest", "spec", "specs", "cov", "coverage", "e2e", "tox", "nox", "测试",
]);
/// An action with one of these in its name only prepares or reports.
const CHORES: &[&str] = &[
    "actions/",
    "setup",
    "install",
    "cache",
    "upload",
    "codecov",
    "coveralls",
    "report",
    "toolchain",
    "publish",
    "checkout",
];
/// They run a command of their own in another place, so any of their arguments may name a test run.
const CARRIERS: &[&str] = &[
    "docker", "podman", "nix", "earthly", "act", "xargs", "ssh", "melos", "dagger", "bash", "sh",
];

#[derive(Default)]
pub struct Invoked<'a> {
    pub steps: Vec<Step>,
    /// The commands as written, and the inputs of actions.
    pub texts: Vec<&'a str>,
    /// Something may run tests in a way that could not be followed.
    pub has_blind_spot: bool,
}

impl<'a> Invoked<'a> {
    pub fn by(docs: &'a [Documented], ci: &Ci) -> Invoked<'a> {
        let mut invoked = Invoked {
            has_blind_spot: !ci.unread.is_empty(),
            ..Invoked::default()
        };
        for command in docs.iter().filter(|command| command.is_usable()) {
            invoked.add(&command.text, "", command.resolution.clone());
        }
        invoked
    }

    pub fn add_ci_step(&mut self, resolver: &Resolver, step: &'a CiStep) {
        let inputs: Vec<&str> = step
            .inputs
            .descendants()
            .into_iter()
            .map(Node::str)
            .collect();
        if !step.uses.is_empty() && !contains_any(&step.uses, CHORES) {
            let description = format!("{} {} {}", step.uses, step.label, inputs.join(" "));
            self.has_blind_spot |= SAYS_TESTS.is_in(&spaced(&description));
        }
        self.texts.extend(inputs);
        let found = resolver.resolve(&step.script, &step.folder, &step.place, step.shell);
        self.add(&step.script, &step.label, found);
    }

    fn add(&mut self, text: &'a str, label: &str, found: Resolution) {
        let runs_known_tests = found.steps.iter().any(|step| step.jobs.has(Job::Test));
        let is_promised = found.promised.has(Job::Test) && !runs_known_tests;
        let mut unknown = found.steps.iter().filter(|step| step.is_opaque());
        self.has_blind_spot |= unknown.any(|step| is_promised || may_run_tests(step, label));
        self.texts.push(text);
        self.steps.extend(found.steps);
    }
}

/// For a step that could not be followed, in a CI step or job with this label.
fn may_run_tests(step: &Step, label: &str) -> bool {
    let says_tests = |text: &str| SAYS_TESTS.is_in(&spaced(text));
    let opening = step.argv[..step.argv.len().min(3)].join(" ");
    match step.program() {
        "test" | "[" | "[[" | "coverage" | "git" | "pip" | "exit" => false,
        program if CARRIERS.contains(&program) => says_tests(&step.argv.join(" ")),
        _ if step
            .argv
            .first()
            .is_some_and(|first| shell::is_dynamic(first)) =>
        {
            true
        }
        // A script's name may say nothing.
        _ if opening.contains('/') || opening.contains(".py") => {
            says_tests(&opening) || says_tests(label)
        }
        _ => says_tests(&opening),
    }
}
