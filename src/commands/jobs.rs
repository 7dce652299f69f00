//! Sets of jobs, and which job a target's name stands for.

use crate::model::Job;
use crate::parse::path;
use crate::parse::words::spaced;

/// Conventional target names, the most usual first.
pub fn target_names(job: Job) -> &'static [&'static str] {
    match job {
        Job::Install => &["install", "setup", "bootstrap", "deps", "sync"],
        Job::Run => &["run", "dev", "start", "serve", "server", "up"],
        Job::Test => &[
            "test",
            "tests",
            "spec",
            "pytest",
            "unit",
            "e2e",
            "runtests",
            "unittest",
            "unittests",
        ],
        Job::Lint => &["lint", "clippy", "vet", "typecheck", "check"],
        Job::Format => &["format", "fmt", "prettify", "prettier"],
        Job::Build | Job::TestingBuild => &["build", "compile"],
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jobs(u8);

impl Jobs {
    pub const NONE: Jobs = Jobs(0);

    pub const fn of(job: Job) -> Jobs {
        Jobs(1 << job as u8)
    }

    pub const fn and(self, job: Job) -> Jobs {
        Jobs(self.0 | Jobs::of(job).0)
    }

    pub fn has(self, job: Job) -> bool {
        self.0 & Jobs::of(job).0 != 0
    }

    pub fn without(self, other: Jobs) -> Jobs {
        Jobs(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// What a name such as `test:unit` or `run-tests.sh` promises.
    pub fn promised_by(name: &str) -> Jobs {
        let name = spaced(path::name(name));
        let says = |job: Job| {
            name.split(' ')
                .any(|word| target_names(job).contains(&word))
        };
        let first = name.split(' ').next().unwrap_or("");
        let job = match [
            Job::Format,
            Job::Test,
            Job::Lint,
            Job::Install,
            Job::Build,
            Job::Run,
        ]
        .into_iter()
        .find(|&job| says(job))
        {
            _ if matches!(
                first,
                "clean" | "generate" | "gen" | "update" | "publish" | "release" | "deploy"
            ) =>
            {
                None
            }
            _ if target_names(Job::Install).contains(&first) => Some(Job::Install),
            _ if first == "build" => Some(Job::Build),
            found => found,
        };
        job.map_or(Jobs::NONE, Jobs::of)
    }
}

impl std::ops::BitOr for Jobs {
    type Output = Jobs;

    fn bitor(self, other: Jobs) -> Jobs {
        Jobs(self.0 | other.0)
    }
}
