//! Headings, tables and lines, laid out for the terminal or as Markdown.

use super::inert::inert;
use super::terminal::{BOLD, PLAIN, Page, padded, widest};
use super::view::{Format, View};
use crate::model::{Lang, Text};

pub enum Block {
    Heading(Text),
    /// Our own words, and figures. The first row is the header.
    Table(Vec<Vec<Text>>),
    Sentence(Text),
    /// They may hold text from the repository or the agent.
    Lines(Vec<Text>),
}

pub fn laid_out(blocks: &[Block], view: View) -> String {
    let lang = view.lang;
    if view.format == Format::Markdown {
        return blocks
            .iter()
            .map(|block| markdown(block, lang))
            .collect::<Vec<_>>()
            .join("\n");
    }
    let mut page = Page::new(view.width);
    for block in blocks {
        match block {
            Block::Heading(text) => {
                page.blank();
                page.line(&[(BOLD, text.get(lang))]);
            }
            Block::Sentence(text) => page.wrapped(&[], PLAIN, text.get(lang)),
            Block::Lines(lines) => {
                for line in lines.iter().map(|line| line.get(lang)) {
                    page.wrapped(
                        &[(PLAIN, if line.starts_with(' ') { "    " } else { "  " })],
                        PLAIN,
                        line.trim_start(),
                    );
                }
            }
            Block::Table(rows) => {
                page.blank();
                let width =
                    |column: usize| widest(rows.iter().map(|row| row[column].get(lang))) + 3;
                for row in rows {
                    let line: String = row
                        .iter()
                        .enumerate()
                        .map(|(at, cell)| padded(cell.get(lang), width(at)))
                        .collect();
                    page.line(&[(PLAIN, "  "), (PLAIN, line.trim_end())]);
                }
                page.blank();
            }
        }
    }
    page.out
}

fn markdown(block: &Block, lang: Lang) -> String {
    match block {
        Block::Heading(text) => format!("### {}\n", text.get(lang)),
        Block::Sentence(text) => format!("{}\n", text.get(lang)),
        // Indented, because no text can end an indented block early; the dash keeps a CI runner from obeying a line.
        Block::Lines(lines) => lines
            .iter()
            .map(|line| format!("    - {}\n", inert(line.get(lang))))
            .collect(),
        Block::Table(rows) => {
            let line = |row: &Vec<Text>| {
                row.iter()
                    .map(|cell| format!("| {} ", cell.get(lang)))
                    .collect::<String>()
                    + "|\n"
            };
            let rule =
                |header: &Vec<Text>| format!("{}{}|\n", line(header), "|---".repeat(header.len()));
            rows.iter()
                .take(1)
                .map(rule)
                .chain(rows.iter().skip(1).map(line))
                .collect()
        }
    }
}
