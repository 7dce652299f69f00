//! What one file of test code holds, small enough to keep for every file.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::checks::{Call, Strength};
use super::checks::{Check, calls, checks};
use super::language::Language;
use super::outline::{Function, outline};
use super::tokens::{Kind, Tokens};
use super::vocabulary::{CHECKING_MARKS, NULLS};
use crate::parse::lines::LineIndex;
use crate::parse::names::{Names, listed};
use crate::parse::words::{Words, spaced};

/// A test that says it only watches for a crash has the check that its author meant.
static MEANT_AS_SMOKE: Words = Words::new(&[
    "not~raise*",
    "not~throw*",
    "not~panic*",
    "not~crash*",
    "not~fail*",
    "not error",
    "not hang",
    "not block",
    "not deadlock",
    "n't raise",
    "n't throw",
    "doesn't~raise",
    "doesn't~throw",
    "doesn't~panic",
    "doesn't~crash",
    "doesn't~fail",
    "shouldn't",
    "doesnt",
    "no panic*",
    "no exception*",
    "no error*",
    "no crash*",
    "no throw",
    "no raise",
    "without~error*",
    "without~exception*",
    "without~panic*",
    "without~crash*",
    "without raising",
    "without throwing",
    "never raise*",
    "never panic*",
    "smoke",
    "compile*",
    "type check*",
    "typecheck*",
    "race",
    "races",
    "deadlock*",
    "bench*",
    "context loads",
    "ts expect error",
    "fuzz*",
    "不抛",
    "不报错",
    "不会抛",
    "不崩溃",
    "冒烟",
]);
static NEGATIVE_NAME: Words = Words::new(&[
    "not",
    "no",
    "never",
    "fail*",
    "reject*",
    "invalid",
    "error*",
    "refuse*",
    "denie*",
    "deny",
    "unknown",
    "missing",
    "without",
    "raise*",
    "throw*",
    "bad",
    "wrong",
    "forbid*",
    "unauthori*",
    "exclude*",
    "cannot",
    "不",
    "拒绝",
    "失败",
    "错误",
    "非法",
    "无效",
]);
static EDGE_NAME: Words = Words::new(&[
    "empty",
    "blank",
    "absent",
    "missing",
    "null",
    "nil",
    "none",
    "zero",
    "negative",
    "case",
    "unicode",
    "whitespace",
    "boundary",
    "edge",
    "limit*",
    "overflow",
    "invalid",
    "unknown",
    "not found",
    "空",
    "边界",
    "大小写",
    "不存在",
]);
const NEGATIVE_WORDS: Names = Names::new(&[
    "not",
    "False",
    "false",
    "raises",
    "assertRaises",
    "assertRaisesRegex",
    "assertFalse",
    "assertNotIn",
    "assertIsNone",
    "toThrow",
    "rejects",
    "toBeNull",
    "toBeUndefined",
    "toBeFalsy",
    "assertThrows",
    "assertNull",
    "refute",
    "assert_not",
    "assert_raises",
    "not_to",
    "Error",
    "is_err",
    "is_none",
    "should_panic",
    "expectException",
    "never",
    "wantErr",
    "assertNotEqual",
    "assert_ne",
    "400",
    "401",
    "403",
    "404",
    "409",
    "422",
]);
static NEEDS_EVERY_CHECK: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let marks = [
        "earch", "ilter", "EARCH", "ILTER", "?q=", "搜索", "筛选", "True", "true(", "ruthy",
        "assert!", ".ok(", "Fail", "Error()", "Fatal()", "refute",
    ];
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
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
]);

/// A test that its own body does not clear, or a helper.
#[derive(Clone, Debug)]
pub struct Body {
    pub name: String,
    pub line: usize,
    pub strength: Strength,
    /// Left empty once `strength` is real.
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Focused,
    SkippedWithoutReason,
    OpaqueFailure,
    UncheckedSearch,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub line: usize,
    pub test: String,
}

#[derive(Clone, Debug, Default)]
pub struct TestFile {
    pub tests: usize,
    pub suspects: Vec<Body>,
    pub helpers: Vec<Body>,
    pub remarks: Vec<Remark>,
    /// The names and paths of each import statement.
    pub imports: Vec<String>,
    pub base_classes: Vec<String>,
    pub has_negative_case: bool,
    pub has_edge_case: bool,
    /// The lexer lost its way, so nothing was judged.
    pub unreadable: bool,
}

impl TestFile {
    /// Reads `source` from byte `from`. Unless `runs_as_tests`, every function in it is a helper.
    pub fn read(source: &str, language: Language, from: usize, runs_as_tests: bool) -> TestFile {
        TestFile::read_at_pace(source, language, from, runs_as_tests, true)
    }

    /// Reads every check of every test. It must find exactly what `read` finds.
    pub fn read_in_full(source: &str, language: Language) -> TestFile {
        TestFile::read_at_pace(source, language, 0, true, false)
    }

    fn read_at_pace(
        source: &str,
        language: Language,
        from: usize,
        runs_as_tests: bool,
        is_quick: bool,
    ) -> TestFile {
        let tokens = Tokens::new(source, language, from);
        if !tokens.balanced {
            return TestFile {
                unreadable: true,
                ..TestFile::default()
            };
        }
        let reader = Reader {
            tokens: &tokens,
            lines: LineIndex::new(source),
            families_of_several: OnceCell::new(),
            is_quick,
        };
        let mut file = TestFile::default();
        let functions = outline(&tokens);
        let mut skipped_until = 0;
        let skipped_groups = reader.disabled_groups(&mut file.remarks);
        for function in &functions {
            if function.name < skipped_until {
                continue;
            } else if !function.is_test || !runs_as_tests {
                file.helpers.push(reader.body(
                    function,
                    &checks(&tokens, function.body.clone(), reader.is_quick),
                ));
                continue;
            }
            file.tests += 1;
            // A test's own closures and subtests are part of it.
            skipped_until = function.body.end;
            if !skipped_groups
                .iter()
                .any(|group| group.contains(&function.name))
            {
                reader.judge(function, &mut file);
            }
        }
        if !file.suspects.is_empty() && reader.has_ambient_checks(&functions) {
            file.suspects.clear();
        }
        if !file.suspects.is_empty() || !file.helpers.is_empty() {
            (file.imports, file.base_classes) = (reader.imports(), reader.base_classes());
        }
        file
    }
}

pub(super) struct Reader<'a> {
    pub tokens: &'a Tokens<'a>,
    lines: LineIndex,
    pub families_of_several: OnceCell<HashSet<&'a str>>,
    /// It stops reading a body at its first real check.
    is_quick: bool,
}

impl Reader<'_> {
    fn name(&self, function: &Function) -> &str {
        self.tokens
            .text(function.name)
            .trim_matches(['"', '\'', '`'])
    }

    pub fn remark(&self, kind: RemarkKind, at: usize, test: &str) -> Remark {
        Remark {
            kind,
            line: self.lines.line(self.tokens.offset(at)),
            test: test.to_owned(),
        }
    }

    fn body(&self, function: &Function, checks: &[Check]) -> Body {
        let strength = self.strongest(function, checks);
        let calls = if strength == Strength::Real {
            Vec::new()
        } else {
            calls(self.tokens, function.body.clone())
        };
        Body {
            name: self.name(function).to_owned(),
            line: self.lines.line(self.tokens.offset(function.name)),
            strength,
            calls,
        }
    }

    fn judge(&self, test: &Function, file: &mut TestFile) {
        let (tokens, name) = (self.tokens, self.name(test));
        if let Some((at, has_reason)) = self.skip_mark(test) {
            file.remarks.extend(
                (!has_reason && !self.has_comment_near(at))
                    .then(|| self.remark(RemarkKind::SkippedWithoutReason, test.name, name)),
            );
            return;
        }
        self.note_cases(test, file);
        // Searches and opaque failures may lie beyond the first real check.
        let body_text = tokens.slice(test.body.clone());
        let checks = checks(
            tokens,
            test.body.clone(),
            self.is_quick
                && NEEDS_EVERY_CHECK
                    .as_ref()
                    .is_some_and(|marks| !marks.is_match(body_text)),
        );
        let body = || self.body(test, &checks);
        file.remarks.extend(
            checks
                .iter()
                .find(|check| check.is_opaque)
                .map(|_| self.remark(RemarkKind::OpaqueFailure, test.name, name)),
        );
        let strength = self.strongest(test, &checks);
        if strength == Strength::Real {
            let unchecked = checks
                .iter()
                .take(200)
                .filter(|check| self.is_unchecked_search(test, check, &checks));
            file.remarks.extend(
                unchecked.map(|check| self.remark(RemarkKind::UncheckedSearch, check.at, name)),
            );
        } else if !test
            .head
            .clone()
            .any(|at| CHECKING_MARKS.has(tokens.text(at)))
            && !self.is_meant_as_smoke(test, strength)
        {
            file.suspects.push(body());
        }
    }

    fn is_meant_as_smoke(&self, test: &Function, strength: Strength) -> bool {
        let source = &self.tokens.source
            [self.tokens.offset(test.name)..self.tokens.offset(test.body.end.max(test.name))];
        let comments = source.lines().filter_map(|line| {
            ["# ", "//", "\"\"\""]
                .iter()
                .find_map(|mark| Some(&line[line.find(mark)?..]))
        });
        let is_compile_time = source.contains("var _ ")
            || source.contains("benchmark")
            || source.contains("@ts-expect-error");
        let says_so = || {
            MEANT_AS_SMOKE.is_in(&spaced(self.name(test)))
                || comments
                    .into_iter()
                    .any(|comment| MEANT_AS_SMOKE.is_in(comment))
        };
        let runs_code = test
            .body
            .clone()
            .filter(|&at| {
                self.tokens.text(at) == "(" && self.tokens.kind(at.wrapping_sub(1)) == Kind::Word
            })
            .count()
            > 2 * usize::from(strength == Strength::Constant);
        // For a validator, not raising is the result.
        let last_call = self
            .tokens
            .partner(test.body.end.wrapping_sub(1))
            .wrapping_sub(1);
        let only_validates = strength == Strength::Nothing
            && ["validate", "_validate", "ensure", "check_"]
                .iter()
                .any(|verb| self.tokens.text(last_call).starts_with(verb));
        is_compile_time
            || only_validates
            || strength <= Strength::Constant && runs_code && says_so()
    }

    fn note_cases(&self, test: &Function, file: &mut TestFile) {
        if file.has_negative_case && file.has_edge_case {
            return;
        }
        let tokens = self.tokens;
        let name = spaced(self.name(test));
        let is_empty_value = |at: usize| {
            matches!(tokens.text(at), "\"\"" | "''")
                || tokens.text(at) == "[" && tokens.text(at + 1) == "]"
        };
        let mut all = test.head.clone().chain(test.body.clone());
        file.has_edge_case = file.has_edge_case
            || EDGE_NAME.is_in(&name)
            || all.clone().any(|at| {
                is_empty_value(at) || tokens.kind(at) == Kind::Word && NULLS.has(tokens.text(at))
            });
        let is_negation = |at: usize| {
            tokens.text(at).len() > 2 && NEGATIVE_WORDS.has(tokens.text(at))
                || tokens.text(at) == "!" && tokens.before(at, 1) == "("
        };
        file.has_negative_case = file.has_negative_case
            || NEGATIVE_NAME.is_in(&name)
            || all.any(|at| is_negation(at) || is_empty_value(at));
    }

    /// Checks that run for a test without its calling them: in a tear-down hook, or in a class that a framework calls back.
    fn has_ambient_checks(&self, functions: &[Function]) -> bool {
        let tokens = self.tokens;
        let has_check = |body: Range<usize>| {
            checks(tokens, body, false).iter().any(|check| {
                check.strength >= Strength::Truthy && !listed("throw raise", tokens.text(check.at))
            })
        };
        let is_hook = |function: &&Function| {
            AFTER_HOOKS.has(self.name(function))
                || function.head.clone().any(|at| {
                    AFTER_HOOKS.has(tokens.text(at))
                        || listed("Override override autouse", tokens.text(at))
                })
        };
        let mut hook_calls = (0..tokens.len()).filter(|&at| {
            tokens.starts_line(at)
                && tokens.kind(at + 1) == Kind::Open
                && AFTER_HOOKS.has(tokens.text(at))
        });
        functions
            .iter()
            .filter(is_hook)
            .any(|function| has_check(function.body.clone()))
            || hook_calls.any(|at| has_check(tokens.inside(at + 1)))
    }
}
