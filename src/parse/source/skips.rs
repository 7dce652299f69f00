//! Tests that are switched off or focused.

use std::ops::Range;

use super::language::Language;
use super::outline::Function;
use super::test_file::Reader;
use super::test_file::{Remark, RemarkKind};
use super::tokens::Kind;

use crate::parse::names::listed;
use crate::parse::text::{head, starts_with_any, tail};

const NEAR_BYTES: usize = 2000;

impl Reader<'_> {
    /// Where a test is switched off for good, and whether a reason or condition is given.
    pub fn skip_mark(&self, test: &Function) -> Option<(usize, bool)> {
        let tokens = self.tokens;
        let has_argument = |at: usize| match tokens.text(at + 1) {
            "(" => !tokens.inside(at + 1).is_empty() && tokens.language != Language::JavaScript,
            "=" | ":" => true,
            _ => {
                tokens.kind(at + 1) == Kind::Text
                    && !tokens.starts_line(at + 1)
                    && tokens.text(at) == "skip"
            }
        };
        let is_mark = |&at: &usize| match tokens.text(at) {
            "xit" | "xtest" => true,
            "skip" | "fixme" | "ignore" | "Ignore" | "Disabled" => {
                matches!(tokens.before(at, 1), "." | "@" | "[" | ":" | ",")
            }
            _ => false,
        };
        let opening = test.body.start..test.body.end.min(test.body.start + 3);
        let opens_with_skip = |&at: &usize| {
            listed(
                "skip Skip Skipf SkipNow skipTest markTestSkipped markTestIncomplete pending",
                tokens.text(at),
            ) && (at == test.body.start || tokens.is_member(at))
                && !(at..tokens.statement_end(at + 1))
                    .any(|next| matches!(tokens.text(next), "if" | "unless"))
        };
        let at = test
            .head
            .clone()
            .find(is_mark)
            .or_else(|| opening.into_iter().find(opens_with_skip))?;
        Some((at, has_argument(at)))
    }

    /// A comment on, just above or just below the line counts as the reason.
    pub fn has_comment_near(&self, at: usize) -> bool {
        let (before, after) = self.tokens.source.split_at(self.tokens.offset(at));
        let (mut before, mut after) = (
            tail(before, NEAR_BYTES).rsplit('\n'),
            head(after, NEAR_BYTES).split('\n'),
        );
        let own = [before.next(), after.next()]
            .map(Option::unwrap_or_default)
            .concat();
        let (above, below) = (before.next().unwrap_or(""), after.next().unwrap_or(""));
        let is_comment = |line: &str| starts_with_any(line.trim_start(), &["//", "# ", "*", "/*"]);
        is_comment(above) || is_comment(below) || own.contains(" //") || own.contains(" # ")
    }

    /// Notes `.only` and skipped groups, and gives the tokens that the skipped ones cover.
    pub fn disabled_groups(&self, remarks: &mut Vec<Remark>) -> Vec<Range<usize>> {
        let tokens = self.tokens;
        let mut groups = Vec::new();
        for at in (0..tokens.len())
            .filter(|&at| tokens.language == Language::JavaScript && tokens.kind(at) == Kind::Word)
        {
            let on = |names: &str| tokens.is_member(at) && listed(names, tokens.before(at, 2));
            let name = tokens.text(at + 2).trim_matches(['"', '\'', '`']);
            let is_called_with_name =
                tokens.text(at + 1) == "(" && tokens.kind(at + 2) == Kind::Text;
            match tokens.text(at) {
                "only"
                    if on("it test describe suite context")
                        && (is_called_with_name || tokens.text(at + 1) == ".") =>
                {
                    remarks.push(self.remark(RemarkKind::Focused, at, name));
                }
                "fit" | "fdescribe" if is_called_with_name && tokens.starts_line(at) => {
                    remarks.push(self.remark(RemarkKind::Focused, at, name))
                }
                word @ ("skip" | "xdescribe")
                    if is_called_with_name
                        && (word == "xdescribe" || on("describe suite context")) =>
                {
                    remarks.extend(
                        (!self.has_comment_near(at))
                            .then(|| self.remark(RemarkKind::SkippedWithoutReason, at, name)),
                    );
                    groups.push(tokens.inside(at + 1));
                }
                _ => {}
            }
        }
        groups
    }
}
