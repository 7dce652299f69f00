//! What CI and committed git hooks run, and whether a failure there counts.

mod github;
mod gitlab;
mod hooks;
mod jenkins;
mod others;

use super::resolve::Resolver;
use super::status::Shell;
use super::{Resolution, Step};
use crate::model::{Job, Label, Place};
use crate::parse::data::Node;
use crate::parse::names::listed;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, spaced};
use crate::scanner::{Limit, Repo};

const STEPS: Limit = (5_000, Label::new("CI steps", "个 CI 步骤"));
static SAYS_TESTS: Words = Words::new(&[
    "test*", "spec", "specs", "pytest", "ci", "verify", "coverage", "测试",
]);

/// One script or action of a pipeline.
#[derive(Clone, Debug, Default)]
pub struct CiStep {
    pub place: Place,
    pub script: String,
    /// A third-party action, orb or task that it calls instead.
    pub uses: String,
    pub inputs: Node,
    /// Its own name and its job's.
    pub label: String,
    pub folder: String,
    pub shell: Shell,
    /// It runs on changes, and its failure fails the pipeline.
    pub gates: bool,
    pub has_timeout: bool,
    /// It reads the pull request's description.
    pub reads_description: bool,
}

#[derive(Default)]
pub struct Ci {
    pub steps: Vec<CiStep>,
    /// Pipelines, or parts of one, that could not be read.
    pub unread: Vec<Place>,
    visited: usize,
}

pub enum TestRun {
    Counts(Place),
    /// Tests run here, but their failure is lost.
    Ignored(Place),
    Unknown(Place),
    Never,
}

impl Ci {
    pub fn read(repo: &Repo) -> Ci {
        let mut ci = Ci::default();
        github::read(repo, &mut ci);
        gitlab::read(repo, &mut ci);
        others::read(repo, &mut ci);
        jenkins::read(repo, &mut ci);
        hooks::read(repo, &mut ci);
        ci
    }

    /// Counts one more job or step of `file`, and says whether it may be read.
    fn has_room(&mut self, repo: &Repo, file: &str) -> bool {
        let has_room = repo.is_within_limit(file, self.visited.max(self.steps.len()), STEPS);
        self.visited += 1;
        if !has_room && self.unread.is_empty() {
            self.unread.push(Place::file(file));
        }
        has_room
    }

    /// The best that any step does for the audited folder's tests.
    pub fn test_run(&self, resolver: &Resolver) -> TestRun {
        let scope = resolver.repo.scope.as_str();
        let (mut ignored, mut unknown) = (None, self.unread.first().cloned());
        let mut steps: Vec<&CiStep> = self.steps.iter().collect();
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
                        || run.is_opaque()
                            && found.promised.has(Job::Test)
                            && found.missing.is_none()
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
            } else if step.gates && found.missing.is_none() && step.may_hide_tests(&found) {
                unknown.get_or_insert(step.place.clone());
            }
        }
        unknown
            .map(TestRun::Unknown)
            .or(ignored.map(TestRun::Ignored))
            .unwrap_or(TestRun::Never)
    }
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
            let is_chore = listed(
                "git gh go npm pip pip3 apt-get sudo curl pipx python python3 repo-audit test [ [[ grep find",
                run.program(),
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
