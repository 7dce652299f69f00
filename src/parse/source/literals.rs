//! Where a name, comment, string, regex or here-document that starts at a given byte ends.

use super::syntax::{Cursor, Kind, Lexed, Syntax};

/// A table, because every byte of every test is asked about.
static NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

#[inline]
pub fn word_end(bytes: &[u8], at: usize) -> usize {
    bytes[at..]
        .iter()
        .position(|&byte| !is_name_byte(byte))
        .map_or(bytes.len(), |length| at + length)
}

pub fn comment_end(bytes: &[u8], at: usize, syntax: &Syntax) -> Option<usize> {
    match (bytes[at], bytes.get(at + 1)) {
        (b'#', Some(b'[')) if syntax.slash_comments => None,
        (b'#', _) if syntax.hash_comments => Some(line_end(bytes, at)),
        (b'/', Some(b'/')) if syntax.slash_comments => Some(line_end(bytes, at)),
        (b'/', Some(b'*')) if syntax.slash_comments => Some(
            memchr::memmem::find(&bytes[at + 2..], b"*/").map_or(bytes.len(), |end| at + end + 4),
        ),
        _ => None,
    }
}

/// `None` for a quote that opens nothing, such as an apostrophe in JSX text.
pub fn string_end(bytes: &[u8], start: usize, syntax: &Syntax, depth: usize) -> Option<usize> {
    let quote = bytes[start];
    let width = if syntax.triple_quotes && bytes[start..].starts_with(&[quote; 3]) {
        3
    } else {
        1
    };
    let is_long = width == 3 || syntax.long_strings || quote == b'`';
    let mut at = start + width;
    let mut interpolation = syntax
        .interpolation
        .filter(|(quotes, _)| depth < 3 && quotes.contains(&quote))
        .map(|(_, mark)| mark);
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 2,
            b'\n' if !is_long => return None,
            byte if byte == quote && bytes[at..].starts_with(&bytes[start..start + width]) => {
                return Some(at + width);
            }
            byte if interpolation == Some(byte) && bytes.get(at + 1) == Some(&b'{') => {
                match interpolation_end(bytes, at + 1, syntax, depth + 1) {
                    Some(end) => at = end,
                    // Trying again at each level would multiply the work.
                    None if depth > 0 => return None,
                    None => (at, interpolation) = (at + 2, None),
                }
            }
            _ => at += 1,
        }
    }
}

fn interpolation_end(bytes: &[u8], mut at: usize, syntax: &Syntax, depth: usize) -> Option<usize> {
    let bytes = &bytes[..bytes.len().min(at + 2000)];
    let mut braces = 0;
    loop {
        match *bytes.get(at)? {
            b'{' => braces += 1,
            b'}' if braces == 1 => return Some(at + 1),
            b'}' => braces -= 1,
            b'`' => at = string_end(bytes, at, syntax, depth)? - 1,
            b'"' | b'\'' => at = string_end(bytes, at, syntax, depth).map_or(at, |end| end - 1),
            _ => {}
        }
        at += 1;
    }
}

pub fn regex_end(bytes: &[u8], start: usize) -> Option<usize> {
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

pub fn here_document_name<'a>(
    source: &'a str,
    at: usize,
    syntax: &Syntax,
) -> Option<(&'a str, usize)> {
    let opener = syntax
        .here_document
        .filter(|opener| source.as_bytes()[at..].starts_with(opener.as_bytes()))?;
    let rest = source[at + opener.len()..]
        .trim_start_matches(['~', '-'])
        .trim_start_matches(['"', '\'']);
    let name = &rest[..word_end(rest.as_bytes(), 0)];
    let after = rest[name.len()..].trim_start_matches(['"', '\'']);
    name.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
        .then_some((name, source.len() - after.len()))
}

/// In PHP the expression goes on after the closing name.
pub fn here_document_end(source: &str, mut at: usize, name: &str) -> usize {
    for line in source[at..].split_inclusive('\n') {
        if let Some(rest) = line
            .trim_start()
            .strip_prefix(name)
            .filter(|rest| rest.starts_with(['\n', ';', ',', ')', ']']) || rest.starts_with(" ."))
        {
            return at + line.len() - rest.len();
        }
        at += line.len();
    }
    at
}

pub fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end)
}

/// One character in apostrophes. Any other apostrophe stands alone.
pub fn character(cursor: &Cursor) -> Option<Lexed> {
    (cursor.byte(cursor.at) == b'\'')
        .then(|| cursor.literal(character_end(cursor.source, cursor.at)))
}

fn character_end(source: &str, at: usize) -> Option<usize> {
    let rest = &source[at + 1..];
    let length = match rest.chars().next()? {
        '\\' => {
            rest.get(2..)?
                .bytes()
                .take(10)
                .position(|byte| byte == b'\'')?
                + 2
        }
        c => c.len_utf8(),
    };
    rest[length..].starts_with('\'').then_some(at + length + 2)
}

/// Three or more quotes, between which a backslash means nothing.
pub fn raw_triple_quotes(cursor: &Cursor) -> Option<Lexed> {
    let body = cursor.source.as_bytes()[cursor.at..].strip_prefix(b"\"\"\"")?;
    let end = memchr::memmem::find(body, b"\"\"\"").map(|length| {
        let quotes = body[length..].iter().take_while(|&&byte| byte == b'"');
        cursor.at + 3 + length + quotes.count()
    });
    Some(cursor.literal(end))
}

/// A preprocessor's line with its continuations, as one token.
pub fn directive(cursor: &Cursor) -> Option<Lexed> {
    if !cursor.starts_line || cursor.byte(cursor.at) != b'#' {
        return None;
    }
    let bytes = cursor.source.as_bytes();
    let mut end = line_end(bytes, cursor.at);
    while end < bytes.len() && matches!(bytes[..end], [.., b'\\'] | [.., b'\\', b'\r']) {
        end = line_end(bytes, end + 1);
    }
    Some((Kind::Mark, end))
}
