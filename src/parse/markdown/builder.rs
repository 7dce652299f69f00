//! Turns the parser's events into blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::block::{Block, Kind, Link};
use crate::parse::text::tail;

/// A longer one goes on as a new block, so that work which looks at a whole block stays small.
const MAX_PARAGRAPH_BYTES: usize = 16 << 10;
const MAX_CODE_SPAN_BYTES: usize = 500;

#[derive(Default)]
pub struct Builder {
    pub blocks: Vec<Block>,
    is_open: bool,
    headings: Vec<(u8, usize)>,
    /// For each open list item, its first block once it has one.
    items: Vec<Option<usize>>,
    table_header: Option<usize>,
    links: Vec<(usize, String)>,
    struck_out: usize,
    /// The block and offset at which an open `<code>` starts.
    code_tag: Option<(usize, usize)>,
    html: Option<(usize, String)>,
}

impl Builder {
    pub fn take(&mut self, event: Event, line: usize, source: &str, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|&(open, _)| open < level as u8);
                self.open(Kind::Heading(level as u8), line);
                self.headings.push((level as u8, self.blocks.len() - 1));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info
                    .split([' ', ',', '{', ':'])
                    .next()
                    .unwrap_or("")
                    .to_lowercase();
                self.open(Kind::Code(language), line + 1);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                self.open(Kind::Code(String::new()), line)
            }
            Event::Start(Tag::TableHead) => {
                self.open(Kind::Row { header: true }, line);
                self.table_header = Some(self.blocks.len() - 1);
            }
            Event::Start(Tag::TableRow) => self.open(Kind::Row { header: false }, line),
            Event::End(TagEnd::TableCell) => self.current(line).text.push_str(" | "),
            Event::Start(Tag::Item) => {
                self.is_open = false;
                self.items.push(None);
            }
            Event::End(TagEnd::Item) => {
                self.is_open = false;
                self.items.pop();
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let start = self.current(line).text.len();
                self.links.push((start, dest_url.into_string()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some((start, target)) = self.links.pop().filter(|_| self.struck_out == 0) {
                    let block = self.current(line);
                    block.links.push(Link {
                        range: start.min(block.text.len())..block.text.len(),
                        target,
                    });
                }
            }
            Event::Start(Tag::Strikethrough) => self.struck_out += 1,
            Event::End(TagEnd::Strikethrough) => self.struck_out -= 1,
            Event::Start(tag @ (Tag::Strong | Tag::Emphasis)) => {
                self.keep_marks(tag.to_end(), line, source, range)
            }
            Event::End(tag @ (TagEnd::Strong | TagEnd::Emphasis)) => {
                self.keep_marks(tag, line, source, range)
            }
            Event::Start(Tag::HtmlBlock) => self.html = Some((line, String::new())),
            Event::Html(html) => self
                .html
                .iter_mut()
                .for_each(|(_, all)| all.push_str(&html)),
            Event::End(TagEnd::HtmlBlock) => self.close_html(),
            Event::End(_) | Event::Rule => self.is_open = false,
            Event::Text(_) | Event::Code(_) if self.struck_out > 0 => {}
            Event::Text(text) => self.current(line).push(&text, line),
            Event::Code(code) => {
                let block = self.current(line);
                block.push(&format!("`{code}`"), line);
                block
                    .code
                    .push(block.text.len() - code.len() - 1..block.text.len() - 1);
            }
            Event::InlineHtml(html) if html.starts_with("<br") => self.current(line).text.push(' '),
            Event::InlineHtml(html) if &*html == "<code>" => {
                self.current(line).push("`", line);
                self.code_tag = Some((self.blocks.len(), self.current(line).text.len()));
            }
            Event::InlineHtml(html) if &*html == "</code>" => self.close_code_tag(line),
            // In prose, `<name>` is more often a placeholder than a tag.
            Event::InlineHtml(html) if !html.starts_with("<!--") && !html.contains(['=', '\n']) => {
                self.current(line).push(&html, line);
            }
            Event::SoftBreak | Event::HardBreak => self.current(line).text.push('\n'),
            Event::TaskListMarker(ticked) => self.current(line).checkbox = Some(ticked),
            _ => {}
        }
    }

    /// `pkg/__init__.py` and `a/*/b/*.md` parse as emphasis, but their marks belong to the name.
    fn keep_marks(&mut self, tag: TagEnd, line: usize, source: &str, range: Range<usize>) {
        let after = &source.as_bytes()[range.end..];
        let in_name = source[..range.start].ends_with('/')
            || after.first() == Some(&b'.') && after.get(1).is_some_and(u8::is_ascii_lowercase);
        if in_name
            && let Some(marks) =
                source.get(range.start..range.start + 1 + usize::from(tag == TagEnd::Strong))
        {
            self.current(line).text.push_str(marks);
        }
    }

    fn close_code_tag(&mut self, line: usize) {
        let end = self.current(line).text.len();
        let opened = self
            .code_tag
            .take()
            .filter(|&(blocks, _)| blocks == self.blocks.len());
        let block = self.current(line);
        if let Some((_, start)) = opened {
            block.code.retain(|inner| inner.end < start);
            block.code.push(start..end);
        }
        block.push("`", line);
    }

    fn close_html(&mut self) {
        let Some((mut line, html)) = self.html.take() else {
            return;
        };
        for (index, piece) in html.split("<!--").enumerate() {
            let (comment, visible) = if index == 0 {
                ("", piece)
            } else {
                piece.split_once("-->").unwrap_or((piece, ""))
            };
            for (kind, text) in [
                (Kind::Comment, comment.to_owned()),
                (Kind::Paragraph, without_tags(visible)),
            ] {
                if !text.trim().is_empty() {
                    self.open(kind, line);
                    let block = self.current(line);
                    block.push(&text, line);
                    let ticks: Vec<usize> = text.match_indices('`').map(|(at, _)| at).collect();
                    block.code = ticks
                        .chunks_exact(2)
                        .map(|pair| pair[0] + 1..pair[1])
                        .collect();
                }
                line += text.matches('\n').count();
            }
        }
        self.is_open = false;
    }

    fn open(&mut self, kind: Kind, line: usize) {
        let parent = match kind {
            Kind::Row { header: false } => self.table_header,
            _ => self.items.iter().rev().find_map(|&item| item),
        };
        let heading = self.headings.last().map(|&(_, index)| index);
        let (text, code, links) = Default::default();
        self.blocks.push(Block {
            kind,
            text,
            code,
            links,
            heading,
            parent,
            checkbox: None,
            lines: vec![(0, line)],
        });
        self.is_open = true;
    }

    fn current(&mut self, line: usize) -> &mut Block {
        self.is_open &= self
            .blocks
            .last()
            .is_some_and(|block| block.is_code() || block.text.len() < MAX_PARAGRAPH_BYTES);
        if !self.is_open {
            let starts_item = self.items.last() == Some(&None);
            self.open(
                if starts_item {
                    Kind::Item
                } else {
                    Kind::Paragraph
                },
                line,
            );
            if let Some(item @ None) = self.items.last_mut() {
                *item = Some(self.blocks.len() - 1);
            }
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }
}

/// Keeps line ends, so that positions hold.
fn without_tags(html: &str) -> String {
    let mut out = String::new();
    let mut rest = html;
    while let Some((text, (tag, after))) = rest
        .split_once('<')
        .and_then(|(text, tail)| Some((text, tail.split_once('>')?)))
    {
        out.push_str(text);
        let in_code = tail(&out, MAX_CODE_SPAN_BYTES)
            .rsplit('\n')
            .next()
            .is_some_and(|line| {
                line.len() < MAX_CODE_SPAN_BYTES && line.matches('`').count() % 2 == 1
            });
        match tag {
            "code" | "/code" => out.push('`'),
            _ if in_code => out.extend(["<", tag, ">"]),
            _ => out.extend(tag.matches('\n')),
        }
        rest = after;
    }
    out + rest
}

impl Block {
    fn push(&mut self, text: &str, first_line: usize) {
        for (index, piece) in text.split_inclusive('\n').enumerate() {
            if self
                .lines
                .last()
                .is_none_or(|&(_, line)| line < first_line + index)
            {
                self.lines.push((self.text.len(), first_line + index));
            }
            self.text.push_str(piece);
        }
    }
}
