//! Byte offsets to line numbers, and sizes of text.

pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        LineIndex(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&newline| newline < offset) + 1
    }
}

/// For a single look-up; build a `LineIndex` for many.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// The whole line that holds `offset`, without its line end.
pub fn line_around(text: &str, offset: usize) -> &str {
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |at| at + 1);
    let end = memchr::memchr(b'\n', &bytes[offset..]).map_or(text.len(), |at| offset + at);
    &text[start..end]
}

/// Four ASCII characters, or one other character, to a token.
pub fn estimated_tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + (text.chars().count() - ascii)
}

/// At most `most` characters of `text`, on one line.
pub fn clipped(text: &str, most: usize) -> String {
    let mut short: String = text.trim().chars().take(most + 1).map(|c| if c == '\n' { ' ' } else { c }).collect();
    if short.chars().count() > most {
        short = short.chars().take(most.saturating_sub(1)).collect::<String>() + "…";
    }
    short
}
