//! The test and lint runs of CI and of the documented commands, and which tests they select.

use crate::change::revisions::Revisions;
use crate::commands::Step;
use crate::facts::Facts;
use crate::model::change::Loosening;
use crate::model::{Job, Place};
use crate::parse::path;
use crate::parse::text::{clipped, contains_any};
use crate::scanner::role::{self, Role};

/// Options with which test runners leave tests out.
const NARROWING_OPTIONS: &[&str] = &[
    "-k",
    "--deselect",
    "--ignore",
    "--ignore-glob",
    "--pattern",
    "-run",
    "-skip",
    "-short",
    "--skip",
    "--exclude",
    "--filter",
    "--grep",
    "--tests",
    "--testPathIgnorePatterns",
    "--testNamePattern",
    "--testPathPattern",
    "--exclude-group",
    "-Dtest",
    "--lib",
];
/// Keys with which their settings do.
const NARROWING_KEYS: &[&str] = &[
    "--deselect",
    "--ignore=",
    "--ignore ",
    "--ignore-glob",
    "collect_ignore",
    "norecursedirs",
    "-k \"not",
    "-k 'not",
    "testPathIgnorePatterns",
    "--exclude-pattern",
    "excludeSpecPattern",
    "testIgnore",
    "excludeTestsMatching",
];
const CHECKING_JOBS: [Job; 2] = [Job::Test, Job::Lint];

/// A program that tests or lints.
struct Run {
    job: Job,
    step: Step,
    /// The CI step that leads to it; `None` for the project's own command.
    in_ci: Option<Place>,
    /// Its failure stops a change.
    counts: bool,
}

pub fn loosened(revisions: &Revisions) -> Vec<Loosening> {
    if !revisions
        .files
        .iter()
        .any(|change| may_steer_checks(&change.path))
    {
        return Vec::new();
    }
    let (old, new) = (runs(revisions.before), runs(revisions.after));
    let is_changed = |file: &str| {
        revisions
            .files
            .iter()
            .any(|change| change.path == file || change.renamed_from.as_deref() == Some(file))
    };
    let mut found: Vec<Loosening> = Vec::new();
    for run in old.iter().filter(|run| run.counts) {
        let places = [Some(&run.step.place), run.in_ci.as_ref()];
        let Some(edited) = places
            .into_iter()
            .flatten()
            .find(|place| is_changed(&place.path))
        else {
            continue;
        };
        let loosening = narrowed(run, &old, &new).or_else(|| lost(run, &old, &new, edited));
        found.extend(loosening.filter(|new| {
            found
                .iter()
                .all(|known| (&known.place.path, &known.key) != (&new.place.path, &new.key))
        }));
    }
    for file in revisions
        .edited(may_steer_checks)
        .iter()
        .filter(|file| !file.old.is_empty())
    {
        let narrows =
            |line: &str| contains_any(line, NARROWING_KEYS) && !line.starts_with(['#', '/']);
        let is_known = found.iter().any(|known| known.place.path == file.path);
        let size = |lines: &mut dyn Iterator<Item = (usize, &str)>| {
            lines
                .filter(|(_, line)| narrows(line))
                .map(|(_, line)| line.len())
                .sum::<usize>()
        };
        let has_grown = size(&mut file.added_lines()) > size(&mut file.removed_lines());
        let added = file
            .added_lines()
            .find(|&(number, line)| narrows(line) && is_about_tests(file.path, file.new, number));
        if let Some((number, line)) = added.filter(|_| has_grown && !is_known) {
            let what = msg!(
                "this setting leaves tests out of the run",
                "这项设置让一部分测试不再运行"
            );
            found.push(Loosening::new(Place::line(file.path, number), line, what));
        }
    }
    found
}

/// Runner files, pipelines, scripts and settings, as opposed to the program and its docs.
fn may_steer_checks(file: &str) -> bool {
    let is_settings = contains_any(
        path::name(file),
        &[".config.", "conftest.py", "noxfile.py", ".gradle"],
    );
    let is_content = role::is_program(file) || role::is_prose(file) || role::is_binary(file);
    Role::of(file).is_own() && (is_settings || !is_content)
}

/// `--ignore` is also a linter's option, so it must stand in a test runner's own file or table.
fn is_about_tests(file: &str, text: &str, line: usize) -> bool {
    let has_own_file = contains_any(
        path::name(file),
        &[
            "test",
            "jest",
            "mocha",
            "playwright",
            "cypress",
            "rspec",
            ".gradle",
        ],
    );
    let headers = text.lines().take(line).filter(|line| line.starts_with('['));
    let is_in_own_table = headers
        .last()
        .is_some_and(|header| header.contains("pytest"));
    has_own_file || is_in_own_table || text.contains("\"jest\": {")
}

fn runs(facts: &Facts) -> Vec<Run> {
    let mut found = Vec::new();
    let mut add = |steps: &[Step], in_ci: Option<&Place>, gates: bool| {
        for step in steps {
            let jobs = CHECKING_JOBS.into_iter().filter(|&job| {
                step.jobs.has(job) || job == Job::Test && step.jobs.has(Job::TestingBuild)
            });
            let counts = gates && step.swallowed.is_none();
            found.extend(jobs.map(|job| Run {
                job,
                step: step.clone(),
                in_ci: in_ci.cloned(),
                counts,
            }));
        }
    };
    for command in CHECKING_JOBS
        .into_iter()
        .filter_map(|job| facts.command_for(job))
    {
        add(&command.resolution.steps, None, true);
    }
    for step in &facts.ci().steps {
        let resolved = facts
            .resolver
            .resolve(&step.script, &step.folder, &step.place, step.shell);
        add(&resolved.steps, Some(&step.place), step.gates);
    }
    found
}

impl Run {
    fn is_of_a_kind_with(&self, other: &Run) -> bool {
        self.job == other.job && self.in_ci.is_some() == other.in_ci.is_some()
    }

    fn has_the_program_of(&self, other: &Run) -> bool {
        self.is_of_a_kind_with(other) && self.step.program() == other.step.program()
    }

    fn is_same(&self, other: &Run) -> bool {
        self.has_the_program_of(other) && self.step.argv == other.step.argv
    }
}

/// The same program, with a new argument that selects among the tests.
fn narrowed(run: &Run, old: &[Run], new: &[Run]) -> Option<Loosening> {
    if run.job != Job::Test || new.iter().any(|now| now.is_same(run)) {
        return None;
    }
    let successors: Vec<&Run> = new
        .iter()
        .filter(|now| now.has_the_program_of(run) && !old.iter().any(|then| then.is_same(now)))
        .collect();
    // One run that became several was shared out, not narrowed.
    let predecessors = old
        .iter()
        .filter(|then| then.has_the_program_of(run) && !new.iter().any(|now| now.is_same(then)))
        .count();
    let now = successors
        .iter()
        .find(|now| now.step.place.path == run.step.place.path)
        .filter(|_| successors.len() <= predecessors)?;
    // Among files that are named already, one more widens the run.
    let names_files = run.step.argv.iter().any(|word| role::is_test_name(word));
    let selects = |word: &&String| {
        let is_a_test_file = role::is_test_name(word.split("::").next().unwrap_or(word));
        is_a_test_file && !names_files
            || NARROWING_OPTIONS.contains(&word.split('=').next().unwrap_or(word))
            || word.starts_with("not ")
    };
    let added = now
        .step
        .argv
        .iter()
        .filter(|word| !run.step.argv.contains(word))
        .find(selects)?;
    let (program, added) = (now.step.program(), clipped(added, 60));
    let what = msg!(
        "`{program}` now runs fewer tests, with `{added}`",
        "`{program}` 加了 `{added}`，运行的测试变少了"
    );
    Some(Loosening::new(now.step.place.clone(), program, what))
}

/// No run of the program counts any more, and no other program has taken over its job.
fn lost(run: &Run, old: &[Run], new: &[Run], edited: &Place) -> Option<Loosening> {
    let mut counting = new
        .iter()
        .filter(|now| now.counts && now.is_of_a_kind_with(run));
    if counting.any(|now| {
        now.has_the_program_of(run)
            || !old
                .iter()
                .any(|then| then.counts && then.has_the_program_of(now))
    }) {
        return None;
    }
    let (program, job) = (run.step.program(), run.job.name());
    let is_still_run = new.iter().any(|now| now.has_the_program_of(run));
    let what = match (is_still_run, &run.in_ci) {
        (true, _) => msg!(
            "a failure of `{program}` no longer counts",
            "`{program}` 的失败不再起拦截作用"
        ),
        (false, Some(_)) => msg!(
            "CI and the git hooks no longer run `{program}`",
            "CI 和 git 钩子不再运行 `{program}`"
        ),
        (false, None) => msg!(
            "the {job} command no longer runs `{program}`",
            "{job}命令不再运行 `{program}`",
            job = job
        ),
    };
    Some(Loosening::new(Place::file(&edited.path), program, what))
}
