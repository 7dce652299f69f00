//! Whether CI runs the tests so that a failure counts.

use super::pipeline::{Ci, CiStep};
use crate::commands::resolution::{Resolution, Step};
use crate::commands::resolve::Resolver;
use crate::model::{Job, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, spaced};

static SAYS_TESTS: Words = Words::new(&[
    "test*", "spec", "specs", "pytest", "ci", "verify", "coverage", "测试",
]);

pub enum TestRun {
    Counts(Place),
    /// Tests run here, but their failure is lost.
    Ignored(Place),
    Unknown(Place),
    Never,
}

/// The best that any step does for the audited folder's tests.
pub fn test_run(ci: &Ci, resolver: &Resolver) -> TestRun {
    let scope = resolver.repo.scope.as_str();
    let (mut ignored, mut unknown) = (None, ci.unread.first().cloned());
    let mut steps: Vec<&CiStep> = ci.steps.iter().collect();
    steps.sort_by_key(|step| !step.script.contains("test"));
    for step in steps {
        let found: Resolution =
            resolver.resolve(&step.script, &step.folder, &step.place, step.shell);
        let in_reach: Vec<_> = found
            .steps
            .iter()
            .filter(|run| path::overlap(&run.folder, scope))
            .collect();
        let mut tests = in_reach
            .iter()
            .filter(|run| {
                run.jobs.has(Job::Test)
                    || run.jobs.has(Job::TestingBuild)
                    || run.is_opaque() && found.promised.has(Job::Test) && !found.is_unknown()
            })
            .peekable();
        if tests.peek().is_some() {
            let is_hidden = found.swallowed(Job::Test).is_some()
                || !in_reach
                    .iter()
                    .any(|run| run.swallowed.is_none() && !run.inert);
            if step.gates && !is_hidden && tests.any(|run| run.swallowed.is_none()) {
                return TestRun::Counts(step.place.clone());
            }
            ignored.get_or_insert(step.place.clone());
        } else if step.gates && !found.is_unknown() && step.may_hide_tests(&found) {
            unknown.get_or_insert(step.place.clone());
        }
    }
    unknown
        .map(TestRun::Unknown)
        .or(ignored.map(TestRun::Ignored))
        .unwrap_or(TestRun::Never)
}

impl CiStep {
    fn may_hide_tests(&self, found: &Resolution) -> bool {
        let inputs: Vec<&str> = self
            .inputs
            .descendants()
            .into_iter()
            .map(Node::str)
            .collect();
        let is_set_up = contains_any(
            &self.uses,
            &[
                "actions/",
                "docker/",
                "release",
                "install",
                "setup",
                "cache",
                "upload",
                "codecov",
                "report",
                "toolchain",
            ],
        );
        let is_unread = |run: &Step| {
            let is_chore = matches!(
                run.program(),
                "git"
                    | "gh"
                    | "go"
                    | "npm"
                    | "pip"
                    | "pip3"
                    | "apt-get"
                    | "sudo"
                    | "curl"
                    | "pipx"
                    | "python"
                    | "python3"
                    | "repo-audit"
                    | "test"
                    | "["
                    | "[["
                    | "grep"
                    | "find"
            ) && !run.argv.iter().any(|word| word.ends_with(".py"));
            run.is_opaque()
                && !is_chore
                && (self.script.trim_start().starts_with("${{")
                    || SAYS_TESTS.is_in(&spaced(&format!("{} {}", run.argv.join(" "), self.label))))
        };
        !self.uses.is_empty()
            && !is_set_up
            && SAYS_TESTS.is_in(&format!("{} {}", self.uses, inputs.join(" ")))
            || found.steps.iter().any(is_unread)
    }
}
