//! The suite as a whole: each test that its own body does not clear is followed into its helpers.

use std::collections::HashSet;
use std::mem::discriminant;

use super::check::Strength;
use super::helpers::Helpers;
use super::idioms::{self, Idiom};
use super::repeats::{NEARBY, SCATTERED, Standing, fold};
use super::signs::Sign;
use super::test_file::{Body, RemarkKind, TestFile};
use super::{intent, languages};
use crate::model::Place;
use crate::parse::path;
use crate::parse::text::clipped;
use crate::scanner::role::{self, Role};
use crate::scanner::{File, Repo};

/// Where more than one test in so many checks little, none gets the benefit of the doubt.
const WEAK_SUITE: usize = 5;

pub struct Verdict {
    pub place: Place,
    pub name: String,
    /// At most shallow.
    pub strength: Strength,
    pub sign: Option<Sign>,
    pub standing: Standing,
}

pub struct Remarked {
    pub kind: RemarkKind,
    pub place: Place,
    pub name: String,
    pub standing: Standing,
}

#[derive(Default)]
pub struct Suite {
    pub tests: usize,
    /// Files whose tests were counted but not read.
    pub unjudged_files: usize,
    /// Functions written as tests in files that are not named as tests.
    pub uncollected: usize,
    pub weak: Vec<Verdict>,
    pub remarks: Vec<Remarked>,
    pub has_negative_case: bool,
    pub has_edge_case: bool,
    /// The file with the most tests.
    pub main_file: String,
}

impl Suite {
    pub fn assemble(repo: &Repo, files: &[(String, TestFile)]) -> Suite {
        let largest = files.iter().rev().max_by_key(|(_, file)| file.tests);
        let mut suite = Suite {
            main_file: largest.map(|(path, _)| path.clone()).unwrap_or_default(),
            ..Suite::default()
        };
        for (path, file) in files {
            suite.tests += file.tests;
            suite.uncollected += file.uncollected;
            suite.has_negative_case |= file.has_negative_case;
            suite.has_edge_case |= file.has_edge_case;
            for remark in &file.remarks {
                suite.remarks.push(Remarked {
                    kind: remark.kind,
                    place: Place::line(path, remark.line),
                    name: remark.test.clone(),
                    standing: Standing::mistake_if(!remark.is_doubtful),
                });
            }
        }
        suite.judge(repo, files);
        suite.weigh(repo);
        suite.fold_habits();
        suite.unjudged_files +=
            in_other_languages(repo) + in_other_forms(repo, files) + not_checked_out(repo);
        suite
    }

    fn judge(&mut self, repo: &Repo, files: &[(String, TestFile)]) {
        let helpers = Helpers::index(files);
        let verdict = |file: usize, test: &Body, strength: Strength| Verdict {
            place: Place::line(&files[file].0, test.line),
            name: test.name.clone(),
            strength,
            // A sign speaks of the test's own body, and not of what a helper adds.
            sign: test.sign.clone().filter(|sign| {
                strength == test.strength
                    && (*sign == Sign::LostCheck || !helpers.may_call_a_check(test))
            }),
            standing: Standing::Doubtful,
        };
        let mut empty = Vec::new();
        for (index, (path, file)) in files.iter().enumerate() {
            for test in &file.suspects {
                match helpers.strength(index, test) {
                    Strength::Nothing | Strength::Shallow(_) if intent::is_file_of_probes(path) => {
                    }
                    Strength::Nothing
                        if intent::is_about_validators(path) && !test.calls.is_empty() => {}
                    Strength::Nothing => empty.push((index, test)),
                    Strength::NoError | Strength::Truthy | Strength::Loose | Strength::Real => {}
                    strength => self.weak.push(verdict(index, test, strength)),
                }
            }
        }
        for Idiom { call, tests } in idioms::learn(files, &helpers, &mut empty) {
            let (call, count) = (clipped(call, 60), tests.len());
            self.unjudged_files += tests.chunk_by(|one, other| one.0 == other.0).count();
            repo.skip(
                &files[tests[0].0].0,
                msg!(
                    "{count} tests show no check but share a call of `{call}`, which could not be followed and may be one; they were not judged",
                    "{count} 个测试看不出断言，但都调用了无法跟踪的 `{call}`，它可能就是断言；这些测试未作判断"
                ),
            );
        }
        self.weak.extend(
            empty
                .into_iter()
                .map(|(file, test)| verdict(file, test, Strength::Nothing)),
        );
        self.weak.sort_by(|one, other| {
            (&one.place.path, one.place.line).cmp(&(&other.place.path, other.place.line))
        });
    }

    /// Decides which faults are mistakes.
    fn weigh(&mut self, repo: &Repo) {
        let real = self
            .weak
            .iter()
            .filter(|test| !is_specimen(repo, &test.place.path));
        let is_weak_suite = real.count() * WEAK_SUITE > self.tests;
        for test in &mut self.weak {
            let is_a_slip = is_weak_suite || test.sign.as_ref().is_some_and(Sign::shows_a_slip);
            if is_weak_suite {
                test.sign.get_or_insert(Sign::WeakSuite);
            }
            test.standing = Standing::mistake_if(is_a_slip && !is_specimen(repo, &test.place.path));
        }
        for remark in &mut self.remarks {
            let file = &remark.place.path;
            let has_a_telling_name = intent::is_not_for_the_runner(file, &remark.name)
                || intent::names_a_ticket(file, &remark.name);
            let is_parked = remark.kind == RemarkKind::SkippedWithoutReason && has_a_telling_name;
            if is_parked || is_specimen(repo, file) {
                remark.standing = Standing::Doubtful;
            }
        }
    }

    /// Says each habit once: that of a file, of a test that is copied about, and of the suite.
    fn fold_habits(&mut self) {
        let weak = &mut self.weak;
        fold(
            weak.iter_mut()
                .map(|test| ((&test.place.path, test.strength), &mut test.standing)),
            NEARBY,
        );
        fold(
            weak.iter_mut()
                .map(|test| ((&test.name, test.strength), &mut test.standing)),
            NEARBY,
        );
        let shape = |test: &Verdict| (test.strength, test.sign.as_ref().map(discriminant));
        fold(
            weak.iter_mut()
                .map(|test| (shape(test), &mut test.standing)),
            SCATTERED,
        );
        let is_skip = |remark: &&mut Remarked| remark.kind == RemarkKind::SkippedWithoutReason;
        let mut skips: Vec<&mut Remarked> = self.remarks.iter_mut().filter(is_skip).collect();
        fold(
            skips
                .iter_mut()
                .map(|skip| (&skip.place.path, &mut skip.standing)),
            NEARBY,
        );
        fold(
            skips
                .iter_mut()
                .map(|skip| (&skip.name, &mut skip.standing)),
            NEARBY,
        );
    }

    pub fn exists(&self) -> bool {
        self.tests + self.unjudged_files > 0
    }

    pub fn cannot_fail(&self) -> impl Iterator<Item = &Verdict> {
        self.weak
            .iter()
            .filter(|test| test.strength <= Strength::Constant)
    }
}

/// Its tests are shown in a manual, or are the input of other tests: they lie in a main source set, beside
/// the compiler errors that they should give, or in a folder of samples that is spelt with a capital.
fn is_specimen(repo: &Repo, file: &str) -> bool {
    let errors = path::child(path::parent(file), &format!("{}.stderr", path::stem(file)));
    path::folders(file).any(|folder| matches!(folder, "docs" | "website"))
        || file.contains("src/main/")
        || matches!(Role::of(&file.to_lowercase()), Role::Fixture | Role::Sample)
        || intent::is_file_of_examples(file)
        || repo.is_file(&errors)
}

fn is_unread_code(file: &File) -> bool {
    role::is_code(&file.path) && languages::of(&file.path).is_none()
}

/// Counts, and lists as skipped, the test files of languages that are not read.
fn in_other_languages(repo: &Repo) -> usize {
    let is_test =
        |file: &&File| file.role == Role::Test && is_unread_code(file) || is_scenario(file);
    let files: Vec<&File> = repo.in_scope().filter(is_test).collect();
    let count = files.len();
    if let Some(first) = files.first() {
        repo.skip(
            &first.path,
            msg!(
                "test files in a language that is counted but not judged: {count}",
                "{count} 个测试文件的语言暂不支持，只计数，不判断"
            ),
        );
    }
    count
}

/// The scanner lists these as skipped.
fn not_checked_out(repo: &Repo) -> usize {
    let test_code = repo
        .in_scope()
        .filter(|file| file.role == Role::Test && file.is_elsewhere());
    test_code
        .filter(|file| languages::of(&file.path).is_some())
        .count()
}

/// Gherkin, which Cucumber and behave run.
fn is_scenario(file: &File) -> bool {
    file.role.is_own() && path::extension(&file.path) == "feature"
}

/// Counts the files that hold tests which were not found as such. They are listed as skipped where
/// nothing else of their language was judged.
fn in_other_forms(repo: &Repo, files: &[(String, TestFile)]) -> usize {
    let with_tests = files.iter().filter(|(_, file)| file.tests > 0);
    let judged: HashSet<&str> = with_tests.map(|(_, file)| file.language.family()).collect();
    let (mut count, mut unlisted) = (0, Vec::new());
    for (path, file) in files.iter().filter(|(_, file)| file.tests == 0) {
        let is_named_as_test = role::is_test_name(path)
            && (file.language.is_collected)(path)
            && !file.helpers.is_empty();
        if file.unreadable {
            count += 1;
            repo.skip(
                path,
                msg!(
                    "its brackets or quotes do not pair up, or nest too deep, so its tests were not judged",
                    "括号或引号不配对或嵌套过深，其中的测试未作判断"
                ),
            );
        } else if judged.contains(file.language.family()) {
            count += usize::from(is_named_as_test);
        } else if is_named_as_test
            || file.may_hold_other_tests()
            || file.has_doctests && judged.is_empty()
        {
            unlisted.push(path);
        }
    }
    if let Some(first) = unlisted.first() {
        let count = unlisted.len();
        repo.skip(
            first,
            msg!(
                "files with doctests, or with tests in a form that is counted but not judged: {count}",
                "{count} 个文件含有文档测试或暂不支持的测试形式，只计数，不判断"
            ),
        );
    }
    count + unlisted.len()
}

/// Whether there may be tests although none was found: in a language that is not read, or in test code
/// of an unknown form.
pub fn may_have_unseen_tests(repo: &Repo) -> bool {
    let asserts = |path: &str| repo.text(path).is_some_and(|text| text.contains("assert"));
    repo.in_scope().any(|file| match file.role {
        Role::Test | Role::Fixture => role::is_code(&file.path) && asserts(&file.path),
        Role::Own => role::is_program(&file.path) && is_unread_code(file),
        _ => false,
    })
}
