//! One lexer for every language: it drops comments, keeps strings whole and pairs brackets.

use super::literals::{
    comment_end, here_document_end, here_document_name, is_name_byte, regex_end, string_end,
    word_end,
};
use super::syntax::{Cursor, Kind, Lexed, Syntax};
use super::tokens::{Token, Tokens};

const OPERATORS: [&str; 14] = [
    "===", "!==", "==", "!=", ">=", "<=", "=>", "->", "::", "&&", "||", "?.", ":=", "|>",
];
const MAX_NESTING: usize = 200;
/// Each costs a search for its partner, and so many show that the lexer has lost its way.
const MAX_STRAY_QUOTES: usize = 300;

impl<'a> Tokens<'a> {
    /// Lexes `source` from byte `from` on.
    pub fn new(source: &'a str, syntax: &'static Syntax, from: usize) -> Tokens<'a> {
        let mut all = Tokens {
            source,
            syntax,
            balanced: true,
            tokens: Vec::with_capacity((source.len() - from) / 7),
        };
        let bytes = source.as_bytes();
        let mut cursor = Cursor {
            source,
            at: from,
            starts_line: true,
            previous: "",
        };
        let mut open: Vec<usize> = Vec::new();
        let mut here_documents: Vec<&str> = Vec::new();
        let mut stray_quotes = 0;
        while let Some(&byte) = bytes
            .get(cursor.at)
            .filter(|_| stray_quotes <= MAX_STRAY_QUOTES)
        {
            let at = cursor.at;
            let (kind, end) = match byte {
                b'\n' => {
                    cursor.starts_line = true;
                    let next = match here_documents.is_empty() {
                        true => at + 1,
                        false => here_documents
                            .drain(..)
                            .fold(at + 1, |at, name| here_document_end(source, at, name)),
                    };
                    cursor.at = after_indent(bytes, next);
                    continue;
                }
                0..=b' ' => {
                    cursor.at = after_indent(bytes, at + 1);
                    continue;
                }
                b'(' | b'[' | b'{' => (Kind::Open, at + 1),
                b')' | b']' | b'}' => (Kind::Close, at + 1),
                b'0'..=b'9' => (Kind::Number, word_end(bytes, at)),
                b'#' | b'/' => match comment_end(bytes, at, syntax) {
                    Some(end) => {
                        cursor.at = end;
                        continue;
                    }
                    None => all.mark_at(&cursor),
                },
                b'<' => match here_document_name(source, at, syntax) {
                    Some((name, end)) => {
                        here_documents.push(name);
                        (Kind::Text, end)
                    }
                    None => all.mark_at(&cursor),
                },
                byte if is_name_byte(byte) => {
                    let end = word_end(bytes, at);
                    (syntax.at_word)(&cursor, end).unwrap_or((Kind::Word, end))
                }
                _ => all.mark_at(&cursor),
            };
            let needs_partner = match byte {
                b'"' | b'`' => true,
                b'\'' => !syntax.lone_apostrophes,
                _ => false,
            };
            stray_quotes += usize::from(needs_partner && kind == Kind::Mark);
            let (index, text) = (
                all.tokens.len(),
                source.get(at..end).unwrap_or(&source[..0]),
            );
            all.tokens.push(Token {
                text,
                kind,
                starts_line: cursor.starts_line,
                partner: index as u32,
            });
            if matches!(kind, Kind::Open | Kind::Close) {
                all.pair(index, &mut open);
            }
            // Passing the usual space here spares the loop a turn that is hard to predict.
            let next = end + usize::from(bytes.get(end) == Some(&b' '));
            (cursor.at, cursor.starts_line, cursor.previous) = (next, false, text);
        }
        all.balanced &= open.is_empty() && stray_quotes <= MAX_STRAY_QUOTES;
        all
    }

    fn pair(&mut self, index: usize, open: &mut Vec<usize>) {
        if self.tokens[index].kind == Kind::Open {
            open.push(index);
            self.balanced &= open.len() <= MAX_NESTING;
        } else if let Some(opener) = open.pop() {
            self.tokens[opener].partner = index as u32;
            self.tokens[index].partner = opener as u32;
            self.balanced &= (self.text(opener) == "(") == (self.text(index) == ")");
        } else {
            self.balanced = false;
        }
    }

    /// A token that starts with punctuation other than a bracket.
    #[inline]
    fn mark_at(&self, cursor: &Cursor) -> Lexed {
        if let Some(own) = (self.syntax.at_mark)(cursor) {
            return own;
        }
        let (bytes, at) = (self.source.as_bytes(), cursor.at);
        match bytes[at] {
            b'"' | b'\'' | b'`' => cursor.literal(string_end(bytes, at, self.syntax, 0)),
            b'/' if self.syntax.regex_literals && self.expects_value(cursor) => {
                cursor.literal(regex_end(bytes, at))
            }
            b'=' | b'!' | b'>' | b'<' | b'-' | b':' | b'&' | b'|' | b'?' => {
                let mut operators = OPERATORS.iter();
                let found = operators.find(|operator| bytes[at..].starts_with(operator.as_bytes()));
                (Kind::Mark, at + found.map_or(1, |found| found.len()))
            }
            _ => (Kind::Mark, at + 1),
        }
    }

    /// Whether a `/` here opens a regex rather than dividing.
    fn expects_value(&self, cursor: &Cursor) -> bool {
        let Some(last) = self.len().checked_sub(1) else {
            return true;
        };
        let hugs_next = self.source.as_bytes().get(cursor.at + 1) != Some(&b' ');
        match (self.kind(last), cursor.previous) {
            (Kind::Mark, "<" | ">") => false,
            (Kind::Mark, "!") => hugs_next,
            (Kind::Open | Kind::Mark, _) => true,
            (Kind::Word, _) if self.syntax.bare_calls => {
                cursor.byte(cursor.at - 1) == b' ' && hugs_next
            }
            (Kind::Word, "return" | "case" | "await") => true,
            _ => false,
        }
    }
}

/// Where the spaces from `at` on end. They are counted eight at a time.
#[inline]
fn after_indent(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&eight) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let others = u64::from_le_bytes(eight) ^ u64::from_le_bytes([b' '; 8]);
        at += others.trailing_zeros() as usize / 8;
        if others != 0 {
            break;
        }
    }
    at
}
