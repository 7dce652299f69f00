//! Lines, and byte offsets to line numbers.

use std::cell::Cell;

pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        LineIndex(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&newline| newline < offset) + 1
    }
}

/// For a few look-ups that mostly go forwards. It counts from the one before, several times as fast as an index is built.
pub struct LineCursor<'a> {
    text: &'a [u8],
    /// An offset and its line.
    last: Cell<(usize, usize)>,
}

impl LineCursor<'_> {
    pub fn new(text: &str) -> LineCursor<'_> {
        LineCursor {
            text: text.as_bytes(),
            last: Cell::new((0, 1)),
        }
    }

    pub fn line(&self, offset: usize) -> usize {
        let (offset, (known, line)) = (offset.min(self.text.len()), self.last.get());
        let between =
            memchr::memchr_iter(b'\n', &self.text[known.min(offset)..known.max(offset)]).count();
        let line = if offset < known {
            line - between
        } else {
            line + between
        };
        self.last.set((offset, line));
        line
    }
}

/// As `str::lines` for text whose lines end in `\n`, and about twice as fast.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

pub fn line_count(text: &str) -> usize {
    line_at(text, text.len()) - usize::from(last_line(text).is_empty())
}

/// What follows the last line end.
pub fn last_line(text: &str) -> &str {
    &text[memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |at| at + 1)..]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_those_of_the_standard_library() {
        for text in ["", "\n", "a", "a\n", "a\n\n文", "\n\nb\n"] {
            assert!(lines(text).eq(text.lines()), "{text:?}");
            assert_eq!(line_count(text), text.lines().count(), "{text:?}");
        }
    }

    #[test]
    fn a_cursor_counts_in_both_directions() {
        let text = "a\nb\n\nc";
        let cursor = LineCursor::new(text);
        for offset in [5, 1, 2, 9, 0, 4] {
            assert_eq!(cursor.line(offset), LineIndex::new(text).line(offset));
        }
    }
}
