//! What CI and committed git hooks run. Each system or hook manager has a module, and a line in `SYSTEMS`.

mod github;
mod gitlab;
mod hooks;
mod jenkins;
mod others;
mod pipeline;
mod test_run;

pub use self::pipeline::{Ci, CiStep};
pub use self::test_run::{TestRun, test_run};

use crate::scanner::Repo;

/// Each finds its own files, and adds their steps.
const SYSTEMS: &[fn(&Repo, &mut Ci)] = &[
    github::read,
    gitlab::read,
    others::read,
    jenkins::read,
    hooks::read,
];

pub fn read(repo: &Repo) -> Ci {
    let mut ci = Ci::default();
    for read_system in SYSTEMS {
        read_system(repo, &mut ci);
    }
    ci
}
