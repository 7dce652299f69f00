//! Which faults to plant: the same ones every time, spread over files, kinds and functions.

use std::collections::{HashMap, HashSet};

use super::edits::{Edit, edits};
use super::kinds::FaultKind;
use super::platform::is_built_here;
use crate::facts::Facts;
use crate::model::Job;
use crate::parse::digest::stable_hash;
use crate::parse::{glob, path};
use crate::scanner::role::subject_words;
use crate::scanner::role::{self, Role};
use crate::suite::{Code, Language, languages};
use crate::verify::branch::ChangedFile;
use crate::verify::planned::Planned;

/// Code that no test is expected to reach.
const ASIDE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "fuzz",
    "scripts",
    "script",
    "tools",
    "migrations",
    "xtask",
    "test-d",
    "type-tests",
];
const ASIDE_FILES: &[&str] = &[
    "build.rs",
    "bench.*",
    "benchmark.*",
    "setup.py",
    "noxfile.py",
    "manage.py",
    "__main__.py",
    "*.config.*",
    "*.d.ts",
    "*.pb.go",
    "*_pb2.py",
    "*.stories.*",
];
/// Commits that count as "lately".
const LATEST_COMMITS: usize = 10;

pub struct Candidate<'a> {
    pub path: &'a str,
    pub source: &'a str,
    pub edit: Edit,
}

pub fn supports(file: &str) -> bool {
    languages::of(file).is_some_and(|language| language.planting.is_some())
}

/// The files that one of `globs` names, from the repository's root or from the audited folder.
pub fn named_files<'a>(facts: &Facts<'a>, globs: &[String]) -> Vec<&'a str> {
    let repo = facts.repo;
    let is_named = |file: &str| {
        let names = [Some(file), path::below(file, &repo.scope)];
        globs.iter().any(|pattern| {
            names
                .iter()
                .flatten()
                .any(|name| glob::ignore_style(pattern, name))
        })
    };
    let files = repo
        .in_scope()
        .filter(|file| file.is_regular() && !matches!(file.role, Role::Test | Role::Fixture));
    files
        .map(|file| file.path.as_str())
        .filter(|file| supports(file) && is_named(file) && !repo.is_left_out(file))
        .collect()
}

/// The repository's own code that `test` could reach.
pub fn tested_files<'a>(facts: &Facts<'a>, test: &Planned) -> Vec<&'a str> {
    let repo = facts.repo;
    let steps: Vec<_> = test
        .resolution
        .steps
        .iter()
        .filter(|step| step.jobs.has(Job::Test))
        .collect();
    let is_run = |language: &&Language| {
        language.planting.is_some() && steps.iter().any(|step| language.is_run_by(step.program()))
    };
    let run = languages::ALL.iter().copied().filter(is_run);
    let mut tested: HashSet<&str> = run.map(|language| language.name).collect();
    if tested.is_empty() {
        let tests = repo.in_scope().filter(|file| file.role == Role::Test);
        tested.extend(tests.filter_map(|file| Some(languages::of(&file.path)?.name)));
    }
    let is_reached = |file: &str| {
        let is_below = |folder: &str| path::is_within(file, &repo.package_of(folder));
        let is_tested = languages::of(file).is_some_and(|language| tested.contains(language.name));
        let is_in_package = steps.is_empty() || steps.iter().any(|step| is_below(&step.folder));
        is_in_package && (is_tested || tested.is_empty())
    };
    let is_aside = |file: &str| {
        path::folders(path::below(file, &repo.scope).unwrap_or(file))
            .any(|folder| ASIDE_FOLDERS.contains(&folder))
            || ASIDE_FILES
                .iter()
                .any(|pattern| glob::path_glob(pattern, path::name(file)))
    };
    let own = repo
        .in_scope()
        .filter(|file| file.is_regular() && file.role == Role::Own)
        .map(|file| file.path.as_str())
        .filter(|file| !repo.is_left_out(file));
    own.filter(|file| {
        supports(file) && role::is_program(file) && !is_aside(file) && is_reached(file)
    })
    .collect()
}

/// Up to `most` faults, best first. With a `branch`, only those on the lines that it changes.
pub fn choose<'a>(
    facts: &Facts<'a>,
    mut files: Vec<&'a str>,
    branch: Option<&[ChangedFile]>,
    most: usize,
) -> Vec<Candidate<'a>> {
    let priority = priorities(facts);
    files.sort_by_cached_key(|file| (std::cmp::Reverse(priority(file)), stable_hash(file)));
    let with_edits = |file: &'a str| {
        let changed = match branch {
            Some(branch) => Some(
                branch
                    .iter()
                    .find(|changed| changed.path == file)?
                    .changed_lines(),
            ),
            None => None,
        };
        let source = facts
            .repo
            .text(file)
            .filter(|source| !role::says_generated(source))?;
        if !is_built_here(file, source) {
            facts.repo.skip(
                file,
                msg!(
                    "it takes no fault: this system does not build it",
                    "不植入故障：本系统不会编译它"
                ),
            );
            return None;
        }
        let language = languages::of(file)?;
        if !Code::new(source, language, 0).balanced {
            facts.repo.skip(
                file,
                msg!(
                    "it takes no fault: it could not be parsed",
                    "无法植入故障：无法解析它"
                ),
            );
            return None;
        }
        let mut found = edits(source, language);
        found.retain(|Edit { reach, .. }| {
            changed.as_ref().is_none_or(|all| {
                all.iter()
                    .any(|lines| lines.start < reach.end && reach.start < lines.end)
            })
        });
        (!found.is_empty()).then_some((file, source, found))
    };
    let mut pools: Vec<_> = files
        .into_iter()
        .filter_map(with_edits)
        .take(most)
        .collect();
    let mut chosen = Vec::new();
    let (mut kinds, mut functions) = (
        HashMap::<FaultKind, usize>::new(),
        HashMap::<(&str, String), usize>::new(),
    );
    while !pools.is_empty() && chosen.len() < most {
        for (path, source, pool) in &mut pools {
            let rank = |edit: &Edit| {
                let in_function = functions.get(&(*path, edit.function.clone()));
                (
                    kinds.get(&edit.kind).copied(),
                    in_function.copied(),
                    edit.kind,
                    stable_hash(&edit.function),
                )
            };
            let Some(best) = (0..pool.len()).min_by_key(|&index| rank(&pool[index])) else {
                continue;
            };
            let edit = pool.remove(best);
            *kinds.entry(edit.kind).or_default() += 1;
            *functions.entry((path, edit.function.clone())).or_default() += 1;
            chosen.push(Candidate { path, source, edit });
        }
        pools.retain(|(.., pool)| !pool.is_empty());
    }
    chosen.truncate(most);
    chosen
}

/// Higher for a file that changed lately, and for one whose tests look weak.
fn priorities<'a>(facts: &'a Facts) -> impl Fn(&str) -> usize + 'a {
    let commits = facts.recent_commits().iter().flatten().take(LATEST_COMMITS);
    let recent: HashSet<&str> = commits
        .flat_map(|commit| &commit.changes)
        .map(|change| change.path.as_str())
        .collect();
    let suite = facts.suite();
    let doubted = suite
        .weak
        .iter()
        .map(|test| &test.place)
        .chain(suite.remarks.iter().map(|remark| &remark.place));
    let weak: HashSet<String> = doubted.map(|place| subject(&place.path)).collect();
    move |file| usize::from(recent.contains(file)) + usize::from(weak.contains(&subject(file)))
}

/// What a file is about: its name without the words that mark a test.
pub fn subject(file: &str) -> String {
    subject_words(path::stem(file)).concat()
}
