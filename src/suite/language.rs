//! All that is known about one language. Each has its descriptor in `languages/`.

use std::fmt;
use std::ops::{Deref, Range};

use super::check::Check;
use super::imports;
use super::outline::Function;
use super::planting::Planting;
use super::skips::{self, Group, Skip};
use super::vocabulary::{FRAMEWORK_BASES, Matcher};
use crate::commands::tools::{Tool, testing};
use crate::parse::source::{Span, Syntax, Tokens};

pub struct Language {
    pub name: &'static str,
    /// Another language whose functions this one calls as its own.
    pub shares_code_with: Option<&'static str>,
    pub extensions: &'static [&'static str],
    /// The programs that run its tests and no others.
    pub runners: &'static [Tool],
    /// With one of these options, a runner also runs the tests that are marked as skipped.
    pub runs_skipped_with: &'static [&'static str],
    pub syntax: &'static Syntax,
    /// The functions and tests of a file, in the order of the text.
    pub functions: fn(&Tokens) -> Vec<Function>,
    /// Whether a runner looks for tests in this file of test code. If not, it holds only helpers.
    pub is_collected: fn(&str) -> bool,
    pub inline_tests: Option<InlineTests>,
    /// Whether a source file's comments hold examples that run as tests.
    pub has_doctests: fn(&str) -> bool,
    /// A test may be a plain program, in which no function is marked as one.
    pub has_test_programs: bool,
    /// A second function of one name silently takes the place of the first.
    pub later_definition_wins: bool,
    /// Where a file lists its own tests, the names of those that it leaves out.
    pub unlisted: fn(&Tokens, &[Function]) -> Vec<usize>,
    /// The words that start an import.
    pub import_words: &'static [&'static str],
    /// The list of bases of the class whose keyword is given.
    pub bases: fn(&Tokens, usize) -> Span,
    pub skip: fn(&Tokens, &Function) -> Option<Skip>,
    /// Focused tests, and groups of tests that are switched off.
    pub groups: fn(&Tokens) -> Vec<Group>,
    pub checks: Dialect,
    pub reach: Reach,
    /// Given where `verify` can plant faults.
    pub planting: Option<Planting>,
    /// Where the loop that a `while` starts ends. Given where a repository's own agent loop is looked for.
    pub loop_end: Option<fn(&Tokens, usize) -> usize>,
}

impl Language {
    /// What a descriptor has unless it says otherwise.
    pub const USUAL: Language = Language {
        name: "",
        shares_code_with: None,
        extensions: &[],
        runners: &[],
        runs_skipped_with: &[],
        syntax: &Syntax::C_LIKE,
        functions: |_| Vec::new(),
        is_collected: |_| true,
        inline_tests: None,
        has_doctests: |_| false,
        has_test_programs: false,
        later_definition_wins: false,
        unlisted: |_, _| Vec::new(),
        import_words: &["import"],
        bases: imports::bases_after_name,
        skip: skips::marked,
        groups: |_| Vec::new(),
        checks: Dialect::USUAL,
        reach: Reach::Imports,
        planting: None,
        loop_end: None,
    };

    pub fn is_run_by(&self, program: &str) -> bool {
        testing::lists(self.runners, program)
    }

    /// The same for languages that call each other.
    pub fn family(&self) -> &'static str {
        self.shares_code_with.unwrap_or(self.name)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Tests that stand in the same file as the code.
pub struct InlineTests {
    /// The byte at which they begin.
    pub start: fn(&str) -> Option<usize>,
    /// They stand among the code and its helpers, not after it, so the whole file is read.
    pub are_scattered: bool,
    /// Most projects in the language keep their tests so.
    pub are_usual: bool,
    /// The bytes of the block that holds them.
    pub block: fn(&Tokens) -> Option<Range<usize>>,
}

/// How a language's checks differ from the shapes that most frameworks share.
pub struct Dialect {
    /// A check of the language's own at this token. It is asked first.
    pub own: fn(&Code, usize) -> Option<Check>,
    /// Whether this token fails the test, so that the `if` around it is the check.
    pub is_failure: Option<fn(&Tokens, usize) -> bool>,
    /// Whether an assertion's first argument is a message or the test's handle, and so no value.
    pub has_leading_argument: fn(&Tokens, &[Span], Matcher) -> bool,
    pub argument_separators: &'static [&'static str],
    /// `assert` is a keyword, so a bracket after it is part of its condition.
    pub assert_is_keyword: bool,
    /// A failing `assert` shows both sides of its comparison, or is there to narrow a type.
    pub assert_explains_itself: bool,
    /// A check's name may stand between its values, as in `a shouldBe b`.
    pub has_infix_checks: bool,
    /// The compiler has checked the declared types. So a check of a type tells kinds apart, an asserted
    /// value is a boolean, and that an object equals itself tests its own equality.
    pub is_statically_typed: bool,
    /// `expect(x)` and `assertThat(x)` check nothing until a matcher follows.
    pub chains_need_a_matcher: bool,
    /// Whether the compiler or the framework does this test's checking.
    pub is_checked_elsewhere: fn(&Tokens, &Function) -> bool,
}

impl Dialect {
    pub const USUAL: Dialect = Dialect {
        own: |_, _| None,
        is_failure: None,
        has_leading_argument: |_, _, _| false,
        argument_separators: &[","],
        assert_is_keyword: false,
        assert_explains_itself: true,
        has_infix_checks: false,
        is_statically_typed: false,
        chains_need_a_matcher: false,
        is_checked_elsewhere: |_, _| false,
    };
}

/// Which helpers a test can call without importing them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Imports,
    /// Those of its folder.
    Folder,
    /// Any in the test code: a bare call may be inherited, and a method may be an extension.
    Everywhere,
}

/// A file's tokens, with their language.
pub struct Code<'a> {
    pub language: &'static Language,
    tokens: Tokens<'a>,
}

impl<'a> Code<'a> {
    /// Lexes `source` from byte `from` on.
    pub fn new(source: &'a str, language: &'static Language, from: usize) -> Code<'a> {
        let tokens = Tokens::new(source, language.syntax, from);
        Code { language, tokens }
    }

    pub fn functions(&self) -> Vec<Function> {
        (self.language.functions)(self)
    }

    /// Whether a test class extends another of the project's, whose tests and set-up it inherits.
    pub fn has_own_base(&self) -> bool {
        let bases = imports::base_classes(self, self.language.bases);
        bases
            .iter()
            .any(|base| !FRAMEWORK_BASES.contains(&base.as_str()))
    }

    pub fn dialect(&self) -> &'static Dialect {
        &self.language.checks
    }
}

impl<'a> Deref for Code<'a> {
    type Target = Tokens<'a>;

    #[inline]
    fn deref(&self) -> &Tokens<'a> {
        &self.tokens
    }
}
