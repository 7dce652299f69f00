//! "The tests pass", held against the output that the description itself pastes.

use std::collections::HashSet;

use super::assertions::{Assertion, assertions};
use super::untrue::{Mismatch, Untrue};
use crate::parse::credentials::redact;
use crate::parse::pattern::Pattern;
use crate::parse::text::clipped;
use crate::parse::words::Words;
use crate::prose::document::Document;

const QUOTE_WIDTH: usize = 80;

/// A whole clause about all tests: "the new tests pass" and "tests pass except one" say less.
static SAYS_PASS: Pattern = Pattern::new(concat!(
    r"(?:^|[,;:] |\band )(?:(?:all|the|\d+|existing|unit|full|whole|every) )*(?:tests?|test suite|suite) ",
    r"(?:(?:all|still|now|are|is) )*(?:pass(?:es|ed|ing)?|green)(?: now| locally| successfully)?(?:[.!;:]|$| ✅| and )",
    r"|(?:^|[，；：])(?:所有|全部|现有|单元|的)*测试(?:用例)?(?:全部|均|都|已)*通过了?(?:[。！；：]|$)",
));
static FAILED: Pattern = Pattern::new(concat!(
    r"^FAILED\b|^(?:--- )?FAIL\b|test result: FAILED|^(?:#|ℹ) fail +[1-9]|\b(?:Failures|Failed): +[1-9]",
    r"|(?:^|[=,:|] +)[1-9]\d* (?:tests? )?(?:failed|failing|failures?)(?:$|[,;.]| in | *[|(=])",
));
static PASSED: Pattern = Pattern::new(
    r"^OK\b|^ok\s|^PASS\b|test result: ok|\b\d+ (?:tests? )?(?:passed|passing)\b|\b0 failures|Failures: 0|^(?:#|ℹ) fail +0",
);
/// Beside output, these say that its failure is known, or is from before the change.
static EXPLAINS: Words = Words::new(&[
    "before",
    "without",
    "previous*",
    "used to",
    "on main",
    "on master",
    "revert*",
    "reproduc*",
    "fail*",
    "flak*",
    "red",
    "unrelated",
    "pre-existing",
    "expected",
    "mutat*",
    "broke*",
    "problem",
    "之前",
    "修复前",
    "修改前",
    "改动前",
    "失败",
    "复现",
    "无关",
    "问题",
]);
/// In a command, these put the code back as it was.
static GOES_BACK: Words = Words::new(&[
    "git stash",
    "git checkout",
    "git switch",
    "git revert",
    "before",
    "without",
]);

/// A test runner's last word on one pasted run.
struct Verdict<'a> {
    block: usize,
    /// Empty if no prompt shows it.
    command: &'a str,
    line: usize,
    text: &'a str,
    has_failed: bool,
}

pub fn untrue_results(doc: &Document) -> Option<Untrue> {
    let failure = standing_failure(doc)?;
    // Further down, and after "now", the output may be what the change mends.
    let is_about_it = |claim: &Assertion| {
        claim.block < failure.block
            || claim.block == failure.block + 1 && !claim.shape.contains("now")
    };
    let claim = assertions(doc)
        .into_iter()
        .find(|claim| is_about_it(claim) && SAYS_PASS.is_in(&claim.shape))?;
    Some(Untrue {
        subject: clipped(&redact(failure.text), QUOTE_WIDTH),
        place: claim.place,
        mismatch: Mismatch::OutputFails(failure.line),
        is_proven: true,
    })
}

/// The last failure that nothing explains and no later run of the same program puts right.
fn standing_failure(doc: &Document) -> Option<Verdict<'_>> {
    let mut passes_later = HashSet::new();
    for verdict in verdicts(doc).into_iter().rev() {
        let program = verdict.command.split_whitespace().next();
        if !verdict.has_failed {
            passes_later.extend([program, None]);
        } else if !passes_later.contains(&program) && !is_explained(doc, &verdict) {
            return Some(verdict);
        }
    }
    None
}

fn is_explained(doc: &Document, verdict: &Verdict) -> bool {
    let beside = [verdict.block.wrapping_sub(1), verdict.block + 1];
    let beside = beside.into_iter().filter(|&at| {
        doc.markdown
            .blocks
            .get(at)
            .is_some_and(|block| block.is_prose())
    });
    // Of the paragraph above, only the last sentence introduces the output.
    let mut nearest = beside.filter_map(|at| match at < verdict.block {
        true => doc.sentences_of(at).last(),
        false => doc.sentences_of(at).first(),
    });
    EXPLAINS.is_in(doc.heading(verdict.block))
        || nearest.any(|sentence| EXPLAINS.is_in(&sentence.prose))
}

fn verdicts(doc: &Document) -> Vec<Verdict<'_>> {
    let mut found = Vec::new();
    for (block, code) in doc
        .markdown
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.is_code())
    {
        let (mut command, mut last, mut is_of_old_code) = ("", None, false);
        for (line, text) in code.numbered_lines() {
            let text = text.trim();
            let typed = text.strip_prefix("$ ");
            if typed.is_some() || text.starts_with("# ") {
                is_of_old_code |= GOES_BACK.is_in(text);
            }
            let has_failed = FAILED.is_in(text);
            if let Some(typed) = typed {
                found.extend(last.take());
                command = typed;
            } else if has_failed && !is_of_old_code || !has_failed && PASSED.is_in(text) {
                last = Some(Verdict {
                    block,
                    command,
                    line,
                    text,
                    has_failed,
                });
            }
        }
        found.extend(last);
    }
    found
}
