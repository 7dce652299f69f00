//! Parts and sizes of text, always cut between characters.

use unicode_width::UnicodeWidthStr;

use super::credentials::redact;

/// At most the first `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// Where `part`, which must be a slice of `text`, starts in it.
#[inline]
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// As `str::contains`, and several times as fast on a long text.
pub fn holds(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

pub fn contains_any(text: &str, marks: &[&str]) -> bool {
    marks.iter().any(|mark| text.contains(mark))
}

#[inline]
pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    // Comparing one byte first saves a call for nearly every start.
    starts
        .iter()
        .any(|start| start.as_bytes().first() == text.as_bytes().first() && text.starts_with(start))
}

/// What stands between each pair of quotes on a line.
pub fn quoted_parts(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// Four ASCII characters, or one other character, to a token.
pub fn estimated_tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + (text.chars().count() - ascii)
}

/// At most `most` characters of `text`, on one line. Credentials are redacted first, since a cut one has no known shape.
pub fn clipped(text: &str, most: usize) -> String {
    let mut short: String = redact(text)
        .trim()
        .chars()
        .take(most + 1)
        .map(|c| if c == '\n' { ' ' } else { c })
        .collect();
    if short.chars().count() > most {
        short = short
            .chars()
            .take(most.saturating_sub(1))
            .collect::<String>()
            + "…";
    }
    short
}

/// `text`, less as much of its start as it takes for `name` to end within `columns`.
pub fn from_near(text: &str, name: &str, columns: usize) -> String {
    // One column is kept for the mark of a cut at the end.
    let fits = |start: usize, end: usize| text[start..end].width() < columns.saturating_sub(1);
    let Some(at) = text.find(name).filter(|&at| !fits(0, at + name.len())) else {
        return text.to_owned();
    };
    let lead = columns.saturating_sub(name.width() + 2) / 2;
    let starts = text[..at].char_indices().rev().map(|(start, _)| start);
    let start = starts
        .take_while(|&start| text[start..at].width() <= lead)
        .last()
        .unwrap_or(at);
    if start == 0 {
        text.to_owned()
    } else {
        format!("…{}", &text[start..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_splits_a_character() {
        assert_eq!((head("a中文", 5), tail("中文a", 5)), ("a中", "文a"));
        assert_eq!((head("ab", 9), tail("ab", 9)), ("ab", "ab"));
        assert_eq!(
            (clipped(" 中\n文 ", 3), clipped("一二三四", 3)),
            ("中 文".to_owned(), "一二…".to_owned())
        );
    }
}
