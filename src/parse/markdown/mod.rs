//! Markdown as a flat list of blocks that know their line, heading and parent.

mod block;
mod builder;
mod fences;
mod typing;

pub use self::block::{Block, Kind, Link};

use pulldown_cmark::{Options, Parser};

use self::builder::Builder;
use super::lines::LineIndex;

const MAX_BLOCKS_BACK: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    /// The text between the opening `---` lines.
    pub front_matter: Option<String>,
    pub blocks: Vec<Block>,
}

impl Markdown {
    pub fn parse(source: &str) -> Markdown {
        let typed = typing::as_meant(source);
        let whole = fences::with_samples_whole(&typed);
        let source = whole.as_deref().unwrap_or(&typed);
        let (front_matter, body) = split_front_matter(source);
        let lines = LineIndex::new(source);
        let mut builder = Builder::default();
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
        for (event, range) in Parser::new_ext(&source[body..], options).into_offset_iter() {
            let range = range.start + body..range.end + body;
            builder.take(event, lines.line(range.start), source, range);
        }
        Markdown {
            front_matter: front_matter.map(str::to_owned),
            blocks: builder.blocks,
        }
    }

    /// The headings over a block, nearest first.
    pub fn headings<'a>(&'a self, block: &Block) -> impl Iterator<Item = &'a Block> + use<'a> {
        std::iter::successors(block.heading, |&index| self.blocks[index].heading)
            .map(|index| &self.blocks[index])
    }

    /// The last few dozen blocks before this one in its section, nearest first.
    pub fn earlier_in_section(&self, index: usize) -> impl Iterator<Item = &Block> {
        let start = self.blocks[index].heading.map_or(0, |heading| heading + 1);
        self.blocks[start..index].iter().rev().take(MAX_BLOCKS_BACK)
    }

    /// The blocks that introduce this one: the items that hold it, then the paragraph before the list or code.
    pub fn introductions(&self, index: usize) -> Vec<&Block> {
        let chain: Vec<usize> = std::iter::successors(Some(index), |&at| self.blocks[at].parent)
            .take(16)
            .collect();
        let mut found: Vec<&Block> = chain[1..].iter().map(|&at| &self.blocks[at]).collect();
        let top = chain[chain.len() - 1];
        let before = self.blocks[..top].iter().rev().take(MAX_BLOCKS_BACK);
        let lead = match self.blocks[top].kind {
            Kind::Item => before
                .into_iter()
                .find(|block| block.kind != Kind::Item && block.parent.is_none()),
            Kind::Code(_) | Kind::Row { .. } => before.into_iter().next(),
            _ => None,
        };
        found.extend(lead.filter(|block| block.is_prose()));
        found
    }
}

fn split_front_matter(source: &str) -> (Option<&str>, usize) {
    let mut lines = source.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, 0);
    };
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (Some(&source[opening.len()..end]), end + line.len());
        }
        end += line.len();
    }
    (None, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_know_their_line_heading_and_parent() {
        let doc = Markdown::parse(
            "---\na: b\n---\n# 标题\n\n- one\n  `x.py` more\n  - two\n\n```sh\nls\npwd\n```\n",
        );
        let [_, one, two, code] = &doc.blocks[..] else {
            panic!("{:?}", doc.blocks)
        };
        assert_eq!(
            (one.line(), one.line_at(one.code[0].start), one.heading),
            (6, 7, Some(0))
        );
        assert_eq!(two.parent, Some(1));
        assert_eq!(
            code.numbered_lines().collect::<Vec<_>>(),
            [(11, "ls"), (12, "pwd")]
        );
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
        assert_eq!(
            (&doc.blocks[0].kind, doc.blocks[1].text.as_str()),
            (&Kind::Comment, "new ")
        );
    }
}
