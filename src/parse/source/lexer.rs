//! One lexer for every language: it drops comments, keeps strings whole and pairs brackets.

use std::ops::Range;

use super::language::{Language, Syntax};
use crate::parse::names::{Names, listed};
use crate::parse::text::offset_in;
use crate::parse::words::is_word_byte;

const OPERATORS: [&str; 13] = ["===", "!==", "==", "!=", ">=", "<=", "=>", "->", "::", "&&", "||", "?.", ":="];
const CONTINUES_AFTER: Names = Names::new(", \\ = => && || ? : . + and or");
const CONTINUES_BEFORE: Names = Names::new(". ?. -> && || ? :");
const MAX_NESTING: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A string, character or regex literal.
    Text,
    Number,
    Mark,
    /// A bracket, or in Ruby a keyword that `end` closes.
    Open,
    Close,
}

#[derive(Clone, Copy, Debug)]
struct Token<'a> {
    text: &'a str,
    kind: Kind,
    starts_line: bool,
    /// The matching bracket; for other tokens, the token itself.
    partner: u32,
}

pub struct Tokens<'a> {
    pub source: &'a str,
    pub language: Language,
    /// Every bracket has its partner. If not, the lexer misread something and nothing should be concluded.
    pub balanced: bool,
    tokens: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    /// Lexes `source` from byte `from` on.
    pub fn new(source: &'a str, language: Language, from: usize) -> Tokens<'a> {
        let mut all =
            Tokens { source, language, balanced: true, tokens: Vec::with_capacity((source.len() - from) / 7) };
        let (bytes, syntax) = (source.as_bytes(), language.syntax());
        let (mut at, mut starts_line) = (from, true);
        let mut open: Vec<usize> = Vec::new();
        let mut here_documents: Vec<&str> = Vec::new();
        while let Some(&byte) = bytes.get(at) {
            if byte <= b' ' {
                at += 1;
                if byte == b'\n' {
                    starts_line = true;
                    at = here_documents.drain(..).fold(at, |at, name| here_document_end(source, at, name));
                }
            } else if let Some(end) = comment_end(bytes, at, syntax) {
                at = end;
            } else {
                let (kind, end) = match here_document_name(source, at, syntax) {
                    Some((name, end)) => {
                        here_documents.push(name);
                        (Kind::Text, end)
                    }
                    None => all.token_at(at, starts_line, syntax),
                };
                let index = all.tokens.len();
                all.tokens.push(Token {
                    text: source.get(at..end).unwrap_or(&source[..0]),
                    kind,
                    starts_line,
                    partner: index as u32,
                });
                all.pair(index, &mut open);
                (at, starts_line) = (end, false);
            }
        }
        all.balanced &= open.is_empty();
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
                    (self.tokens[opener].partner, self.tokens[index].partner) = (index as u32, opener as u32);
                    self.balanced &= (self.text(opener) == "(") == (self.text(index) == ")");
                }
                None => self.balanced = false,
            },
            _ => {}
        }
    }

    fn token_at(&self, at: usize, starts_line: bool, syntax: Syntax) -> (Kind, usize) {
        let bytes = self.source.as_bytes();
        let literal = |end: Option<usize>| end.map_or((Kind::Mark, at + 1), |end| (Kind::Text, end));
        match bytes[at] {
            b'(' | b'[' | b'{' => (Kind::Open, at + 1),
            b')' | b']' | b'}' => (Kind::Close, at + 1),
            b'0'..=b'9' => (Kind::Number, word_end(bytes, at)),
            b'\'' if self.language == Language::Rust => literal(rust_character_end(self.source, at)),
            b'`' if self.language == Language::Kotlin => {
                (Kind::Word, string_end(bytes, at, syntax, 0).unwrap_or(at + 1))
            }
            b'`' if self.language == Language::Go => {
                literal(memchr::memchr(b'`', &bytes[at + 1..]).map(|end| at + end + 2))
            }
            b'"' | b'\'' | b'`' => literal(string_end(bytes, at, syntax, 0)),
            b'/' if syntax.regex_literals && self.expects_value(at) => literal(regex_end(bytes, at)),
            b'%' if self.language == Language::Ruby => literal(percent_literal_end(bytes, at)),
            byte if is_name_byte(byte) => self.word_at(at, starts_line, syntax),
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

    fn word_at(&self, at: usize, starts_line: bool, syntax: Syntax) -> (Kind, usize) {
        let bytes = self.source.as_bytes();
        let end = word_end(bytes, at);
        let (word, next) = (&self.source[at..end], bytes.get(end).copied().unwrap_or(b' '));
        let prefixed_string = match (self.language, next) {
            (Language::Python, b'"' | b'\'') if word.len() <= 2 => string_end(bytes, end, syntax, 0),
            (Language::Rust, b'"' | b'#') if matches!(word, "r" | "br" | "cr") => rust_raw_string_end(self.source, end),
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
            _ if next == b':' || at > 0 && matches!(bytes[at - 1], b'.' | b':' | b'@') => Kind::Word,
            "end" => Kind::Close,
            "do" | "def" | "class" | "module" | "begin" | "case" => Kind::Open,
            "if" | "unless" | "while" | "until" if starts_line || listed("= ( ; |", previous) => Kind::Open,
            _ => Kind::Word,
        };
        (kind, end)
    }

    /// Whether a `/` here opens a regex rather than dividing.
    fn expects_value(&self, at: usize) -> bool {
        let Some(last) = self.len().checked_sub(1) else { return true };
        let bytes = self.source.as_bytes();
        match self.kind(last) {
            Kind::Open => true,
            Kind::Mark => {
                !matches!(self.text(last), "<" | ">" | "!")
                    || self.text(last) == "!" && bytes.get(at + 1) != Some(&b' ')
            }
            Kind::Word if self.language == Language::Ruby => bytes[at - 1] == b' ' && bytes.get(at + 1) != Some(&b' '),
            Kind::Word => matches!(self.text(last), "return" | "case" | "await"),
            _ => false,
        }
    }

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
        self.tokens.get(index).map_or(Kind::Mark, |token| token.kind)
    }

    #[inline]
    pub fn partner(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(index, |token| token.partner as usize)
    }

    #[inline]
    pub fn starts_line(&self, index: usize) -> bool {
        self.tokens.get(index).is_none_or(|token| token.starts_line)
    }

    pub fn offset(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.source.len(), |token| offset_in(self.source, token.text))
    }

    pub fn column(&self, index: usize) -> usize {
        let offset = self.offset(index);
        offset - memchr::memrchr(b'\n', &self.source.as_bytes()[..offset]).map_or(0, |at| at + 1)
    }

    /// The source text that a run of tokens covers, with the comments between them.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let end =
            self.tokens.get(range.end.wrapping_sub(1)).map_or(0, |token| self.offset(range.end - 1) + token.text.len());
        self.source.get(self.offset(range.start)..end).unwrap_or("")
    }

    /// The token after this one, or after its group if it opens one.
    #[inline]
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.partner(opener).max(opener + 1)
    }

    /// The tokens of `range` that no bracket within it encloses.
    pub fn top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), |&index| Some(self.after(index))).take_while(move |&index| index < end)
    }

    /// `range` cut at each of the top-level `separators`.
    pub fn split(&self, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
        let mut start = range.start;
        let cuts =
            self.top_level(range.clone()).filter(|&index| separators.contains(&self.text(index))).chain([range.end]);
        cuts.map(|cut| std::mem::replace(&mut start, cut + 1)..cut).filter(|part| !part.is_empty()).collect()
    }

    /// Where the statement that goes on at `from` ends, in a language that needs no `;`.
    pub fn statement_end(&self, from: usize) -> usize {
        let ends = |&index: &usize| {
            let continued = || CONTINUES_AFTER.has(self.before(index, 1)) || CONTINUES_BEFORE.has(self.text(index));
            self.kind(index) == Kind::Close || self.text(index) == ";" || self.starts_line(index) && !continued()
        };
        self.top_level(from..self.len()).find(ends).unwrap_or(self.len())
    }

    #[inline]
    pub fn is_member(&self, index: usize) -> bool {
        matches!(self.before(index, 1), "." | "?." | "::")
            || self.language == Language::Php && self.before(index, 1) == "->"
    }
}

fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'$' || byte >= 0x80
}

fn word_end(bytes: &[u8], at: usize) -> usize {
    bytes[at..].iter().position(|&byte| !is_name_byte(byte)).map_or(bytes.len(), |length| at + length)
}

fn comment_end(bytes: &[u8], at: usize, syntax: Syntax) -> Option<usize> {
    let line_end = || memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end);
    match (bytes[at], bytes.get(at + 1)) {
        (b'#', Some(b'[')) if syntax.slash_comments => None,
        (b'#', _) if syntax.hash_comments => Some(line_end()),
        (b'/', Some(b'/')) if syntax.slash_comments => Some(line_end()),
        (b'/', Some(b'*')) if syntax.slash_comments => {
            Some(memchr::memmem::find(&bytes[at + 2..], b"*/").map_or(bytes.len(), |end| at + end + 4))
        }
        _ => None,
    }
}

/// `None` for a quote that opens nothing, such as an apostrophe in JSX text.
fn string_end(bytes: &[u8], start: usize, syntax: Syntax, depth: usize) -> Option<usize> {
    let quote = bytes[start];
    let width = if syntax.triple_quotes && bytes[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let is_long = width == 3 || syntax.long_strings || quote == b'`';
    let mut at = start + width;
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 2,
            b'\n' if !is_long => return None,
            byte if byte == quote && bytes[at..].starts_with(&bytes[start..start + width]) => return Some(at + width),
            byte if syntax.interpolation == Some((quote, byte)) && bytes.get(at + 1) == Some(&b'{') && depth < 3 => {
                at = interpolation_end(bytes, at + 1, syntax, depth + 1).unwrap_or(at + 2);
            }
            _ => at += 1,
        }
    }
}

fn interpolation_end(bytes: &[u8], mut at: usize, syntax: Syntax, depth: usize) -> Option<usize> {
    let bytes = &bytes[..bytes.len().min(at + 2000)];
    let mut braces = 0;
    loop {
        match *bytes.get(at)? {
            b'{' => braces += 1,
            b'}' if braces == 1 => return Some(at + 1),
            b'}' => braces -= 1,
            b'"' | b'\'' | b'`' => at = string_end(bytes, at, syntax, depth).map_or(at, |end| end - 1),
            _ => {}
        }
        at += 1;
    }
}

fn regex_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut in_class) = (start + 1, false);
    while at < start + 1000 {
        match *bytes.get(at)? {
            b'\\' => at += 1,
            b'\n' => break,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

fn rust_character_end(source: &str, at: usize) -> Option<usize> {
    let rest = &source[at + 1..];
    let length = match rest.chars().next()? {
        '\\' => rest.get(2..)?.bytes().take(10).position(|byte| byte == b'\'')? + 2,
        c => c.len_utf8(),
    };
    rest[length..].starts_with('\'').then_some(at + length + 2)
}

fn rust_raw_string_end(source: &str, at: usize) -> Option<usize> {
    let hashes = source[at..].bytes().take_while(|&byte| byte == b'#').count();
    let body = source[at + hashes..].strip_prefix('"')?;
    let closer = format!("\"{}", "#".repeat(hashes));
    Some(body.find(&closer).map_or(source.len(), |end| source.len() - body.len() + end + closer.len()))
}

/// Ruby's `%w[...]`, `%r{...}` and their kin.
fn percent_literal_end(bytes: &[u8], at: usize) -> Option<usize> {
    let start = at + 1 + usize::from(b"qQwWirx".contains(bytes.get(at + 1)?));
    let open = *bytes.get(start)?;
    let close = b")]}"[b"([{".iter().position(|&bracket| bracket == open)?];
    let mut depth = 0;
    let length = bytes[start..].iter().take(4000).position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    length.map(|length| start + length + 1)
}

fn here_document_name(source: &str, at: usize, syntax: Syntax) -> Option<(&str, usize)> {
    let opener = syntax.here_document.filter(|opener| source.as_bytes()[at..].starts_with(opener.as_bytes()))?;
    let rest = source[at + opener.len()..].trim_start_matches(['~', '-']).trim_start_matches(['"', '\'']);
    let name = &rest[..word_end(rest.as_bytes(), 0)];
    let after = rest[name.len()..].trim_start_matches(['"', '\'']);
    name.starts_with(|c: char| c.is_ascii_uppercase() || c == '_').then_some((name, source.len() - after.len()))
}

fn here_document_end(source: &str, mut at: usize, name: &str) -> usize {
    for line in source[at..].split_inclusive('\n') {
        if let Some(rest) = line.trim_start().strip_prefix(name).filter(|rest| rest.starts_with(['\n', ';', ',', ')']))
        {
            return at + line.len() - rest.len();
        }
        at += line.len();
    }
    at
}
