//! What CI and committed git hooks run. Each system has a module, and a line in `SYSTEMS`.

mod cloud_build;
mod git_hooks;
mod github;
mod gitlab;
mod jenkins;
mod managed_hooks;
mod pipeline;

mod services;
mod test_run;
mod triggers;
mod unknown;

pub use self::pipeline::{Ci, CiStep, Idle};
pub use self::test_run::{Ignored, TestRun, test_run};

use crate::scanner::Repo;

/// Each finds its own files, and adds their steps.
const SYSTEMS: &[fn(&Repo, &mut Ci)] = &[
    github::read,
    gitlab::read,
    services::read,
    jenkins::read,
    cloud_build::read,
    git_hooks::read,
    managed_hooks::read,
    unknown::read,
];

pub fn read(repo: &Repo) -> Ci {
    let mut ci = Ci::default();
    for read_system in SYSTEMS {
        read_system(repo, &mut ci);
    }
    ci
}
