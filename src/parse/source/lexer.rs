//! One lexer for every language: it drops comments, keeps strings whole and pairs brackets.

use super::language::{Language, Syntax};
use super::literals::{
    comment_end, here_document_end, here_document_name, is_name_byte, percent_literal_end,
    regex_end, rust_character_end, rust_raw_string_end, string_end, word_end,
};
use super::tokens::{Kind, Token, Tokens};
use crate::parse::names::listed;

const OPERATORS: [&str; 13] = [
    "===", "!==", "==", "!=", ">=", "<=", "=>", "->", "::", "&&", "||", "?.", ":=",
];
const MAX_NESTING: usize = 200;
/// Each costs a search for its partner, and so many show that the lexer has lost its way.
const MAX_STRAY_QUOTES: usize = 300;

impl<'a> Tokens<'a> {
    /// Lexes `source` from byte `from` on.
    pub fn new(source: &'a str, language: Language, from: usize) -> Tokens<'a> {
        let mut all = Tokens {
            source,
            language,
            balanced: true,
            tokens: Vec::with_capacity((source.len() - from) / 7),
        };
        let (bytes, syntax) = (source.as_bytes(), language.syntax());
        let (mut at, mut starts_line) = (from, true);
        let mut open: Vec<usize> = Vec::new();
        let mut here_documents: Vec<&str> = Vec::new();
        let mut stray_quotes = 0;
        while let Some(&byte) = bytes.get(at).filter(|_| stray_quotes <= MAX_STRAY_QUOTES) {
            let (kind, end) = match byte {
                b'\n' => {
                    starts_line = true;
                    at = here_documents
                        .drain(..)
                        .fold(at + 1, |at, name| here_document_end(source, at, name));
                    continue;
                }
                0..=b' ' => {
                    at += bytes[at + 1..]
                        .iter()
                        .take_while(|&&byte| byte == b' ')
                        .count()
                        + 1;
                    continue;
                }
                b'#' | b'/' => match comment_end(bytes, at, syntax) {
                    Some(end) => {
                        at = end;
                        continue;
                    }
                    None => all.token_at(at, syntax),
                },
                b'<' => match here_document_name(source, at, syntax) {
                    Some((name, end)) => {
                        here_documents.push(name);
                        (Kind::Text, end)
                    }
                    None => all.token_at(at, syntax),
                },
                byte if is_name_byte(byte) && !byte.is_ascii_digit() => {
                    all.word_at(at, starts_line, syntax)
                }
                _ => all.token_at(at, syntax),
            };
            stray_quotes += usize::from(
                kind == Kind::Mark
                    && (matches!(byte, b'"' | b'`') || byte == b'\'' && language != Language::Rust),
            );
            let index = all.tokens.len();
            all.tokens.push(Token {
                text: source.get(at..end).unwrap_or(&source[..0]),
                kind,
                starts_line,
                partner: index as u32,
            });
            if matches!(kind, Kind::Open | Kind::Close) {
                all.pair(index, &mut open);
            }
            (at, starts_line) = (end, false);
        }
        all.balanced &= open.is_empty() && stray_quotes <= MAX_STRAY_QUOTES;
        all
    }

    fn pair(&mut self, index: usize, open: &mut Vec<usize>) {
        match self.tokens[index].kind {
            Kind::Open => {
                open.push(index);
                self.balanced &= open.len() <= MAX_NESTING;
            }
            Kind::Close => match open.pop() {
                Some(opener) => {
                    (self.tokens[opener].partner, self.tokens[index].partner) =
                        (index as u32, opener as u32);
                    self.balanced &= (self.text(opener) == "(") == (self.text(index) == ")");
                }
                None => self.balanced = false,
            },
            _ => {}
        }
    }

    /// Any token but a word.
    #[inline]
    fn token_at(&self, at: usize, syntax: Syntax) -> (Kind, usize) {
        let bytes = self.source.as_bytes();
        let literal =
            |end: Option<usize>| end.map_or((Kind::Mark, at + 1), |end| (Kind::Text, end));
        match bytes[at] {
            b'(' | b'[' | b'{' => (Kind::Open, at + 1),
            b')' | b']' | b'}' => (Kind::Close, at + 1),
            b'0'..=b'9' => (Kind::Number, word_end(bytes, at)),
            b'\'' if self.language == Language::Rust => {
                literal(rust_character_end(self.source, at))
            }
            b'`' if self.language == Language::Kotlin => (
                Kind::Word,
                string_end(bytes, at, syntax, 0).unwrap_or(at + 1),
            ),
            b'`' if self.language == Language::Go => {
                literal(memchr::memchr(b'`', &bytes[at + 1..]).map(|end| at + end + 2))
            }
            b'"' | b'\'' | b'`' => literal(string_end(bytes, at, syntax, 0)),
            b'/' if syntax.regex_literals && self.expects_value(at) => {
                literal(regex_end(bytes, at))
            }
            b'%' if self.language == Language::Ruby => literal(percent_literal_end(bytes, at)),

            b'=' | b'!' | b'>' | b'<' | b'-' | b':' | b'&' | b'|' | b'?' => (
                Kind::Mark,
                at + OPERATORS
                    .iter()
                    .find(|operator| bytes[at..].starts_with(operator.as_bytes()))
                    .map_or(1, |found| found.len()),
            ),
            _ => (Kind::Mark, at + 1),
        }
    }

    #[inline]
    fn word_at(&self, at: usize, starts_line: bool, syntax: Syntax) -> (Kind, usize) {
        let bytes = self.source.as_bytes();
        let end = word_end(bytes, at);
        let (word, next) = (
            &self.source[at..end],
            bytes.get(end).copied().unwrap_or(b' '),
        );
        let prefixed_string = match (self.language, next) {
            (Language::Python, b'"' | b'\'') if word.len() <= 2 => {
                string_end(bytes, end, syntax, 0)
            }
            (Language::Rust, b'"' | b'#') if matches!(word, "r" | "br" | "cr") => {
                rust_raw_string_end(self.source, end)
            }
            _ => None,
        };
        if let Some(end) = prefixed_string {
            return (Kind::Text, end);
        } else if self.language != Language::Ruby {
            return (Kind::Word, end);
        } else if matches!(next, b'?' | b'!') && bytes.get(end + 1) != Some(&b'=') {
            return (Kind::Word, end + 1);
        }
        let previous = self.text(self.len().wrapping_sub(1));
        let kind = match word {
            _ if next == b':' || at > 0 && matches!(bytes[at - 1], b'.' | b':' | b'@') => {
                Kind::Word
            }
            "end" => Kind::Close,
            "do" | "def" | "class" | "module" | "begin" | "case" => Kind::Open,
            "if" | "unless" | "while" | "until" if starts_line || listed("= ( ; |", previous) => {
                Kind::Open
            }
            _ => Kind::Word,
        };
        (kind, end)
    }

    /// Whether a `/` here opens a regex rather than dividing.
    fn expects_value(&self, at: usize) -> bool {
        let Some(last) = self.len().checked_sub(1) else {
            return true;
        };
        let bytes = self.source.as_bytes();
        match self.kind(last) {
            Kind::Open => true,
            Kind::Mark => {
                !matches!(self.text(last), "<" | ">" | "!")
                    || self.text(last) == "!" && bytes.get(at + 1) != Some(&b' ')
            }
            Kind::Word if self.language == Language::Ruby => {
                bytes[at - 1] == b' ' && bytes.get(at + 1) != Some(&b' ')
            }
            Kind::Word => matches!(self.text(last), "return" | "case" | "await"),
            _ => false,
        }
    }
}
