//! What one file of test code holds, small enough to keep for every file.

use std::collections::HashSet;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::calls::{Call, calls};
use super::check::{Check, Strength};
use super::checks::{Pace, checks};
use super::language::{Code, Language};
use super::outline::{Function, redefined};
use super::signs::{Sign, Signs};
use super::skips::{
    GroupState, file_explains_skips, has_comment_near, is_explained, may_be_explained,
};
use super::subjects::Subjects;
use super::{imports, intent, languages};
use crate::parse::lines::LineCursor;
use crate::parse::names::Names;
use crate::parse::source::{Kind, Span};
use crate::scanner::File;
use crate::scanner::role::Role;

/// Searches and opaque failures may lie beyond a test's first real check.
static NEEDS_EVERY_CHECK: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let marks = [
        "earch", "ilter", "EARCH", "ILTER", "?q=", "搜索", "筛选", "True", "TRUE", "true(",
        "ruthy", "assert!", ".ok(", "Fail", "Error()", "Fatal()", "refute",
    ];
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(marks)
        .ok()
});
const AFTER_HOOKS: Names = Names::new(&[
    "afterEach",
    "after",
    "tearDown",
    "teardown",
    "teardown_method",
    "AfterEach",
    "After",
    "TearDownTest",
    "TearDown",
    "Dispose",
    "on_exit",
]);

/// A test that its own body does not clear, or a helper.
#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    pub line: usize,
    pub strength: Strength,
    /// Left empty once `strength` is real.
    pub calls: Vec<Call>,
    /// For a test, what shows that it was meant to check more.
    pub sign: Option<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Focused,
    SkippedWithoutReason,
    OpaqueFailure,
    UncheckedSearch,
    /// A later test of the same name takes its place.
    Redefined,
    /// Its file's list of tests leaves it out.
    Unlisted,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub line: usize,
    pub test: String,
    /// It may be just what its author meant.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug)]
pub struct TestFile {
    pub language: &'static Language,
    pub tests: usize,
    /// How many of them are switched off.
    pub skipped: usize,
    /// Functions written as tests in a file whose name is not that of a test.
    pub uncollected: usize,
    pub suspects: Vec<Body>,
    pub helpers: Vec<Body>,
    pub remarks: Vec<Remark>,
    /// The names and paths of each import statement.
    pub imports: Vec<String>,
    pub base_classes: Vec<String>,
    pub has_negative_case: bool,
    pub has_edge_case: bool,
    pub has_doctests: bool,
    /// The lexer lost its way, so nothing was judged.
    pub unreadable: bool,
}

impl TestFile {
    fn empty(language: &'static Language) -> TestFile {
        TestFile {
            language,
            tests: 0,
            skipped: 0,
            uncollected: 0,
            suspects: Vec::new(),
            helpers: Vec::new(),
            remarks: Vec::new(),
            imports: Vec::new(),
            base_classes: Vec::new(),
            has_negative_case: false,
            has_edge_case: false,
            has_doctests: false,
            unreadable: false,
        }
    }

    pub fn has_a_live_test(&self) -> bool {
        self.tests > self.skipped
    }

    /// The test code of a file, if it has any. `tail` is the byte from which a source file is its own tests.
    pub fn of(file: &File, text: &str, tail: Option<usize>) -> Option<TestFile> {
        let language = languages::of(&file.path)?;
        let has_scattered_tests = || {
            let inline = language.inline_tests.as_ref();
            inline.is_some_and(|inline| inline.are_scattered && (inline.start)(text).is_some())
        };
        let from = match (file.role, tail) {
            (Role::Test, _) => 0,
            (Role::Own, Some(start)) => start,
            (Role::Own, None) if has_scattered_tests() => 0,
            (Role::Own, None) if (language.has_doctests)(text) => {
                return Some(TestFile {
                    has_doctests: true,
                    ..TestFile::empty(language)
                });
            }
            _ => return None,
        };
        let code = Code::new(text, language, from);
        Some(TestFile::read(
            &code,
            (language.is_collected)(&file.path),
            Pace::Quick,
        ))
    }

    /// Whether it may hold tests although no function of it was found to be one.
    pub fn may_hold_other_tests(&self) -> bool {
        let is_test =
            |helper: &Body| self.language.has_test_programs || helper.strength >= Strength::Truthy;
        self.helpers.iter().any(is_test)
    }

    /// Unless `is_collected`, every function in it is a helper. Either pace must give the same result.
    pub fn read(code: &Code, is_collected: bool, pace: Pace) -> TestFile {
        let file = TestFile {
            unreadable: !code.balanced,
            ..TestFile::empty(code.language)
        };
        if file.unreadable {
            return file;
        }
        let reader = Reader {
            code,
            lines: LineCursor::new(code.source),
            subjects: Subjects::new(code),
            pace,
            file,
            doubted: Vec::new(),
            sound_checks: Vec::new(),
            skipped: Vec::new(),
            is_under_a_comment: false,
        };
        reader.read(is_collected)
    }

    /// Whether a finding may point into it.
    pub fn is_doubted(&self) -> bool {
        !self.suspects.is_empty() || !self.remarks.is_empty()
    }
}

struct Reader<'a> {
    code: &'a Code<'a>,
    lines: LineCursor<'a>,
    subjects: Subjects<'a>,
    pace: Pace,
    file: TestFile,
    /// The tests that their own checks do not clear, with those checks.
    doubted: Vec<(Function, Vec<Check>)>,
    /// The first real check of each sound test.
    sound_checks: Vec<Span>,
    /// The tests that are skipped with no reason.
    skipped: Vec<Function>,
    /// The last test was skipped for a reason given in a comment, which holds for the skipped tests straight after it.
    is_under_a_comment: bool,
}

impl Reader<'_> {
    fn read(mut self, is_collected: bool) -> TestFile {
        let code = self.code;
        let functions = code.functions();
        let skipped_groups = self.skipped_groups();
        let mut test_end = 0;
        for function in &functions {
            // A test's own closures and subtests are part of it.
            if function.name < test_end {
                continue;
            }
            if !(function.is_test && is_collected) {
                let checks = checks(code, function.body.clone(), self.pace);
                self.file.helpers.push(self.body(function, &checks));
                self.file.uncollected += usize::from(function.is_test);
                continue;
            }
            self.file.tests += 1;
            test_end = function.body.end;
            match skipped_groups
                .iter()
                .any(|group| group.contains(&function.name))
            {
                true => self.file.skipped += 1,
                false => self.judge(function),
            }
        }
        if code.language.later_definition_wins && is_collected {
            for name in redefined(code, &functions) {
                self.remark(RemarkKind::Redefined, name, name);
            }
        }
        for name in (code.language.unlisted)(code, &functions) {
            self.remark(RemarkKind::Unlisted, name, name);
        }
        self.remark_on_skips();
        self.file.suspects = self.suspects();
        let mut file = self.file;
        if !file.suspects.is_empty() {
            let tests: HashSet<&str> = functions
                .iter()
                .filter(|function| function.is_test)
                .map(|test| code.text(test.name))
                .collect();
            // One test may run another, with values of its own.
            let runs_another = |test: &Body| {
                test.calls.iter().any(|call| {
                    call.is_direct() && call.name != test.name && tests.contains(call.name.as_str())
                })
            };
            file.suspects.retain(|test| !runs_another(test));
        }
        if !file.suspects.is_empty() && has_ambient_checks(code, &functions) {
            file.suspects.clear();
        }
        if !file.suspects.is_empty() || !file.helpers.is_empty() {
            file.imports = imports::statements(code, code.language.import_words);
            file.base_classes = imports::base_classes(code, code.language.bases);
        }
        file
    }

    fn remark_on_skips(&mut self) {
        let code = self.code;
        if self.skipped.is_empty() {
            return;
        }
        let is_explained = file_explains_skips(code);
        // That is how a subclass leaves out an inherited test which does not apply to it.
        let is_subclass = code.has_own_base();
        let overrides = |test: &Function| {
            code.has_any(test.head.clone(), &["override", "Override"])
                || is_subclass && test.body.is_empty()
        };
        let helpers: HashSet<&str> = self
            .file
            .helpers
            .iter()
            .map(|helper| helper.name.as_str())
            .collect();
        // Code with no check is a reminder, or is kept for the compiler or a person. Switching it off loses no check.
        let checks_nothing = |test: &Function| {
            let made = calls(code, test);
            let calls_a_helper = made
                .iter()
                .any(|call| call.is_direct() && helpers.contains(call.name.as_str()));
            !calls_a_helper && checks(code, test.body.clone(), Pace::Quick).is_empty()
        };
        let remark = |test: &Function| Remark {
            kind: RemarkKind::SkippedWithoutReason,
            line: self.line(test.name),
            test: code.unquoted(test.name).to_owned(),
            is_doubtful: is_explained
                || overrides(test)
                || checks_nothing(test)
                || may_be_explained(code, test.head.start, test.body.end),
        };
        let remarks: Vec<Remark> = self.skipped.iter().map(remark).collect();
        self.file.remarks.extend(remarks);
    }

    fn suspects(&self) -> Vec<Body> {
        let signs = Signs::new(self.code, &self.sound_checks);
        let suspect = |(test, checks): &(Function, Vec<Check>)| {
            let body = self.body(test, checks);
            Body {
                sign: signs.of(test, body.strength, checks),
                ..body
            }
        };
        self.doubted.iter().map(suspect).collect()
    }

    fn line(&self, at: usize) -> usize {
        self.lines.line(self.code.offset(at))
    }

    fn remark(&mut self, kind: RemarkKind, at: usize, name: usize) {
        self.remark_in_doubt(kind, at, name, false);
    }

    fn remark_in_doubt(&mut self, kind: RemarkKind, at: usize, name: usize, is_doubtful: bool) {
        let (line, test) = (self.line(at), self.code.unquoted(name).to_owned());
        self.file.remarks.push(Remark {
            kind,
            line,
            test,
            is_doubtful,
        });
    }

    /// Notes focused and skipped groups, and gives the tokens that the skipped ones cover.
    fn skipped_groups(&mut self) -> Vec<Span> {
        let mut skipped = Vec::new();
        for group in (self.code.language.groups)(self.code) {
            match group.state {
                GroupState::Focused => self.remark(RemarkKind::Focused, group.at, group.name),
                GroupState::SkippedWithReason(span) => skipped.push(span),
                GroupState::Skipped(span) => {
                    if !has_comment_near(self.code, group.at) {
                        let is_doubtful = is_an_empty_callback(self.code, &span)
                            || may_be_explained(self.code, group.at, group.at);
                        let kind = RemarkKind::SkippedWithoutReason;
                        self.remark_in_doubt(kind, group.at, group.name, is_doubtful);
                    }
                    skipped.push(span);
                }
            }
        }
        skipped
    }

    fn body(&self, function: &Function, checks: &[Check]) -> Body {
        let strength = self.subjects.strongest(function, checks);
        let calls = match strength {
            Strength::Real => Vec::new(),
            _ => calls(self.code, function),
        };
        let name = self.code.unquoted(function.name).to_owned();
        Body {
            name,
            line: self.line(function.name),
            strength,
            calls,
            sign: None,
        }
    }

    fn judge(&mut self, test: &Function) {
        let code = self.code;
        let follows_a_comment = std::mem::take(&mut self.is_under_a_comment);
        if let Some(skip) = (code.language.skip)(code, test) {
            self.file.skipped += 1;
            self.is_under_a_comment =
                !skip.has_reason && (follows_a_comment || is_explained(code, test, &skip));
            if !skip.has_reason && !self.is_under_a_comment {
                self.skipped.push(test.clone());
            }
            return;
        }
        let file = &mut self.file;
        file.has_edge_case = file.has_edge_case || intent::is_edge_case(code, test);
        file.has_negative_case = file.has_negative_case || intent::is_negative_case(code, test);
        let needs_every_check = NEEDS_EVERY_CHECK
            .as_ref()
            .is_none_or(|marks| marks.is_match(code.slice(test.body.clone())));
        let pace = if needs_every_check {
            Pace::Full
        } else {
            self.pace
        };
        let checks = checks(code, test.body.clone(), pace);
        if checks.iter().any(|check| check.is_opaque) {
            self.remark(RemarkKind::OpaqueFailure, test.name, test.name);
        }
        let strength = self.subjects.strongest(test, &checks);
        if strength == Strength::Real {
            if let Some(first) = checks
                .iter()
                .find(|check| check.strength >= Strength::Truthy)
            {
                let start = first.at.min(first.subject.start);
                self.sound_checks
                    .push(start..code.statement_end(first.at + 1));
            }
            for check in checks.iter().take(200) {
                if self.subjects.is_unchecked_search(test, check, &checks) {
                    let is_doubtful = self.subjects.may_be_enough(test, &checks);
                    self.remark_in_doubt(
                        RemarkKind::UncheckedSearch,
                        check.at,
                        test.name,
                        is_doubtful,
                    );
                }
            }
        } else if !intent::needs_no_check(code, test, strength) {
            self.doubted.push((test.clone(), checks));
        }
    }
}

/// Whether the arguments of a group end in `{}`.
fn is_an_empty_callback(code: &Code, arguments: &Span) -> bool {
    code.reads(arguments.end.saturating_sub(2), &["{", "}"])
}

/// Checks that run for a test without its calling them: in a tear-down hook, or in a class that a framework calls back.
fn has_ambient_checks(code: &Code, functions: &[Function]) -> bool {
    let is_check = |check: &Check| {
        check.strength >= Strength::Truthy && !matches!(code.text(check.at), "throw" | "raise")
    };
    let marks_hook =
        |word: &str| AFTER_HOOKS.has(word) || matches!(word, "Override" | "override" | "autouse");
    let is_hook = |function: &&Function| {
        AFTER_HOOKS.has(code.unquoted(function.name))
            || function.head.clone().any(|at| marks_hook(code.text(at)))
    };
    // Quick's `override func spec()` holds the tests themselves.
    let declares_tests = |hook: &Function| {
        let next = functions.partition_point(|function| function.name <= hook.name);
        let mut inner = functions[next..]
            .iter()
            .take_while(|function| hook.body.contains(&function.name));
        inner.any(|function| function.is_test)
    };
    let declared = functions
        .iter()
        .filter(|function| !function.is_test)
        .filter(is_hook)
        .filter(|hook| !declares_tests(hook))
        .map(|hook| hook.body.clone());
    let called = (0..code.len())
        .filter(|&at| code.starts_line(at) && AFTER_HOOKS.has(code.text(at)))
        .filter(|&at| code.kind(at + 1) == Kind::Open)
        .map(|at| code.inside(at + 1));
    declared
        .chain(called)
        .any(|body| checks(code, body, Pace::Full).iter().any(is_check))
}
