//! Systems and hook managers that are not read. What they run is unknown, not absent.

use std::collections::HashSet;

use super::pipeline::Ci;
use crate::model::{Label, Place};
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
use crate::parse::words::{Words, spaced};
use crate::scanner::role::Role;
use crate::scanner::{File, Limit, Repo};

/// Files and folders that belong to such a system.
const MARKS: &[&str] = &[
    ".teamcity",
    ".tekton",
    ".builds",
    ".build.yml",
    ".zuul.yaml",
    ".zuul.d",
    "zuul.d",
    ".taskcluster.yml",
    ".evergreen",
    ".kokoro",
    ".prow.yaml",
    ".bazelci",
    ".harness",
    ".gocd",
    "bamboo-specs",
    "bitrise.yml",
    "ci_scripts",
    ".ci.yaml",
    ".space.kts",
    "hk.pkl",
    ".overcommit.yml",
    "grumphp.yml",
    "captainhook.json",
];
/// Words in the name of a file or folder that some other system reads.
const PIPELINE_WORDS: &[&str] = &[
    "ci",
    "cicd",
    "pipeline",
    "pipelines",
    "presubmit",
    "jenkins",
    "jenkinsfile",
];
const PIPELINE_KEYS: &[&str] = &[
    "pipeline:",
    "pipelines:",
    "stages:",
    "steps:",
    "jobs:",
    "workflows:",
    "buildvariants:",
];
/// These systems are told on their server which file to read.
static FREELY_PLACED: Words = Words::new(&["azure pipeline*", "jenkins"]);
static SAYS_TESTS: Words = Words::new(&[
    "test", "tests", "pytest", "rspec", "phpunit", "jest", "vitest", "ctest", "tox", "nox",
]);
const CANDIDATES: Limit = (
    50,
    Label::new("files that may be pipelines", "个可能是流水线的文件"),
);
/// Systems whose pipelines are set up on their server, so that only a badge or a link shows them.
static HOSTED: Words = Words::new(&[
    "teamcity*",
    "jenkins*",
    "buildbot",
    "bamboo",
    "prow",
    "buildkite.com",
    "dev.azure.com",
    "ci.appveyor.com",
    "bitrise.io",
]);
const BADGE_LINES: usize = 40;

/// Comes last, since it passes over the files that the others have read.
pub fn read(repo: &Repo, ci: &mut Ci) {
    ci.unread.extend(
        MARKS
            .iter()
            .filter(|mark| repo.exists(mark))
            .map(|mark| Place::file(mark)),
    );
    ci.unread.extend(badge(repo));
    let known: HashSet<&str> = ci
        .steps
        .iter()
        .map(|step| step.place.path.as_str())
        .collect();
    // Beside a pipeline that was read, a script under `ci/` is that pipeline's helper.
    let has_pipeline = ci.steps.iter().any(|step| !step.label.is_empty());
    let is_candidate = |file: &&File| {
        let is_near_the_top =
            file.path.matches('/').count() <= 2 && !file.path.starts_with(".github");
        let is_of_the_kind = matches!(path::extension(&file.path), "yml" | "yaml")
            || !has_pipeline && matches!(path::extension(&file.path), "" | "sh" | "groovy");
        let top = file.path.split('/').next().unwrap_or("");
        let is_in_a_pipelines_place = || {
            let words = spaced(top);
            words.split(' ').any(|word| PIPELINE_WORDS.contains(&word))
                && !top.starts_with(".gitlab")
        };
        let names_its_system = || {
            let is_settings = matches!(
                path::extension(&file.path),
                "yml" | "yaml" | "jenkins" | "groovy"
            );
            is_settings && file.role == Role::Own && FREELY_PLACED.is_in(&spaced(&file.path))
        };
        is_near_the_top && (is_of_the_kind && is_in_a_pipelines_place() || names_its_system())
    };
    let candidates = repo
        .under("")
        .filter(is_candidate)
        .filter(|file| !known.contains(file.path.as_str()));
    let found = repo.up_to(CANDIDATES, ".", candidates).find(|file| {
        repo.text(&file.path)
            .is_some_and(|text| SAYS_TESTS.is_in(text))
    });
    let shows_no_test = || !ci.steps.iter().any(|step| SAYS_TESTS.is_in(&step.script));
    let found = found.or_else(|| shows_no_test().then(|| by_its_shape(repo, &known))?);
    ci.unread.extend(found.map(|file| Place::file(&file.path)));
}

/// Settings near the top that are laid out as a pipeline, whatever they are called.
fn by_its_shape<'a>(repo: &'a Repo, known: &HashSet<&str>) -> Option<&'a File> {
    let is_candidate = |file: &&File| {
        file.role == Role::Own
            && matches!(path::extension(&file.path), "yml" | "yaml")
            && file.path.matches('/').count() <= 1
            && !file.path.starts_with(".git")
            && !known.contains(file.path.as_str())
    };
    let is_a_pipeline = |text: &str| {
        text.lines()
            .any(|line| starts_with_any(line, PIPELINE_KEYS))
            && SAYS_TESTS.is_in(text)
    };
    let candidates = repo.under("").filter(is_candidate);
    repo.up_to(CANDIDATES, ".", candidates)
        .find(|file| repo.text(&file.path).is_some_and(is_a_pipeline))
}

fn badge(repo: &Repo) -> Option<Place> {
    let readme = repo.first_of("", &["README.md", "README.rst", "README.adoc"])?;
    let is_badge = |line: &str| contains_any(line, &["![", "image:", "<img"]) && HOSTED.is_in(line);
    let line = repo
        .text(&readme)?
        .lines()
        .take(BADGE_LINES)
        .position(is_badge)?;
    Some(Place::line(&readme, line + 1))
}
