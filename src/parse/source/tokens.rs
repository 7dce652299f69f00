//! A lexed file, and the ways to move about in it.

use std::ops::Range;

use super::syntax::{Kind, Syntax};
use crate::parse::names::Names;
use crate::parse::text::offset_in;

/// A run of tokens.
pub type Span = Range<usize>;

/// Not counting those inside brackets.
const MAX_STATEMENT_TOKENS: usize = 300;
const CONTINUES_AFTER: Names = Names::new(&[
    ",", "\\", "=", "=>", "&&", "||", "?", ":", ".", "+", "and", "or", "==", "!=",
]);
const CONTINUES_BEFORE: Names = Names::new(&[".", "?.", "->", "|>", "==", "&&", "||", "?", ":"]);

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub starts_line: bool,
    /// The matching bracket; for other tokens, the token itself.
    pub partner: u32,
}

pub struct Tokens<'a> {
    pub source: &'a str,
    pub syntax: &'static Syntax,
    /// Every bracket has its partner. If not, the lexer misread something and nothing should be concluded.
    pub balanced: bool,
    pub(super) tokens: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Empty past either end, so that looking ahead or behind needs no bounds check.
    #[inline]
    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    #[inline]
    pub fn before(&self, index: usize, steps: usize) -> &'a str {
        self.text(index.wrapping_sub(steps))
    }

    #[inline]
    pub fn kind(&self, index: usize) -> Kind {
        self.tokens
            .get(index)
            .map_or(Kind::Mark, |token| token.kind)
    }

    #[inline]
    pub fn partner(&self, index: usize) -> usize {
        self.tokens
            .get(index)
            .map_or(index, |token| token.partner as usize)
    }

    #[inline]
    pub fn starts_line(&self, index: usize) -> bool {
        self.tokens.get(index).is_none_or(|token| token.starts_line)
    }

    pub fn offset(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.source.len(), |token| {
            offset_in(self.source, token.text)
        })
    }

    pub fn column(&self, index: usize) -> usize {
        let offset = self.offset(index);
        offset - memchr::memrchr(b'\n', &self.source.as_bytes()[..offset]).map_or(0, |at| at + 1)
    }

    /// The source text that a run of tokens covers, with the comments between them.
    pub fn slice(&self, range: Span) -> &'a str {
        let end = self
            .tokens
            .get(range.end.wrapping_sub(1))
            .map_or(0, |token| self.offset(range.end - 1) + token.text.len());
        self.source.get(self.offset(range.start)..end).unwrap_or("")
    }

    /// The token after this one, or after its group if it opens one.
    #[inline]
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    pub fn inside(&self, opener: usize) -> Span {
        opener + 1..self.partner(opener).max(opener + 1)
    }

    /// The tokens of `range` that no bracket within it encloses.
    pub fn top_level(&self, range: Span) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < end)
    }

    /// The first of at most `most` top-level tokens, from `from` on, that is one of `texts`.
    pub fn find(&self, from: usize, most: usize, texts: &[&str]) -> Option<usize> {
        let mut ahead = self.top_level(from..self.len()).take(most);
        ahead.find(|&at| texts.contains(&self.text(at)))
    }

    pub fn has_any(&self, mut span: Span, texts: &[&str]) -> bool {
        span.any(|at| texts.contains(&self.text(at)))
    }

    /// The token's text without its quotes.
    pub fn unquoted(&self, index: usize) -> &'a str {
        self.text(index).trim_matches(['"', '\'', '`'])
    }

    #[inline]
    pub fn is_word(&self, index: usize) -> bool {
        self.kind(index) == Kind::Word
    }

    /// The arguments in the brackets that open at `opener`.
    pub fn arguments(&self, opener: usize) -> Vec<Span> {
        self.split(self.inside(opener), &[","])
    }

    /// Whether the tokens from `from` on are exactly `texts`.
    pub fn reads(&self, from: usize, texts: &[&str]) -> bool {
        texts
            .iter()
            .zip(from..)
            .all(|(text, at)| self.text(at) == *text)
    }

    /// Where the chain of members and calls that leads up to a name starts: `a` in `a.b(c).name`.
    pub fn chain_start(&self, name: usize) -> usize {
        let mut start = name;
        for _ in 0..MAX_STATEMENT_TOKENS {
            if start < 2 || !self.is_member(start) {
                break;
            }
            start -= 2;
            while start > 0 && self.kind(start) == Kind::Close {
                start = self.before_type_arguments(self.partner(start).min(start - 1));
                start -=
                    usize::from(self.ends_value(start.wrapping_sub(1)) && !self.starts_line(start));
            }
        }
        start
    }

    /// The `<` of `name<A, B>(`, given its bracket; without type arguments, the bracket.
    fn before_type_arguments(&self, opener: usize) -> usize {
        if self.before(opener, 1) != ">" {
            return opener;
        }
        let mut depth = 0;
        let closes_all = |&at: &usize| {
            depth += i32::from(self.text(at) == ">") - i32::from(self.text(at) == "<");
            depth == 0
        };
        (opener.saturating_sub(40)..opener)
            .rfind(closes_all)
            .unwrap_or(opener)
    }

    fn ends_value(&self, index: usize) -> bool {
        matches!(self.kind(index), Kind::Word | Kind::Close)
    }

    /// Whether nothing takes the value of the expression that starts here.
    pub fn starts_statement(&self, index: usize) -> bool {
        let mut start = index;
        while matches!(self.before(start, 1), "await" | "new" | "try") && !self.starts_line(start) {
            start -= 1;
        }
        match self.before(start, 1) {
            "" | ";" | "{" | "}" | ":" | "do" => true,
            "(" | "[" => false,
            before => self.starts_line(start) && !CONTINUES_AFTER.has(before),
        }
    }

    /// Where the block ends that the line of `header` opens by indenting.
    pub fn indented_end(&self, header: usize) -> usize {
        let first = (header.saturating_sub(MAX_STATEMENT_TOKENS)..=header)
            .rfind(|&at| self.starts_line(at));
        let indent = first.map_or(0, |first| self.column(first));
        let ends = |&at: &usize| {
            self.kind(at) == Kind::Close || self.starts_line(at) && self.column(at) <= indent
        };
        self.top_level(header + 1..self.len())
            .find(ends)
            .unwrap_or(self.len())
    }

    /// `range` cut at each of the top-level `separators`.
    pub fn split(&self, range: Span, separators: &[&str]) -> Vec<Span> {
        let mut start = range.start;
        let cuts = self
            .top_level(range.clone())
            .filter(|&index| separators.contains(&self.text(index)))
            .chain([range.end]);
        cuts.map(|cut| std::mem::replace(&mut start, cut + 1)..cut)
            .filter(|part| !part.is_empty())
            .collect()
    }

    /// Where the statement that goes on at `from` ends, in a language that needs no `;`.
    pub fn statement_end(&self, from: usize) -> usize {
        let ends = |&index: &usize| {
            let continued = || {
                CONTINUES_AFTER.has(self.before(index, 1)) || CONTINUES_BEFORE.has(self.text(index))
            };
            self.kind(index) == Kind::Close
                || self.text(index) == ";"
                || self.starts_line(index) && !continued()
        };
        let mut rest = self.top_level(from..self.len());
        let end = rest.by_ref().take(MAX_STATEMENT_TOKENS).find(ends);
        end.or_else(|| rest.next()).unwrap_or(self.len())
    }

    #[inline]
    pub fn is_member(&self, index: usize) -> bool {
        matches!(self.before(index, 1), "." | "?." | "::")
            || self.syntax.arrow_members && self.before(index, 1) == "->"
    }
}
