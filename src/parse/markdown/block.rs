//! One heading, paragraph, list item, table row or piece of code.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading(u8),
    Paragraph,
    /// The first paragraph of a list item.
    Item,
    /// Cells are joined with ` | `.
    Row {
        header: bool,
    },
    /// With its lower-case language, which may be empty.
    Code(String),
    /// The inside of a block-level HTML comment.
    Comment,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub range: Range<usize>,
    pub target: String,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    /// Without markup, except that code spans keep their backticks.
    pub text: String,
    /// The insides of code spans, as ranges of `text`.
    pub code: Vec<Range<usize>>,
    pub links: Vec<Link>,
    /// The heading above; for a heading, the one that contains it.
    pub heading: Option<usize>,
    /// The list item that holds this block, or a row's header.
    pub parent: Option<usize>,
    /// A task list item's box, and whether it is ticked.
    pub checkbox: Option<bool>,
    /// Offsets in `text` at which a source line starts, with that line.
    pub(super) lines: Vec<(usize, usize)>,
}

impl Block {
    pub fn line(&self) -> usize {
        self.line_at(0)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|&(start, _)| start <= offset);
        self.lines
            .get(after.saturating_sub(1))
            .map_or(1, |&(_, line)| line)
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code(_))
    }

    pub fn is_in_code(&self, offset: usize) -> bool {
        self.code
            .get(self.code.partition_point(|span| span.end <= offset))
            .is_some_and(|span| span.contains(&offset))
    }

    /// Running text that a reader sees.
    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            Kind::Paragraph | Kind::Item | Kind::Row { header: false }
        )
    }

    /// Each line of the text, with its line number in the file.
    pub fn numbered_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_inclusive('\n').scan(0, |offset, line| {
            let number = self.line_at(*offset);
            *offset += line.len();
            Some((number, line.trim_end()))
        })
    }
}
