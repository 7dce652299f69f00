//! Tests that no documented command and no CI step collects.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use rayon::prelude::*;

use super::collectors::{self, Cause, Collector, Fate, Selection};
use super::intent;
use super::invoked::Invoked;
use super::language::Language;
use super::languages;
use super::test_file::TestFile;
use super::unbuilt::unbuilt;
use super::unimported::unimported;
use crate::commands::ci::Ci;
use crate::commands::{Documented, Resolver, Step};
use crate::model::Job;
use crate::model::Label;
use crate::parse::finder::Finder;
use crate::parse::path;
use crate::parse::words::has_word;
use crate::scanner::Limit;
use crate::scanner::{Repo, role};

/// With more different test runs than this, they are not compared with every file.
const RUNS: Limit = (
    60,
    Label::new("different test commands", "条不同的测试命令"),
);

pub struct Unrun {
    /// A file, or the folder of a package none of whose tests run.
    pub path: String,
    pub tests: usize,
    pub cause: Cause,
    /// A run that comes near them, if the cause lies with a run.
    pub command: String,
}

impl Unrun {
    /// Benchmarks and manual tests are often kept out of the runner's sight on purpose.
    pub fn may_be_meant(&self) -> bool {
        intent::is_not_for_the_runner(&self.path, "") || intent::is_named_as_off(&self.path)
    }
}

pub fn unrun(
    resolver: &Resolver,
    files: &[(String, TestFile)],
    docs: &[Documented],
    ci: &Ci,
) -> Vec<Unrun> {
    let mut invoked = Invoked::by(docs, ci);
    let (likely, others): (Vec<_>, Vec<_>) = ci
        .steps
        .iter()
        .partition(|step| step.script.contains("test"));
    let mut found = Vec::new();
    // Following every step is slow, and can only clear what the likely ones leave.
    for steps in [likely, others] {
        for step in steps {
            invoked.add_ci_step(resolver, step);
        }
        found = left_out(resolver.repo, files, &invoked);
        if found.is_empty() {
            break;
        }
    }
    let uncompiled = [
        (Cause::NotBuilt, unbuilt(resolver.repo, files)),
        (Cause::NotImported, unimported(resolver.repo, files)),
    ];
    for (cause, files) in uncompiled {
        found.extend(files.into_iter().map(|(file, tests)| Unrun {
            path: file.to_owned(),
            tests,
            cause: cause.clone(),
            command: String::new(),
        }));
    }
    found
}

fn left_out(repo: &Repo, files: &[(String, TestFile)], invoked: &Invoked) -> Vec<Unrun> {
    let steps = &invoked.steps;
    let mut seen = HashSet::new();
    let runs_tests = |step: &&Step| step.jobs.has(Job::Test) || step.jobs.has(Job::TestingBuild);
    let runs: Vec<&Step> = steps
        .iter()
        .filter(runs_tests)
        .filter(|step| seen.insert((&step.argv, &step.folder)))
        .collect();
    if runs
        .last()
        .is_some_and(|last| repo.is_past_limit(&last.place.path, runs.len(), RUNS))
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for language in languages::ALL {
        let is_of_language = |(_, file): &&(String, TestFile)| file.language.name == language.name;
        let files: Vec<_> = files.iter().filter(is_of_language).collect();
        if files.is_empty() {
            continue;
        }
        found.extend(left_out_of(
            repo,
            language,
            &files,
            &runs,
            invoked.has_blind_spot,
        ));
    }
    // A command that names them may run them in a way that was not followed.
    let words = || {
        steps
            .iter()
            .flat_map(|step| &step.argv)
            .map(String::as_str)
            .chain(invoked.texts.iter().copied())
    };
    let is_named = |unrun: &Unrun| {
        unrun.cause != Cause::NotInTestCase
            && words().any(|text| has_word(text, path::name(&unrun.path)))
    };
    found.retain(|unrun| !is_named(unrun));
    found
}

fn left_out_of(
    repo: &Repo,
    language: &Language,
    files: &[&(String, TestFile)],
    runs: &[&Step],
    has_blind_spot: bool,
) -> Vec<Unrun> {
    let implied = implied_runs(repo, language, files);
    let Some(mut all) = selections(repo, language, runs) else {
        return Vec::new();
    };
    let mut found = missed(repo, files, &all, has_blind_spot);
    let implied = selections(repo, language, &implied.iter().collect::<Vec<_>>());
    if let Some(implied) = implied.filter(|implied| !implied.is_empty()) {
        // A run that is only implied tells which names are taken, and nothing of what is searched.
        all.extend(implied);
        let known: HashSet<String> = found.iter().map(|unrun| unrun.path.clone()).collect();
        found.extend(
            missed(repo, files, &all, true)
                .into_iter()
                .filter(|unrun| !known.contains(&unrun.path)),
        );
    }
    found
}

/// Whatever starts a package's tests most likely starts the runner that the package has settings for.
fn implied_runs(repo: &Repo, language: &Language, files: &[&(String, TestFile)]) -> Vec<Step> {
    let folders: BTreeSet<&str> = files.iter().map(|(file, _)| path::parent(file)).collect();
    let packages: BTreeSet<String> = folders
        .into_iter()
        .map(|folder| repo.package_of(folder))
        .collect();
    let mut runs = Vec::new();
    for collector in collectors::ALL
        .iter()
        .filter(|collector| collector.language.name == language.name)
    {
        let set_up = packages
            .iter()
            .filter(|package| (collector.is_set_up_in)(repo, package));
        runs.extend(
            set_up
                .take(RUNS.0)
                .map(|package| collector.plain_run(package)),
        );
    }
    runs
}

/// A runner whose rules are known finds only what we find, unless it is pointed at a file of code or at doctests.
pub fn may_run_unseen_tests(repo: &Repo, step: &Step) -> bool {
    let names_code = |word: &String| {
        path::join(&step.folder, word)
            .is_some_and(|file| role::is_code(&file) && repo.is_file(&file))
    };
    let is_pointed_elsewhere = step
        .argv
        .iter()
        .any(|word| word.contains("doctest") || names_code(word));
    step.jobs.has(Job::Test) && (collector_of(step).is_none() || is_pointed_elsewhere)
}

fn collector_of(step: &Step) -> Option<&'static Collector> {
    collectors::ALL
        .iter()
        .copied()
        .find(|collector| (collector.is_run_by)(step))
}

/// What each run of a language's tests selects; `None` if any run that may be one is not understood.
fn selections<'a>(
    repo: &'a Repo,
    language: &Language,
    runs: &[&'a Step],
) -> Option<Vec<(&'a Step, Selection<'a>)>> {
    let mut selections = Vec::new();
    for &step in runs {
        match collector_of(step) {
            Some(collector) if collector.language.name == language.name => {
                selections.push((step, (collector.select)(repo, step)?))
            }
            Some(_) => {}
            None if is_for_another(language, step) => {}
            None => return None,
        }
    }
    Some(selections)
}

fn is_for_another(language: &Language, step: &Step) -> bool {
    let is_run = |language: &Language| language.is_run_by(step.program());
    !is_run(language) && languages::ALL.iter().copied().any(is_run)
}

fn missed(
    repo: &Repo,
    files: &[&(String, TestFile)],
    selections: &[(&Step, Selection)],
    has_blind_spot: bool,
) -> Vec<Unrun> {
    // The folders in or below which tests run.
    let mut live_folders: HashSet<&str> = HashSet::new();
    let mut test_folders: HashSet<&str> = HashSet::new();
    let mut candidates = Vec::new();
    for (path, file) in files
        .iter()
        .filter(|(_, file)| file.tests + file.uncollected > 0)
    {
        let mut fates = Vec::new();
        let is_covered = selections
            .iter()
            .any(|(step, fate_of)| match fate_of(path) {
                Fate::Missed(cause) => {
                    fates.push((cause, *step));
                    false
                }
                fate => fate == Fate::Covered,
            });
        if is_covered {
            test_folders.insert(path::parent(path));
            live_folders.extend(path::ancestors(path::parent(path)));
        } else if let Some((cause, step)) = fates
            .into_iter()
            .min_by_key(|(cause, step)| (cause.clone(), Reverse(folders_named(step, path))))
        {
            candidates.push((path.as_str(), file, cause, step));
        }
    }
    if live_folders.is_empty() {
        return Vec::new();
    }
    let misnamed = candidates
        .iter()
        .filter(|(_, _, cause, _)| matches!(cause, Cause::Name(_)));
    let stems = BTreeSet::from_iter(misnamed.map(|(path, ..)| path::stem(path)));
    let imported = LazyCell::new(|| imported(repo, files, &Vec::from_iter(stems)));
    let mut found: BTreeMap<&str, Unrun> = BTreeMap::new();
    for (path, file, cause, step) in &candidates {
        let is_about_name = matches!(cause, Cause::Name(_));
        let is_shared = || {
            imported.contains(path::stem(path))
                || is_support(path, test_folders.contains(path::parent(path)))
        };
        // A program that is run by hand may name its functions as it likes.
        let is_program = || {
            repo.text(path)
                .is_some_and(|text| text.contains("__main__"))
        };
        let is_no_test_file = file.tests == 0 && (!is_about_name || is_program());
        let is_off_anyway = file.tests > 0 && !file.has_a_live_test();
        if is_no_test_file || is_off_anyway || is_about_name && is_shared() {
            continue;
        }
        // Where a runner takes a file's neighbours, a run that was not followed would refuse its name too.
        let is_odd_one_out = is_about_name && live_folders.contains(path::parent(path));
        if has_blind_spot && !is_odd_one_out {
            continue;
        }
        let dead_folders =
            path::ancestors(path::parent(path)).take_while(|folder| !live_folders.contains(folder));
        let place = match cause {
            Cause::Package { folder, .. } | Cause::NoPackage(folder) if !folder.is_empty() => {
                folder
            }
            Cause::Path => dead_folders.last().unwrap_or(path),
            _ => path,
        };
        let unrun = || Unrun {
            path: place.to_owned(),
            tests: 0,
            cause: cause.clone(),
            command: step.argv.join(" "),
        };
        found.entry(place).or_insert_with(unrun).tests += file.tests + file.uncollected;
    }
    found.into_values().collect()
}

/// Of several runs that miss a file, the one that names its folders is the one that was meant to take it.
fn folders_named(step: &Step, file: &str) -> usize {
    let line = step.argv.join(" ").to_lowercase();
    let is_named = |folder: &&str| has_word(&line, &folder.to_lowercase());
    path::folders(file).filter(is_named).count()
}

/// A runner loads these by itself, or they hold tests that others take in. A folder of that name
/// with collected tests in it only mirrors the source.
fn is_support(file: &str, is_beside_tests: bool) -> bool {
    let is_shared_folder = |folder: &str| {
        matches!(
            folder,
            "support" | "shared" | "shared_examples" | "helpers" | "utils" | "cypress" | "e2e"
        )
    };
    matches!(path::stem(file), "conftest" | "__init__" | "index")
        || !is_beside_tests && path::folders(file).any(is_shared_folder)
}

/// Those of `names` that a file of test code uses, other than its own: a file that is named so may be imported.
fn imported<'a>(repo: &Repo, files: &[&(String, TestFile)], names: &[&'a str]) -> HashSet<&'a str> {
    let finder = Finder::new(names.iter().copied());
    let is_of_a_name = |c: char| c.is_alphanumeric() || c == '-';
    let used_in = |buffer: &mut Vec<u8>, (path, _): &&(String, TestFile)| {
        let mut used = Vec::new();
        repo.visit(repo.file(path)?, buffer, |text| {
            finder.find_in(text, |index, at| {
                let name = names[index];
                let is_whole = !text[..at].ends_with(is_of_a_name)
                    && !text[at + name.len()..].starts_with(is_of_a_name);
                used.extend((is_whole && name != path::stem(path)).then_some(name));
            });
            ((), false)
        });
        Some(used)
    };
    files
        .par_iter()
        .map_init(Vec::new, used_in)
        .flatten_iter()
        .flatten_iter()
        .collect()
}
