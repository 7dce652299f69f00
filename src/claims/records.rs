//! Text that keeps a record. It tells what happened or is planned, so it is right to name what is not here.

use super::claim::Claim;
use crate::parse::markdown::{Block, Kind};
use crate::prose::document::Document;

/// What people type for a ticked box.
const TICKS: [char; 4] = ['✅', '✔', '✓', '☑'];
const COMMIT_ID_LENGTHS: std::ops::RangeInclusive<usize> = 7..=40;

/// Whether the name stands in a task, in a dated sentence or in an entry of a log. None of these needs words.
pub fn is_in_a_record(doc: &Document, claim: &Claim) -> bool {
    let markdown = &doc.markdown;
    let Some(block) = markdown.blocks.get(claim.block) else {
        return false;
    };
    let is_dated = words(&claim.before).chain(words(&claim.after)).any(is_date);
    let is_an_entry = |block: &Block| is_a_task(block) || opens_with_a_stamp(block);
    let mut holders = markdown
        .introductions(claim.block)
        .into_iter()
        .chain([block]);
    is_dated
        || holders.any(is_an_entry)
        || markdown.headings(block).any(opens_with_a_stamp)
        || counts_down(&markdown.blocks, claim.block)
}

fn is_a_task(block: &Block) -> bool {
    block.checkbox.is_some() || block.text.starts_with(TICKS)
}

/// A name such as `notes/2031-05-04.md` stays one word, and so is no date.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-/._".contains(c));
    let words = words.map(|word| word.trim_matches(['-', '.']));
    words.filter(|word| !word.is_empty())
}

fn opens_with_a_stamp(block: &Block) -> bool {
    let text = block
        .text
        .trim_start_matches(|c: char| !c.is_alphanumeric());
    let first = words(text).next().filter(|word| text.starts_with(word));
    first.is_some_and(|word| is_date(word) || is_commit_id(word))
}

fn is_date(word: &str) -> bool {
    let parts = || word.split(['-', '/', '.']);
    parts().map(str::len).eq([4, 2, 2]) && parts().all(|part| part.parse::<u16>().is_ok())
}

fn is_commit_id(word: &str) -> bool {
    COMMIT_ID_LENGTHS.contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.contains(|c: char| c.is_ascii_digit())
}

/// Steps are numbered upwards. A table of tickets has the newest on top.
fn counts_down(blocks: &[Block], row: usize) -> bool {
    let number = |index: usize| -> Option<u32> {
        let block = blocks.get(index)?;
        let cell = block.text.split(" | ").next()?.trim_start_matches('#');
        (block.kind == Kind::Row { header: false }).then(|| cell.parse().ok())?
    };
    let falls_after = |upper: usize| {
        let pair = number(upper).zip(number(upper + 1));
        pair.is_some_and(|(upper, lower)| upper > lower)
    };
    falls_after(row) || row.checked_sub(1).is_some_and(falls_after)
}
