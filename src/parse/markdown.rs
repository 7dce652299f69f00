//! Markdown as a flat list of blocks that know their line, heading and parent.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::lines::LineIndex;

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
    lines: Vec<(usize, usize)>,
}

impl Block {
    pub fn line(&self) -> usize {
        self.line_at(0)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|&(start, _)| start <= offset);
        self.lines.get(after.saturating_sub(1)).map_or(1, |&(_, line)| line)
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code(_))
    }

    /// Running text that a reader sees.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Item | Kind::Row { header: false })
    }

    /// Each line of the text, with its line number in the file.
    pub fn numbered_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_inclusive('\n').scan(0, |offset, line| {
            let number = self.line_at(*offset);
            *offset += line.len();
            Some((number, line.trim_end()))
        })
    }

    fn push(&mut self, text: &str, first_line: usize) {
        for (index, piece) in text.split_inclusive('\n').enumerate() {
            if self.lines.last().is_none_or(|&(_, line)| line < first_line + index) {
                self.lines.push((self.text.len(), first_line + index));
            }
            self.text.push_str(piece);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    /// The text between the opening `---` lines.
    pub front_matter: Option<String>,
    pub blocks: Vec<Block>,
}

impl Markdown {
    pub fn parse(source: &str) -> Markdown {
        let (front_matter, body) = split_front_matter(source);
        let lines = LineIndex::new(source);
        let mut builder = Builder::default();
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
        for (event, range) in Parser::new_ext(&source[body..], options).into_offset_iter() {
            let range = range.start + body..range.end + body;
            builder.take(event, lines.line(range.start), source, range);
        }
        Markdown { front_matter: front_matter.map(str::to_owned), blocks: builder.blocks }
    }

    /// The headings over a block, nearest first.
    pub fn headings<'a>(&'a self, block: &Block) -> impl Iterator<Item = &'a Block> + use<'a> {
        std::iter::successors(block.heading, |&index| self.blocks[index].heading).map(|index| &self.blocks[index])
    }

    /// The blocks that introduce this one: the items that hold it, then the paragraph before the list or code.
    pub fn introductions(&self, index: usize) -> Vec<&Block> {
        let chain: Vec<usize> = std::iter::successors(Some(index), |&at| self.blocks[at].parent).take(16).collect();
        let mut found: Vec<&Block> = chain[1..].iter().map(|&at| &self.blocks[at]).collect();
        let top = chain[chain.len() - 1];
        let before = self.blocks[..top].iter().rev().take(60);
        let lead = match self.blocks[top].kind {
            Kind::Item => before.into_iter().find(|block| block.kind != Kind::Item && block.parent.is_none()),
            Kind::Code(_) | Kind::Row { .. } => before.into_iter().next(),
            _ => None,
        };
        found.extend(lead.filter(|block| block.is_prose()));
        found
    }
}

fn split_front_matter(source: &str) -> (Option<&str>, usize) {
    let mut lines = source.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else { return (None, 0) };
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (Some(&source[opening.len()..end]), end + line.len());
        }
        end += line.len();
    }
    (None, 0)
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    is_open: bool,
    headings: Vec<(u8, usize)>,
    /// For each open list item, its first block once it has one.
    items: Vec<Option<usize>>,
    table_header: Option<usize>,
    links: Vec<(usize, String)>,
    struck_out: usize,
    html: Option<(usize, String)>,
}

impl Builder {
    fn take(&mut self, event: Event, line: usize, source: &str, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|&(open, _)| open < level as u8);
                self.open(Kind::Heading(level as u8), line);
                self.headings.push((level as u8, self.blocks.len() - 1));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info.split([' ', ',', '{', ':']).next().unwrap_or("").to_lowercase();
                self.open(Kind::Code(language), line + 1);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => self.open(Kind::Code(String::new()), line),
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
                    block.links.push(Link { range: start.min(block.text.len())..block.text.len(), target });
                }
            }
            Event::Start(Tag::Strikethrough) => self.struck_out += 1,
            Event::End(TagEnd::Strikethrough) => self.struck_out -= 1,
            Event::Start(tag @ (Tag::Strong | Tag::Emphasis)) => self.keep_marks(tag.to_end(), line, source, range),
            Event::End(tag @ (TagEnd::Strong | TagEnd::Emphasis)) => self.keep_marks(tag, line, source, range),
            Event::Start(Tag::HtmlBlock) => self.html = Some((line, String::new())),
            Event::Html(html) => self.html.iter_mut().for_each(|(_, all)| all.push_str(&html)),
            Event::End(TagEnd::HtmlBlock) => self.close_html(),
            Event::End(_) | Event::Rule => self.is_open = false,
            Event::Text(_) | Event::Code(_) if self.struck_out > 0 => {}
            Event::Text(text) => self.current(line).push(&text, line),
            Event::Code(code) => {
                let block = self.current(line);
                block.push(&format!("`{code}`"), line);
                block.code.push(block.text.len() - code.len() - 1..block.text.len() - 1);
            }
            Event::InlineHtml(html) if html.starts_with("<br") => self.current(line).text.push(' '),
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
        if in_name && let Some(marks) = source.get(range.start..range.start + 1 + usize::from(tag == TagEnd::Strong)) {
            self.current(line).text.push_str(marks);
        }
    }

    fn close_html(&mut self) {
        let Some((mut line, html)) = self.html.take() else { return };
        for (index, piece) in html.split("<!--").enumerate() {
            let (comment, visible) =
                if index == 0 { ("", piece) } else { piece.split_once("-->").unwrap_or((piece, "")) };
            for (kind, text) in [(Kind::Comment, comment.to_owned()), (Kind::Paragraph, without_tags(visible))] {
                if !text.trim().is_empty() {
                    self.open(kind, line);
                    let block = self.current(line);
                    block.push(&text, line);
                    let ticks: Vec<usize> = text.match_indices('`').map(|(at, _)| at).collect();
                    block.code = ticks.chunks_exact(2).map(|pair| pair[0] + 1..pair[1]).collect();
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
        self.blocks.push(Block { kind, text, code, links, heading, parent, checkbox: None, lines: vec![(0, line)] });
        self.is_open = true;
    }

    fn current(&mut self, line: usize) -> &mut Block {
        if !self.is_open {
            let starts_item = self.items.last() == Some(&None);
            self.open(if starts_item { Kind::Item } else { Kind::Paragraph }, line);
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
    while let Some((text, (tag, after))) =
        rest.split_once('<').and_then(|(text, tail)| Some((text, tail.split_once('>')?)))
    {
        out.push_str(text);
        let in_code =
            out.rsplit('\n').next().is_some_and(|line| line.len() < 500 && line.matches('`').count() % 2 == 1);
        match tag {
            "code" | "/code" => out.push('`'),
            _ if in_code => out.extend(["<", tag, ">"]),
            _ => out.extend(tag.matches('\n')),
        }
        rest = after;
    }
    out + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_know_their_line_heading_and_parent() {
        let doc = Markdown::parse("---\na: b\n---\n# 标题\n\n- one\n  `x.py` more\n  - two\n\n```sh\nls\npwd\n```\n");
        let [_, one, two, code] = &doc.blocks[..] else { panic!("{:?}", doc.blocks) };
        assert_eq!((one.line(), one.line_at(one.code[0].start), one.heading), (6, 7, Some(0)));
        assert_eq!(two.parent, Some(1));
        assert_eq!(code.numbered_lines().collect::<Vec<_>>(), [(11, "ls"), (12, "pwd")]);
    }

    #[test]
    fn underscores_in_a_file_name_are_not_bold() {
        assert_eq!(
            Markdown::parse("See pkg/__init__.py and **this**.").blocks[0].text,
            "See pkg/__init__.py and this."
        );
    }

    #[test]
    fn comments_and_struck_text_are_not_prose() {
        let doc = Markdown::parse("<!--\nhint\n-->\n\nnew ~~`old.py`~~\n");
        assert_eq!((&doc.blocks[0].kind, doc.blocks[1].text.as_str()), (&Kind::Comment, "new "));
    }
}
